package diff

import (
	"fmt"
	"slices"
	"sync"

	"kgaudit/explore"
	"kgaudit/metrics"
	"kgaudit/metrics/check"
)

// Side is an audit with the site that it was made of.
type Side struct {
	Result *metrics.Result
	Site   *explore.Site
}

func (s Side) audit() Audit {
	r := s.Result
	return Audit{Source: r.Source, Version: r.Version, Score: r.Score, Pages: r.Coverage.Pages, WhatIf: r.Published != nil}
}

func both(first, second func()) {
	var group sync.WaitGroup
	group.Go(first)
	second()
	group.Wait()
}

// Compare judges both sides afresh, by this version's walker and by the same
// rules, so that only the sites differ.
//
// It looks at three extents. Pages are paired on the whole sites. Questions and
// measures leave out the pages that one crawl knows nothing of. Markup and
// findings also leave out the pages that were added or removed, but for a new error.
func Compare(before, after Side, rules check.Options) *Comparison {
	c := &Comparison{Format: Format, Before: before.audit(), After: after.audit()}
	pages := pairPages(onOneOrigin(before, after))
	c.Pages, c.Differences = pages.summary(), differences(before, after, pages)
	if !slices.ContainsFunc(c.Differences, func(d Difference) bool { return d.total }) {
		c.compare(before.Result, after.Result, pages, rules)
	}
	c.decide()
	return c
}

func (c *Comparison) compare(before, after *metrics.Result, pages *pairing, rules check.Options) {
	known := pages.narrow(func(f fate) bool { return f != unknown })
	common := known
	if c.Pages.Added.Count+c.Pages.Removed.Count > 0 && pages.hasPages() {
		common = pages.narrow(func(f fate) bool { return f == shared })
	}
	var structure []Measure
	both(func() {
		c.Findings = compareFindings(common, rules, before.Source.Origin != after.Source.Origin, c.Pages.Moved.Count > 0)
		c.Findings.addUnpaired(before, after, pages.after)
		structure = compareStructure(known, before.Settings.Seed)
		c.Entities.Removed, c.Links.Removed = known.forward().unmatched()
		c.Entities.Added, c.Links.Added = known.backward().unmatched()
	}, func() {
		markup := common.withScripts()
		lost, gained := findLosses(markup.forward(), lossWords), findLosses(markup.backward(), gainWords)
		trials := ask(before, after, pages, known)
		c.Questions = trials.sort(lost, gained)
		c.Measures, c.Regressions, c.Improvements = trials.measures(before.Settings.Seed), lost.changes(), gained.changes()
	})
	c.Measures = append(c.Measures, structure...)
}

// decide sets the verdict. A loss on the pages that both audits read stands
// even where too little was read to vouch for the rest.
func (c *Comparison) decide() {
	var doubts []Reason
	for _, d := range c.Differences {
		if d.Decisive {
			doubts = append(doubts, Reason{Text: d.Text})
		}
	}
	losses := c.reasons(Worse, c.Regressions, c.Findings.New, "New error")
	gains := c.reasons(Better, c.Improvements, c.Findings.Fixed, "Error fixed")
	switch {
	case len(losses) > 0:
		c.Verdict, c.Reasons = Worse, losses
	case len(doubts) > 0:
		c.Verdict, c.Reasons = NotComparable, doubts
	case len(gains) > 0:
		c.Verdict, c.Reasons = Better, gains
	default:
		c.Verdict, c.Reasons = Same, []Reason{{Text: "No clear change in the answers, no new error, and no markup lost."}}
	}
}

func (c *Comparison) reasons(way Verdict, changes []Change, findings []Finding, label string) []Reason {
	var reasons []Reason
	// The whole headline speaks first, and a single kind only if that is unclear.
	for _, m := range c.Measures {
		if noun := m.deciding(); noun != "" && m.Verdict == way {
			hits := func(value float64) float64 { return value * float64(m.Change.N) }
			reasons = append(reasons, Reason{Text: fmt.Sprintf("Answers to the same %d %s went from %.0f to %.0f.", m.Change.N, noun, hits(m.Before.Value), hits(m.After.Value))})
			break
		}
	}
	first := func(examples []check.Occurrence) []check.Occurrence { return examples[:min(len(examples), 3)] }
	for _, change := range changes {
		reasons = append(reasons, Reason{change.Summary, first(change.Examples)})
	}
	for _, f := range findings {
		if f.Severity == check.Error && f.Ignored == "" {
			reasons = append(reasons, Reason{label + ": " + f.Describe(), first(f.Examples)})
		}
	}
	return reasons
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func quoted(text string) string { return "“" + text + "”" }

// inTemplate says where, as in "12 pages in /blog/*".
func inTemplate(pages int, template string) string {
	if template == "" || template == check.WholeSite {
		return plural(pages, "page")
	}
	return plural(pages, "page") + " in " + template
}
