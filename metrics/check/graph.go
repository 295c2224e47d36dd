package check

import (
	"slices"

	"kgaudit/jsonld/graph"
	"kgaudit/metrics/shape"
)

var graphChecks = []Check{{
	ID: "isolated-entity", Category: ofStructure, Severity: Warning,
	Pass: "Every entity has a link", Fail: "An entity has no link at all",
	When:    "An entity that is no hub links to nothing, and nothing links to it. Here and in the checks below, listings and utility pages are left alone.",
	Why:     "Only a search that names it can find it, and a walk that starts there ends there.",
	Advice:  "Link it to what its page refers to, and to its author, brand or parent.",
	applies: hasGraph, site: findIsolated,
}, {
	ID: "hub-reliance", Category: ofStructure, Severity: Warning,
	Pass: "Entities are linked by more than the site's hubs", Fail: "An entity is linked only to a hub",
	When:    "All links of a page's subject go to hubs: the site's own organisation or person, or a thing that over half of the pages repeat. In a source without pages, any entity counts, except a FAQ's question.",
	Why:     "Everything links to the publisher, so that link does not show a walk where to go next.",
	Advice:  "Link it to the topics, products, people and pages that it is really related to.",
	applies: hasGraph, site: findHubReliance,
}, {
	ID: "island", Category: ofStructure, Severity: Note,
	Pass: "The linked entities form one graph", Fail: "A group of entities is cut off from the rest",
	When:    "With hubs taken out, the entities of two or more pages link to one another and not to the largest group.",
	Why:     "A question that spans two groups cannot be answered by following links.",
	Advice:  "Add the links between the groups that the pages' text already makes.",
	applies: hasGraph, site: findIslands,
}, {
	ID: "dead-end", Category: ofStructure, Severity: Note,
	Pass: "A walk can go on from every page's subject", Fail: "A page's subject is a dead end",
	When:    "With hubs taken out, a page's subject has one neighbour. In a source without pages, the same entities count as for `hub-reliance`.",
	Why:     "A walk that arrives can only go back, so no question that needs a further step passes through it.",
	Advice:  "Link it to a second related thing, where there truly is one.",
	applies: hasGraph, site: findDeadEnds,
}, {
	ID: "nothing-to-read", Category: ofStructure, Severity: Note,
	Pass: "Every entity has something to read", Fail: "An entity has nothing to read",
	When:    "The markup gives an entity no fact beyond its name, address on the web and pictures, and no link or outside anchor to follow, and it is no hub, town or country. An organisation or person with no name counts too.",
	Why:     "A walk that reaches it finds nothing to answer with.",
	Advice:  "Add its name, a description and the facts that the site shows, or a sameAs that leads to them.",
	applies: hasGraph, site: findUnreadable,
}}

// hasGraph reports whether there are enough entities to expect links between them.
func hasGraph(p *pass) bool { return len(p.shape.Members) >= 3 }

// isFurniture reports whether an entity is no more than a listing or a utility
// page, such as a tag's archive or a cart, which nobody asks about.
func (p *pass) isFurniture(entity *graph.Entity) bool {
	return p.pages != nil && entity.Page != graph.NoPage && entity.IsA("WebPage") && !p.pages[entity.Page].IsContent
}

// reportMembers reports the faulty entities, hubs and furniture aside.
func (p *pass) reportMembers(isFaulty func(graph.EntityID) bool, complain func(graph.EntityID) string) {
	for _, e := range p.shape.Members {
		if entity := &p.Graph.Entities[e]; isFaulty(e) && !p.isFurniture(entity) {
			p.reportEntity(fault{at: ownSource(entity)}, entity, func() string { return complain(e) })
		}
	}
}

func findIsolated(p *pass) {
	p.reportMembers(
		func(e graph.EntityID) bool { return len(p.Graph.Edges(e)) == 0 },
		func(graph.EntityID) string { return "has no link to or from another entity." })
}

func findHubReliance(p *pass) {
	p.reportMembers(
		func(e graph.EntityID) bool {
			return p.shape.Degree(e) == 0 && len(p.Graph.Edges(e)) > 0 && p.standsAlone(e)
		},
		func(e graph.EntityID) string {
			var hubs []string
			for _, edge := range p.Graph.Edges(e) {
				addNew(&hubs, entityCalled(&p.Graph.Entities[edge.To]), maxValues)
			}
			return "is linked only to " + listOf(hubs, maxValues-1) + "."
		})
}

// standsAlone reports whether an entity is a topic in its own right, and not a part of a page.
func (p *pass) standsAlone(e graph.EntityID) bool {
	entity := &p.Graph.Entities[e]
	return entity.Page != graph.NoPage || p.pages == nil && !entity.IsA("Question")
}

func findIslands(p *pass) {
	for _, members := range p.shape.Groups[1:] {
		first := slices.IndexFunc(members, p.standsAlone)
		if first < 0 || !slices.ContainsFunc(members[first+1:], p.standsAlone) {
			continue
		}
		entity := &p.Graph.Entities[members[first]]
		p.reportEntity(fault{at: ownSource(entity)}, entity, func() string {
			return sentence("is in a group of %d entities with no link to the largest group, of %d.", len(members), len(p.shape.Groups[0]))
		})
	}
}

func findDeadEnds(p *pass) {
	p.reportMembers(
		func(e graph.EntityID) bool { return p.shape.Degree(e) == 1 && p.standsAlone(e) },
		func(e graph.EntityID) string {
			edges := p.Graph.Edges(e)
			only := edges[slices.IndexFunc(edges, func(edge graph.Edge) bool { return !p.Graph.Entities[edge.To].Hub })]
			return "has one neighbour, hubs aside: " + entityCalled(&p.Graph.Entities[only.To]) + "."
		})
}

// findUnreadable reads the full graph, as a recovered block may hold the facts.
func findUnreadable(p *pass) {
	for e := range p.full.Entities {
		entity := &p.full.Entities[e]
		leadsOn := func(edge graph.Edge) bool {
			return p.full.Links[edge.Link].From == graph.EntityID(e) && !p.full.Entities[edge.To].Hub
		}
		switch {
		case entity.Name == "" && (entity.IsA("Organization") || entity.IsA("Person")):
			for _, at := range entity.Sources {
				p.report(fault{key: "unnamed", at: at}, func() Occurrence {
					return p.locate(at, sentence("the markup gives this %s no name.", entity.Type()), entity.Type())
				})
			}
		case entity.Hub || isRegion(entity) || len(entity.Anchors) > 0 || shape.Readable(entity) || p.isFurniture(entity):
		case !slices.ContainsFunc(p.full.Edges(graph.EntityID(e)), leadsOn):
			p.reportEntity(fault{at: ownSource(entity)}, entity, func() string { return "has no description or other fact." })
		}
	}
}
