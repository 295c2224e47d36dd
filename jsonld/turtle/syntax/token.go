package syntax

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"kgaudit/jsonld/rdf"
)

// Kind is a class of token.
type Kind uint8

// The kinds of token.
const (
	End Kind = iota
	IRI
	PrefixedName
	BlankLabel
	Variable
	String
	// AtWord is a language tag or a Turtle directive.
	AtWord
	Number
	// Word is a bare word, such as a keyword or a function's name.
	Word
	Symbol
)

// Token is one token, without its quotes, sigil and escapes.
type Token struct {
	Kind Kind
	Text string
	// Qualifier is a prefixed name's prefix, or a number's datatype.
	Qualifier string
	// Offset is in bytes from the start of the text.
	Offset int
}

// Next moves to the next token and returns the one that it leaves.
func (r *Reader) Next() Token {
	left := r.Token
	r.skipSpace()
	r.Token = Token{Offset: r.at}
	if r.at < len(r.text) {
		r.Token.Kind, r.Token.Text = r.scan()
	}
	return left
}

// noBreakSpace is not in the grammars, but indents much that is copied from web pages.
const noBreakSpace = "\u00a0"

func (r *Reader) skipSpace() {
	for inComment := false; r.at < len(r.text); r.at++ {
		switch c := r.text[r.at]; {
		case c == '\n' || c == '\r':
			inComment = false
		case c == '#':
			inComment = true
		case c == noBreakSpace[0] && strings.HasPrefix(r.text[r.at:], noBreakSpace):
			r.at++
		case c != ' ' && c != '\t' && !inComment:
			return
		}
	}
}

// peek returns the byte n ahead, or 0 past the end.
func (r *Reader) peek(n int) byte {
	if r.at+n < len(r.text) {
		return r.text[r.at+n]
	}
	return 0
}

func (r *Reader) scan() (Kind, string) {
	rest := r.text[r.at:]
	first, width := utf8.DecodeRuneInString(rest)
	switch {
	case first == '<':
		if iri, ok := r.scanIRI(); ok {
			return IRI, iri
		}
	case first == '"' || first == '\'':
		return String, r.scanString()
	case first == '?' || first == '$':
		if name := span(rest[1:], func(c rune) bool { return c != '-' && isNameChar(c) }); name != "" {
			r.at += 1 + len(name)
			return Variable, name
		}
	case first == '@':
		if tag := span(rest[1:], isTagChar); tag != "" && unicode.IsLetter(rune(tag[0])) {
			r.at += 1 + len(tag)
			return AtWord, tag
		}
	case strings.HasPrefix(rest, "_:"):
		r.at += 2
		label := r.scanName()
		if label == "" {
			r.Fail("a blank node needs a label after _:")
		}
		return BlankLabel, label
	case first == ':' || isNameStart(first):
		word := r.scanName()
		if r.peek(0) != ':' {
			return Word, word
		}
		r.at++
		r.Token.Qualifier = word
		return PrefixedName, r.scanLocalName()
	default:
		if length, datatype := NumberAt(rest); length > 0 {
			r.at += length
			r.Token.Qualifier = datatype
			return Number, rest[:length]
		}
	}
	switch rest[:min(2, len(rest))] {
	case "^^", "<=", ">=", "!=", "&&", "||", "<<":
		width = 2
	}
	r.at += width
	return Symbol, rest[:width]
}

// scanIRI reports false where the < is not the start of an IRI, as in a comparison.
func (r *Reader) scanIRI() (string, bool) {
	for end := r.at + 1; end < len(r.text); end++ {
		switch c := r.text[end]; c {
		case '>':
			iri := r.unescape(r.text[r.at+1:end], "")
			r.at = end + 1
			return iri, true
		case '<', '"', '{', '}', '|', '^', '`':
			return "", false
		default:
			if c <= ' ' {
				return "", false
			}
		}
	}
	return "", false
}

