package answer

import (
	"slices"

	"kgaudit/explore/content"
	"kgaudit/explore/judge"
	"kgaudit/explore/walk"
	"kgaudit/jsonld/graph"
)

// Dossier gathers what a graph holds on the things that a question and someone else's answer speak of.
// That answer may state any fact, so each entity comes with more than a walk's thin packet.
func Dossier(g *graph.Graph, walker *walk.Walker, question, answer string) []judge.Source {
	const mostQueries, mostEntities, mostLinks, valueSize, entitySize = 40, 12, 40, 120, 3000
	queries := slices.AppendSeq([]string{question}, content.Sentences(answer))
	var walks [][]walk.Packet
	for _, query := range queries[:min(len(queries), mostQueries)] {
		walks = append(walks, walker.Run(query, walk.Guided, walk.DefaultHops).Evidence, walker.Run(query, walk.RAG, 0).Evidence)
	}
	// Each walk's best entity comes before any walk's second.
	var entities []graph.EntityID
	passages := map[graph.EntityID][]graph.Fact{}
	for rank := range walk.DefaultHops + 1 {
		for _, packets := range walks {
			if rank < len(packets) {
				packet := packets[rank]
				if !slices.Contains(entities, packet.Entity) {
					entities = append(entities, packet.Entity)
				}
				passages[packet.Entity] = append(passages[packet.Entity], packet.Facts...)
			}
		}
	}
	sources := []judge.Source{}
	for _, e := range entities[:min(len(entities), mostEntities)] {
		var links []graph.Link
		for _, edge := range g.Edges(e) {
			if link := g.Links[edge.Link]; link.From == e && (len(links) < mostLinks || slices.Contains(entities, link.To)) {
				links = append(links, link)
			}
		}
		// What must be cut for size is then prose that nothing asked about.
		var values, prose []graph.Fact
		for _, fact := range g.Entities[e].Facts {
			if len(fact.Text) <= valueSize {
				values = append(values, fact)
			} else {
				prose = append(prose, fact)
			}
		}
		sources = append(sources, describe(g, e, links, slices.Concat(passages[e], values, prose), entitySize))
	}
	return sources
}
