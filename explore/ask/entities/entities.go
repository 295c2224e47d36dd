// Package entities states an audit's entity graph as RDF, so that SPARQL counts
// things as the audit sees them and not nodes as they were published.
package entities

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"kgaudit/explore"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/store"
	"kgaudit/jsonld/vocab"
)

// The terms that the view adds.
const (
	namespace = "urn:kgaudit:"
	// Page is the type of a page, and Subject leads from one to its entity.
	Page    = namespace + "Page"
	Subject = namespace + "subject"
	// Markup gives the syntax of each of a page's blocks that the audit read.
	Markup = namespace + "validMarkup"
	// OwnType gives the name of an entity's type, without its ancestors.
	OwnType = namespace + "type"
	// Type is rdf:type.
	Type = rdf.RDF + "type"
)

// View is the statements of a site's entities and pages.
type View struct {
	*store.Store
	// first is the id of the first entity. The others follow it, and then the pages.
	first rdf.ID
	graph *graph.Graph
}

// Entity returns the entity that an id stands for, or graph.None.
func (v *View) Entity(id rdf.ID) graph.EntityID {
	if id < v.first || int(id-v.first) >= len(v.graph.Entities) {
		return graph.None
	}
	return graph.EntityID(id - v.first)
}

// ID returns an entity's id.
func (v *View) ID(e graph.EntityID) rdf.ID { return v.first + rdf.ID(e) }

// Document returns the index of the page that an id stands for.
func (v *View) Document(page rdf.ID) int { return int(page-v.first) - len(v.graph.Entities) }

// IRI spells out a type or property that the graph names.
func IRI(name string) string {
	if strings.Contains(name, ":") {
		return escaped(name)
	}
	return rdf.Schema + escaped(name)
}

// escaped makes an address fit to stand in a query.
func escaped(address string) string {
	if !strings.ContainsFunc(address, rdf.ForbiddenInIRI) {
		return address
	}
	var text strings.Builder
	for _, r := range address {
		if rdf.ForbiddenInIRI(r) {
			text.WriteString(url.PathEscape(string(r)))
		} else {
			text.WriteRune(r)
		}
	}
	return text.String()
}

type builder struct {
	*View
	published *rdf.Dictionary
	terms     *rdf.Dictionary
	quads     []rdf.Quad
	routes    map[string]*route
	lineages  map[string][]rdf.ID
	// named holds the entities under each graph.NameKey.
	named func() map[string][]graph.EntityID
	// parts holds the current entity's value nodes by their paths.
	parts map[*route]rdf.ID
	owner graph.EntityID
}

// New builds the view of a site.
func New(site *explore.Site) *View {
	g := site.Graph
	size := len(g.Links) + 5*len(g.Subjects)
	for e := range g.Entities {
		size += len(g.Entities[e].Facts) + 6
	}
	b := &builder{
		published: site.Dataset.Terms, terms: rdf.NewDictionaryFor(size / 3), quads: make([]rdf.Quad, 0, size),
		routes: map[string]*route{}, lineages: map[string][]rdf.ID{}, parts: map[*route]rdf.ID{},
	}
	b.named = sync.OnceValue(func() map[string][]graph.EntityID { return byNameKey(g) })
	// Most sites need it, and a second core has nothing else to do.
	go b.named()
	b.View = &View{first: rdf.ID(b.terms.Len()), graph: g}
	b.number(site)
	for e := range g.Entities {
		for _, fact := range g.Entities[e].Facts {
			b.route(fact.Path).observe(fact.Text)
		}
	}
	references := map[graph.EntityID][]graph.Reference{}
	for _, reference := range g.References {
		references[reference.From] = append(references[reference.From], reference)
	}
	for e := range g.Entities {
		b.describe(graph.EntityID(e), references[graph.EntityID(e)])
	}
	b.Store = store.New(b.terms, b.quads)
	return b.View
}

// number gives the entities and pages their ids, and describes the pages.
func (b *builder) number(site *explore.Site) {
	for e := range b.graph.Entities {
		entity := &b.graph.Entities[e]
		iri := escaped(entity.IRI)
		if !entity.HasID() {
			iri = namespace + strings.TrimPrefix(iri, "_:")
		}
		// Two ids that are equal once escaped are still two entities.
		for b.iri(iri) != b.ID(graph.EntityID(e)) {
			iri += "_"
		}
	}
	if !site.Snapshot.Kind.HasPages() {
		return
	}
	pages := make([]rdf.ID, len(site.Snapshot.Pages))
	for i := range pages {
		pages[i] = b.iri(Page + ":" + strconv.Itoa(i))
	}
	for i, page := range pages {
		b.add(page, b.iri(Type), b.iri(Page))
		b.add(page, b.route("url").predicate, b.text(site.Snapshot.Pages[i].URL))
		document := site.Dataset.Documents[i]
		for j, block := range document.Blocks {
			if len(block.Quads) > 0 && site.Options.Admits(document, j) {
				b.add(page, b.route(Markup).predicate, b.text(string(document.Page.Blocks[j].Syntax)))
			}
		}
		if subject := b.graph.Subjects[i]; subject != graph.None {
			b.add(page, b.iri(Subject), b.ID(subject))
		}
	}
}

