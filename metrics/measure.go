package metrics

import (
	"cmp"
	"math"
	"slices"

	"kgaudit/explore"
	"kgaudit/explore/question"
	"kgaudit/explore/walk"
	"kgaudit/jsonld/graph"
	"kgaudit/metrics/score"
	"kgaudit/metrics/shape"
	"kgaudit/metrics/stats"
)

// MeasureGraph takes the measures that need no question.
func MeasureGraph(g *graph.Graph, s *shape.Shape, seed uint64) Metrics {
	m := Metrics{Entities: len(g.Entities), Links: len(g.Links), Hubs: []Hub{}, LargestGroups: []int{}, HopReach: s.Reach(seed)}
	for e := range g.Entities {
		entity := &g.Entities[e]
		if len(entity.Nodes) > 1 {
			m.InferredMerges++
		}
		if entity.Hub {
			m.Hubs = append(m.Hubs, Hub{entity.IRI, entity.Label(), entity.Type(), len(g.Edges(graph.EntityID(e)))})
		}
	}
	slices.SortStableFunc(m.Hubs, func(a, b Hub) int { return cmp.Compare(b.Links, a.Links) })
	for i, group := range s.Groups {
		if len(group) == 1 {
			m.Isolated++
		} else if i > 0 {
			m.Islands++
		}
		if i < 10 {
			m.LargestGroups = append(m.LargestGroups, len(group))
		}
	}
	if len(s.Groups) > 0 {
		m.Connectivity = stats.Exact(len(s.Groups[0]), len(s.Members))
	}
	m.measureDegrees(s)
	causes := map[shape.DeadEnd]int{}
	for _, e := range s.Members {
		causes[s.DeadEnds[e]]++
	}
	m.DeadEnds = stats.Exact(len(s.Members)-causes[""], len(s.Members))
	for _, cause := range shape.DeadEndCauses {
		m.DeadEndCauses = append(m.DeadEndCauses, Count{string(cause), causes[cause]})
	}
	return m
}

func (m *Metrics) measureDegrees(s *shape.Shape) {
	m.Degrees = []Count{{Label: "0"}, {Label: "1"}, {Label: "2"}, {Label: "3-5"}, {Label: "6-10"}, {Label: "11+"}}
	tops, total := []int{0, 1, 2, 5, 10}, 0
	for _, e := range s.Members {
		bucket, _ := slices.BinarySearch(tops, s.Degree(e))
		m.Degrees[bucket].Count++
		total += s.Degree(e)
	}
	m.MeanDegree = float64(total) / float64(max(1, len(s.Members)))
}

func inHeadline(q question.Question) bool { return q.Kind.InHeadline() }

func canOverreach(q question.Question) bool { return q.Kind.CanOverreach() }

// measureProbes adds the measures that come from the guided outcomes.
func (m *Metrics) measureProbes(questions []question.Question, outcomes []explore.Outcome) {
	guided := measureMode(walk.Guided, questions, outcomes)
	m.Answerability, m.Overreach = guided.Answerability, guided.Overreach
	m.ProbesAtDeadEnds = score.Share(questions, outcomes, inHeadline, func(o *explore.Outcome) bool { return o.Stop == walk.DeadEnd })
	for hops := range shape.ReachHops + 1 {
		m.AnswerabilityByHop = append(m.AnswerabilityByHop, score.PassRate(questions, outcomes, func(q question.Question) bool {
			return q.Kind.InHeadline() && q.Hops() == hops
		}))
	}
	causes := map[string]int{}
	var impressions, passedImpressions float64
	for i, q := range questions {
		if o := outcomes[i]; q.Kind.InHeadline() && !o.Passed && o.Cause.Counts() {
			causes[string(o.Cause)]++
		}
		if impressions += q.Impressions; outcomes[i].Passed {
			passedImpressions += q.Impressions
		}
	}
	if m.FailureCauses = mostFirst(causes); impressions > 0 {
		m.OwnByImpressions = new(passedImpressions / impressions)
	}
}

// measureMode sums up one mode's outcomes.
func measureMode(mode walk.Mode, questions []question.Question, outcomes []explore.Outcome) Mode {
	m := Mode{
		Mode:          mode,
		Answerability: score.PassRate(questions, outcomes, inHeadline),
		Overreach:     score.Share(questions, outcomes, canOverreach, func(o *explore.Outcome) bool { return o.Overreach }),
		Abstentions:   score.Share(questions, outcomes, canOverreach, func(o *explore.Outcome) bool { return o.Stop != walk.Answered }),
		ByKind:        map[question.Kind]*stats.Rate{},
	}
	for _, kind := range question.Kinds {
		m.ByKind[kind] = score.PassRate(questions, outcomes, func(q question.Question) bool { return q.Kind == kind })
	}
	read := 0
	for _, outcome := range outcomes {
		read += len(outcome.Evidence)
	}
	m.MeanEntities = float64(read) / float64(max(1, len(outcomes)))
	return m
}

// NewProbe spells an outcome out, so that it can be read without its graph.
func NewProbe(g *graph.Graph, q question.Question, mode walk.Mode, o *explore.Outcome) Probe {
	p := Probe{
		ID: q.ID, Question: q.Text, Kind: q.Kind, Mode: mode, Stop: o.Stop, Grade: o.Grade, Answer: o.Answer.Text,
		Confidence: math.Round(100*o.Confidence) / 100, Note: o.Note, Path: []Step{}, Evidence: []Evidence{},
	}
	for _, step := range o.Steps {
		entity := &g.Entities[step.Entity]
		s := Step{IRI: entity.IRI, Name: entity.Label(), Type: entity.Type(), By: "search"}
		if step.Link >= 0 {
			link := g.Links[step.Link]
			s.By, s.Property, s.Backwards = "link", link.Path, link.To != step.Entity
			s.From = slices.IndexFunc(o.Steps, func(earlier walk.Step) bool { return earlier.Entity == step.From })
		}
		p.Path = append(p.Path, s)
	}
	for _, packet := range o.Evidence {
		entity := &g.Entities[packet.Entity]
		evidence := Evidence{IRI: entity.IRI, URL: entity.URL, Name: entity.Label(), Facts: []string{}}
		for _, fact := range packet.Facts {
			evidence.Facts = append(evidence.Facts, fact.Path+": "+fact.Text)
		}
		p.Evidence = append(p.Evidence, evidence)
	}
	return p
}
