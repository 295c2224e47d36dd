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
			if edited := s.open(i); edited != nil && s.identify(edited) {
				s.replace(edited)
			}
		}
	},
}

// roles are the properties whose value should be a person or an organisation.
var roles = []string{"author", "creator", "publisher", "brand", "manufacturer", "organizer", "provider", "maintainer", "seller", "copyrightHolder"}

// agents are the people and organisations in a site's markup.
type agents struct {
	site  *explore.Site
	terms *rdf.Dictionary
	// names holds nil for a name that several bear.
	names map[string]*graph.Entity
	// ids holds a new id for each organisation that pages repeat without one.
	ids map[*graph.Entity]string
	// unidentified holds the nodes of those organisations.
	unidentified map[rdf.ID]bool
	roles        []rdf.ID
}

func findAgents(site *explore.Site, g *graph.Graph) agents {
	const minRepeats = 3
	a := agents{
		terms: site.Dataset.Terms, names: map[string]*graph.Entity{}, ids: map[*graph.Entity]string{},
		unidentified: map[rdf.ID]bool{}, site: site,
	}
	for _, role := range roles {
		a.roles = append(a.roles, a.terms.Lookup(rdf.NewIRI(rdf.Schema+role)))
	}
	// identified holds the names of the hubs that have an id or are given one.
	var identified []string
	var repeated []*graph.Entity
	for i := range g.Entities {
		if e := &g.Entities[i]; e.Name != "" && (e.IsA("Person") || e.IsA("Organization")) {
			key := graph.NameKey(e.Name)
			if e.Hub && e.HasID() {
				identified = append(identified, key)
			}
			// Namesakes among people and branches are too common to be given one id.
			if !e.HasID() && len(e.Sources) >= minRepeats && e.IsA("Organization") && (e.Hub || !e.IsA("LocalBusiness")) {
				repeated = append(repeated, e)
			}
			if _, taken := a.names[key]; taken {
				e = nil
			}
			a.names[key] = e
		}
	}
	slices.SortStableFunc(repeated, func(x, y *graph.Entity) int { return len(y.Sources) - len(x.Sources) })
	for _, e := range repeated {
		// A shorter or longer name for one organisation must not get a second id.
		key := graph.NameKey(e.Name)
		if a.names[key] != e || slices.ContainsFunc(identified, func(other string) bool { return strings.Contains(other, key) || strings.Contains(key, other) }) {
			continue
		}
		if id := a.newID("Organization", e.Name); id != "" {
			if a.ids[e] = id; e.Hub {
				identified = append(identified, key)
			}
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
func (s *sheet) identify(edited *script) (changed bool) {
	a := &s.agents
	for _, n := range slices.Collect(edited.nodes) {
		if e := a.byName(n.text("name")); a.ids[e] != "" && !n.hasID() && vocab.IsA(n.text("@type"), "Organization") && e.IsA(n.text("@type")) {
			n.set(property{"@id", text(a.ids[e])})
			changed = true
		}
		for _, role := range roles {
			name := n.text(role)
			if name == "" || a.byName(name) == nil && (role != "author" || !isFullName(name)) {
				continue
			}
			if e, node := a.byName(name), s.named(name, ""); node != "" && (e == nil || slices.ContainsFunc(vocab.Range(role), e.IsA)) {
				n.set(property{role, node})
				changed = true
			}
		}
	}
	return changed
}

// named returns a node for whoever bears a name: the site's own, if it has one.
// It is empty if nothing shows whether that is a person.
// A handle tells apart those who sign with a first name only.
func (s *sheet) named(name, handle string) value {
	a, typ, id := &s.agents, "Person", ""
	if e := a.byName(name); e != nil && handle == "" {
		if name, id = e.Name, a.ids[e]; e.HasID() && a.site.Graph.Find(e.IRI) != graph.None {
			id = e.IRI
		}
		// A narrower type, such as Restaurant, would have to repeat its required properties.
		if e.IsA("Organization") {
			typ = "Organization"
		}
	} else {
		if isCollective(name) {
			typ = "Organization"
		} else if graph.NameKey(name) == graph.NameKey(s.Meta.Get("og:site_name")) {
			// A site is named after a firm as often as after a person.
			return ""
		}
		if _, isAmbiguous := a.names[graph.NameKey(name)]; !isAmbiguous && strings.Contains(name, " ") || handle != "" {
			id = a.newID(typ, name+" "+handle)
		}
	}
	return object(property{"@type", text(typ)}, property{"@id", text(id)}, property{"name", text(name)}, property{"alternateName", text(handle)})
}

// newID makes an id that every page arrives at alike, or "" if the site uses it already.
func (a agents) newID(typ, name string) string {
	words := strings.FieldsFunc(strings.ToLower(typ+" "+name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	id := strings.TrimSuffix(a.site.Snapshot.Origin, "/") + "/#" + url.PathEscape(strings.Join(words, "-"))
	if a.terms.Lookup(rdf.NewIRI(id)) != 0 {
		return ""
	}
	return id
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
