package wordlift

import (
	"slices"
	"strings"
)

// maxDepth is how deep a query nests below its root.
const maxDepth = 8

// reading turns one answer into nodes. Where the answer shows a node that the
// query asked too little of, it grows the selection, and the query is run again.
type reading struct {
	// wanted returns the properties to read of a nested node; none makes it a mere reference.
	wanted func(target *reply, via *property) []*property

	grew bool
	// tooDeep is set when a node lay below maxDepth.
	tooDeep bool
	// named and anonymous hold the nested nodes that were read.
	named     []*node
	anonymous []*node
	entered   map[visit]bool
}

// visit is one reading of a node. What is asked of a node without a type
// depends on the property that led to it.
type visit struct{ iri, via string }

// readUntilSettled asks and reads until an answer leaves the selection as it was.
func readUntilSettled(wanted func(*reply, *property) []*property, askAndRead func(*reading) error) (*reading, error) {
	for {
		r := &reading{wanted: wanted, entered: map[visit]bool{}}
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
		switch n := r.nested(target, f.nodes, p, depth); {
		case n == nil || !n.isDescribed():
		case n.id != "":
			r.named = append(r.named, n)
		default:
			taken[target.label] = true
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
func (r *reading) nested(target *reply, s *selection, via *property, depth int) *node {
	properties := r.wanted(target, via)
	here := visit{iri: target.iri}
	if len(target.types) == 0 {
		here.via = via.name
	}
	if len(properties) == 0 || target.iri != "" && r.entered[here] {
		return nil
	}
	if depth == maxDepth {
		r.tooDeep = true
		return nil
	}
	r.entered[here] = true
	return r.read(target, s, properties, depth+1)
}

func setOf(texts []string) map[string]bool {
	set := make(map[string]bool, len(texts))
	for _, text := range texts {
		set[text] = true
	}
	return set
}

// isBareAddress reports whether a target is a URL or one of schema.org's
// constants, of which the graph says nothing.
func isBareAddress(target *reply, via *property) bool {
	_, isConstant := schemaName(target.iri)
	return target.iri != "" && len(target.types) == 0 && (via.holdsURLs || isConstant)
}
