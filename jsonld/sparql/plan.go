package sparql

import (
	"slices"

	"kgaudit/jsonld/rdf"
)

// A query runs as nested loops over one row of ids. Each step extends the row
// in every way that it can, calls the next step for each, and then puts the row
// back as it was. A step returns false to stop the search.
type step func() bool

// stage is a step that is waiting to be told its successor.
type stage func(next step) step

func chain(stages []stage) stage {
	return func(next step) step {
		for _, s := range slices.Backward(stages) {
			next = s(next)
		}
		return next
	}
}

// planner turns the patterns of one selection into steps.
type planner struct {
	*run
	row []rdf.ID
	scope
}

// scope is what is known of the row at one point of a plan.
type scope struct {
	// bound variables certainly have a value, and maybe variables might.
	bound, maybe variables
	// outer holds the variables from outside an EXISTS, which act as constants in it.
	outer variables
	// active holds the named graph being matched, and is 0 in the default graph.
	active variable
}

func (p *planner) learn(part *pattern) {
	p.bound, p.maybe = p.bound.plus(part.certain), p.maybe.plus(part.possible)
}

func (p *planner) plan(part *pattern) stage {
	defer p.learn(part)
	switch part.kind {
	case groupPattern:
		return p.group(part, part.private, nil)
	case unionPattern:
		return p.union(part.parts)
	case optionalPattern:
		return p.optional(part)
	case minusPattern:
		return p.minus(part.parts[0])
	case bindPattern:
		return p.bind(part.bind)
	case graphPattern:
		return p.graph(part)
	case valuesPattern:
		rows := table{width: len(part.columns), count: part.rowCount}
		p.spend(len(part.cells))
		for _, cell := range part.cells {
			rows.ids = append(rows.ids, p.intern(cell))
		}
		return p.join(part, part.columns, 0, func(rdf.ID) table { return rows })
	default:
		return p.join(part, part.subquery.columns, p.active, func(graph rdf.ID) table { return p.selectRows(part.subquery, graph) })
	}
}

// group plans a group. SPARQL evaluates one by itself and joins afterwards.
// Passing values in is faster and gives the same, except for the private
// variables: those are taken out of the row on entry, and compared on leaving.
// If shared is given, it is set for each solution to whether any of them had a
// value both inside and outside.
func (p *planner) group(g *pattern, private variables, shared *bool) stage {
	before := p.scope
	private = private.among(p.maybe).minus(p.outer)
	p.bound, p.maybe = p.bound.minus(private), p.maybe.minus(private)
	body := p.members(g)
	p.bound, p.maybe = p.bound.plus(before.bound), p.maybe.plus(before.maybe)
	if private.empty() {
		return body
	}
	row, hidden := p.row, private.list()
	outside, inside := make([]rdf.ID, len(hidden)), make([]rdf.ID, len(hidden))
	return func(next step) step {
		inner := body(func() bool {
			gather(inside, row, hidden)
			if shared != nil {
				*shared = overlap(inside, outside)
			}
			proceed := !unify(row, hidden, outside) || next()
			scatter(inside, row, hidden)
			return proceed
		})
		return func() bool {
			gather(outside, row, hidden)
			for _, v := range hidden {
				row[v] = 0
			}
			proceed := inner()
			scatter(outside, row, hidden)
			return proceed
		}
	}
}

// members plans a group's parts in order, with each filter as early as it can go.
func (p *planner) members(g *pattern) stage {
	var stages []stage
	waiting := slices.Clone(g.filters)
	// toCome holds, for each part, what it and the later ones may bind.
	toCome := make([]variables, len(g.parts)+1)
	for i, part := range slices.Backward(g.parts) {
		toCome[i] = toCome[i+1].plus(part.possible)
	}
	addFilters := func(unsettled variables) {
		unsettled = unsettled.minus(p.bound)
		waiting = slices.DeleteFunc(waiting, func(filter *expression) bool {
			ready := filter.mentioned.among(unsettled).empty()
			if ready {
				if filter.looksAtGraph() {
					stages = append(stages, p.chooseGraph())
				}
				stages = append(stages, p.filter(filter))
			}
			return ready
		})
	}
	for i, part := range g.parts {
		addFilters(toCome[i])
		if part.kind != triplesPattern {
			stages = append(stages, p.chooseGraph(), p.plan(part))
			continue
		}
		for remaining := p.resolve(part.triples); len(remaining) > 0; {
			best := p.cheapest(remaining, waiting)
			stages = append(stages, p.match(remaining[best]))
			remaining = slices.Delete(remaining, best, best+1)
			addFilters(toCome[i])
		}
	}
	addFilters(variables{})
	return chain(stages)
}

