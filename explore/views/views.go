// Package views gives a model or an agent bounded looks at a site's graph. Each
// view returns a few items and the true total, so that no result floods a
// context and no count is too low. The recursive loop and the MCP server both
// serve the one list of them.
package views

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"kgaudit/explore"
	"kgaudit/explore/ask"
	"kgaudit/explore/ask/entities"
	"kgaudit/explore/search"
	"kgaudit/jsonld"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/store"
)

// Views looks at one site and the files mounted beside it. It is safe for
// concurrent use, and changes neither.
type Views struct {
	site  *explore.Site
	asker *ask.Asker
	// layers holds the site's entities, then those of the mounted files.
	layers []*layer
	// published is the site's statements, statements those with the mounted ones, and merged its entities as RDF.
	published, statements, merged func() *store.Store
	mounted                       []string
	results                       results
}

// A layer is one entity graph, with look-ups that are built when first needed.
type layer struct {
	*graph.Graph
	terms      *rdf.Dictionary
	index      func() *search.Index
	byNode     func() map[rdf.ID]graph.EntityID
	references func() map[graph.EntityID][]graph.Reference
}

func newLayer(g *graph.Graph, terms *rdf.Dictionary, index func() *search.Index) *layer {
	l := &layer{Graph: g, terms: terms, index: sync.OnceValue(index)}
	l.byNode = sync.OnceValue(func() map[rdf.ID]graph.EntityID {
		byNode := make(map[rdf.ID]graph.EntityID, len(g.Entities))
		for e := range g.Entities {
			for _, node := range g.Entities[e].Nodes {
				byNode[node] = graph.EntityID(e)
			}
		}
		return byNode
	})
	l.references = sync.OnceValue(func() map[graph.EntityID][]graph.Reference {
		references := map[graph.EntityID][]graph.Reference{}
		for _, r := range g.References {
			references[r.From] = append(references[r.From], r)
		}
		return references
	})
	return l
}

// New returns the views of a site. mounts may be nil.
func New(site *explore.Site, mounts *jsonld.Dataset) *Views {
	v := &Views{site: site, asker: ask.New(site)}
	v.layers = []*layer{newLayer(site.Graph, site.Dataset.Terms, func() *search.Index { return site.Walker().Index() })}
	v.published = sync.OnceValue(func() *store.Store { return store.FromDataset(site.Dataset) })
	v.statements = v.published
	v.merged = sync.OnceValue(func() *store.Store { return entities.New(site).Store })
	if mounts != nil {
		v.mount(mounts)
	}
	return v
}

// A place is an entity in one layer.
type place struct {
	layer *layer
	id    graph.EntityID
}

func (p place) entity() *graph.Entity { return &p.layer.Entities[p.id] }

// locate returns the entity that an IRI, a prefixed name or a blank node's label
// stands for, once for each layer that describes it.
func (v *Views) locate(name string) []place {
	term := ParseNode(name)
	var places []place
	for _, l := range v.layers {
		if e := l.Find(nodeName(term)); e != graph.None {
			places = append(places, place{l, e})
		} else if e, ok := l.byNode()[l.terms.Lookup(term)]; ok {
			places = append(places, place{l, e})
		}
	}
	return places
}

// resolve is locate for what a caller names, which may also be a page's URL or
// an entity's own name.
func (v *Views) resolve(name string) ([]place, error) {
	name = strings.TrimSpace(name)
	if places := v.locate(name); len(places) > 0 {
		return places, nil
	}
	if page := v.site.Options.Pages.Find(name); page != graph.NoPage && v.site.Graph.Subjects[page] != graph.None {
		return []place{{v.layers[0], v.site.Graph.Subjects[page]}}, nil
	}
	var named, exact []string
	for _, l := range v.layers {
		for _, e := range l.index().Named(name) {
			entity := &l.Entities[e]
			if !slices.Contains(named, entity.IRI) && len(named) < maxItems {
				named = append(named, entity.IRI)
				if entity.Name == name {
					exact = append(exact, entity.IRI)
				}
			}
		}
	}
	// An ontology may have both a class Activity and a property activity.
	if len(exact) > 0 {
		named = exact
	}
	switch len(named) {
	case 0:
		return nil, fmt.Errorf("no entity has the IRI or name %q: find it with search", clip(name))
	case 1:
		return v.locate(named[0]), nil
	}
	return nil, fmt.Errorf("several entities are named %q: give an IRI, such as %s or %s", clip(name), prefixed(named[0]), prefixed(named[1]))
}
