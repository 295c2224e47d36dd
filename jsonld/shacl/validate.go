package shacl

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/store"
	"kgaudit/jsonld/vocab"
	"kgaudit/jsonld/xsd"
)

// maxResults is how many results a validation may give.
const maxResults = 1_000_000

// Validate checks every node that a shape targets. It fails only if ctx ends
// or there are more than maxResults results.
func (s *Shapes) Validate(ctx context.Context, data *store.Store) ([]Result, error) {
	v := newValidation(ctx, data)
	var nodes []rdf.ID
	for _, quad := range v.match(0, rdf.NewIRI(rdfType), 0) {
		nodes = append(nodes, quad.Subject)
	}
	for _, target := range s.targeted {
		for _, node := range target.nodes {
			nodes = append(nodes, v.terms.Intern(node))
		}
		for _, property := range target.subjectsOf {
			for _, quad := range v.match(0, property, 0) {
				nodes = append(nodes, quad.Subject)
			}
		}
		for _, property := range target.objectsOf {
			for _, quad := range v.match(0, property, 0) {
				nodes = append(nodes, quad.Object)
			}
		}
	}
	return v.run(s, nodes)
}

// ValidateNodes is Validate for the given nodes alone: each is checked against
// the shapes that target it.
func (s *Shapes) ValidateNodes(ctx context.Context, data *store.Store, nodes []rdf.ID) ([]Result, error) {
	return newValidation(ctx, data).run(s, slices.Clone(nodes))
}

type validation struct {
	ctx    context.Context
	data   *store.Store
	terms  *rdf.Dictionary
	walker store.Walker
	// typeID and subclassID are 0 where the data lacks them.
	typeID, subclassID rdf.ID
	rule               *shape
	// values is a stack that holds the value nodes of the shapes being checked.
	values       []rdf.ID
	depth, steps int
	verdicts     map[visit]bool
	results      []Result
	err          error
}

type visit struct {
	shape     *shape
	node      rdf.ID
	reporting bool
}

func newValidation(ctx context.Context, data *store.Store) *validation {
	v := &validation{ctx: ctx, data: data, terms: data.Scratch(), values: make([]rdf.ID, 0, 32), verdicts: map[visit]bool{}}
	v.typeID, v.subclassID = data.Lookup(rdf.NewIRI(rdfType)), data.Lookup(rdf.NewIRI(rdf.RDFS+"subClassOf"))
	v.walker = store.Walker{Store: data, Proceed: v.proceed}
	return v
}

func (v *validation) proceed() bool {
	if v.steps++; v.steps%1024 == 1 && v.err == nil {
		if v.err = v.ctx.Err(); len(v.results) > maxResults {
			v.err = fmt.Errorf("the shapes gave more than %d results; narrow their targets", maxResults)
		}
	}
	return v.err == nil
}

func (v *validation) run(shapes *Shapes, nodes []rdf.ID) ([]Result, error) {
	slices.Sort(nodes)
	var rules []*shape
	for _, node := range slices.Compact(nodes) {
		if node == 0 {
			continue
		}
		rules = rules[:0]
		add := func(rule *shape) {
			if !slices.Contains(rules, rule) {
				rules = append(rules, rule)
			}
		}
		v.anyClass(node, func(class string) bool {
			for _, rule := range shapes.byClass[class] {
				add(rule)
			}
			return false
		})
		for _, rule := range shapes.targeted {
			if len(rule.nodes)+len(rule.subjectsOf)+len(rule.objectsOf) > 0 && v.picks(rule, node) {
				add(rule)
			}
		}
		for _, v.rule = range rules {
			v.check(v.rule, node, true)
		}
	}
	if v.err != nil {
		return nil, v.err
	}
	return v.results, nil
}

// picks reports whether one of a shape's targets, other than a class, picks the node.
func (v *validation) picks(s *shape, node rdf.ID) bool {
	return slices.Contains(s.nodes, v.terms.Term(node)) ||
		slices.ContainsFunc(s.subjectsOf, func(property rdf.Term) bool { return len(v.match(node, property, 0)) > 0 }) ||
		slices.ContainsFunc(s.objectsOf, func(property rdf.Term) bool { return len(v.match(0, property, node)) > 0 })
}

func (v *validation) match(subject rdf.ID, property rdf.Term, object rdf.ID) []rdf.Quad {
	if id := v.data.Lookup(property); id != 0 {
		return v.data.Match(subject, id, object)
	}
	return nil
}

