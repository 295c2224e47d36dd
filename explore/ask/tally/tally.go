// Package tally answers questions about all things of a type exactly: how many,
// which, most, least, and one against another. It turns a question into SPARQL
// over the entity view, and only if every word that matters was understood.
package tally

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"kgaudit/crawl/page"
	"kgaudit/explore"
	"kgaudit/explore/ask/entities"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/vocab"
)

// Counter answers questions about one site. It is safe for concurrent use.
type Counter struct {
	site    *explore.Site
	english *lexicon
	// view is built by the first question that needs it.
	view     *entities.View
	viewOnce sync.Once
	classes  sync.Map // a type's name to its *class
	// names gives the entities under the key of each name and alias.
	names func() *phrasebook[graph.EntityID]
	// types holds each type that some entity has, with its ancestors, and
	// ownTypes gives those from outside schema.org by the key of their words.
	types    map[string]bool
	ownTypes map[string]string
}

// Answer is an exact answer.
type Answer struct {
	// Text states the answer together with what was counted.
	Text string
	// Values holds the answer bare: a number, "yes" or "no", or each name.
	Values []string
	Note   string
	// SPARQL is the query that gave the answer.
	SPARQL   string
	Examples []Example
}

// Example is one of the entities, or else pages, that an answer rests on.
type Example struct {
	Entity graph.EntityID
	Page   *page.Page
	// Paths holds the properties that mattered.
	Paths []string
}

// ErrNoCount is returned for a question that asks for no count, list or ranking.
var ErrNoCount = errors.New("the question asks for no count")

// Unclear is the error for a question to count that was understood only in part.
type Unclear struct {
	// Missed holds the phrases that were not understood.
	Missed []string
	// Obstacle says in a sentence what else is in the way, if anything.
	Obstacle string
}

func (u *Unclear) Error() string {
	if len(u.Missed) == 0 || u.Obstacle != "" {
		return u.Obstacle
	}
	return `I did not understand "` + strings.Join(u.Missed, `", "`) + `", or the markup does not have it.`
}

// New returns a counter of the site's entities.
func New(site *explore.Site) *Counter {
	c := &Counter{site: site, english: english(), types: map[string]bool{entities.Page: site.Snapshot.Kind.HasPages()}, ownTypes: map[string]string{}}
	var note func(name string)
	note = func(name string) {
		if c.types[name] {
			return
		}
		if c.types[name] = true; !vocab.IsType(name) {
			c.ownTypes[keyOf(words(name))] = name
		}
		for _, parent := range vocab.Parents(name) {
			note(parent)
		}
	}
	for e := range site.Graph.Entities {
		for _, name := range site.Graph.Entities[e].Types {
			note(name)
		}
	}
	c.names = sync.OnceValue(func() *phrasebook[graph.EntityID] {
		names := &phrasebook[graph.EntityID]{}
		for e := range site.Graph.Entities {
			entity := &site.Graph.Entities[e]
			names.add(entity.Name, graph.EntityID(e))
			for _, alias := range entity.Aliases {
				names.add(alias, graph.EntityID(e))
			}
		}
		return names
	})
	return c
}

// Answer answers a question, or returns ErrNoCount or an *Unclear.
func (c *Counter) Answer(ctx context.Context, question string) (Answer, error) {
	s := tokenise(question)
	// Capitals mark names only where other words have none.
	if !slices.ContainsFunc(s.tokens, func(t token) bool { return !t.capital && t.word > "a" }) {
		for i := range s.tokens {
			s.tokens[i].capital = false
		}
	}
	g := c.glanceAt(&s)
	if g.demand == none {
		return Answer{}, ErrNoCount
	}
	c.viewOnce.Do(func() { c.view = entities.New(c.site) })
	var best *Unclear
	for _, name := range g.classes {
		r := &reading{Counter: c, sentence: &s, class: c.class(name), obstacle: c.uncounted(name)}
		p := r.understand()
		if p.task == counting && r.head < 0 && len(r.conditions) == 0 && !strings.Contains(s.key, "entity") && !strings.Contains(s.key, "thing") {
			r.refuse("It does not say what to count.")
		}
		if name != "Thing" && r.find(subject) < 0 {
			continue
		}
		unclear := &Unclear{r.missed(), r.obstacle}
		if p.task == comparing && p.sides == nil {
			r.refuse("It is not clear what is compared.")
			unclear.Obstacle = r.obstacle
		}
		if len(unclear.Missed) == 0 && unclear.Obstacle == "" {
			listsAnything := p.form == asList && p.task == grouping && r.limit == nil && name == "Thing" && len(r.conditions) > 0
			countsNothing := p.task == counting && r.head < 0
			if g.demand == perhaps && (listsAnything || countsNothing) {
				break
			}
			return r.carryOut(ctx, p)
		}
		if best == nil || len(strings.Join(unclear.Missed, " ")) < len(strings.Join(best.Missed, " ")) && name != "Thing" {
			best = unclear
		}
	}
	if g.demand == perhaps || best == nil {
		return Answer{}, ErrNoCount
	}
	return Answer{}, best
}

