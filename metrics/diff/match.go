package diff

import (
	"cmp"
	"slices"

	"kgaudit/jsonld/graph"
)

// A matching says which entity of the new version each entity of the old one
// is. Run backwards, it has the later audit as its old version.
//
// It works page by page, since a change of ids can merge entities or split one.
type matching struct {
	old, new *version
	// places and entities are indexed by the old version's.
	places   []int32
	entities []graph.EntityID
	// local holds a counterpart on one page, where that is not the usual one.
	local map[placed]graph.EntityID
	// taken marks the new entities that are some old one's counterpart.
	taken []bool
}

// placed is an old entity on an old page.
type placed struct {
	place  int32
	entity graph.EntityID
}

func match(old, now *version) *matching {
	m := &matching{old: old, new: now, local: map[placed]graph.EntityID{}, taken: make([]bool, len(now.Graph.Entities))}
	m.places = make([]int32, len(old.described))
	for place := range m.places {
		if old.hasPages() {
			m.places[place] = graph.NoPage
			if i := old.whole.find(old.url(int32(place))); i != graph.NoPage && old.whole.other[i] != graph.NoPage {
				m.places[place] = now.Options.Pages.Find(now.whole.pages[old.whole.other[i]].URL)
			}
		}
	}
	m.entities = slices.Repeat([]graph.EntityID{graph.None}, len(old.Graph.Entities))
	for e := range old.Graph.Entities {
		m.settle(graph.EntityID(e), now.Graph.Find(old.Graph.Entities[e].IRI))
	}
	for place, there := range m.places {
		if there != graph.NoPage {
			m.matchOnPage(int32(place), there)
		}
	}
	return m
}

func (m *matching) settle(e, counterpart graph.EntityID) {
	if counterpart == graph.None {
		return
	}
	if m.taken[counterpart] = true; m.entities[e] == graph.None {
		m.entities[e] = counterpart
	}
}

// on returns an entity's counterpart as seen from a page, or graph.None.
func (m *matching) on(place int32, e graph.EntityID) graph.EntityID {
	if counterpart, found := m.local[placed{place, e}]; found {
		return counterpart
	}
	return m.entities[e]
}

// stays reports whether a page still describes an entity.
func (m *matching) stays(place int32, e graph.EntityID) bool {
	return m.new.describes(m.places[place], m.on(place, e))
}

func (m *matching) matchOnPage(place, there int32) {
	missing := slices.DeleteFunc(slices.Clone(m.old.described[place]), func(e graph.EntityID) bool { return m.stays(place, e) })
	if len(missing) == 0 {
		return
	}
	// An entity that was here beside the missing one has not taken its place.
	held := map[graph.EntityID]bool{}
	for _, e := range m.old.described[place] {
		held[m.entities[e]] = true
	}
	named := map[string][]graph.EntityID{}
	for _, e := range m.new.described[there] {
		key := graph.NameKey(m.new.entity(e).Name)
		named[key] = append(named[key], e)
	}
	byName := func(accept func(old *graph.Entity, e graph.EntityID) bool) func(graph.EntityID) graph.EntityID {
		return func(e graph.EntityID) graph.EntityID {
			old := m.old.entity(e)
			namesakes := named[graph.NameKey(old.Name)]
			// The cap keeps thousands of unnamed entities from being compared pairwise.
			const maxNamesakes = 64
			if at := slices.IndexFunc(namesakes[:min(len(namesakes), maxNamesakes)], func(c graph.EntityID) bool { return accept(old, c) }); at >= 0 {
				return namesakes[at]
			}
			return graph.None
		}
	}
	for _, find := range []func(graph.EntityID) graph.EntityID{
		byName(func(old *graph.Entity, c graph.EntityID) bool { return !held[c] && related(old, m.new.entity(c)) }),
		func(e graph.EntityID) graph.EntityID { return m.bySubject(place, e, held) },
		byName(func(old *graph.Entity, c graph.EntityID) bool {
			return old.Name != "" && (related(old, m.new.entity(c)) || !held[c] && !m.new.entity(c).IsA("WebPage"))
		}),
		func(e graph.EntityID) graph.EntityID { return m.byRole(place, e) },
	} {
		missing = slices.DeleteFunc(missing, func(e graph.EntityID) bool {
			found := find(e)
			if found != graph.None {
				m.local[placed{place, e}], held[found] = found, true
				m.settle(e, found)
			}
			return found != graph.None
		})
	}
}

