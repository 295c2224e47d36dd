package views

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"kgaudit/explore/ask"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/store"
)

type count struct {
	Value string `json:"value"`
	Count int    `json:"count"`
}

// mostFirst orders counts, and equal ones by their value.
func mostFirst(tally map[string]int) []count {
	var counts []count
	for value, n := range tally {
		counts = append(counts, count{value, n})
	}
	slices.SortFunc(counts, func(a, b count) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Value, b.Value)) })
	return counts
}

func counted(what string, n int) string { return what + ": " + strconv.Itoa(n) }

// fullIRI reads a type or property as a caller or the entity view names it, where a bare name is schema.org's.
func fullIRI(name string) rdf.Term {
	if !strings.Contains(name, ":") {
		return rdf.NewIRI(rdf.Schema + name)
	}
	return ParseNode(name)
}

// match is Store.Match for a predicate and a subject or object that the store may lack, which then match nothing.
func match(data *store.Store, subject rdf.ID, predicate string, object rdf.Term) []rdf.Quad {
	p, o := data.Lookup(rdf.NewIRI(predicate)), data.Lookup(object)
	if p == 0 || o == 0 && object.Kind != 0 {
		return nil
	}
	return data.Match(subject, p, o)
}

type predicateArguments struct {
	Type  string `json:"type,omitempty" jsonschema:"count only on nodes of this type, such as Product"`
	Limit int    `json:"limit,omitempty" jsonschema:"20 unless given, at most 100"`
}

type predicateCount struct {
	Property string `json:"property"`
	Count    int    `json:"count"`
	Example  string `json:"example"`
}

type predicateCounts struct {
	Properties []predicateCount `json:"properties"`
	Total      int              `json:"total"`
}

func (p predicateCounts) evidence() []ask.Evidence {
	facts := []string{counted("properties", p.Total)}
	for _, c := range p.Properties {
		facts = append(facts, counted(local(c.Property), c.Count))
	}
	return []ask.Evidence{{Name: "Statements by property", Facts: facts}}
}

func (v *Views) predicateCounts(_ context.Context, in predicateArguments) (predicateCounts, error) {
	data := v.statements()
	tally, examples := map[string]int{}, map[string]rdf.ID{}
	add := func(quads []rdf.Quad) {
		for _, q := range quads {
			property := data.Term(q.Predicate).Value
			if tally[property]++; tally[property] == 1 {
				examples[property] = q.Object
			}
		}
	}
	if in.Type == "" {
		add(data.Match(0, 0, 0))
	} else {
		for _, typed := range match(data, 0, rdfType, fullIRI(in.Type)) {
			add(data.Match(typed.Subject, 0, 0))
		}
	}
	return predicateCounts{Total: len(tally), Properties: pageOf(mostFirst(tally), 0, in.Limit, 20, func(c count) predicateCount {
		return predicateCount{prefixed(c.Value), c.Count, clip(show(data.Term(examples[c.Value])))}
	})}, nil
}

// statistics count the site alone.
type statistics struct {
	Pages      int      `json:"pages"`
	Statements int      `json:"statements"`
	Entities   int      `json:"entities"`
	Links      int      `json:"links"`
	Types      []count  `json:"types"`
	TotalTypes int      `json:"total_types"`
	Mounted    []string `json:"mounted,omitempty"`
}

func (s statistics) evidence() []ask.Evidence {
	facts := []string{counted("pages", s.Pages), counted("statements", s.Statements), counted("entities", s.Entities), counted("links", s.Links), counted("types", s.TotalTypes)}
	for _, c := range s.Types {
		facts = append(facts, counted("type "+local(c.Value), c.Count))
	}
	return []ask.Evidence{{Name: "Graph statistics", Facts: facts}}
}

func (v *Views) stats(context.Context, struct{}) (statistics, error) { return v.statistics(), nil }

func (v *Views) statistics() statistics {
	g := v.site.Graph
	tally := map[string]int{}
	for e := range g.Entities {
		for _, name := range g.Entities[e].Types {
			tally[prefixed(name)]++
		}
	}
	s := statistics{
		Statements: len(v.published().Match(0, 0, 0)), Entities: len(g.Entities), Links: len(g.Links),
		Types: Page(mostFirst(tally), 0, 0, 20), TotalTypes: len(tally), Mounted: Page(v.mounted, 0, 0, 20),
	}
	if v.site.Snapshot.Kind.HasPages() {
		s.Pages = len(v.site.Snapshot.Pages)
	}
	return s
}
