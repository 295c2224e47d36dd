package sparql

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/store"
	"kgaudit/jsonld/xsd"
)

// run is one answering of a query, and keeps it within its limits.
type run struct {
	ctx     context.Context
	query   *Query
	data    *store.Store
	terms   *rdf.Dictionary
	started time.Time
	// work counts steps since the clock was last read, and held counts bytes.
	work, held int
	// err, once set, stops every loop.
	err error
	// counts remembers the ids of small integers, which groups ask for again and again.
	counts  [128]rdf.ID
	regexps map[[2]string]*xsd.Pattern
}

func newRun(ctx context.Context, query *Query, data *store.Store) *run {
	r := &run{ctx: ctx, query: query, data: data, terms: data.Scratch(), started: time.Now()}
	r.checkTime()
	return r
}

// spend counts steps of work, and reports whether the query may go on.
func (r *run) spend(steps int) bool {
	const stepsBetweenChecks = 1 << 13
	if r.work += steps; r.work > stepsBetweenChecks {
		r.checkTime()
	}
	return r.err == nil
}

func (r *run) checkTime() {
	r.work = 0
	_, ownDeadline := r.ctx.Deadline()
	err := r.ctx.Err()
	if !ownDeadline && time.Since(r.started) > defaultTimeout {
		err = context.DeadlineExceeded
	}
	if errors.Is(err, context.DeadlineExceeded) {
		r.stop(fmt.Errorf("%w at its time limit; narrow its patterns, and check that they share variables (%w)", ErrLimit, err))
	} else {
		r.stop(err)
	}
}

func (r *run) stop(err error) {
	if r.err == nil {
		r.err = err
	}
}

// hold counts bytes that are kept, and reports whether the query may go on.
func (r *run) hold(bytes int) bool {
	if r.held += bytes; r.held > maxMemory && r.err == nil {
		r.err = fmt.Errorf("%w at its memory limit of %d MiB; narrow its patterns or add LIMIT", ErrLimit, maxMemory>>20)
	}
	return r.err == nil
}

// fits reports whether a computed string may be this long.
func (r *run) fits(bytes int) bool {
	if bytes > maxStringBytes {
		r.stop(fmt.Errorf("%w: it made a string longer than the limit of %d MiB", ErrLimit, maxStringBytes>>20))
	}
	return r.err == nil
}

func (r *run) value(id rdf.ID) xsd.Value { return xsd.Of(r.terms.Term(id)) }

func (r *run) intern(term rdf.Term) rdf.ID {
	const entryBytes = 80
	before := r.terms.Len()
	id := r.terms.Intern(term)
	if r.terms.Len() > before {
		r.hold(entryBytes + len(term.Value))
	}
	return id
}

func (r *run) idOf(v xsd.Value) rdf.ID {
	if v.Kind != xsd.Integer || v.Text != "" || v.Number < 0 || v.Number >= float64(len(r.counts)) {
		return r.intern(v.Term())
	}
	known := &r.counts[int(v.Number)]
	if *known == 0 {
		*known = r.intern(v.Term())
	}
	return *known
}

// table is rows of ids, laid end to end.
type table struct {
	ids          []rdf.ID
	width, count int
}

func (t *table) row(i int) []rdf.ID { return t.ids[i*t.width : (i+1)*t.width] }

// add appends a row, and reports whether the query may go on.
func (t *table) add(r *run, row []rdf.ID) bool {
	t.ids = append(t.ids, row...)
	t.count++
	// Twice the ids' size allows for spare capacity, and the rest for an index over the rows.
	return r.hold(8*len(row) + 16)
}

// rowSet is a table without repeats, whose rows keep the order they came in.
type rowSet struct {
	table
	// slots is an open-addressed hash table of row numbers, counted from 1.
	slots []int32
}

func newRowSet(width int) *rowSet {
	return &rowSet{width: width, slots: make([]int32, 16)}
}

// slot returns where the row's number is, or would go.
func (s *rowSet) slot(row []rdf.ID) *int32 {
	var hash uint64
	for _, id := range row {
		hash = (hash>>32 ^ hash ^ uint64(id)) * 0x9E3779B97F4A7C15
	}
	for i := int(hash >> 33); ; i++ {
		slot := &s.slots[i&(len(s.slots)-1)]
		if *slot == 0 || slices.Equal(s.row(int(*slot)-1), row) {
			return slot
		}
	}
}

// insert returns the row's number, and whether the row is new.
func (s *rowSet) insert(r *run, row []rdf.ID) (number int, added bool) {
	slot := s.slot(row)
	if *slot != 0 {
		return int(*slot) - 1, false
	}
	s.add(r, row)
	*slot = int32(s.count)
	if 2*s.count > len(s.slots) {
		s.slots = make([]int32, 4*len(s.slots))
		for i := range s.count {
			*s.slot(s.row(i)) = int32(i + 1)
		}
	}
	return s.count - 1, true
}
