package walk

import (
	"math"
	"slices"

	"kgaudit/explore/search"
	"kgaudit/jsonld/graph"
)

// The weights of the frontier's score. docs/probes.md says how they were chosen.
const (
	// openGain, tiedGain and anchorGain weigh the open terms that an entity holds,
	// those terms again if it has a tie, and being named in the question.
	openGain, tiedGain, anchorGain = 0.5, 4, 1.5
	// idleTie is the worth of a tie to an entity that holds no open term.
	idleTie = 0.75
	// covered is what is left of a term's weight once an entity has held it.
	covered = 0.3
	// linkStrength and leadStrength are those of a plain tie. An incoming link
	// counts for backwards of that, and a lead gains for being the entity's name.
	linkStrength, leadStrength, backwards, leadIsName = 0.5, 0.3, 0.25, 1.5
	// deeper is the share of a source's trust that passes to the next, and spent
	// the share that it keeps.
	deeper, spent = 0.5, 0.8
	// popularCost weakens a link by the logarithm of its target's degree.
	popularCost = 0.05
	// stale scales the score of a hub, or of a visited entity's namesake.
	stale = 0.5
	// maxHolders is how many entities can share a lead before it says nothing.
	maxHolders = 50
)

// frontier holds every entity that search, a link or a shared name has put
// within reach, and scores them by what they would add.
type frontier struct {
	*state
	reach []reachable
	place map[graph.EntityID]int
	block []float32
	// weights is how much each term of the question matters at the start, and open how much it still does.
	weights, open []float32
	// sources is parallel to the visited entities that have been read.
	sources []source
}

// source is a visited entity, as a place to go on from.
type source struct {
	// trust is highest for an entity that the question names.
	trust float32
	// open is how much each term matters once the trail to this entity alone is known, so
	// that both sides of a comparison are followed up.
	open []float32
}

type reachable struct {
	entity graph.EntityID
	// strengths holds its BM25 strength for each term of the question.
	strengths []float32
	ties      []tie
}

// tie joins a reachable entity to a source, by a link or else by a lead.
type tie struct {
	source   int
	link     int32
	strength float32
}

func newFrontier(s *state) *frontier {
	f := &frontier{state: s, reach: make([]reachable, 0, 128), place: make(map[graph.EntityID]int, 128), weights: s.whole.steepWeights()}
	f.open = slices.Clone(f.weights)
	for _, hit := range s.hits() {
		f.add(hit.Entity)
	}
	for _, a := range s.anchors() {
		for _, e := range a.entities {
			f.add(e)
		}
	}
	return f
}

func (f *frontier) add(e graph.EntityID) *reachable {
	i, ok := f.place[e]
	if !ok {
		r := reachable{entity: e, strengths: f.newStrengths()}
		for j, t := range f.whole.terms {
			r.strengths[j] = f.index.All.Strength(t.Term, e)
		}
		i = len(f.reach)
		f.place[e], f.reach = i, append(f.reach, r)
	}
	return &f.reach[i]
}

// newStrengths carves a slice from a block, to spare the allocator.
func (f *frontier) newStrengths() (strengths []float32) {
	n := len(f.whole.terms)
	if len(f.block) < n {
		f.block = make([]float32, 64*n)
	}
	strengths, f.block = f.block[:n], f.block[n:]
	return strengths
}

// candidates scores the entities within reach that have not been visited.
func (f *frontier) candidates() []candidate {
	for _, e := range f.visited[len(f.sources):] {
		f.read(e)
	}
	candidates := make([]candidate, 0, len(f.reach))
	for i := range f.reach {
		if r := &f.reach[i]; !f.seen(r.entity) {
			candidates = append(candidates, f.score(r))
		}
	}
	return candidates
}

// relevance returns an entity's score for the terms that are still open.
func (r *reachable) relevance(open []float32) (sum float32) {
	for i, weight := range open {
		sum += weight * r.strengths[i]
	}
	return sum
}

// score returns the best step to an entity. Its trail is the source, or -1.
func (f *frontier) score(r *reachable) candidate {
	c := candidate{Step: bySearch(r.entity), trail: -1}
	for _, t := range r.ties {
		from := f.sources[t.source]
		if score := t.strength * from.trust * (idleTie + tiedGain*r.relevance(from.open)); score > c.score {
			c = candidate{Step: bySearch(r.entity), score: score, trail: t.source}
			if t.link >= 0 {
				c.From, c.Link = f.visited[t.source], t.link
			}
		}
	}
	c.score += openGain*r.relevance(f.open) + anchorGain*f.anchoring(r.entity)
	if rank := slices.Index(f.ranked(), r.entity); rank >= 0 {
		c.score += reciprocal(rank) / 2
	}
	entity := &f.graph.Entities[r.entity]
	if entity.Hub || slices.ContainsFunc(f.visited, func(e graph.EntityID) bool { return entity.Name != "" && f.graph.Entities[e].Name == entity.Name }) {
		c.score *= stale
	}
	return c
}

