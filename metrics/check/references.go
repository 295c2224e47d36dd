package check

import (
	"slices"
	"strings"

	"kgaudit/jsonld"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/rdf"
)

var referenceChecks = []Check{{
	ID: "dangling-ref", Category: ofIdentity, Severity: Warning,
	Pass: "Every reference leads to a description", Fail: "A reference leads nowhere",
	When:    "An entity or a WebSite points to an id that nothing describes, although the page that the id belongs to was read in full, or is gone.",
	Why:     "A reader that follows the link finds no facts, so the question stops there.",
	Advice:  "Correct the id, or describe the thing under that id.",
	applies: hasMarkedUpPages, site: func(p *pass) { p.findReferences(true) },
	statement: func(p *pass, s *statement) { p.findSidePointer(s, true) },
}, {
	ID: "unverified-ref", Category: ofIdentity, Severity: Note,
	Pass: "Every reference within the site was checked", Fail: "A reference could not be checked",
	When:    "An entity or a WebSite points to an id on the same site that nothing describes, and the page that the id belongs to was not read in full. Ids on other sites are left alone.",
	Why:     "The thing may well be described there. The audit cannot tell.",
	Advice:  "Audit the page that should describe it too, with --render if scripts add its markup.",
	applies: hasStatements, site: func(p *pass) { p.findReferences(false) },
	statement: func(p *pass, s *statement) { p.findSidePointer(s, false) },
}, {
	ID: "cross-page-ref", Category: ofIdentity, Severity: Note,
	Pass: "Pages name their own authors, publishers and brands", Fail: "A reference resolves only on another page",
	When:    "An author, publisher, brand or other person or organisation is given as a bare id that another page describes and this one does not.",
	Why:     "It resolves across the site, but a consumer that reads one page at a time gets an id with no name.",
	Advice:  "Keep the @id, and put the thing's @type and name beside it.",
	applies: hasMarkedUpPages, statement: findCrossPageReference,
}, {
	ID: "name-for-entity", Category: ofIdentity, Severity: Warning,
	Pass: "People and organisations are entities", Fail: "A name stands where an entity belongs",
	When:    "A property that expects a person, organisation or brand has plain text, as in `\"author\": \"Ann\"`. An address is left alone.",
	Why:     "schema.org allows it, but a name links to nothing: a walk cannot get from it to the rest of what is known.",
	Advice:  `Write an item with an id, such as {"@type": "Person", "@id": "…", "name": "Ann"}.`,
	applies: hasStatements, statement: findNameForEntity,
}, {
	ID: "no-anchor", Category: ofIdentity, Severity: Note,
	Pass: "The site's owner is tied to an outside profile", Fail: "The site's owner has no outside anchor",
	When:   "The site's own organisation or person has no `sameAs` that leads off the site, and no id or `url` there.",
	Why:    "Nothing tells a consumer which of its namesakes this is, or joins it to what is known from elsewhere.",
	Advice: "List its real profiles in sameAs: Wikidata, Wikipedia, a company register or its social accounts.",
	applies: func(p *pass) bool {
		return slices.ContainsFunc(p.full.Entities, func(e graph.Entity) bool { return e.Owner })
	},
	site: findMissingAnchors,
}}

// isReadInFull reports whether the audit has all the markup that a page has.
func (p *pass) isReadInFull(d jsonld.Document) bool {
	for b, block := range d.Blocks {
		if block.Status == jsonld.Invalid && strings.TrimSpace(d.Page.Blocks[b].Text) != "" || len(block.Quads) == 0 && mayDefineTerms(block) {
			return false
		}
	}
	return d.Page.Unread == "" && (p.Snapshot.Rendered || !d.Page.ScriptsAddMarkup && !d.Page.IsShell && !d.Page.LoadsWordLift)
}

func hostOf(address string) string {
	host, _, _ := strings.Cut(graph.AddressKey(address), "/")
	return host
}

func (p *pass) findReferences(wantDangling bool) {
	for _, reference := range p.full.References {
		from := &p.full.Entities[reference.From]
		p.judgeReference(reference, from.IRI, wantDangling, func() string { return entityCalled(from) })
	}
}

