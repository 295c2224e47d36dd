package sparql

import (
	"math"
	"slices"

	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/store"
)

// resolved is a triple pattern with ids for its constants. A constant that the
// data lacks gets an id of its own, which matches nothing.
type resolved struct {
	*triple
	constants rdf.Quad
	uses      variables
	// cost is the last estimate, made when the variables in costFor were bound.
	cost    float64
	costFor variables
}

func (p *planner) resolve(triples []triple) []*resolved {
	all := make([]*resolved, len(triples))
	for i := range triples {
		t := &triples[i]
		constants := rdf.Quad{Subject: p.intern(t.subject.term), Predicate: p.intern(t.predicate.term), Object: p.intern(t.object.term)}
		all[i] = &resolved{triple: t, constants: constants, uses: t.variables(), cost: -1}
	}
	return all
}

// cheapest picks the pattern that is likely to give the fewest rows for each row so far.
func (p *planner) cheapest(patterns []*resolved, filters []*expression) (best int) {
	if !p.spend(len(patterns)) || len(patterns) == 1 {
		return 0
	}
	var filtered variables
	for _, filter := range filters {
		filtered = filtered.plus(filter.mentioned.minus(p.bound))
	}
	lowest := math.Inf(1)
	for i, t := range patterns {
		if known := t.uses.among(p.bound); t.cost < 0 || known != t.costFor {
			t.cost, t.costFor = p.estimate(t), known
		}
		cost := t.cost
		if !t.uses.among(filtered).empty() {
			// A filter will drop some of its rows.
			cost *= 0.6
		}
		if cost < lowest {
			best, lowest = i, cost
		}
	}
	return best
}

// estimate counts the matches for the constants, and then for a few of the
// values that the bound variables could take.
func (p *planner) estimate(t *resolved) float64 {
	hasSubject, hasPredicate, hasObject := p.bound.has(t.subject.variable), p.bound.has(t.predicate.variable), p.bound.has(t.object.variable)
	c := t.constants
	if t.path != nil {
		const guessedReach = 20
		if hasSubject || hasObject || c.Subject != 0 || c.Object != 0 {
			return guessedReach
		}
		return math.MaxFloat32
	}
	matches := p.data.Match(c.Subject, c.Predicate, c.Object)
	switch {
	case len(matches) == 0 || !hasSubject && !hasPredicate && !hasObject:
		return float64(len(matches))
	case t.uses.minus(p.bound).empty():
		// It can only drop rows.
		return 0.5
	}
	const samples = 4
	total := 0
	for i := range samples {
		sample, probe := matches[len(matches)*(2*i+1)/(2*samples)], c
		if hasSubject {
			probe.Subject = sample.Subject
		}
		if hasPredicate {
			probe.Predicate = sample.Predicate
		}
		if hasObject {
			probe.Object = sample.Object
		}
		total += len(p.data.Match(probe.Subject, probe.Predicate, probe.Object))
	}
	return float64(total) / samples
}

func (p *planner) match(t *resolved) stage {
	defer p.learn(&pattern{certain: t.uses, possible: t.uses})
	if t.path != nil {
		return chain([]stage{p.chooseGraph(), p.walk(t)})
	}
	row, c := p.row, t.constants
	s, v, o, g := t.subject.variable, t.predicate.variable, t.object.variable, p.active
	repeats := s != 0 && (s == v || s == o) || v != 0 && v == o
	p.bound.add(g)
	return func(next step) step {
		return func() bool {
			old := rdf.Quad{Subject: row[s], Predicate: row[v], Object: row[o], Graph: row[g]}
			var quads []rdf.Quad
			if g == 0 {
				quads = p.data.Match(old.Subject|c.Subject, old.Predicate|c.Predicate, old.Object|c.Object)
			} else {
				quads = p.data.MatchNamed(old.Subject|c.Subject, old.Predicate|c.Predicate, old.Object|c.Object, old.Graph)
			}
			proceed := p.spend(1)
			for i := 0; proceed && i < len(quads); i++ {
				// Constants are all written to place 0, which is then cleared.
				quad := &quads[i]
				row[s], row[v], row[o], row[g] = quad.Subject, quad.Predicate, quad.Object, quad.Graph
				row[0] = 0
				differs := repeats && (s != 0 && row[s] != quad.Subject || v != 0 && row[v] != quad.Predicate)
				proceed = p.spend(1) && (differs || next())
			}
			row[s], row[v], row[o], row[g] = old.Subject, old.Predicate, old.Object, old.Graph
			return proceed
		}
	}
}

// walk follows a path from whichever end is known, or else from every node.
func (p *planner) walk(t *resolved) stage {
	row, active := p.row, p.active
	walker := &store.Walker{Store: p.data, Proceed: func() bool { return p.spend(1) }}
	betweenVariables := t.subject.variable != 0 && t.object.variable != 0 &&
		!p.outer.has(t.subject.variable) && !p.outer.has(t.object.variable)
	return func(next step) step {
		var far variable
		var wanted rdf.ID
		arrive := func(node rdf.ID) bool { return wanted != 0 && node != wanted || p.with(far, node, next) }
		fromKnownEnd := func() bool {
			subject, object := row[t.subject.variable]|t.constants.Subject, row[t.object.variable]|t.constants.Object
			from, backward := subject, subject == 0
			if far, wanted = t.object.variable, object; backward {
				from, far, wanted = object, t.subject.variable, 0
			}
			// A path of no steps joins a variable only to the nodes of the graph.
			if betweenVariables && len(p.data.MatchIn(from, 0, 0, walker.Graph)) == 0 && len(p.data.MatchIn(0, 0, from, walker.Graph)) == 0 {
				return true
			}
			return walker.Walk(t.path, from, backward, arrive)
		}
		var nodes []rdf.ID
		return func() bool {
			if walker.Graph != row[active] {
				walker.Graph, nodes = row[active], nil
			}
			if row[t.subject.variable]|row[t.object.variable]|t.constants.Subject|t.constants.Object != 0 {
				return fromKnownEnd()
			}
			if nodes == nil {
				nodes = p.nodesOf(walker.Graph)
			}
			return !slices.ContainsFunc(nodes, func(node rdf.ID) bool { return !p.with(t.subject.variable, node, fromKnownEnd) })
		}
	}
}

func (r *run) nodesOf(graph rdf.ID) (nodes []rdf.ID) {
	for _, quad := range r.data.MatchIn(0, 0, 0, graph) {
		nodes = append(nodes, quad.Subject, quad.Object)
	}
	r.spend(len(nodes))
	slices.Sort(nodes)
	return slices.Compact(nodes)
}
