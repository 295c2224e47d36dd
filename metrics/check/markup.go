package check

import (
	"cmp"
	"slices"
	"strings"

	"kgaudit/jsonld"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/vocab"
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

func (it *item) name() string { return it.text("name", "headline") }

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

// termTable holds what is worked out once for each term of a dataset.
type termTable struct {
	terms              *rdf.Dictionary
	rdfType            rdf.ID
	blocks, statements int
	properties         map[rdf.ID]*property
	untyped            *typeSet
	// described holds, for each term, one more than the first document to give it a property.
	described []int32
	// entities holds, for each term, one more than the entity that it is a node of.
	entities []graph.EntityID
}

func newTermTable(d *jsonld.Dataset, g *graph.Graph) *termTable {
	t := &termTable{
		terms: d.Terms, rdfType: d.Terms.Lookup(rdf.NewIRI(rdf.RDF + "type")), properties: map[rdf.ID]*property{}, untyped: newTypeSet(nil),
		described: make([]int32, d.Terms.Len()), entities: make([]graph.EntityID, d.Terms.Len()),
	}
	for i, document := range d.Documents {
		t.blocks += len(document.Blocks)
		for _, block := range document.Blocks {
			t.statements += len(block.Quads)
			for _, q := range block.Quads {
				if t.described[q.Subject] == 0 && q.Predicate != t.rdfType {
					t.described[q.Subject] = int32(i) + 1
				}
			}
		}
	}
	for e := range g.Entities {
		for _, node := range g.Entities[e].Nodes {
			t.entities[node] = graph.EntityID(e) + 1
		}
	}
	return t
}

// entity returns the entity of the full graph that a term is a node of, or None.
func (t *termTable) entity(term rdf.ID) graph.EntityID { return t.entities[term] - 1 }

// A property is a predicate, with what schema.org says of it.
type property struct {
	// name is the short name, or the IRI of a property of another vocabulary.
	name             string
	inSchema         bool
	unknown, retired bool
	domain, expects  []string
	// takesURL is set where a plain address is a proper value.
	takesURL bool
	// takesAgent is set where the value should be a person, organisation or brand.
	takesAgent bool
	format     *format
}

func (t *termTable) property(id rdf.ID) *property {
	if known := t.properties[id]; known != nil {
		return known
	}
	iri := t.terms.Term(id).Value
	name := vocab.Short(iri)
	p := &property{name: name, inSchema: strings.HasPrefix(iri, rdf.Schema), domain: vocab.Domain(name), expects: vocab.Range(name)}
	// Actions annotate any property with -input or -output, and Google documents xPath.
	p.unknown = p.inSchema && !vocab.IsProperty(name) && !strings.HasSuffix(name, "-input") && !strings.HasSuffix(name, "-output") && name != "xPath"
	_, p.retired = vocab.Retired(name)
	p.takesURL = vocab.Coercion(name) == "@id" || slices.Contains(p.expects, "URL")
	p.takesAgent = !p.takesURL && !slices.Contains(p.expects, "Text") && !slices.Contains(p.expects, "Thing") &&
		slices.ContainsFunc(p.expects, func(t string) bool { return t == "Person" || t == "Organization" || t == "Brand" })
	p.format = formatOf(p)
	t.properties[id] = p
	return p
}

// A typeSet is all the types of an item. Equal lists share one.
type typeSet struct {
	names []string
	label string
	// known is set when there are types and schema.org defines them all.
	known bool
	// unknown and retired hold the names that claim to be schema.org's and are not, or no longer.
	unknown, retired []string
	// isPart is set for what describes another thing, such as an offer or an address.
	isPart, isRole, isAgent bool

	with map[rdf.ID]*typeSet
	// has and suits remember whether the types are in a property's domain and range.
	has, suits map[*property]bool
}

func (t *termTable) addType(set *typeSet, id rdf.ID) *typeSet {
	if set.with[id] == nil {
		iri := t.terms.Term(id).Value
		name := vocab.Short(iri)
		if set.with[id] = set; !slices.Contains(set.names, name) && len(set.names) < maxTypes {
			larger := newTypeSet(slices.Sorted(slices.Values(append(slices.Clone(set.names), name))))
			larger.unknown, larger.retired = slices.Clone(set.unknown), slices.Clone(set.retired)
			if _, retired := vocab.Retired(name); retired {
				larger.retired = append(larger.retired, name)
			} else if strings.HasPrefix(iri, rdf.Schema) && !vocab.IsType(name) && vocab.EnumerationOf(name) == "" {
				larger.unknown = append(larger.unknown, name)
			}
			set.with[id] = larger
		}
	}
	return set.with[id]
}

// maxTypes keeps a node with thousands of types from costing their square.
const maxTypes = 32

func newTypeSet(names []string) *typeSet {
	s := &typeSet{names: names, with: map[rdf.ID]*typeSet{}, has: map[*property]bool{}, suits: map[*property]bool{}}
	s.label = cmp.Or(strings.Join(names, "/"), "item")
	s.known = len(names) > 0 && len(names) < maxTypes && !slices.ContainsFunc(names, func(name string) bool { return !vocab.IsType(name) })
	s.isRole, s.isAgent = s.isA("Role"), s.isA("Person", "Organization", "Brand")
	s.isPart = len(names) == 0 || s.isRole || s.isA("StructuredValue", "Offer", "Rating", "ListItem", "ImageObject", "Answer", "Action", "EntryPoint", "Audience")
	return s
}

func (s *typeSet) isA(ancestors ...string) bool {
	return slices.ContainsFunc(s.names, func(name string) bool {
		return slices.ContainsFunc(ancestors, func(ancestor string) bool { return vocab.IsA(name, ancestor) })
	})
}

func (s *typeSet) first() string {
	if len(s.names) == 0 {
		return ""
	}
	return s.names[0]
}

// isAmong is isA with a memory.
func (s *typeSet) isAmong(memory map[*property]bool, p *property, types []string) bool {
	fits, known := memory[p]
	if !known {
		fits = s.isA(types...)
		memory[p] = fits
	}
	return fits
}

// areRelated reports whether one thing could have both lists of types.
func areRelated(a, b []string) bool {
	return len(a) == 0 || len(b) == 0 || slices.ContainsFunc(a, func(x string) bool {
		return slices.ContainsFunc(b, func(y string) bool { return x == y || vocab.IsA(x, y) || vocab.IsA(y, x) })
	})
}
