package graph

import (
	"slices"
	"strings"

	"kgaudit/crawl/page"
	"kgaudit/jsonld/vocab"
)

// A place is a page and the nodes that could be its subject. In a source
// without pages, places are the addresses that the nodes give.
type place struct {
	document int32
	// webPages describe the page itself.
	webPages []*node
	// claimants give the page as their own.
	claimants []*node
	// roots are the top-level things in the page's markup.
	roots   []*node
	subject *node
}

// findSubjects decides what each page is about, and makes its WebPage nodes
// stand for that thing.
func (b *builder) findSubjects() {
	b.places = make(map[string]*place, len(b.documents))
	var ordered []*place
	at := func(key string) *place {
		if b.places[key] == nil {
			b.places[key] = &place{document: NoPage}
			ordered = append(ordered, b.places[key])
		}
		return b.places[key]
	}
	if b.pages.Exist() {
		b.placeOf = make([]*place, len(b.documents))
		for i, document := range b.documents {
			// Pages that differ only by a final slash must not share a place.
			delete(b.places, AddressKey(document.Page.URL))
			b.placeOf[i] = at(AddressKey(document.Page.URL))
			b.placeOf[i].document = int32(i)
		}
	}
	for i := range b.nodes {
		if n := &b.nodes[i]; n.class == webPage {
			for _, key := range b.pageKeys(n) {
				at(key).webPages = append(at(key).webPages, n)
			}
		}
	}
	for _, thing := range b.things {
		id := thing.identity
		if id.url != "" {
			at(id.url).claimants = append(at(id.url).claimants, thing)
		} else if b.pages.Find(id.iri) != NoPage {
			p := b.placeOf[b.pages.Find(id.iri)]
			p.claimants = append(p.claimants, thing)
		}
		if id.root && b.pages.Exist() && !id.hub {
			for _, source := range id.sources {
				b.placeOf[source.Document].roots = append(b.placeOf[source.Document].roots, thing)
			}
		}
	}
	for _, p := range ordered {
		b.settle(p)
	}
	b.things = slices.DeleteFunc(b.things, func(thing *node) bool { return thing.shows != nil && thing.shows != thing })
}

// pageKeys returns the places that a WebPage node describes.
func (b *builder) pageKeys(n *node) []string {
	address := b.text(n, "url")
	if !isWebAddress(address) {
		address = withoutFragment(b.iri(n))
	}
	if !b.pages.Exist() {
		if address == "" {
			address = b.terms.Term(n.term).Value
		}
		return []string{AddressKey(address)}
	}
	// A top-level WebPage is about the page that it is on, unless it names
	// another page that was read. Paginated archives repeat the first page's.
	if b.pages.Find(address) == NoPage && (n.root || address == "" && b.holder(n) == "mainEntityOfPage") {
		var keys []string
		for _, source := range n.sources {
			keys = append(keys, AddressKey(b.documents[source.Document].Page.URL))
		}
		return keys
	}
	if address == "" {
		return nil
	}
	return []string{b.addressKey(address)}
}

func (b *builder) settle(p *place) {
	p.subject = b.recipeFor(b.chooseSubject(p), p)
	if p.subject == nil {
		p.subject = b.promoteWebPage(p)
	}
	if p.subject == nil {
		return
	}
	id := p.subject.identity
	if id.page == NoPage || p.document != NoPage && id.url == AddressKey(b.documents[p.document].Page.URL) {
		id.page = p.document
	}
	for _, n := range p.webPages {
		if n.shows == nil {
			n.shows = p.subject
		}
	}
	// Another page's stub, such as a Thing with this page's url, means its subject.
	for _, other := range p.claimants {
		stub := other.identity
		isStub := !stub.root && stub.iri == "" && stub.page == NoPage
		fits := isVague(stub.types) || stub.name == id.name && !isA(stub.types, "Person", "Organization")
		if other != p.subject && other.shows == nil && isStub && fits {
			other.shows = p.subject
		}
	}
	// Microdata's copy of the subject often has a word of furniture after its name.
	for _, other := range p.roots {
		twin := other.identity
		hasOnlyAName := twin.iri == "" && twin.url == "" && len(twin.sources) == 1 && len(twin.marks) == 0
		if other == p.subject || other.shows != nil || !hasOnlyAName || id.name == "" {
			continue
		}
		if strings.HasPrefix(twin.name, id.name) && isA(twin.types, "Article") && vocab.Related(twin.types, id.types) {
			other.shows = p.subject
		}
	}
}

// recipeFor takes a page's one Recipe and the Article around it for one subject:
// blogs publish both, and a reader asks of the page what either says.
func (b *builder) recipeFor(subject *node, p *place) *node {
	only := func(typ string) *node {
		var found *node
		for _, thing := range slices.Concat(p.claimants, p.roots) {
			if id := thing.identity; thing != found && thing.shows == nil && id.page == NoPage && b.holder(thing) != "mentions" && isA(id.types, typ) && describedIn(id.sources, p.document) {
				if found != nil {
					return nil
				}
				found = thing
			}
		}
		return found
	}
	if subject == nil || !isA(subject.identity.types, "Article", "Recipe") {
		return subject
	}
	if recipe, article := only("Recipe"), only("Article"); recipe != nil && article != nil && recipe != article {
		article.shows = recipe
		return recipe
	}
	return subject
}

