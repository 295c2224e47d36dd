package metrics

import (
	"cmp"
	"maps"
	"slices"

	"kgaudit/explore"
	"kgaudit/jsonld/graph"
	"kgaudit/metrics/shape"
)

// Atlas is the graph, cut down to what a report can show.
type Atlas struct {
	// Types counts all entities by type, most first.
	Types []Count `json:"types"`
	// TypeLinks holds the commonest links between types.
	TypeLinks []TypeLink `json:"type_links"`
	// Clusters holds the largest groups of closely linked entities.
	Clusters []Cluster `json:"clusters"`
	// Entities holds the best-linked entities and, past the limit, an even
	// sample of the others.
	Entities []AtlasEntity `json:"entities"`
	// Links joins those entities.
	Links []AtlasLink `json:"links"`
}

// TypeLink counts the links of one property between two types.
type TypeLink struct {
	From     string `json:"from"`
	Property string `json:"property"`
	To       string `json:"to"`
	Count    int    `json:"count"`
}

// Cluster is a topic, named after its best-linked entity.
type Cluster struct {
	Name string `json:"name"`
	Size int    `json:"size"`
	// Members names its next best-linked entities.
	Members []string `json:"members"`
}

// AtlasEntity is a row of the entity table.
type AtlasEntity struct {
	IRI   string `json:"iri"`
	Name  string `json:"name"`
	Type  string `json:"type"`
	URL   string `json:"url"`
	Facts int    `json:"facts"`
	Links int    `json:"links"`
	Hub   bool   `json:"hub,omitempty"`
	// DeadEnd is the cause, for an entity that is one.
	DeadEnd shape.DeadEnd `json:"dead_end,omitempty"`
}

// AtlasLink joins two of Atlas.Entities, by index.
type AtlasLink struct {
	From     int    `json:"from"`
	To       int    `json:"to"`
	Property string `json:"property"`
}

const (
	maxAtlasEntities = 5000
	maxAtlasLinks    = 30000
	maxTypeLinks     = 40
	maxClusters      = 24
	// Finding communities is slow, so it stops after this many entities of the largest groups.
	maxClustered = 1500
)

func newAtlas(site *explore.Site, s *shape.Shape) Atlas {
	g := site.Graph
	communities := site.Walker().Communities(slices.Concat(s.Groups[:min(len(s.Groups), maxClusters)]...), maxClustered)
	atlas := Atlas{Types: countTypes(g), TypeLinks: countTypeLinks(g), Clusters: nameClusters(g, communities), Entities: []AtlasEntity{}, Links: []AtlasLink{}}
	row := map[graph.EntityID]int{}
	for _, e := range chooseEntities(g) {
		row[e] = len(atlas.Entities)
		atlas.Entities = append(atlas.Entities, NewAtlasEntity(g, s, e))
	}
	for _, link := range g.Links {
		from, hasFrom := row[link.From]
		if to, hasTo := row[link.To]; hasFrom && hasTo && len(atlas.Links) < maxAtlasLinks {
			atlas.Links = append(atlas.Links, AtlasLink{from, to, link.Path})
		}
	}
	return atlas
}

// NewAtlasEntity returns an entity's row.
func NewAtlasEntity(g *graph.Graph, s *shape.Shape, e graph.EntityID) AtlasEntity {
	entity := &g.Entities[e]
	return AtlasEntity{entity.IRI, entity.Label(), entity.Type(), entity.URL, len(entity.Facts), len(g.Edges(e)), entity.Hub, s.DeadEnds[e]}
}

func byLinks(g *graph.Graph) func(a, b graph.EntityID) int {
	return func(a, b graph.EntityID) int {
		return cmp.Or(cmp.Compare(len(g.Edges(b)), len(g.Edges(a))), cmp.Compare(a, b))
	}
}

func chooseEntities(g *graph.Graph) []graph.EntityID {
	all := make([]graph.EntityID, len(g.Entities))
	for e := range all {
		all[e] = graph.EntityID(e)
	}
	slices.SortFunc(all, byLinks(g))
	if len(all) <= maxAtlasEntities {
		return all
	}
	const half = maxAtlasEntities / 2
	chosen, rest := slices.Clone(all[:half]), all[half:]
	for i := range half {
		chosen = append(chosen, rest[i*len(rest)/half])
	}
	return chosen
}

func countTypes(g *graph.Graph) []Count {
	counts := map[string]int{}
	for e := range g.Entities {
		counts[g.Entities[e].Type()]++
	}
	return mostFirst(counts)
}

func mostFirst(counts map[string]int) []Count {
	sorted := make([]Count, 0, len(counts))
	for _, label := range slices.Sorted(maps.Keys(counts)) {
		sorted = append(sorted, Count{label, counts[label]})
	}
	slices.SortStableFunc(sorted, func(a, b Count) int { return cmp.Compare(b.Count, a.Count) })
	return sorted
}

func countTypeLinks(g *graph.Graph) []TypeLink {
	counts := map[TypeLink]int{}
	for _, link := range g.Links {
		counts[TypeLink{From: g.Entities[link.From].Type(), Property: link.Path, To: g.Entities[link.To].Type()}]++
	}
	links := make([]TypeLink, 0, len(counts))
	for link, count := range counts {
		link.Count = count
		links = append(links, link)
	}
	slices.SortFunc(links, func(a, b TypeLink) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.From, b.From), cmp.Compare(a.Property, b.Property), cmp.Compare(a.To, b.To))
	})
	return links[:min(len(links), maxTypeLinks)]
}

func nameClusters(g *graph.Graph, communities [][]graph.EntityID) []Cluster {
	const minSize, named = 3, 4
	communities = slices.DeleteFunc(slices.Clone(communities), func(members []graph.EntityID) bool { return len(members) < minSize })
	slices.SortStableFunc(communities, func(a, b []graph.EntityID) int { return cmp.Compare(len(b), len(a)) })
	clusters := []Cluster{}
	for _, members := range communities[:min(len(communities), maxClusters)] {
		members = slices.SortedFunc(slices.Values(members), byLinks(g))
		cluster := Cluster{Name: g.Entities[members[0]].Label(), Size: len(members)}
		for _, e := range members[1:min(len(members), named+1)] {
			cluster.Members = append(cluster.Members, g.Entities[e].Label())
		}
		clusters = append(clusters, cluster)
	}
	return clusters
}
