package question

import (
	"kgaudit/explore/content"
	"kgaudit/jsonld/graph"
)

// View is a site's content beside one version of its graph.
type View struct {
	Site  *content.Site
	Graph *graph.Graph
	// subjects holds the entity of each of the site's pages.
	subjects []graph.EntityID
	hasPages bool
}

// NewView pairs a site with a graph. hasPages is false for content made by
// content.FromGraph, whose pages are named by their entities' IRIs.
func NewView(site *content.Site, g *graph.Graph, hasPages bool) *View {
	v := &View{Site: site, Graph: g, subjects: g.Subjects, hasPages: hasPages}
	if !hasPages {
		v.subjects = make([]graph.EntityID, len(site.Pages))
		for i, p := range site.Pages {
			v.subjects[i] = g.Find(p.URL)
		}
	}
	return v
}

// Subject returns the entity that a page is about, or graph.None.
func (v *View) Subject(page int32) graph.EntityID {
	if page == graph.NoPage {
		return graph.None
	}
	return v.subjects[page]
}

func (v *View) isA(e graph.EntityID, ancestor string) bool {
	return e != graph.None && v.Graph.Entities[e].IsA(ancestor)
}
