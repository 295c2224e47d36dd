package search

import (
	"math"
	"slices"
	"sync"

	"kgaudit/jsonld/graph"
)

// The usual BM25 parameters.
const (
	k1 = 1.2
	b  = 0.75
)

// maxPostings bounds the work of a search: a commoner term proposes only the
// entities in which it is strongest.
const maxPostings = 2000

// Hit is an entity that a search found.
type Hit struct {
	Entity graph.EntityID
	Score  float32
}

// Weighted is a term of a query, and how much it matters.
type Weighted struct {
	Term   Term
	Weight float32
}

// Field is a BM25 index of one text for each entity.
type Field struct {
	entities int
	// The postings of term t are postings[first[t]:first[t+1]], by entity.
	first     []int32
	postings  []Hit
	strongest map[Term][]Hit
	tallies   sync.Pool
}

// newField indexes the texts that each gives for an entity.
func newField(entities, terms int, each func(graph.EntityID, func(*Text, float32))) *Field {
	f := &Field{entities: entities, first: make([]int32, terms+1), strongest: map[Term][]Hit{}}
	f.tallies.New = func() any { return &tally{scores: make([]float32, entities)} }

	var e graph.EntityID
	var total float64
	lengths := make([]float32, entities)
	lastSeen := make([]graph.EntityID, terms) // one more than the entity
	count := func(text *Text, times float32) {
		lengths[e] += times * float32(len(text.Tokens))
		for _, token := range text.Tokens {
			if t := token.Term(); lastSeen[t] != e+1 {
				lastSeen[t] = e + 1
				f.first[t+1]++
			}
		}
	}
	for e = 0; int(e) < entities; e++ {
		each(e, count)
		total += float64(lengths[e])
	}
	for t := range terms {
		f.first[t+1] += f.first[t]
	}

	f.postings = make([]Hit, f.first[terms])
	next := slices.Clone(f.first)
	clear(lastSeen)
	fill := func(text *Text, times float32) {
		for _, token := range text.Tokens {
			t := token.Term()
			if lastSeen[t] != e+1 {
				lastSeen[t] = e + 1
				f.postings[next[t]].Entity = e
				next[t]++
			}
			f.postings[next[t]-1].Score += times
		}
	}
	for e = 0; int(e) < entities; e++ {
		each(e, fill)
	}

	mean := float32(total / float64(entities))
	for i := range f.postings {
		p := &f.postings[i]
		p.Score = p.Score * (k1 + 1) / (p.Score + k1*(1-b+b*lengths[p.Entity]/mean))
	}
	for t := range Term(terms) {
		if all := f.of(t); len(all) > maxPostings {
			f.strongest[t] = strongest(all)
		}
	}
	return f
}

// strongest picks maxPostings of the postings in linear time, by finding their
// lowest strength in a histogram.
func strongest(postings []Hit) []Hit {
	const levels = 1024
	level := func(p Hit) int { return min(int(p.Score/(k1+1)*levels), levels-1) }
	var histogram [levels]int
	for _, p := range postings {
		histogram[level(p)]++
	}
	floor, room := levels-1, maxPostings
	for ; histogram[floor] < room; floor-- {
		room -= histogram[floor]
	}
	picked := make([]Hit, 0, maxPostings)
	for _, p := range postings {
		if l := level(p); l > floor {
			picked = append(picked, p)
		} else if l == floor && room > 0 {
			picked = append(picked, p)
			room--
		}
	}
	return picked
}

func (f *Field) of(t Term) []Hit {
	if t == Unknown || int(t) >= len(f.first)-1 {
		return nil
	}
	return f.postings[f.first[t]:f.first[t+1]]
}

// Count returns the number of entities that hold a term.
func (f *Field) Count(t Term) int { return len(f.of(t)) }

// Rarity returns a term's inverse document frequency. An unknown term is as
// rare as one that a single entity holds.
func (f *Field) Rarity(t Term) float32 { return f.RarityOf(f.Count(t)) }

