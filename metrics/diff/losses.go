package diff

import (
	"maps"
	"slices"
	"strings"

	"kgaudit/crawl/page"
	"kgaudit/jsonld/graph"
	"kgaudit/metrics/check"
)

// A visit is one page in both versions, while its losses are sought.
type visit struct {
	*ledger
	place, there int32
	was, is      *census
	// displays are made only for a page that lost something.
	displays []*display
	// edited is set once something has left both the markup and the text.
	edited bool
}

// findLosses finds what the old version's markup has and the new one's lacks,
// ordinary editing aside.
func findLosses(m *matching, words wording) *ledger {
	l := &ledger{
		matching: m, words: words, entries: map[[3]string]*entry{},
		ofPage: map[string]*entry{}, ofEntity: map[string]*entry{}, ofLink: map[[2]string]*entry{},
	}
	links := map[int32][]graph.Link{}
	for _, link := range m.old.Graph.Links {
		// Only a short list is searched for strings, or a long one would take quadratic time.
		const shortList = 64
		if !m.keeps(link) || m.old.hasPages() && len(m.old.linksFrom(link.From)) <= shortList && l.asText(link) != "" {
			place := m.old.place(link.Source.Document)
			links[place] = append(links[place], link)
		}
	}
	// Pages and entities go first, as their loss explains that of links on other pages.
	visits := map[int32]*visit{}
	for place, there := range m.places {
		v := &visit{ledger: l, place: int32(place), there: there}
		switch {
		case there == graph.NoPage:
			continue
		case !m.old.hasPages():
			v.findLostTypes()
		case !v.sameBlocks():
			v.was, v.is = m.old.census(v.place), m.new.census(there)
			v.findLostEntities()
		}
		if v.displays = nil; links[v.place] != nil {
			visits[v.place] = v
		}
	}
	l.findOrphanedIDs()
	for _, place := range slices.Sorted(maps.Keys(visits)) {
		visits[place].findLostLinks(links[place])
		delete(visits, place)
	}
	return l
}

func (v *visit) sameBlocks() bool {
	return slices.EqualFunc(v.old.Dataset.Documents[v.place].Page.Blocks, v.new.Dataset.Documents[v.there].Page.Blocks,
		func(a, b page.Block) bool { return a.Text == b.Text })
}

func (v *visit) findLostEntities() {
	lost := map[graph.EntityID]visibility{}
	for _, e := range v.old.described[v.place] {
		entity := v.old.entity(e)
		if v.stays(v.place, e) || v.isPointedAt(e) || !slices.ContainsFunc(entity.Types, func(t string) bool { return v.is.types[t] < v.was.types[t] }) {
			continue
		}
		if seen := v.visibility(e); seen == withdrawn {
			v.edited = true
		} else {
			lost[e] = seen
		}
	}
	whole := v.findWholeLoss(len(lost) > 0)
	for _, e := range slices.Sorted(maps.Keys(lost)) {
		entity, change := v.old.entity(e), whole
		if change == nil {
			// One that links point at is judged with those, which tell more of the cause.
			if e != v.old.Graph.Subjects[v.place] && len(v.pointers(v.place, e)) > 0 || lost[e] == unseen && v.is.types[entity.Type()] > 0 {
				continue
			}
			change = v.record(EntityRemoved, v.place, entity.Type(), quoted(entity.Label()), check.Occurrence{})
			change.certain = change.certain || lost[e] == shown
		}
		v.charge(change, e)
	}
}

func (l *ledger) charge(change *entry, e graph.EntityID) {
	change.entities[e] = true
	if iri := l.old.entity(e).IRI; l.ofEntity[iri] == nil {
		l.ofEntity[iri] = change
	}
}

// isPointedAt reports whether the page now refers to an entity that it used to spell out.
func (v *visit) isPointedAt(e graph.EntityID) bool {
	now := v.on(v.place, e)
	if now == graph.None {
		return false
	}
	nodes := v.new.entity(now).Nodes
	// Only a node with an @id can be pointed at, and it comes first.
	return len(nodes) > 0 && v.is.objects[nodes[0]]
}

