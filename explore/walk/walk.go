// Package walk answers a question by walking a graph, and records the way.
//
// One engine runs every mode. A mode is a policy, which proposes the next
// steps; the engine takes the best, keeps to the budget and says why it ended.
// The walker sees the question's text and the graph, and nothing else.
package walk

import (
	"cmp"
	"slices"
	"sync"

	"kgaudit/explore/search"
	"kgaudit/jsonld/graph"
)

// Mode is a way to gather evidence.
type Mode string

// The modes.
const (
	// Vanilla gathers nothing.
	Vanilla Mode = "vanilla"
	// RAG reads the best hit of one search.
	RAG Mode = "rag"
	// GraphRAG also reads that hit's neighbourhood and community.
	GraphRAG Mode = "graphrag"
	// RLM follows one chain of links from that hit.
	RLM Mode = "rlm"
	// Guided picks from the whole frontier, and stops when it has the answer.
	Guided Mode = "guided"
)

// Modes lists every mode, in the order that reports give them.
var Modes = []Mode{Vanilla, RAG, GraphRAG, RLM, Guided}

// Stop says why a walk ended.
type Stop string

// The reasons to stop.
const (
	// Answered means that the probe has a confident answer.
	Answered Stop = "answered"
	// DeadEnd means that no link was left that could lead to the answer.
	DeadEnd Stop = "dead_end"
	// Budget means that the hops ran out first.
	Budget Stop = "budget"
	// NoSeed means that there was nowhere to start.
	NoSeed Stop = "no_seed"
)

// DefaultHops is the usual number of moves after the start.
const DefaultHops = 5

// confident is the least confidence at which an answer is given.
const confident = 0.6

// Probe is the record of one walk.
type Probe struct {
	// Steps holds an entity twice only if a chain reached it by two links.
	Steps []Step
	// Evidence has a packet for each entity visited, best first.
	Evidence   []Packet
	Answer     Answer
	Confidence float64
	Stop       Stop
	// Note says in a sentence what else a reader should know, if anything.
	Note string
}

// Step is a visit to an entity.
type Step struct {
	Entity graph.EntityID
	// From is graph.None if the entity came by search.
	From graph.EntityID
	// Link is an index into the graph's links, or -1 if it came by search.
	Link int32
}

// Packet holds the few facts of an entity that bear on the question, each cut
// to about 200 bytes.
type Packet struct {
	Entity graph.EntityID
	Facts  []graph.Fact
}

// Answer is what a probe concludes. One that declines has no text or entity.
type Answer struct {
	Text string
	// Subject is whom the answer is about, or graph.None.
	Subject graph.EntityID
	// Entity is where the text was quoted from, or the entity that it names.
	Entity graph.EntityID
	// Path is that of the fact or link that gave the answer.
	Path string
}

// Aids are optional helpers of a walk.
type Aids struct {
	// Choose returns the index of the candidate to visit. It is called only
	// where there are several; an index out of range leaves it to the rules.
	Choose func(Choice) int
	// Rank returns entities for the question, best first, to join its search.
	Rank func(question string) []graph.EntityID
}

// Choice is a fork in a walk.
type Choice struct {
	Question string
	Steps    []Step
	// Candidates holds the rules' favourites, best first.
	Candidates []Step
	// Unsure is set when the rules can barely tell the first two apart.
	Unsure bool
}

// Walker runs probes on one graph. It is safe for concurrent use.
type Walker struct {
	graph       *graph.Graph
	index       *search.Index
	outline     outline
	communities func() *communities
}

// New returns a walker of the graph. The cache may be nil.
func New(g *graph.Graph, cache *search.Cache) *Walker {
	w := &Walker{graph: g, communities: sync.OnceValue(func() *communities { return findCommunities(g) })}
	var parts sync.WaitGroup
	parts.Go(func() { w.outline = newOutline(g) })
	w.index = search.NewIndex(g, cache)
	parts.Wait()
	return w
}

// Index returns the search index that the walker uses.
func (w *Walker) Index() *search.Index { return w.index }

// Run walks a question with at most hops moves after the start, or DefaultHops
// if that is not positive.
func (w *Walker) Run(question string, mode Mode, hops int) Probe {
	return w.RunWith(question, mode, hops, Aids{})
}

// A policy is the part of a walk that differs between modes.
type policy interface {
	// propose returns the steps worth taking now, in any order. None ends the walk.
	propose() []candidate
	// took tells the policy which of them was taken.
	took(candidate)
	// conclude returns the best answer from what has been visited.
	conclude() conclusion
}

