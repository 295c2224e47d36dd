package graph

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"

	"kgaudit/jsonld"
)

// standInPrefix starts the IRI of an entity that has no @id.
const standInPrefix = "_:"

// batch is how many nodes or entities a processor takes at a time.
const batch = 256

// Options say what a graph is built from. The zero value is what a strict
// consumer gets from a source without pages.
type Options struct {
	// Pages is the index of the snapshot that the dataset came from.
	Pages *Pages
	// Recovered admits the blocks that had to be mended.
	Recovered bool
	// Rendered admits the blocks that exist only after scripts have run.
	Rendered bool
}

// Admits reports whether a block counts under these options.
func (o Options) Admits(document jsonld.Document, block int) bool {
	return (o.Recovered || document.Blocks[block].Status == jsonld.Valid) && (o.Rendered || !document.Page.Blocks[block].Rendered)
}

type builder struct {
	*nodeTable
	documents []jsonld.Document
	pages     *Pages
	// things holds one node for each entity-to-be.
	things []*node
	places map[string]*place
	// placeOf is parallel to documents, in a source with pages.
	placeOf []*place
}

// Build derives the entity view of a dataset. The order of blocks, and the
// labels of blank nodes, do not affect the order or the IRIs of its entities.
func Build(d *jsonld.Dataset, options Options) *Graph {
	b := &builder{nodeTable: readNodes(d, options), documents: d.Documents, pages: cmp.Or(options.Pages, &Pages{})}
	b.classify()
	b.merge()
	b.collectThings()
	b.markHubs()
	b.findSubjects()
	entities := b.number()
	subjects := make([]EntityID, len(b.documents))
	for i := range subjects {
		subjects[i] = None
		if b.pages.Exist() && b.placeOf[i].subject != nil {
			subjects[i] = b.placeOf[i].subject.entity
		}
	}
	links, references := b.describe(entities, subjects)
	g := New(entities, links)
	g.Subjects, g.References = subjects, references
	b.markLinkedHubs(g)
	return g
}

func (b *builder) collectThings() {
	for i := range b.nodes {
		id := b.nodes[i].identity
		if id == nil {
			continue
		}
		b.things = append(b.things, &b.nodes[i])
		id.sources = id.members[0].sources
		if len(id.members) > 1 {
			id.sources = nil
			for _, member := range id.members {
				id.sources = append(id.sources, member.sources...)
			}
			slices.SortStableFunc(id.sources, func(x, y Source) int { return cmp.Compare(x.Document, y.Document) })
			id.sources = slices.CompactFunc(id.sources, func(x, y Source) bool { return x.Document == y.Document })
		}
	}
}

// number gives every thing an IRI and, in the order of those, an entity.
func (b *builder) number() []Entity {
	taken := map[string]int{}
	type named struct {
		iri   string
		thing *node
	}
	sorted := make([]named, len(b.things))
	for i, thing := range b.things {
		sorted[i] = named{b.iriOf(thing.identity, taken), thing}
	}
	slices.SortFunc(sorted, func(x, y named) int { return cmp.Compare(x.iri, y.iri) })
	entities := make([]Entity, len(sorted))
	for e, each := range sorted {
		id := each.thing.identity
		b.things[e], each.thing.entity = each.thing, EntityID(e)
		entities[e] = Entity{
			IRI: each.iri, Types: mostSpecific(id.types), Hub: id.hub, Owner: id.owner, Page: id.page, Sources: id.sources,
			URL: b.addressOf(id),
		}
		for _, member := range id.members {
			entities[e].Nodes = append(entities[e].Nodes, member.term)
		}
	}
	return entities
}

// iriOf returns the thing's @id, or a stand-in made from what identifies it.
func (b *builder) iriOf(id *identity, taken map[string]int) string {
	if id.iri != "" {
		return id.iri
	}
	hash := fnv.New64a()
	fmt.Fprint(hash, id.name, "\x00", id.url, "\x00", mostSpecific(id.types))
	if id.name == "" || len(id.marks) > 0 || id.page != NoPage && id.url == "" {
		fmt.Fprint(hash, b.documents[id.sources[0].Document].Page.URL)
		for _, m := range slices.SortedFunc(slices.Values(id.marks), func(x, y mark) int { return cmp.Compare(x.property, y.property) }) {
			fmt.Fprint(hash, m.value)
		}
	}
	iri := standInPrefix + "e" + strconv.FormatUint(hash.Sum64(), 36)
	if taken[iri]++; taken[iri] > 1 {
		return iri + "-" + strconv.Itoa(taken[iri])
	}
	return iri
}

// addressOf is the thing's own page, else the first page that describes it.
func (b *builder) addressOf(id *identity) string {
	if id.page != NoPage {
		return b.documents[id.page].Page.URL
	}
	if b.pages.Exist() {
		if p := b.places[id.url]; p != nil && p.document != NoPage {
			return b.documents[p.document].Page.URL
		}
		return b.documents[id.sources[0].Document].Page.URL
	}
	for _, member := range id.members {
		if address := b.ownAddress(member); address != "" {
			return address
		}
	}
	if isWebAddress(id.iri) {
		return withoutFragment(id.iri)
	}
	return ""
}

// mostSpecific drops the types that another of them implies, and sorts the rest.
func mostSpecific(types []string) []string {
	if len(types) < 2 {
		return types
	}
	kept := slices.DeleteFunc(slices.Clone(types), func(general string) bool {
		return slices.ContainsFunc(types, func(other string) bool { return other != general && isA([]string{other}, general) })
	})
	slices.Sort(kept)
	return slices.Compact(kept)
}
