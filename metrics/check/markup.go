package check

import (
	"slices"
	"strings"

	"kgaudit/jsonld"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/rdf"
)

// markup is one page's statements as a consumer of that page has them, those
// of recovered and rendered blocks included: mending a block then brings no
// new finding. Its memory is reused from page to page.
type markup struct {
	jsonld.Document
	document   int32
	items      []item
	statements []statement
	// slots holds, for each term, one more than the index of its item.
	slots []int32
}

// An item is a node that the page says something of.
type item struct {
	term       rdf.ID
	types      *typeSet
	statements []statement
	at         graph.Source
	root       bool
	// holder is the first statement that has the item as its value, or nil.
	holder *statement
	size   int32
}

// A statement is one value of an item's property.
type statement struct {
	item     *item
	property *property
	value    rdf.Term
	object   rdf.ID
	// target is the value's item, if the page describes it.
	target *item
	at     graph.Source
}

func (m *markup) read(t *termTable, index int32, document jsonld.Document) {
	if m.slots == nil {
		m.slots = make([]int32, t.terms.Len())
	}
	for i := range m.items {
		m.slots[m.items[i].term] = 0
	}
	m.Document, m.document, m.items = document, index, m.items[:0]
	total := 0
	for b, block := range document.Blocks {
		for _, q := range block.Quads {
			if m.slots[q.Subject] == 0 {
				m.items = append(m.items, item{term: q.Subject, types: t.untyped, at: graph.Source{Document: index, Block: int32(b)}})
				m.slots[q.Subject] = int32(len(m.items))
			}
			if it := m.item(q.Subject); q.Predicate == t.rdfType {
				it.types = t.addType(it.types, q.Object)
			} else {
				it.size++
				total++
			}
		}
	}
	m.statements = slices.Grow(m.statements[:0], total)[:total]
	room := m.statements
	for i := range m.items {
		size := m.items[i].size
		m.items[i].statements, room = room[:0:size], room[size:]
	}
	for b, block := range document.Blocks {
		m.readBlock(t, block, graph.Source{Document: index, Block: int32(b)})
	}
}

func (m *markup) readBlock(t *termTable, block jsonld.Block, at graph.Source) {
	for _, q := range block.Quads {
		if q.Predicate == t.rdfType {
			continue
		}
		it, target := m.item(q.Subject), m.item(q.Object)
		it.statements = append(it.statements, statement{it, t.property(q.Predicate), t.terms.Term(q.Object), q.Object, target, at})
		if s := &it.statements[len(it.statements)-1]; target != nil && target != it && target.holder == nil && s.property.name != "url" {
			target.holder = s
		}
	}
	for _, root := range block.Roots {
		if it := m.item(root); it != nil {
			it.root = true
		}
	}
}

func (m *markup) item(term rdf.ID) *item {
	if slot := m.slots[term]; slot != 0 {
		return &m.items[slot-1]
	}
	return nil
}

// find returns the first statement of the first of the properties that has a
// value other than a blank node or white space, or nil.
func (it *item) find(properties ...string) *statement {
	for _, name := range properties {
		for i := range it.statements {
			if s := &it.statements[i]; s.property.name == name && s.value.Kind != rdf.Blank && strings.TrimSpace(s.value.Value) != "" {
				return s
			}
		}
	}
	return nil
}

func (it *item) text(properties ...string) string {
	if s := it.find(properties...); s != nil {
		return s.value.Value
	}
	return ""
}

func (it *item) name() string {
	return it.text("name", "headline", "title", "legalName", rdf.RDFS+"label")
}

func (it *item) heldBy() string {
	if it.holder == nil {
		return ""
	}
	return it.holder.property.name
}

// owner returns the thing that an offer, an address or the like is a part of.
// Its type is the markup shape by which findings are told apart.
func (it *item) owner() *item {
	const maxDepth = 8
	for depth := 0; depth < maxDepth && it.types.isPart && !it.root && it.holder != nil; depth++ {
		it = it.holder.item
	}
	return it
}

// called names the item in a message.
func (it *item) called() string {
	owner := it.owner()
	whole := called(owner.types.label, jsonld.Display(owner.name()))
	if owner == it {
		return whole
	}
	if len(it.types.names) == 0 {
		return "the " + it.heldBy() + " of " + whole
	}
	return "the " + it.types.label + " of " + whole
}

// describe returns an occurrence at a statement.
func (p *pass) describe(s *statement, format string, args ...any) Occurrence {
	value := ""
	if s.value.Kind != rdf.Blank && s.value.Datatype != rdf.XSD+"double" {
		value = s.value.Value
	}
	return p.locate(s.at, sentence(format, args...), s.item.owner().types.first(), s.item.heldByIfPart(), s.property.name, value)
}

func (it *item) heldByIfPart() string {
	if it.owner() == it {
		return ""
	}
	return it.heldBy()
}
