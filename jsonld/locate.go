package jsonld

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"kgaudit/crawl/page"
)

// Locate finds where a property or value stands in a block's source. Each
// needle is sought after the one before, so ("offers", "price") finds the
// offer's price; one that is absent there is sought from the start, and else
// skipped. Microdata and RDFa are placed at their start, and their excerpt
// shows the JSON-LD that they were converted to.
func (d Document) Locate(block int, needles ...string) (line, column int, excerpt string) {
	source := d.Page.Blocks[block]
	offset, from := contentStart(source.Text), 0
	for _, needle := range needles {
		if at := findNeedle(source.Text[from:], needle); at >= 0 {
			offset = from + at
		} else if at = findNeedle(source.Text, needle); at >= 0 {
			offset = at
		} else {
			continue
		}
		from = offset + 1
	}
	return place(source, offset)
}

func contentStart(text string) int { return len(text) - len(strings.TrimLeft(text, jsonSpace)) }

// findNeedle prefers a whole JSON string, in any of the ways that common
// encoders spell it, to a part of one.
func findNeedle(text, needle string) int {
	plain := jsonString(needle)
	if at := strings.Index(text, plain); at >= 0 {
		return at
	}
	// An IRI may be written relative, and a term with a prefix.
	ending := plain[1:]
	if cut := strings.LastIndexByte(ending, '#'); cut > 0 {
		ending = ending[cut:]
	}
	for _, spelling := range []string{asPHPWrites(plain), plain[1 : len(plain)-1], needle, ending, asPHPWrites(ending)} {
		if at := strings.Index(text, spelling); at >= 0 && needle != "" {
			return at
		}
	}
	return -1
}

// asPHPWrites escapes slashes and all that is not ASCII, as json_encode does.
func asPHPWrites(quoted string) string {
	var text []byte
	for _, r := range quoted {
		switch {
		case r == '/':
			text = append(text, `\/`...)
		case r < utf8.RuneSelf:
			text = append(text, byte(r))
		default:
			text = appendUnicodeEscape(text, r)
		}
	}
	return string(text)
}

// place turns an offset in a block into a position in its document.
func place(source page.Block, offset int) (line, column int, excerpt string) {
	offset = runeStart(source.Text, min(offset, len(source.Text)))
	// What a script adds stands on no line of the page.
	if source.Rendered {
		return 0, 0, excerptAt(source.Text, offset)
	}
	line, column = max(source.Line, 1), max(source.Column, 1)
	if source.Syntax != page.Microdata && source.Syntax != page.RDFa {
		before := source.Text[:offset]
		if breaks := strings.Count(before, "\n"); breaks > 0 {
			line, column = line+breaks, 1
			before = before[strings.LastIndexByte(before, '\n')+1:]
		}
		column += utf8.RuneCountInString(before)
	}
	return line, column, excerptAt(source.Text, offset)
}

// excerptAt returns the text around an offset on one line, with control characters made visible.
func excerptAt(text string, offset int) string {
	const before, after = 40, 100
	start, end := runeStart(text, max(offset-before, 0)), runeStart(text, min(offset+after, len(text)))
	var excerpt strings.Builder
	excerpt.Grow(end - start + 2*len("…"))
	if lineStart := strings.LastIndexByte(strings.TrimRight(text[start:offset], jsonSpace), '\n'); lineStart >= 0 {
		start += lineStart
	} else if start > 0 {
		excerpt.WriteString("…")
	}
	afterSpace := false
	for _, r := range strings.TrimSpace(text[start:end]) {
		space := unicode.IsSpace(r)
		switch {
		case space && afterSpace:
		case space:
			excerpt.WriteByte(' ')
		case r < ' ':
			excerpt.WriteRune('␀' + r)
		case unicode.IsControl(r):
			excerpt.WriteRune(utf8.RuneError)
		default:
			excerpt.WriteRune(r)
		}
		afterSpace = space
	}
	if strings.TrimLeft(text[end:], jsonSpace) != "" {
		excerpt.WriteString("…")
	}
	return excerpt.String()
}
