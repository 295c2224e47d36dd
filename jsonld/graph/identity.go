package graph

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"kgaudit/jsonld"
)

// A mark is a property whose value tells one thing from another.
type mark struct{ property, value string }

// identifiers say that two nodes are one thing when they agree.
var identifiers = []string{
	"gtin", "gtin8", "gtin12", "gtin13", "gtin14", "isbn", "sku", "productID", "productGroupID", "identifier",
	"termCode", "vatID", "taxID", "leiCode", "duns",
}

// identity is what is known of a thing while nodes are being merged.
type identity struct {
	members []*node
	types   []string
	iri     string
	// name and url are normalised.
	name, url string
	// marks holds identifiers and other values that rule a merge out when they differ.
	marks []mark
	root  bool
	// sources is filled in once merging is over.
	sources    []Source
	hub, owner bool
	page       int32
}

// NameKey is equal for names that differ only in case, width, spacing or
// punctuation. Signs that tell names apart, as in C, C++ and C#, are kept.
func NameKey(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) || r > unicode.MaxASCII && unicode.IsMark(r) || r == '+' || r == '#' {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(name))
}

func (b *builder) identify(n *node) *identity {
	id := &identity{
		members: []*node{n}, types: n.types, iri: b.iri(n), root: n.root, page: NoPage,
		name: NameKey(jsonld.Display(b.text(n, nameProperties...))),
	}
	if address := b.ownAddress(n); address != "" {
		id.url = b.addressKey(address)
	}
	for _, property := range identifiers {
		if text := b.text(n, property); text != "" {
			id.marks = append(id.marks, mark{property, text})
		}
	}
	apart := func(property, text string) {
		if text != "" {
			id.marks = append(id.marks, mark{property, NameKey(text)})
		}
	}
	apart("startDate", b.text(n, "startDate"))
	if address := b.child(n, "address"); address != nil {
		apart("street", b.text(address, "streetAddress"))
	}
	if answer := b.child(n, "acceptedAnswer"); answer != nil {
		apart("answer", b.text(answer, "text"))
	}
	// Two pages may each be about an "Introduction" without being about one thing.
	if document := n.sources[0].Document; id.iri == "" && id.url == "" && n.root && b.pages.Exist() &&
		!isA(n.types, "Organization", "Person") && b.headlines(document, id.name) {
		id.url = AddressKey(b.documents[document].Page.URL)
	}
	return id
}

// ownAddress is the page that a node gives as its own.
func (b *builder) ownAddress(n *node) string {
	if address := b.text(n, "url"); isWebAddress(address) {
		return address
	}
	for s := range b.values(n, "mainEntityOfPage") {
		address := withoutFragment(b.terms.Term(s.object).Value)
		if page := b.node(s.object); page != nil && b.text(page, "url") != "" {
			address = b.text(page, "url")
		}
		if isWebAddress(address) {
			return address
		}
	}
	return ""
}

// addressKey is equal for all addresses of one page.
func (b *builder) addressKey(address string) string {
	if document := b.pages.Find(address); document != NoPage {
		address = b.documents[document].Page.URL
	}
	return AddressKey(address)
}
