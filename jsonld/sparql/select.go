package sparql

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/xsd"
)

// selectRows answers a selection in a named graph or, given 0, in the default graph.
func (r *run) selectRows(s *selection, graph rdf.ID) table {
	// The place after the query's variables holds the graph that a subquery inherits.
	p := &planner{run: r, row: make([]rdf.ID, len(r.query.names)+1)}
	if graph != 0 {
		p.active = variable(len(r.query.names))
		p.row[p.active] = graph
		p.bound.add(p.active)
	}
	stages := []stage{p.plan(s.where)}
	if s.grouped() {
		stages[0] = p.grouping(s, stages[0])
	}
	for _, condition := range s.having {
		stages = append(stages, p.filter(condition))
	}
	if s.values != nil {
		stages = append(stages, p.plan(s.values))
	}
	for _, b := range s.computed {
		stages = append(stages, p.bind(b))
	}
	for _, key := range s.orderBy {
		stages = append(stages, p.bind(key.binding))
	}
	rows := &page{run: r, selection: s, width: len(s.columns), seen: newRowSet(len(s.columns))}
	switch {
	case s.limit == 0:
	case len(s.orderBy) == 0:
		values := make([]rdf.ID, len(s.columns))
		chain(stages)(func() bool {
			gather(values, p.row, s.columns)
			return rows.offer(values)
		})()
	default:
		p.sorted(s, chain(stages), rows)
	}
	return rows.table
}

// page applies DISTINCT, OFFSET and LIMIT.
type page struct {
	table
	run       *run
	selection *selection
	seen      *rowSet
	skipped   int
}

// offer reports whether more rows are wanted.
func (g *page) offer(row []rdf.ID) bool {
	if g.selection.distinct {
		if _, added := g.seen.insert(g.run, row); !added {
			return true
		}
	}
	if g.skipped < g.selection.offset {
		g.skipped++
		return true
	}
	return g.add(g.run, row) && g.count != g.selection.limit
}

// sorted offers the solutions in order. Each distinct key is ranked once, so that rows sort by integers.
func (p *planner) sorted(s *selection, solutions stage, out *page) {
	columns := slices.Clone(s.columns)
	for _, key := range s.orderBy {
		columns = append(columns, key.target)
	}
	all, keys := table{width: len(columns)}, newRowSet(1)
	values := make([]rdf.ID, len(columns))
	solutions(func() bool {
		gather(values, p.row, columns)
		for i := len(s.columns); i < len(values); i++ {
			number, _ := keys.insert(p.run, values[i:i+1])
			values[i] = rdf.ID(number)
		}
		return all.add(p.run, values)
	})()
	ranks := p.rank(keys.ids)
	order := sortedNumbers(p.run, all.count, func(a, b int32) int {
		left, right := all.row(int(a))[len(s.columns):], all.row(int(b))[len(s.columns):]
		for i := range s.orderBy {
			if difference := int(ranks[left[i]] - ranks[right[i]]); difference != 0 && s.orderBy[i].descending {
				return -difference
			} else if difference != 0 {
				return difference
			}
		}
		return 0
	})
	for _, i := range order {
		if !out.offer(all.row(int(i))[:len(s.columns)]) {
			return
		}
	}
}

// rank numbers terms in the order of ORDER BY. Equal values share a rank.
func (r *run) rank(ids []rdf.ID) []int32 {
	const valueBytes = 56
	if !r.hold(valueBytes * len(ids)) {
		return nil
	}
	values := make([]xsd.Value, len(ids))
	for i, id := range ids {
		values[i] = r.value(id)
	}
	compare := func(a, b int32) int { return sortOrder(&values[a], &values[b]) }
	order, ranks := sortedNumbers(r, len(ids), compare), make([]int32, len(ids))
	for i := 1; i < len(order); i++ {
		if ranks[order[i]] = ranks[order[i-1]]; compare(order[i-1], order[i]) != 0 {
			ranks[order[i]]++
		}
	}
	return ranks
}

// sortedNumbers sorts the numbers below count, keeping the order of equals.
// Once the query is stopped, all are equal.
func sortedNumbers(r *run, count int, compare func(a, b int32) int) []int32 {
	numbers := make([]int32, count)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	slices.SortFunc(numbers, func(a, b int32) int {
		if !r.spend(1) {
			return 0
		}
		return cmp.Or(compare(a, b), int(a-b))
	})
	return numbers
}

// sortOrder is SPARQL's order, made total: numbers, booleans and moments each
// sort by value, and all other literals by their text.
func sortOrder(a, b *xsd.Value) int {
	family := func(v *xsd.Value) xsd.Kind {
		switch {
		case v.IsNumber():
			return xsd.Integer
		case v.Kind == xsd.Date:
			return xsd.DateTime
		case v.Kind == xsd.LanguageString || v.Kind >= xsd.Malformed:
			return xsd.String
		}
		return v.Kind
	}
	switch kind, other := family(a), family(b); {
	case kind != other:
		return cmp.Compare(kind, other)
	case kind <= xsd.String:
		return cmp.Or(strings.Compare(a.Text, b.Text), strings.Compare(a.Tag, b.Tag))
	}
	if order, ok := xsd.Compare(a, b); ok {
		return order
	}
	return cmp.Compare(a.Number, b.Number)
}

// construct fills the template from each row, and leaves out what is no valid triple.
func (r *run) construct(rows table) table {
	p := &planner{run: r, row: make([]rdf.ID, len(r.query.names))}
	template, triples := p.resolve(r.query.template), newRowSet(3)
	var blanks variables
	for _, t := range template {
		blanks = blanks.plus(t.uses)
	}
	fresh, made := blanks.minus(setOf(r.query.selection.columns...)).list(), 0
	for i := 0; i < rows.count && r.spend(len(template)); i++ {
		scatter(rows.row(i), p.row, r.query.selection.columns)
		for _, v := range fresh {
			for taken := true; taken; made++ {
				blank := rdf.Term{Kind: rdf.Blank, Value: "new" + strconv.Itoa(made)}
				taken = r.data.Lookup(blank) != 0
				p.row[v] = r.intern(blank)
			}
		}
		for _, t := range template {
			c := t.constants
			ids := []rdf.ID{p.row[t.subject.variable] | c.Subject, p.row[t.predicate.variable] | c.Predicate, p.row[t.object.variable] | c.Object}
			if !slices.Contains(ids, 0) && r.terms.Term(ids[0]).Kind != rdf.Literal && r.terms.Term(ids[1]).Kind == rdf.IRI {
				triples.insert(r, ids)
			}
		}
	}
	return triples.table
}

// describe returns the statements about each resource, and about the blank nodes that they lead to.
func (r *run) describe(rows table) table {
	subjects, triples := newRowSet(1), table{width: 3}
	for _, term := range r.query.described {
		rows.ids = append(rows.ids, r.intern(term))
	}
	for _, id := range rows.ids {
		if id != 0 {
			subjects.insert(r, []rdf.ID{id})
		}
	}
	for i := 0; i < subjects.count && r.spend(1); i++ {
		for _, quad := range r.data.Match(subjects.ids[i], 0, 0) {
			triples.add(r, []rdf.ID{quad.Subject, quad.Predicate, quad.Object})
			if r.terms.Term(quad.Object).Kind == rdf.Blank {
				subjects.insert(r, []rdf.ID{quad.Object})
			}
		}
	}
	return triples
}
