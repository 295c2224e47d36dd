package store

import (
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/vocab"
)

// Terms lays new terms over a dictionary that others are reading, and so must
// not change. Ids from below keep their meaning.
type Terms struct {
	dictionary *rdf.Dictionary
	below      *Terms
	// shift is added to the dictionary's ids, and last is the highest result.
	shift, last rdf.ID
}

func termsOf(dictionary *rdf.Dictionary) *Terms {
	return &Terms{dictionary: dictionary, last: rdf.ID(dictionary.Len() - 1)}
}

// overlay returns an empty layer on top of t.
func (t *Terms) overlay() *Terms {
	return &Terms{dictionary: rdf.NewDictionary(), below: t, shift: t.last, last: t.last}
}

// Term returns the term that an id stands for.
func (t *Terms) Term(id rdf.ID) rdf.Term {
	for id <= t.shift && t.below != nil {
		t = t.below
	}
	return t.dictionary.Term(id - t.shift)
}

// Lookup returns the term's id, or 0 if no layer has it.
func (t *Terms) Lookup(term rdf.Term) rdf.ID {
	for ; t != nil; t = t.below {
		if id := t.dictionary.Lookup(term); id != 0 && id+t.shift <= t.last {
			return id + t.shift
		}
	}
	return 0
}

// Intern returns the term's id, adding the term to the top layer if it is new.
func (t *Terms) Intern(term rdf.Term) rdf.ID {
	if term.Kind == 0 {
		return 0
	}
	id := t.below.Lookup(term)
	if id == 0 {
		id = t.dictionary.Intern(term) + t.shift
		t.last = max(t.last, id)
	}
	return id
}

// Len is one more than the highest id.
func (t *Terms) Len() int { return int(t.last) + 1 }

// Fold spells a term from a query or a shape as a site's statements spell it,
// with one address for schema.org.
func Fold(term rdf.Term) rdf.Term {
	if term.Kind == rdf.IRI {
		term.Value = vocab.Fold(term.Value)
	}
	term.Datatype = vocab.Fold(term.Datatype)
	return term
}
