package fix

import (
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"kgaudit/crawl/page"
	"kgaudit/jsonld"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/vocab"
)

// A script is a published block, opened for editing. Its keys keep their order,
// so that a developer knows it again.
type script struct {
	block int
	root  hujson.Value
}

// openScript returns nil for a block that is not JSON-LD that can be read.
func openScript(document jsonld.Document, block int) *script {
	source := document.Page.Blocks[block].Text
	if document.Blocks[block].Status == jsonld.Recovered {
		source = document.Blocks[block].Mended
	}
	if document.Page.Blocks[block].Syntax != page.JSONLD || document.Blocks[block].Status == jsonld.Invalid {
		return nil
	}
	root, err := hujson.Parse([]byte(source))
	if err != nil {
		return nil
	}
	return &script{block, root}
}

// dropEmpties removes the empty strings that a template wrote for unset fields.
func (s *script) dropEmpties() {
	isEmpty := func(v hujson.Value) bool {
		literal, ok := v.Value.(hujson.Literal)
		return ok && string(literal) == `""`
	}
	for v := range s.root.All() {
		switch holder := v.Value.(type) {
		case *hujson.Object:
			holder.Members = slices.DeleteFunc(holder.Members, func(m hujson.ObjectMember) bool { return isEmpty(m.Value) && !isKeyword(nameOf(m)) })
		case *hujson.Array:
			holder.Elements = slices.DeleteFunc(holder.Elements, isEmpty)
		}
	}
}

// isKeyword also knows the alias that schema.org's context has for @id.
func isKeyword(name string) bool { return strings.HasPrefix(name, "@") || name == "id" }

func (s *script) value() value {
	s.root.Minimize()
	return value(s.root.Pack())
}

// A node is an object in a script.
type node struct{ *hujson.Object }

// nodes yields a script's objects, outer before inner.
func (s *script) nodes(yield func(node) bool) {
	for v := range s.root.All() {
		if object, ok := v.Value.(*hujson.Object); ok && !yield(node{object}) {
			return
		}
	}
}

// find returns the first node without an id that describes the entity.
func (s *script) find(entity *graph.Entity) (node, bool) {
	for n := range s.nodes {
		if n.describes(entity) {
			return n, true
		}
	}
	return node{}, false
}

func (n node) describes(entity *graph.Entity) bool {
	if !slices.Contains(entity.Types, n.text("@type")) || n.hasID() {
		return false
	}
	key := graph.NameKey(entity.Name)
	return key != "" && (graph.NameKey(jsonld.Display(n.text("name"))) == key || graph.NameKey(jsonld.Display(n.text("headline"))) == key)
}

func (n node) hasID() bool { return n.get("@id") != nil || n.get("id") != nil }

func (n node) get(name string) *hujson.Value {
	for i := range n.Members {
		if key := n.Members[i].Name.Value.(hujson.Literal); string(key[1:len(key)-1]) == name {
			return &n.Members[i].Value
		}
	}
	return nil
}

func nameOf(m hujson.ObjectMember) string { return m.Name.Value.(hujson.Literal).String() }

// text returns a property's value if that is a string.
func (n node) text(name string) string {
	if v := n.get(name); v != nil && v.Value.Kind() == '"' {
		return v.Value.(hujson.Literal).String()
	}
	return ""
}

// set adds a property, or overwrites it.
func (n node) set(p property) {
	// A literal is packed as it stands, so it can carry any JSON.
	v := hujson.Value{Value: hujson.Literal(p.value)}
	if old := n.get(p.name); old != nil {
		*old = v
		return
	}
	// A misspelling of the property makes way for it.
	n.Members = slices.DeleteFunc(n.Members, func(m hujson.ObjectMember) bool {
		name := nameOf(m)
		return !isKeyword(p.name) && !isKeyword(name) && !strings.Contains(name, ":") && !vocab.IsTerm(name) && vocab.Nearest(name) == p.name
	})
	at := len(n.Members)
	if p.name == "@id" {
		at = 1 + slices.IndexFunc(n.Members, func(m hujson.ObjectMember) bool { return nameOf(m) == "@type" })
	}
	n.Members = slices.Insert(n.Members, at, hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(p.name)}, Value: v})
}
