package ask

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"kgaudit/explore/search"
	"kgaudit/explore/walk"
	"kgaudit/jsonld/graph"
)

// maxShown is how many hubs or contradictions a reply gives.
const maxShown = 10

// A pattern is a question about the shape of the graph.
type pattern struct {
	// cues holds words of which the question must have one, and wording what it must then match.
	cues    []string
	wording string
	answer  func(a *Asker, mentions [][]graph.EntityID) (Reply, bool)
}

var patterns = []pattern{
	{[]string{"common", "share", "similar", "alike"}, `\bin common\b|\bshare[sd]?\b|\bsimilarit|\balike\b`, (*Asker).shared},
	{[]string{"connect", "relat", "link", "path", "route", "get from"},
		`\b(connected|related|linked)$|^(how|is|are)\b.*\b(connect|connected|relate|related|linked)\b|\b(connection|relation|relationship|path|route|link)s? (between|from)\b|^what (connects|links)\b|\bget from\b`,
		(*Asker).connection},
	{[]string{"hub", "connect", "link", "central"},
		`^(\w+ ){0,5}(hubs?|(most|best|highly) (connected|linked|central)( to)?( entit\w+| things?| nodes?)?|most (links|connections))( (are there|(on|in|of) (the|this) (site|graph)))?$`, (*Asker).hubs},
	{[]string{"contradict", "conflict", "inconsisten", "disagree"},
		`^(are|is|any|what|which|where|show|list|find|does|do|contradictions)\b.*\b(contradict|inconsisten|disagree|conflicting|conflicts\b)|^(contradictions|conflicts|inconsistencies)\b`, (*Asker).contradictions},
}

var wordings = sync.OnceValue(func() (compiled []*regexp.Regexp) {
	for _, p := range patterns {
		compiled = append(compiled, regexp.MustCompile(p.wording))
	}
	return compiled
})

// pattern answers a question that one of the patterns fits.
func (a *Asker) pattern(question string) (Reply, bool) {
	lower := strings.ToLower(question)
	for i, p := range patterns {
		if !slices.ContainsFunc(p.cues, func(cue string) bool { return strings.Contains(lower, cue) }) || strings.Contains(lower, "how many") {
			continue
		}
		if wordings()[i].MatchString(search.Key(question)) {
			if reply, ok := p.answer(a, a.counter.Mentions(question)); ok {
				return reply, true
			}
		}
	}
	return Reply{}, false
}

func (a *Asker) label(e graph.EntityID) string { return a.graph.Entities[e].Label() }

// shared says which neighbours and facts two entities have in common.
func (a *Asker) shared(mentions [][]graph.EntityID) (Reply, bool) {
	if len(mentions) != 2 {
		return Reply{}, false
	}
	x, y := mentions[0][0], mentions[1][0]
	ofY := map[graph.Fact]bool{}
	for _, trait := range a.traits(y) {
		ofY[trait], ofY[bare(trait)] = true, true
	}
	common := slices.DeleteFunc(a.traits(x), func(trait graph.Fact) bool {
		// A link and a bare name may stand for one thing, but two links only if they lead to it.
		isLink, named := trait.Source.Block != 0, func(f graph.Fact) bool { return bare(f) == bare(trait) }
		return !ofY[trait] && (!ofY[bare(trait)] || isLink && !slices.ContainsFunc(a.graph.Entities[y].Facts, named))
	})
	reply := Reply{Stop: walk.Answered, Confidence: 1, Note: a.namesakes(mentions)}
	for _, trait := range common {
		reply.Values = append(reply.Values, trait.Path+": "+trait.Text)
	}
	reply.Evidence = []Evidence{a.evidence(x, common...), a.evidence(y, common...)}
	reply.Answer = a.label(x) + " and " + a.label(y) + " share " + cmp.Or(strings.Join(reply.Evidence[0].Facts, "; "), "no link or fact in the markup") + "."
	return reply, true
}

func bare(trait graph.Fact) graph.Fact {
	return graph.Fact{Path: trait.Path, Text: strings.ToLower(trait.Text)}
}

