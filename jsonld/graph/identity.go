package graph

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"kgaudit/crawl/parallel"
	"kgaudit/jsonld"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/vocab"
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

// merge joins each node without an @id to the thing that it most surely is.
// Nodes with ids go first and nodes with only a name last, so that a bare name
// is matched against every better-known thing that bears it.
func (b *builder) merge() {
	parallel.Batches(len(b.nodes), batch, func(from, to int) {
		for i := from; i < to; i++ {
			if n := &b.nodes[i]; n.class == entity {
				n.identity = b.identify(n)
			}
		}
	})
	var rounds [3][]*node
	for i := range b.nodes {
		switch n := &b.nodes[i]; {
		case n.class != entity:
		case n.identity.iri != "":
			rounds[0] = append(rounds[0], n)
		case n.identity.url != "" || len(n.identity.marks) > 0:
			rounds[1] = append(rounds[1], n)
		default:
			rounds[2] = append(rounds[2], n)
		}
	}
	// Only the keys of nodes without an id will ever be looked up.
	unnamed, known := slices.Concat(rounds[1], rounds[2]), map[mark][]*node{}
	keys := make([][]mark, len(unnamed))
	for i, n := range unnamed {
		keys[i] = b.keys(nil, n)
		for _, key := range keys[i] {
			known[key] = nil
		}
	}
	register := func(thing *node, keys []mark) {
		for _, key := range keys {
			// The cap keeps thousands of namesakes from being compared pairwise.
			if things, wanted := known[key]; wanted && len(things) < maxNamesakes && !slices.Contains(things, thing) {
				known[key] = append(things, thing)
			}
		}
	}
	var scratch []mark
	for _, n := range rounds[0] {
		scratch = b.keys(scratch[:0], n)
		register(n, scratch)
	}
	for i, n := range unnamed {
		if match := findMatch(n, keys[i], known); match != nil {
			join(match, n)
		}
		register(n.thing(), keys[i])
	}
}

const maxNamesakes = 16

// keys appends what a node may be recognised by, surest first.
func (b *builder) keys(keys []mark, n *node) []mark {
	id := n.identity
	// An exact repeat finds its twin even among many namesakes.
	if id.iri == "" && (id.name != "" || id.url != "") {
		keys = append(keys, mark{"twin", id.fingerprint()})
	}
	for _, m := range id.marks {
		if slices.Contains(identifiers, m.property) {
			keys = append(keys, m)
		}
	}
	if id.url != "" {
		keys = append(keys, mark{"url", id.url})
	}
	if id.iri != "" {
		keys = append(keys, mark{"url", AddressKey(id.iri)})
	}
	for s := range b.values(n, "sameAs") {
		if term := b.terms.Term(s.object); term.Kind != rdf.Blank && isWebAddress(term.Value) && !b.pages.OnSite(term.Value) {
			keys = append(keys, mark{"sameAs", AddressKey(term.Value)})
		}
	}
	if id.name != "" {
		keys = append(keys, mark{"name", id.name})
	} else if logo := b.logo(n); logo != "" {
		keys = append(keys, mark{"logo", logo})
	}
	return keys
}

// logo is all that tells some templates' nameless publisher from another.
func (b *builder) logo(n *node) string {
	if picture := b.child(n, "logo"); picture != nil {
		return b.text(picture, "url", "contentUrl")
	}
	return b.text(n, "logo")
}

func (id *identity) fingerprint() string {
	parts := append([]string{id.name, id.url}, id.types...)
	for _, m := range id.marks {
		parts = append(parts, m.value)
	}
	return strings.Join(parts, "\x00")
}

// findMatch returns the one known thing that the node can be. Where several
// fit, none is taken: a wrong merge would invent facts.
func findMatch(n *node, keys []mark, known map[mark][]*node) *node {
	for _, key := range keys {
		var match *node
		fits := 0
		for _, thing := range known[key] {
			if compatible(thing, n, key.property) {
				match = thing
				fits++
			}
		}
		if fits == 1 {
			return match
		}
	}
	return nil
}

func compatible(thing, n *node, sharedKey string) bool {
	a, b := thing.identity, n.identity
	if !related(a.types, b.types) {
		return false
	}
	for _, m := range b.marks {
		if slices.ContainsFunc(a.marks, func(other mark) bool { return other.property == m.property && other.value != m.value }) {
			return false
		}
	}
	sameName := a.name == "" || b.name == "" || a.name == b.name
	switch sharedKey {
	case "twin":
		return true
	case "name":
		return a.url == "" || b.url == "" || a.url == b.url
	case "url":
		// Authors often share one "about" page, and things listed on a page share
		// its address. A passing mention may shorten a name, though, and a
		// publisher may go by several.
		elsewhere := thing.sources[0].Document != n.sources[0].Document
		firm := slices.Equal(a.types, []string{"Organization"}) && slices.Equal(a.types, b.types)
		return sameName || elsewhere && (firm || a.root != b.root && !isA(a.types, "Person") && strings.Contains(a.url, "/"))
	case "sameAs":
		// Branches and staff often list their firm's profiles as their own.
		return sameName && (a.url == "" || b.url == "" || a.url == b.url || a.name == b.name)
	}
	// Templates reuse placeholder identifiers, so one alone is not enough.
	return sameName
}

// related reports whether one thing could have both lists of types.
func related(a, b []string) bool {
	if len(a) == 0 || len(b) == 0 {
		return true
	}
	return slices.ContainsFunc(a, func(x string) bool {
		return slices.ContainsFunc(b, func(y string) bool { return x == y || vocab.IsA(x, y) || vocab.IsA(y, x) })
	})
}

func join(thing, n *node) {
	a, b := thing.identity, n.identity
	a.members = append(a.members, b.members...)
	a.root = a.root || b.root
	if a.name == "" {
		a.name = b.name
	}
	if a.url == "" {
		a.url = b.url
	}
	for _, name := range b.types {
		if len(a.types) < maxTypes && !slices.Contains(a.types, name) {
			a.types = append(slices.Clip(a.types), name)
		}
	}
	for _, m := range b.marks {
		if !slices.Contains(a.marks, m) {
			a.marks = append(a.marks, m)
		}
	}
	n.same, n.identity = thing, nil
}
