package rdf

import (
	"hash/maphash"
	"math/bits"
	"unique"
)

// Dictionary interns terms. It may be read by many goroutines while none adds.
// A term costs about 32 bytes beside its text, a fifth of what a map would take.
type Dictionary struct {
	// parent holds the ids below first.
	parent  *Dictionary
	first   ID
	entries []entry
	// slots is an open-addressed hash table of ids, at most half full.
	slots []ID
}

type entry struct {
	value string
	shape unique.Handle[shape]
}

// shape is all of a term but its value. A dataset has very few.
type shape struct {
	kind               Kind
	datatype, language string
}

var (
	seed        = maphash.MakeSeed()
	plainShapes = [...]unique.Handle[shape]{
		unique.Make(shape{}), unique.Make(shape{kind: IRI}), unique.Make(shape{kind: Blank}), unique.Make(shape{kind: Literal}),
	}
)

func newEntry(t Term) entry {
	if t.Datatype == "" && t.Language == "" {
		return entry{t.Value, plainShapes[t.Kind]}
	}
	return entry{t.Value, unique.Make(shape{t.Kind, t.Datatype, t.Language})}
}

func (e entry) hash() uint64 {
	return maphash.String(seed, e.value) ^ maphash.Comparable(seed, e.shape)
}

// NewDictionary returns a dictionary that holds only the zero Term.
func NewDictionary() *Dictionary { return NewDictionaryFor(0) }

// NewDictionaryFor returns such a dictionary with room for a number of terms.
func NewDictionaryFor(terms int) *Dictionary {
	return &Dictionary{entries: make([]entry, 1, terms+1), slots: make([]ID, 4<<bits.Len(uint(terms)))}
}

// Extend returns a dictionary that has d's terms under the same ids, without
// copying them. Adding to it leaves d alone, so d may be read meanwhile.
func (d *Dictionary) Extend() *Dictionary {
	return &Dictionary{parent: d, first: ID(d.Len()), slots: make([]ID, 64)}
}

// Intern returns the term's id, adding the term if it is new.
func (d *Dictionary) Intern(t Term) ID {
	if t.Kind == 0 {
		return 0
	}
	e := newEntry(t)
	hash := e.hash()
	if id := d.find(e, hash); id != 0 {
		return id
	}
	id := ID(d.Len())
	d.entries = append(d.entries, e)
	*d.slot(e, hash) = id
	if 2*len(d.entries) > len(d.slots) {
		d.slots = make([]ID, 2*len(d.slots))
		for i, held := range d.entries {
			*d.slot(held, held.hash()) = d.first + ID(i)
		}
	}
	return id
}

// Lookup returns the term's id, or 0 if the dictionary lacks it.
func (d *Dictionary) Lookup(t Term) ID {
	e := newEntry(t)
	return d.find(e, e.hash())
}

func (d *Dictionary) find(e entry, hash uint64) ID {
	if d.parent != nil {
		if id := d.parent.find(e, hash); id != 0 && id < d.first {
			return id
		}
	}
	return *d.slot(e, hash)
}

// slot returns the slot that holds the entry, or the free one where it belongs.
func (d *Dictionary) slot(e entry, hash uint64) *ID {
	for mask := uint64(len(d.slots) - 1); ; hash++ {
		slot := &d.slots[hash&mask]
		if *slot == 0 || d.entries[*slot-d.first] == e {
			return slot
		}
	}
}

// Term returns the term that an id stands for.
func (d *Dictionary) Term(id ID) Term {
	if id == 0 {
		return Term{}
	}
	for id < d.first {
		d = d.parent
	}
	e := d.entries[id-d.first]
	s := e.shape.Value()
	return Term{Kind: s.kind, Value: e.value, Datatype: s.datatype, Language: s.language}
}

// Statement spells a quad out.
func (d *Dictionary) Statement(q Quad) Statement {
	return Statement{d.Term(q.Subject), d.Term(q.Predicate), d.Term(q.Object), d.Term(q.Graph)}
}

// Len is one more than the highest id.
func (d *Dictionary) Len() int { return int(d.first) + len(d.entries) }
