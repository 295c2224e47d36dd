// Package store indexes quads for SHACL and SPARQL. A store never changes, and
// any number of goroutines may read it.
package store

import (
	"slices"
	"sync"

	"kgaudit/jsonld"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/vocab"
)

// Store holds named graphs, and a default graph that is the union of all quads.
type Store struct {
	terms *rdf.Dictionary
	quads []rdf.Quad
	// Each trio leads with the subject, the predicate and the object, so that
	// whichever of them are known form a prefix of one order.
	union, graphLast, graphFirst [3]index
	graphsOnce                   sync.Once
	graphs                       []rdf.ID
}

// New returns a store of quads, which it keeps and does not change. Each index
// is built when it is first needed.
func New(terms *rdf.Dictionary, quads []rdf.Quad) *Store {
	s := &Store{terms: terms, quads: quads}
	for lead := range place(3) {
		second, third := (lead+1)%3, (lead+2)%3
		s.union[lead].order = order{lead, second, third, graph}
		s.graphLast[lead].order, s.graphLast[lead].named = order{lead, second, third, graph}, true
		s.graphFirst[lead].order, s.graphFirst[lead].named = order{graph, lead, second, third}, true
	}
	return s
}

// FromDataset returns what a strict consumer gets from a site: the statements
// of the valid blocks in its raw HTML, in one named graph a page. A graph file
// keeps the named graphs that it has.
func FromDataset(dataset *jsonld.Dataset) *Store {
	terms := dataset.Terms.Extend()
	var quads []rdf.Quad
	for _, document := range dataset.Documents {
		name := terms.Intern(rdf.NewIRI(document.Page.URL))
		first := len(quads)
		quads = appendValid(quads, document)
		for i := first; i < len(quads); i++ {
			if quads[i].Graph == 0 || !jsonld.IsFile(document.Page) {
				quads[i].Graph = name
			}
		}
	}
	return New(terms, quads)
}

func appendValid(quads []rdf.Quad, document jsonld.Document) []rdf.Quad {
	for i, block := range document.Blocks {
		if block.Status == jsonld.Valid && !document.Page.Blocks[i].Rendered {
			quads = append(quads, block.Quads...)
		}
	}
	return quads
}

// Fold spells a term from a query or a shape as a site's statements spell it,
// with one address for schema.org.
func Fold(term rdf.Term) rdf.Term {
	if term.Kind == rdf.IRI {
		term.Value = vocab.Fold(term.Value)
	}
	term.Datatype = vocab.Fold(term.Datatype)
	return term
}

// Term returns the term that an id stands for.
func (s *Store) Term(id rdf.ID) rdf.Term { return s.terms.Term(id) }

// Lookup returns the term's id, or 0 if it has none.
func (s *Store) Lookup(term rdf.Term) rdf.ID { return s.terms.Lookup(term) }

// Scratch returns the store's terms under a private layer that may be added to.
func (s *Store) Scratch() *rdf.Dictionary { return s.terms.Extend() }

// Match returns the distinct triples of the default graph that fit a pattern,
// in which 0 stands for anything. Callers must not change the result.
func (s *Store) Match(subject, predicate, object rdf.ID) []rdf.Quad {
	lead, key := keyOf(subject, predicate, object)
	return s.union[lead].find(s, &key)
}

// MatchNamed is Match in one named graph or, if name is 0, in each of them.
func (s *Store) MatchNamed(subject, predicate, object, name rdf.ID) []rdf.Quad {
	lead, key := keyOf(subject, predicate, object)
	if name == 0 {
		return s.graphLast[lead].find(s, &key)
	}
	return s.graphFirst[lead].find(s, &[4]rdf.ID{name, key[0], key[1], key[2]})
}

// MatchIn is Match in one named graph or, if name is 0, in the default graph.
func (s *Store) MatchIn(subject, predicate, object, name rdf.ID) []rdf.Quad {
	if name == 0 {
		return s.Match(subject, predicate, object)
	}
	return s.MatchNamed(subject, predicate, object, name)
}

// keyOf picks the order in which the known terms come first.
func keyOf(s, p, o rdf.ID) (place, [4]rdf.ID) {
	switch {
	case s == 0 && p != 0:
		return predicate, [4]rdf.ID{p, o}
	case p == 0 && o != 0:
		return object, [4]rdf.ID{o, s}
	}
	return subject, [4]rdf.ID{s, p, o}
}

// Graphs returns the names of the named graphs, in the order of their ids.
func (s *Store) Graphs() []rdf.ID {
	s.graphsOnce.Do(func() {
		for i, quad := range s.quads {
			if quad.Graph != 0 && (i == 0 || s.quads[i-1].Graph != quad.Graph) {
				s.graphs = append(s.graphs, quad.Graph)
			}
		}
		slices.Sort(s.graphs)
		s.graphs = slices.Compact(s.graphs)
	})
	return s.graphs
}