// findSidePointer judges the pointers that the graph does not follow: a WebSite's
// to its publisher, and one to a picture by an id on a page, such as #logo.
func (p *pass) findSidePointer(s *statement, wantDangling bool) {
	if s.value.Kind != rdf.IRI || s.target != nil || p.table.described[s.object] != 0 || p.pages == nil {
		return
	}
	name := s.property.name
	isPicture := name == "image" || name == "logo"
	if !isPicture && (!s.property.takesAgent || !s.item.types.isA("WebSite")) {
		return
	}
	home, fragment, _ := strings.Cut(s.value.Value, "#")
	// Without a fragment a pointer to a page has arrived, and a picture off the pages is a file.
	if isRead := p.index.Find(home) != graph.NoPage; isRead && fragment == "" || !isRead && isPicture {
		return
	}
	reference := graph.Reference{Path: name, Target: s.value.Value, Source: s.at, Dangling: p.index.Find(home) != graph.NoPage || p.index.Gone(home)}
	p.judgeReference(reference, "", wantDangling, s.item.called)
}

// judgeReference reports a reference from the thing with an id, if it is of the wanted kind.
func (p *pass) judgeReference(reference graph.Reference, from string, wantDangling bool, called func() string) {
	home, _, _ := strings.Cut(reference.Target, "#")
	document := p.index.Find(home)
	dangling := reference.Dangling && (document == graph.NoPage || p.readInFull[document])
	onSite := p.index.OnSite(home) || p.pages == nil && hostOf(home) == hostOf(from)
	// Another vocabulary's property may well take a plain address, such as an image's.
	mayBePlain := home == reference.Target && strings.Contains(reference.Path, "://") && p.pages != nil
	if dangling != wantDangling || !dangling && (!onSite || mayBePlain) {
		return
	}
	p.report(fault{key: reference.Path, at: reference.Source, value: reference.Target}, func() Occurrence {
		verdict := "which no page describes"
		if p.pages == nil {
			verdict = "which this graph does not describe"
		} else if !dangling {
			verdict = "whose page was not read in full"
		} else if document == graph.NoPage {
			verdict = "whose page is gone"
		}
		message := sentence("the %s of %s is %s, %s.", reference.Path, called(), reference.Target, verdict)
		return p.locate(reference.Source, message, append(strings.Split(reference.Path, "."), reference.Target)...)
	})
}

func findCrossPageReference(p *pass, s *statement) {
	if !s.property.takesAgent || s.value.Kind != rdf.IRI || s.target != nil && len(s.target.statements) > 0 || p.table.described[s.object] == 0 {
		return
	}
	p.report(fault{at: s.at, value: s.property.name}, func() Occurrence {
		return p.describe(s, "the %s of %s is %s, which is described on %s and not on this page.",
			s.property.name, s.item.called(), s.value.Value, p.Dataset.Documents[p.table.described[s.object]-1].Page.URL)
	})
}

func findNameForEntity(p *pass, s *statement) {
	text := s.value.Value
	if !s.property.takesAgent || s.value.Kind != rdf.Literal || strings.TrimSpace(text) == "" || strings.Contains(text, "://") {
		return
	}
	p.report(fault{key: s.item.owner().types.shape + " " + s.property.name, at: s.at, value: text, quoted: true}, func() Occurrence {
		return p.describe(s, "the %s of %s is only the text %s.", s.property.name, s.item.called(), quote(text))
	})
}

func findMissingAnchors(p *pass) {
	isOutside := func(address string) bool { return strings.HasPrefix(address, "http") && !p.index.OnSite(address) }
	var owners []*graph.Entity
	for e := range p.full.Entities {
		if entity := &p.full.Entities[e]; entity.Owner {
			// On staging, an id and a url may both name the live site.
			if len(entity.Anchors) > 0 || isOutside(entity.IRI) != isOutside(factOf(entity, "url")) && entity.HasID() {
				return
			}
			owners = append(owners, entity)
		}
	}
	for _, entity := range owners {
		p.reportEntity(fault{at: ownSource(entity)}, entity, func() string { return "has no sameAs that leads off the site." })
	}
}
