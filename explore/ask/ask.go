// Package ask answers a person's question about an audited site, without a
// model: by a walk, by a pattern of links, or by an exact count.
package ask

import (
	"context"
	"math"

	"kgaudit/explore"
	"kgaudit/explore/walk"
	"kgaudit/jsonld/graph"
)

// Asker answers questions about one site. It is safe for concurrent use.
type Asker struct {
	site  *explore.Site
	graph *graph.Graph
}

// New returns an asker. What it needs is built by the first question that needs it.
func New(site *explore.Site) *Asker {
	return &Asker{site: site, graph: site.Graph}
}

// Ask answers a question, or says why it cannot.
func (a *Asker) Ask(_ context.Context, question string) Reply {
	reply := a.walk(question)
	reply.Question = question
	return reply
}

func (a *Asker) walk(question string) Reply {
	probe := a.site.Walker().Run(question, walk.Guided, walk.DefaultHops)
	reply := Reply{Answer: probe.Answer.Text, Stop: probe.Stop, Confidence: math.Round(100*probe.Confidence) / 100, Note: probe.Note}
	if probe.Stop != walk.Answered {
		reply.Answer = doesNotTell
	}
	for _, step := range probe.Steps {
		reply.Path = append(reply.Path, a.step(step))
	}
	for _, packet := range probe.Evidence {
		reply.Evidence = append(reply.Evidence, a.evidence(packet.Entity, packet.Facts...))
	}
	return reply
}
