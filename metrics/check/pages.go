package check

import (
	"slices"
	"strings"

	"kgaudit/crawl/page"
	"kgaudit/explore/content"
	"kgaudit/jsonld/graph"
)

var pageChecks = []Check{{
	ID: "no-markup", Category: ofStructure, Severity: Warning,
	Pass: "Every content page has markup", Fail: "A content page has no markup",
	When:    "A page with text of its own has no JSON-LD, Microdata or RDFa. Listings and utility pages are left alone, as is a page whose markup is invalid, may need JavaScript or was not checked.",
	Why:     "Nothing on the page is in the graph, so no walk can reach it.",
	Advice:  "Describe the page's subject, with its name, its description and what it refers to.",
	applies: hasPages, page: findNoMarkup,
}, {
	ID: "no-subject", Category: ofStructure, Severity: Warning,
	Pass: "Markup says what each content page is about", Fail: "Markup does not say what a page is about",
	When:    "A content page's markup has nothing for the page or its subject (a warning), or only a plain WebPage with no `about`, `mentions` or `mainEntity` (a note). The home page is left alone.",
	Why:     "The site's name and a breadcrumb trail are the same on any page. They answer no question about this one.",
	Advice:  "Add the article, product, service or other thing that the page presents, and make it the WebPage's mainEntity.",
	applies: hasMarkedUpPages, page: findNoSubject,
}, {
	ID: "missing-relation", Category: ofStructure, Severity: Warning,
	Pass: "Markup has the relations that the prose has", Fail: "The prose has a relation that the markup lacks",
	When:    "A sentence links to another page, both pages have an entity, and no markup joins the two. Navigation, calls to action and the home page do not count.",
	Why:     "A person can follow the link, but a walk over the markup cannot, so questions that span both pages go unanswered.",
	Advice:  "Point to the other page's entity with mentions, or with a closer property such as about, isPartOf or citation.",
	applies: hasMarkedUpPages, site: findMissingRelations,
}, {
	ID: "missing-faq", Category: ofStructure, Severity: Warning,
	Pass: "Lists of questions and answers are marked up", Fail: "A list of questions and answers is not marked up",
	When:    "A page shows a list of questions with their answers, and its markup has no Question. An article with some headings that ask something does not count.",
	Why:     "These are the very questions that people ask, and a walk cannot read the answers. Google no longer shows a rich result for them.",
	Advice:  "Add a FAQPage with each visible question and its answer, word for word.",
	applies: hasPages, page: findMissingFAQ,
}}

// contentOf returns the page if it has content of its own and all its markup is known, else nil.
func (p *pass) contentOf(m *markup) *content.Page {
	if c := &p.pages[m.document]; c.IsContent && p.readInFull[m.document] {
		return c
	}
	return nil
}

func findNoMarkup(p *pass, m *markup) {
	if c := p.contentOf(m); c != nil && len(m.Blocks) == 0 && !c.LoadsWordLift {
		p.report(fault{at: onPage(m.document)}, func() Occurrence {
			message := sentence("the page %s has no JSON-LD, Microdata or RDFa", quote(c.Subject))
			if !p.Snapshot.Rendered {
				message += " in its HTML"
			}
			return Occurrence{Message: message + "."}
		})
	}
}

func findNoSubject(p *pass, m *markup) {
	c := p.contentOf(m)
	if c == nil || c.IsHome || c.Summary == "" || len(m.items) == 0 {
		return
	}
	e := p.full.Subjects[m.document]
	if e != graph.None {
		if subject := &p.full.Entities[e]; slices.Equal(subject.Types, []string{"WebPage"}) && !p.featuresAnything(m, e) {
			p.reportEntity(fault{key: "WebPage", at: ownSource(subject), severity: Note}, subject, func() string { return "has no mainEntity or about that names its topic." })
		}
		return
	}
	if p.featuresAnything(m, graph.None) {
		return
	}
	at := m.items[0].at
	p.report(fault{at: at}, func() Occurrence {
		var types []string
		for i := range m.items {
			if m.items[i].root {
				addNew(&types, m.items[i].types.label, maxValues+1)
			}
		}
		return p.locate(at, sentence("the page %s has markup only for %s.", quote(c.Subject), listOf(types, maxValues)), "@type")
	})
}

// featuresAnything reports whether a page's markup gives it a topic, or describes
// a thing other than the page itself and those who made it.
func (p *pass) featuresAnything(m *markup, self graph.EntityID) bool {
	for i := range m.items {
		it := &m.items[i]
		if it.root && it.types.isA("ItemList", "CollectionPage") && !it.types.isA("BreadcrumbList") {
			return true
		}
		isAside := it.holder != nil && (it.holder.property.takesAgent || it.heldBy() == "item")
		if e := p.table.entity(it.term); e != graph.None && e != self && !p.full.Entities[e].Hub && !it.types.isPage && !isAside {
			return true
		}
	}
	return slices.ContainsFunc(m.statements, func(s statement) bool {
		name := s.property.name
		return s.item.types.isPage && (name == "about" || name == "mentions" || name == "mainEntity")
	})
}

func findMissingRelations(p *pass) {
	g := p.full
	// Any link that a page states counts, whichever of its items has it.
	type statedOn struct {
		document int32
		to       graph.EntityID
	}
	stated := make(map[statedOn]bool, len(g.Links))
	for _, link := range g.Links {
		stated[statedOn{link.Source.Document, link.To}] = true
	}
	for i := range p.pages {
		c, document, from := &p.pages[i], int32(i), g.Subjects[i]
		if from == graph.None || g.Entities[from].Hub || c.IsHome || len(c.References) == 0 || !p.readInFull[document] {
			continue
		}
		at := ownSource(&g.Entities[from])
		for _, reference := range c.References {
			to := g.Subjects[reference.To]
			needsLink := !reference.CallToAction && at.Document == document && to != graph.None && to != from && !g.Entities[to].Hub
			if !needsLink || stated[statedOn{document, to}] || g.Between(from, to) >= 0 {
				continue
			}
			// A name in a sentence may mean something else; a link cannot.
			passage := &c.Passages[reference.Passage]
			link := slices.IndexFunc(passage.Links, func(link page.Link) bool { return p.index.Find(link.URL) == reference.To })
			if link < 0 {
				continue
			}
			subject := &g.Entities[from]
			p.report(fault{key: shapeOf(subject.Types...), at: at}, func() Occurrence {
				return p.locate(at, sentence("the text of %s links to %s, and its markup does not: %s", entityCalled(subject),
					p.pages[reference.To].URL, quote(leadingUpTo(passage.Text, passage.Links[link].Start))), subject.Type())
			})
		}
	}
}

// leadingUpTo returns a text from a few words before an offset.
func leadingUpTo(text string, offset int) string {
	const lead = 30
	if offset <= lead {
		return text
	}
	if space := strings.IndexByte(text[offset-lead:offset], ' '); space >= 0 {
		offset += space + 1 - lead
	}
	return "…" + text[offset:]
}

func findMissingFAQ(p *pass, m *markup) {
	c := p.contentOf(m)
	if c == nil || !c.IsFAQ || slices.ContainsFunc(m.items, func(it item) bool { return it.types.isA("Question") }) {
		return
	}
	p.report(fault{at: onPage(m.document)}, func() Occurrence {
		return Occurrence{
			Message: sentence("the page %s answers %d questions that its markup lacks.", quote(c.Subject), len(c.Questions)),
			Excerpt: c.Questions[0].Question,
		}
	})
}
