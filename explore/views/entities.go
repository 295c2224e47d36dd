package views

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"kgaudit/explore/ask"
	"kgaudit/explore/content"
	"kgaudit/explore/search"
	"kgaudit/jsonld/graph"
)

// mention names an entity. URL is its own page.
type mention struct {
	IRI  string `json:"iri"`
	Name string `json:"name"`
	Type string `json:"type"`
	URL  string `json:"url,omitempty"`
}

func (p place) mention() mention {
	entity := p.entity()
	return mention{prefixed(entity.IRI), clip(entity.Label()), prefixed(entity.Type()), entity.URL}
}

func (m mention) says(facts ...string) ask.Evidence {
	return ask.Evidence{IRI: nodeName(ParseNode(m.IRI)), URL: m.URL, Name: m.Name, Facts: facts}
}

func stated(property, value string) string { return local(property) + ": " + value }

type searchArguments struct {
	Text  string `json:"text"`
	Limit int    `json:"limit,omitempty" jsonschema:"how many to return: 10 unless given, at most 100"`
}

type hits []mention

func (h hits) evidence() (evidence []ask.Evidence) {
	for _, m := range h {
		evidence = append(evidence, m.says(stated("type", local(m.Type))))
	}
	return evidence
}

// search puts entities of that very name first, and then ranks by BM25.
func (v *Views) search(_ context.Context, in searchArguments) (hits, error) {
	type match struct {
		place
		closeness int
		score     float32
	}
	var matches []match
	for _, l := range v.layers {
		named := l.index().Named(in.Text)
		found := l.index().Search(in.Text, maxItems)
		for _, e := range named[:min(len(named), maxItems)] {
			found = append(found, search.Hit{Entity: e})
		}
		for _, hit := range found {
			m := match{place: place{l, hit.Entity}, score: hit.Score}
			if m.entity().Name == in.Text {
				m.closeness = 2
			} else if slices.Contains(named, hit.Entity) {
				m.closeness = 1
			}
			if !slices.ContainsFunc(matches, func(other match) bool { return other.entity().IRI == m.entity().IRI }) {
				matches = append(matches, m)
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Or(b.closeness-a.closeness, cmp.Compare(b.score, a.score)) })
	return pageOf(matches, 0, in.Limit, 10, match.mention), nil
}

type entityArguments struct {
	Entity   string `json:"entity" jsonschema:"an IRI, a name or a page's URL"`
	Property string `json:"property,omitempty" jsonschema:"show only this property"`
	Limit    int    `json:"limit,omitempty" jsonschema:"how many of each list to return: 20 unless given, at most 100"`
}

type fact struct {
	Property string `json:"property"`
	Value    string `json:"value"`
}

// link is a link, and the entity at its far end.
type link struct {
	Property string `json:"property"`
	mention
}

type description struct {
	mention
	Facts      []fact `json:"facts"`
	TotalFacts int    `json:"total_facts"`
	Links      []link `json:"links"`
	TotalLinks int    `json:"total_links"`
}

func (d description) evidence() []ask.Evidence {
	facts := []string{stated("type", local(d.Type))}
	for _, f := range d.Facts {
		facts = append(facts, stated(f.Property, f.Value))
	}
	for _, l := range d.Links {
		facts = append(facts, stated(l.Property, l.Name))
	}
	return []ask.Evidence{d.says(facts...)}
}

func (v *Views) describe(_ context.Context, in entityArguments) (description, error) {
	places, err := v.resolve(in.Entity)
	if err != nil {
		return description{}, err
	}
	var facts []fact
	for _, p := range places {
		for _, f := range p.entity().Facts {
			if hasProperty(f.Path, in.Property) {
				facts = append(facts, fact{prefixed(f.Path), clip(f.Text)})
			}
		}
		// What points at nothing described is still worth knowing, as a superclass from another vocabulary is.
		for _, r := range p.layer.references()[p.id] {
			if hasProperty(r.Path, in.Property) {
				facts = append(facts, fact{prefixed(r.Path), clip(prefixed(r.Target))})
			}
		}
	}
	outgoing, _ := edgesOf(places, in.Property)
	return description{places[0].mention(), Page(varied(facts), 0, in.Limit, 20), len(facts), pageOf(outgoing, 0, in.Limit, 20, edge.link), len(outgoing)}, nil
}

// varied puts each property's first value before any second one, so that forty
// offers cannot crowd out the brand.
func varied(facts []fact) []fact {
	seen := map[string]bool{}
	var first, later []fact
	for _, f := range facts {
		if seen[f.Property] {
			later = append(later, f)
		} else {
			first, seen[f.Property] = append(first, f), true
		}
	}
	return append(first, later...)
}

type edge struct {
	path string
	end  place
}

func (e edge) link() link { return link{prefixed(e.path), e.end.mention()} }

func edgesOf(places []place, property string) (outgoing, incoming []edge) {
	wanted := map[string]bool{}
	for _, p := range places {
		for _, e := range p.layer.Edges(p.id) {
			l := p.layer.Links[e.Link]
			if _, known := wanted[l.Path]; !known {
				wanted[l.Path] = hasProperty(l.Path, property)
			}
			if far := (edge{l.Path, place{p.layer, e.To}}); wanted[l.Path] && l.From == p.id {
				outgoing = append(outgoing, far)
			} else if wanted[l.Path] {
				incoming = append(incoming, far)
			}
		}
	}
	return outgoing, incoming
}

type relationships struct {
	mention
	Outgoing      []link `json:"outgoing"`
	TotalOutgoing int    `json:"total_outgoing"`
	Incoming      []link `json:"incoming"`
	TotalIncoming int    `json:"total_incoming"`
}

func (r relationships) evidence() []ask.Evidence {
	own := r.says(counted("outgoing links", r.TotalOutgoing), counted("incoming links", r.TotalIncoming))
	for _, l := range r.Outgoing {
		own.Facts = append(own.Facts, stated(l.Property, l.Name))
	}
	evidence := []ask.Evidence{own}
	for _, l := range r.Incoming {
		evidence = append(evidence, l.says(stated(l.Property, r.Name)))
	}
	return evidence
}

func (v *Views) relationships(_ context.Context, in entityArguments) (relationships, error) {
	places, err := v.resolve(in.Entity)
	if err != nil {
		return relationships{}, err
	}
	outgoing, incoming := edgesOf(places, in.Property)
	return relationships{
		places[0].mention(),
		pageOf(outgoing, 0, in.Limit, 20, edge.link), len(outgoing),
		pageOf(incoming, 0, in.Limit, 20, edge.link), len(incoming),
	}, nil
}

type pathArguments struct {
	Start string `json:"start"`
	End   string `json:"end"`
	Hops  int    `json:"hops,omitempty" jsonschema:"the most links to follow: 5 unless given, at most 10"`
}

// hop is a link as it was published, whichever way the path crosses it.
type hop struct {
	From     mention `json:"from"`
	Property string  `json:"property"`
	To       mention `json:"to"`
}

type chain struct {
	Found bool  `json:"found"`
	Links []hop `json:"links"`
	// ThroughHub is set when the only way is through what most pages link to.
	ThroughHub bool `json:"through_hub,omitzero"`
}

func (c chain) evidence() (evidence []ask.Evidence) {
	for _, h := range c.Links {
		evidence = append(evidence, h.From.says(stated(h.Property, h.To.Name)))
	}
	return evidence
}

func (v *Views) path(_ context.Context, in pathArguments) (chain, error) {
	starts, err := v.resolve(in.Start)
	if err != nil {
		return chain{}, err
	}
	ends, err := v.resolve(in.End)
	if err != nil {
		return chain{}, err
	}
	for _, hubs := range []bool{false, true} {
		for _, start := range starts {
			for _, end := range ends {
				if start.layer != end.layer {
					continue
				}
				if links, found := start.layer.shortest(start.id, end.id, min(bound(in.Hops, 5), 10), hubs); found {
					return chain{true, links, hubs}, nil
				}
			}
		}
	}
	return chain{}, nil
}

// shortest searches breadth first, from the end, so that the way back reads from the start.
func (l *layer) shortest(start, end graph.EntityID, hops int, throughHubs bool) (links []hop, found bool) {
	chain := l.Shortest([]graph.EntityID{start}, []graph.EntityID{end}, throughHubs)
	if chain == nil || len(chain)-1 > hops {
		return nil, false
	}
	for _, edge := range chain[1:] {
		crossed := l.Links[edge.Link]
		links = append(links, hop{place{l, crossed.From}.mention(), prefixed(crossed.Path), place{l, crossed.To}.mention()})
	}
	return links, true
}

type readArguments struct {
	Entity string `json:"entity"`
	Piece  int    `json:"piece,omitempty" jsonschema:"which piece, counted from 0"`
}

type passage struct {
	mention
	Text   string `json:"text"`
	Pieces int    `json:"pieces"`
}

func (p passage) evidence() []ask.Evidence { return []ask.Evidence{p.says(stated("text", p.Text))} }

const pieceBytes = 2000

// read cuts an entity's prose, and any other fact that describe would clip, into pieces between sentences.
func (v *Views) read(_ context.Context, in readArguments) (passage, error) {
	places, err := v.resolve(in.Entity)
	if err != nil {
		return passage{}, err
	}
	var texts []string
	for _, p := range places {
		prose := slices.Collect(p.entity().Prose())
		for _, f := range p.entity().Facts {
			if len(f.Text) > maxTextBytes || slices.Contains(prose, f) {
				texts = append(texts, f.Text)
			}
		}
	}
	result := passage{mention: places[0].mention()}
	for rest := strings.Join(texts, "\n"); rest != ""; result.Pieces++ {
		piece := content.Clip(rest, pieceBytes)
		if !strings.HasPrefix(rest, piece) {
			piece = strings.TrimSuffix(piece, "…")
		}
		if result.Pieces == in.Piece {
			result.Text = strings.TrimSpace(piece)
		}
		rest = rest[max(len(piece), 1):]
	}
	return result, nil
}

type askArguments struct {
	Question string `json:"question"`
}

type answer struct{ ask.Reply }

func (a answer) evidence() []ask.Evidence {
	// A count stands only in the answer. Any other answer is quoted from the evidence.
	if len(a.Values) > 0 {
		return append([]ask.Evidence{{Name: "Exact count", Facts: []string{stated("answer", a.Answer)}}}, a.Evidence...)
	}
	return a.Evidence
}

func (v *Views) ask(ctx context.Context, in askArguments) (answer, error) {
	reply := v.asker.Ask(ctx, in.Question)
	reply.Answer, reply.Values = content.Clip(reply.Answer, pieceBytes), Page(reply.Values, 0, 0, maxItems)
	reply.Evidence, reply.Path = Page(reply.Evidence, 0, 0, 10), Page(reply.Path, 0, 0, 20)
	return answer{reply}, ctx.Err()
}
