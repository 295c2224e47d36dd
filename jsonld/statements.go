package jsonld

import (
	"fmt"
	"strings"

	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/vocab"
)

// statements is a block's quads, or a run of them, under a dictionary of its
// own, so that blocks can be read in parallel and shared between pages.
type statements struct {
	terms *rdf.Dictionary
	quads []rdf.Quad
	roots []rdf.ID
	// resolved is false while relative references wait for a base: ownBase if
	// the block sets one, and else each page's.
	resolved bool
	ownBase  string

	// fillings holds a block's own values, where all else is its template's.
	fillings []filling
	// fillingOf holds for each term of a template one more than the number of its placeholder, or 0.
	fillingOf []int32
	// fixed holds the dataset's id for each term that is the same in all of a template's blocks, once it has one.
	fixed []rdf.ID
}

func (s *statements) term(id rdf.ID) rdf.Term {
	if s.fillingOf == nil || s.fillingOf[id] == 0 {
		return s.terms.Term(id)
	}
	return s.fillings[s.fillingOf[id]-1].fill(s.terms.Term(id))
}

// newStatements makes room for what a text of that length usually says.
func newStatements(text string) *statements {
	const bytesPerStatement = 40
	room := min(len(text), pieceSize)/bytesPerStatement + 8
	return &statements{terms: rdf.NewDictionaryFor(room), quads: make([]rdf.Quad, 0, room)}
}

// labelled starts the label of a blank node that its author named.
const labelled = "_"

// intern adds a term as published, in the one spelling that the dataset uses.
func (s *statements) intern(term rdf.Term) rdf.ID {
	switch {
	case term.Kind == rdf.IRI:
		term.Value = vocab.Fold(term.Value)
	case term.Kind == rdf.Blank:
		term.Value = labelled + safeLabel(term.Value)
	case term.Datatype == rdf.XSD+"string":
		term.Datatype = ""
	case term.Datatype != "":
		term.Datatype = vocab.Fold(term.Datatype)
	}
	return s.terms.Intern(term)
}

// safeLabel escapes what JSON-LD allows in a label and N-Quads may not.
func safeLabel(label string) string {
	var safe strings.Builder
	for _, c := range []byte(label) {
		if isAlphanumeric(c) {
			safe.WriteByte(c)
		} else {
			fmt.Fprintf(&safe, "_%02x", c)
		}
	}
	return safe.String()
}

func (s *statements) add(subject, predicate, object, graph rdf.ID) {
	if subject != 0 && predicate != 0 && object != 0 {
		s.quads = append(s.quads, rdf.Quad{Subject: subject, Predicate: predicate, Object: object, Graph: graph})
	}
}

func (s *statements) addStatement(statement rdf.Statement) {
	s.add(s.intern(statement.Subject), s.intern(statement.Predicate), s.intern(statement.Object), s.intern(statement.Graph))
}

// onlyTypes reports whether no statement says more than a type outside schema.org.
func (s *statements) onlyTypes() bool {
	for _, quad := range s.quads {
		if s.terms.Term(quad.Predicate).Value != rdfType || strings.HasPrefix(s.terms.Term(quad.Object).Value, rdf.Schema) {
			return false
		}
	}
	return true
}
