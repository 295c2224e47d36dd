package wordlift

import (
	"context"
	"fmt"
	"strconv"
	"strings"
)

// batchBytes is about how long a query for several nodes may be. Each repeats
// the selection, since a fragment would have to name a type that is not published.
const batchBytes = 40_000

// backlog holds the nodes that are linked to but not listed with a type.
type backlog struct {
	// groups is in the order of discovery, which is the same for the same graph.
	groups []*group
	byKind map[string]*group
	seen   map[[2]string]bool
}

// group holds nodes that are asked for the same properties: those of their
// types or, where they have none, those expected by the property that led to them.
type group struct {
	types     []string
	via       *property
	selection selection
	waiting   []string
}

func (b *backlog) add(l link) {
	kind := strings.Join(l.to.types, " ")
	if kind == "" {
		kind = l.via.name
	}
	if b.seen[[2]string{l.to.iri, kind}] {
		return
	}
	if b.seen == nil {
		b.seen, b.byKind = map[[2]string]bool{}, map[string]*group{}
	}
	b.seen[[2]string{l.to.iri, kind}] = true
	if b.byKind[kind] == nil {
		b.byKind[kind] = &group{types: l.to.types, via: l.via}
		b.groups = append(b.groups, b.byKind[kind])
	}
	b.byKind[kind].waiting = append(b.byKind[kind].waiting, l.to.iri)
}

func (b *backlog) next() *group {
	for _, g := range b.groups {
		if len(g.waiting) > 0 {
			return g
		}
	}
	return nil
}

// readUnlisted asks for the backlog by IRI, and for all that it links to in turn.
func (p *puller) readUnlisted(ctx context.Context) error {
	for g := p.unlisted.next(); g != nil; g = p.unlisted.next() {
		if len(p.unlisted.seen) > maxEntities {
			return errTooManyNodes
		}
		properties := p.of(g.types, g.via)
		g.selection.include(properties)
		var roots []*node
		var asked int
		r, err := readUntilSettled(p.wanted, func(r *reading) error {
			fields := g.selection.String()
			asked = min(len(g.waiting), max(batchBytes/len(fields), 1))
			replies, err := p.resources(ctx, g.waiting[:asked], fields)
			roots = nil
			for _, from := range replies {
				if from != nil && from.iri != "" {
					roots = append(roots, r.read(from, &g.selection, properties, 0))
				} else if len(g.types) > 0 {
					return errNull
				}
			}
			return err
		})
		if err != nil {
			return err
		}
		g.waiting = g.waiting[asked:]
		p.keep(roots, r)
		p.advance(asked)
	}
	return nil
}

// resources returns the node of each IRI, or nil for one that the graph lacks.
func (p *puller) resources(ctx context.Context, iris []string, fields string) ([]*reply, error) {
	name := func(i int) string { return "i" + strconv.Itoa(i) }
	var declared, body strings.Builder
	values := map[string]string{}
	for i, iri := range iris {
		values[name(i)] = iri
		fmt.Fprintf(&declared, "$%s:Ref! ", name(i))
		fmt.Fprintf(&body, "%s:resource(iri:$%[1]s)%s ", name(i), fields)
	}
	found, err := queryFields[*reply](ctx, p.api, fmt.Sprintf("query Read(%s){%s}", &declared, &body), values)
	if err != nil {
		return nil, err
	}
	replies := make([]*reply, len(iris))
	for i := range iris {
		replies[i] = found[name(i)]
	}
	return replies, nil
}
