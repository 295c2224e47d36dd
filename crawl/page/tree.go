package page

import (
	"bytes"

	"golang.org/x/net/html/atom"
)

// maxDepth is the deepest nesting that is followed, as in Chromium. Anything
// deeper is read as content of the element at that depth.
const maxDepth = 512

// openElement is an entry in the stack of open elements.
type openElement struct {
	*element
	name []byte
	// foreign is set where children are svg or math, not HTML.
	foreign bool
	// inParagraph is set where a start tag such as <div> would end a <p>.
	inParagraph bool
	// ended marks an inline element whose end tag came while a block inside it
	// was open. It closes with that block.
	ended bool
}

// tree follows the HTML standard's tree construction far enough to tell a
// reader where each element starts and ends, without building any nodes.
type tree struct {
	tokens   tokenizer
	elements elementTable
	stack    []openElement
	reader   *reader
	inForm   bool
}

// read gives the whole document to the reader, unless the reader stops it.
func (t *tree) read(source []byte, reader *reader) {
	t.tokens.reset(source)
	defer t.tokens.release()
	t.elements, t.reader, t.inForm = elements(), reader, false
	t.stack = append(t.stack[:0], openElement{element: t.elements["template"]})
	for reader.recode == nil {
		switch t.tokens.next(t.top().foreign) {
		case textToken:
			reader.text(t.tokens.data, true)
		case cdataToken:
			reader.text(t.tokens.data, false)
		case startTagToken:
			t.startTag(t.elements.named(t.tokens.data))
		case endTagToken:
			t.endTag(t.tokens.data)
		case endOfFile:
			t.closeFrom(1)
			return
		}
	}
}

func (t *tree) top() *openElement { return &t.stack[len(t.stack)-1] }

func (t *tree) startTag(e *element) {
	if e.is(leavesSVG) {
		t.leaveForeign()
	}
	inForeign := t.top().foreign
	if !inForeign && !t.makeRoom(e) {
		return
	}
	opened := openElement{element: e, name: t.tokens.data}
	opened.inParagraph = e.atom == atom.P || t.top().inParagraph && !e.is(scope|holdsHTML) && e.atom != atom.Button
	isForeign := inForeign || e.atom == atom.Svg || e.atom == atom.Math
	opened.foreign = isForeign && !e.is(holdsHTML)
	t.stack = append(t.stack, opened)
	t.reader.open(e, &t.tokens.attributes, inForeign)

	switch {
	case isForeign && t.tokens.selfClosing, !isForeign && e.is(void):
		t.closeFrom(len(t.stack) - 1)
	case e.is(rawText) && (!isForeign || e.atom == atom.Script):
		start := t.tokens.offset
		t.reader.rawText(e, &t.tokens.attributes, t.tokens.rawText(e.name), start)
	case len(t.stack) > maxDepth:
		t.closeFrom(len(t.stack) - 1)
	}
}

// makeRoom ends the elements that a start tag ends by implication. It reports
// whether the tag opens an element at all.
func (t *tree) makeRoom(e *element) bool {
	switch e.atom {
	case atom.Html, atom.Head, atom.Body:
		t.reader.root(e, &t.tokens.attributes)
		return false
	case atom.Form:
		if t.inForm {
			return false
		}
		t.inForm = true
	case atom.Li, atom.Dd, atom.Dt:
		t.closeListItem(e)
	case atom.A, atom.Nobr:
		t.endFormatting(e)
	case atom.Button:
		t.closeFrom(t.find(e, scope))
	case atom.Option, atom.Optgroup:
		if t.top().atom == atom.Option {
			t.closeFrom(len(t.stack) - 1)
		}
	case atom.Rt, atom.Rp:
		if top := t.top(); top.atom == atom.Rt || top.atom == atom.Rp {
			t.closeFrom(len(t.stack) - 1)
		}
	case atom.Table:
		if at := t.find(e, scope); at > 0 {
			t.closeFrom(at)
		}
	}
	if e.is(tablePart) {
		return t.closeForTablePart(e)
	}
	if e.is(closesP) && t.top().inParagraph {
		t.closeFrom(t.find(t.elements["p"], scope))
	}
	if e.role.IsHeading() && t.top().role.IsHeading() {
		t.closeFrom(len(t.stack) - 1)
	}
	return true
}

