package question

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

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
