// Package gate decides whether an audit passes the limits that a CI job sets.
package gate

import (
	"cmp"
	"fmt"
	"slices"

	"kgaudit/explore/question"
	"kgaudit/explore/walk"
	"kgaudit/metrics"
	"kgaudit/metrics/check"
	"kgaudit/metrics/diff"
)

// Rules are the gates that a user asked for. Pinned questions need no asking.
type Rules struct {
	// FailUnder is the lowest score that passes. Zero sets no gate.
	FailUnder    float64
	OnRegression bool
	// OnNew is the mildest severity of new finding that fails, or empty.
	OnNew   check.Severity
	Budgets []Budget
}

// NeedsBaseline reports whether a gate can only be judged on a comparison.
func (r Rules) NeedsBaseline() bool { return r.OnRegression || r.OnNew != "" }

// Outcome is how a gate came out.
type Outcome string

// The outcomes. Undecided is neither a pass nor a failure: too little was read to tell.
const (
	Passed    Outcome = "passed"
	Failed    Outcome = "failed"
	Undecided Outcome = "undecided"
)

// Result is one gate, judged.
type Result struct {
	Name    string  `json:"name"`
	Outcome Outcome `json:"outcome"`
	Message string  `json:"message"`
	// Reasons say what changed and where.
	Reasons []diff.Reason `json:"reasons,omitempty"`
}

// Results are all the gates of a run.
type Results []Result

// Outcome is Failed if any gate is, else Undecided if any is, else Passed.
func (results Results) Outcome() Outcome {
	for _, outcome := range []Outcome{Failed, Undecided} {
		if slices.ContainsFunc(results, func(r Result) bool { return r.Outcome == outcome }) {
			return outcome
		}
	}
	return Passed
}

// Judge applies the rules. Without a comparison, the gates that need one are left out.
func Judge(rules Rules, r *metrics.Result, c *diff.Comparison) Results {
	var results Results
	budgets := rules.Budgets
	if rules.FailUnder > 0 {
		budgets = append([]Budget{{Measure: "score", Operator: ">=", Limit: rules.FailUnder}}, budgets...)
	}
	for _, budget := range budgets {
		results = append(results, budget.judge(r, c))
	}
	results = append(results, pinned(r, c)...)
	// These are figures of the whole site, so an outage can sway them either way.
	if r.Coverage.HadOutage() {
		for i := range results {
			results[i].Outcome, results[i].Reasons = Undecided, nil
			results[i].Message = fmt.Sprintf("The server refused or failed to serve %d pages, beside %d read. Run again, or --exclude pages that are closed on purpose.", r.Coverage.Unserved(), r.Coverage.Pages)
		}
	}
	if c != nil && rules.OnRegression {
		results = append(results, regression(c))
	}
	if c != nil && rules.OnNew != "" {
		results = append(results, newFindings(c, rules.OnNew))
	}
	return results
}

func notComparable(name string, c *diff.Comparison) Result {
	return Result{name, Undecided, "The audits cannot be compared.", c.Reasons}
}

func regression(c *diff.Comparison) Result {
	const name = "no regression"
	switch c.Verdict {
	case diff.Worse:
		return Result{name, Failed, "The site is worse than its baseline.", c.Reasons}
	case diff.NotComparable:
		return notComparable(name, c)
	}
	return Result{Name: name, Outcome: Passed, Message: "The site is no worse than its baseline."}
}

func newFindings(c *diff.Comparison, mildest check.Severity) Result {
	result := Result{Name: "no new " + string(mildest), Outcome: Passed, Message: "The pages that both audits read have no such new finding."}
	for _, f := range c.Findings.New {
		if f.Ignored == "" && f.Severity.Rank() <= mildest.Rank() {
			result.Reasons = append(result.Reasons, diff.Reason{Text: "New " + string(f.Severity) + ": " + f.Describe(), Examples: f.Examples})
		}
	}
	if len(result.Reasons) > 0 {
		result.Outcome, result.Message = Failed, fmt.Sprintf("Findings that are new or have spread: %d.", len(result.Reasons))
	} else if c.Verdict == diff.NotComparable {
		return notComparable(result.Name, c)
	}
	return result
}

// pinned makes a gate of each pinned question: the comparison's, which can say
// what changed, or else the audit's own.
func pinned(r *metrics.Result, c *diff.Comparison) Results {
	var asked []diff.Asked
	if c != nil {
		asked = c.Questions.Pinned
	}
	if len(asked) == 0 {
		isPinned := map[string]bool{}
		for _, q := range r.Questions {
			isPinned[q.ID] = q.Pinned
		}
		for _, probe := range r.Probes {
			if probe.Mode == walk.Guided && isPinned[probe.ID] {
				asked = append(asked, diff.Asked{Question: probe.Question, After: probe})
			}
		}
	}
	var results Results
	for _, q := range asked {
		result := Result{Name: "pinned: " + q.Question, Outcome: Failed, Message: cmp.Or(q.After.Why, "It is still answered.")}
		switch {
		case q.After.Passed:
			result.Outcome = Passed
		case q.After.Cause == question.NotChecked:
			result.Outcome = Undecided
		case q.Cause != "":
			result.Reasons = []diff.Reason{q.Reason()}
		}
		results = append(results, result)
	}
	return results
}
