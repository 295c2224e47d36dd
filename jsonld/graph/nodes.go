package graph

import (
	"cmp"
	"iter"
	"slices"

	"kgaudit/jsonld"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/vocab"
)

// A statement is one property of a node.
type statement struct {
	predicate, object rdf.ID
	source            Source
}

// A node is a published subject, with all that any page says of it.
type node struct {
	*typing
	// statements are distinct, and leave out rdf:type.
	statements []statement
	// sources holds one place in each document that describes the node.
	sources []Source
	// same leads to the node that stands for all nodes of one thing.
	same *node
	// identity is kept on that node only.
	identity *identity
	// shows is the thing that a WebPage node, or a stub of one, stands for.
	shows  *node
	entity EntityID
	term   rdf.ID
	// heldBy is a property that has this node as its value, or 0.
	heldBy rdf.ID
	class  class
	// root is set for a top-level node of some block.
	root bool
}

// A typing is a list of types, shared by all nodes that have it.
type typing struct {
	types []string
	// longer holds the lists that go on with one more type.
	longer map[rdf.ID]*typing
}

// Types are compared pairwise, and no real thing has nearly this many.
const maxTypes = 32

func (t *nodeTable) addType(n *node, term rdf.ID) {
	if n.longer[term] == nil {
		longer := n.typing
		if name := t.name(term); len(n.types) < maxTypes && !slices.Contains(n.types, name) {
			longer = &typing{slices.Concat(n.types, []string{name}), map[rdf.ID]*typing{}}
		}
		n.longer[term] = longer
	}
	n.typing = n.longer[term]
}

// holder returns the name of the property that holds a node, or "".
func (t *nodeTable) holder(n *node) string { return t.names[n.heldBy] }

// thing returns the node that stands for the node's thing.
func (n *node) thing() *node {
	for n.same != nil {
		n = n.same
	}
	return n
}

// nodeTable finds nodes by term, and names predicates.
type nodeTable struct {
	terms  *rdf.Dictionary
	nodes  []node
	byTerm []int32
	names  map[rdf.ID]string
	// ids is the reverse of names.
	ids map[string]rdf.ID
}

// admitted yields the blocks that the options let into the graph.
func admitted(d *jsonld.Dataset, options Options) iter.Seq2[Source, *jsonld.Block] {
	return func(yield func(Source, *jsonld.Block) bool) {
		for i := range d.Documents {
			for j := range d.Documents[i].Blocks {
				if options.Admits(d.Documents[i], j) && !yield(Source{int32(i), int32(j)}, &d.Documents[i].Blocks[j]) {
					return
				}
			}
		}
	}
}

func readNodes(d *jsonld.Dataset, options Options) *nodeTable {
	t := &nodeTable{terms: d.Terms, byTerm: make([]int32, d.Terms.Len()), names: map[rdf.ID]string{}, ids: map[string]rdf.ID{}}
	// Counting first lets all statements share one allocation.
	counts, total, rdfType := []int32{0}, 0, d.Terms.Lookup(rdf.NewIRI(rdf.RDF+"type"))
	for _, block := range admitted(d, options) {
		for _, q := range block.Quads {
			if t.byTerm[q.Subject] == 0 {
				t.byTerm[q.Subject] = int32(len(counts))
				counts = append(counts, 0)
			}
			if q.Predicate != rdfType {
				counts[t.byTerm[q.Subject]]++
				total++
			}
		}
	}
	t.nodes = make([]node, len(counts)-1)
	room, firstSources := make([]statement, total), make([]Source, len(t.nodes))
	untyped := &typing{longer: map[rdf.ID]*typing{}}
	for i, count := range counts[1:] {
		t.nodes[i] = node{typing: untyped, statements: room[:0:count], sources: firstSources[i : i : i+1], entity: None}
		room = room[count:]
	}
	for source, block := range admitted(d, options) {
		isEmpty := emptyURLs(d.Terms, d.Documents[source.Document].Page.Base, block)
		for _, q := range block.Quads {
			n := t.node(q.Subject)
			if n.term = q.Subject; q.Predicate == rdfType {
				t.addType(n, q.Object)
			} else if isEmpty == nil || !isEmpty(q) {
				n.statements = append(n.statements, statement{q.Predicate, q.Object, source})
			}
			if len(n.sources) == 0 || n.sources[len(n.sources)-1].Document != source.Document {
				n.sources = append(n.sources, source)
			}
		}
		for _, root := range block.Roots {
			if n := t.node(root); n != nil {
				n.root = true
			}
		}
	}
	t.tidy()
	return t
}

