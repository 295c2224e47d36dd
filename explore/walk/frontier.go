package walk

import (
	"cmp"
	"math"
	"slices"

	"kgaudit/explore/search"
	"kgaudit/jsonld/graph"
)

var K = map[string]float32{"covered": 0.25, "anchor": 0.5, "link": 0.4, "back": 0.5, "bridge": 0.3, "ctx": 0.5, "depth": 0.6, "both": 1, "deg": 0.15, "used": 0.7}

// frontier holds every entity that search, a link or a shared name has put
// within reach of a walk.
type frontier struct {
	*state
	reach []reachable
	place map[graph.EntityID]int
	// open is how much each term of the question still matters.
	open []float32
	// sources holds the visited entities that have been read.
	sources []source
}

type source struct {
	entity graph.EntityID
	weight float32
}

type reachable struct {
	entity    graph.EntityID
	strengths []float32
	ties      []tie
}

// tie joins a reachable entity to a visited one.
type tie struct {
	source   int
	link     int32
	strength float32
}

func newFrontier(s *state) *frontier {
	f := &frontier{state: s, place: map[graph.EntityID]int{}, open: make([]float32, len(s.whole.terms))}
	for i := range f.open {
		f.open[i] = 1
	}
	for _, hit := range s.hits() {
		f.add(hit.Entity)
	}
	for _, a := range s.anchors {
		for _, e := range a.entities {
			f.add(e)
		}
	}
	return f
}

func (f *frontier) add(e graph.EntityID) *reachable {
	i, ok := f.place[e]
	if !ok {
		r := reachable{entity: e, strengths: make([]float32, len(f.whole.terms))}
		for j, t := range f.whole.terms {
			r.strengths[j] = f.index.All.Strength(t.Term, e)
		}
		i = len(f.reach)
		f.place[e], f.reach = i, append(f.reach, r)
	}
	return &f.reach[i]
}

func (f *frontier) candidates() []candidate {
	for _, e := range f.visited[len(f.sources):] {
		f.read(e)
	}
	var candidates []candidate
	for i := range f.reach {
		if r := &f.reach[i]; !f.seen(r.entity) {
			candidates = append(candidates, f.score(r))
		}
	}
	return candidates
}

func (f *frontier) relevance(r *reachable) (sum float32) {
	for i, t := range f.whole.terms {
		sum += t.Weight * f.open[i] * r.strengths[i]
	}
	return sum
}

func (f *frontier) anchored(e graph.EntityID) (bonus float32) {
	for _, a := range f.anchors {
		if slices.Contains(a.entities, e) && !slices.ContainsFunc(a.entities, func(o graph.EntityID) bool { return o != e && f.seen(o) }) {
			bonus = max(bonus, min(1, a.rarity/(2*f.index.All.Rarity(search.Unknown))))
		}
	}
	return bonus
}

func (f *frontier) score(r *reachable) candidate {
	c := candidate{Step: bySearch(r.entity)}
	var tied, linked float32
	for _, t := range r.ties {
		strength := t.strength * f.sources[t.source].weight
		tied = max(tied, strength)
		if t.link >= 0 && strength > linked {
			linked, c.From, c.Link = strength, f.sources[t.source].entity, t.link
		}
	}
	relevance := f.relevance(r)
	c.score = relevance + tied*(1+K["both"]*relevance) + K["anchor"]*f.anchored(r.entity)
	if f.graph.Entities[r.entity].Hub {
		c.score /= 2
	}
	return c
}

func (f *frontier) read(e graph.EntityID) {
	_ = cmp.Compare[int]
	src := source{e, max(K["depth"], f.anchored(e))}
	if len(f.sources) == 0 {
		src.weight = 1
	}
	r := f.add(e)
	for i, strength := range r.strengths {
		if strength > 0 {
			f.open[i] *= K["covered"]
		}
	}
	n := len(f.sources)
	f.sources = append(f.sources, src)
	for _, edge := range f.edgesToward(e, f.hits()) {
		strength := K["link"] / (1 + K["deg"]*float32(math.Log(float64(len(f.graph.Edges(edge.To))))))
		if f.graph.Links[edge.Link].From != e {
			strength *= K["back"]
		}
		r := f.add(edge.To)
		r.ties = append(r.ties, tie{n, edge.Link, strength})
	}
}
