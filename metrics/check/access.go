package check

import (
	"path"
	"slices"
	"strings"

	"kgaudit/crawl/page"
	"kgaudit/crawl/snapshot"
	"kgaudit/jsonld/graph"
)

var accessChecks = []Check{{
	ID: "crawler-blocked", Category: ofAccess, Severity: Warning,
	Pass: "robots.txt admits AI search crawlers", Fail: "robots.txt shuts out an AI crawler that brings citations",
	When:    "robots.txt closes a content page, or one that a sitemap lists, to a search crawler (a warning) or to one that fetches for a user (a note). Opting out of training is never a finding.",
	Why:     "An assistant cannot cite a page that its search crawler may not read, however good the markup.",
	Advice:  "If this is not deliberate, remove the line or give the crawler a group of its own. Training crawlers can stay blocked.",
	applies: func(p *pass) bool { return p.access != nil }, site: findBlockedCrawlers,
}, {
	ID: "noindex", Category: ofAccess, Severity: Warning,
	Pass: "No page asks to be left out of search", Fail: "A page asks to be left out of search",
	When:    "A robots meta tag or `X-Robots-Tag` header says `noindex` or `none`, to all crawlers or to a search crawler. That is a warning for the home page or a page that a sitemap lists, and otherwise a note.",
	Why:     "Search engines drop the page, and the AI features built on them cannot cite it.",
	Advice:  "Remove the rule if the page should be found. Otherwise leave the page out of the sitemap.",
	applies: hasPages, site: findNoIndex,
}, {
	ID: "nosnippet", Category: ofAccess, Severity: Warning,
	Pass: "Pages allow snippets", Fail: "A page forbids snippets",
	When:    "A page that may be indexed says `nosnippet` or `max-snippet:0`, to all crawlers or to a search crawler.",
	Why:     "Google then keeps its text out of AI Overviews and AI Mode too.",
	Advice:  "If only a part must not be quoted, remove the rule and put data-nosnippet on that part.",
	applies: hasPages, site: findNoSnippet,
}, {
	ID: "needs-javascript", Category: ofAccess, Severity: Warning,
	Pass: "No sign that markup needs JavaScript", Fail: "Markup needs JavaScript",
	When:    "With `--render`, a block exists only after scripts have run (a warning). Without it, a script in the page seems to write JSON-LD, or the page is empty but for its scripts (a note).",
	Why:     "Google runs scripts, but a crawler that reads only the HTML never sees this markup.",
	Advice:  "Write the markup into the HTML on the server. To see what scripts add, audit with --render.",
	applies: hasPages, page: findScriptedMarkup,
}, {
	ID: "wordlift-script", Category: ofAccess, Severity: Warning,
	Pass: "Pages that load WordLift have JSON-LD in their HTML", Fail: "A page loads WordLift and has no JSON-LD in its HTML",
	When: "A page loads WordLift's script and has no JSON-LD before scripts run.",
	Why:  "The script adds the markup in the browser, so the site has a graph that crawlers without JavaScript do not see.",
	Advice: "Have the server put WordLift's JSON-LD into the page. " +
		"Until then, audit with --render, or audit the graph itself with: kgaudit audit wordlift.",
	applies: func(p *pass) bool {
		return slices.ContainsFunc(p.Snapshot.Pages, func(each *page.Page) bool { return each.LoadsWordLift })
	},
	page: findWordLiftScript,
}}

func findBlockedCrawlers(p *pass) {
	for _, purpose := range []string{forSearch, forUser} {
		for _, c := range p.closed {
			var tokens []string
			for _, crawler := range c.crawlers {
				if crawler.Purpose == purpose {
					tokens = append(tokens, crawler.Token)
				}
			}
			if len(tokens) > 0 {
				p.reportClosure(c, purpose, listOf(tokens, maxValues))
			}
		}
	}
}

func (p *pass) reportClosure(c closure, purpose, tokens string) {
	for _, i := range c.visits {
		visit, f := p.Snapshot.Visits[i], fault{key: purpose, at: nowhere, value: tokens}
		if purpose == forUser {
			f.severity = Note
		}
		if visit.Outcome == snapshot.Read {
			f.at = onPage(p.index.Find(visit.URL))
		}
		if d := f.at.Document; !visit.InSitemap && (d == graph.NoPage || !p.pages[d].IsContent && !p.pages[d].IsHome) {
			continue
		}
		p.report(f, func() Occurrence {
			o := Occurrence{
				Page: p.Snapshot.Origin + "/robots.txt", Line: c.line.Number, Column: 1, Excerpt: c.line.Text,
				Message: sentence("Line %d of robots.txt closes %s to %s (%s).", c.line.Number, visit.URL, tokens, purpose),
			}
			if p.Snapshot.Kind == snapshot.Folder {
				o.File = "robots.txt"
			}
			return o
		})
	}
}

