package jsonld

import (
	"html"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"kgaudit/jsonld/rdf"
)

// Display returns a literal as a reader sees it: HTML entities decoded once,
// tags dropped, white space collapsed and control characters removed.
func Display(text string) string {
	if isPlain(text) {
		return text
	}
	text = dropTags(decodeEntities(text))
	var shown strings.Builder
	shown.Grow(len(text))
	spaceDue := false
	for _, r := range text {
		if unicode.IsSpace(r) {
			spaceDue = shown.Len() > 0
		} else if !isInvisible(r) {
			if spaceDue {
				shown.WriteByte(' ')
			}
			shown.WriteRune(r)
			spaceDue = false
		}
	}
	return shown.String()
}

// DisplayTerm is Display for any term. It shows a JSON number as it was likely
// written (4.5), and not as RDF spells it (4.5E0).
func DisplayTerm(term rdf.Term) string {
	if term.Kind != rdf.Literal {
		return term.Value
	}
	if term.Datatype == xsdDouble {
		if number, err := strconv.ParseFloat(term.Value, 64); err == nil && math.Abs(number) < 1e21 {
			// RDF's 16 digits are one more than a float holds exactly.
			number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'e', 14, 64), 64)
			return strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	return Display(term.Value)
}

func isInvisible(r rune) bool {
	return unicode.IsControl(r) || r == '\u200b' || r == '\ufeff' || r == '\u00ad'
}

func isPlain(text string) bool {
	previous := ' '
	for _, r := range text {
		switch {
		case r == '&' || r == '<' || r < ' ' || r == ' ' && previous == ' ':
			return false
		case r >= 0x7f && (unicode.IsSpace(r) || isInvisible(r) || r == utf8.RuneError):
			return false
		}
		previous = r
	}
	return previous != ' '
}

// decodeEntities decodes only entities that end in a semicolon, so that
// "&region=" in a URL does not become "®ion=".
func decodeEntities(text string) string {
	var decoded strings.Builder
	for {
		start, end, meaning := nextEntity(text)
		if start < 0 && decoded.Len() == 0 {
			return text
		}
		if start < 0 {
			return decoded.String() + text
		}
		decoded.WriteString(text[:start])
		decoded.WriteString(meaning)
		text = text[end:]
	}
}

// nextEntity returns the bounds and meaning of the first entity, or a start of -1.
func nextEntity(text string) (start, end int, meaning string) {
	for {
		ampersand := strings.IndexByte(text[end:], '&')
		if ampersand < 0 {
			return -1, 0, ""
		}
		start = end + ampersand
		end = start + 1
		for end < len(text) && (isAlphanumeric(text[end]) || text[end] == '#') {
			end++
		}
		if end == len(text) || text[end] != ';' {
			continue
		}
		// The library also decodes a known start of an unknown name, leaving the rest.
		meaning = html.UnescapeString(text[start : end+1])
		if meaning == ";" || !strings.HasSuffix(meaning, ";") {
			return start, end + 1, meaning
		}
	}
}

// escapedTwice returns an entity that is still there after one decoding, or "".
func escapedTwice(text string) string {
	if !strings.Contains(text, "&amp;") && !strings.Contains(text, "&#") {
		return ""
	}
	once := decodeEntities(text)
	start, end, _ := nextEntity(once)
	if start < 0 {
		return ""
	}
	return once[start:end]
}

func isLetter(c byte) bool       { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isAlphanumeric(c byte) bool { return isLetter(c) || '0' <= c && c <= '9' }

// dropTags removes comments and the tags of HTML's own elements. Other text in
// angle brackets, such as List<T> or <ann@example.com>, stays.
func dropTags(text string) string {
	if !strings.Contains(text, "<") {
		return text
	}
	var kept strings.Builder
	for {
		open := strings.IndexByte(text, '<')
		if open < 0 {
			return kept.String() + text
		}
		kept.WriteString(text[:open])
		text = text[open:]
		if strings.HasPrefix(text, "<!--") {
			_, text, _ = strings.Cut(text, "-->")
			continue
		}
		element, length := tagAt(text)
		if length == 0 {
			kept.WriteByte('<')
			text = text[1:]
			continue
		}
		opens := text[1] != '/'
		text = text[length:]
		if opens && (element == atom.Script || element == atom.Style) {
			// Code runs to the next closing tag, which a mere mention of the element lacks.
			if end := strings.Index(text, "<"); end >= 0 && strings.HasPrefix(text[end:], "</"+element.String()) {
				text = text[end:]
			}
		}
		if breaksText(element) {
			kept.WriteByte(' ')
		}
	}
}

// tagAt reads the tag that text starts with. The length is 0 if there is none.
func tagAt(text string) (element atom.Atom, length int) {
	end := 1 + strings.IndexAny(text[1:], "<>")
	if end == 0 || text[end] != '>' {
		return 0, 0
	}
	name, attributes := strings.Trim(text[1:end], "/"), ""
	if space := strings.IndexAny(name, jsonSpace); space >= 0 {
		name, attributes = name[:space], strings.TrimSpace(name[space:])
	}
	element = atom.Lookup([]byte(strings.ToLower(name)))
	// In "a <b and c> d" the words are no attributes.
	if attributes != "" && !strings.Contains(attributes, "=") || !isElement(element) {
		return 0, 0
	}
	return element, end + 1
}

func isElement(element atom.Atom) bool {
	switch element {
	case atom.A, atom.Abbr, atom.B, atom.Big, atom.Cite, atom.Code, atom.Del, atom.Em, atom.Font, atom.I, atom.Ins,
		atom.Kbd, atom.Mark, atom.Meta, atom.Q, atom.S, atom.Small, atom.Span, atom.Strike, atom.Strong, atom.Sub,
		atom.Sup, atom.Time, atom.Tt, atom.U, atom.Wbr, atom.Script, atom.Style:
		return true
	}
	return breaksText(element)
}

func breaksText(element atom.Atom) bool {
	switch element {
	case atom.Article, atom.Aside, atom.Blockquote, atom.Body, atom.Br, atom.Button, atom.Caption, atom.Center, atom.Col,
		atom.Colgroup, atom.Dd, atom.Details, atom.Div, atom.Dl, atom.Dt, atom.Figcaption, atom.Figure, atom.Footer,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hr, atom.Html, atom.Iframe, atom.Img,
		atom.Li, atom.Nav, atom.Noscript, atom.Ol, atom.P, atom.Picture, atom.Pre, atom.Section, atom.Summary,
		atom.Table, atom.Tbody, atom.Td, atom.Tfoot, atom.Th, atom.Thead, atom.Tr, atom.Ul, atom.Video:
		return true
	}
	return false
}
