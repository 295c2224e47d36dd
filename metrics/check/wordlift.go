package check

import (
	"fmt"
	"slices"

	"kgaudit/crawl/snapshot"
	"kgaudit/jsonld/graph"
)

var wordLiftChecks = []Check{{
	ID: "only-in-wordlift", Category: ofAccess, Severity: Warning,
	Pass: "The pages publish all of the WordLift graph", Fail: "An entity is in the WordLift graph and on no page",
	When: "A site is audited with a WordLift key, and no page's markup has a named entity of that graph, by IRI, URL or name. " +
		"Where the crawl left pages unread, only entities whose own page was read count.",
	Why:     "An agent that reads the site, and has no key, never learns of it.",
	Advice:  "Put the entity's JSON-LD into the HTML of its page, or remove it from the graph if it is obsolete.",
	applies: hasWordLift, site: findOnlyInWordLift,
}, {
	ID: "not-in-wordlift", Category: ofAccess, Severity: Note,
	Pass: "The WordLift graph has all that the pages publish", Fail: "An entity is on a page and not in the WordLift graph",
	When:    "A site is audited with a WordLift key, and that graph lacks a named entity of the pages' markup, by IRI, URL and name.",
	Why:     "Search and agents that run on the WordLift graph cannot find it.",
	Advice:  "Import it into the graph, or stop the theme or plug-in that publishes it a second way.",
	applies: hasWordLift, site: findNotInWordLift,
}}

func hasWordLift(p *pass) bool { return hasPages(p) && p.options.WordLift != nil }

// recogniser returns a generous test for whether a graph has an entity: a doubt
// must not become a finding.
func recogniser(g *graph.Graph) func(*graph.Entity) bool {
	known := map[string]bool{}
	keys := func(entity *graph.Entity) []string {
		keys := []string{entity.IRI, "name " + graph.NameKey(entity.Name)}
		for _, alias := range entity.Aliases {
			keys = append(keys, "name "+graph.NameKey(alias))
		}
		for _, fact := range entity.Facts {
			if fact.Path == "url" {
				keys = append(keys, entity.Type()+" at "+graph.AddressKey(fact.Text))
			}
		}
		return keys
	}
	for e := range g.Entities {
		for _, key := range keys(&g.Entities[e]) {
			known[key] = true
		}
	}
	return func(entity *graph.Entity) bool {
		return entity.Name == "" || slices.ContainsFunc(keys(entity), func(key string) bool { return known[key] })
	}
}

func findOnlyInWordLift(p *pass) {
	onPages := recogniser(p.full)
	allRead := !slices.ContainsFunc(p.Snapshot.Visits, func(v snapshot.Visit) bool { return v.Outcome.NotChecked() })
	for e := range p.options.WordLift.Entities {
		entity := &p.options.WordLift.Entities[e]
		own := p.index.Find(entity.URL)
		if onPages(entity) || own == graph.NoPage && (!allRead || p.index.OnSite(entity.URL) && !p.index.Gone(entity.URL)) {
			continue
		}
		p.report(fault{at: onPage(own), value: entity.Name, quoted: true}, func() Occurrence {
			return Occurrence{Message: fmt.Sprintf("The WordLift graph has the %s %s, and no page's markup does.", entity.Type(), quote(entity.Name))}
		})
	}
}

func findNotInWordLift(p *pass) {
	inWordLift := recogniser(p.options.WordLift)
	for e := range p.full.Entities {
		// A page that is only a WebPage is nothing that a knowledge graph need hold.
		if entity := &p.full.Entities[e]; !inWordLift(entity) && !entity.IsA("WebPage") {
			p.reportEntity(fault{at: ownSource(entity)}, entity, func() string { return "is in the markup, and not in the WordLift graph." })
		}
	}
}