func (t *tree) closeListItem(item *element) {
	for at := len(t.stack) - 1; at > 0; at-- {
		switch open := t.stack[at]; open.atom {
		case atom.Li, atom.Dd, atom.Dt:
			if (open.atom == atom.Li) == (item.atom == atom.Li) {
				t.closeFrom(at)
			}
			return
		case atom.Address, atom.Div, atom.P:
		default:
			if open.is(special) {
				return
			}
		}
	}
}

// closeForTablePart closes everything inside the part's parent, and reports
// whether there is a table for it to be in.
func (t *tree) closeForTablePart(part *element) bool {
	for at := len(t.stack) - 1; at > 0; at-- {
		switch t.stack[at].atom {
		case atom.Table, atom.Template:
		case atom.Tbody, atom.Thead, atom.Tfoot:
			if part.role != Cell && part.atom != atom.Tr {
				continue
			}
		case atom.Tr:
			if part.role != Cell {
				continue
			}
		default:
			continue
		}
		t.closeFrom(at + 1)
		return true
	}
	return false
}

func (t *tree) endTag(name []byte) {
	if top := t.top(); bytes.Equal(top.name, name) && top.atom != atom.Form {
		if top.atom == atom.A {
			t.reader.endLink()
		}
		t.closeFrom(len(t.stack) - 1)
		return
	}
	switch e := t.elements.named(name); {
	case e.atom == atom.Br, e.atom == atom.P && !t.top().inParagraph:
		// These stray end tags make an empty element.
		t.leaveForeign()
		t.reader.open(e, &attributes{}, false)
		t.reader.close(e)
	case e.atom == atom.Form:
		t.inForm = false
		t.endOverlapping(t.find(e, scope), func(open openElement) bool { return open.role == Loose })
	case e.is(formatting):
		t.endFormatting(e)
	case e.atom == atom.Template:
		t.closeFrom(t.find(e, 0))
	case e.is(tablePart) || e.atom == atom.Table:
		t.closeFrom(t.search(func(open *openElement) (bool, bool) {
			return open.element == e, open.atom == atom.Table || open.atom == atom.Template
		}))
	case e.is(special):
		t.closeFrom(t.search(func(open *openElement) (bool, bool) {
			inOtherList := e.atom == atom.Li && (open.atom == atom.Ul || open.atom == atom.Ol)
			return open.element == e || e.role.IsHeading() && open.role.IsHeading(), open.is(scope) || inOtherList
		}))
	default:
		t.closeFrom(t.search(func(open *openElement) (bool, bool) {
			return bytes.Equal(open.name, name), open.is(special)
		}))
	}
}

func (t *tree) endFormatting(e *element) {
	t.endOverlapping(t.find(e, scope), func(open openElement) bool { return open.is(special) })
	if e.atom == atom.A {
		t.reader.endLink()
	}
}

// endOverlapping ends an element whose end tag may leave others open inside it.
func (t *tree) endOverlapping(at int, staysOpen func(openElement) bool) {
	if at == 0 {
		return
	}
	t.stack[at].ended = true
	last := len(t.stack) - 1
	for last > at && !staysOpen(t.stack[last]) {
		last--
	}
	t.closeFrom(last + 1)
}

func (t *tree) leaveForeign() {
	for t.top().foreign {
		t.closeFrom(len(t.stack) - 1)
	}
}

// search returns the place of the innermost open element that matches, or 0 if
// a barrier comes first.
func (t *tree) search(test func(*openElement) (matches, barrier bool)) int {
	for at := len(t.stack) - 1; at > 0; at-- {
		matches, barrier := test(&t.stack[at])
		if matches && !t.stack[at].ended {
			return at
		}
		if barrier {
			break
		}
	}
	return 0
}

func (t *tree) find(e *element, barriers trait) int {
	return t.search(func(open *openElement) (bool, bool) { return open.element == e, open.is(barriers) })
}

// closeFrom closes the element at a place in the stack and all inside it.
// Place 0 is the document, and means that there is nothing to close.
func (t *tree) closeFrom(at int) {
	for at > 0 && (len(t.stack) > at || t.top().ended) {
		t.reader.close(t.top().element)
		t.stack = t.stack[:len(t.stack)-1]
	}
}
