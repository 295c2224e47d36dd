package check

import (
	"slices"
	"strings"

	"kgaudit/jsonld"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/vocab"
)

var termChecks = []Check{{
	ID: "unknown-term", Category: ofValidity, Severity: Warning,
	Pass: "schema.org defines every term", Fail: "A term is not in schema.org",
	When:    "A type or property is under schema.org's address and not in its vocabulary, pending terms included. Other vocabularies, `-input` and `-output` annotations, and blocks with an unknown context are left alone.",
	Why:     "A misspelt term still parses, so nothing warns of it, and consumers skip what it says.",
	Advice:  "Use the term that schema.org defines; case matters. For a fact that it has no term for, use additionalProperty or a vocabulary of your own.",
	applies: hasStatements, page: findUnknownTerms,
}, {
	ID: "retired-term", Category: ofValidity, Severity: Note,
	Pass: "No retired term is used", Fail: "A term has been retired",
	When:    "schema.org has superseded or withdrawn a type or property. `menu`, which Google still documents, is left alone.",
	Why:     "It is still readable, but a consumer that looks only for its successor misses it.",
	Advice:  "Change to the successor when you next edit the template.",
	applies: hasStatements, page: findRetiredTerms,
}, {
	ID: "wrong-domain", Category: ofValidity, Severity: Warning,
	Pass: "Properties are on types that have them", Fail: "A property is on a type that lacks it",
	When:    "None of an item's types, nor their ancestors, has the property. Roles, untyped items and items with a type from outside schema.org are left alone.",
	Why:     "Consumers look for a property only on the types that have it, and validators flag it.",
	Advice:  "Move the property to the item that it describes, or give this item a second type that has it.",
	applies: hasStatements, statement: findWrongDomain,
}, {
	ID: "wrong-range", Category: ofValidity, Severity: Warning,
	Pass: "Values have the types that their properties expect", Fail: "A value has the wrong type",
	When:    "A property's value is an item, and none of its types is one that the property expects. Text, a URL or a Role may stand anywhere.",
	Why:     "A consumer that expects one type of value may drop another.",
	Advice:  "Give the value one of the expected types.",
	applies: hasStatements, statement: findWrongRange,
}}

// mayDefineTerms reports whether a block has a context that was not read.
func mayDefineTerms(block jsonld.Block) bool {
	return slices.ContainsFunc(block.Problems, func(p jsonld.Problem) bool { return p.Kind == jsonld.UnknownContext })
}

func findUnknownTerms(p *pass, m *markup) {
	for i := range m.items {
		it := &m.items[i]
		for _, name := range it.types.unknown {
			if !mayDefineTerms(m.Blocks[it.at.Block]) {
				p.report(fault{at: it.at, value: name, quoted: true}, func() Occurrence {
					return p.locate(it.at, sentence("schema.org has no type %s.%s", quote(name), suggest(name, vocab.IsType)), name)
				})
			}
		}
	}
	for i := range m.statements {
		if s := &m.statements[i]; s.property.unknown && !mayDefineTerms(m.Blocks[s.at.Block]) {
			name := s.property.name
			p.report(fault{key: "on " + s.item.types.shape, at: s.at, value: name, quoted: true}, func() Occurrence {
				return p.describe(s, "schema.org has no property %s, used on %s.%s", quote(name), s.item.called(), suggest(name, vocab.IsProperty))
			})
		}
	}
}

func suggest(name string, fits func(string) bool) string {
	if nearest := vocab.Nearest(name); nearest != "" && fits(nearest) {
		return " Did you mean " + nearest + "?"
	}
	return ""
}

func findRetiredTerms(p *pass, m *markup) {
	report := func(name string, at graph.Source) {
		p.report(fault{key: name, at: at}, func() Occurrence {
			if successor, _ := vocab.Retired(name); successor != "" {
				return p.locate(at, sentence("schema.org has replaced %s with %s.", name, successor), name)
			}
			return p.locate(at, sentence("schema.org has withdrawn %s.", name), name)
		})
	}
	for i := range m.items {
		for _, name := range m.items[i].types.retired {
			report(name, m.items[i].at)
		}
	}
	for i := range m.statements {
		if s := &m.statements[i]; s.property.retired && s.property.name != "menu" {
			report(s.property.name, s.at)
		}
	}
}

func findWrongDomain(p *pass, s *statement) {
	types, property := s.item.types, s.property
	if !types.known || types.isRole || len(property.domain) == 0 || types.isAmong(types.has, property, property.domain) {
		return
	}
	// Another page may give the same id the type that has the property.
	if e := p.table.entity(s.item.term); e != graph.None && p.full.Entities[e].HasID() && slices.ContainsFunc(property.domain, p.full.Entities[e].IsA) {
		return
	}
	p.report(fault{key: types.shape, at: s.at, value: property.name}, func() Occurrence {
		return p.describe(s, "%s has %s, which schema.org defines only for %s.", s.item.called(), property.name, listOf(property.domain, 4))
	})
}

func findWrongRange(p *pass, s *statement) {
	property := s.property
	if s.target == nil || len(property.expects) == 0 || property.takesURL && s.value.Kind == rdf.IRI {
		return
	}
	types := s.target.types
	if !types.known || types.isRole || types.isAmong(types.suits, property, property.expects) {
		return
	}
	p.report(fault{key: property.name + " " + types.shape, at: s.at}, func() Occurrence {
		return p.describe(s, "the %s of %s has the type %s, where schema.org expects %s.", property.name, s.item.called(), types.label, strings.Join(property.expects, " or "))
	})
}
