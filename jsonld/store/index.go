package store

import (
	"slices"
	"sync"

	"kgaudit/jsonld/rdf"
)

// place is one of a quad's four terms.
type place uint8

const (
	subject place = iota
	predicate
	object
	graph
)

func (p place) of(quad *rdf.Quad) rdf.ID {
	switch p {
	case subject:
		return quad.Subject
	case predicate:
		return quad.Predicate
	case object:
		return quad.Object
	}
	return quad.Graph
}

// order lists the places that an index is sorted by.
type order [4]place

// index is the store's quads, sorted and without repeats.
type index struct {
	order order
	// named keeps the quads of named graphs. Otherwise graphs are merged.
	named bool
	once  sync.Once
	quads []rdf.Quad
	// starts gives each id's first quad. A page's store, which uses few of its
	// site's terms, has none and searches instead.
	starts []uint32
}

func (x *index) build(s *Store) {
	x.quads = make([]rdf.Quad, 0, len(s.quads))
	for _, quad := range s.quads {
		if !x.named {
			quad.Graph = 0
		} else if quad.Graph == 0 {
			continue
		}
		x.quads = append(x.quads, quad)
	}
	if s.terms.Len() > 8*len(x.quads) {
		slices.SortFunc(x.quads, x.compare)
		x.quads = slices.Compact(x.quads)
		return
	}
	// A stable counting sort by each place, last first, takes linear time.
	x.starts = make([]uint32, s.terms.Len()+1)
	spare := make([]rdf.Quad, len(x.quads))
	for _, by := range slices.Backward(x.order[:]) {
		if by == graph && !x.named {
			continue
		}
		x.countStarts(by)
		for i := range x.quads {
			next := &x.starts[by.of(&x.quads[i])]
			spare[*next] = x.quads[i]
			*next++
		}
		x.quads, spare = spare, x.quads
	}
	x.quads = slices.Compact(x.quads)
	x.countStarts(x.order[0])
}

func (x *index) countStarts(by place) {
	clear(x.starts)
	for i := range x.quads {
		x.starts[by.of(&x.quads[i])+1]++
	}
	for id := 1; id < len(x.starts); id++ {
		x.starts[id] += x.starts[id-1]
	}
}

func (x *index) compare(a, b rdf.Quad) int {
	for _, by := range x.order {
		if left, right := by.of(&a), by.of(&b); left < right {
			return -1
		} else if left > right {
			return 1
		}
	}
	return 0
}

// find returns the quads that start with key, which ends at its first 0.
func (x *index) find(s *Store, key *[4]rdf.ID) []rdf.Quad {
	x.once.Do(func() { x.build(s) })
	quads, i := x.quads, 0
	if lead := int(key[0]); lead != 0 && lead+1 < len(x.starts) {
		quads, i = quads[x.starts[lead]:x.starts[lead+1]], 1
	}
	for ; i < len(key) && key[i] != 0; i++ {
		by, id := x.order[i], key[i]
		quads = quads[countBelow(quads, by, id):]
		quads = quads[:countBelow(quads, by, id+1)]
	}
	return quads
}

// countBelow counts the leading quads whose term is less than id.
func countBelow(quads []rdf.Quad, by place, id rdf.ID) int {
	// A scan beats halving over the few statements that most subjects have.
	const shortRun = 12
	low, high := 0, len(quads)
	for high-low > shortRun {
		if middle := (low + high) / 2; by.of(&quads[middle]) < id {
			low = middle + 1
		} else {
			high = middle
		}
	}
	for low < high && by.of(&quads[low]) < id {
		low++
	}
	return low
}
