package check

import (
	"context"
	"slices"
	"strings"

	"kgaudit/jsonld"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/shacl"
	"kgaudit/jsonld/store"
)

var ruleChecks = []Check{{
	ID: "required-property", Category: ofValidity, Severity: Warning,
	Pass: "Items have what rich results require", Fail: "An item lacks what its rich result requires",
	When:    "A page's subject, breadcrumb trail or top-level item breaks one of the built-in shapes, which hold Google's requirements as of " + shacl.RichResultsDate + ". Things that the page only mentions are left alone.",
	Why:     "The item is still readable, but Google will not show it as a rich result. Having the property does not promise one.",
	Advice:  "Add the property, if the page shows its value to readers.",
	applies: hasMarkedUpPages, page: findMissingProperties,
}, {
	ID: "custom-rule", Category: ofValidity, Severity: Error,
	Pass: "The markup follows your own rules", Fail: "The markup breaks one of your own rules",
	When:    "The site's valid markup fails a shape given with `--shapes`. `sh:Violation` is an error, `sh:Warning` a warning and `sh:Info` a note.",
	Why:     "The shapes file says that this site's markup must meet the rule.",
	Advice:  "Change the markup, or the rule if it no longer holds.",
	applies: func(p *pass) bool { return p.options.Shapes != nil }, site: findBrokenRules,
}}

func findMissingProperties(p *pass, m *markup) {
	var nodes []rdf.ID
	for i := range m.items {
		if it := &m.items[i]; p.isFeatured(it) {
			nodes = append(nodes, it.term)
		}
	}
	if len(nodes) == 0 {
		return
	}
	var quads []rdf.Quad
	for _, block := range m.Blocks {
		quads = append(quads, block.Quads...)
	}
	data, rules := store.New(p.Dataset.Terms, quads), []*shacl.Shapes{shacl.RichResults()}
	// A theme may add a second WebSite only for its search box.
	namesSite := func(it item) bool { return it.types.isA("WebSite") && it.find("name") != nil && it.find("url") != nil }
	if p.pages[m.document].IsHome && !slices.ContainsFunc(m.items, namesSite) {
		rules = append(rules, shacl.HomePage())
	}
	for _, shapes := range rules {
		results, err := shapes.ValidateNodes(context.Background(), data, nodes)
		if err != nil {
			p.report(fault{at: onPage(m.document), severity: Note}, func() Occurrence { return unchecked(err) })
		}
		for _, result := range results {
			it := m.item(data.Lookup(result.Focus))
			p.report(fault{key: result.Rule.Value, at: it.at}, func() Occurrence {
				step, _, _ := strings.Cut(strings.TrimLeft(result.Path, "("), "/")
				return p.locate(it.at, about(it.name(), result.Message), it.types.first(), strings.TrimSuffix(step, "?"))
			})
		}
	}
}

// isFeatured reports whether a page presents an item, rather than mentions it.
func (p *pass) isFeatured(it *item) bool {
	if len(it.statements) == 0 || it.heldBy() == "mentions" {
		return false
	}
	e := p.table.entity(it.term)
	if e == graph.None {
		return it.root || it.heldBy() == "breadcrumb" && it.holder.item.root
	}
	own := p.full.Entities[e].Page
	isElsewhere := own != graph.NoPage && !p.full.Entities[e].Hub
	isSubject := p.full.Subjects[it.at.Document] == e && (it.root || it.heldBy() == "mainEntity")
	isOnlyMentioned := it.holder != nil && (isElsewhere || it.heldBy() == "about")
	return isSubject || it.root && !isOnlyMentioned
}

func unchecked(err error) Occurrence {
	return Occurrence{Message: "The rules could not be checked: " + err.Error() + "."}
}

func about(name, message string) string {
	if name == "" {
		return message
	}
	return quote(jsonld.Display(name)) + ": " + message
}

func findBrokenRules(p *pass) {
	results, err := p.options.Shapes.Validate(context.Background(), store.FromDataset(p.Dataset))
	if err != nil {
		p.report(fault{at: nowhere}, func() Occurrence { return unchecked(err) })
	}
	severities := map[shacl.Severity]Severity{shacl.Warning: Warning, shacl.Info: Note}
	places := p.placesOfSubjects()
	for _, result := range results {
		// A rule without a name is known by what it says, and a named one without the file's address.
		rule := result.Message
		if result.Rule.Kind == rdf.IRI {
			rule = localName(result.Rule.Value)
		}
		focus := p.Dataset.Terms.Lookup(result.Focus)
		at, found := places[focus]
		if !found {
			at = nowhere
		}
		p.report(fault{key: rule + " " + result.Path + " " + result.Constraint, at: at, severity: severities[result.Severity]}, func() Occurrence {
			if !found {
				return Occurrence{Message: about(result.Focus.Value, result.Message)}
			}
			name := ""
			if e := p.table.entity(focus); e != graph.None {
				name = p.full.Entities[e].Name
			}
			needles := slices.Concat([]string{name}, strings.Split(result.Path, "/"), []string{result.Value.Value})
			return p.locate(at, about(name, result.Message), needles...)
		})
	}
}

// placesOfSubjects returns the first block in which a strict consumer meets each node.
func (p *pass) placesOfSubjects() map[rdf.ID]graph.Source {
	places := map[rdf.ID]graph.Source{}
	for d, document := range slices.Backward(p.Dataset.Documents) {
		for b, block := range slices.Backward(document.Blocks) {
			for i := 0; i < len(block.Quads) && p.Options.Admits(document, b); i++ {
				places[block.Quads[i].Subject] = graph.Source{Document: int32(d), Block: int32(b)}
			}
		}
	}
	return places
}
