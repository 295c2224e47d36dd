package check

import (
	"slices"
	"strings"

	"kgaudit/jsonld"
	"kgaudit/jsonld/graph"
)

var idChecks = []Check{{
	ID: "missing-id", Category: ofIdentity, Severity: Warning,
	Pass: "Subjects and shared things have ids", Fail: "An entity has no id",
	When:    "An entity without an `@id` is shared by several pages, as a publisher or venue is, so that the audit had to infer that they mean one thing (a warning), or is the subject of a page (a note). Towns and countries that are only named are left alone.",
	Why:     "Without an id nothing can point to an entity, and a consumer may take each description of it for a different thing.",
	Advice:  `Give it one absolute @id, such as its page's address with "#product" or "#organization", and use that wherever it appears.`,
	applies: hasStatements, site: findMissingIDs,
}, {
	ID: "relative-id", Category: ofIdentity, Severity: Note,
	Pass: "Ids are absolute", Fail: "An id is relative",
	When:    "An `@id` has no scheme, as `#org` and `/#org` have none.",
	Why:     "It is valid, but it changes with the address that the page is read from, and one that starts with # names a different thing on every page.",
	Advice:  "Write ids in full, starting with the site's public origin.",
	applies: hasBlocks, page: notedProblems(jsonld.RelativeID),
}, {
	ID: "empty-id", Category: ofIdentity, Severity: Warning,
	Pass: "No id is empty", Fail: "An id is empty",
	When:    "An `@id` is an empty string.",
	Why:     "It stands for the page itself, so the item is merged with the page and with any other item that has one.",
	Advice:  "Fill in the template's variable, or leave @id out.",
	applies: hasBlocks, page: notedProblems(jsonld.EmptyID),
}, {
	ID: "split-id", Category: ofIdentity, Severity: Warning,
	Pass: "Each thing has one id", Fail: "One thing seems to have several ids",
	When:    "Entities of one type and name have different ids, and no address, date, identifier, size or colour tells them apart. Unless they are organisations or people with full names, they must also share a `url`.",
	Why:     "Consumers keep different ids apart, so each copy holds only some of the facts and links.",
	Advice:  "If they are one thing, choose one absolute @id and use it on every page.",
	applies: hasStatements, site: findSplitIDs,
}, {
	ID: "shared-id", Category: ofIdentity, Severity: Warning,
	Pass: "No two things share an id", Fail: "Different things share an id",
	When:    "One `@id` is given different names, together with unrelated types or a different `url`, `sku` or date.",
	Why:     "Consumers merge all that has one id, so each thing gets the other's facts.",
	Advice:  "Make each id from the thing's own address or key, not from a constant in the template.",
	applies: hasStatements, page: func(p *pass, m *markup) { p.compareAccounts(m, true) },
}, {
	ID: "conflicting-id", Category: ofIdentity, Severity: Warning,
	Pass: "Pages agree on what they share", Fail: "Pages disagree about one thing",
	When:    "Pages with one language tag give one `@id` a different name, publication date, start date or SKU, or give the site's organisation different names. Where the id is a WebPage's, as the pages of an archive share one, that is a note.",
	Why:     "A consumer cannot tell which value is right, and its answer depends on the page that it read.",
	Advice:  "Write the thing from one source on every page. Put other names in alternateName, and give each page of an archive its own id.",
	applies: hasStatements, page: func(p *pass, m *markup) { p.compareAccounts(m, false) },
}}

// ownSource returns the place that describes an entity on its own page, else the first.
func ownSource(entity *graph.Entity) graph.Source {
	if i := slices.IndexFunc(entity.Sources, func(s graph.Source) bool { return s.Document == entity.Page }); i >= 0 {
		return entity.Sources[i]
	}
	return entity.Sources[0]
}

func entityCalled(entity *graph.Entity) string { return called(entity.Type(), entity.Name) }

