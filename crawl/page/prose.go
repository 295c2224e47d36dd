package page

import (
	"golang.org/x/net/html/atom"
)

// noLink is the link of text outside any. Others are counted from 1.
const noLink = 0

// context is what an open element passes on to its content.
type context struct {
	surroundings
	role Role
	// breaks is set if the element starts and ends a passage.
	breaks bool
	// suspect is the innermost of prose.suspects around the content.
	suspect int32
	// outerLink is the link to return to after an element that confines links.
	outerLink int32
}

// draft is a passage whose text and links are still in the shared buffers.
type draft struct {
	context
	start, end         int
	firstLink, endLink int
}

type draftLink struct{ link, start, end int }

// prose cuts a document's visible text into passages.
type prose struct {
	stack    []context
	text     []byte
	drafts   []draft
	links    []draftLink
	suspects []suspect
	judge    judge

	// start and firstLink are where the passage being written begins.
	start, firstLink int
	spaceDue         bool
	link             int
}

func (p *prose) reset() {
	*p = prose{
		stack: append(p.stack[:0], context{}), suspects: append(p.suspects[:0], suspect{}),
		text: p.text[:0], drafts: p.drafts[:0], links: p.links[:0], judge: p.judge,
	}
	p.judge.reset()
}

func (p *prose) top() *context { return &p.stack[len(p.stack)-1] }

func (p *prose) open(e *element, attrs *attributes) {
	inner := *p.top()
	verdict := p.judge.enter(&inner.surroundings, e, attrs)
	inner.breaks = verdict.isDoubt() || e.is(block) && verdict != invisible
	if inner.breaks {
		p.endPassage()
	}
	if verdict.isDoubt() {
		p.suspects = append(p.suspects, suspect{parent: inner.suspect, doubt: verdict})
		inner.suspect = int32(len(p.suspects) - 1)
	} else if verdict == mainContent {
		p.suspects[inner.suspect].holdsMain = true
	}
	if e.role != Loose && !keepsRole(inner.role, e.role) {
		inner.role = e.role
	}
	if e.is(confinesLink) {
		inner.outerLink = int32(p.link)
	}
	p.spaceDue = p.spaceDue || e.atom == atom.Br && !inner.skipped()
	p.stack = append(p.stack, inner)
}

// keepsRole reports whether an outer role outranks an inner one. The question
// of an accordion, say, is a heading or a term even when a button holds it.
func keepsRole(outer, inner Role) bool {
	return (outer.IsHeading() || outer == Term || outer == Control) && (inner == Control || inner == Paragraph)
}

func (p *prose) close(e *element) {
	if p.top().breaks {
		p.endPassage()
	}
	if e.is(confinesLink) && p.link != int(p.top().outerLink) {
		p.link = noLink
	}
	p.stack = p.stack[:len(p.stack)-1]
}

// write adds text to the current passage, collapsing its white space.
func (p *prose) write(text []byte, escaped bool) {
	if p.top().skipped() {
		return
	}
	for len(text) > 0 && isSpace(text[0]) {
		text, p.spaceDue = text[1:], true
	}
	if len(text) == 0 {
		return
	}
	if escaped {
		text = decodeText(text)
	}
	for len(text) > 0 {
		if width, isGap := blank(text); width > 0 {
			text, p.spaceDue = text[width:], p.spaceDue || isGap
			continue
		}
		end := wordsLength(text)
		p.writeWords(text[:end])
		text = text[end:]
	}
}

// wordsLength measures the start of text that needs no collapsing.
func wordsLength(text []byte) int {
	for i := 1; i < len(text); i++ {
		c := text[i]
		if c > ' ' && c < 0xC2 || c == ' ' && i+1 < len(text) && text[i+1] > ' ' && text[i+1] < 0xC2 {
			continue
		}
		if width, _ := blank(text[i:]); width > 0 {
			return i
		}
	}
	return len(text)
}

// blank measures the character that starts text if it shows nothing, and
// reports whether it still leaves a gap.
func blank(text []byte) (width int, isGap bool) {
	switch c := text[0]; {
	case c <= ' ':
		return 1, isSpace(c)
	case c < 0xC2:
		return 0, false
	case hasPrefix(text, "\u00A0"):
		return 2, true
	case hasPrefix(text, "\u00AD"):
		return 2, false
	case hasPrefix(text, "\u3000"), hasPrefix(text, "\u2028"):
		return 3, true
	case hasPrefix(text, "\u200B"), hasPrefix(text, "\uFEFF"):
		return 3, false
	}
	return 0, false
}

func (p *prose) writeWords(words []byte) {
	if p.spaceDue && len(p.text) > p.start {
		p.text = append(p.text, ' ')
	}
	p.spaceDue = false
	start := len(p.text) - p.start
	p.text = append(p.text, words...)
	p.suspects[p.top().suspect].count(len(words), p.top().role, p.link != noLink)
	switch last := len(p.links) - 1; {
	case p.link == noLink:
	case last >= p.firstLink && p.links[last].link == p.link:
		p.links[last].end = start + len(words)
	default:
		p.links = append(p.links, draftLink{p.link, start, start + len(words)})
	}
}

func (p *prose) endPassage() {
	if len(p.text) > p.start {
		p.drafts = append(p.drafts, draft{*p.top(), p.start, len(p.text), p.firstLink, len(p.links)})
		p.start, p.firstLink = len(p.text), len(p.links)
	}
}

// passages returns the finished passages, given each link's target.
func (p *prose) passages(targets []string) []Passage {
	p.endPassage()
	settle(p.suspects)
	kept, size, linkCount := p.drafts[:0], 0, 0
	for _, d := range p.drafts {
		if !p.suspects[d.suspect].dropped {
			copy(p.text[size:], p.text[d.start:d.end])
			d.start, d.end = size, size+d.end-d.start
			kept, size, linkCount = append(kept, d), d.end, linkCount+d.endLink-d.firstLink
		}
	}
	if len(kept) == 0 {
		return nil
	}
	text, links := string(p.text[:size]), make([]Link, 0, linkCount)
	passages := make([]Passage, len(kept))
	for i, d := range kept {
		passages[i] = Passage{Role: d.role, InMain: d.inMain, Text: text[d.start:d.end]}
		first := len(links)
		for _, link := range p.links[d.firstLink:d.endLink] {
			if url := targets[link.link]; url != "" {
				links = append(links, Link{URL: url, Start: link.start, End: link.end})
			}
		}
		if len(links) > first {
			passages[i].Links = links[first:len(links):len(links)]
		}
	}
	return passages
}
