package walk

import (
	"cmp"
	"slices"

	"kgaudit/explore/search"
	"kgaudit/jsonld/graph"
)

// leg is one entity of a chain that a question describes.
type leg struct {
	// phrase is empty if the question gives only the link.
	phrase
	// paths holds the links that the question allows to it; none means any.
	paths    []string
	incoming bool
	// named holds the entities whose name the phrase is.
	named []graph.EntityID
	hits  []search.Hit
}

// maxLegs bounds the work of a question with very many quotations.
const maxLegs = 16

// findLegs reads each quotation as the words of a link, or else as the name or
// description of the next entity. The text around[i] comes before quotes[i].
func (w *Walker) findLegs(quotes, around []string) []leg {
	var legs []leg
	for i, quote := range quotes[:min(len(quotes), maxLegs)] {
		before := search.Words(around[i])
		isEntity := len(before) > 0 && slices.Contains(introducesEntity, before[len(before)-1])
		if paths := w.outline.relations[search.Key(quote)]; paths != nil && !isEntity {
			after := search.Words(around[i+1])
			legs = append(legs, leg{paths: paths, incoming: len(after) > 0 && slices.Contains(reversesLink, after[0])})
			continue
		}
		if len(legs) == 0 || legs[len(legs)-1].text != "" {
			legs = append(legs, leg{})
		}
		l := &legs[len(legs)-1]
		l.phrase, l.named = w.newPhrase(quote), w.index.Named(quote)
		l.hits = l.top(w.index.All, searchHits)
		for _, e := range l.named[:min(len(l.named), maxSubjects)] {
			l.hits = append(l.hits, search.Hit{Entity: e})
		}
	}
	return legs
}

// The words just before a quotation that make it an entity, and just after a
// link that turn it round.
var (
	introducesEntity = []string{"named", "called", "titled", "as", "to"}
	reversesLink     = []string{"backwards", "backward", "back", "reversed"}
)

// legFit says how well an entity fits a leg: about 1 if it holds every term,
// and more if the leg is its name.
func (w *Walker) legFit(l *leg, e graph.EntityID) float32 {
	if _, ok := slices.BinarySearch(l.named, e); ok {
		return 1.3
	}
	share, score := l.in(w.index.All, e)
	fit := 0.85*share + 0.15*score
	// An entity with hardly any text cannot match, yet may well be the one.
	terms := 0
	for _, text := range w.index.FactTexts(e) {
		terms = max(terms, len(text.Tokens))
	}
	if terms < 2*minProse {
		fit += max(0, 1-fit) * silentFit
	}
	return fit
}

// naming returns the answer that is an entity itself.
func (s *state) naming(e graph.EntityID, confidence float32) conclusion {
	entity := &s.graph.Entities[e]
	return conclusion{Text: cmp.Or(entity.Name, entity.URL, entity.IRI), Subject: e, Entity: e, confidence: confidence}
}

// chain is the guided policy for a question that describes entities in turn.
// It is a best-first search over trails from the subject, so it backs up when a
// trail fades.
type chain struct {
	*state
	trails []trail
	// open holds the trails whose last step has not been taken.
	open []candidate
	// complete holds the trails that were walked by links to the last leg.
	complete []trail
}

// trail is a way from the subject that covers the first legs.
type trail struct {
	Step
	parent, legs int
	// sum adds up the fits of its entities, and weakest is the least of them.
	sum, weakest float32
	// broken is set if a step had no link.
	broken bool
}

const (
	// unknownFit is what a leg that has not been looked at is expected to bring.
	unknownFit = 0.3
	// wrongLink is the cost of a link other than the one that the question names.
	wrongLink = 0.4
	// noLink is the cost of a step by search.
	noLink = 0.7
	// hubCost keeps a hub, which touches everything, from winning by chance.
	hubCost = 0.1
	// againstLink favours what an entity refers to over what refers to it.
	againstLink = 0.1
	// silentFit is the benefit of the doubt for an entity without a description.
	silentFit = 0.15
	// branches is how many ways on from one entity are kept.
	branches = 6
)

func newChain(s *state) *chain {
	c := &chain{state: s}
	for _, e := range s.subjects {
		c.offer(trail{Step: bySearch(e), parent: -1, sum: s.fit, weakest: s.fit})
	}
	return c
}

// offer opens a trail, scored by what it has and what the next leg promises.
func (c *chain) offer(t trail) {
	score := t.sum
	if t.legs < len(c.legs) {
		score += c.promise(t) + unknownFit*float32(len(c.legs)-t.legs-1)
	}
	c.trails = append(c.trails, t)
	c.open = append(c.open, candidate{Step: t.Step, score: score, trail: len(c.trails) - 1})
}

// promise returns the best fit among the next leg's search hits that are linked
// to a trail's end or, if the leg gives only a link, among that end's links.
func (c *chain) promise(t trail) (best float32) {
	next := &c.legs[t.legs]
	if next.text == "" {
		for _, edge := range c.edges(t.Entity) {
			if !c.passes(t, edge.To) {
				best = max(best, c.stepFit(next, edge.To, edge.Link))
			}
		}
	}
	for _, hit := range next.hits {
		for _, link := range c.linksBetween(t.Entity, hit.Entity) {
			if !c.passes(t, hit.Entity) {
				best = max(best, c.stepFit(next, hit.Entity, link))
			}
		}
	}
	if edges := len(c.graph.Edges(t.Entity)); edges == 0 || edges == 1 && t.Link >= 0 {
		return -2 * unknownFit // No link leads on.
	}
	return best
}

