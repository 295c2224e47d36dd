// Package graph is the view that an audit works on: the things that a person
// could ask about, what the markup says of them, and the links between them.
package graph

import (
	"iter"
	"slices"
	"strings"

	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/vocab"
)

// EntityID is an index into Graph.Entities.
type EntityID int32

// None is the id of no entity.
const None EntityID = -1

// Source is the place where something was stated: indexes into a dataset's
// documents and that document's blocks.
type Source struct{ Document, Block int32 }

// Entity is something that a person could ask about.
type Entity struct {
	// IRI is the entity's @id or, if it has none, a stable stand-in.
	IRI string
	// Types holds schema.org types by their short name and others by IRI.
	Types []string
	// Name is empty when the markup gives none.
	Name    string
	Aliases []string
	// URL is the entity's own page, else the first page that describes it.
	URL string
	// Facts holds the entity's literal values and those of the values it owns.
	Facts []Fact
	// Hub marks the site's own organisation or person, and any entity that over
	// half of the pages repeat.
	Hub bool
	// Repeated marks an entity that over half of the pages link to, hub or not.
	Repeated bool
	// Owner marks the site's own organisation or person.
	Owner bool
	// Page is the document whose subject this is, or NoPage.
	Page int32
	// Nodes are the published nodes that were taken for this one thing. More
	// than one means that the merge was inferred.
	Nodes []rdf.ID
	// Sources holds one place in each document that describes the entity.
	Sources []Source
	// Anchors are the outside addresses given as sameAs.
	Anchors []string
}

// HasID reports whether the markup gives the entity an @id.
func (e *Entity) HasID() bool { return !strings.HasPrefix(e.IRI, standInPrefix) }

// IsA reports whether one of the entity's types is, or descends from, a
// schema.org type.
func (e *Entity) IsA(ancestor string) bool { return isA(e.Types, ancestor) }

// Type is the entity's first type, or "Thing".
func (e *Entity) Type() string {
	if len(e.Types) == 0 {
		return "Thing"
	}
	return e.Types[0]
}

// Label is what to call the entity in a report.
func (e *Entity) Label() string {
	if e.Name != "" {
		return e.Name
	}
	return "unnamed " + e.Type()
}

// Prose yields the facts that are there to be read, such as descriptions,
// bodies and answers.
func (e *Entity) Prose() iter.Seq[Fact] {
	return func(yield func(Fact) bool) {
		for _, fact := range e.Facts {
			switch fact.Path {
			case "description", "abstract", "disambiguatingDescription", "articleBody", "text", "reviewBody",
				"acceptedAnswer.text", "suggestedAnswer.text", "acceptedAnswer", rdf.RDFS + "comment":
				if !yield(fact) {
					return
				}
			}
		}
	}
}

func isA(types []string, ancestors ...string) bool {
	return slices.ContainsFunc(types, func(t string) bool {
		return slices.ContainsFunc(ancestors, func(a string) bool { return vocab.IsA(t, a) })
	})
}

// Reference is a pointer to something that the markup does not describe.
type Reference struct {
	From   EntityID
	Path   string
	Target string
	// Dangling is set when the place that should describe the target was read.
	// Otherwise the reference is unverified.
	Dangling bool
	Source   Source
}

// Fact is one thing that the markup says of an entity.
type Fact struct {
	// Path is the property, after those of the values that lead to it:
	// "description", "offers.price", "acceptedAnswer.text".
	Path string
	// Text is the value as a reader sees it, without HTML. It is never empty.
	Text   string
	Source Source
}

// Link is a typed edge between two entities.
type Link struct {
	From, To EntityID
	// Path is written like a fact's: "author", "offers.seller".
	Path   string
	Source Source
}

// Edge is a link as seen from one of its ends.
type Edge struct {
	To EntityID
	// Link is an index into Graph.Links.
	Link int32
}

// Graph is immutable once built, and safe to read from many goroutines.
type Graph struct {
	Entities []Entity
	Links    []Link
	// Subjects holds each document's entity, or None.
	Subjects   []EntityID
	References []Reference

	// The edges of entity e are edges[firstEdge[e]:firstEdge[e+1]].
	firstEdge []int32
	edges     []Edge
}

// New returns the graph of the given entities and links.
func New(entities []Entity, links []Link) *Graph {
	g := &Graph{Entities: entities, Links: links}
	g.firstEdge = make([]int32, len(entities)+1)
	for _, l := range links {
		g.firstEdge[l.From+1]++
		g.firstEdge[l.To+1]++
	}
	for e := range entities {
		g.firstEdge[e+1] += g.firstEdge[e]
	}
	g.edges = make([]Edge, 2*len(links))
	next := append([]int32(nil), g.firstEdge...)
	for i, l := range links {
		g.edges[next[l.From]] = Edge{To: l.To, Link: int32(i)}
		next[l.From]++
		g.edges[next[l.To]] = Edge{To: l.From, Link: int32(i)}
		next[l.To]++
	}
	return g
}

// Edges returns an entity's links in both directions.
func (g *Graph) Edges(e EntityID) []Edge { return g.edges[g.firstEdge[e]:g.firstEdge[e+1]] }

// Find returns the entity with an IRI, or None. Build leaves entities in the
// order of their IRIs.
func (g *Graph) Find(iri string) EntityID {
	if e, found := slices.BinarySearchFunc(g.Entities, iri, func(e Entity, iri string) int { return strings.Compare(e.IRI, iri) }); found {
		return EntityID(e)
	}
	return None
}

// Joining yields the index of each link between two entities.
func (g *Graph) Joining(a, b EntityID) iter.Seq[int32] {
	if len(g.Edges(a)) > len(g.Edges(b)) {
		a, b = b, a
	}
	return func(yield func(int32) bool) {
		for _, edge := range g.Edges(a) {
			if edge.To == b && !yield(edge.Link) {
				return
			}
		}
	}
}

// Between returns the index of a link that joins two entities, or -1.
func (g *Graph) Between(a, b EntityID) int32 {
	for link := range g.Joining(a, b) {
		return link
	}
	return -1
}
