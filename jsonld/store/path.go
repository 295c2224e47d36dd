package store

import (
	"slices"

	"kgaudit/jsonld/rdf"
)

// PathKind is one of the ways that SPARQL and SHACL build a path.
type PathKind uint8

// The kinds of path.
const (
	Link PathKind = iota
	Inverse
	Sequence
	Alternative
	ZeroOrOne
	ZeroOrMore
	OneOrMore
	// OtherLink is one step by any property but the Links in Parts.
	OtherLink
)

// Path is a property path.
type Path struct {
	Kind PathKind
	// Property is a Link's IRI.
	Property string
	Parts    []Path
}

// Walker follows paths in one graph.
type Walker struct {
	Store *Store
	// Graph is 0 for the default graph.
	Graph rdf.ID
	// Proceed is asked at each step, and ends the walk by returning false.
	Proceed func() bool
}

// Walk visits the far end of a path from a node, once for each way there as
// SPARQL counts them. It reports false if visit or Proceed stopped it.
func (w *Walker) Walk(path *Path, from rdf.ID, backward bool, visit func(rdf.ID) bool) bool {
	if !w.Proceed() {
		return false
	}
	switch path.Kind {
	case Link, OtherLink:
		return w.step(path, from, backward, visit)
	case Inverse:
		return w.Walk(&path.Parts[0], from, !backward, visit)
	case Sequence:
		return w.sequence(path.Parts, from, backward, visit)
	case Alternative:
		for i := range path.Parts {
			if !w.Walk(&path.Parts[i], from, backward, visit) {
				return false
			}
		}
		return true
	}
	return w.repeat(path, from, backward, visit)
}

func (w *Walker) step(path *Path, from rdf.ID, backward bool, visit func(rdf.ID) bool) bool {
	pattern, farEnd := rdf.Quad{Subject: from}, object
	if backward {
		pattern, farEnd = rdf.Quad{Object: from}, subject
	}
	if path.Kind == Link {
		if pattern.Predicate = w.Store.Lookup(rdf.NewIRI(path.Property)); pattern.Predicate == 0 {
			return true
		}
	}
	for _, quad := range w.Store.MatchIn(pattern.Subject, pattern.Predicate, pattern.Object, w.Graph) {
		barred := slices.ContainsFunc(path.Parts, func(link Path) bool { return link.Property == w.Store.Term(quad.Predicate).Value })
		if !w.Proceed() || !barred && !visit(farEnd.of(&quad)) {
			return false
		}
	}
	return true
}

func (w *Walker) sequence(parts []Path, from rdf.ID, backward bool, visit func(rdf.ID) bool) bool {
	if len(parts) == 0 {
		return visit(from)
	}
	first, rest := &parts[0], parts[1:]
	if backward {
		first, rest = &parts[len(rest)], parts[:len(rest)]
	}
	return w.Walk(first, from, backward, func(node rdf.ID) bool { return w.sequence(rest, node, backward, visit) })
}

// repeat walks breadth first, and visits each node once however it is reached.
func (w *Walker) repeat(path *Path, from rdf.ID, backward bool, visit func(rdf.ID) bool) bool {
	seen := map[rdf.ID]bool{}
	if path.Kind != OneOrMore {
		if seen[from] = true; !visit(from) {
			return false
		}
	}
	queue := []rdf.ID{from}
	reach := func(node rdf.ID) bool {
		if seen[node] {
			return true
		}
		if seen[node] = true; path.Kind != ZeroOrOne {
			queue = append(queue, node)
		}
		return visit(node)
	}
	for i := 0; i < len(queue); i++ {
		if !w.Walk(&path.Parts[0], queue[i], backward, reach) {
			return false
		}
	}
	return true
}
