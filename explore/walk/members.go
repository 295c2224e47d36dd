package walk

import "kgaudit/jsonld/graph"

// Communities returns the members of each community, in the graph's order.
func (w *Walker) Communities() [][]graph.EntityID {
	var all [][]graph.EntityID
	found, position := *w.communities(), map[*group]int{}
	for e := range w.graph.Entities {
		if c := found[graph.EntityID(e)]; c != nil {
			if _, known := position[c]; !known {
				position[c], all = len(all), append(all, nil)
			}
			all[position[c]] = append(all[position[c]], graph.EntityID(e))
		}
	}
	return all
}
