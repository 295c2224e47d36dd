package wordlifttest

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/piprate/json-gold/ld"
)

const schemaOrg = "http://schema.org/"

// object is the value of a statement: an IRI, a blank node's label or a literal.
type object struct {
	value   string
	literal bool
}

// store is a graph as WordLift holds one, with schema.org under its http address.
type store struct {
	expanded string
	// subjects is sorted.
	subjects   []string
	statements map[string]map[string][]object
	// nested marks the nodes that were described only inside another.
	nested map[string]bool
}

// contextLoader serves schema.org's context and nothing else.
type contextLoader map[string]any

func (c contextLoader) LoadDocument(url string) (*ld.RemoteDocument, error) {
	if !strings.Contains(url, "schema.org") {
		return nil, fmt.Errorf("no context at %s", url)
	}
	return &ld.RemoteDocument{DocumentURL: url, Document: map[string]any{"@context": map[string]any(c)}}, nil
}

func load(graph string, context map[string]any) (*store, error) {
	if context == nil {
		context = map[string]any{"@vocab": schemaOrg}
	}
	if inner, wrapped := context["@context"].(map[string]any); wrapped {
		context = inner
	}
	document, err := ld.DocumentFromReader(strings.NewReader(graph))
	if err != nil {
		return nil, err
	}
	options := ld.NewJsonLdOptions("https://data.example/")
	options.DocumentLoader = contextLoader(context)
	top, err := ld.NewJsonLdProcessor().Expand(document, options)
	if err != nil {
		return nil, err
	}
	expanded, err := json.Marshal(top)
	if err != nil {
		return nil, err
	}
	dataset, err := ld.NewJsonLdApi().ToRDF(top, options)
	if err != nil {
		return nil, err
	}
	s := &store{expanded: string(expanded), statements: map[string]map[string][]object{}, nested: map[string]bool{}}
	for _, name := range slices.Sorted(maps.Keys(dataset.Graphs)) {
		for _, quad := range dataset.Graphs[name] {
			s.add(quad)
		}
	}
	s.subjects = slices.Sorted(maps.Keys(s.statements))
	s.markTopLevel(top)
	return s, nil
}

func (s *store) markTopLevel(members []any) {
	for _, member := range members {
		node, _ := member.(map[string]any)
		id, _ := node["@id"].(string)
		delete(s.nested, id)
		graph, _ := node["@graph"].([]any)
		s.markTopLevel(graph)
	}
}

func (s *store) add(quad *ld.Quad) {
	fold := func(iri string) string {
		if name, ok := strings.CutPrefix(iri, "https://schema.org/"); ok {
			return schemaOrg + name
		}
		return iri
	}
	subject, predicate := quad.Subject.GetValue(), fold(quad.Predicate.GetValue())
	o := object{quad.Object.GetValue(), ld.IsLiteral(quad.Object)}
	if !o.literal {
		o.value = fold(o.value)
		s.nested[o.value] = true
	}
	if s.statements[subject] == nil {
		s.statements[subject] = map[string][]object{}
	}
	s.statements[subject][predicate] = append(s.statements[subject][predicate], o)
}

func (s *store) types(subject string) []object { return s.statements[subject][ld.RDFType] }

// overlap is the share of the words that occur in a node's literals.
func (s *store) overlap(subject string, words []string) float64 {
	var text strings.Builder
	for _, objects := range s.statements[subject] {
		for _, o := range objects {
			if o.literal {
				text.WriteString(strings.ToLower(o.value) + " ")
			}
		}
	}
	found := 0
	for _, word := range words {
		if strings.Contains(text.String(), strings.Trim(word, "?.,")) {
			found++
		}
	}
	return float64(found) / float64(max(len(words), 1))
}