// reportEntity reports a fault of an entity, with a message that goes on from its name.
func (p *pass) reportEntity(f fault, entity *graph.Entity, rest func() string) {
	if f.value == "" && entity.Name != "" {
		f.value, f.quoted = entity.Name, true
	}
	p.report(f, func() Occurrence {
		return p.locate(f.at, sentence("%s %s", entityCalled(entity), rest()), entity.Type(), entity.Name)
	})
}

// isRegion reports whether an entity is a town or a country that the site only
// names, as one that it serves. That is not the site's to identify or describe.
func isRegion(entity *graph.Entity) bool {
	return entity.Page == graph.NoPage && entity.IsA("AdministrativeArea")
}

func findMissingIDs(p *pass) {
	var shared []*graph.Entity
	for e := range p.full.Entities {
		switch entity := &p.full.Entities[e]; {
		case entity.HasID() || entity.IsA("Question") || entity.IsA("WebPage") || isRegion(entity):
		case len(entity.Sources) > 1 && (entity.Page == graph.NoPage || entity.Hub || !entity.IsA("CreativeWork") && len(entity.Sources) > 3):
			shared = append(shared, entity)
		case entity.Page != graph.NoPage:
			f := fault{key: shapeOf(entity.Types...), at: ownSource(entity), severity: Note}
			p.reportEntity(f, entity, func() string { return "is a page's subject and has no @id." })
		}
	}
	slices.SortStableFunc(shared, func(a, b *graph.Entity) int { return len(b.Sources) - len(a.Sources) })
	for _, entity := range shared {
		for _, at := range entity.Sources {
			p.reportEntity(fault{at: at}, entity, func() string {
				return sentence("is described on %d pages with no @id. The audit inferred that they mean one thing.", len(entity.Sources))
			})
		}
	}
}

// distinguishing holds the facts that tell namesakes apart.
var distinguishing = []string{
	"url", "sku", "gtin", "gtin8", "gtin12", "gtin13", "gtin14", "mpn", "isbn", "identifier", "size", "color", "offers.url",
	"startDate", "birthDate", "inLanguage", "email", "telephone",
	"address", "address.streetAddress", "address.addressLocality",
}

func factOf(entity *graph.Entity, path string) string {
	if i := slices.IndexFunc(entity.Facts, func(f graph.Fact) bool { return f.Path == path }); i >= 0 {
		return entity.Facts[i].Text
	}
	return ""
}

func findSplitIDs(p *pass) {
	first := map[[3]string]*graph.Entity{}
	for e := range p.full.Entities {
		entity := &p.full.Entities[e]
		if !entity.HasID() || entity.Name == "" || entity.IsA("Question") || entity.IsA("WebPage") {
			continue
		}
		key := [3]string{entity.Type(), graph.NameKey(entity.Name)}
		if !entity.IsA("Organization") && !entity.IsA("Brand") && (!entity.IsA("Person") || !strings.Contains(entity.Name, " ")) {
			if key[2] = factOf(entity, "url"); key[2] == "" {
				continue
			}
		}
		other := first[key]
		if other == nil {
			first[key] = entity
		} else if !slices.ContainsFunc(distinguishing, func(path string) bool { return differ(factOf(entity, path), factOf(other, path)) }) {
			at := ownSource(entity)
			p.report(fault{key: shapeOf(entity.Types...), at: at, value: entity.Name, quoted: true}, func() Occurrence {
				message := sentence("%s is %s here and %s elsewhere, and is likely one thing.", entityCalled(entity), entity.IRI, other.IRI)
				return p.locate(at, message, entity.Type(), entity.IRI)
			})
		}
	}
}

// differ reports whether two values are both given and are not spellings of one.
func differ(a, b string) bool {
	return a != b && a != "" && b != "" &&
		graph.NameKey(graph.AddressKey(jsonld.Display(a))) != graph.NameKey(graph.AddressKey(jsonld.Display(b)))
}
