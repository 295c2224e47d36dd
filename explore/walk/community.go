package walk

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"gonum.org/v1/gonum/graph/community"
	"gonum.org/v1/gonum/graph/simple"

	"kgaudit/jsonld/graph"
)

// centralMembers is how many entities stand for a community.
const centralMembers = 3

// group is a community of entities.
type group struct {
	// members is in the graph's order, and central holds those with most links.
	members, central []graph.EntityID
}

// Communities returns the members of each community among the first entities of
// the list, up to about limit of them. Hubs, and entities that are linked to
// nothing else, are in none.
func (w *Walker) Communities(entities []graph.EntityID, limit int) [][]graph.EntityID {
	var all [][]graph.EntityID
	divided, listed := map[*region]bool{}, map[graph.EntityID]bool{}
	for _, e := range entities {
		r := w.communities().regionOf[e]
		if r == nil || !divided[r] && limit <= 0 {
			continue
		}
		if !divided[r] {
			divided[r], limit = true, limit-len(r.members)
		}
		if members := w.communities().of(e).members; len(members) > 0 && !listed[members[0]] {
			listed[members[0]], all = true, append(all, slices.Clone(members))
		}
	}
	return all
}

// maxRegion bounds the entities in one run of the Louvain method, whose time in
// gonum grows with the square of a community's size.
const maxRegion = 500

// communities divides a graph into connected regions, and each region into
// communities when one of its entities is first asked about.
type communities struct {
	// regionOf is nil for an entity that is in no region.
	regionOf []*region
}

type region struct {
	members []graph.EntityID
	groups  func() map[graph.EntityID]group
}

func (c *communities) of(e graph.EntityID) group {
	if r := c.regionOf[e]; r != nil && len(r.members) > 1 {
		return r.groups()[e]
	}
	return group{}
}

// findCommunities leaves out hubs and other entities with very many links, since
// they would join everything.
func findCommunities(g *graph.Graph) *communities {
	c := &communities{make([]*region, len(g.Entities))}
	free := func(e graph.EntityID) bool {
		return c.regionOf[e] == nil && !g.Entities[e].Hub && len(g.Edges(e)) <= maxEdges
	}
	for seed := range graph.EntityID(len(g.Entities)) {
		if !free(seed) {
			continue
		}
		r := &region{members: []graph.EntityID{seed}}
		r.groups = sync.OnceValue(func() map[graph.EntityID]group { return c.divide(g, r) })
		c.regionOf[seed] = r
		for i := 0; i < len(r.members); i++ {
			for _, edge := range g.Edges(r.members[i]) {
				if free(edge.To) && len(r.members) < maxRegion {
					c.regionOf[edge.To], r.members = r, append(r.members, edge.To)
				}
			}
		}
	}
	return c
}

// divide runs the Louvain method on a region, with a fixed seed.
func (c *communities) divide(g *graph.Graph, r *region) map[graph.EntityID]group {
	plain := simple.NewUndirectedGraph()
	for _, e := range r.members {
		for _, edge := range g.Edges(e) {
			if e < edge.To && c.regionOf[edge.To] == r {
				plain.SetEdge(simple.Edge{F: simple.Node(e), T: simple.Node(edge.To)})
			}
		}
	}
	groups := map[graph.EntityID]group{}
	for _, nodes := range community.Modularize(plain, 1, rand.NewPCG(1, 1)).Communities() {
		members := make([]graph.EntityID, len(nodes))
		for i, node := range nodes {
			members[i] = graph.EntityID(node.ID())
		}
		slices.Sort(members)
		central := slices.Clone(members)
		slices.SortStableFunc(central, func(a, b graph.EntityID) int { return len(g.Edges(b)) - len(g.Edges(a)) })
		for _, e := range members {
			groups[e] = group{members, central[:min(len(central), centralMembers)]}
		}
	}
	return groups
}

func (c group) summary(g *graph.Graph) string {
	var names []string
	for _, e := range c.central {
		if name := g.Entities[e].Name; name != "" {
			names = append(names, "“"+name+"”")
		}
	}
	summary := fmt.Sprintf("The first entity is in a community of %d", len(c.members))
	if len(names) > 0 {
		summary += ", around " + strings.Join(names, ", ")
	}
	return summary + "."
}
