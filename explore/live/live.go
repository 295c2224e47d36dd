// Package live walks questions over WordLift's API itself, so that a probe has
// only what the service's search and its entity look-up give it.
package live

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/sync/errgroup"

	"kgaudit/crawl/page"
	"kgaudit/crawl/wordlift"
	"kgaudit/explore"
	"kgaudit/explore/question"
	"kgaudit/explore/walk"
	"kgaudit/jsonld"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/rdf"
)

const (
	hitsPerSearch = 20
	probesAtOnce  = 4
)

// Endpoint remembers the API's replies, which the modes and questions share.
type Endpoint struct {
	client  *wordlift.Client
	replies sync.Map
}

// New returns an endpoint that asks the client.
func New(client *wordlift.Client) *Endpoint { return &Endpoint{client: client} }

// Ask is site.Ask with every step taken against the API. The site is the pulled
// graph, which knows the right answers.
func (e *Endpoint) Ask(ctx context.Context, site *explore.Site, questions []question.Question, mode walk.Mode, hops int) ([]explore.Outcome, error) {
	outcomes := make([]explore.Outcome, len(questions))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(probesAtOnce)
	for i, q := range questions {
		group.Go(func() error {
			probe, known, err := walk.RunRemote(ctx, &session{endpoint: e}, q.Text, mode, hops)
			if err != nil {
				return err
			}
			probe = translate(probe, known, site.Graph)
			outcomes[i] = explore.Outcome{Probe: probe, Grade: site.View().Grade(q, &probe)}
			return nil
		})
	}
	return outcomes, group.Wait()
}

func (e *Endpoint) once(key string, fetch func() (string, error)) (string, error) {
	reply, _ := e.replies.LoadOrStore(key, sync.OnceValues(fetch))
	return reply.(func() (string, error))()
}

// A session is what one probe has fetched so far.
type session struct {
	endpoint *Endpoint
	blocks   []page.Block
}

func (s *session) Search(ctx context.Context, text string) (*graph.Graph, error) {
	return s.learn(s.endpoint.once("search "+text, func() (string, error) {
		hits, err := s.endpoint.client.Search(ctx, text, hitsPerSearch)
		if err != nil {
			return "", err
		}
		nodes := []map[string]any{}
		for _, hit := range hits {
			nodes = append(nodes, map[string]any{"@id": hit.IRI, "@type": append([]string{}, hit.Types...), rdf.Schema + "name": hit.Name})
		}
		encoded, err := json.Marshal(nodes)
		return string(encoded), err
	}))
}

func (s *session) Read(ctx context.Context, iri string) (*graph.Graph, error) {
	// An entity without an IRI came whole with the one that holds it.
	if !(&graph.Entity{IRI: iri}).HasID() {
		return s.learn("", nil)
	}
	return s.learn(s.endpoint.once("read "+iri, func() (string, error) { return s.endpoint.client.Resource(ctx, iri) }))
}

func (s *session) learn(text string, err error) (*graph.Graph, error) {
	if err != nil {
		return nil, err
	}
	// Each reply is a document of its own, so that their blank nodes stay apart.
	if text != "" {
		s.blocks = append(s.blocks, page.Block{Syntax: page.JSONLD, Text: text})
	}
	pages := make([]*page.Page, len(s.blocks))
	for i := range pages {
		pages[i] = &page.Page{URL: wordlift.PageURL + "/" + strconv.Itoa(i), Blocks: s.blocks[i : i+1]}
	}
	return graph.Build(jsonld.Extract(pages), graph.Options{}), nil
}

// translate renumbers a probe of the fetched part of a graph for the whole.
func translate(probe walk.Probe, part, whole *graph.Graph) walk.Probe {
	same := func(e graph.EntityID) graph.EntityID {
		if e == graph.None {
			return e
		}
		return whole.Find(part.Entities[e].IRI)
	}
	for i := range probe.Steps {
		step := &probe.Steps[i]
		if step.Entity, step.From, step.Link = same(step.Entity), same(step.From), -1; step.Entity != graph.None && step.From != graph.None {
			step.Link = whole.Between(step.From, step.Entity)
		}
	}
	for i := range probe.Evidence {
		probe.Evidence[i].Entity = same(probe.Evidence[i].Entity)
	}
	probe.Steps = slices.DeleteFunc(probe.Steps, func(step walk.Step) bool { return step.Entity == graph.None })
	probe.Evidence = slices.DeleteFunc(probe.Evidence, func(packet walk.Packet) bool { return packet.Entity == graph.None })
	if probe.Stop != walk.Answered {
		return probe
	}
	if probe.Answer.Subject, probe.Answer.Entity = same(probe.Answer.Subject), same(probe.Answer.Entity); probe.Answer.Entity == graph.None {
		probe.Answer, probe.Stop = walk.Answer{Subject: graph.None, Entity: graph.None}, walk.DeadEnd
		probe.Note = "The API gave an entity that the pulled graph lacks."
	}
	return probe
}
