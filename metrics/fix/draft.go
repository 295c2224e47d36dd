package fix

import (
	"slices"
	"strings"

	"kgaudit/crawl/parallel"
	"kgaudit/explore"
	"kgaudit/explore/content"
	"kgaudit/explore/question"
	"kgaudit/jsonld"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/vocab"
)

// A kind is one sort of fix.
type kind struct {
	id, title, why, how string
	// mends tells which failed questions about its pages it may answer. That only
	// decides the order in which fixes are first tried. It is nil for none.
	mends func(question.Question, question.Cause) bool
	draft func(*sheet)
}

// kinds is in the order of drafting: a script belongs to the first that replaces it.
var kinds = []*kind{mendBlocks, serveMarkup, describePages, stateFacts, correctTypes, linkPages, carryAnswers, identifyThings}

// A drafter holds what is known of the whole site.
type drafter struct {
	// site is as published; lenient also has the blocks that are broken or need scripts.
	site, lenient *explore.Site
	view          *question.View
	hasPages      bool
	sorts         []*question.Sort
	agents        agents
	// descriptions counts the subjects that have each text.
	descriptions map[string]int
	// images counts the pages that give each picture as their own.
	images map[string]int
	// siteIDs holds the ids of WebSite nodes, which are no entities.
	siteIDs map[string]bool
	sheets  []sheet
}

// A sheet is the drafting for one page.
type sheet struct {
	*drafter
	*content.Page
	index int32
	// document is empty in a source without pages.
	document jsonld.Document
	// subject is what the page's markup, once mended, says that it is about, or nil.
	subject *graph.Entity
	// id and typ name the subject in markup: its own, or those that givenBy gave it.
	id, typ string
	givenBy *kind

	current *kind
	edits   []edit
	// gaps holds the facts that only a person can supply.
	gaps []*gap
}

// added is what a patch replaces if it replaces no script.
const added = -1

// An edit is one block of one fix.
type edit struct {
	jsonld.Patch
	kind  *kind
	needs *kind
}

func draft(site *explore.Site) *drafter {
	lenient := site.Lenient()
	d := &drafter{site: site, lenient: lenient, view: lenient.View(), hasPages: site.Snapshot.Kind.HasPages(), descriptions: map[string]int{}, images: map[string]int{}}
	d.sorts, d.agents, d.siteIDs = d.view.Sorts(), findAgents(site, lenient.Graph), findSiteIDs(site.Dataset)
	d.sheets = make([]sheet, len(d.view.Site.Pages))
	for i := range d.sheets {
		s := &d.sheets[i]
		s.drafter, s.Page, s.index = d, &d.view.Site.Pages[i], int32(i)
		d.images[s.Meta.Get("og:image")]++
		if d.hasPages {
			s.document = site.Dataset.Documents[i]
		}
		if e := d.view.Subject(s.index); e != graph.None {
			s.setSubject(&lenient.Graph.Entities[e])
		}
	}
	parallel.For(len(d.sheets), func(i int) {
		s := &d.sheets[i]
		for _, s.current = range kinds {
			if d.hasPages || s.current == linkPages {
				s.current.draft(s)
			}
		}
	})
	return d
}

func findSiteIDs(dataset *jsonld.Dataset) map[string]bool {
	ids, webSite := map[string]bool{}, dataset.Terms.Lookup(rdf.NewIRI(rdf.Schema+"WebSite"))
	for _, document := range dataset.Documents {
		for _, block := range document.Blocks {
			for _, q := range block.Quads {
				if q.Object == webSite {
					ids[dataset.Terms.Term(q.Subject).Value] = true
				}
			}
		}
	}
	return ids
}

func (s *sheet) setSubject(subject *graph.Entity) {
	s.subject, s.typ = subject, subject.Type()
	if !s.isGuest() {
		for fact := range subject.Prose() {
			s.descriptions[fact.Text]++
		}
	}
	if !subject.HasID() {
		return
	}
	s.id = subject.IRI
	if s.site.Graph.Find(s.id) == graph.None {
		s.givenBy = mendBlocks
		if source := subject.Sources[0]; s.site.Dataset.Documents[source.Document].Page.Blocks[source.Block].Rendered {
			s.givenBy = serveMarkup
		}
	}
}

// isGuest reports whether the subject is at home on another page, or on all.
// What this page says may then not be true of it.
func (s *sheet) isGuest() bool {
	return s.subject != nil && (s.subject.Hub || s.subject.Page != s.index)
}

// isPage reports whether the page's markup is about nothing but the page itself.
func (s *sheet) isPage() bool { return s.typ == "" || vocab.IsA(s.typ, "WebPage") }

// add adds a block with one node.
func (s *sheet) add(needs *kind, properties ...property) {
	s.record(object(slices.Insert(properties, 0, property{"@context", `"https://schema.org"`})...), added, needs)
}

func (s *sheet) record(markup value, replaces int, needs *kind) {
	block := jsonld.Patch{JSONLD: string(markup), Replaces: replaces}
	if s.hasPages {
		block.Page = s.URL
	}
	s.edits = append(s.edits, edit{block, s.current, needs})
}

