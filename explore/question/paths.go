package question

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"kgaudit/explore/content"
	"kgaudit/explore/search"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/vocab"
)

// pathQuestions walks at random from a page's entity, through no hub.
func (g *generator) pathQuestions(page int32, random *rand.Rand) []Question {
	const maxLinks = 5
	start := g.subjects[page]
	if start == graph.None || g.Graph.Entities[start].Name == "" {
		return nil
	}
	random.Uint64()
	chain, length := []graph.EntityID{start}, 1+random.IntN(maxLinks)
	var links []int32
	for len(links) < length && (len(links) == 0 || !g.Graph.Entities[chain[len(chain)-1]].Hub) {
		edges := g.Graph.Edges(chain[len(chain)-1])
		next := -1
		for try := 0; try < 4 && len(edges) > 0 && next < 0; try++ {
			if at := random.IntN(len(edges)); !slices.Contains(chain, edges[at].To) && g.Graph.Entities[edges[at].To].Name != "" {
				next = at
			}
		}
		if next < 0 {
			break
		}
		chain, links = append(chain, edges[next].To), append(links, edges[next].Link)
	}
	for ; len(links) > 0; chain, links = chain[:len(chain)-1], links[:len(links)-1] {
		if q, ok := g.path(page, chain, links); ok {
			return []Question{q}
		}
	}
	return nil
}

// path words a chain, unless its end cannot be told apart without naming it.
func (g *generator) path(page int32, chain []graph.EntityID, links []int32) (Question, bool) {
	gold := Gold{Page: g.Site.Pages[page].URL, Expected: g.Graph.Entities[chain[len(chain)-1]].Name}
	var steps []string
	for i, index := range links {
		link, entity := g.Graph.Links[index], &g.Graph.Entities[chain[i+1]]
		waypoint := Waypoint{Name: entity.Name, Type: entity.Type()}
		if entity.Page != graph.NoPage {
			waypoint = Waypoint{Page: entity.URL}
		}
		gold.Route = append(gold.Route, waypoint)
		step := quoted(vocab.Words(link.Path[strings.LastIndexAny(link.Path, "./#")+1:]))
		if link.From != chain[i] {
			step += " backwards"
		}
		var prose []string
		for fact := range entity.Prose() {
			prose = append(prose, content.Clip(fact.Text, 4*clueSize))
		}
		switch described := clue(prose, entity.Name, ""); {
		case g.isOnlyWay(chain[i], link):
		case described != "" && !g.fitsAnother(chain[i], chain[i+1], described):
			step += " to something described as " + quoted(described)
		case i < len(links)-1:
			step += " to something named " + quoted(entity.Name)
		default:
			return Question{}, false
		}
		steps = append(steps, step)
	}
	text := fmt.Sprintf("Starting from %s, follow %s. Where does that lead?", quoted(g.Graph.Entities[chain[0]].Name), strings.Join(steps, ", then "))
	return newQuestion(Path, text, gold), true
}

// fitsAnother reports whether a clue would describe a second neighbour as well.
func (g *generator) fitsAnother(from, meant graph.EntityID, clue string) bool {
	const maxCompared = 200
	wanted, edges := search.Terms(clue), g.Graph.Edges(from)
	return slices.ContainsFunc(edges[:min(len(edges), maxCompared)], func(edge graph.Edge) bool {
		for fact := range g.Graph.Entities[edge.To].Prose() {
			if edge.To != meant && 10*countShared(wanted, search.Terms(content.Clip(fact.Text, 4*clueSize))) >= 8*countShared(wanted, wanted) {
				return true
			}
		}
		return false
	})
}

// isOnlyWay reports whether no other link of an entity has this path and direction.
func (g *generator) isOnlyWay(from graph.EntityID, link graph.Link) bool {
	return !slices.ContainsFunc(g.Graph.Edges(from), func(edge graph.Edge) bool {
		other := g.Graph.Links[edge.Link]
		return other != link && other.Path == link.Path && (other.From == from) == (link.From == from)
	})
}
