package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"kgaudit/crawl/render"
	"kgaudit/crawl/snapshot"
	"kgaudit/crawl/testenv"
	"kgaudit/explore"
	"kgaudit/jsonld/graph"
	"kgaudit/metrics/check"
)

// An awkwardSite is one of the small sites in testenv, with its right result.
type awkwardSite struct {
	name string
	// valid names the entities that a strict consumer gets, and recovered the others.
	valid, recovered []string
	// links holds every link between those.
	links []string
	// findings holds every finding but those of uninteresting checks, as "check page#block".
	findings []string
	also     func(*testing.T, audited, *graph.Graph)
}

// These checks are right to find that the sites' products have no prices and no links.
var uninteresting = []string{"required-property", "missing-id", "no-anchor", "isolated-entity", "hub-reliance", "nothing-to-read", "dead-end"}

var awkwardSites = []awkwardSite{{
	name: "comment-cdata-wrapper", recovered: []string{"Ash Glaze Jug", "Kiln Lane Pottery", "Salt Glaze Bowl"},
	links:    []string{"Ash Glaze Jug brand Kiln Lane Pottery", "Salt Glaze Bowl brand Kiln Lane Pottery"},
	findings: []string{"invalid-json /#0", "invalid-json /#1", "invalid-json /#2"},
}, {
	name: "raw-control-characters", recovered: []string{"Canvas Field Tent"}, findings: []string{"invalid-json /#0"},
	also: hasFacts("description Sleeps four. Poles included."),
}, {
	name: "trailing-comma", recovered: []string{"Harbour Rope Works"}, findings: []string{"invalid-json /#0"},
	also: hasFacts("knowsAbout Splicing", "knowsAbout Rigging"),
}, {
	name: "several-values-in-one-script", valid: []string{"Beech Dibber", "Soil Sieve"},
	recovered: []string{"Border Fork", "Border Spade", "Copper Trowel", "Draw Hoe", "Leaf Rake"},
	findings:  []string{"invalid-json /#0", "invalid-json /#1", "invalid-json /#2"},
}, {
	name: "html-entities", valid: []string{"Cod &amp; Chips Box", "Salt & Smoke"}, recovered: []string{"Oak Smoked Kipper"},
	findings: []string{"escaped-text /#1", "invalid-json /#2"},
	also:     hasFacts("slogan The coast’s own", "url https://example.com/?lang=en&region=north"),
}, {
	name: "type-attribute-spelling", valid: []string{"Amber Lamp", "Blue Lamp", "Coral Lamp", "Dove Lamp", "Ember Lamp"},
}, {
	name: "context-spellings", valid: []string{"Tea 1", "Tea 2", "Tea 3", "Tea 4", "Tea 5", "Tea 6", "Tea 7", "Tea 8"},
	findings: []string{"context-spelling /#2"},
	also: func(t *testing.T, a audited, _ *graph.Graph) {
		if len(a.Atlas.Types) != 1 {
			t.Errorf("the types are %v", a.Atlas.Types)
		}
	},
}, {
	name: "duplicate-keys", recovered: []string{"Fen Cycle Hire"}, findings: []string{"duplicate-key /#0"},
	also: func(t *testing.T, a audited, g *graph.Graph) {
		says(t, a, "duplicate-key", "keep only the last")
		if len(g.Entities[0].Anchors) != 2 {
			t.Errorf("sameAs is %v", g.Entities[0].Anchors)
		}
	},
}, {
	name: "relative-id", valid: []string{"Herringbone Blanket", "Moor Wool Mill", "Moor Wool Mill"},
	links:    []string{"Herringbone Blanket manufacturer Moor Wool Mill"},
	findings: []string{"cross-page-ref /blanket.html#0", "dangling-ref /blanket.html#0", "relative-id /#0 /about.html#0 /blanket.html#0", "split-id /about.html#0"},
	also: func(t *testing.T, a audited, _ *graph.Graph) {
		says(t, a, "split-id", "example.com/#org", "example.com/about.html#org", "likely")
		says(t, a, "dangling-ref", "brand", "example.com/blanket.html#org")
	},
}, {
	name: "base-href", valid: []string{"Folding Anchor", "Quay Chandlery"},
	links:    []string{"Folding Anchor brand Quay Chandlery"},
	findings: []string{"cross-page-ref /store/anchor.html#0", "relative-id /#0"},
	also: func(t *testing.T, _ audited, g *graph.Graph) {
		if g.Find(testenv.CaseOrigin+"/store/#shop") == graph.None {
			t.Error("the shop's id did not resolve against the base")
		}
	},
}, {
	name: "legacy-charset", valid: []string{"Crêperie du Marché", "Блины с мёдом"},
	also: hasFacts("priceRange €€", "slogan L’été à table"),
}, {
	name: "gzip-sitemap", valid: []string{"Dry Cider", "Orchard Press", "Still Perry"},
}, {
	name: "untidy-sitemap", valid: []string{"North Ridge Map", "Ridge Map Shop", "South Ridge Map"}, findings: []string{"sitemap-problem /sitemap.xml"},
	also: func(t *testing.T, a audited, _ *graph.Graph) {
		if len(a.Coverage.Outcomes) != 1 {
			t.Errorf("URLs other than the pages were asked for: %v", a.Coverage.Outcomes)
		}
	},
}, {
	name: "robots-groups-wildcards", valid: []string{"Dune Kites", "Open Day", "Tie Page"},
	also: func(t *testing.T, a audited, _ *graph.Graph) {
		// Three pages were read, and three more are closed to *.
		want := map[string]string{"GPTBot": "3+3 by line 6", "ClaudeBot": "3+3 by line 6", "OAI-SearchBot": "0+1 by line 0", "Bingbot": "0+3 by line 0"}
		for _, c := range a.Access.Crawlers {
			if got := fmt.Sprintf("%d+%d by line %d", c.Blocked, c.BlockedUnread, c.Line); got == want[c.Token] {
				delete(want, c.Token)
			}
		}
		if len(want) > 0 {
			t.Errorf("want %v blocked in %+v", want, a.Access.Crawlers)
		}
	},
}, {
	name: "graph-and-references", valid: []string{"Mill Street Bakery", "Mill Street Test Kitchen", "Rye Loaf"},
	links:    []string{"Rye Loaf author Mill Street Test Kitchen"},
	findings: []string{"cross-page-ref /#0", "dangling-ref /#0"},
	also: func(t *testing.T, a audited, g *graph.Graph) {
		// The fourth described thing, the WebSite, is scaffolding and no entity.
		says(t, a, "cross-page-ref", "publisher", "/about.html")
		says(t, a, "dangling-ref", "example.com/#rye")
		if types := g.Entities[g.Find(testenv.CaseOrigin+"/#loaf")].Types; !slices.Equal(types, []string{"Article", "Recipe"}) {
			t.Errorf("the loaf's types are %v", types)
		}
	},
}, {
	name: "js-injected", valid: []string{"Brook Canoes"}, findings: []string{"needs-javascript /"},
}, {
	name: "broken-block-beside-good", valid: []string{"Elm Joinery", "Elm Stool"}, links: []string{"Elm Stool brand Elm Joinery"},
	findings: []string{"invalid-json /#1", "invalid-json /#2", "invalid-json-ld /#3"},
}}