// traits returns what an entity links to, what links to it, and its facts, without their sources.
func (a *Asker) traits(e graph.EntityID) (traits []graph.Fact) {
	for _, edge := range a.graph.Edges(e) {
		// Source marks a link, and tells two neighbours of one name apart.
		link := &a.graph.Links[edge.Link]
		trait := graph.Fact{Path: link.Path, Text: a.label(edge.To), Source: graph.Source{Document: int32(edge.To), Block: 1}}
		if link.To == e {
			trait.Path += " of"
		}
		traits = append(traits, trait)
	}
	for _, fact := range a.graph.Entities[e].Facts {
		traits = append(traits, graph.Fact{Path: fact.Path, Text: fact.Text})
	}
	return traits
}

func (a *Asker) namesakes(mentions [][]graph.EntityID) string {
	for _, named := range mentions {
		if len(named) > 1 {
			return fmt.Sprintf("%d entities are named %s. The evidence shows which was taken.", len(named), a.label(named[0]))
		}
	}
	return ""
}

// connection gives the shortest way between two entities, and avoids hubs if it can.
func (a *Asker) connection(mentions [][]graph.EntityID) (Reply, bool) {
	if len(mentions) != 2 {
		return Reply{}, false
	}
	reply := Reply{Stop: walk.Answered, Confidence: 1, Note: a.namesakes(mentions)}
	steps := a.shortest(mentions[0], mentions[1], false)
	if steps == nil {
		if steps = a.shortest(mentions[0], mentions[1], true); steps != nil {
			reply.Note = strings.TrimSpace("Every way between them passes through a hub, which says little about either. " + reply.Note)
		}
	}
	if steps == nil {
		x, y := mentions[0][0], mentions[1][0]
		reply.Answer, reply.Stop = "No chain of links in the markup connects "+a.label(x)+" and "+a.label(y)+".", walk.DeadEnd
		reply.Evidence = []Evidence{a.evidence(x), a.evidence(y)}
		return reply, true
	}
	for _, s := range steps {
		step := a.step(s)
		reply.Path, reply.Evidence = append(reply.Path, step), append(reply.Evidence, a.evidence(s.Entity))
		reply.Answer += step.arrow() + step.Name
	}
	return reply, true
}

// shortest searches breadth first, and returns nil if there is no way.
func (a *Asker) shortest(starts, ends []graph.EntityID, throughHubs bool) []walk.Step {
	var steps []walk.Step
	from := graph.None
	for _, edge := range a.graph.Shortest(starts, ends, throughHubs) {
		steps, from = append(steps, walk.Step{Entity: edge.To, From: from, Link: edge.Link}), edge.To
	}
	return steps
}

// hubs lists the entities with the most links.
func (a *Asker) hubs(mentions [][]graph.EntityID) (Reply, bool) {
	if len(mentions) > 0 {
		return Reply{}, false
	}
	var linked []graph.EntityID
	for e := range graph.EntityID(len(a.graph.Entities)) {
		if len(a.graph.Edges(e)) > 0 {
			linked = append(linked, e)
		}
	}
	slices.SortStableFunc(linked, func(x, y graph.EntityID) int { return len(a.graph.Edges(y)) - len(a.graph.Edges(x)) })
	reply := Reply{Stop: walk.Answered, Confidence: 1}
	var listed []string
	for _, e := range linked[:min(len(linked), maxShown)] {
		links := fmt.Sprint(len(a.graph.Edges(e)))
		facts := []graph.Fact{{Path: "links", Text: links}}
		if a.graph.Entities[e].Hub {
			facts = append(facts, graph.Fact{Path: "hub", Text: "the audit gives no credit for passing through it"})
		}
		listed = append(listed, a.label(e)+" ("+links+")")
		reply.Values, reply.Evidence = append(reply.Values, a.label(e)), append(reply.Evidence, a.evidence(e, facts...))
	}
	if reply.Answer = "The entities with the most links: " + strings.Join(listed, "; ") + "."; len(listed) == 0 {
		reply.Answer = "The markup links no entities."
	}
	return reply, true
}