// findWholeLoss finds a block that broke, or a page that lost all its markup.
func (v *visit) findWholeLoss(lostEntities bool) (change *entry) {
	was, is := v.was, v.is
	switch {
	case len(is.invalid) > len(was.invalid) && is.scripted < was.scripted:
		change = v.recordBroken()
	case v.edited && !lostEntities:
		return nil
	case was.scripted > 0 && is.scripted == 0 && is.inline <= was.inline, was.inline > 0 && is.scripted+is.inline == 0:
		types := slices.DeleteFunc(slices.Sorted(maps.Keys(was.types)), func(t string) bool { return is.types[t] >= was.types[t] })
		if len(types) == 0 {
			return nil
		}
		change = v.record(MarkupRemoved, v.place, "", strings.Join(types, ", "), check.Occurrence{})
	default:
		return nil
	}
	change.certain, v.ofPage[v.old.url(v.place)] = true, change
	return change
}

func (v *visit) recordBroken() *entry {
	oldBlocks, document := v.old.Dataset.Documents[v.place].Page.Blocks, v.new.Dataset.Documents[v.there]
	block := v.is.invalid[max(0, slices.IndexFunc(v.is.invalid, func(i int) bool {
		return !slices.ContainsFunc(oldBlocks, func(b page.Block) bool { return b.Text == document.Page.Blocks[i].Text })
	}))]
	message, at := "The block cannot be read.", check.Occurrence{Block: &block}
	if problems := document.Blocks[block].Problems; len(problems) > 0 {
		message, at.Line, at.Column, at.Excerpt = problems[0].Message, problems[0].Line, problems[0].Column, problems[0].Excerpt
	}
	return v.record(BlockBroken, v.place, "", message, at)
}

// findLostTypes serves a graph without pages, where nothing shows whether an
// entity should still be there. Losing most of a type is no ordinary editing.
func (v *visit) findLostTypes() {
	const minLost = 3
	all, lost := map[string]int{}, map[string][]graph.EntityID{}
	for e, counterpart := range v.entities {
		kind := v.old.entity(graph.EntityID(e)).Type()
		if all[kind]++; counterpart == graph.None {
			lost[kind] = append(lost[kind], graph.EntityID(e))
		}
	}
	now := map[string]int{}
	for e := range v.new.Graph.Entities {
		now[v.new.Graph.Entities[e].Type()]++
	}
	for kind, entities := range lost {
		if len(entities) < minLost || 2*now[kind] >= all[kind] {
			continue
		}
		for _, e := range entities {
			change := v.record(EntityRemoved, v.place, kind, quoted(v.old.entity(e).Label()), check.Occurrence{})
			change.certain = true
			v.charge(change, e)
		}
	}
}

// visibility says whether the page still shows an entity. A page always shows
// its own subject, and the site's owner.
func (v *visit) visibility(e graph.EntityID) visibility {
	entity := v.old.entity(e)
	if !v.old.hasPages() || entity.Owner || v.old.Graph.Subjects[v.place] == e {
		return shown
	}
	oldAddress, newAddress := "", ""
	if entity.Page != graph.NoPage && entity.Page != v.place && v.places[entity.Page] != graph.NoPage {
		oldAddress, newAddress = entity.URL, v.new.url(v.places[entity.Page])
	}
	for _, fact := range entity.Facts {
		if i := v.old.whole.find(fact.Text); fact.Path == "url" && i != graph.NoPage && v.old.whole.fates[i] == absent {
			return withdrawn
		}
	}
	was, is := v.bothDisplays()
	seen := visibilityOf(was, is, entity.Name, oldAddress, newAddress)
	// A header or a footer, whose text is not kept, is where a hub shows.
	if seen == unseen && entity.Hub && entity.Page == graph.NoPage && (entity.IsA("Organization") || entity.IsA("Person")) {
		return shown
	}
	return seen
}

func (v *visit) bothDisplays() (was, is *display) {
	if v.displays == nil {
		v.displays = []*display{newDisplay(v.old.Dataset.Documents[v.place].Page), newDisplay(v.new.Dataset.Documents[v.there].Page)}
	}
	return v.displays[0], v.displays[1]
}
