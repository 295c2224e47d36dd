package graph

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"kgaudit/crawl/parallel"
	"kgaudit/jsonld"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/vocab"
)

// Values hold values; real markup goes about three deep.
const maxValueDepth = 6

// A describer gathers the facts and links of one entity after another.
type describer struct {
	*builder
	entities   []Entity
	links      []Link
	references []Reference
	paths      map[[2]string]string

	current EntityID
	facts   []Fact
	// entered holds the values that the current entity has been into, which ends cycles.
	entered set[*node]
}

func (b *builder) describe(entities []Entity, subjects []EntityID) ([]Link, []Reference) {
	// Pages, stubs and top-level lists speak for the page's subject.
	extras := make([][]*node, len(entities))
	for i := range b.nodes {
		n := &b.nodes[i]
		if shows := n.thing().shows; shows != nil && shows != n.thing() {
			extras[shows.entity] = append(extras[shows.entity], n)
		} else if (n.class == list || n.class == breadcrumbs) && n.root && n.heldBy == 0 {
			for _, source := range n.sources {
				if e := subjects[source.Document]; e != None {
					extras[e] = append(extras[e], n)
				}
			}
		}
	}
	batches := (len(entities) + batch - 1) / batch
	links, references := make([][]Link, batches), make([][]Reference, batches)
	parallel.Batches(len(entities), batch, func(from, to int) {
		d := &describer{builder: b, entities: entities, paths: map[[2]string]string{}}
		for e := from; e < to; e++ {
			d.describeEntity(EntityID(e), b.things[e], extras[e])
		}
		links[from/batch], references[from/batch] = d.links, d.references
	})
	return slices.Concat(links...), slices.Concat(references...)
}

func (d *describer) describeEntity(e EntityID, thing *node, extras []*node) {
	d.current, d.facts = e, d.facts[:0]
	d.entered.clear()
	firstLink, firstReference := len(d.links), len(d.references)
	for _, member := range thing.identity.members {
		d.enter(member, "", 0)
	}
	own := len(d.facts)
	for _, extra := range extras {
		d.enter(extra, "", 0)
	}
	entity := &d.entities[e]
	chooseName(entity, d.facts, own)
	entity.Facts = settleFacts(d.facts, own)
	slices.Sort(entity.Anchors)
	entity.Anchors = slices.Compact(entity.Anchors)

	links := d.links[firstLink:]
	slices.SortStableFunc(links, func(x, y Link) int { return cmp.Or(cmp.Compare(x.Path, y.Path), cmp.Compare(x.To, y.To)) })
	d.links = d.links[:firstLink+len(slices.CompactFunc(links, func(x, y Link) bool { return x.To == y.To && x.Path == y.Path }))]
	references := d.references[firstReference:]
	slices.SortStableFunc(references, func(x, y Reference) int { return cmp.Or(cmp.Compare(x.Path, y.Path), cmp.Compare(x.Target, y.Target)) })
	references = slices.CompactFunc(references, func(x, y Reference) bool { return x.Target == y.Target && x.Path == y.Path })
	d.references = d.references[:firstReference+len(references)]
}

// enter records what a node says, on behalf of the current entity.
func (d *describer) enter(n *node, path string, depth int) {
	if depth > maxValueDepth || depth > 0 && !d.entered.add(n) {
		return
	}
	switch n.class {
	case breadcrumbs:
		d.linkToParent(n)
	case list:
		d.enterList(n, path, depth)
	default:
		for _, s := range n.statements {
			property := d.names[s.predicate]
			if property == rdf.RDF+"first" {
				d.enterRDFList(n, path, depth)
			} else if property != rdf.RDF+"rest" {
				d.record(s, d.join(path, property), property, depth)
			}
		}
	}
}

func (d *describer) join(path, property string) string {
	if path == "" {
		return property
	}
	key := [2]string{path, property}
	if d.paths[key] == "" {
		d.paths[key] = path + "." + property
	}
	return d.paths[key]
}

func (d *describer) enterRDFList(cell *node, path string, depth int) {
	for steps := 0; cell != nil && steps < len(d.nodes); steps++ {
		for s := range d.values(cell, rdf.RDF+"first") {
			d.record(s, path, path[strings.LastIndexByte(path, '.')+1:], depth)
		}
		cell = d.child(cell, rdf.RDF+"rest")
	}
}

func (d *describer) enterList(n *node, path string, depth int) {
	if path == "" || path == "mainEntity" {
		path = "itemListElement"
	}
	for s := range d.values(n, "itemListElement") {
		item := d.node(s.object)
		if item == nil || item.class != listItem {
			d.record(s, path, "itemListElement", depth+1)
			continue
		}
		for _, part := range item.statements {
			if property := d.names[part.predicate]; property == "item" || property == "url" {
				d.record(part, path, "itemListElement", depth+1)
			}
		}
	}
}

// members yields the list items of a list.
func (t *nodeTable) members(n *node) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for s := range t.values(n, "itemListElement") {
			if item := t.node(s.object); item != nil && !yield(item) {
				return
			}
		}
	}
}