// directive returns the first of a page's robots values that gives one of the
// rules to all crawlers or to a search crawler, or "".
func directive(values []string, rules ...string) string {
	for _, value := range values {
		applies := true
		for rule := range strings.SplitSeq(strings.ToLower(value), ",") {
			// A colon ends either an agent's name or that of a rule with a value.
			if agent, rest, found := strings.Cut(rule, ":"); found && !takesValue(strings.TrimSpace(agent)) {
				rule, applies = rest, slices.ContainsFunc(crawlers, func(c Crawler) bool {
					return c.Purpose == forSearch && strings.EqualFold(c.Token, strings.TrimSpace(agent))
				})
			}
			// Rules are often set apart by spaces, which may also follow a colon.
			given := strings.Fields(strings.ReplaceAll(strings.Join(strings.Fields(rule), " "), ": ", ":"))
			if applies && slices.ContainsFunc(given, func(word string) bool { return slices.Contains(rules, word) }) {
				return value
			}
		}
	}
	return ""
}

// takesValue also knows the rest of a date that a comma has cut in two.
func takesValue(name string) bool {
	return strings.HasPrefix(name, "max-") || name == "unavailable_after" || strings.Contains(name, " ")
}

func findNoIndex(p *pass) {
	for _, visit := range p.Snapshot.Visits {
		document := p.index.Find(visit.URL)
		if visit.Outcome != snapshot.Read || document == graph.NoPage {
			continue
		}
		c := &p.pages[document]
		value := directive(c.Robots, "noindex", "none")
		if value == "" {
			continue
		}
		f, message := fault{at: onPage(document)}, "is in a sitemap, yet says noindex."
		if c.IsHome {
			message = "is the home page, yet says noindex."
		} else if !visit.InSitemap {
			if strings.TrimSuffix(path.Base(c.URL), ".html") == "404" {
				continue
			}
			f.key, f.severity, message = "unlisted", Note, "says noindex."
		}
		p.report(f, func() Occurrence { return Occurrence{Message: "The page " + c.URL + " " + message, Excerpt: value} })
	}
}

func findNoSnippet(p *pass) {
	for i := range p.pages {
		c := &p.pages[i]
		if value := directive(c.Robots, "nosnippet", "max-snippet:0"); value != "" && directive(c.Robots, "noindex", "none") == "" {
			p.report(fault{at: onPage(int32(i))}, func() Occurrence {
				return Occurrence{Message: "The page " + c.URL + " forbids snippets of its text.", Excerpt: value}
			})
		}
	}
}

func findScriptedMarkup(p *pass, m *markup) {
	if (m.Page.ScriptsAddMarkup || m.Page.IsShell) && !p.Snapshot.Rendered {
		p.report(fault{at: onPage(m.document), severity: Note}, func() Occurrence {
			if !m.Page.ScriptsAddMarkup {
				return Occurrence{Message: "The page is empty until its scripts run, and they may add markup. Pass --render to read it."}
			}
			return Occurrence{Message: "A script in the page seems to add JSON-LD, which this audit did not see. Pass --render to read it."}
		})
	}
	for b, source := range m.Page.Blocks {
		if !source.Rendered {
			continue
		}
		at := graph.Source{Document: m.document, Block: int32(b)}
		p.report(fault{at: at}, func() Occurrence {
			what := "a block"
			if roots := m.Blocks[b].Roots; len(roots) > 0 && m.item(roots[0]) != nil {
				what = m.item(roots[0]).called()
			}
			// The block has no place in the HTML as served.
			o := p.locate(at, "Only a browser that runs scripts sees "+what+".")
			o.Line, o.Column = 0, 0
			return o
		})
	}
}

func findWordLiftScript(p *pass, m *markup) {
	if m.Page.LoadsWordLift && !slices.ContainsFunc(m.Page.Blocks, func(b page.Block) bool { return b.Syntax == page.JSONLD && !b.Rendered }) {
		p.report(fault{at: onPage(m.document)}, func() Occurrence {
			return Occurrence{Message: "The page " + m.Page.URL + " loads WordLift's script, and its HTML has no JSON-LD."}
		})
	}
}
