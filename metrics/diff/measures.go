package diff

import (
	"fmt"
	"math"
	"strings"

	"kgaudit/explore"
	"kgaudit/explore/question"
	"kgaudit/metrics"
	"kgaudit/metrics/score"
	"kgaudit/metrics/shape"
	"kgaudit/metrics/stats"
)

// deciding returns what a measure counts if its clear change decides a verdict, and otherwise "".
func (m Measure) deciding() string {
	if m.Name == "answerability" {
		return "headline questions"
	}
	if kind, found := strings.CutSuffix(m.Name, "_answerability"); found && question.Kind(kind).InHeadline() {
		return kind + " questions"
	}
	return ""
}

// The way in which a measure improves.
const (
	rising  = 1.0
	falling = -1.0
)

func verdictOf(isClear bool, change *stats.Rate, good float64) Verdict {
	switch {
	case !isClear:
		return Same
	case change.Value*good > 0:
		return Better
	}
	return Worse
}

func excludesZero(r *stats.Rate) bool { return r.Low > 0 || r.High < 0 }

func (t *trials) measures(seed uint64) []Measure {
	passed := func(o *explore.Outcome) bool { return o.Passed }
	answerability := t.paired("answerability", rising, question.Kind.InHeadline, passed)
	measures := []Measure{t.score(seed, answerability), answerability}
	for _, kind := range question.Kinds {
		if !kind.HasAnswer() {
			continue
		}
		if m := t.paired(string(kind)+"_answerability", rising, func(k question.Kind) bool { return k == kind }, passed); m.Change != nil {
			measures = append(measures, m)
		}
	}
	return append(measures, t.paired("overreach", falling, question.Kind.CanOverreach, func(o *explore.Outcome) bool { return o.Overreach }))
}

// paired compares a share of questions. A change is clear when McNemar's exact
// test and the interval agree, which takes at least six questions turning one way.
func (t *trials) paired(name string, good float64, chosen func(question.Kind) bool, hit func(*explore.Outcome) bool) Measure {
	var before, after []bool
	for i, q := range t.later {
		if chosen(q.Kind) && q.aside == "" {
			before, after = append(before, hit(&t.before[i])), append(after, hit(&t.after[i]))
		}
	}
	isChosen := func(q question.Question) bool { return chosen(q.Kind) }
	m := Measure{
		Name: name, Unit: Share, Change: stats.PairedProportions(after, before),
		Before: score.Share(t.earlier, t.before, isChosen, hit), After: score.Share(t.earlier, t.after, isChosen, hit),
	}
	if m.Change != nil {
		const level = 0.05
		m.Verdict = verdictOf(stats.McNemar(after, before) < level && excludesZero(m.Change), m.Change, good)
	}
	return m
}

func exactly(value float64) *stats.Rate { return &stats.Rate{Value: value, Low: value, High: value} }

// score resamples the questions, each carrying its share of its kind's weight.
func (t *trials) score(seed uint64, answerability Measure) Measure {
	was, is := score.Of(t.pair.before.Site, t.earlier, t.before), score.Of(t.pair.after.Site, t.earlier, t.after)
	m := Measure{Name: "score", Unit: Points}
	if was.Value == nil || is.Value == nil {
		return m
	}
	var turns []float64
	for _, part := range is.Parts {
		for i, q := range t.later {
			if q.Kind != part.Kind || q.aside != "" || part.Rate == nil {
				continue
			}
			turn := 0.0
			if t.before[i].Passed != t.after[i].Passed {
				if turn = part.Weight / float64(part.Rate.N); t.before[i].Passed {
					turn = -turn
				}
			}
			turns = append(turns, turn)
		}
	}
	m.Before, m.After, m.Change = exactly(float64(*was.Value)), exactly(float64(*is.Value)), exactly(float64(*is.Value-*was.Value))
	spread := stats.Bootstrap(len(turns), seed, func(drawn []int) (sum float64) {
		for _, i := range drawn {
			sum += turns[i]
		}
		return sum
	})
	if m.Verdict = Same; spread != nil {
		m.Change.N, m.Change.Low, m.Change.High = spread.N, m.Change.Value+spread.Low-spread.Value, m.Change.Value+spread.High-spread.Value
		// A bootstrap is too sure of a handful of turns.
		m.Verdict = verdictOf(excludesZero(m.Change) && answerability.Verdict != Same, m.Change, rising)
	}
	return m
}

// compareStructure takes the measures that need no question.
func compareStructure(p *pair, seed uint64) []Measure {
	var was, is metrics.Metrics
	measure := func(v *version) metrics.Metrics { return metrics.MeasureGraph(v.Graph, shape.Of(v.Graph), seed) }
	both(func() { was = measure(p.before) }, func() { is = measure(p.after) })
	measures := []Measure{ofGraph("connectivity", rising, was.Connectivity, is.Connectivity), ofGraph("dead_ends", falling, was.DeadEnds, is.DeadEnds)}
	for hop := range shape.ReachHops {
		measures = append(measures, ofGraph(fmt.Sprint("hop_reach_", hop+1), rising, was.ReachWithin(hop+1), is.ReachWithin(hop+1)))
	}
	count := func(name string, was, is int) Measure {
		return Measure{Name: name, Unit: Count, Exact: true, Before: exactly(float64(was)), After: exactly(float64(is)), Change: exactly(float64(is - was))}
	}
	return append(measures, count("entities", was.Entities, is.Entities), count("links", was.Links, is.Links))
}

// ofGraph compares a share of entities. Where a large graph was sampled, the two
// samples are not the same entities, so their errors add.
func ofGraph(name string, good float64, was, is *stats.Rate) Measure {
	m := Measure{Name: name, Unit: Share, Before: was, After: is}
	if was == nil || is == nil {
		return m
	}
	change, margin := is.Value-was.Value, math.Hypot(was.High-was.Low, is.High-is.Low)/2
	m.Change, m.Exact = &stats.Rate{Value: change, N: is.N, Low: change - margin, High: change + margin}, margin == 0
	// Adding or removing any page moves a share a little.
	const leastChange = 0.01
	m.Verdict = verdictOf(excludesZero(m.Change) && math.Abs(change) >= leastChange, m.Change, good)
	return m
}