// stepFit is legFit for an entity that was reached by a link.
func (w *Walker) stepFit(l *leg, e graph.EntityID, link int32) float32 {
	fit, cost := w.legFit(l, e), float32(wrongLink)
	if l.text == "" {
		fit, cost = 1, 2*wrongLink
	}
	switch {
	case l.paths == nil && w.graph.Entities[e].Hub:
		fit -= hubCost
	case l.paths == nil && w.graph.Links[link].From == e:
		fit -= againstLink
	case l.paths == nil:
	case !slices.Contains(l.paths, w.graph.Links[link].Path):
		fit -= cost
	case l.incoming != (w.graph.Links[link].From == e):
		fit -= cost / 3
	}
	return fit
}

// passes reports whether an entity is on a trail.
func (c *chain) passes(t trail, e graph.EntityID) bool {
	for t.Entity != e && t.parent >= 0 {
		t = c.trails[t.parent]
	}
	return t.Entity == e
}

func (c *chain) propose() []candidate {
	if len(c.complete) > 0 {
		// A trail that fits throughout ends the walk, unless another may be as good.
		best := c.complete[0]
		rival := func(o candidate) bool { return o.score > best.sum-0.01 && !c.trails[o.trail].broken }
		if best.weakest >= 0.85 && !slices.ContainsFunc(c.open, rival) {
			return nil
		}
	}
	candidates := slices.Clone(c.open)
	for i := range candidates {
		// A trail that the budget cannot finish comes last.
		if len(c.legs)-c.trails[candidates[i].trail].legs > c.hops-len(c.steps) {
			candidates[i].score -= float32(len(c.legs))
		}
	}
	return candidates
}

func (c *chain) took(taken candidate) {
	c.open = slices.DeleteFunc(c.open, func(o candidate) bool { return o.trail == taken.trail })
	t := c.trails[taken.trail]
	if t.legs < len(c.legs) {
		c.branch(taken.trail)
	} else if !t.broken {
		c.complete = append(c.complete, t)
		slices.SortStableFunc(c.complete, func(a, b trail) int { return cmp.Compare(b.sum, a.sum) })
	}
}

// branch opens the best ways on from a trail: by links, and to the next leg's
// best search hit if no link leads there, which shows where a link is missing.
func (c *chain) branch(parent int) {
	t := c.trails[parent]
	l := &c.legs[t.legs]
	extend := func(step Step, fit float32) trail {
		return trail{step, parent, t.legs + 1, t.sum + fit, min(t.weakest, fit), t.broken || step.Link < 0}
	}
	var ways []trail
	for _, edge := range c.edgesToward(t.Entity, c.likely(t.legs)) {
		if !c.passes(t, edge.To) {
			ways = append(ways, extend(Step{edge.To, t.Entity, edge.Link}, c.stepFit(l, edge.To, edge.Link)))
		}
	}
	slices.SortStableFunc(ways, func(a, b trail) int { return cmp.Compare(b.sum, a.sum) })
	var offered []graph.EntityID
	for _, way := range ways {
		// Ways that tie with the best are kept too: the next leg tells them apart.
		if len(offered) >= branches && (way.sum < ways[0].sum-0.1 || len(offered) == 8*branches) {
			break
		}
		if !slices.Contains(offered, way.Entity) {
			offered = append(offered, way.Entity)
			c.offer(way)
		}
	}
	for _, hit := range l.hits {
		if c.passes(t, hit.Entity) {
			continue
		}
		if fit := c.legFit(l, hit.Entity); fit >= confident && !c.seen(hit.Entity) && len(c.linksBetween(t.Entity, hit.Entity)) == 0 {
			c.offer(extend(bySearch(hit.Entity), fit-noLink))
		}
		break
	}
}

// likely returns the entities that may be a leg: its hits, and the neighbours
// of the next leg's best hit.
func (c *chain) likely(i int) []search.Hit {
	hits := slices.Clip(c.legs[i].hits)
	if i+1 < len(c.legs) && len(c.legs[i+1].hits) > 0 {
		edges := c.edges(c.legs[i+1].hits[0].Entity)
		for _, edge := range edges[:min(len(edges), searchHits)] {
			hits = append(hits, search.Hit{Entity: edge.To})
		}
	}
	return hits
}

func (c *chain) conclude() conclusion {
	if len(c.complete) == 0 {
		return undecided()
	}
	best := c.complete[0]
	end := c.naming(best.Entity, max(best.weakest, 0))
	end.Path = c.graph.Links[best.Link].Path
	// The other trail may be one that the budget left unwalked.
	tied := func(t trail) bool {
		return t.legs == best.legs && !t.broken && t.Entity != best.Entity && t.sum > best.sum-0.005
	}
	if slices.ContainsFunc(c.trails, tied) {
		end.confidence = min(end.confidence, 1) / 2
		end.note = "Several entities fit equally well."
	}
	if end.confidence < confident {
		end.Subject = graph.None
	}
	return end
}
