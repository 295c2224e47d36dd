package wordlift

import (
	"slices"
	"strings"
)

// maxDepth is how deep a query nests below its root.
const maxDepth = 8

// link is a step from one node of an answer to another.
type link struct {
	from, to *reply
	via      *property
	// depth is 0 for a step from the query's root.
	depth int
}

// leadsToPart reports whether the target is best read in the same query: it has
// no IRI, or its IRI lies under the root's, as an offer's does under its
// product's. To nest along any other link would multiply the answer at each level.
func (l link) leadsToPart() bool {
	rest, under := strings.CutPrefix(l.to.iri, l.from.iri)
	under = under && l.from.iri != "" && (strings.HasPrefix(rest, "/") || strings.HasPrefix(rest, "#"))
	return l.to.iri == "" || under && l.depth == 0
}

// leadsToBareAddress reports whether the target is a URL or one of schema.org's
// constants, of which the graph says nothing.
func (l link) leadsToBareAddress() bool {
	_, isConstant := schemaName(l.to.iri)
	return l.to.iri != "" && len(l.to.types) == 0 && (l.via.holdsURLs || isConstant)
}

// reading turns one answer into nodes. Where the answer shows a node that the
// query asked too little of, it grows the selection, and the query is run again.
type reading struct {
	// wanted returns the properties to read of a link's target; none leaves it a mere reference.
	wanted func(link) []*property

	grew bool
	// tooDeep is set when a node lay below maxDepth.
	tooDeep bool
	// named and anonymous hold the nested nodes that were read.
	named     []*node
	anonymous []*node
}

// readUntilSettled asks and reads until an answer leaves the selection as it was.
func readUntilSettled(wanted func(link) []*property, askAndRead func(*reading) error) (*reading, error) {
	for {
		r := &reading{wanted: wanted}
		if err := askAndRead(r); err != nil || !r.grew {
			return r, err
		}
	}
}

func (r *reading) read(from *reply, s *selection, properties []*property, depth int) *node {
	n := &node{id: from.iri, types: from.types, values: map[string][]value{}}
	if s.include(properties) {
		r.grew = true
	}
	for _, p := range properties {
		if values := r.values(from, s.fields[p.name], p, depth); len(values) > 0 {
			n.values[p.iri] = values
		}
	}
	return n
}

// values merges the three views of a property. The server may or may not give
// an IRI as text too, and text as an IRI.
func (r *reading) values(from *reply, f *field, p *property, depth int) []value {
	texts, refs := from.values[f.textAlias], from.values[f.refAlias]
	var targets []*reply
	if f.nodes != nil {
		targets = from.nodes[f.nodeAlias]
	}
	if len(texts)+len(refs)+len(targets) == 0 {
		return nil
	}
	var values []value
	isText, taken := setOf(texts), map[string]bool{}
	for _, target := range targets {
		switch n := r.nested(link{from, target, p, depth}, f.nodes); {
		case n == nil || !n.isDescribed():
		case n.id != "":
			r.named = append(r.named, n)
		default:
			r.anonymous = append(r.anonymous, n)
			values = append(values, value{node: n})
		}
	}
	for _, ref := range refs {
		if isIRI(ref) && !taken[ref] && (!isText[ref] || p.holdsURLs || p.holdsNodes) {
			taken[ref] = true
			values = append(values, value{node: &node{id: ref}})
		}
	}
	for _, text := range texts {
		isLabel := strings.HasPrefix(text, "_:") && slices.Contains(refs, text)
		if !taken[text] && !isLabel {
			values = append(values, value{text: text})
		}
	}
	return values
}

// nested reads a node below another, or returns nil where there is no need to.
func (r *reading) nested(l link, s *selection) *node {
	properties := r.wanted(l)
	if len(properties) == 0 {
		return nil
	}
	if l.depth == maxDepth {
		r.tooDeep = true
		return nil
	}
	return r.read(l.to, s, properties, l.depth+1)
}

func setOf(texts []string) map[string]bool {
	set := make(map[string]bool, len(texts))
	for _, text := range texts {
		set[text] = true
	}
	return set
}