// candidate is a step that could be taken.
type candidate struct {
	Step
	score float32
	// needed marks a step that the answer is known to depend on.
	needed bool
	// trail is the policy's own number for the candidate.
	trail int
}

func bestFirst(a, b candidate) int { return cmp.Compare(b.score, a.score) }

func bySearch(e graph.EntityID) Step { return Step{e, graph.None, -1} }

// state is what a walk knows.
type state struct {
	*Walker
	*query
	aids  Aids
	hops  int
	steps []Step
	// visited holds the distinct entities of the steps.
	visited []graph.EntityID
	note    string
	// searched keeps the result of hits, and ranked that of Aids.Rank.
	searched []search.Hit
	ranked   func() []graph.EntityID
}

// RunWith is Run with aids.
func (w *Walker) RunWith(question string, mode Mode, hops int, aids Aids) Probe {
	if hops <= 0 {
		hops = DefaultHops
	}
	s := &state{Walker: w, query: w.parse(question), aids: aids, hops: hops}
	s.ranked = sync.OnceValue(func() []graph.EntityID {
		if aids.Rank == nil {
			return nil
		}
		ranked := aids.Rank(question)
		return ranked[:min(len(ranked), searchHits)]
	})
	p := s.policy(mode)
	candidates := p.propose()
	for ; len(candidates) > 0 && len(s.steps) <= s.hops; candidates = p.propose() {
		next := s.choose(candidates)
		s.visit(next.Step)
		p.took(next)
	}

	end := p.conclude()
	probe := Probe{
		Steps:      s.steps,
		Evidence:   s.evidence(end),
		Answer:     Answer{Subject: end.Subject, Entity: graph.None},
		Confidence: float64(min(end.confidence, 1)),
		Note:       cmp.Or(s.note, end.note),
	}
	switch {
	case len(s.steps) == 0:
		probe.Stop = NoSeed
	case end.confidence >= confident:
		probe.Stop, probe.Answer = Answered, end.Answer
	case slices.ContainsFunc(candidates, func(c candidate) bool { return c.Link >= 0 || c.needed }):
		probe.Stop = Budget
	default:
		probe.Stop = DeadEnd
	}
	return probe
}

func (s *state) policy(mode Mode) policy {
	switch mode {
	case RAG:
		s.hops = 0
		return &published{s, s.aroundLast}
	case GraphRAG:
		return &published{s, s.aroundFirst}
	case RLM:
		return &published{s, s.alongTopics}
	case Guided:
		if len(s.legs) > 0 && len(s.subjects) > 0 {
			return newChain(s)
		}
		return &guided{state: s, topic: s.findTopic()}
	default:
		return vanilla{}
	}
}

const (
	// maxChoices is how many candidates Aids.Choose is shown.
	maxChoices = 5
	// closeCall is the share of the best score at which a runner-up leaves doubt.
	closeCall = 0.93
)

func (s *state) choose(candidates []candidate) candidate {
	if s.aids.Choose == nil || len(candidates) == 1 {
		return slices.MinFunc(candidates, bestFirst)
	}
	slices.SortStableFunc(candidates, bestFirst)
	choice := Choice{
		Question: s.question,
		Steps:    slices.Clip(s.steps),
		Unsure:   !candidates[0].needed && candidates[1].score > closeCall*candidates[0].score,
	}
	for _, c := range candidates[:min(len(candidates), maxChoices)] {
		choice.Candidates = append(choice.Candidates, s.byLink(c.Step))
	}
	if i := s.aids.Choose(choice); 0 <= i && i < len(choice.Candidates) {
		return candidates[i]
	}
	return candidates[0]
}

func (s *state) visit(step Step) {
	s.steps = append(s.steps, s.byLink(step))
	if !s.seen(step.Entity) {
		s.visited = append(s.visited, step.Entity)
	}
}

func (s *state) seen(e graph.EntityID) bool { return slices.Contains(s.visited, e) }

// byLink turns a step by search into one by a link from a visited entity, if
// there is such a link. The start comes first, then the latest.
func (s *state) byLink(step Step) Step {
	for i := 0; i < len(s.visited) && step.Link < 0; i++ {
		from := s.visited[(len(s.visited)-i)%len(s.visited)]
		if links := s.linksBetween(from, step.Entity); len(links) > 0 {
			step.From, step.Link = from, links[0]
		}
	}
	return step
}