func (b *builder) describe(e graph.EntityID, references []graph.Reference) {
	b.owner = e
	clear(b.parts)
	entity, isA := &b.graph.Entities[e], b.route(Type).predicate
	b.add(b.ID(e), isA, b.lineage("Thing")[0])
	for _, name := range entity.Types {
		b.state(b.route(OwnType), b.text(name))
		for _, ancestor := range b.lineage(name) {
			b.add(b.ID(e), isA, ancestor)
		}
	}
	if entity.Name != "" {
		b.state(b.route("name"), b.text(entity.Name))
	}
	for _, fact := range entity.Facts {
		r := b.route(fact.Path)
		if r.property == "name" && r.parent != nil && r.parent.takesNames {
			r = r.parent
		}
		b.stateText(r, fact.Text)
	}
	for _, edge := range b.graph.Edges(e) {
		if link := &b.graph.Links[edge.Link]; link.From == e {
			b.state(b.route(link.Path), b.ID(link.To))
		}
	}
	for _, reference := range references {
		b.state(b.route(reference.Path), b.iri(escaped(reference.Target)))
	}
	for _, anchor := range entity.Anchors {
		b.state(b.route("sameAs"), b.text(anchor))
	}
}

// lineage returns a type and its ancestors.
func (b *builder) lineage(name string) []rdf.ID {
	if b.lineages[name] == nil {
		ids := []rdf.ID{b.iri(IRI(name))}
		for _, parent := range vocab.Parents(name) {
			if parent != "Thing" {
				ids = append(ids, b.lineage(parent)...)
			}
		}
		b.lineages[name] = ids
	}
	return b.lineages[name]
}

func (b *builder) stateText(r *route, text string) {
	if r.property != "keywords" {
		if r.lastValue == 0 || text != r.lastText {
			r.lastText, r.lastValue = text, b.value(r, text)
		}
		b.state(r, r.lastValue)
		return
	}
	for keyword := range strings.FieldsFuncSeq(text, func(c rune) bool { return c == ',' || c == '、' }) {
		if keyword = strings.TrimSpace(keyword); keyword != "" {
			b.state(r, b.value(r, keyword))
		}
	}
}

// maxLabelBytes is the length past which a text is prose, and no name or label.
const maxLabelBytes = 100

// value returns the one term for all spellings of a value.
func (b *builder) value(r *route, text string) rdf.ID {
	if term, ok := r.typed(text); ok {
		return b.terms.Intern(term)
	}
	if len(text) > maxLabelBytes || strings.Contains(text, "://") {
		return b.text(text)
	}
	key := strings.ToLower(text)
	if r.takesNames {
		key = graph.NameKey(text)
	}
	id := r.spellings[key]
	if id == 0 {
		if e := b.bearer(r, key); e != graph.None {
			id = b.ID(e)
		} else {
			id = b.text(text)
		}
		r.spellings[key] = id
	}
	return id
}

func byNameKey(g *graph.Graph) map[string][]graph.EntityID {
	named := make(map[string][]graph.EntityID, len(g.Entities))
	for e := range g.Entities {
		key := graph.NameKey(g.Entities[e].Name)
		named[key] = append(named[key], graph.EntityID(e))
	}
	return named
}

// bearer returns the entity that a bare name stands for: the only one of that
// name that the property links to elsewhere, or else the only one that fits it.
func (b *builder) bearer(r *route, key string) graph.EntityID {
	if !r.takesNames || key == "" {
		return graph.None
	}
	var linked, fitting []graph.EntityID
	for _, e := range b.named()[key] {
		if slices.ContainsFunc(b.graph.Edges(e), func(edge graph.Edge) bool {
			link := &b.graph.Links[edge.Link]
			return link.To == e && link.Path == r.path
		}) {
			linked = append(linked, e)
		}
		if slices.ContainsFunc(vocab.Range(r.property), func(name string) bool { return name != "Thing" && b.graph.Entities[e].IsA(name) }) {
			fitting = append(fitting, e)
		}
	}
	for _, candidates := range [][]graph.EntityID{linked, fitting} {
		if len(candidates) == 1 {
			return candidates[0]
		}
	}
	return graph.None
}

// state says something of the current entity, or of the value node on the way.
func (b *builder) state(r *route, object rdf.ID) {
	b.add(b.holder(r.parent), r.predicate, object)
}

// holder returns the one node that stands for all of an entity's values on a
// path: the graph does not keep two offers apart.
func (b *builder) holder(r *route) rdf.ID {
	if r == nil {
		return b.ID(b.owner)
	}
	if b.parts[r] == 0 {
		b.parts[r] = b.terms.Intern(rdf.Term{Kind: rdf.Blank, Value: "v" + strconv.Itoa(b.terms.Len())})
		b.state(r, b.parts[r])
	}
	return b.parts[r]
}

func (b *builder) add(subject, predicate, object rdf.ID) {
	b.quads = append(b.quads, rdf.Quad{Subject: subject, Predicate: predicate, Object: object})
}

func (b *builder) iri(iri string) rdf.ID   { return b.terms.Intern(rdf.NewIRI(iri)) }
func (b *builder) text(text string) rdf.ID { return b.terms.Intern(rdf.NewString(text)) }
