package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"kgaudit/explore/question"
	"kgaudit/metrics/check"
	"kgaudit/metrics/diff"
	"kgaudit/metrics/gate"
	"kgaudit/metrics/stats"
)

// Verdict returns a run's comparison and gates for a terminal, each followed by a blank line.
func Verdict(run Run) string {
	var t terminal
	if c := run.Comparison; c != nil {
		t.line("Verdict: " + string(c.Verdict))
		if words := whatIfWords(c); words != "" {
			t.line("What if: " + words)
		}
		for _, d := range c.Differences {
			if c.Verdict != diff.NotComparable || !d.Decisive {
				t.line("Note: " + d.Text)
			}
		}
		t.reasons(c.Reasons, "  ")
		if len(c.Measures) > 0 {
			t.line("")
			for _, m := range mainMeasures(c) {
				t.line(fmt.Sprintf("  %-13s %6s → %-6s %s", m.Title, m.Was, m.Is, m.Words()))
			}
			t.line("  " + questionWords(c) + ".")
			t.line("  " + findingWords(c) + ".")
		}
		t.line("")
	}
	for _, g := range run.Gates {
		t.line(fmt.Sprintf("Gate %s: %s. %s", g.Outcome, strings.TrimRight(g.Name, "?."), g.Message))
		if !run.repeatsVerdict(g) {
			t.reasons(g.Reasons, "  ")
		}
	}
	if len(run.Gates) > 0 {
		t.line("")
	}
	return t.String()
}

// whatIfWords says which side of a comparison, if any, is not the site as published.
func whatIfWords(c *diff.Comparison) string {
	switch {
	case c.Before.WhatIf && c.After.WhatIf:
		return "Both sides have markup that was not published."
	case c.Before.WhatIf:
		return "The earlier side has markup that was not published."
	case c.After.WhatIf:
		return "The later side has markup that is not published yet."
	}
	return ""
}

// repeatsVerdict reports whether a gate's reasons are those of the comparison.
func (run Run) repeatsVerdict(g gate.Result) bool {
	return run.Comparison != nil && slices.EqualFunc(g.Reasons, run.Comparison.Reasons, func(a, b diff.Reason) bool { return a.Text == b.Text })
}

const mostReasons = 10

func (t *terminal) reasons(reasons []diff.Reason, indent string) {
	for _, reason := range first(reasons, mostReasons) {
		t.line(indent + reason.Text)
		for _, o := range first(reason.Examples, 1) {
			t.line(indent + "  " + strings.TrimSpace(whereabouts(o)+" "+o.Message))
		}
	}
	if more := len(reasons) - mostReasons; more > 0 {
		t.line(indent + "And " + number(more) + " more.")
	}
}

// whereabouts writes an occurrence's place as file:line, or else by its page.
func whereabouts(o check.Occurrence) string {
	switch {
	case o.Line > 0 && o.File != "":
		return fmt.Sprintf("%s:%d", o.File, o.Line)
	case o.Line > 0 && o.Page != "":
		return fmt.Sprintf("%s (line %d)", o.Page, o.Line)
	}
	return cmp.Or(o.File, o.Page)
}

func questionWords(c *diff.Comparison) string {
	q := &c.Questions
	return fmt.Sprintf("Questions: %s on both sides, %d gained, %d lost, %d set aside", number(q.Paired), len(q.Gained), len(q.Lost), len(q.SetAside))
}

func findingWords(c *diff.Comparison) string {
	return fmt.Sprintf("Findings: %d fixed, %d new, %d remaining", len(c.Findings.Fixed), len(c.Findings.New), len(c.Findings.Remaining))
}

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
