// Package syntax reads what Turtle, N-Quads and SPARQL have in common:
// tokens, prefixes, IRIs and literals.
package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"kgaudit/jsonld/rdf"
)

// MaxDepth is how deeply brackets may nest.
const MaxDepth = 200

// Error is a fault at a place in the text. Lines and columns count from 1.
type Error struct {
	Line, Column int
	Message      string
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
}

// Reader steps through a text one token at a time.
type Reader struct {
	// Token is the next token to be consumed.
	Token    Token
	Prefixes map[string]string
	// Base resolves relative IRIs. While it is empty they stay as written.
	Base  string
	text  string
	at    int
	depth int
}

// Read calls parse with a reader at the first token of text, and returns the
// *Error that ended the parse, if one did.
func Read(text, base string, parse func(*Reader)) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Error:
			err = cause
		default:
			panic(cause)
		}
	}()
	r := &Reader{text: strings.TrimPrefix(text, "\uFEFF"), Base: base, Prefixes: map[string]string{}}
	if !utf8.ValidString(r.text) {
		valid := span(r.text, func(c rune) bool { return c != utf8.RuneError })
		r.FailAt(len(valid), "this is not UTF-8 text; save it as UTF-8")
	}
	r.Next()
	parse(r)
	return nil
}

// Fail ends the parse with an error at the current token.
func (r *Reader) Fail(format string, args ...any) { r.FailAt(r.Token.Offset, format, args...) }

// FailAt ends the parse with an error at a byte offset.
func (r *Reader) FailAt(offset int, format string, args ...any) {
	before := r.text[:offset]
	panic(&Error{
		Line:    1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n"),
		Column:  1 + utf8.RuneCountInString(before[strings.LastIndexAny(before, "\r\n")+1:]),
		Message: fmt.Sprintf(format, args...),
	})
}

// Unexpected ends the parse, saying what was wanted and what was found.
func (r *Reader) Unexpected(wanted string) {
	switch {
	case r.Token.Kind == End:
		r.Fail("expected %s, but the text ends here", wanted)
	case r.Is("<"):
		r.Fail("this IRI is not closed, or holds a space or another character that must be percent-encoded")
	case r.Is("<<"):
		r.Fail("quoted triples (<< >>) are not supported")
	case r.Token.Kind == Symbol && strings.ContainsAny(r.Token.Text, "“”‘’"):
		r.Fail("expected %s, found a curly quotation mark; use straight ones", wanted)
	}
	r.Fail("expected %s, found %.40q", wanted, r.text[r.Token.Offset:r.at])
}

// Is reports whether the current token is this symbol or, in any case, this word.
func (r *Reader) Is(text string) bool {
	return r.Token.Kind == Symbol && r.Token.Text == text ||
		r.Token.Kind == Word && strings.EqualFold(r.Token.Text, text)
}

// Accept consumes the symbol or word if it is next.
func (r *Reader) Accept(text string) bool {
	if !r.Is(text) {
		return false
	}
	r.Next()
	return true
}

// Expect consumes the symbol or word, which must be next.
func (r *Reader) Expect(text string) {
	if !r.Accept(text) {
		r.Unexpected(`"` + text + `"`)
	}
}

// Enter counts one more level of nesting, up to MaxDepth.
func (r *Reader) Enter() {
	if r.depth++; r.depth > MaxDepth {
		r.Fail("nested more than %d levels deep", MaxDepth)
	}
}

// Leave undoes Enter.
func (r *Reader) Leave() { r.depth-- }

// Declare reads the rest of a prefix or base declaration if keyword starts one.
// The current token is that keyword.
func (r *Reader) Declare(keyword string) bool {
	switch strings.ToLower(keyword) {
	case "prefix":
		r.Next()
		if r.Token.Kind != PrefixedName || r.Token.Text != "" {
			r.Unexpected(`a prefix such as "schema:"`)
		}
		prefix := r.Next().Qualifier
		r.Prefixes[prefix] = r.BracketedIRI()
	case "base":
		r.Next()
		r.Base = r.BracketedIRI()
	default:
		return false
	}
	return true
}

// BracketedIRI consumes an IRI in angle brackets.
func (r *Reader) BracketedIRI() string {
	if r.Token.Kind != IRI {
		r.Unexpected("an IRI in angle brackets")
	}
	return Resolve(r.Base, r.Next().Text)
}

// AtIRI reports whether an IRI or a prefixed name is next.
func (r *Reader) AtIRI() bool { return r.Token.Kind == IRI || r.Token.Kind == PrefixedName }

// IRI consumes an IRI or a prefixed name.
func (r *Reader) IRI() string {
	if !r.AtIRI() {
		r.Unexpected("an IRI")
	}
	if r.Token.Kind == IRI {
		return r.BracketedIRI()
	}
	namespace, ok := r.Prefixes[r.Token.Qualifier]
	if !ok {
		r.Fail("the prefix %.40q is not declared", r.Token.Qualifier+":")
	}
	return namespace + r.Next().Text
}

// Predicate consumes an IRI, or the "a" that stands for rdf:type.
func (r *Reader) Predicate() string {
	if r.Accept("a") {
		return rdf.RDF + "type"
	}
	if !r.AtIRI() {
		r.Unexpected("a property")
	}
	return r.IRI()
}

// Constant consumes an IRI or a literal.
func (r *Reader) Constant() rdf.Term {
	switch {
	case r.AtIRI():
		return rdf.NewIRI(r.IRI())
	case r.Token.Kind == Number:
		number := r.Next()
		return rdf.Term{Kind: rdf.Literal, Value: number.Text, Datatype: number.Qualifier}
	case r.Is("true") || r.Is("false"):
		return rdf.Term{Kind: rdf.Literal, Value: strings.ToLower(r.Next().Text), Datatype: rdf.XSD + "boolean"}
	case r.Token.Kind != String:
		r.Unexpected("an IRI or a value")
	}
	literal := rdf.NewString(r.Next().Text)
	if r.Token.Kind == AtWord {
		literal.Language = strings.ToLower(r.Next().Text)
	} else if r.Accept("^^") {
		if datatype := r.IRI(); datatype != rdf.XSD+"string" {
			literal.Datatype = datatype
		}
	}
	return literal
}
