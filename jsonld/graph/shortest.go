package graph

import "slices"

// Shortest returns a shortest chain from one of starts to one of ends, or nil.
// Its first edge leads to the start, by link -1. A chain may start or end at a
// hub, and passes through one only if throughHubs is set.
func (g *Graph) Shortest(starts, ends []EntityID, throughHubs bool) []Edge {
	// back leads from each entity that was reached to the one before it.
	back, isEnd := map[EntityID]Edge{}, map[EntityID]bool{}
	for _, e := range starts {
		back[e] = Edge{To: None, Link: -1}
	}
	for _, e := range ends {
		isEnd[e] = true
	}
	for queue := slices.Clone(starts); len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if isEnd[at] {
			var chain []Edge
			for ; at != None; at = back[at].To {
				chain = append(chain, Edge{To: at, Link: back[at].Link})
			}
			slices.Reverse(chain)
			return chain
		}
		if g.Entities[at].Hub && !throughHubs && back[at].To != None {
			continue
		}
		for _, edge := range g.Edges(at) {
			if _, seen := back[edge.To]; !seen {
				back[edge.To], queue = Edge{To: at, Link: edge.Link}, append(queue, edge.To)
			}
		}
	}
	return nil
}
