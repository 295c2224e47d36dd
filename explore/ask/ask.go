// Package ask answers a person's question about an audited site, without a
// model: by a walk, by a pattern of links, or by an exact count.
package ask

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"kgaudit/explore"
	"kgaudit/explore/ask/tally"
	"kgaudit/explore/walk"
	"kgaudit/jsonld/graph"
)

// maxQuestionBytes is far above what a person types.
const maxQuestionBytes = 2000

// Asker answers questions about one site. It is safe for concurrent use.
type Asker struct {
	site    *explore.Site
	graph   *graph.Graph
	counter *tally.Counter
}

// New returns an asker. What it needs is built by the first question that needs it.
func New(site *explore.Site) *Asker {
	return &Asker{site: site, graph: site.Graph, counter: tally.New(site)}
}

// Ask answers a question, or says why it cannot.
func (a *Asker) Ask(ctx context.Context, question string) Reply {
	reply := a.reply(ctx, question)
	reply.Question = question
	return reply
}

func (a *Asker) reply(ctx context.Context, question string) Reply {
	if len(question) > maxQuestionBytes {
		return Reply{Answer: fmt.Sprintf("%s The question is longer than the limit of %d bytes.", cannotTell, maxQuestionBytes), Stop: NotUnderstood}
	}
	if reply, ok := a.pattern(question); ok {
		return reply
	}
	answer, err := a.counter.Answer(ctx, question)
	switch unclear, isUnclear := errors.AsType[*tally.Unclear](err); {
	case errors.Is(err, tally.ErrNoCount):
		return a.walk(question)
	case isUnclear:
		return Reply{Answer: cannotTell + " " + unclear.Error(), Missed: strings.Join(unclear.Missed, ", "), Stop: NotUnderstood}
	case err != nil:
		return Reply{Answer: cannotTell, Note: err.Error(), SPARQL: answer.SPARQL, Stop: walk.Budget}
	}
	reply := Reply{Answer: answer.Text, Values: answer.Values, Note: answer.Note, SPARQL: answer.SPARQL, Stop: walk.Answered, Confidence: 1}
	for _, example := range answer.Examples {
		if example.Page != nil {
			reply.Evidence = append(reply.Evidence, Evidence{IRI: example.Page.URL, URL: example.Page.URL, Name: example.Page.Title})
		} else {
			reply.Evidence = append(reply.Evidence, a.evidence(example.Entity, a.factsOn(example.Entity, example.Paths)...))
		}
	}
	return reply
}

// factsOn returns the first few of an entity's facts and links on some paths.
func (a *Asker) factsOn(e graph.EntityID, paths []string) (facts []graph.Fact) {
	const most = 6
	for _, fact := range a.graph.Entities[e].Facts {
		if slices.Contains(paths, fact.Path) {
			facts = append(facts, fact)
		}
	}
	for _, edge := range a.graph.Edges(e) {
		if link := &a.graph.Links[edge.Link]; link.From == e && slices.Contains(paths, link.Path) {
			facts = append(facts, graph.Fact{Path: link.Path, Text: a.graph.Entities[link.To].Label()})
		}
	}
	return facts[:min(len(facts), most)]
}

func (a *Asker) walk(question string) Reply {
	probe := a.site.Walker().Run(question, walk.Guided, walk.DefaultHops)
	reply := Reply{Answer: probe.Answer.Text, Stop: probe.Stop, Confidence: math.Round(100*probe.Confidence) / 100, Note: probe.Note}
	if probe.Stop != walk.Answered {
		reply.Answer = doesNotTell
		// Only a walk that found its subject, or no word at all, shows that the markup is silent.
		if probe.Answer.Subject == graph.None && probe.Stop != walk.NoSeed {
			reply.Answer = notFound
		}
	}
	for _, step := range probe.Steps {
		reply.Path = append(reply.Path, a.step(step))
	}
	for _, packet := range probe.Evidence {
		reply.Evidence = append(reply.Evidence, a.evidence(packet.Entity, packet.Facts...))
	}
	return reply
}
