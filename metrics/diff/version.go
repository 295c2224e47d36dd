package diff

import (
	"iter"
	"slices"
	"sync"

	"kgaudit/explore"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/vocab"
)

// A version is one side's graph, cut down to the pages under comparison.
//
// Its places are its documents. A source without pages is one place.
type version struct {
	*explore.Site
	// whole is the side with all of its pages.
	whole *roster
	// described holds the entities of each place, in order.
	described  [][]graph.EntityID
	references map[graph.EntityID][]graph.Reference
}

func newVersion(site *explore.Site, whole *roster) *version {
	v := &version{Site: site, whole: whole, references: map[graph.EntityID][]graph.Reference{}}
	v.described = make([][]graph.EntityID, v.place(int32(len(site.Dataset.Documents)-1))+1)
	for e, entity := range site.Graph.Entities {
		for _, source := range entity.Sources {
			if here := &v.described[v.place(source.Document)]; len(*here) == 0 || (*here)[len(*here)-1] != graph.EntityID(e) {
				*here = append(*here, graph.EntityID(e))
			}
		}
	}
	for _, r := range site.Graph.References {
		v.references[r.From] = append(v.references[r.From], r)
	}
	return v
}

func (v *version) hasPages() bool { return v.Snapshot.Kind.HasPages() }

func (v *version) place(document int32) int32 {
	if v.hasPages() {
		return document
	}
	return 0
}

func (v *version) url(place int32) string {
	if !v.hasPages() {
		return ""
	}
	return v.Dataset.Documents[place].Page.URL
}

func (v *version) entity(e graph.EntityID) *graph.Entity { return &v.Graph.Entities[e] }

func (v *version) describes(place int32, e graph.EntityID) bool {
	_, found := slices.BinarySearch(v.described[place], e)
	return found
}

// targets returns the entities that one links to by a path.
func (v *version) targets(from graph.EntityID, path string) []graph.EntityID {
	var targets []graph.EntityID
	for _, link := range v.linksFrom(from) {
		if link.Path == path {
			targets = append(targets, link.To)
		}
	}
	return targets
}

// linksFrom relies on a graph's links being in the order of their starts.
func (v *version) linksFrom(from graph.EntityID) []graph.Link {
	at := func(e graph.EntityID) int {
		i, _ := slices.BinarySearchFunc(v.Graph.Links, e, func(l graph.Link, e graph.EntityID) int { return int(l.From - e) })
		return i
	}
	return v.Graph.Links[at(from):at(from+1)]
}

// quads yields the statements of a document that the graph was built from.
func (v *version) quads(document int32) iter.Seq[rdf.Quad] {
	return func(yield func(rdf.Quad) bool) {
		d := v.Dataset.Documents[document]
		for i, block := range d.Blocks {
			if !v.Options.Admits(d, i) {
				continue
			}
			for _, quad := range block.Quads {
				if !yield(quad) {
					return
				}
			}
		}
	}
}

func (v *version) short(id rdf.ID) string { return vocab.Short(v.Dataset.Terms.Term(id).Value) }

func (v *version) typeID() rdf.ID { return v.Dataset.Terms.Lookup(rdf.NewIRI(rdf.RDF + "type")) }

// A pair is both sides at one extent.
type pair struct {
	pages             *pairing
	before, after     *version
	forward, backward func() *matching
}

func newPair(pages *pairing, before, after *explore.Site) *pair {
	p := &pair{pages: pages, before: newVersion(before, pages.before), after: newVersion(after, pages.after)}
	p.forward = sync.OnceValue(func() *matching { return match(p.before, p.after) })
	p.backward = sync.OnceValue(func() *matching { return match(p.after, p.before) })
	return p
}

// withScripts lets in the markup that scripts add, if the audits saw any.
func (p *pair) withScripts() *pair {
	before, after := p.before.Admitting(false, true), p.after.Admitting(false, true)
	if before == p.before.Site && after == p.after.Site {
		return p
	}
	return newPair(p.pages, before, after)
}

// documentsOf yields the documents of a place.
func (v *version) documentsOf(place int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		if v.hasPages() {
			yield(place)
			return
		}
		for document := range v.Dataset.Documents {
			if !yield(int32(document)) {
				return
			}
		}
	}
}
