package shape_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"kgaudit/jsonld/graph"
	"kgaudit/metrics/shape"
)

func TestHubsJoinNothing(t *testing.T) {
	entities := make([]graph.Entity, 6)
	entities[0].Hub = true
	entities[1].Facts = []graph.Fact{{Path: "description", Text: "A leaf."}}
	g := graph.New(entities, []graph.Link{{From: 1, To: 2}, {From: 2, To: 3}, {From: 3, To: 2}, {From: 3, To: 0}, {From: 4, To: 0}})
	g.References = []graph.Reference{{From: 5, Dangling: true}, {From: 4}}
	s := shape.Of(g)
	if want := []shape.DeadEnd{"", shape.Leaf, "", shape.Unreadable, shape.Isolated, shape.Dangling}; !slices.Equal(s.DeadEnds, want) {
		t.Errorf("dead ends %v, want %v", s.DeadEnds, want)
	}
	if len(s.Groups) != 3 || len(s.Groups[0]) != 3 {
		t.Errorf("groups %v", s.Groups)
	}
}

func TestReachEqualsAPlainSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 30 {
		n := 3 + random.IntN(150)
		entities, links := make([]graph.Entity, n), make([]graph.Link, random.IntN(2*n))
		entities[0].Hub = true
		for i := range links {
			from := random.IntN(n)
			links[i] = graph.Link{From: graph.EntityID(from), To: graph.EntityID((from + 1 + random.IntN(n-1)) % n)}
		}
		g := graph.New(entities, links)
		var want [shape.ReachHops]float64
		for start := 1; start < n; start++ {
			seen := []graph.EntityID{graph.EntityID(start)}
			for hop := range want {
				for _, e := range slices.Clone(seen) {
					for _, edge := range g.Edges(e) {
						if edge.To != 0 && !slices.Contains(seen, edge.To) {
							seen = append(seen, edge.To)
						}
					}
				}
				want[hop] += float64(len(seen)-1) / float64((n-2)*(n-1))
			}
		}
		for hop, rate := range shape.Of(g).Reach(1) {
			if math.Abs(rate.Value-want[hop]) > 1e-9 || rate.Low != rate.High {
				t.Fatalf("%d entities, %d hops: %+v, want %v", n, hop+1, rate, want[hop])
			}
		}
	}
}
