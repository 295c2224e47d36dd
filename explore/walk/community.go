package walk

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/graph/community"
	"gonum.org/v1/gonum/graph/simple"

	"kgaudit/jsonld/graph"
)

// centralMembers is how many entities stand for a community.
const centralMembers = 3

// group is a community of entities.
type group struct {
	size int
	// central holds the members with most links.
	central []graph.EntityID
}

// communities maps each entity that is in one to its community.
type communities map[graph.EntityID]*group

func (c communities) of(e graph.EntityID) group {
	if g := c[e]; g != nil {
		return *g
	}
	return group{}
}

// findCommunities runs the Louvain method with a fixed seed. Hubs and other
// entities with very many links are left out, since they would join everything.
func findCommunities(g *graph.Graph) *communities {
	isHub := func(e graph.EntityID) bool { return g.Entities[e].Hub || len(g.Edges(e)) > maxEdges }
	plain := simple.NewUndirectedGraph()
	for _, link := range g.Links {
		if link.From != link.To && !isHub(link.From) && !isHub(link.To) {
			plain.SetEdge(simple.Edge{F: simple.Node(link.From), T: simple.Node(link.To)})
		}
	}
	found := communities{}
	if plain.Nodes().Len() == 0 {
		return &found
	}
	for _, nodes := range community.Modularize(plain, 1, rand.NewPCG(1, 1)).Communities() {
		members := make([]graph.EntityID, len(nodes))
		c := &group{size: len(nodes)}
		for i, node := range nodes {
			members[i] = graph.EntityID(node.ID())
			found[members[i]] = c
		}
		slices.Sort(members)
		slices.SortStableFunc(members, func(a, b graph.EntityID) int { return len(g.Edges(b)) - len(g.Edges(a)) })
		c.central = slices.Clone(members[:min(len(members), centralMembers)])
	}
	return &found
}

func (c group) summary(g *graph.Graph) string {
	var names []string
	for _, e := range c.central {
		if name := g.Entities[e].Name; name != "" {
			names = append(names, "“"+name+"”")
		}
	}
	summary := fmt.Sprintf("The first entity is in a community of %d", c.size)
	if len(names) > 0 {
		summary += ", around " + strings.Join(names, ", ")
	}
	return summary + "."
}
