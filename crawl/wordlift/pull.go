package wordlift

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"kgaudit/crawl/page"
)

const (
	// listRows and detailRows are the page sizes for IRIs and for whole entities.
	listRows   = 1000
	detailRows = 100

	maxEntities = 1_000_000
)

const (
	listQuery    = `query Read($page:Int!,$rows:Int!){found:entities(page:$page,rows:$rows)%s}`
	typeQuery    = `query Read($page:Int!,$rows:Int!,$type:String!){found:entities(query:{typeConstraint:{eq:$type}},page:$page,rows:$rows)%s}`
	untypedQuery = `query Read($page:Int!,$rows:Int!){found:entities(query:{typeConstraint:{exists:{exists:false}}},page:$page,rows:$rows)%s}`

	// noType stands for the type of nodes that have none.
	noType = ""
)

var (
	errGraphChanged = errors.New("GraphQL's pages do not add up, which happens when the graph changes during a pull: run it again")
	errNull         = errors.New("GraphQL gave null in place of entities, so its data is incomplete and was not used")
	errTooManyNodes = fmt.Errorf("the graph has more than %d nodes, which is the limit", maxEntities)
)

// puller takes a whole graph by GraphQL. It lists every node, and then asks
// the nodes of each type for that type's properties.
type puller struct {
	*Client
	catalogue
	// listed says of each listed IRI whether it has a type.
	listed map[string]bool
	// firstOf counts the listed nodes by the one type that they are read under.
	firstOf     map[string]int
	done, total int

	unlisted backlog
	nodes    nodeSet
	// loose holds the listed nodes without an IRI, and held those found inside other nodes.
	loose   []*node
	held    map[string]bool
	tooDeep bool
}

func (c *Client) pullByGraphQL(ctx context.Context) (page.Block, []string, error) {
	p := &puller{
		Client: c, Vocabulary: c.options.Vocabulary,
		listed: map[string]bool{}, firstOf: map[string]int{}, nodes: nodeSet{}, held: map[string]bool{},
	}
	if err := p.list(ctx); err != nil {
		return page.Block{}, nil, err
	}
	refused, err := p.tryOutsideProperties(ctx)
	if err != nil {
		return page.Block{}, nil, err
	}
	for _, typ := range slices.Sorted(maps.Keys(p.firstOf)) {
		if err := p.readType(ctx, typ); err != nil {
			return page.Block{}, nil, err
		}
	}
	if err := p.readUnlisted(ctx); err != nil {
		return page.Block{}, nil, err
	}
	loose := slices.DeleteFunc(p.loose, func(n *node) bool { return p.held[n.String()] })
	return page.Block{Syntax: page.JSONLD, Text: document(append(p.nodes.sorted(), loose...))}, p.notes(refused), nil
}

func (p *puller) notes(refused []string) []string {
	notes := []string{"The graph came from WordLift's GraphQL API, which cannot list a node's properties, so each node was asked for those " +
		"that schema.org gives its types. Other properties, data types, language tags and private data are missing, " +
		"as are nodes that the API neither lists nor links to."}
	for _, name := range refused {
		notes = append(notes, fmt.Sprintf("GraphQL refused the property %s, so it was not read.", name))
	}
	if p.tooDeep {
		notes = append(notes, fmt.Sprintf("Values nested more than %d levels deep were not read.", maxDepth))
	}
	return notes
}

// eachPage calls read with each page's number and size, until it says stop or
// finds the page empty. A short page is not taken for the last, since the
// server may cap the size. The size then follows the cap, so that no rows are
// passed over however the server works out where a page starts.
func eachPage(rows int, read func(paging variables) (count int, stop bool, err error)) error {
	for number := 0; ; number++ {
		count, stop, err := read(variables{Page: &number, Rows: rows})
		if err != nil || stop || count == 0 {
			return err
		}
		if number == 0 {
			rows = min(rows, count)
		}
	}
}

// entities runs a query for a list of nodes, of which none may be missing.
func (p *puller) entities(ctx context.Context, format string, s *selection, values variables) ([]*reply, error) {
	replies, err := query[[]*reply](ctx, p.api, fmt.Sprintf(format, s), values)
	if err == nil && (replies == nil || slices.Contains(replies, nil)) {
		err = errNull
	}
	return replies, err
}