// emptyURLs returns a test for the statements that come from a value such as
// "sameAs": "", or nil if the block has none. Those resolve to the page itself,
// and would otherwise link a publisher to every page.
func emptyURLs(terms *rdf.Dictionary, base string, block *jsonld.Block) func(rdf.Quad) bool {
	var empties map[rdf.ID]int
	for _, problem := range block.Problems {
		if problem.Kind == jsonld.EmptyURL {
			if empties == nil {
				empties = map[rdf.ID]int{}
			}
			empties[terms.Lookup(rdf.NewIRI(rdf.Schema+problem.Property))] = problem.Count
		}
	}
	if empties == nil {
		return nil
	}
	page, found := terms.Lookup(rdf.NewIRI(base)), map[rdf.ID]int{}
	for _, q := range block.Quads {
		if q.Object == page {
			found[q.Predicate]++
		}
	}
	// Where only some were empty, a top-level node is the one that meant the page.
	return func(q rdf.Quad) bool {
		count := empties[q.Predicate]
		return q.Object == page && count > 0 && (found[q.Predicate] <= count || !slices.Contains(block.Roots, q.Subject))
	}
}

// tidy drops repeated statements and notes who holds whom.
func (t *nodeTable) tidy() {
	var seen set[uint64]
	for i := range t.nodes {
		n := &t.nodes[i]
		seen.clear()
		n.statements = slices.DeleteFunc(n.statements, func(s statement) bool {
			if !seen.add(uint64(s.predicate)<<32 | uint64(s.object)) {
				return true
			}
			property := t.name(s.predicate)
			if held := t.node(s.object); held != nil && held != n && (held.heldBy == 0 || property > t.holder(held)) {
				held.heldBy = s.predicate
			}
			return false
		})
	}
}

// node returns the node for a term, or nil if nothing is said of it.
func (t *nodeTable) node(term rdf.ID) *node {
	if index := t.byTerm[term]; index != 0 {
		return &t.nodes[index-1]
	}
	return nil
}

func (t *nodeTable) name(term rdf.ID) string {
	name, ok := t.names[term]
	if !ok {
		name = vocab.Short(t.terms.Term(term).Value)
		t.names[term], t.ids[name] = name, term
	}
	return name
}

// iri returns the node's @id, or "" for a blank node.
func (t *nodeTable) iri(n *node) string {
	if term := t.terms.Term(n.term); term.Kind == rdf.IRI {
		return term.Value
	}
	return ""
}

// values yields a node's statements of one property.
func (t *nodeTable) values(n *node, property string) iter.Seq[statement] {
	predicate := t.ids[property]
	return func(yield func(statement) bool) {
		for _, s := range n.statements {
			if s.predicate == predicate && !yield(s) {
				return
			}
		}
	}
}

// text returns the first literal or IRI of the first property that has one.
func (t *nodeTable) text(n *node, properties ...string) string {
	for _, property := range properties {
		if text := t.textOf(n, t.ids[property]); text != "" {
			return text
		}
	}
	return ""
}

func (t *nodeTable) textOf(n *node, predicate rdf.ID) string {
	for _, s := range n.statements {
		if s.predicate == predicate {
			if term := t.terms.Term(s.object); term.Kind != rdf.Blank && term.Value != "" {
				return term.Value
			}
		}
	}
	return ""
}

// child returns the first node that is a value of the property, or nil.
func (t *nodeTable) child(n *node, property string) *node {
	for s := range t.values(n, property) {
		if child := t.node(s.object); child != nil {
			return child
		}
	}
	return nil
}

// describedIn reports whether a document is among the sorted sources.
func describedIn(sources []Source, document int32) bool {
	_, found := slices.BinarySearchFunc(sources, document, func(s Source, d int32) int { return cmp.Compare(s.Document, d) })
	return found
}
