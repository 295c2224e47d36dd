package question

import (
	"slices"
	"strings"

	"kgaudit/jsonld/graph"
)

// A route leads from a subject to a value: the entities on the way, and the value.
type route struct {
	entities []graph.EntityID
	text     string
}

// routesOn finds a fact of a page's subject or, failing that, of the one thing
// that the subject is about, such as the product in a review.
func (v *View) routesOn(page int32, property string) []route {
	subject := v.subjects[page]
	if routes := routesTo(v.Graph, subject, property); len(routes) > 0 || slices.Contains(article.asked, property) {
		return routes
	}
	for _, path := range []string{"itemReviewed", "mainEntity", "about"} {
		if topics := follow(v.Graph, subject, path); len(topics) == 1 {
			if topic := topics[0].entities[len(topics[0].entities)-1]; !v.Graph.Entities[topic].Hub {
				return routesTo(v.Graph, topic, property)
			}
		}
	}
	return nil
}

// routesTo finds every value that the graph has for a fact.
func routesTo(g *graph.Graph, subject graph.EntityID, property string) []route {
	routes := follow(g, subject, property)
	for _, path := range facts[property].paths {
		routes = append(routes, follow(g, subject, path)...)
	}
	return routes
}

// follow finds the values at a path, which may cross links. A path that starts
// with ^ is one link walked backwards.
func follow(g *graph.Graph, from graph.EntityID, path string) []route {
	var routes []route
	for _, f := range g.Entities[from].Facts {
		if within(f.Path, path) && !strings.HasSuffix(f.Path, ".url") {
			routes = append(routes, route{[]graph.EntityID{from}, f.Text})
		}
	}
	forward, backward := strings.CutPrefix(path, "^")
	for _, edge := range g.Edges(from) {
		link := g.Links[edge.Link]
		if (link.From != from) != backward {
			continue
		}
		if name := g.Entities[edge.To].Name; link.Path == forward && name != "" {
			routes = append(routes, route{[]graph.EntityID{from, edge.To}, name})
		} else if link.Path != forward && within(forward, link.Path) {
			for _, rest := range follow(g, edge.To, forward[len(link.Path)+1:]) {
				routes = append(routes, route{append([]graph.EntityID{from}, rest.entities...), rest.text})
			}
		}
	}
	return routes
}

// within reports whether a path is the given one, or goes on from it.
func within(path, start string) bool {
	return strings.HasPrefix(path, start) && (len(path) == len(start) || path[len(start)] == '.')
}
