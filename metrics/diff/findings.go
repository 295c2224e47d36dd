package diff

import (
	"fmt"
	"slices"

	"kgaudit/jsonld/graph"
	"kgaudit/metrics"
	"kgaudit/metrics/check"
	"kgaudit/metrics/shape"
)

// Describe says what the finding is and where, in a sentence.
func (f Finding) Describe() string {
	switch {
	case f.Pages == 0:
		return f.Title + "."
	case f.PagesBefore > 0 && f.PagesBefore != f.Pages:
		return fmt.Sprintf("%s (%s; %d before).", f.Title, inTemplate(f.Pages, f.Template), f.PagesBefore)
	}
	return fmt.Sprintf("%s (%s).", f.Title, inTemplate(f.Pages, f.Template))
}

// compareFindings checks the pages that both audits read. Between origins it
// leaves access alone, as staging is closed to crawlers on purpose.
func compareFindings(common *pair, rules check.Options, acrossOrigins, pagesMoved bool) Findings {
	run := func(v *version) ([]check.Finding, map[string]check.Finding) {
		findings, _, _ := check.Run(v.Site, shape.Of(v.Graph), rules)
		findings = slices.DeleteFunc(findings, func(f check.Finding) bool { return acrossOrigins && f.Category == "access" })
		byID := map[string]check.Finding{}
		for _, f := range findings {
			byID[f.ID] = f
		}
		return findings, byID
	}
	var before, after []check.Finding
	var stood, stands map[string]check.Finding
	both(func() { before, stood = run(common.before) }, func() { after, stands = run(common.after) })

	var sorted Findings
	for _, f := range after {
		was, found := stood[f.ID]
		// A page that moves takes its faults along to another template.
		if !found || f.Pages > was.Pages || !pagesMoved && reachesNewTemplate(was, f) {
			sorted.New = append(sorted.New, Finding{withNewExamples(was, f), was.Pages})
		} else {
			sorted.Remaining = append(sorted.Remaining, Finding{f, was.Pages})
		}
	}
	for _, f := range before {
		if _, found := stands[f.ID]; !found {
			sorted.Fixed = append(sorted.Fixed, Finding{f, f.Pages})
		}
	}
	return sorted
}

// addUnpaired sorts the later audit's findings that no common page has. An error
// that came with an added page is new, unless the site had it already.
func (sorted *Findings) addUnpaired(earlier, later *metrics.Result, pages *roster) {
	paired, stood := map[string]bool{}, map[string]bool{}
	for _, f := range slices.Concat(sorted.New, sorted.Remaining) {
		paired[f.ID] = true
	}
	for _, f := range earlier.Findings {
		stood[f.ID] = true
	}
	isOnAddedPage := func(o check.Occurrence) bool {
		page := pages.find(o.Page)
		return page != graph.NoPage && pages.fates[page] == absent
	}
	for _, f := range later.Findings {
		switch {
		case paired[f.ID]:
		case f.Severity == check.Error && !stood[f.ID] && slices.ContainsFunc(f.Examples, isOnAddedPage):
			sorted.New = append(sorted.New, Finding{Finding: f})
		default:
			sorted.Unpaired = append(sorted.Unpaired, Finding{Finding: f})
		}
	}
}

func hasTemplate(f check.Finding, template string) bool {
	return slices.ContainsFunc(f.Templates, func(t check.TemplateCount) bool { return t.Template == template })
}

func reachesNewTemplate(was, is check.Finding) bool {
	return slices.ContainsFunc(is.Templates, func(t check.TemplateCount) bool { return !hasTemplate(was, t.Template) })
}

// withNewExamples drops the examples that the earlier finding had too, if that leaves any.
func withNewExamples(was, is check.Finding) check.Finding {
	fresh := slices.DeleteFunc(slices.Clone(is.Examples), func(o check.Occurrence) bool {
		return slices.ContainsFunc(was.Examples, func(old check.Occurrence) bool { return old.Page == o.Page })
	})
	if len(fresh) > 0 {
		is.Examples = fresh
	}
	return is
}