func related(a, b *graph.Entity) bool {
	return a.Type() == "Thing" || b.Type() == "Thing" || slices.ContainsFunc(a.Types, b.IsA) || slices.ContainsFunc(b.Types, a.IsA)
}

// bySubject takes a page's subject for the same thing, whatever it is now
// called, unless the page has fallen back on the WebPage that it always had.
func (m *matching) bySubject(place int32, e graph.EntityID, held map[graph.EntityID]bool) graph.EntityID {
	if !m.old.hasPages() || m.old.Graph.Subjects[place] != e {
		return graph.None
	}
	there := m.places[place]
	subject := m.new.Graph.Subjects[there]
	wasPage := m.old.entity(e).IsA("WebPage")
	if !m.new.describes(there, subject) || held[subject] && !wasPage {
		return graph.None
	}
	if fellBack := !wasPage && m.new.entity(subject).IsA("WebPage"); fellBack && m.new.census(there).nodes < m.old.census(place).nodes {
		return graph.None
	}
	return subject
}

// byRole finds the entity that now stands where this one stood, under a name
// that is the same or a longer or shorter form of it.
func (m *matching) byRole(place int32, e graph.EntityID) graph.EntityID {
	old := m.old.entity(e)
	for _, from := range m.pointers(place, e) {
		if holder := m.on(place, from.From); holder != graph.None {
			for _, target := range m.new.targets(holder, from.Path) {
				if now := m.new.entity(target); graph.NameKey(now.Name) == graph.NameKey(old.Name) || !m.taken[target] && similarNames(old.Name, now.Name) {
					return target
				}
			}
		}
	}
	return graph.None
}

// pointers returns the links to an entity that a page states.
func (m *matching) pointers(place int32, e graph.EntityID) []graph.Link {
	var links []graph.Link
	add := func(link graph.Link) {
		if link.To == e && m.old.place(link.Source.Document) == place {
			links = append(links, link)
		}
	}
	// A hub has a link from every page, and a long listing has many entities.
	if edges := m.old.Graph.Edges(e); len(edges) <= len(m.old.described[place]) {
		for _, edge := range edges {
			add(m.old.Graph.Links[edge.Link])
		}
		return links
	}
	for _, from := range m.old.described[place] {
		for _, link := range m.old.linksFrom(from) {
			add(link)
		}
	}
	return links
}

// keeps reports whether the new version has an old link, if only under another property.
func (m *matching) keeps(link graph.Link) bool {
	place := m.old.place(link.Source.Document)
	from, to := m.on(place, link.From), m.on(place, link.To)
	if from == graph.None || to == graph.None {
		return false
	}
	if _, found := slices.BinarySearchFunc(m.new.linksFrom(from), link, func(l, _ graph.Link) int {
		return cmp.Or(cmp.Compare(l.Path, link.Path), cmp.Compare(l.To, to))
	}); found || from == to {
		return true
	}
	name := m.old.entity(link.To).Name
	return name != "" && slices.ContainsFunc(m.new.targets(from, link.Path), func(e graph.EntityID) bool { return m.new.entity(e).Name == name }) ||
		m.new.joins(from, to) >= m.old.joins(link.From, link.To)
}

// joins counts the links between two entities, either way.
func (v *version) joins(a, b graph.EntityID) int {
	return len(slices.Collect(v.Graph.Joining(a, b)))
}

// unmatched lists what only the old version has.
func (m *matching) unmatched() (entities Listed[Entity], links Listed[Link]) {
	for e, counterpart := range m.entities {
		if old := m.old.entity(graph.EntityID(e)); counterpart == graph.None {
			entities.add(Entity{old.IRI, old.Label(), old.Type(), old.URL})
		}
	}
	for _, link := range m.old.Graph.Links {
		if !m.keeps(link) {
			links.add(Link{m.old.entity(link.From).Label(), link.Path, m.old.entity(link.To).Label(), m.old.url(link.Source.Document)})
		}
	}
	return entities, links
}
