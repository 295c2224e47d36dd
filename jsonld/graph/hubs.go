package graph

import "slices"

// On a very small site, being on most pages says nothing.
const minHubRepeats = 4

// markHubs finds the site's owner and the things that most pages describe.
func (b *builder) markHubs() {
	var atHome []*identity
	for _, thing := range b.things {
		id := thing.identity
		id.hub = b.pages.Exist() && repeated(len(id.sources), len(b.documents)) && !isCollection(id.types)
		if !b.pages.Exist() || !isA(id.types, "Organization", "Person") {
			continue
		}
		if id.url == b.pages.home || id.url == "" && b.pages.IsHome(withoutFragment(id.iri)) && !isA(id.types, "Person") {
			atHome = append(atHome, id)
		}
	}
	own := func(id *identity) { id.hub, id.owner = true, true }
	for _, id := range atHome {
		// Staff and branches often give the front page as their url too.
		if len(atHome) == 1 || !isA(id.types, "Person", "LocalBusiness") {
			own(id)
		}
	}
	for i := range b.nodes {
		if n := &b.nodes[i]; n.class == scaffolding && slices.Contains(n.types, "WebSite") {
			if publisher := b.child(n, "publisher"); publisher != nil && publisher.class == entity {
				own(publisher.thing().identity)
			}
		}
	}
}

// markLinkedHubs finds the things that most pages point at without describing
// them. Without pages, entities are counted in their place.
func (b *builder) markLinkedHubs(g *Graph) {
	total := len(g.Entities)
	if b.pages.Exist() {
		total = len(b.documents)
	}
	for e := range g.Entities {
		edges := g.Edges(EntityID(e))
		if !repeated(len(edges), total) {
			continue
		}
		pointers := map[int32]bool{}
		for _, edge := range edges {
			if link := g.Links[edge.Link]; link.To == EntityID(e) && b.pages.Exist() {
				pointers[link.Source.Document] = true
			} else if link.To == EntityID(e) {
				pointers[int32(link.From)] = true
			}
		}
		entity := &g.Entities[e]
		entity.Repeated = repeated(len(pointers), total)
		entity.Hub = entity.Hub || entity.Repeated && !isCollection(entity.Types)
	}
}

func repeated(count, total int) bool { return count >= minHubRepeats && 2*count > total }

func isCollection(types []string) bool {
	return isA(types, "DefinedTermSet", "Collection", "CollectionPage", "DataCatalog", "CreativeWorkSeries", "ProductGroup")
}