func firstType(r *reply) string {
	if len(r.types) == 0 {
		return noType
	}
	return slices.Min(r.types)
}

// isReadable is false for a node with neither IRI nor type, which only the node that holds it gives a meaning.
func isReadable(r *reply) bool { return r.iri != "" || len(r.types) > 0 }

func (p *puller) list(ctx context.Context) error {
	seen := 0
	err := eachPage(listRows, func(paging variables) (int, bool, error) {
		replies, err := p.entities(ctx, listQuery, &selection{}, paging)
		if err != nil {
			return 0, false, err
		}
		if seen += len(replies); seen > maxEntities {
			return 0, false, errTooManyNodes
		}
		for _, r := range replies {
			if _, again := p.listed[r.iri]; again {
				return 0, false, errGraphChanged
			}
			if r.iri != "" {
				p.listed[r.iri] = len(r.types) > 0
			}
			if isReadable(r) {
				p.firstOf[firstType(r)]++
				p.total++
			}
		}
		return len(replies), false, nil
	})
	if err == nil && p.total == 0 {
		return errEmptyGraph
	}
	return err
}

// tryOutsideProperties finds the properties whose prefix the graph does not
// define. Asked beside others, one would turn every answer into an error.
func (p *puller) tryOutsideProperties(ctx context.Context) (refused []string, err error) {
	for _, outside := range outsideProperties {
		var s selection
		s.include([]*property{outside})
		switch _, err := p.entities(ctx, listQuery, &s, variables{Page: new(0), Rows: 1}); {
		case errors.Is(err, errQuery):
			refused = append(refused, outside.name)
		case err != nil:
			return nil, err
		default:
			p.outside = append(p.outside, outside)
		}
	}
	return refused, nil
}

// wanted reads parts in place. Any other target that is not read under its own
// type is put by for readUnlisted.
func (p *puller) wanted(l link) []*property {
	typed, listed := p.listed[l.to.iri]
	switch {
	case typed, !listed && l.leadsToBareAddress():
		return nil
	case l.leadsToPart():
		return p.of(l.to.types, l.via)
	}
	p.unlisted.add(l)
	return nil
}

func (p *puller) readType(ctx context.Context, typ string) error {
	format := typeQuery
	if typ == noType {
		format = untypedQuery
	}
	var s selection
	s.include(p.of([]string{typ}, nil))
	missing := p.firstOf[typ]
	arrived := map[string]bool{}
	err := eachPage(detailRows, func(paging variables) (count int, stop bool, err error) {
		paging.Type = typ
		var roots []*node
		r, err := readUntilSettled(p.wanted, func(r *reading) error {
			replies, err := p.entities(ctx, format, &s, paging)
			count, roots = len(replies), nil
			for _, from := range replies {
				if isReadable(from) && firstType(from) == typ {
					roots = append(roots, r.read(from, &s, p.of(from.types, nil), 0))
				}
			}
			return err
		})
		if err != nil {
			return 0, false, err
		}
		for _, n := range roots {
			if _, listed := p.listed[n.id]; n.id != "" && (!listed || arrived[n.id]) {
				return 0, false, errGraphChanged
			}
			arrived[n.id] = true
		}
		p.keep(roots, r)
		missing -= len(roots)
		p.advance(len(roots))
		return count, missing <= 0 || *paging.Page > p.total, nil
	})
	if err == nil && missing != 0 {
		return errGraphChanged
	}
	return err
}

func (p *puller) keep(roots []*node, r *reading) {
	for _, n := range slices.Concat(roots, r.named) {
		if n.id == "" {
			p.loose = append(p.loose, n)
		} else {
			p.nodes.add(n)
		}
	}
	for _, n := range r.anonymous {
		p.held[n.String()] = true
	}
	p.tooDeep = p.tooDeep || r.tooDeep
}

func (p *puller) advance(entities int) {
	p.done += entities
	if p.options.Progress != nil {
		p.options.Progress(p.done, p.total+len(p.unlisted.seen))
	}
}
