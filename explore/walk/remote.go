package walk

import (
	"context"
	"slices"

	"kgaudit/explore/search"
	"kgaudit/jsonld/graph"
)

// Remote is a graph that can only be searched, and read an entity at a time.
// Both methods return all that has been fetched so far. An entity that is only
// known as a hit or as a link's target should be in it, with its IRI.
type Remote interface {
	Search(ctx context.Context, text string) (*graph.Graph, error)
	Read(ctx context.Context, iri string) (*graph.Graph, error)
}

// maxSearches bounds the searches for one question.
const maxSearches = 6

// RunRemote is Run on a remote graph, which it also returns as far as it was
// fetched. It searches for the question and its quotations. Then it walks what
// is known, reads the first entity on the way that has not been read, and walks
// again, so it makes at most two reads for each step of the budget.
func RunRemote(ctx context.Context, remote Remote, question string, mode Mode, hops int) (Probe, *graph.Graph, error) {
	if hops <= 0 {
		hops = DefaultHops
	}
	var known *graph.Graph
	var err error
	quotes, _ := splitQuotes(question)
	for _, text := range slices.Insert(quotes[:min(len(quotes), maxSearches-1)], 0, question) {
		if known, err = remote.Search(ctx, text); err != nil {
			return Probe{}, nil, err
		}
	}
	cache := &search.Cache{}
	read := map[string]bool{}
	for {
		probe := New(known, cache).Run(question, mode, hops)
		unread := slices.IndexFunc(probe.Steps, func(s Step) bool { return !read[known.Entities[s.Entity].IRI] })
		if unread < 0 || len(read) == 2*(hops+1) {
			return probe, known, nil
		}
		iri := known.Entities[probe.Steps[unread].Entity].IRI
		read[iri] = true
		if known, err = remote.Read(ctx, iri); err != nil {
			return Probe{}, nil, err
		}
	}
}