func (v *validation) value(id rdf.ID) xsd.Value { return xsd.Of(v.terms.Term(id)) }

// schemaParents gives the direct supertypes of schema.org's types, by IRI.
var schemaParents = sync.OnceValue(func() map[string][]string {
	parents := make(map[string][]string, len(vocab.Types()))
	for _, name := range vocab.Types() {
		iri := rdf.Schema + name
		for _, parent := range vocab.Parents(name) {
			parents[iri] = append(parents[iri], rdf.Schema+parent)
		}
	}
	return parents
})

// anyClass reports whether one of a node's types or their supertypes passes.
// Supertypes come from schema.org and from rdfs:subClassOf in the data.
func (v *validation) anyClass(node rdf.ID, passes func(class string) bool) bool {
	if v.typeID == 0 {
		return false
	}
	classes := make([]string, 0, 16)
	add := func(class string) {
		if !slices.Contains(classes, class) {
			classes = append(classes, class)
		}
	}
	for _, quad := range v.data.Match(node, v.typeID, 0) {
		add(v.terms.Term(quad.Object).Value)
	}
	for i := 0; i < len(classes); i++ {
		if passes(classes[i]) {
			return true
		}
		for _, parent := range schemaParents()[classes[i]] {
			add(parent)
		}
		if v.subclassID == 0 {
			continue
		}
		if class := v.data.Lookup(rdf.NewIRI(classes[i])); class != 0 {
			for _, quad := range v.data.Match(class, v.subclassID, 0) {
				add(v.terms.Term(quad.Object).Value)
			}
		}
	}
	return false
}

func (v *validation) conforms(s *shape, node rdf.ID) bool { return v.check(s, node, false) }

// check reports whether a node conforms. Unless it is reporting, it stops at the first fault.
func (v *validation) check(s *shape, focus rdf.ID, reporting bool) bool {
	if s.deactivated || !v.proceed() {
		return true
	}
	// Shapes that share shapes can take exponential time unless verdicts are
	// kept. Near the top, keeping them costs more than it saves.
	const keepBelow = 6
	key, keep := visit{s, focus, reporting}, v.depth >= keepBelow
	if keep {
		if verdict, known := v.verdicts[key]; known {
			return verdict
		}
	}
	start := len(v.values)
	v.values = append(v.values, focus)
	if s.path != nil {
		v.follow(s.path, start)
	}
	v.depth++
	verdict := v.checkValues(s, focus, v.values[start:], reporting)
	v.depth--
	v.values = v.values[:start]
	if keep {
		v.verdicts[key] = verdict
	}
	return verdict
}

// follow replaces the nodes on the stack from start with those that the path
// reaches from them, sorted and without repeats.
func (v *validation) follow(path *store.Path, start int) {
	if path.Kind == store.Sequence {
		for i := range path.Parts {
			v.follow(&path.Parts[i], start)
		}
		return
	}
	end := len(v.values)
	tidy := func() int {
		slices.Sort(v.values[end:])
		v.values = v.values[:end+len(slices.Compact(v.values[end:]))]
		return len(v.values)
	}
	// Many ways may lead to few nodes, so repeats are dropped as they pile up.
	tidyAt := end + 1<<16
	for _, from := range v.values[start:end] {
		v.walker.Walk(path, from, false, func(node rdf.ID) bool {
			if v.values = append(v.values, node); len(v.values) > tidyAt {
				tidyAt = max(tidyAt, 2*tidy())
			}
			return true
		})
	}
	tidy()
	v.values = append(v.values[:start], v.values[end:]...)
}

func (v *validation) checkValues(s *shape, focus rdf.ID, values []rdf.ID, reporting bool) bool {
	verdict := true
	for i := range s.constraints {
		c := &s.constraints[i]
		var faults []offence
		if c.offences != nil {
			faults = c.offences(v, focus, values)
		} else {
			for _, value := range values {
				if c.passes(v, value) {
					continue
				}
				if !reporting {
					return false
				}
				faults = append(faults, offence{value: value})
			}
		}
		for _, fault := range faults {
			if verdict = false; !reporting {
				return false
			}
			v.report(s, c, focus, fault)
		}
	}
	for _, property := range s.properties {
		for _, value := range values {
			if verdict = v.check(property, value, reporting) && verdict; !verdict && !reporting {
				return false
			}
		}
	}
	return verdict
}
