package diff

import (
	"fmt"
	"slices"

	"kgaudit/explore/question"
	"kgaudit/metrics"
)

// differences lists how the audits were not made alike, the decisive ways first.
func differences(before, after Side, pages *pairing) []Difference {
	var found []Difference
	note := func(name, format string, args ...any) *Difference {
		found = append(found, Difference{Name: name, Text: fmt.Sprintf(format, args...)})
		return &found[len(found)-1]
	}
	a, b := before.Result, after.Result
	switch was, is := a.Source.Kind, b.Source.Kind; {
	case was.HasPages() != is.HasPages():
		note("source", "One audit is of pages and the other of a graph without pages (%s, then %s). Audit the same source twice.", was, is).total = true
	case before.Site.Snapshot.Rendered != after.Site.Snapshot.Rendered:
		note("render", "Only one audit ran the pages' scripts. Give both --render, or neither.").total = true
	default:
		found = append(found, coverage(pages)...)
		if was != is {
			note("source", "The sources are of different kinds: %s, then %s.", was, is)
		}
	}
	if a.Source.Origin != b.Source.Origin && a.Source.Origin != "" && b.Source.Origin != "" {
		note("origin", "The origins differ. Addresses under %s are read as under %s, and rules for crawlers are not compared.", a.Source.Origin, b.Source.Origin)
	}
	if a.Version != b.Version {
		note("version", "The audits were made by kgaudit %s and %s. Both are measured again here, so figures may differ from their reports.", a.Version, b.Version)
	}
	if a.Settings.Hops != b.Settings.Hops {
		note("hops", "The audits allowed %d and %d hops. Both get %d here.", a.Settings.Hops, b.Settings.Hops, a.Settings.Hops)
	}
	if !slices.EqualFunc(a.Questions, b.Questions, func(x, y question.Question) bool { return x.ID == y.ID }) {
		note("questions", "The audits asked different questions. Both are asked the earlier one's here, so the later score may differ from its report's.")
	}
	for i := range found {
		found[i].Decisive = found[i].Decisive || found[i].total
	}
	slices.SortStableFunc(found, func(x, y Difference) int { return x.rank() - y.rank() })
	return found
}

func (d Difference) rank() int {
	if d.Decisive {
		return 0
	}
	return 1
}

func (r *roster) count(f fate) int {
	n := 0
	for _, each := range r.fates {
		if each == f {
			n++
		}
	}
	return n
}

func coverage(p *pairing) []Difference {
	var found []Difference
	note := func(decisive bool, format string, args ...any) {
		found = append(found, Difference{Name: "coverage", Text: fmt.Sprintf(format, args...), Decisive: decisive})
	}
	was, is, common := len(p.before.pages), len(p.after.pages), p.before.count(shared)
	if common == 0 && p.hasPages() || 4*common < min(was-p.before.count(unknown), is-p.after.count(unknown)) {
		noun := "pages"
		if !p.hasPages() {
			noun = "named entities"
		}
		note(true, "The audits have %d of their %d and %d %s in common, so they seem to be of different sites or parts.", common, was, is, noun)
		found[0].total = true
		return found
	}
	if !p.hasPages() {
		return nil
	}
	failed := 0
	for i, page := range p.before.pages {
		if v := p.after.visits[page.URL]; p.before.fates[i] == unknown && v != nil && v.Outcome.Unserved() {
			failed++
		}
	}
	if failed > 0 {
		note(metrics.IsOutage(failed, was), "The server refused or failed to serve %d of the earlier audit's %d pages. They are left out on both sides.", failed, was)
	}
	tooFew := 2*common < was
	if missed := p.before.count(unknown) - failed; missed > 0 {
		note(tooFew, "The later crawl did not reach %d of the earlier audit's %d pages. They are left out on both sides.", missed, was)
	}
	if gone := p.before.count(absent); gone > 0 {
		note(tooFew, "Of the earlier audit's %d pages, %d no longer exist. Questions about them are retired.", was, gone)
	}
	if tooFew && len(found) == 1 {
		found[0].Decisive = true
	}
	if missed := p.after.count(unknown); missed > 0 {
		note(2*missed > is, "The earlier crawl did not reach %d of the later audit's %d pages. They are left out on both sides.", missed, is)
	}
	if added := p.after.count(absent); added > 0 {
		note(false, "The later audit has %s that the earlier one lacks. Findings there count as neither new nor fixed.", plural(added, "page"))
	}
	return found
}
