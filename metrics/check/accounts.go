package check

import (
	"strings"

	"kgaudit/jsonld"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/vocab"
)

// Translations of a page may name one thing differently, those for pt-BR and pt-PT too.
type accountKey struct {
	term     rdf.ID
	language string
}

// singular holds the properties that a thing has one value of. The first two name it.
var singular = [...]string{"name", "headline", "sku", "startDate", "datePublished", "url"}

// An account is the first full description of a thing.
type account struct {
	types    *typeSet
	values   [len(singular)]string
	document int32
}

// compareAccounts holds each item against the first description of the same
// thing. It reports those that are different things, or else those that only disagree.
func (p *pass) compareAccounts(m *markup, wantShared bool) {
	language := strings.ToLower(m.Page.Language)
	for i := range m.items {
		it := &m.items[i]
		if wantShared {
			p.findMergedItems(it)
		}
		thing := p.thingOf(it)
		if thing == 0 {
			continue
		}
		here := account{types: it.types, document: m.document}
		for j, property := range singular {
			here.values[j] = it.text(property)
		}
		first := p.accounts[accountKey{thing, language}]
		if first == nil {
			p.accounts[accountKey{thing, language}] = new(here)
			continue
		}
		j, shared := first.disagreement(&here)
		if j < 0 || wantShared != (shared && p.table.repeated[it.term]) {
			continue
		}
		s := it.find(singular[j])
		f := fault{key: it.types.shape, at: s.at}
		if it.types.isPage && !wantShared {
			f.severity = Note
		}
		p.report(f, func() Occurrence {
			whose := "the id " + p.Dataset.Terms.Term(it.term).Value
			if p.Dataset.Terms.Term(it.term).Kind == rdf.Blank {
				whose = "the " + it.types.label + " that stands for the site's owner"
			}
			return p.describe(s, "%s has the %s %s here, and %s on %s.", whose, singular[j],
				quote(jsonld.Display(here.values[j])), quote(jsonld.Display(first.values[j])), p.Dataset.Documents[first.document].Page.URL)
		})
	}
}

// thingOf returns the term under which an item's descriptions are compared, or
// 0 for one that stands alone or only labels a link, as a breadcrumb does.
func (p *pass) thingOf(it *item) rdf.ID {
	if len(it.types.names) == 0 || it.types.isPart || !it.root && (it.heldBy() == "item" || !it.types.isAgent) {
		return 0
	}
	if p.table.repeated[it.term] {
		return it.term
	}
	if e := p.table.entity(it.term); e != graph.None && p.full.Entities[e].Owner && p.Dataset.Terms.Term(it.term).Kind == rdf.Blank {
		return p.full.Entities[e].Nodes[0]
	}
	return 0
}

// disagreement returns the index of the first singular property on which two
// accounts differ, or -1, and whether they are of different things.
func (a *account) disagreement(b *account) (index int, shared bool) {
	index = -1
	renamed, apart := false, a.types != b.types && !vocab.Related(a.types.names, b.types.names)
	for j, property := range singular {
		x, y := a.values[j], b.values[j]
		if property == "startDate" || property == "datePublished" {
			// One moment may be given in several zones, or as a day, so only the months are compared.
			x, y = x[:min(len(x), len("2006-01"))], y[:min(len(y), len("2006-01"))]
		}
		if !differ(x, y) {
			continue
		}
		if index < 0 && property != "url" {
			index = j
		}
		renamed, apart = renamed || j < 2, apart || j >= 2 && !a.types.isPage
	}
	return index, renamed && apart
}

// findMergedItems reports an id that one page gives to two things. Their
// descriptions have run together, into unrelated types with a name each.
func (p *pass) findMergedItems(it *item) {
	types := it.types.names
	if len(types) < 2 || vocab.Related(types[:1], types[1:]) || p.Dataset.Terms.Term(it.term).Kind != rdf.IRI || it.types.isPage {
		return
	}
	first := it.find("name")
	for i := range it.statements {
		if s := &it.statements[i]; first != nil && s.property == first.property && s.value.Language == first.value.Language && differ(s.value.Value, first.value.Value) {
			p.report(fault{key: it.types.shape, at: s.at}, func() Occurrence {
				return p.describe(s, "the id %s has the types %s, and the names %s and %s.", p.Dataset.Terms.Term(it.term).Value,
					listOf(types, len(types)), quote(first.value.Value), quote(s.value.Value))
			})
			return
		}
	}
}
