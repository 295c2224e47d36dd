package rdf

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// String returns the term as N-Triples writes it, or "" for the zero Term.
func (t Term) String() string { return string(t.Append(nil)) }

// Append appends the term's N-Triples form to text.
func (t Term) Append(text []byte) []byte {
	switch t.Kind {
	case IRI:
		return appendIRI(text, t.Value)
	case Blank:
		return append(append(text, "_:"...), t.Value...)
	case Literal:
		text = appendString(text, t.Value)
		if t.Language != "" {
			return append(append(text, '@'), t.Language...)
		}
		if t.Datatype != "" {
			return appendIRI(append(text, "^^"...), t.Datatype)
		}
	}
	return text
}

// String returns the statement as a line of N-Quads, without the line break.
func (s Statement) String() string { return string(s.Append(nil)) }

// Append appends the statement's N-Quads form to text, without a line break.
func (s Statement) Append(text []byte) []byte {
	for _, term := range [...]Term{s.Subject, s.Predicate, s.Object, s.Graph} {
		if term.Kind != 0 {
			text = append(term.Append(text), ' ')
		}
	}
	return append(text, '.')
}

// ForbiddenInIRI reports whether RDF's syntaxes bar a character from an IRI.
func ForbiddenInIRI(r rune) bool {
	switch r {
	case '<', '>', '"', '{', '}', '|', '^', '`', '\\':
		return true
	}
	return r <= ' '
}

func appendIRI(text []byte, iri string) []byte {
	text = append(text, '<')
	for _, r := range iri {
		if ForbiddenInIRI(r) {
			text = fmt.Appendf(text, `\u%04X`, r)
		} else {
			text = utf8.AppendRune(text, r)
		}
	}
	return append(text, '>')
}

func appendString(text []byte, value string) []byte {
	const escaped, letters = "\"\\\n\r\t", `"\nrt`
	text = append(text, '"')
	for _, r := range value {
		if r >= ' ' && r != '"' && r != '\\' && (r < 0x7f || r > 0x9f) {
			text = utf8.AppendRune(text, r)
		} else if i := strings.IndexRune(escaped, r); i >= 0 {
			text = append(text, '\\', letters[i])
		} else {
			text = fmt.Appendf(text, `\u%04X`, r)
		}
	}
	return append(text, '"')
}
