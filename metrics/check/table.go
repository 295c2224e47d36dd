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

// termTable holds what is worked out once for each term of a dataset.
type termTable struct {
	terms              *rdf.Dictionary
	rdfType            rdf.ID
	blocks, statements int
	properties         map[rdf.ID]*property
	untyped            *typeSet
	// described holds, for each term, one more than the first document to give it a property.
	described []int32
	// repeated is set for a term that several documents give properties.
	repeated []bool
	// entities holds, for each term, one more than the entity that it is a node of.
	entities []graph.EntityID
}

func newTermTable(d *jsonld.Dataset, g *graph.Graph) *termTable {
	t := &termTable{
		terms: d.Terms, rdfType: d.Terms.Lookup(rdf.NewIRI(rdf.RDF + "type")), properties: map[rdf.ID]*property{}, untyped: newTypeSet(nil),
		described: make([]int32, d.Terms.Len()), repeated: make([]bool, d.Terms.Len()), entities: make([]graph.EntityID, d.Terms.Len()),
	}
	for i, document := range d.Documents {
		t.blocks += len(document.Blocks)
		for _, block := range document.Blocks {
			t.statements += len(block.Quads)
			for _, q := range block.Quads {
				if q.Predicate != t.rdfType {
					t.described[q.Subject] = cmp.Or(t.described[q.Subject], int32(i)+1)
					t.repeated[q.Subject] = t.described[q.Subject] != int32(i)+1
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
	// label is for messages, and shape for the keys of findings.
	label, shape string
	// known is set when there are types and all are schema.org's kinds of Thing.
	known bool
	// unknown and retired hold the names that claim to be schema.org's and are not, or no longer.
	unknown, retired []string
	// isPart is set for what describes another thing, such as an offer or an address.
	isPart bool
	// These are asked of nearly every item.
	isRole, isAgent, isPage bool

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
	s.label, s.shape = cmp.Or(strings.Join(names, "/"), "item"), shapeOf(names...)
	s.known = len(names) > 0 && len(names) < maxTypes && !slices.ContainsFunc(names, func(name string) bool { return !vocab.IsA(name, "Thing") })
	s.isRole, s.isAgent, s.isPage = s.isA("Role"), s.isA("Person", "Organization", "Brand"), s.isA("WebPage")
	s.isPart = len(names) == 0 || s.isRole || s.isA("StructuredValue", "Offer", "Rating", "ListItem", "ImageObject", "Answer", "Action", "EntryPoint", "Audience")
	return s
}

// families holds, narrowest first, the types whose subtypes one template
// commonly writes, as a directory does for dentists and bakeries.
var families = []string{"WebPage", "Article", "LocalBusiness", "Organization", "Place", "Event", "Product", "SoftwareApplication", "Enumeration"}

// shapeOf names the markup shape that a list of types stands for. Types from
// outside schema.org are left out, as a template may make one up for every page.
func shapeOf(types ...string) string {
	var names []string
	for _, name := range types {
		if i := slices.IndexFunc(families, func(family string) bool { return vocab.IsA(name, family) }); i >= 0 {
			names = append(names, families[i])
		} else if vocab.IsType(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), "/")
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