// promoteWebPage makes a page's WebPage node an entity, for want of a better.
func (b *builder) promoteWebPage(p *place) *node {
	var best *node
	for _, n := range p.webPages {
		if n.shows != nil {
			return n.shows
		}
		if best == nil || b.describesBetter(n, best) {
			best = n
		}
	}
	// A bare pointer to a page that was not read is a reference, not an entity.
	if best == nil || !best.root && b.text(best, nameProperties...) == "" {
		return nil
	}
	best.identity = b.identify(best)
	best.identity.sources = best.sources
	b.things = append(b.things, best)
	return best
}

func (b *builder) describesBetter(n, other *node) bool {
	named, otherNamed := b.text(n, nameProperties...) != "", b.text(other, nameProperties...) != ""
	if named != otherNamed {
		return named
	}
	if n.root != other.root {
		return n.root
	}
	return len(n.statements) > len(other.statements)
}

func (b *builder) chooseSubject(p *place) *node {
	var declared []*node
	for _, n := range p.webPages {
		for s := range b.values(n, "mainEntity") {
			// A FAQ's questions are its parts; a Q&A page's one question is its subject.
			if main := b.node(s.object); main != nil && main.class == entity && !isA(n.types, "FAQPage") && main.thing().shows == nil {
				declared = append(declared, main.thing())
			}
		}
	}
	if subject := b.pick(p, declared); subject != nil {
		return subject
	}
	var here, elsewhere []*node
	for _, thing := range p.claimants {
		switch id := thing.identity; {
		case thing.shows != nil || isA(id.types, "Question"):
		case p.document == NoPage || describedIn(id.sources, p.document):
			here = append(here, thing)
		case !isVague(id.types) || len(p.webPages) == 0:
			elsewhere = append(elsewhere, thing)
		}
	}
	roots := slices.DeleteFunc(slices.Clone(p.roots), func(thing *node) bool { return !b.mayBeSubject(thing, p) })
	for _, candidates := range [][]*node{here, roots, elsewhere} {
		if subject := b.pick(p, candidates); subject != nil {
			return subject
		}
	}
	return nil
}

// mayBeSubject reports whether a top-level thing could be what the page is about.
func (b *builder) mayBeSubject(thing *node, p *place) bool {
	id := thing.identity
	if other := b.places[id.url]; other != nil && other != p && other.document != NoPage || thing.shows != nil || isA(id.types, "Question") {
		return false
	}
	// Authors, publishers and repeated promotions are top-level on many pages.
	if len(id.sources) > 1 || thing.heldBy != 0 && isA(id.types, "Person", "Organization") {
		return b.heading(p.document) == id.name
	}
	// Plug-ins add the author and any embedded video beside the page's WebPage.
	if len(p.webPages) > 0 && isA(id.types, "Person", "MediaObject") {
		return b.headlines(p.document, id.name)
	}
	return true
}

// pick returns the only candidate, or else the one that the page is headed by.
func (b *builder) pick(p *place, candidates []*node) *node {
	if len(candidates) == 0 {
		return nil
	}
	if !slices.ContainsFunc(candidates, func(thing *node) bool { return thing != candidates[0] }) {
		return candidates[0]
	}
	var best *node
	bestRank, tied := 0, false
	for _, thing := range candidates {
		id, rank := thing.identity, 0
		if p.document != NoPage && b.headlines(p.document, id.name) {
			rank += 8
		}
		if thing.heldBy == 0 || b.holder(thing) == "mainEntity" {
			rank += 4
		} else if b.holder(thing) == "isVariantOf" {
			// A group comes before the variants that stand beside it.
			rank += 5
		}
		if !isVague(id.types) {
			rank += 2
		}
		// These are usually about the other candidate.
		if !isA(id.types, "Article", "MediaObject", "Review") {
			rank++
		}
		if rank > bestRank || rank == bestRank && best != nil && id.fingerprint() < best.identity.fingerprint() {
			best, tied = thing, rank == bestRank
			bestRank = rank
		} else if rank == bestRank && thing != best {
			tied = true
		}
	}
	// Equal candidates that the page is not headed by are a listing.
	if tied && bestRank < 8 {
		return nil
	}
	return best
}

// headlines reports whether the page's title or first heading holds the name.
func (b *builder) headlines(document int32, name string) bool {
	return name != "" && (strings.Contains(b.heading(document), name) || strings.Contains(NameKey(b.documents[document].Page.Title), name))
}

func (b *builder) heading(document int32) string {
	for _, passage := range b.documents[document].Page.Passages {
		if passage.Role == page.Heading1 {
			return NameKey(passage.Text)
		}
	}
	return NameKey(b.documents[document].Page.Title)
}
