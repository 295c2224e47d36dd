package page

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/atom"
	"golang.org/x/text/encoding"
)

// maxLinkBytes bounds a page's links, each counted with its base, which a long
// <base> would otherwise multiply.
const maxLinkBytes = 32 << 20

// reader fills a Page from a document's elements and text, given in order.
type reader struct {
	page   *Page
	source []byte
	prose  prose
	links  linkSet
	// hrefs wait for the end, since a <base> applies to links before it too.
	hrefs      [][]byte
	directives directives
	lines      lineCounter

	templates    int
	pastHead     bool
	loadsScript  bool
	charsetKnown bool
	// recode is set when a meta tag names a charset other than UTF-8. The
	// document must then be decoded and read again.
	recode encoding.Encoding
	// hasMicrodata and hasRDFa are set when a DOM is worth building.
	hasMicrodata, hasRDFa bool
	itemTags              []itemTag
}

func (r *reader) reset(url string, source []byte, charsetKnown bool) {
	url, _, _ = strings.Cut(url, "#")
	*r = reader{
		page: &Page{URL: url, Base: url}, source: source, charsetKnown: charsetKnown,
		prose: r.prose, links: r.links, hrefs: r.hrefs[:0],
	}
	r.prose.reset()
}

// root takes an html, head or body tag, which may come anywhere or never.
func (r *reader) root(e *element, attrs *attributes) {
	if r.templates > 0 {
		return
	}
	r.noteSyntaxes(e, attrs)
	r.pastHead = r.pastHead || e.atom == atom.Body
	if e.atom == atom.Html && r.page.Language == "" {
		r.page.Language = attrs.text(attrLang)
	}
}

func (r *reader) open(e *element, attrs *attributes, foreign bool) {
	if e.atom == atom.Template {
		r.templates++
	}
	if r.templates > 0 {
		return
	}
	r.noteSyntaxes(e, attrs)
	r.pastHead = r.pastHead || !e.is(inHead)
	r.prose.open(e, attrs)
	switch e.atom {
	case atom.A, atom.Area:
		if attrs.has(attrHref) {
			r.hrefs = append(r.hrefs, attrs.raw(attrHref))
			if e.atom == atom.A && !foreign {
				r.prose.link = len(r.hrefs)
			}
		}
	case atom.Meta:
		r.meta(attrs)
	case atom.Link:
		r.link(attrs)
	case atom.Base:
		if !foreign {
			r.base(attrs)
		}
	}
}

func (r *reader) close(e *element) {
	if r.templates == 0 {
		r.prose.close(e)
	} else if e.atom == atom.Template {
		r.templates--
	}
}

func (r *reader) endLink() {
	if r.templates == 0 {
		r.prose.link = noLink
	}
}

func (r *reader) noteSyntaxes(e *element, attrs *attributes) {
	microdata := attrs.has(attrItemscope)
	// A property on a meta tag is no sign of RDFa: Open Graph uses it too.
	rdfa := attrs.has(attrTypeof) || attrs.has(attrVocab) || attrs.has(attrAbout) ||
		attrs.has(attrProperty) && e.atom != atom.Meta && bytes.ContainsRune(attrs.raw(attrProperty), ':')
	if microdata || rdfa {
		r.hasMicrodata, r.hasRDFa = r.hasMicrodata || microdata, r.hasRDFa || rdfa
		r.itemTags = append(r.itemTags, itemTag{attrs.tagStart, attrs.nameEnd})
	}
}

// text takes character data, which is escaped if it may hold references.
func (r *reader) text(text []byte, escaped bool) {
	if r.templates > 0 {
		return
	}
	r.pastHead = r.pastHead || len(bytes.TrimLeft(text, " \t\r\n\f")) > 0
	r.prose.write(text, escaped)
}

// rawText takes the content of a script, title or the like, and its offset.
func (r *reader) rawText(e *element, attrs *attributes, text []byte, offset int) {
	if r.templates > 0 {
		return
	}
	switch e.atom {
	case atom.Script:
		r.script(attrs, text, offset)
	case atom.Title:
		if !r.directives.hasTitle {
			r.directives.hasTitle, r.page.Title = true, collapse(string(decodeText(text)))
		}
	default:
		r.prose.write(text, false)
	}
}