func (e *expression) looksAtGraph() bool {
	return e.exists != nil || slices.ContainsFunc(e.arguments, (*expression).looksAtGraph)
}

func (p *planner) filter(e *expression) stage {
	test := p.evaluator(e)
	return func(next step) step {
		return func() bool {
			if truth, _ := truthOf(test()); truth {
				return next()
			}
			return p.err == nil
		}
	}
}

func (p *planner) union(branches []*pattern) stage {
	before := p.scope
	var stages []stage
	for _, branch := range branches {
		stages = append(stages, p.plan(branch))
		p.scope = before
	}
	return func(next step) step {
		var steps []step
		for _, s := range stages {
			steps = append(steps, s(next))
		}
		return func() bool {
			return !slices.ContainsFunc(steps, func(branch step) bool { return !p.spend(1) || !branch() })
		}
	}
}

func (p *planner) optional(part *pattern) stage {
	before := p.scope
	stages := []stage{p.plan(part.parts[0])}
	for _, condition := range part.filters {
		stages = append(stages, p.filter(condition))
	}
	p.scope = before
	return func(next step) step {
		var matched bool
		inner := chain(stages)(func() bool {
			matched = true
			return next()
		})
		return func() bool {
			matched = false
			return inner() && (matched || next())
		}
	}
}

// minus drops a row if the group has a solution that agrees with it and shares a variable.
func (p *planner) minus(g *pattern) stage {
	before := p.scope
	if g.possible.among(p.maybe).empty() {
		return chain(nil)
	}
	p.outer = variables{}
	// Variables that stay in the row are ones that every solution binds.
	private := g.private.plus(g.possible.minus(g.certain))
	row, passedIn := p.row, g.certain.minus(private).list()
	var sharesPassed, sharesPrivate bool
	search := p.group(g, private, &sharesPrivate)(func() bool { return !sharesPassed && !sharesPrivate })
	p.scope = before
	return func(next step) step {
		return func() bool {
			sharesPassed = slices.ContainsFunc(passedIn, func(v variable) bool { return row[v] != 0 })
			if search() {
				return next()
			}
			return p.err == nil
		}
	}
}

func (p *planner) bind(b binding) stage {
	if b.expression == nil {
		return chain(nil)
	}
	id := p.identifier(b.expression)
	p.maybe.add(b.target)
	return func(next step) step {
		return func() bool { return p.with(b.target, id(), next) }
	}
}

// with calls next with a variable set, unless it already holds something else.
func (p *planner) with(v variable, id rdf.ID, next step) bool {
	old := p.row[v]
	if old != 0 || id == 0 || v == 0 {
		return p.err == nil && (old != 0 && id != 0 && old != id || next())
	}
	p.row[v] = id
	proceed := p.err == nil && next()
	p.row[v] = 0
	return proceed
}

func (p *planner) graph(part *pattern) stage {
	outer, name, row := p.active, part.graph.variable, p.row
	constant := p.intern(part.graph.term)
	if p.active = part.active; name == 0 || p.bound.has(name) {
		p.bound.add(p.active)
	}
	inner := chain([]stage{p.plan(part.parts[0]), p.chooseGraph()})
	p.active = outer
	return func(next step) step {
		search := inner(func() bool { return p.with(name, row[part.active], next) })
		return func() bool {
			graph := row[name] | constant
			if _, exists := slices.BinarySearch(p.data.Graphs(), graph); graph != 0 && !exists {
				return true
			}
			return p.with(part.active, graph, search)
		}
	}
}

// chooseGraph tries each named graph in turn, inside a GRAPH ?g where no triple has yet picked one.
func (p *planner) chooseGraph() stage {
	active := p.active
	if active == 0 || p.bound.has(active) {
		return chain(nil)
	}
	p.bound.add(active)
	return func(next step) step {
		return func() bool {
			if p.row[active] != 0 {
				return next()
			}
			return !slices.ContainsFunc(p.data.Graphs(), func(graph rdf.ID) bool { return !p.spend(1) || !p.with(active, graph, next) })
		}
	}
}
