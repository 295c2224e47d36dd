package fix

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"kgaudit/explore"
	"kgaudit/explore/content"
	"kgaudit/jsonld"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/vocab"
)

var identifyThings = &kind{
	id:    "identify-things",
	title: "Give people and organisations one identity",
	why: "A bare name leads nowhere, and an organisation that has no @id is a new one on every page " +
		"to a reader that does not guess.",
	how: "Give the organisation one @id in every template, and write an author, brand or publisher as a node, not as a string.",
	draft: func(s *sheet) {
		for i, block := range s.document.Blocks {
			if block.Status != jsonld.Valid || !slices.ContainsFunc(block.Quads, s.agents.isVague) {
				continue
			}
			if edited := s.open(i); edited != nil && s.agents.identify(edited) {
				s.replace(edited)
			}
		}
	},
}

// roles are the properties whose value should be a person or an organisation.
var roles = []string{"author", "creator", "publisher", "brand", "manufacturer", "organizer", "provider"}

// agents are the people and organisations in a site's markup.
type agents struct {
	terms *rdf.Dictionary
	// names holds nil for a name that several bear.
	names map[string]*graph.Entity
	// ids holds a new id for each organisation that pages repeat without one.
	ids map[*graph.Entity]string
	// unidentified holds the nodes of those organisations.
	unidentified map[rdf.ID]bool
	roles        []rdf.ID
	published    *graph.Graph
}

func findAgents(site *explore.Site, g *graph.Graph) agents {
	const minRepeats = 3
	a := agents{
		terms: site.Dataset.Terms, names: map[string]*graph.Entity{}, ids: map[*graph.Entity]string{},
		unidentified: map[rdf.ID]bool{}, published: site.Graph,
	}
	for _, role := range roles {
		a.roles = append(a.roles, a.terms.Lookup(rdf.NewIRI(rdf.Schema+role)))
	}
	var identified []string
	for i := range g.Entities {
		if e := &g.Entities[i]; e.Name != "" && (e.IsA("Person") || e.IsA("Organization")) {
			key := graph.NameKey(e.Name)
			if e.Hub && e.HasID() {
				identified = append(identified, key)
			}
			if _, taken := a.names[key]; taken {
				e = nil
			}
			a.names[key] = e
		}
	}
	for key, e := range a.names {
		// A shorter name for an organisation that has an id must not get a second one.
		if slices.ContainsFunc(identified, func(other string) bool { return strings.Contains(other, key) || strings.Contains(key, other) }) {
			continue
		}
		// Namesakes among people and branches are too common to be given one id.
		if e == nil || e.HasID() || len(e.Sources) < minRepeats || !e.IsA("Organization") || !e.Hub && e.IsA("LocalBusiness") {
			continue
		}
		if id := strings.TrimSuffix(site.Snapshot.Origin, "/") + "/#organization-" + url.PathEscape(key); a.terms.Lookup(rdf.NewIRI(id)) == 0 {
			a.ids[e] = id
			for _, n := range e.Nodes {
				a.unidentified[n] = true
			}
		}
	}
	return a
}

func (a agents) byName(name string) *graph.Entity {
	return a.names[graph.NameKey(jsonld.Display(name))]
}

// isVague reports whether a statement is one that identify may improve.
func (a agents) isVague(q rdf.Quad) bool {
	return a.unidentified[q.Subject] || slices.Contains(a.roles, q.Predicate) && a.terms.Term(q.Object).Kind == rdf.Literal
}

// identify puts ids on repeated organisations and nodes in the place of bare
// names. It reports whether it changed the script.
func (a agents) identify(edited *script) (changed bool) {
	for _, n := range slices.Collect(edited.nodes) {
		if e := a.byName(n.text("name")); a.ids[e] != "" && n.describes(e) {
			n.set(property{"@id", text(a.ids[e])})
			changed = true
		}
		for _, role := range roles {
			name := n.text(role)
			if name == "" || a.byName(name) == nil && (role != "author" || !isFullName(name)) {
				continue
			}
			if e := a.byName(name); e == nil || slices.ContainsFunc(vocab.Range(role), e.IsA) {
				n.set(property{role, a.named(name)})
				changed = true
			}
		}
	}
	return changed
}

// named returns a node for whoever bears a name: the site's own, if it has one.
func (a agents) named(name string) value {
	typ, id := "Person", ""
	if isCollective(name) {
		typ = "Organization"
	}
	if e := a.byName(name); e != nil {
		if name, id = e.Name, a.ids[e]; a.published.Find(e.IRI) != graph.None && e.HasID() {
			id = e.IRI
		}
		// A narrower type, such as Restaurant, would have to repeat its required properties.
		if typ = "Person"; e.IsA("Organization") {
			typ = "Organization"
		}
	}
	return object(property{"@type", text(typ)}, property{"@id", text(id)}, property{"name", text(name)})
}

// isFullName reports whether a text is one name of two to four capitalised words.
func isFullName(name string) bool {
	words := strings.Fields(name)
	return len(words) >= 2 && len(words) <= 4 && !content.ContainsAny(name, ",", "@", "/", "Theme", "Admin") &&
		!slices.ContainsFunc(words, func(word string) bool { return !unicode.IsUpper([]rune(word)[0]) })
}

func isCollective(name string) bool {
	return slices.ContainsFunc(strings.Fields(strings.ToLower(name)), func(word string) bool {
		return slices.Contains([]string{
			"the", "team", "staff", "editors", "editorial", "desk", "library", "university", "college", "school", "institute", "department", "office",
			"council", "foundation", "association", "society", "project", "group", "company", "co", "inc", "ltd", "llc", "gmbh", "studio", "agency",
			"media", "press", "news", "magazine", "labs", "kitchen", "center", "centre", "services", "solutions", "digital", "contributors",
		}, strings.TrimRight(word, "."))
	})
}
