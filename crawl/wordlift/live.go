package wordlift

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

const (
	searchQuery = `query Read($text:String!,$rows:Int!){found:entitySearch(query:{search:{string:$text}},page:0,rows:$rows){` +
		identityFields + ` score:float(name:"_:score") name:string(name:"schema:name") headline:string(name:"schema:headline")}}`
	resourceQuery = `query Read($iri:Ref!){found:resource(iri:$iri)%s}`
)

// Hit is one result of a search.
type Hit struct {
	IRI string
	// Types holds full IRIs.
	Types []string
	// Name is the entity's name, else its headline.
	Name string
	// Score is WordLift's own. Its range is not documented.
	Score float64
}

// Search returns up to limit entities for a text, best first. A graph without
// embeddings may give none for any text.
func (c *Client) Search(ctx context.Context, text string, limit int) ([]Hit, error) {
	if strings.TrimSpace(text) == "" || limit < 1 {
		return nil, nil
	}
	found, err := query[[]struct {
		Hit
		Headline string
	}](ctx, c.api, searchQuery, variables{Text: text, Rows: limit})
	if err != nil {
		return nil, fmt.Errorf("cannot search the WordLift graph: %w", err)
	}
	var hits []Hit
	for _, f := range found {
		if f.Name == "" {
			f.Name = f.Headline
		}
		if isIRI(f.IRI) && len(hits) < limit {
			hits = append(hits, f.Hit)
		}
	}
	return hits, nil
}

// Resource returns an entity as JSON-LD that needs no context, or "" if the
// graph does not describe it. The entity comes first. Its parts, which have no
// IRI or one under its own, are given in full. Of other entities that it links
// to, only the types, name, headline and url are.
func (c *Client) Resource(ctx context.Context, iri string) (string, error) {
	if !isIRI(iri) {
		return "", nil
	}
	known := catalogue{Vocabulary: c.options.Vocabulary}
	labels := []*property{known.schemaProperty("name"), known.schemaProperty("headline"), known.schemaProperty("url")}
	wanted := func(l link) []*property {
		switch {
		case l.to.iri == iri, l.leadsToBareAddress():
			return nil
		case l.leadsToPart():
			return known.of(l.to.types, l.via)
		}
		return labels
	}
	var s selection
	s.include(known.of(nil, nil))
	var entity *node
	r, err := readUntilSettled(wanted, func(r *reading) error {
		from, err := query[*reply](ctx, c.api, fmt.Sprintf(resourceQuery, &s), variables{IRI: iri})
		if entity = nil; from != nil {
			entity = r.read(from, &s, known.of(from.types, nil), 0)
		}
		return err
	})
	if err != nil {
		return "", fmt.Errorf("cannot read an entity of the WordLift graph: %w", err)
	}
	if entity == nil || !entity.isDescribed() {
		return "", nil
	}
	others := nodeSet{}
	for _, n := range r.named {
		others.add(n)
	}
	return document(slices.Insert(others.sorted(), 0, entity)), nil
}