func hasFacts(want ...string) func(*testing.T, audited, *graph.Graph) {
	return func(t *testing.T, _ audited, g *graph.Graph) {
		var facts []string
		for _, entity := range g.Entities {
			for _, fact := range entity.Facts {
				facts = append(facts, fact.Path+" "+fact.Text)
			}
		}
		if slices.ContainsFunc(want, func(fact string) bool { return !slices.Contains(facts, fact) }) {
			t.Errorf("want %q among the facts %q", want, facts)
		}
	}
}

func says(t *testing.T, a audited, id string, texts ...string) {
	t.Helper()
	if !slices.ContainsFunc(a.Findings, func(f check.Finding) bool {
		return f.Check == id && !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(f.Message, text) })
	}) {
		t.Errorf("no finding of %s says %q", id, texts)
	}
}

func (site awkwardSite) verify(t *testing.T, a audited) {
	snap, err := snapshot.Load(a.dir)
	if err != nil {
		t.Fatal(err)
	}
	g := explore.Open(snap).Lenient().Graph
	var valid, all, links, findings []string
	for _, entity := range a.Atlas.Entities {
		valid = append(valid, entity.Name)
	}
	for _, entity := range g.Entities {
		all = append(all, entity.Name)
	}
	for _, link := range g.Links {
		links = append(links, g.Entities[link.From].Name+" "+link.Path+" "+g.Entities[link.To].Name)
	}
	for _, f := range a.Findings {
		// Over HTTP, a site of one page draws a note that it may have more.
		if f.Severity == check.Error || !slices.Contains(uninteresting, f.Check) && (f.Check != "one-page" || f.Severity != check.Note) {
			findings = append(findings, placesOf(t, f))
		}
	}
	same := func(what string, got, want []string) {
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Errorf("%s: got %q, want %q", what, got, want)
		}
	}
	same("valid entities", valid, site.valid)
	same("all entities", all, slices.Concat(site.valid, site.recovered))
	same("links", links, site.links)
	same("findings", findings, site.findings)
	if site.also != nil && !t.Failed() {
		site.also(t, a, g)
	}
}