// open returns a block for editing, or nil if it cannot be replaced or already is.
func (s *sheet) open(block int) *script {
	if s.document.Page.Blocks[block].Rendered || slices.ContainsFunc(s.edits, func(e edit) bool { return e.Replaces == block }) {
		return nil
	}
	return openScript(s.document, block)
}

func (s *sheet) replace(edited *script) { s.record(s.finish(edited), edited.block, nil) }

// finish makes the corrections that no later fix could, since a script is
// replaced only once: the subject gets its true type, and an id to be extended by,
// names become nodes and empty values go.
func (s *sheet) finish(edited *script) value {
	if s.subject != nil && s.id == "" && !s.isGuest() && !s.isPage() && s.agents.ids[s.subject] == "" {
		if n, found := edited.find(s.subject); found {
			s.typ = s.trueType()
			s.id, s.givenBy = s.newID(s.typ), s.current
			n.set(property{"@type", text(s.typ)})
			n.set(property{"@id", text(s.id)})
			if n.text("url") == "" {
				n.set(property{"url", text(s.URL)})
			}
		}
	}
	s.identify(edited)
	edited.dropEmpties()
	return edited.value()
}

// newID makes an id on this page that the site does not use.
func (s *sheet) newID(name string) string {
	id := s.URL + "#" + strings.ToLower(name)
	for s.site.Dataset.Terms.Lookup(rdf.NewIRI(id)) != 0 {
		id += "-2"
	}
	return id
}

// rewriteSubject replaces the script in which the subject stands without an id.
func (s *sheet) rewriteSubject(properties []property) bool {
	for block := range s.document.Blocks {
		if !slices.ContainsFunc(s.document.Blocks[block].Quads, func(q rdf.Quad) bool { return slices.Contains(s.subject.Nodes, q.Subject) }) {
			continue
		}
		if edited := s.open(block); edited != nil {
			if n, found := edited.find(s.subject); found {
				for _, p := range properties {
					n.set(p)
				}
				s.replace(edited)
				return true
			}
		}
	}
	return false
}

// extendSubject says more of the subject, and reports whether it found a way to.
// A second node without an id would be a second thing to most consumers.
func (s *sheet) extendSubject(properties []property) bool {
	switch {
	case s.isPage():
		s.extendPage(properties...)
	case s.id != "":
		s.add(s.givenBy, append([]property{{"@type", text(s.typ)}, {"@id", text(s.id)}}, properties...)...)
	default:
		return s.rewriteSubject(properties)
	}
	return true
}

// extendPage says more of the page itself. The block stands without any other fix.
func (s *sheet) extendPage(properties ...property) {
	s.extendPageAs("WebPage", properties...)
}

func (s *sheet) extendPageAs(typ string, properties ...property) {
	head := []property{{"@type", text(typ)}, {"@id", text(s.webPage())}, {"url", text(s.URL)}}
	if s.subject == nil {
		head = append(head, property{"name", text(s.Subject)})
	}
	s.add(nil, append(head, properties...)...)
}

// webPage returns the id of the page's WebPage node, or one for a new node.
func (s *sheet) webPage() string {
	terms := s.site.Dataset.Terms
	isType := terms.Lookup(rdf.NewIRI(rdf.RDF + "type"))
	for _, block := range s.document.Blocks {
		for _, q := range block.Quads {
			if q.Predicate != isType || terms.Term(q.Subject).Kind != rdf.IRI {
				continue
			}
			id, typ := terms.Term(q.Subject).Value, vocab.Short(terms.Term(q.Object).Value)
			address, _, _ := strings.Cut(id, "#")
			if vocab.IsA(typ, "WebPage") && (typ != "FAQPage" || id == address) && s.view.Site.Index.Find(address) == s.index {
				return id
			}
		}
	}
	// Some sites give the page's address to the product or organisation on it, or to the site.
	if s.lenient.Graph.Find(s.URL) != graph.None || s.siteIDs[s.URL] {
		return s.newID("WebPage")
	}
	return s.URL
}

// has reports whether the subject has any of the properties.
func (s *sheet) has(properties ...string) bool {
	if s.subject == nil {
		return false
	}
	isWanted := func(path string) bool {
		first, _, _ := strings.Cut(path, ".")
		return slices.Contains(properties, first)
	}
	g, e := s.lenient.Graph, s.view.Subject(s.index)
	return slices.ContainsFunc(s.subject.Facts, func(f graph.Fact) bool { return isWanted(f.Path) }) ||
		slices.ContainsFunc(g.Edges(e), func(edge graph.Edge) bool { return g.Links[edge.Link].From == e && isWanted(g.Links[edge.Link].Path) }) ||
		slices.ContainsFunc(s.referencesFrom(e), func(r graph.Reference) bool { return isWanted(r.Path) })
}

// referencesFrom relies on the graph's listing references entity by entity.
func (d *drafter) referencesFrom(e graph.EntityID) []graph.Reference {
	all := d.lenient.Graph.References
	byOrigin := func(r graph.Reference, e graph.EntityID) int { return int(r.From - e) }
	from, _ := slices.BinarySearchFunc(all, e, byOrigin)
	to, _ := slices.BinarySearchFunc(all, e+1, byOrigin)
	return all[from:to]
}