func (r *Reader) scanString() string {
	quote := r.text[r.at : r.at+1]
	if r.peek(1) == quote[0] && r.peek(2) == quote[0] {
		quote = r.text[r.at : r.at+3]
	}
	start := r.at + len(quote)
	for end := start; end < len(r.text); end++ {
		switch c := r.text[end]; {
		case c == '\\':
			end++
		case c == quote[0] && strings.HasPrefix(r.text[end:], quote):
			r.at = end + len(quote)
			return r.unescape(r.text[start:end], `tbnrf"'\`)
		case len(quote) == 1 && (c == '\n' || c == '\r'):
			r.Fail("this string is not closed on its line")
		}
	}
	r.Fail("this string is never closed")
	return ""
}

// unescape replaces \u and \U escapes, and the one-letter escapes listed.
func (r *Reader) unescape(text, letters string) string {
	before, after, found := strings.Cut(text, `\`)
	if !found {
		return text
	}
	var out strings.Builder
	for ; found; before, after, found = strings.Cut(after, `\`) {
		out.WriteString(before)
		char, length := escapeAt(after, letters)
		if length == 0 {
			r.Fail("%q is not a valid escape", `\`+after[:min(len(after), 5)])
		}
		out.WriteRune(char)
		after = after[length:]
	}
	out.WriteString(before)
	return out.String()
}

// escapeAt reads what follows a backslash. The length is 0 if it is no escape.
func escapeAt(text, letters string) (char rune, length int) {
	switch {
	case strings.HasPrefix(text, "u"):
		length = 5
	case strings.HasPrefix(text, "U"):
		length = 9
	case text != "":
		if i := strings.IndexByte(letters, text[0]); i >= 0 {
			return rune("\t\b\n\r\f\"'\\"[i]), 1
		}
	}
	if length == 0 || len(text) < length {
		return 0, 0
	}
	code, err := strconv.ParseUint(text[1:length], 16, 31)
	if err != nil || !utf8.ValidRune(rune(code)) {
		return 0, 0
	}
	return rune(code), length
}

// scanName reads a word, prefix or label, which may hold dots but not end in one.
func (r *Reader) scanName() string {
	name := span(r.text[r.at:], func(c rune) bool { return c == '.' || isNameChar(c) })
	name = strings.TrimRight(name, ".")
	r.at += len(name)
	return name
}

func (r *Reader) scanLocalName() string {
	start, end := r.at, r.at
	for r.at < len(r.text) {
		c, width := utf8.DecodeRuneInString(r.text[r.at:])
		if c == '\\' && strings.IndexByte(`_~.-!$&'()*+,;=/?#@%`, r.peek(1)) >= 0 {
			width = 2
		} else if c == '%' && isHex(r.peek(1)) && isHex(r.peek(2)) {
			width = 3
		} else if r.at == start && (c == '.' || c == '-') || c != '.' && c != ':' && !isNameChar(c) {
			break
		}
		r.at += width
		if c != '.' {
			end = r.at
		}
	}
	r.at = end
	return strings.ReplaceAll(r.text[start:end], `\`, "")
}

// NumberAt returns the length and datatype of the number that text starts with, or 0.
func NumberAt(text string) (length int, datatype string) {
	sign := signAt(text)
	length = sign + len(span(text[sign:], isDigit))
	digits := length - sign
	datatype = rdf.XSD + "integer"
	if after, ok := strings.CutPrefix(text[length:], "."); ok {
		if fraction := len(span(after, isDigit)); fraction > 0 || exponentAt(after) > 0 {
			length, digits, datatype = length+1+fraction, digits+fraction, rdf.XSD+"decimal"
		}
	}
	if digits == 0 {
		return 0, ""
	}
	if exponent := exponentAt(text[length:]); exponent > 0 {
		return length + exponent, rdf.XSD + "double"
	}
	return length, datatype
}

func signAt(text string) int {
	if text != "" && (text[0] == '+' || text[0] == '-') {
		return 1
	}
	return 0
}

func exponentAt(text string) int {
	if text == "" || text[0] != 'e' && text[0] != 'E' {
		return 0
	}
	start := 1 + signAt(text[1:])
	if digits := len(span(text[start:], isDigit)); digits > 0 {
		return start + digits
	}
	return 0
}

// span returns the longest prefix of text whose characters all pass.
func span(text string, passes func(rune) bool) string {
	for i, c := range text {
		if !passes(c) {
			return text[:i]
		}
	}
	return text
}

func isDigit(c rune) bool { return '0' <= c && c <= '9' }

func isHex(c byte) bool { return isDigit(rune(c)) || 'a' <= c|0x20 && c|0x20 <= 'f' }

func isTagChar(c rune) bool { return c < utf8.RuneSelf && c != '_' && isNameChar(c) }

// isNameStart is the grammars' PN_CHARS_BASE.
func isNameStart(c rune) bool {
	if c < utf8.RuneSelf {
		return 'a' <= c|0x20 && c|0x20 <= 'z'
	}
	return 0xC0 <= c && c <= 0x2FF && c != 0xD7 && c != 0xF7 ||
		0x370 <= c && c <= 0x1FFF && c != 0x37E || c == 0x200C || c == 0x200D ||
		0x2070 <= c && c <= 0x218F || 0x2C00 <= c && c <= 0x2FEF || 0x3001 <= c && c <= 0xD7FF ||
		0xF900 <= c && c <= 0xFDCF || 0xFDF0 <= c && c <= 0xFFFD || 0x10000 <= c && c <= 0xEFFFF
}

// isNameChar is the grammars' PN_CHARS.
func isNameChar(c rune) bool {
	return isNameStart(c) || isDigit(c) || c == '_' || c == '-' ||
		c == 0xB7 || 0x300 <= c && c <= 0x36F || c == 0x203F || c == 0x2040
}
