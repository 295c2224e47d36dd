package report

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"kgaudit/explore/question"
	"kgaudit/metrics/diff"
	"kgaudit/metrics/stats"
)

// comparedMeasure is a measure in a reader's words.
type comparedMeasure struct {
	diff.Measure
	Title, Was, Is string
	// Delta is the change, and Range its interval or "exact".
	Delta, Range string
	Tone         tone
}

func verdictTone(verdict diff.Verdict) tone {
	return cmp.Or(map[diff.Verdict]tone{diff.Better: good, diff.Worse: poor, diff.NotComparable: fair}[verdict], neutral)
}

func newComparedMeasure(m diff.Measure) comparedMeasure {
	words := spaced(m.Name)
	c := comparedMeasure{Measure: m, Title: strings.ToUpper(words[:1]) + words[1:], Tone: verdictTone(m.Verdict)}
	if kind, found := strings.CutSuffix(m.Name, "_answerability"); found {
		c.Title = question.Kind(kind).Traits().Title
	} else if hops, found := strings.CutPrefix(m.Name, "hop_reach_"); found {
		c.Title = "Reach within " + plural(int(hops[0]-'0'), "hop")
	}
	value := func(r *stats.Rate) string {
		if r == nil || m.Unit == diff.Share {
			return share(r)
		}
		return number(int(r.Value))
	}
	c.Was, c.Is, c.Delta = value(m.Before), value(m.After), notApplicable
	if m.Change == nil {
		return c
	}
	delta := func(change float64) string {
		if m.Unit == diff.Share {
			change *= 100
		}
		return signed(int(math.Round(change)))
	}
	c.Delta = delta(m.Change.Value)
	if c.Range = "exact"; !m.Exact {
		c.Range = delta(m.Change.Low) + " to " + delta(m.Change.High)
	}
	return c
}

// Judgement is the measure's verdict in words, if it has one.
func (m comparedMeasure) Judgement() string {
	if m.Verdict == diff.Same {
		return "no clear change"
	}
	return string(m.Verdict)
}

// Words gives the change with its interval and verdict.
func (m comparedMeasure) Words() string {
	switch {
	case m.Change == nil:
		return ""
	case m.Unit == diff.Count:
		return m.Delta
	}
	return fmt.Sprintf("%s (%s), %s", m.Delta, m.Range, m.Judgement())
}

// mainMeasures leaves out the measures by kind and by hop.
func mainMeasures(c *diff.Comparison) []comparedMeasure {
	var main []comparedMeasure
	for _, m := range c.Measures {
		if !strings.HasSuffix(m.Name, "_answerability") && !strings.HasPrefix(m.Name, "hop_reach_") {
			main = append(main, newComparedMeasure(m))
		}
	}
	return main
}

func verdictWords(verdict diff.Verdict) string {
	return map[diff.Verdict]string{
		diff.Better: "Better than before", diff.Worse: "Worse than before", diff.Same: "No clear change", diff.NotComparable: "Not comparable",
	}[verdict]
}
