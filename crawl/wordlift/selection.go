package wordlift

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// identityFields are asked of every node.
const identityFields = `iri types:refs(name:"rdf:type")`

// property is one property as a query names it.
type property struct {
	// name has a prefix, as in "schema:author".
	name string
	iri  string
	// holdsNodes is set when values may be nodes with properties of their own.
	holdsNodes bool
	holdsURLs  bool
	// expects lists the types of its values, by their short names.
	expects []string
}

// selection is what a query asks of the nodes at one place in its answer.
// A node without an IRI can be read only through the node that holds it, so
// the tree grows wherever an answer shows one.
type selection struct {
	fields map[string]*field
}

// field is one property of a selection.
type field struct {
	// The aliases under which its values come as text, as IRIs and as nodes.
	textAlias, refAlias, nodeAlias string
	// nodes is nil for a property that holds no nodes.
	nodes *selection
}

// include adds the properties that the selection lacks, and reports whether there were any.
func (s *selection) include(properties []*property) (grew bool) {
	for _, p := range properties {
		if s.fields[p.name] != nil {
			continue
		}
		if s.fields == nil {
			s.fields = map[string]*field{}
		}
		number := strconv.Itoa(len(s.fields))
		added := &field{textAlias: "s" + number, refAlias: "r" + number, nodeAlias: "n" + number}
		if p.holdsNodes {
			added.nodes = &selection{}
		}
		s.fields[p.name], grew = added, true
	}
	return grew
}

func (s *selection) String() string {
	var text strings.Builder
	text.WriteString("{" + identityFields)
	for _, name := range slices.Sorted(maps.Keys(s.fields)) {
		f := s.fields[name]
		fmt.Fprintf(&text, " %s:strings(name:%q) %s:refs(name:%q)", f.textAlias, name, f.refAlias, name)
		if f.nodes != nil {
			fmt.Fprintf(&text, " %s:resources(name:%q)%s", f.nodeAlias, name, f.nodes)
		}
	}
	return text.String() + "}"
}

// reply is one node of an answer. Nulls in its lists are dropped.
type reply struct {
	// iri is empty for a node without an absolute IRI. Nothing promises that
	// the label of a blank node means the same node in the next answer.
	iri    string
	label  string
	types  []string
	values map[string][]string
	nodes  map[string][]*reply
}

func (r *reply) UnmarshalJSON(text []byte) error {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(text, &fields); err != nil {
		return err
	}
	r.values, r.nodes = map[string][]string{}, map[string][]*reply{}
	for alias, raw := range fields {
		var err error
		switch {
		case string(raw) == "[]":
		case alias == "iri":
			err = json.Unmarshal(raw, &r.label)
		case strings.HasPrefix(alias, "n"):
			var nodes []*reply
			err = json.Unmarshal(raw, &nodes)
			r.nodes[alias] = slices.DeleteFunc(nodes, func(n *reply) bool { return n == nil })
		default:
			var values []*string
			err = json.Unmarshal(raw, &values)
			for _, v := range values {
				if v != nil {
					r.values[alias] = append(r.values[alias], *v)
				}
			}
		}
		if err != nil {
			return err
		}
	}
	if isIRI(r.label) {
		r.iri = r.label
	}
	r.types = r.values["types"]
	return nil
}

// isIRI tells an absolute IRI from a blank node's label and from most text.
func isIRI(text string) bool {
	scheme, rest, found := strings.Cut(text, ":")
	if !found || rest == "" {
		return false
	}
	switch strings.ToLower(scheme) {
	case "http", "https":
		return true
	case "":
		return false
	}
	isLetter := func(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }
	outsideScheme := func(r rune) bool { return !isLetter(r) && !strings.ContainsRune("0123456789+-.", r) }
	return isLetter(rune(scheme[0])) && !strings.ContainsFunc(scheme, outsideScheme) && !strings.ContainsAny(rest, " \t\n")
}
