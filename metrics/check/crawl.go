package check

import (
	"cmp"
	"slices"

	"kgaudit/crawl/page"
	"kgaudit/crawl/snapshot"
	"kgaudit/jsonld"
	"kgaudit/jsonld/graph"
)

var crawlChecks = []Check{{
	ID: "sitemap-gone", Category: ofAccess, Severity: Warning,
	Pass: "Sitemaps list no missing page", Fail: "A sitemap lists pages that are gone",
	When:    "A URL in a sitemap answers 404 or 410, or has no file in the audited folder.",
	Why:     "Crawlers spend their visits on pages that do not exist.",
	Advice:  "Build the sitemap from the pages that are published, or redirect those that moved.",
	applies: hasSitemaps, site: findGoneEntries,
}, {
	ID: "sitemap-problem", Category: ofAccess, Severity: Warning,
	Pass: "Sitemaps are well formed", Fail: "A sitemap has a problem",
	When:    "A sitemap that robots.txt or an index names cannot be read, is not well-formed XML, has a relative address or has too many entries.",
	Why:     "A strict reader rejects the file, and misses any page that nothing links to.",
	Advice:  "Mend the file, or remove the line that names it.",
	applies: hasSitemaps, site: findSitemapProblems,
}, {
	ID: "one-page", Category: ofAccess, Severity: Warning,
	Pass: "The crawl got past its first page", Fail: "Only one page was read",
	When:    "A crawl found nothing to read beyond its first page, although no limit or list of URLs held it back. That is only a note if the page has text, and no link in it.",
	Why:     "If the site has more pages, the audit says nothing of them, and a crawler without JavaScript may not find them either.",
	Advice:  "Pass --origin if the links name another host, or --render if scripts write them. A site of one page can ignore this.",
	applies: func(p *pass) bool { return p.Snapshot.Kind == snapshot.Site }, site: findOnePage,
}, {
	ID: "not-checked", Category: ofAccess, Severity: Note,
	Pass: "Nothing was refused or past a limit", Fail: "A page or block was not checked",
	When:    "The server refused or failed to serve a page or robots.txt, or a page or block is past one of the audit's limits.",
	Why:     "Nothing is known of its markup, so it counts as neither broken nor missing.",
	Advice:  "Audit again, with a lower --rate if the server refused. The message names any limit that was passed.",
	applies: func(*pass) bool { return true }, page: findUnreadParts, site: findUnreadPages,
}}

func hasSitemaps(p *pass) bool {
	return slices.ContainsFunc(p.Snapshot.Sitemaps, func(s snapshot.Sitemap) bool { return s.Entries > 0 || s.Problem != "" })
}

func findGoneEntries(p *pass) {
	for _, visit := range p.Snapshot.Visits {
		if visit.InSitemap && visit.Outcome == snapshot.Gone {
			p.report(fault{at: nowhere}, func() Occurrence {
				verdict := sentence("answers %d", visit.Status)
				if p.Snapshot.Kind == snapshot.Folder {
					verdict = "has no file in the folder"
				} else if visit.Status < 400 {
					verdict = "is no page: " + visit.Detail
				}
				return Occurrence{Page: visit.URL, Message: sentence("A sitemap lists %s, which %s.", visit.URL, verdict)}
			})
		}
	}
}

func findSitemapProblems(p *pass) {
	for _, sitemap := range p.Snapshot.Sitemaps {
		if sitemap.Problem != "" {
			p.report(fault{at: nowhere}, func() Occurrence {
				return Occurrence{Page: sitemap.URL, Message: sentence("the sitemap %s has a problem: %s.", sitemap.URL, sitemap.Problem)}
			})
		}
	}
}

// findOnePage goes by the crawler's note, as only the crawler knows whether one page was asked for.
func findOnePage(p *pass) {
	for _, note := range p.Snapshot.Notes {
		if len(p.pages) != 1 || note != snapshot.OnePageNote {
			continue
		}
		f, passages := fault{at: onPage(0)}, p.pages[0].Passages
		if len(passages) > 0 && len(p.Snapshot.Visits) == 1 && !slices.ContainsFunc(passages, func(each page.Passage) bool { return len(each.Links) > 0 }) {
			f.severity = Note
		}
		p.report(f, func() Occurrence { return Occurrence{Message: note} })
	}
}

func findUnreadParts(p *pass, m *markup) {
	if m.Page.Unread != "" {
		p.report(fault{key: "limit", at: onPage(m.document)}, func() Occurrence { return Occurrence{Message: m.Page.Unread} })
	}
	m.problems(func(at graph.Source, problem jsonld.Problem) {
		p.report(fault{key: "limit", at: at}, func() Occurrence { return occurrenceOf(problem) })
	}, jsonld.OverLimit)
}

func findUnreadPages(p *pass) {
	if status := p.Snapshot.Robots.Status; isRefusal(status) {
		p.report(fault{key: "robots", at: nowhere}, func() Occurrence {
			return Occurrence{Page: p.Snapshot.Origin + "/robots.txt", Message: sentence("robots.txt answered %d, so what it tells AI crawlers was not checked.", status)}
		})
	}
	keys := map[snapshot.Outcome]string{snapshot.Refused: "server", snapshot.Failed: "server", snapshot.OverLimit: "limit"}
	for _, visit := range p.Snapshot.Visits {
		if key := keys[visit.Outcome]; key != "" {
			p.report(fault{key: key, at: nowhere}, func() Occurrence {
				return Occurrence{Page: visit.URL, File: visit.File, Message: sentence("%s was not checked: %s.", visit.URL, cmp.Or(visit.Detail, string(visit.Outcome)))}
			})
		}
	}
}
