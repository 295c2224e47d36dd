package report

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"kgaudit/metrics"
	"kgaudit/metrics/check"
)

// findingSet is the findings, worst first, and the checks that found nothing.
type findingSet struct {
	Checks                  []*failedCheck
	Ignored                 []check.Finding
	Passed, NotApplicable   []check.Status
	Errors, Warnings, Notes int
	LeftOut                 int
}

// failedCheck gathers the findings that share a title, one for each template.
type failedCheck struct {
	// Finding is the worst of them.
	check.Finding
	Findings []check.Finding
	// Occurrences sums their counts.
	Occurrences int
}

// worstFirst orders findings by severity, and then by the pages that they touch.
func worstFirst(findings []check.Finding) []check.Finding {
	return slices.SortedStableFunc(slices.Values(findings), func(a, b check.Finding) int {
		return cmp.Or(cmp.Compare(a.Severity.Rank(), b.Severity.Rank()), cmp.Compare(b.Pages, a.Pages))
	})
}

func newFindingSet(r *metrics.Result, room int) findingSet {
	const mostExamples = 5
	var set findingSet
	tallies := map[check.Severity]int{}
	groups := map[[3]string]*failedCheck{}
	for i, finding := range worstFirst(r.Findings) {
		finding.Examples = first(finding.Examples, mostExamples)
		if finding.Ignored == "" {
			tallies[finding.Severity]++
		}
		switch key := [3]string{finding.Check, finding.Title, string(finding.Severity)}; {
		case i >= room:
			set.LeftOut++
		case finding.Ignored != "":
			set.Ignored = append(set.Ignored, finding)
		default:
			if groups[key] == nil {
				groups[key] = &failedCheck{Finding: finding}
				set.Checks = append(set.Checks, groups[key])
			}
			groups[key].Findings = append(groups[key].Findings, finding)
			groups[key].Occurrences += finding.Count
		}
	}
	set.Errors, set.Warnings, set.Notes = tallies[check.Error], tallies[check.Warning], tallies[check.Note]
	for _, status := range r.Checks {
		switch status.Outcome {
		case check.Passed:
			set.Passed = append(set.Passed, status)
		case check.NotApplicable:
			set.NotApplicable = append(set.NotApplicable, status)
		}
	}
	return set
}

// Examples shows a finding's first occurrence and folds the others away. None
// repeats what has just been said.
func (*failedCheck) Examples(f check.Finding) template.HTML {
	var html strings.Builder
	for i, o := range f.Examples {
		if i == 1 {
			html.WriteString("<details><summary>" + plural(len(f.Examples)-1, "more example") + "</summary>")
		}
		html.WriteString(`<div class="occurrence">` + string(pageLink(cmp.Or(o.Page, o.File))) + " <small>" + place(o) + "</small>")
		if !strings.HasPrefix(f.Message, o.Message) {
			html.WriteString("<p>" + escape(400, o.Message) + "</p>")
		}
		if o.Excerpt != "" && (i == 0 || o.Excerpt != f.Examples[i-1].Excerpt) {
			html.WriteString("<pre>" + escape(400, o.Excerpt) + "</pre>")
		}
		html.WriteString("</div>")
	}
	if len(f.Examples) > 1 {
		html.WriteString("</details>")
	}
	return template.HTML(html.String())
}

// place says where in its page an occurrence stands.
func place(o check.Occurrence) string {
	var parts []string
	if o.Block != nil {
		parts = append(parts, fmt.Sprintf("block %d", *o.Block+1))
	}
	if o.Line > 0 {
		parts = append(parts, fmt.Sprintf("line %d", o.Line))
	}
	if o.Column > 0 {
		parts = append(parts, fmt.Sprintf("column %d", o.Column))
	}
	return strings.Join(parts, ", ")
}