// RarityOf returns the rarity of something that so many entities hold.
func (f *Field) RarityOf(count int) float32 {
	n := float64(max(count, 1))
	return float32(math.Log(1 + (float64(max(f.entities, 1))-n+0.5)/(n+0.5)))
}

// Strength returns how much an entity is about a term: 0 if it lacks it, about
// 1 for one mention, and at most 2.2.
func (f *Field) Strength(t Term, e graph.EntityID) float32 {
	postings := f.of(t)
	low, high := 0, len(postings)
	for low < high {
		if middle := (low + high) / 2; postings[middle].Entity < e {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low < len(postings) && postings[low].Entity == e {
		return postings[low].Score
	}
	return 0
}

// Holding returns the entities that hold all of the terms, or none if that is
// more than limit, or if every term is too common to look through.
func (f *Field) Holding(terms []Term, limit int) []graph.EntityID {
	postings := f.of(slices.MinFunc(terms, func(a, b Term) int { return f.Count(a) - f.Count(b) }))
	if len(postings) > maxPostings || len(terms) == 1 && len(postings) > limit {
		return nil
	}
	var holders []graph.EntityID
	for _, p := range postings {
		if len(terms) == 1 || !slices.ContainsFunc(terms, func(t Term) bool { return f.Strength(t, p.Entity) == 0 }) {
			if holders = append(holders, p.Entity); len(holders) > limit {
				return nil
			}
		}
	}
	return holders
}

type tally struct {
	scores  []float32
	touched []graph.EntityID
}

// shortlist is how many more hits than wanted are scored in full, where common
// terms were only sampled.
const shortlist = 200

// Top returns the best matches of a query, best first and equal ones in the
// graph's order.
func (f *Field) Top(query []Weighted, limit int) []Hit {
	sums := f.tallies.Get().(*tally)
	defer f.tallies.Put(sums)
	query = slices.Clone(query)
	wanted := limit
	for i, q := range query {
		postings, weight := f.of(q.Term), q.Weight*f.Rarity(q.Term)
		if query[i].Weight = weight; weight <= 0 {
			continue
		}
		if len(postings) > maxPostings {
			postings, wanted = f.strongest[q.Term], limit+shortlist
		}
		for _, p := range postings {
			if sums.scores[p.Entity] == 0 {
				sums.touched = append(sums.touched, p.Entity)
			}
			sums.scores[p.Entity] += weight * p.Score
		}
	}
	hits := sums.drain(wanted)
	if wanted == limit {
		return hits
	}
	for i := range hits {
		hits[i].Score = 0
		for _, q := range query {
			hits[i].Score += q.Weight * f.Strength(q.Term, hits[i].Entity)
		}
	}
	slices.SortFunc(hits, BestFirst)
	return hits[:min(len(hits), limit)]
}

// drain returns the highest scores, and leaves the tally empty.
func (t *tally) drain(limit int) []Hit {
	hits := make([]Hit, 0, min(limit, len(t.touched)))
	for _, e := range t.touched {
		hit := Hit{e, t.scores[e]}
		t.scores[e] = 0
		if len(hits) == limit {
			if limit == 0 || hit.Score < hits[limit-1].Score || BestFirst(hit, hits[limit-1]) > 0 {
				continue
			}
			hits = hits[:limit-1]
		}
		at := len(hits)
		hits = append(hits, hit)
		for ; at > 0 && BestFirst(hit, hits[at-1]) < 0; at-- {
			hits[at] = hits[at-1]
		}
		hits[at] = hit
	}
	t.touched = t.touched[:0]
	return hits
}

// BestFirst orders hits by falling score, and equal ones as the graph does.
func BestFirst(a, b Hit) int {
	switch {
	case a.Score > b.Score:
		return -1
	case a.Score < b.Score:
		return 1
	}
	return int(a.Entity - b.Entity)
}
