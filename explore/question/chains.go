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

// clueSize is the length of the text that stands for an entity's name.
const clueSize = 110

// bridges follows the references in the site's prose.
func (g *generator) bridges(count int) []Question {
	// No popular target may decide over a twentieth of these questions.
	limit := max(1, count/20)
	uses, clues := map[string]int{}, map[int32]string{}
	clueOf := func(page int32) string {
		if _, known := clues[page]; !known {
			clues[page] = describePage(&g.Site.Pages[page])
		}
		return clues[page]
	}
	return g.draw(Bridge, func(page int32, random *rand.Rand) []Question {
		const maxCandidates = 8
		var questions []Question
		for _, reference := range shuffled(g.Site.Pages[page].References, random) {
			if len(questions) == maxCandidates {
				break
			}
			if chain := g.extend([]int32{page}, reference.To, clueOf); len(chain) > 1 {
				// Seven in ten take one step, two take two and one takes three.
				for steps := []int{1, 1, 1, 1, 1, 1, 1, 2, 2, 3}[random.IntN(10)]; steps > 1; steps-- {
					if next := g.Site.Pages[chain[len(chain)-1]].References; len(next) > 0 {
						chain = g.extend(chain, next[random.IntN(len(next))].To, clueOf)
					}
				}
				questions = append(questions, g.bridge(chain, clueOf))
			}
		}
		return questions
	}, count, func(q Question) bool {
		if slices.ContainsFunc(q.Gold.Route, func(w Waypoint) bool { return uses[w.Page] >= limit }) {
			return false
		}
		for _, w := range q.Gold.Route {
			uses[w.Page]++
		}
		return true
	})
}

// extend adds a page to a chain if it is new there and can be described.
func (g *generator) extend(chain []int32, next int32, clueOf func(int32) string) []int32 {
	if !g.Site.Pages[next].IsContent || slices.Contains(chain, next) || clueOf(next) == "" {
		return chain
	}
	return append(chain, next)
}

func (g *generator) bridge(chain []int32, clueOf func(int32) string) Question {
	start, end := &g.Site.Pages[chain[0]], &g.Site.Pages[chain[len(chain)-1]]
	gold := Gold{Page: start.URL, Property: "mentions", Expected: end.Subject}
	var steps []string
	for _, page := range chain[1:] {
		gold.Route = append(gold.Route, Waypoint{Page: g.Site.Pages[page].URL})
		steps = append(steps, "refers to something described as "+quoted(clueOf(page)))
	}
	ask := "What is it?"
	if len(steps) > 1 {
		ask = "What is the last of these?"
	}
	return newQuestion(Bridge, fmt.Sprintf("%s %s. %s", quoted(start.Subject), strings.Join(steps, ", which "), ask), gold)
}

// describePage picks the opening sentence that says most of what the page is
// about without giving its name.
func describePage(p *content.Page) string {
	const maxParagraphs = 3
	var opening []string
	for paragraph := range p.Paragraphs {
		if opening = append(opening, paragraph); len(opening) == maxParagraphs {
			break
		}
	}
	return clue(opening, p.Subject, p.Summary)
}

func clue(texts []string, name, summary string) string {
	const minSize, minTerms = 35, 4
	gist, nameKey := search.Terms(name+" "+summary), graph.NameKey(name)
	best, bestShared := "", -1
	for _, text := range texts {
		for sentence := range content.Sentences(text) {
			// A sentence that ends in a colon leans on whatever follows it.
			if strings.HasSuffix(sentence, ":") {
				continue
			}
			sentence = content.Clip(withoutName(strings.TrimLeft(sentence, ".… "), name), clueSize)
			terms := search.Terms(sentence)
			if content.Size(sentence) < minSize || len(terms) < minTerms || nameKey != "" && strings.Contains(graph.NameKey(sentence), nameKey) {
				continue
			}
			if shared := countShared(terms, gist); shared > bestShared {
				best, bestShared = sentence, shared
			}
		}
	}
	return strings.TrimRight(best, ".。")
}

// withoutName blanks the name out of a sentence, as a quiz would.
func withoutName(sentence, name string) string {
	lower := strings.ToLower(sentence)
	if at := strings.Index(lower, strings.ToLower(name)); name != "" && at >= 0 && len(lower) == len(sentence) && len(strings.ToLower(name)) == len(name) {
		// A name inside a longer word is left, and the sentence then passed over.
		if before, after := sentence[:at], sentence[at+len(name):]; (before == "" || strings.HasSuffix(before, " ")) && !startsWithLetter(after) {
			return before + "___" + after
		}
	}
	return sentence
}

func startsWithLetter(text string) bool { return text != "" && 'a' <= text[0] && text[0] <= 'z' }

// countShared counts the distinct terms that are also among others.
func countShared(terms, others []string) int {
	shared := 0
	for i, term := range terms {
		if !slices.Contains(terms[:i], term) && slices.Contains(others, term) {
			shared++
		}
	}
	return shared
}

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
