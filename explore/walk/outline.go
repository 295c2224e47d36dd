package walk

import (
	"maps"
	"slices"
	"strings"

	"kgaudit/explore/search"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/vocab"
)

// maxEdges bounds the work at one entity. Search reaches the other neighbours.
const maxEdges = 256

// outline is what a walker works out once about the shape of its graph.
type outline struct {
	// cues holds the words of the graph's own properties.
	cues []cue
	// relations maps the words of a link's path, as a search.Key, to such paths.
	relations map[string][]string
	// fewEdges holds maxEdges edges of each entity that has more.
	fewEdges map[graph.EntityID][]graph.Edge
	// owners holds the entities that "you" and "your" may mean.
	owners []graph.EntityID
	// siteNames holds what searchers add to a query to mean this site.
	siteNames []string
	hasTopics bool
}

func newOutline(g *graph.Graph) outline {
	o := outline{relations: map[string][]string{}, fewEdges: map[graph.EntityID][]graph.Edge{}}
	paths := map[string]bool{}
	for _, link := range g.Links {
		if !paths[link.Path] {
			paths[link.Path] = true
			o.addRelation(link.Path)
		}
		o.hasTopics = o.hasTopics || isTopic(link.Path)
	}
	for i := range g.Entities {
		e, entity := graph.EntityID(i), &g.Entities[i]
		for _, fact := range entity.Facts {
			paths[fact.Path] = true
		}
		if len(g.Edges(e)) > maxEdges {
			o.fewEdges[e] = outgoingFirst(g, e)
		}
		if entity.Owner && len(o.owners) < maxSubjects {
			o.owners = append(o.owners, e)
		}
	}
	o.siteNames = siteNames(g, o.owners)
	o.cues = ownCues(slices.Sorted(maps.Keys(paths)))
	return o
}

// addRelation lets a path be named in whole, or by any one property.
func (o *outline) addRelation(path string) {
	var all []string
	for property := range strings.SplitSeq(path, ".") {
		key := search.Key(vocab.Words(property))
		o.relations[key] = append(o.relations[key], path)
		all = append(all, key)
	}
	whole := strings.Join(all, " ")
	o.relations[whole] = append(o.relations[whole], path)
}

func isTopic(path string) bool { return path == "about" || path == "mentions" }

func outgoingFirst(g *graph.Graph, e graph.EntityID) []graph.Edge {
	edges := make([]graph.Edge, 0, maxEdges)
	for _, outgoing := range []bool{true, false} {
		for _, edge := range g.Edges(e) {
			if len(edges) < maxEdges && (g.Links[edge.Link].From == e) == outgoing {
				edges = append(edges, edge)
			}
		}
	}
	return edges
}

// edges returns at most maxEdges of an entity's edges.
func (w *Walker) edges(e graph.EntityID) []graph.Edge {
	if edges := w.graph.Edges(e); len(edges) <= maxEdges {
		return edges
	}
	return w.outline.fewEdges[e]
}

// edgesToward is edges, with those added that it left out and that lead to a hit.
func (w *Walker) edgesToward(e graph.EntityID, hits []search.Hit) []graph.Edge {
	edges := slices.Clip(w.edges(e))
	if len(edges) == len(w.graph.Edges(e)) {
		return edges
	}
	for _, hit := range hits {
		for _, link := range w.linksBetween(e, hit.Entity) {
			if edge := (graph.Edge{To: hit.Entity, Link: link}); !slices.Contains(edges, edge) {
				edges = append(edges, edge)
			}
		}
	}
	return edges
}

// linksBetween returns the links that join two entities, in either direction.
func (w *Walker) linksBetween(a, b graph.EntityID) []int32 {
	if a == b {
		return nil
	}
	return slices.Collect(w.graph.Joining(a, b))
}
