package sparql

import (
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/xsd"
)

// tally is one aggregate's progress in one group.
type tally struct {
	count int
	// chosen is the value of MIN, MAX or SAMPLE.
	chosen rdf.ID
	// kind and sum are the total, and lost is what rounding has taken from it.
	kind      xsd.Kind
	failed    bool
	sum, lost float64
	text      []byte
}

// grouping consumes all solutions, and then gives one row a group.
func (p *planner) grouping(s *selection, solutions stage) stage {
	stages, keys := []stage{solutions}, []variable{}
	for _, key := range s.groupBy {
		stages, keys = append(stages, p.bind(key)), append(keys, key.target)
	}
	var adders []func(group int, t *tally)
	var results variables
	for i := range s.aggregates {
		adders = append(adders, p.adder(&s.aggregates[i], s.where))
		results.add(s.aggregates[i].target)
	}
	p.maybe = setOf(keys...).plus(results)
	p.bound = p.bound.among(setOf(keys...).plus(setOf(p.active)))

	groups, key, width := newRowSet(len(keys)), make([]rdf.ID, len(keys)), len(adders)
	var tallies []tally
	groupOfKey := func() int {
		const tallyBytes = 128
		group, added := groups.insert(p.run, key)
		if added {
			tallies = append(tallies, make([]tally, width)...)
			p.hold(width * tallyBytes)
		}
		return group
	}
	consume := chain(stages)(func() bool {
		gather(key, p.row, keys)
		group := groupOfKey()
		for i, add := range adders {
			add(group, &tallies[group*width+i])
		}
		return p.err == nil
	})
	return func(next step) step {
		return func() bool {
			if len(keys) == 0 {
				// Without GROUP BY there is one group, even if nothing matches.
				groupOfKey()
			}
			proceed := consume()
			for group := 0; proceed && group < groups.count; group++ {
				scatter(groups.row(group), p.row, keys)
				for i := range s.aggregates {
					p.row[s.aggregates[i].target] = p.total(s.aggregates[i].name, &tallies[group*width+i])
				}
				proceed = p.spend(1) && next()
			}
			return proceed
		}
	}
}

// adder returns the function that adds the current row to an aggregate.
func (p *planner) adder(a *aggregate, where *pattern) func(group int, t *tally) {
	if a.expression == nil {
		return p.rowCounter(a.distinct, p.query.named(where.possible))
	}
	if !a.distinct && (a.name == "SUM" || a.name == "AVG") {
		// Numbers that are only added up need no ids.
		value := p.evaluator(a.expression)
		return func(_ int, t *tally) { t.addNumber(value()) }
	}
	identify, seen := p.identifier(a.expression), newRowSet(2)
	return func(group int, t *tally) {
		id := identify()
		if id == 0 {
			t.failed = t.failed || a.name != "COUNT" && a.name != "SAMPLE"
			return
		}
		if a.distinct {
			if _, added := seen.insert(p.run, []rdf.ID{rdf.ID(group), id}); !added {
				return
			}
		}
		if a.name == "COUNT" {
			t.count++
		} else {
			p.addValue(a, t, id)
		}
	}
}

func (p *planner) rowCounter(distinct bool, columns []variable) func(group int, t *tally) {
	if !distinct {
		return func(_ int, t *tally) { t.count++ }
	}
	seen, values := newRowSet(len(columns)+1), make([]rdf.ID, len(columns)+1)
	return func(group int, t *tally) {
		gather(values, p.row, columns)
		values[len(columns)] = rdf.ID(group)
		if _, added := seen.insert(p.run, values); added {
			t.count++
		}
	}
}

func (r *run) addValue(a *aggregate, t *tally, id rdf.ID) {
	value := r.value(id)
	switch a.name {
	case "SUM", "AVG":
		t.addNumber(&value)
	case "GROUP_CONCAT":
		if t.count++; t.count > 1 {
			t.text = append(t.text, a.separator...)
		}
		t.text = append(t.text, value.Text...)
		t.failed = t.failed || value.Kind == xsd.Blank
		r.hold(2 * (len(a.separator) + len(value.Text)))
	default:
		order := sortOrder(&value, new(r.value(t.chosen)))
		if t.chosen == 0 || a.name == "MIN" && order < 0 || a.name == "MAX" && order > 0 {
			t.chosen = id
		}
	}
}

// addNumber keeps track of rounding, so that many prices add up to the cent.
func (t *tally) addNumber(value *xsd.Value) {
	t.count++
	t.failed = t.failed || !value.IsNumber()
	t.kind = max(t.kind, value.Kind)
	sum := t.sum + value.Number
	added := sum - t.sum
	t.lost += (t.sum - (sum - added)) + (value.Number - added)
	t.sum = sum
}

func (r *run) total(name string, t *tally) rdf.ID {
	sum := t.sum
	if t.kind <= xsd.Decimal {
		sum += t.lost
	}
	switch {
	case t.failed:
		return 0
	case name == "COUNT":
		return r.idOf(integer(t.count))
	case name == "SUM" || name == "AVG" && t.count == 0:
		return r.idOf(xsd.NewNumber(max(t.kind, xsd.Integer), sum))
	case name == "AVG":
		return r.idOf(xsd.NewNumber(max(t.kind, xsd.Decimal), sum/float64(t.count)))
	case name == "GROUP_CONCAT":
		return r.intern(rdf.NewString(string(t.text)))
	}
	return t.chosen
}