// linkToParent links to the last crumb that is neither this page nor the home page.
func (d *describer) linkToParent(trail *node) {
	parent, parentPosition, first := None, 0, true
	for crumb := range d.members(trail) {
		position, _ := strconv.Atoi(strings.TrimSpace(d.text(crumb, "position")))
		address := d.text(crumb, "item", "url")
		if item := d.child(crumb, "item"); address == "" && item != nil {
			address = d.text(item, "url")
		}
		isHome := d.pages.IsHome(withoutFragment(address)) || !strings.Contains(AddressKey(address), "/")
		if e := d.entityAt(address); e != d.current && address != "" && (first || position >= parentPosition) {
			parent, parentPosition, first = e, position, false
			if isHome {
				parent = None
			}
		}
	}
	if parent != None {
		d.link(parent, "breadcrumb", trail.sources[0])
	}
}

// record files one value as a fact, a link, an anchor or a reference.
func (d *describer) record(s statement, path, property string, depth int) {
	term, target := d.terms.Term(s.object), d.node(s.object)
	if term.Kind == rdf.Literal && isWebAddress(term.Value) {
		term.Kind, target = rdf.IRI, d.node(d.terms.Lookup(rdf.NewIRI(term.Value)))
	}
	switch {
	case term.Kind == rdf.Literal:
		d.fact(path, vocab.Short(jsonld.DisplayTerm(term)), s.source)
	case property == "mainEntityOfPage" && depth == 0:
	case isAddress(property) || target != nil && target.class == image:
		if target != nil && target.class == image {
			term = rdf.NewIRI(cmp.Or(d.text(target, "url", "contentUrl"), d.iri(target)))
		}
		if term.Kind == rdf.IRI {
			d.fact(path, term.Value, s.source)
		}
	case target == nil || target.class == mention:
		if term.Kind == rdf.IRI {
			d.point(s, term.Value, path, property)
		}
	case target.class == entity || target.class == webPage:
		if thing := cmp.Or(target.thing().shows, target.thing()); thing.entity != None {
			d.link(thing.entity, path, s.source)
		} else if address := cmp.Or(d.iri(target), d.text(target, "url")); address != "" {
			d.point(s, address, path, property)
		} else if target.class == webPage {
			// Rank Math nests a FAQPage with no address in its article.
			d.enter(target, path, depth+1)
		}
	case target.class != scaffolding && target.class != listItem:
		d.enter(target, path, depth+1)
	}
}

// point records a value that is an IRI with no description of its own.
func (d *describer) point(s statement, address, path, property string) {
	if name := vocab.Short(address); name != address {
		d.fact(path, name, s.source)
		return
	}
	if e := d.entityAt(address); e != None {
		d.link(e, path, s.source)
		return
	}
	if property == "sameAs" {
		if entity := &d.entities[d.current]; path == property && isWebAddress(address) && !d.pages.OnSite(address) {
			entity.Anchors = append(entity.Anchors, address)
		}
		return
	}
	// Where a plain URL is a proper value, nothing need describe it.
	isPlain := d.terms.Term(s.object).Kind == rdf.Literal || property == "itemListElement" || slices.Contains(vocab.Range(property), "URL")
	isPartOfANode := property == "isPartOf" && strings.Contains(address, "#")
	if isPlain && !isPartOfANode || address == rdf.RDF+"nil" {
		d.fact(path, address, s.source)
		return
	}
	home := withoutFragment(address)
	document := d.pages.Find(home)
	// A pointer to a page that was read has arrived, even if the page has no markup.
	if document != NoPage && home == address {
		d.fact(path, address, s.source)
		return
	}
	d.references = append(d.references, Reference{
		From: d.current, Path: path, Target: address, Source: s.source, Dangling: document != NoPage || d.pages.Gone(home),
	})
}

// entityAt returns the subject of the page that an address names.
func (d *describer) entityAt(address string) EntityID {
	p := d.places[AddressKey(address)]
	if document := d.pages.Find(address); document != NoPage {
		p = d.placeOf[document]
	}
	if p == nil || p.subject == nil {
		return None
	}
	return p.subject.entity
}

func (d *describer) fact(path, text string, source Source) {
	if text != "" {
		d.facts = append(d.facts, Fact{Path: path, Text: text, Source: source})
	}
}

func (d *describer) link(to EntityID, path string, source Source) {
	if to != d.current {
		d.links = append(d.links, Link{From: d.current, To: to, Path: path, Source: source})
	}
}

// isAddress reports whether a property says where something is found, which
// is no relation between things.
func isAddress(property string) bool {
	switch property {
	case "url", "image", "logo", "thumbnailUrl", "contentUrl", "embedUrl", "screenshot", "photo", "additionalType",
		"license", "acquireLicensePage", "discussionUrl", "downloadUrl", "installUrl", "hasMap", "mainEntityOfPage":
		return true
	}
	return false
}