func (r *reader) script(attrs *attributes, text []byte, offset int) {
	mediaType, _, _ := bytes.Cut(decodeAttribute(attrs.raw(attrType)), []byte(";"))
	mediaType = bytes.TrimSpace(mediaType)
	if equalFold(mediaType, "application/ld+json") {
		line, column := r.lines.position(r.source, offset)
		r.page.Blocks = append(r.page.Blocks, Block{Syntax: JSONLD, Text: string(text), Line: line, Column: column})
		return
	}
	if bytes.HasSuffix(mediaType, []byte("json")) {
		return
	}
	r.loadsScript = r.loadsScript || len(attrs.raw(attrSrc)) > 0 || equalFold(mediaType, "module")
	r.page.ScriptsAddMarkup = r.page.ScriptsAddMarkup || writesJSONLD(text)
	r.page.LoadsWordLift = r.page.LoadsWordLift || namesWordLift(attrs.raw(attrSrc)) || namesWordLift(text)
}

// writesJSONLD reports whether a script names the media type of JSON-LD other
// than in a selector, with which scripts read the blocks already there.
func writesJSONLD(script []byte) bool {
	for {
		before, after, found := bytes.Cut(script, []byte("+json"))
		if !found {
			return false
		}
		if bytes.HasSuffix(before, []byte("/ld")) && !hasPrefix(bytes.TrimLeft(after, `"'\`), "]") && !isServedElement(before) {
			return true
		}
		script = after
	}
}

// isServedElement reports whether a text ends among the attributes of a plain
// script element in Next.js's copy of the page, which the HTML has already. One
// that the browser adds is a component there, with a name such as $L5.
func isServedElement(text []byte) bool {
	const maxAttributes, element = 300, `[\"$\",\"`
	text = text[max(0, len(text)-maxAttributes):]
	at := bytes.LastIndex(text, []byte(element))
	return at >= 0 && hasPrefix(text[at+len(element):], `script\"`)
}

func namesWordLift(text []byte) bool {
	return bytes.Contains(text, []byte("wordlift.io/app/bootstrap"))
}

func (r *reader) finish() *Page {
	page := r.page
	r.directives.resolve(page)
	r.links.reset(page.Base)
	targets := make([]string, len(r.hrefs)+1)
	for i, size := 0, 0; i < len(r.hrefs); i++ {
		if size += len(page.Base) + len(r.hrefs[i]); size > maxLinkBytes {
			page.Unread = fmt.Sprintf("Only the first %d links were read: the page's addresses add up to more than %d MiB.", i, maxLinkBytes>>20)
			break
		}
		targets[i+1] = r.links.add(r.hrefs[i])
	}
	page.Links = append(page.Links, r.links.distinct...)
	page.Passages = r.prose.passages(targets)
	if len(r.itemTags) > 0 {
		blocks, err := r.attributeBlocks()
		if err != nil {
			page.Unread = strings.TrimSpace(fmt.Sprintf("%s Microdata and RDFa were not read: %v.", page.Unread, err))
		}
		page.Blocks = append(page.Blocks, blocks...)
	}
	page.IsShell = r.loadsScript && len(page.Links) == 0 && isPlaceholder(page.Passages)
	return page
}

// isPlaceholder reports whether a page's text is no more than "Loading…" or a
// request to turn scripts on.
func isPlaceholder(passages []Passage) bool {
	const maxPassages, maxLength = 2, 30
	return len(passages) <= maxPassages && !slices.ContainsFunc(passages, func(p Passage) bool {
		return len(p.Text) > maxLength && !strings.Contains(p.Text, "JavaScript")
	})
}

// lineCounter turns ascending offsets into lines and columns.
type lineCounter struct{ offset, line, column int }

func (c *lineCounter) position(source []byte, offset int) (line, column int) {
	passed := source[c.offset:offset]
	if breaks := bytes.Count(passed, []byte("\n")); breaks > 0 {
		c.line, c.column = c.line+breaks, 0
		passed = passed[bytes.LastIndexByte(passed, '\n')+1:]
	}
	c.offset, c.column = offset, c.column+utf8.RuneCount(passed)
	return c.line + 1, c.column + 1
}

func collapse(text string) string { return strings.Join(strings.Fields(text), " ") }
