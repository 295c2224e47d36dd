package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kgaudit/metrics/check"
	"kgaudit/metrics/diff"
	"kgaudit/metrics/gate"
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
