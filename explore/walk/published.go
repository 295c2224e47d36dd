package walk

import (
	"slices"

	"kgaudit/explore/search"
	"kgaudit/jsonld/graph"
)

// vanilla is the policy that gathers nothing.
type vanilla struct{}

func (vanilla) propose() []candidate { return nil }
func (vanilla) took(candidate)       {}
func (vanilla) conclude() conclusion { return undecided() }

// published is the policy of the published methods: start at the best hit of
// one search, move on by a fixed rule, and answer from the best evidence.
type published struct {
	*state
	onward func() []candidate
}

func (p *published) propose() []candidate {
	if len(p.steps) > 0 {
		return p.onward()
	}
	var candidates []candidate
	for _, hit := range p.hits() {
		candidates = append(candidates, candidate{Step: bySearch(hit.Entity), score: hit.Score})
	}
	return candidates[:min(len(candidates), 1)]
}

func (p *published) took(candidate) {}

func (p *published) conclude() conclusion {
	if len(p.legs) == 0 {
		return better(p.fromAnyone(), p.fromText(p.visited))
	}
	best, last := undecided(), &p.legs[len(p.legs)-1]
	for _, step := range p.steps {
		fit := p.legFit(last, step.Entity)
		if last.text == "" && step.Link >= 0 {
			fit = p.stepFit(last, step.Entity, step.Link)
		}
		if fit > best.confidence && !slices.Contains(p.subjects, step.Entity) {
			best = p.naming(step.Entity, fit)
		}
	}
	return best
}

// searchHits is how many hits of a search a walk considers.
const searchHits = 16

// hits returns the best matches of the whole question, scored by reciprocal
// rank so that those of an extra ranker can join them.
func (s *state) hits() []search.Hit {
	if s.searched != nil {
		return s.searched
	}
	hits := s.whole.top(s.index.All, searchHits)
	for i := range hits {
		hits[i].Score = reciprocal(i)
	}
	for rank, e := range s.ranked() {
		if i := slices.IndexFunc(hits, func(h search.Hit) bool { return h.Entity == e }); i >= 0 {
			hits[i].Score += reciprocal(rank)
		} else {
			hits = append(hits, search.Hit{Entity: e, Score: reciprocal(rank)})
		}
	}
	slices.SortStableFunc(hits, search.BestFirst)
	s.searched = hits
	return hits
}

func reciprocal(rank int) float32 { return 4 / float32(rank+4) }

// neighbours scores the unvisited neighbours of an entity by the share of the
// question that they hold, plus their search score.
func (s *state) neighbours(e graph.EntityID, allowed func(path string) bool) []candidate {
	var candidates []candidate
	for _, edge := range s.edgesToward(e, s.hits()) {
		if !s.seen(edge.To) && (allowed == nil || allowed(s.graph.Links[edge.Link].Path)) {
			share, score := s.whole.in(s.index.All, edge.To)
			candidates = append(candidates, candidate{Step: Step{edge.To, e, edge.Link}, score: share + score})
		}
	}
	return candidates
}

func (s *state) aroundLast() []candidate { return s.neighbours(s.visited[len(s.visited)-1], nil) }

// alongTopics is the rule of RLM-on-KG.
func (s *state) alongTopics() []candidate {
	if !s.outline.hasTopics {
		s.note = "The graph has no about or mentions links, so the walk followed any link."
		return s.aroundLast()
	}
	return s.neighbours(s.visited[len(s.visited)-1], isTopic)
}

// aroundFirst is the rule of GraphRAG: the first entity's neighbours, and the
// central members of its community, which stand for the community's summary.
func (s *state) aroundFirst() []candidate {
	first := s.visited[0]
	candidates := s.neighbours(first, nil)
	community := s.communities().of(first)
	if len(community.members) > 1 {
		s.note = community.summary(s.graph)
	}
	for _, e := range community.central {
		if !s.seen(e) && len(s.linksBetween(first, e)) == 0 {
			share, score := s.whole.in(s.index.All, e)
			candidates = append(candidates, candidate{Step: s.byLink(bySearch(e)), score: share + score})
		}
	}
	return candidates
}