// uncounted says why a type's things cannot be counted, if that is so.
func (c *Counter) uncounted(name string) string {
	partly := vocab.IsA(name, "MediaObject") || vocab.IsA(name, "Review") || vocab.IsA(name, "WebPage")
	switch {
	case name == entities.Page && !c.types[name]:
		return "The source has no pages."
	case name != "Thing" && (!c.types[name] || partly && c.owned(name)) && c.site.Dataset.Terms.Lookup(rdf.NewIRI(entities.IRI(name))) != 0:
		return "The audit treats " + plural(words(name)) + " as part of something else and does not count them. kgaudit query counts them as published."
	}
	return ""
}

// owned reports whether some published node of a type is no entity of that type.
func (c *Counter) owned(name string) bool {
	terms, nodes := c.site.Dataset.Terms, map[rdf.ID]bool{}
	for e := range c.site.Graph.Entities {
		if entity := &c.site.Graph.Entities[e]; entity.IsA(name) {
			for _, node := range entity.Nodes {
				nodes[node] = true
			}
		}
	}
	isA, typ := terms.Lookup(rdf.NewIRI(entities.Type)), terms.Lookup(rdf.NewIRI(entities.IRI(name)))
	for _, document := range c.site.Dataset.Documents {
		for _, block := range document.Blocks {
			if slices.ContainsFunc(block.Quads, func(q rdf.Quad) bool { return q.Predicate == isA && q.Object == typ && !nodes[q.Subject] }) {
				return true
			}
		}
	}
	return false
}

// typeNamed returns the type that a phrase stands for on this site, or "".
func (c *Counter) typeNamed(key string) string {
	if name := c.ownTypes[key]; name != "" {
		return name
	}
	names := c.english.types[key]
	if len(names) == 0 {
		return ""
	}
	if i := slices.IndexFunc(names, func(name string) bool { return c.types[name] }); i >= 0 {
		return names[i]
	}
	// Where no EventVenue is marked up, "event venues" are the venues of events.
	if owner, property, two := strings.Cut(key, " "); two && c.english.senses[property].paths != nil && c.types[c.typeNamed(owner)] {
		return ""
	}
	return names[0]
}

// Mentions returns the entities that a text names, in its order and by the
// longest names. Namesakes come together.
func (c *Counter) Mentions(text string) (mentions [][]graph.EntityID) {
	s := tokenise(text)
	for i := 0; i < len(s.tokens); i++ {
		if end := c.nameEnd(&s, i); end > i {
			mentions, i = append(mentions, c.names().find(s.keyOf(i, end))), end-1
		}
	}
	return mentions
}

// nameEnd returns where the name that starts at a token ends. Everyday words
// alone are no name, unless they are quoted.
func (c *Counter) nameEnd(s *sentence, i int) int {
	for end := min(i+2*maxValueTokens, len(s.tokens)); end > i; end-- {
		if len(c.names().find(s.keyOf(i, end))) == 0 {
			continue
		}
		for j := i; j < end; j++ {
			key := s.keyOf(j, j+1)
			isKnown := c.english.meanings[key].role != unknown || c.typeNamed(key) != "" || c.english.senses[key].paths != nil || key == "how" || key == "many"
			writtenAsName := s.tokens[j].quoted || j > 0 && s.tokens[j].capital
			if !isKnown || writtenAsName {
				return end
			}
		}
	}
	return i
}
