package diff

import (
	"slices"

	"kgaudit/crawl/page"
	"kgaudit/crawl/snapshot"
	"kgaudit/explore"
	"kgaudit/explore/content"
	"kgaudit/jsonld/graph"
)

// fate is what the other audit knows of a page.
type fate uint8

const (
	// unknown pages were not reached there.
	unknown fate = iota
	// absent pages do not exist there.
	absent
	shared
)

// A roster is one side's pages. In a source without pages, they are its named entities.
type roster struct {
	*explore.Site
	pages  []content.Page
	visits map[string]*snapshot.Visit
	// other holds each page's index on the other side, or graph.NoPage.
	other []int32
	fates []fate
}

func newRoster(site *explore.Site) *roster {
	r := &roster{Site: site, pages: site.Content().Pages, visits: make(map[string]*snapshot.Visit, len(site.Snapshot.Visits))}
	r.other, r.fates = slices.Repeat([]int32{graph.NoPage}, len(r.pages)), make([]fate, len(r.pages))
	for i, visit := range site.Snapshot.Visits {
		r.visits[visit.URL] = &site.Snapshot.Visits[i]
	}
	return r
}

func (r *roster) find(address string) int32 { return r.Content().Index.Find(address) }

// A pairing says which page of one site is which page of the other.
type pairing struct{ before, after *roster }

func (p *pairing) hasPages() bool { return p.before.Snapshot.Kind.HasPages() }

func pairPages(beforeSite, afterSite *explore.Site) *pairing {
	p := &pairing{}
	both(func() { p.before = newRoster(beforeSite) }, func() { p.after = newRoster(afterSite) })
	before, after := p.before, p.after
	join := func(i, j int32) {
		bothFree := i != graph.NoPage && j != graph.NoPage && before.other[i] == graph.NoPage && after.other[j] == graph.NoPage
		if bothFree && (!p.hasPages() || alike(&before.pages[i], &after.pages[j])) {
			before.other[i], after.other[j], before.fates[i], after.fates[j] = j, i, shared, shared
		}
	}
	// A page's own address comes first, so that one merged into it counts as removed.
	for i, page := range before.pages {
		if j := after.find(page.URL); j != graph.NoPage && after.pages[j].URL == page.URL {
			join(int32(i), j)
		}
	}
	for i, page := range before.pages {
		join(int32(i), after.find(page.URL))
	}
	// A crawl meets no redirect from an address that nothing links to any more.
	type heading struct{ subject, summary string }
	unpaired := map[heading]int32{}
	for i, page := range before.pages {
		if before.fates[i] != shared && page.Distinct && page.Subject != "" {
			unpaired[heading{page.Subject, page.Summary}] = int32(i)
		}
	}
	for j, page := range after.pages {
		join(before.find(page.URL), int32(j))
		if i, found := unpaired[heading{page.Subject, page.Summary}]; found && page.Distinct {
			join(i, int32(j))
		}
	}
	// A crawl that met no obstacle would have found a page that is new. It says
	// nothing of an old page that is no longer linked.
	before.settleFates(after, after.Snapshot.Kind != snapshot.Site)
	after.settleFates(before, !slices.ContainsFunc(before.Snapshot.Visits, func(v snapshot.Visit) bool { return v.Outcome == snapshot.Unvisited }))
	return p
}

// alike tells an edited page from another page, or an error message, at its address.
func alike(a, b *content.Page) bool {
	if a.Subject == b.Subject || a.Title == b.Title && a.Title != "" || a.Summary == b.Summary && a.Summary != "" {
		return true
	}
	texts := map[string]bool{}
	for _, passage := range b.Passages {
		texts[passage.Text] = true
	}
	kept, all := 0, 0
	for _, passage := range a.Own {
		if passage.Role == page.Heading1 {
			continue
		}
		if all += len(passage.Text); texts[passage.Text] {
			kept += len(passage.Text)
		}
	}
	return 3*kept >= all
}

func (r *roster) settleFates(other *roster, unmentionedIsAbsent bool) {
	for i, page := range r.pages {
		if r.fates[i] == shared {
			continue
		}
		visit := other.visits[page.URL]
		if visit != nil && other.visits[visit.Target] != nil {
			visit = other.visits[visit.Target]
		}
		if visit == nil && unmentionedIsAbsent || visit != nil && !visit.Outcome.NotChecked() {
			r.fates[i] = absent
		}
	}
}

func (p *pairing) summary() Pages {
	var s Pages
	if !p.hasPages() || !p.after.Snapshot.Kind.HasPages() {
		return s
	}
	for i, page := range p.before.pages {
		switch p.before.fates[i] {
		case absent:
			s.Removed.add(page.URL)
		case unknown:
			s.NotReached.add(page.URL)
		case shared:
			s.Shared++
			if to := p.after.pages[p.before.other[i]].URL; to != page.URL {
				s.Moved.add(Move{page.URL, to})
			}
		}
	}
	for j, page := range p.after.pages {
		switch p.after.fates[j] {
		case absent:
			s.Added.add(page.URL)
		case unknown:
			s.NewlyReached.add(page.URL)
		}
	}
	return s
}

// narrow returns both sites with only the pages of some fates. Neither then
// knows anything of the other pages, not even that they are gone.
func (p *pairing) narrow(keep func(fate) bool) *pair {
	if !p.hasPages() {
		return newPair(p, p.before.Site, p.after.Site)
	}
	hidden := map[string]bool{}
	for _, r := range []*roster{p.before, p.after} {
		for i, page := range r.pages {
			if !keep(r.fates[i]) {
				hidden[page.URL] = true
			}
		}
	}
	narrowed := func(r, other *roster) *explore.Site {
		snap := *r.Snapshot
		snap.Visits = slices.DeleteFunc(slices.Clone(snap.Visits), func(v snapshot.Visit) bool {
			if i := r.find(v.URL); i != graph.NoPage && v.Outcome != snapshot.Gone {
				return !keep(r.fates[i])
			}
			theirs := other.visits[v.URL]
			return hidden[v.URL] || v.Outcome == snapshot.Gone && theirs != nil && theirs.Outcome.NotChecked()
		})
		if len(snap.Visits) == len(r.Snapshot.Visits) {
			return r.Site
		}
		return reopen(r.Site, snap, func(i int, page *page.Page) *page.Page {
			if keep(r.fates[i]) {
				return page
			}
			return nil
		})
	}
	var before, after *explore.Site
	both(func() { before = narrowed(p.before, p.after) }, func() { after = narrowed(p.after, p.before) })
	return newPair(p, before, after)
}
