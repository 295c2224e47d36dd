// Package shape measures how a graph hangs together once its hubs are taken out.
package shape

import (
	"cmp"
	"slices"

	"kgaudit/jsonld/graph"
)

// DeadEnd says why a walk cannot go on from an entity. It is empty if it can.
type DeadEnd string

// The causes of a dead end. An entity has the first that applies.
const (
	// Dangling entities have at most the way in, and a reference that leads nowhere.
	Dangling DeadEnd = "dangling"
	// Isolated entities have no link, or links to hubs only.
	Isolated DeadEnd = "isolated"
	// Unreadable entities have only the way in, and nothing to read but a name.
	Unreadable DeadEnd = "nothing_to_read"
	// Leaf entities have only the way in.
	Leaf DeadEnd = "leaf"
)

// DeadEndCauses lists the causes in the order that reports give them.
var DeadEndCauses = []DeadEnd{Isolated, Leaf, Dangling, Unreadable}

// Shape is the structure of one graph.
type Shape struct {
	// Members holds the entities that are not hubs.
	Members []graph.EntityID
	// Groups holds the connected components of those, largest first.
	Groups [][]graph.EntityID
	// DeadEnds is parallel to the graph's entities.
	DeadEnds []DeadEnd

	// neighbours holds each member's distinct neighbours, hubs left out.
	neighbours [][]graph.EntityID
}

// Of works out a graph's shape.
func Of(g *graph.Graph) *Shape {
	s := &Shape{DeadEnds: make([]DeadEnd, len(g.Entities)), neighbours: make([][]graph.EntityID, len(g.Entities))}
	dangles := map[graph.EntityID]bool{}
	for _, reference := range g.References {
		dangles[reference.From] = dangles[reference.From] || reference.Dangling
	}
	room := make([]graph.EntityID, 0, 2*len(g.Links))
	for i := range g.Entities {
		e := graph.EntityID(i)
		if g.Entities[e].Hub {
			continue
		}
		s.Members = append(s.Members, e)
		start := len(room)
		for _, edge := range g.Edges(e) {
			if !g.Entities[edge.To].Hub {
				room = append(room, edge.To)
			}
		}
		slices.Sort(room[start:])
		s.neighbours[e] = slices.Compact(room[start:])
		switch degree := s.Degree(e); {
		case degree > 1:
		case dangles[e]:
			s.DeadEnds[e] = Dangling
		case degree == 0:
			s.DeadEnds[e] = Isolated
		case !Readable(&g.Entities[e]):
			s.DeadEnds[e] = Unreadable
		default:
			s.DeadEnds[e] = Leaf
		}
	}
	s.findGroups()
	return s
}

// Readable reports whether the markup says more of an entity than its name,
// its address on the web and its pictures.
func Readable(entity *graph.Entity) bool {
	return slices.ContainsFunc(entity.Facts, func(fact graph.Fact) bool {
		return !slices.Contains([]string{"url", "image", "logo", "thumbnailUrl", "primaryImageOfPage", "inLanguage"}, fact.Path)
	})
}

// Degree is the number of an entity's neighbours that are not hubs.
func (s *Shape) Degree(e graph.EntityID) int { return len(s.neighbours[e]) }

func (s *Shape) findGroups() {
	seen := make([]bool, len(s.neighbours))
	queue := make([]graph.EntityID, 0, len(s.Members))
	for _, first := range s.Members {
		if seen[first] {
			continue
		}
		start := len(queue)
		seen[first], queue = true, append(queue, first)
		for next := start; next < len(queue); next++ {
			for _, neighbour := range s.neighbours[queue[next]] {
				if !seen[neighbour] {
					seen[neighbour], queue = true, append(queue, neighbour)
				}
			}
		}
		s.Groups = append(s.Groups, queue[start:len(queue):len(queue)])
	}
	slices.SortStableFunc(s.Groups, func(a, b []graph.EntityID) int { return cmp.Compare(len(b), len(a)) })
}
