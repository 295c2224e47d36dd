package page

import (
	"bytes"
	"fmt"
	"iter"
	"strconv"
	"strings"

	"github.com/PuerkitoBio/goquery"
	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// The work spent on one page's Microdata and RDFa is counted in bytes and
// bounded. Otherwise itemref, nested properties and long prefixes would let a
// small page repeat its content without end.
const (
	baseAllowance    = 4 << 20
	allowancePerByte = 16
	// visitCost is what a visit to a node, or one statement, counts as.
	visitCost = 16
)

// positionAttribute carries a tag's place in the source into the DOM.
const positionAttribute = "data-kgaudit-position"

// itemTag is a tag that may start an item.
type itemTag struct{ start, nameEnd int }

type position struct{ line, column int }

// document is the DOM of a page that has Microdata or RDFa.
type document struct {
	root *html.Node
	resolver
	positions []position
	allowance int
}

// attributeBlocks converts the page's Microdata and RDFa.
func (r *reader) attributeBlocks() ([]Block, error) {
	doc, err := parseDocument(r.source, r.itemTags, r.page.Base)
	if err != nil {
		return nil, err
	}
	var blocks []Block
	if r.hasMicrodata {
		blocks = writeBlocks(Microdata, readMicrodata(doc))
	}
	if r.hasRDFa {
		blocks = append(blocks, writeBlocks(RDFa, readRDFa(doc))...)
	}
	if !doc.spend(0) {
		return nil, fmt.Errorf("they expand to more than %d MiB plus %d times the page's size", baseAllowance>>20, allowancePerByte)
	}
	return blocks, nil
}

func parseDocument(source []byte, tags []itemTag, base string) (*document, error) {
	doc := &document{resolver: newResolver(base), allowance: baseAllowance + allowancePerByte*len(source)}
	marked, copied := make([]byte, 0, len(source)+32*len(tags)), 0
	var lines lineCounter
	for i, tag := range tags {
		line, column := lines.position(source, tag.start)
		doc.positions = append(doc.positions, position{line, column})
		marked = fmt.Appendf(append(marked, source[copied:tag.nameEnd]...), ` %s="%d"`, positionAttribute, i)
		copied = tag.nameEnd
	}
	parsed, err := goquery.NewDocumentFromReader(bytes.NewReader(append(marked, source[copied:]...)))
	if err != nil {
		return nil, fmt.Errorf("the HTML parser refused the page: %w", err)
	}
	doc.root = parsed.Get(0)
	return doc, nil
}

// spend counts work, and reports whether it may go on.
func (d *document) spend(cost int) bool {
	d.allowance -= cost
	return d.allowance >= 0
}

// position places the nearest tag around a node that may start an item.
func (d *document) position(node *html.Node) position {
	for ; node != nil; node = node.Parent {
		if value, marked := attr(node, positionAttribute); marked {
			if i, err := strconv.Atoi(value); err == nil && i >= 0 && i < len(d.positions) {
				return d.positions[i]
			}
		}
	}
	return position{1, 1}
}

// iri resolves a reference and keeps its fragment. An absolute one stays as
// written, so that it equals the same id in a JSON-LD block.
func (d *document) iri(ref string) string {
	ref = strings.TrimSpace(ref)
	if isAbsolute(ref) && !strings.ContainsAny(ref, " \t\r\n") || !d.spend(len(d.base)) {
		return ref
	}
	if url, plain := d.join(nil, []byte(ref)); plain && !strings.Contains(ref, "#") {
		return string(url)
	}
	url, err := whatwg.ParseRef(d.base, ref)
	if err != nil {
		return ref
	}
	return url.Href(false)
}

var schemePrefix = lazyRegexp(`^[a-zA-Z][a-zA-Z0-9+.-]*:`)

func isAbsolute(ref string) bool { return schemePrefix().MatchString(ref) }

// text returns an element's words, with a space wherever a browser would
// break the line.
func (d *document) text(node *html.Node) string {
	var text strings.Builder
	d.writeText(&text, node)
	return collapse(text.String())
}

func (d *document) writeText(text *strings.Builder, parent *html.Node) {
	for node := range parent.ChildNodes() {
		switch {
		case !d.spend(visitCost + len(node.Data)):
			return
		case node.Type == html.TextNode:
			text.WriteString(node.Data)
		case node.DataAtom == atom.Script, node.DataAtom == atom.Style, node.DataAtom == atom.Template, node.DataAtom == atom.Noscript:
		case node.DataAtom == atom.Br || elements().named([]byte(node.Data)).is(block):
			text.WriteByte(' ')
			d.writeText(text, node)
			text.WriteByte(' ')
		default:
			d.writeText(text, node)
		}
	}
}

// children yields the elements in a node. A template's content is no part of the page.
func children(parent *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		for node := range parent.ChildNodes() {
			if node.Type == html.ElementNode && node.DataAtom != atom.Template && !yield(node) {
				return
			}
		}
	}
}

func attr(node *html.Node, name string) (value string, present bool) {
	for _, a := range node.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}

func hasAttr(node *html.Node, name string) bool {
	_, present := attr(node, name)
	return present
}

func attrWords(node *html.Node, name string) []string {
	value, _ := attr(node, name)
	return strings.Fields(value)
}
