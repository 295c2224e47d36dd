package views

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/inert"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/store"
)

// CardSize is the most bytes that a sense card takes.
const CardSize = 600

const (
	cardTypes      = 5
	cardProperties = 8
	// cardSample is about how many nodes of a type are looked at.
	cardSample = 200
	cardLegend = "Bare names take the prefix schema:. a>B links to a B; a[b] holds a value with b."
)

// dull properties say little of what can be asked.
var dull = []string{"rdf:type", "url", "image", "logo", "thumbnailUrl", "mainEntityOfPage", "inLanguage", "potentialAction", "breadcrumb", "rdfs:isDefinedBy"}

// Card is the sense card: the site's main types, each with its commonest
// properties. Every name on it is read from a statement, so a query that uses
// one finds something.
func (v *Views) Card() string {
	type line struct {
		head         string
		spare, shown []string
	}
	var lines []line
	room := CardSize - len(cardLegend)
	for _, c := range v.statistics().Types {
		nodes := match(v.published(), 0, rdfType, fullIRI(c.Value))
		head := fmt.Sprintf("%s (%d):", cardName(fullIRI(c.Value)), c.Count)
		if len(nodes) == 0 || len(lines) == cardTypes || len(head) > room/4 {
			continue
		}
		var subjects []rdf.ID
		for i := 0; i < len(nodes); i += len(nodes)/cardSample + 1 {
			subjects = append(subjects, nodes[i].Subject)
		}
		lines = append(lines, line{head: head, spare: v.outline(subjects)})
		room -= len(head) + len("\n")
	}
	if len(lines) == 0 {
		return "The markup describes no typed entity."
	}
	// Each type takes a property in turn, so that the first cannot fill the card.
	for round := range cardProperties {
		for i := range lines {
			if l := &lines[i]; round < len(l.spare) && len(l.spare[round])+len(", ") <= room {
				l.shown = append(l.shown, " "+l.spare[round])
				room -= len(l.spare[round]) + len(", ")
			}
		}
	}
	var card strings.Builder
	for _, l := range lines {
		card.WriteString(l.head + strings.Join(l.shown, ",") + "\n")
	}
	return card.String() + cardLegend
}

func cardName(term rdf.Term) string {
	if short := prefixed(term.Value); short != term.Value {
		return inert.Line(strings.TrimPrefix(short, "schema:"))
	}
	return inert.Line("<" + term.Value + ">")
}

// outline lists the nodes' properties, each with the type that it links to or the parts of its value.
func (v *Views) outline(nodes []rdf.ID) []string {
	data := v.published()
	names, values := properties(data, nodes)
	for i, name := range names {
		targets := map[string]int{}
		var parts []rdf.ID
		for _, value := range values[name] {
			if _, isEntity := v.layers[0].byNode()[value]; !isEntity {
				parts = append(parts, value)
				continue
			}
			for _, typed := range match(data, value, rdfType, rdf.Term{}) {
				targets[cardName(data.Term(typed.Object))]++
			}
		}
		if len(targets) > 0 {
			names[i] += ">" + mostFirst(targets)[0].Value
		} else if inner, _ := properties(data, parts); len(inner) > 0 {
			names[i] += "[" + strings.Join(inner[:min(len(inner), 2)], " ") + "]"
		}
	}
	return names
}

// properties orders the nodes' properties by how many have them, and gives each one's first value on each node.
// Of equally common ones the shortest comes first, which is as a rule the plainest: price before priceValidUntil.
func properties(data *store.Store, nodes []rdf.ID) ([]string, map[string][]rdf.ID) {
	var names []string
	values := map[string][]rdf.ID{}
	for _, node := range nodes {
		var last rdf.ID
		for _, q := range data.Match(node, 0, 0) {
			if q.Predicate == last {
				continue
			}
			last = q.Predicate
			if name := cardName(data.Term(q.Predicate)); !slices.Contains(dull, name) {
				if values[name] = append(values[name], q.Object); len(values[name]) == 1 {
					names = append(names, name)
				}
			}
		}
	}
	slices.SortFunc(names, func(a, b string) int {
		return cmp.Or(len(values[b])-len(values[a]), len(a)-len(b), strings.Compare(a, b))
	})
	return names[:min(len(names), cardProperties)], values
}

// Summary gives the graph's size and its best linked entities in a line or two.
func (v *Views) Summary() string {
	s, g := v.statistics(), v.site.Graph
	summary := fmt.Sprintf("%d entities of %d types, %d links, %d statements.", s.Entities, s.TotalTypes, s.Links, s.Statements)
	if len(v.mounted) > 0 {
		summary += fmt.Sprintf(" Mounted files: %d.", len(v.mounted))
	}
	var best []graph.EntityID
	for e := range graph.EntityID(len(g.Entities)) {
		if len(g.Edges(e)) > 0 && g.Entities[e].Name != "" && len(g.Entities[e].Name) <= 40 {
			best = append(best, e)
			slices.SortStableFunc(best, func(a, b graph.EntityID) int { return len(g.Edges(b)) - len(g.Edges(a)) })
			best = best[:min(len(best), 3)]
		}
	}
	var names []string
	for _, e := range best {
		names = append(names, fmt.Sprintf("%q", g.Entities[e].Name))
	}
	if len(names) > 0 {
		summary += " Most linked: " + strings.Join(names, ", ") + "."
	}
	return summary
}
