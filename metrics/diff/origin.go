package diff

import (
	"slices"
	"strings"

	"kgaudit/crawl/page"
	"kgaudit/crawl/snapshot"
	"kgaudit/explore"
	"kgaudit/jsonld"
)

// A mover rewrites the addresses under one origin to another.
type mover struct{ replacer *strings.Replacer }

func newMover(from, to string) mover {
	from, to = strings.TrimSuffix(from, "/"), strings.TrimSuffix(to, "/")
	if from == to || from == "" || to == "" {
		return mover{}
	}
	// One origin may be a folder of the other, and the longer must match first.
	origins := []string{from, to}
	slices.SortFunc(origins, func(a, b string) int { return len(b) - len(a) })
	escaped := func(origin string) string { return strings.ReplaceAll(origin, "/", `\/`) }
	var pairs []string
	for _, origin := range origins {
		for _, end := range []string{"/", `\`, `"`, "#", "?"} {
			pairs = append(pairs, origin+end, to+end, escaped(origin)+end, escaped(to)+end)
		}
	}
	return mover{strings.NewReplacer(pairs...)}
}

// move takes an address, or JSON that holds addresses.
func (m mover) move(text string) string {
	if m.replacer == nil {
		return text
	}
	return strings.TrimSuffix(m.replacer.Replace(text+`"`), `"`)
}

func (m mover) movePage(original *page.Page) *page.Page {
	p := *original
	p.URL, p.Base, p.Canonical = m.move(p.URL), m.move(p.Base), m.move(p.Canonical)
	p.Blocks, p.Passages = slices.Clone(p.Blocks), slices.Clone(p.Passages)
	for i := range p.Blocks {
		p.Blocks[i].Text = m.move(p.Blocks[i].Text)
	}
	for i := range p.Passages {
		links := slices.Clone(p.Passages[i].Links)
		for j := range links {
			links[j].URL = m.move(links[j].URL)
		}
		p.Passages[i].Links = links
	}
	return &p
}

func (m mover) moveSite(site *explore.Site) *explore.Site {
	snap := *site.Snapshot
	snap.Origin, snap.Visits = m.move(snap.Origin), slices.Clone(snap.Visits)
	for i, visit := range snap.Visits {
		snap.Visits[i].URL, snap.Visits[i].Target = m.move(visit.URL), m.move(visit.Target)
	}
	return reopen(site, snap, func(_ int, p *page.Page) *page.Page { return m.movePage(p) })
}

// onOneOrigin moves the earlier site to the later one's origin. Staging's markup
// often names production, so the later site's markup is moved too.
func onOneOrigin(before, after Side) (_, _ *explore.Site) {
	m := newMover(before.Site.Snapshot.Origin, after.Site.Snapshot.Origin)
	if m.replacer == nil || !before.Site.Snapshot.Kind.HasPages() || !after.Site.Snapshot.Kind.HasPages() {
		return before.Site, after.Site
	}
	namesOther := func(d jsonld.Document) bool {
		return slices.ContainsFunc(d.Page.Blocks, func(b page.Block) bool { return m.move(b.Text) != b.Text })
	}
	both(func() { before.Site = m.moveSite(before.Site) }, func() {
		if slices.ContainsFunc(after.Site.Dataset.Documents, namesOther) {
			after.Site = m.moveSite(after.Site)
		}
	})
	return before.Site, after.Site
}

// reopen reads a site again under another snapshot, with each page passed
// through edit, which drops one by returning nil. What a what-if added stays.
func reopen(site *explore.Site, snap snapshot.Snapshot, edit func(int, *page.Page) *page.Page) *explore.Site {
	documents := site.Dataset.Documents
	pages, added := documents[:len(snap.Pages)], documents[len(snap.Pages):]
	snap.Pages = nil
	for i, document := range pages {
		if p := edit(i, document.Page); p != nil {
			snap.Pages = append(snap.Pages, p)
		}
	}
	reopened := explore.Open(&snap)
	if len(added) == 0 {
		return reopened
	}
	var patches []jsonld.Patch
	for _, document := range added {
		patches = append(patches, jsonld.Patch{Replaces: -1, JSONLD: document.Page.Blocks[0].Text})
	}
	// Only a patch that names a page can fail.
	reopened, _ = reopened.With(patches)
	return reopened
}