func placesOf(t *testing.T, f check.Finding) string {
	text := f.Check
	for _, o := range f.Examples {
		if text += " " + strings.TrimPrefix(o.Page, testenv.CaseOrigin); o.Block != nil {
			text += fmt.Sprint("#", *o.Block)
		}
		if isBroken := strings.HasPrefix(f.Check, "invalid-") || f.Check == "duplicate-key"; isBroken != (f.Severity == check.Error) || isBroken && (o.Line == 0 || o.Column == 0) {
			t.Errorf("a broken block, and nothing else, must be an error with a position: %+v", f)
		}
	}
	return text
}

func TestAwkwardSites(t *testing.T) {
	if all, err := os.ReadDir(testenv.Case("")); err != nil || len(all) != len(awkwardSites) {
		t.Errorf("%d of %d sites are tested (%v)", len(awkwardSites), len(all), err)
	}
	for _, site := range awkwardSites {
		t.Run(site.name, func(t *testing.T) {
			t.Parallel()
			site.verify(t, audit(t, serve(t, staticHost(testenv.Case(site.name))), "--origin", testenv.CaseOrigin))
		})
	}
}

func TestScriptedMarkupIsLabelledWhenRendered(t *testing.T) {
	if _, err := render.Find(); err != nil {
		testenv.Missing(t, "Chromium")
	}
	a := audit(t, serve(t, staticHost(testenv.Case("js-injected"))), "--origin", testenv.CaseOrigin, "--render")
	awkwardSite{
		valid: []string{"Brook Canoes"}, recovered: []string{"Cedar Canoe"}, links: []string{"Cedar Canoe brand Brook Canoes"},
		findings: []string{"needs-javascript /#1"},
	}.verify(t, a)
	says(t, a, "needs-javascript", "Cedar Canoe")
}

func TestOnePageCrawlOfASiteWithLinksIsAWarning(t *testing.T) {
	root := writeFiles(t, map[string]string{"index.html": `<h1>Fen Tools</h1><p>See <a href="https://example.org/spades">our spades</a>.</p>`})
	a := audit(t, serve(t, staticHost(root)))
	if !slices.ContainsFunc(a.Findings, func(f check.Finding) bool { return f.Check == "one-page" && f.Severity == check.Warning }) {
		t.Errorf("the findings are %+v", a.Findings)
	}
}