// anchoring says from 0 to 1 how surely the question names an entity, unless a
// namesake has been visited.
func (f *frontier) anchoring(e graph.EntityID) (sure float32) {
	for _, a := range f.anchors() {
		if slices.Contains(a.entities, e) && !slices.ContainsFunc(a.entities, func(o graph.EntityID) bool { return o != e && f.seen(o) }) {
			sure = max(sure, a.sure)
		}
	}
	return sure
}

// read takes in a visited entity: what it covers, and where it leads.
func (f *frontier) read(e graph.EntityID) {
	r := f.add(e)
	from := source{trust: deeper, open: slices.Clone(f.weights)}
	sure := f.anchoring(e)
	if parent := f.score(r).trail; len(f.sources) == 0 {
		from.trust = 1
	} else if parent >= 0 && sure == 0 {
		from.trust *= f.sources[parent].trust
		f.sources[parent].trust *= spent
		// What the trail has covered so far stays covered.
		copy(from.open, f.sources[parent].open)
	}
	from.trust = max(from.trust, sure)
	named := f.whole.held(f.index.NameTexts(e)[0].Tokens)
	remaining := make([]search.Weighted, len(f.open))
	for i, t := range f.whole.terms {
		if named&(1<<i) != 0 {
			f.open[i], from.open[i] = 0, 0
		} else if r.strengths[i] > 0 {
			f.open[i] *= covered
			from.open[i] *= covered
		}
		remaining[i] = search.Weighted{Term: t.Term, Weight: f.open[i] / t.Weight}
	}
	f.sources = append(f.sources, from)

	for _, hit := range f.index.All.Top(remaining, searchHits/2) {
		f.add(hit.Entity)
	}
	leads := f.leads(e)
	f.tieByLeads(leads)
	f.tieByLinks(e, leads)
}

// tie joins an entity to the latest source, unless a stronger tie does.
func (f *frontier) tie(e graph.EntityID, link int32, strength float32) {
	r, t := f.add(e), tie{len(f.sources) - 1, link, strength}
	if len(r.ties) == 0 || r.ties[len(r.ties)-1].source != t.source {
		r.ties = append(r.ties, t)
		return
	}
	last := &r.ties[len(r.ties)-1]
	if link >= 0 && (last.link < 0 || strength > last.strength) {
		last.link = link
	}
	last.strength = max(last.strength, strength)
}

func (f *frontier) tieByLeads(leads []lead) {
	all := f.index.All
	for _, l := range leads {
		holders := all.Holding(l.terms, maxHolders)
		count := len(holders)
		if count == 0 {
			holders, count = f.holdingInReach(l.terms)
		}
		strength := leadStrength * l.weight * all.RarityOf(count) / all.RarityOf(1)
		for _, e := range holders {
			f.tie(e, -1, strength*(1+leadIsName*l.likeness(f.index.NameTexts(e)[0].Tokens)))
		}
	}
}

// holdingInReach serves a lead too common to follow by itself, such as a country.
// It returns the holders that the question's words have put within reach, and
// how many there may be in all.
func (f *frontier) holdingInReach(terms []search.Term) (holders []graph.EntityID, count int) {
	all := f.index.All
	for _, r := range f.reach {
		if !slices.ContainsFunc(terms, func(t search.Term) bool { return all.Strength(t, r.entity) == 0 }) {
			holders = append(holders, r.entity)
		}
	}
	count = math.MaxInt
	for _, term := range terms {
		count = min(count, all.Count(term))
	}
	return holders, count
}

func (f *frontier) tieByLinks(e graph.EntityID, leads []lead) {
	for _, edge := range f.edgesToward(e, f.hits()) {
		strength := float32(backwards)
		if f.graph.Links[edge.Link].From == e {
			var prominence float32
			for _, l := range leads {
				prominence = max(prominence, l.weight*l.likeness(f.bareName(edge.To)))
			}
			strength = 1 + prominence
		}
		popularity := float32(math.Log(float64(len(f.graph.Edges(edge.To)))))
		f.tie(edge.To, edge.Link, linkStrength*strength/(1+popularCost*popularity))
	}
}
