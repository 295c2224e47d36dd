// Package rdf holds RDF terms and statements, interned as small integers.
package rdf

// Kind tells IRIs, blank nodes and literals apart.
type Kind uint8

// The kinds of term. The zero Term is no term.
const (
	IRI Kind = iota + 1
	Blank
	Literal
)

// Namespaces that several packages use. Schema is the one form that every
// spelling of schema.org's address is folded into.
const (
	Schema = "http://schema.org/"
	RDF    = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
	RDFS   = "http://www.w3.org/2000/01/rdf-schema#"
	XSD    = "http://www.w3.org/2001/XMLSchema#"
)

// Term is an IRI, a blank node or a literal.
type Term struct {
	Kind Kind
	// Value is the IRI, the blank node's label without "_:", or the lexical form.
	Value string
	// Datatype is empty for plain and language-tagged strings.
	Datatype string
	Language string
}

// NewIRI returns the term for an IRI.
func NewIRI(iri string) Term { return Term{Kind: IRI, Value: iri} }

// NewString returns the term for a plain string.
func NewString(text string) Term { return Term{Kind: Literal, Value: text} }

// Statement is a quad spelt out. Graph is the zero Term in the default graph.
type Statement struct{ Subject, Predicate, Object, Graph Term }

// ID stands for a term in a Dictionary. 0 is no term.
type ID uint32

// Quad is a statement made of interned terms.
type Quad struct{ Subject, Predicate, Object, Graph ID }
