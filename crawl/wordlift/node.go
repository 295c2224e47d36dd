package wordlift

import (
	"encoding/json"
	"maps"
	"slices"
)

// node is a JSON-LD node object. One with only an id is a reference.
type node struct {
	id    string
	types []string
	// values is keyed by the IRIs of properties.
	values map[string][]value
}

// value is a node if it has one, and else text.
type value struct {
	text string
	node *node
}

func (v value) MarshalJSON() ([]byte, error) {
	if v.node != nil {
		return v.node.MarshalJSON()
	}
	return json.Marshal(v.text)
}

func (n *node) MarshalJSON() ([]byte, error) {
	object := map[string]any{}
	if n.id != "" {
		object["@id"] = n.id
	}
	if len(n.types) > 0 {
		object["@type"] = n.types
	}
	for iri, values := range n.values {
		object[iri] = values
	}
	return json.Marshal(object)
}

func (n *node) isDescribed() bool { return len(n.types) > 0 || len(n.values) > 0 }

// String is the node as JSON, which is the same for nodes that say the same.
func (n *node) String() string {
	// Strings, and lists and maps of them, always marshal.
	text, _ := n.MarshalJSON()
	return string(text)
}

// nodeSet holds the described nodes that have IRIs.
type nodeSet map[string]*node

// add keeps a node, or adds its properties to what is known of it.
func (s nodeSet) add(n *node) {
	if known := s[n.id]; known != nil {
		maps.Copy(known.values, n.values)
	} else if n.isDescribed() {
		s[n.id] = n
	}
}

func (s nodeSet) sorted() []*node {
	nodes := make([]*node, 0, len(s))
	for _, id := range slices.Sorted(maps.Keys(s)) {
		nodes = append(nodes, s[id])
	}
	return nodes
}

// document writes nodes as JSON-LD that needs no context, one node a line.
func document(nodes []*node) string {
	text := []byte("[")
	for i, n := range nodes {
		if i > 0 {
			text = append(text, ",\n"...)
		}
		text = append(text, n.String()...)
	}
	return string(append(text, ']'))
}
