package jsonld

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/piprate/json-gold/ld"

	"kgaudit/jsonld/vocab"
)

const schemaContextURL = "https://schema.org"

// schemaAddress reports whether an address names schema.org's context, and
// whether it does so in a way that any consumer accepts.
func schemaAddress(address string) (isSchema, exact bool) {
	rest := strings.ToLower(strings.TrimSpace(address))
	exact = len(rest) == len(address)
	if scheme, afterScheme, found := strings.Cut(rest, "//"); found && (scheme == "" || scheme == "http:" || scheme == "https:") {
		rest = afterScheme
	} else {
		exact = false
	}
	rest, www := strings.CutPrefix(rest, "www.")
	switch strings.TrimRight(rest, "/#") {
	case "schema.org", "schema.org/docs/jsonldcontext.json", "schema.org/docs/jsonldcontext.jsonld",
		"schema.org/version/latest/schemaorgcontext.jsonld":
		return true, exact && !www
	}
	return false, false
}

// builtInContexts replaces json-gold's loader, which fetches URLs and opens
// files. To it every context but schema.org's is empty.
type builtInContexts struct{}

func (builtInContexts) LoadDocument(address string) (*ld.RemoteDocument, error) {
	context := map[string]any{}
	if isSchema, _ := schemaAddress(address); isSchema {
		context = vocab.Context()
	}
	return &ld.RemoteDocument{DocumentURL: address, Document: map[string]any{"@context": context}}, nil
}

// expander runs JSON-LD expansion, parsing each distinct context once.
type expander struct {
	options ld.JsonLdOptions
	// parsed maps a context's JSON to its *ld.Context.
	parsed sync.Map
}

func newExpander() *expander {
	return &expander{options: ld.JsonLdOptions{ProcessingMode: ld.JsonLd_1_1, DocumentLoader: builtInContexts{}}}
}

// expand returns a block's top-level nodes. With an empty base, relative
// references stay as written. It consumes the tree.
func (e *expander) expand(block *decoded, base string) (nodes []any, err error) {
	// json-gold asserts the types of some keywords' values without checking them.
	defer func() {
		if recover() != nil {
			nodes, err = nil, errors.New("a keyword has a value of the wrong kind")
		}
	}()
	options := e.options
	options.Base = base
	if items, isArray := block.tree.([]any); isArray {
		for _, item := range items {
			expanded, err := e.expandItem(block, item, &options)
			if err != nil {
				return nil, err
			}
			nodes = append(nodes, asArray(expanded)...)
		}
		return nodes, nil
	}
	expanded, err := e.expandItem(block, block.tree, &options)
	if node, _ := expanded.(map[string]any); len(node) == 1 && node["@graph"] != nil {
		expanded = node["@graph"]
	}
	return asArray(expanded), err
}

func (e *expander) expandItem(block *decoded, item any, options *ld.JsonLdOptions) (any, error) {
	active := ld.NewContext(nil, options)
	object, _ := item.(map[string]any)
	if local, found := object["@context"]; found {
		local = withSchemaSpelt(local)
		object["@context"] = local
		parsed, err := e.parse(local)
		if err != nil {
			return nil, err
		}
		if parsed != nil {
			// Expansion copies a context before it changes one, so the terms can be shared.
			active.TermDefinitions, active.Protected, *active.Values = parsed.TermDefinitions, parsed.Protected, *parsed.Values
			active.Values.Base = options.Base
			delete(object, "@context")
			if block.contexts > 1 && !block.ownContext {
				dropRepeatedContexts(object)
			}
		}
	}
	return ld.NewJsonLdApi().Expand(active, "", item, options, false, nil)
}

// withSchemaSpelt gives every address of schema.org's context one spelling.
func withSchemaSpelt(local any) any {
	switch context := local.(type) {
	case string:
		if isSchema, _ := schemaAddress(context); isSchema {
			return schemaContextURL
		}
	case []any:
		for i := range context {
			context[i] = withSchemaSpelt(context[i])
		}
	}
	return local
}

// parse returns a top-level context, or nil if it cannot be shared between pages.
func (e *expander) parse(local any) (*ld.Context, error) {
	key := schemaContextURL
	if local != schemaContextURL {
		text, err := json.Marshal(local)
		if err != nil || !sameOnEveryPage(local) {
			return nil, err
		}
		key = string(text)
	}
	if parsed, found := e.parsed.Load(key); found {
		return parsed.(*ld.Context), nil
	}
	parsed, err := ld.NewContext(nil, &e.options).Parse(local)
	if err == nil {
		e.parsed.Store(key, parsed)
	}
	return parsed, err
}

func sameOnEveryPage(local any) bool {
	for _, part := range asArray(local) {
		entries, isObject := part.(map[string]any)
		if !isObject && part != schemaContextURL {
			return false
		}
		for _, key := range [...]string{"@base", "@import", "@propagate", "@context"} {
			if _, found := entries[key]; found {
				return false
			}
		}
		if vocabulary, found := entries["@vocab"].(string); found && isRelative(vocabulary) {
			return false
		}
	}
	return true
}

// dropRepeatedContexts removes every @context below one that says the same.
func dropRepeatedContexts(tree any) {
	switch value := tree.(type) {
	case []any:
		for _, item := range value {
			dropRepeatedContexts(item)
		}
	case map[string]any:
		delete(value, "@context")
		for _, item := range value {
			dropRepeatedContexts(item)
		}
	}
}

func asArray(value any) []any {
	if items, isArray := value.([]any); isArray || value == nil {
		return items
	}
	return []any{value}
}

// dropWithoutContext removes the top-level objects that use bare terms with no
// context to define them, and returns the type of the first.
func dropWithoutContext(tree any) (kept any, typ string) {
	switch value := tree.(type) {
	case []any:
		for i, item := range value {
			var found string
			if value[i], found = dropWithoutContext(item); typ == "" {
				typ = found
			}
		}
	case map[string]any:
		for key := range value {
			if key == "@context" || !isRelative(key) {
				return tree, ""
			}
		}
		if graph, found := value["@graph"]; found {
			value["@graph"], typ = dropWithoutContext(asArray(graph))
			return tree, typ
		}
		for _, written := range asArray(value["@type"]) {
			if name, _ := written.(string); name != "" && isRelative(name) {
				return nil, name
			}
		}
	}
	return tree, typ
}

// explain words an error of expansion without Go's spelling of values.
func explain(err error) string {
	reason := err.Error()
	if cause := new(ld.JsonLdError); errors.As(err, &cause) {
		reason = string(cause.Code)
		if details, isText := cause.Details.(string); isText {
			reason += ": " + shorten(Display(details), 160)
		}
	}
	return fmt.Sprintf("The block is JSON but not JSON-LD (%s).", reason)
}
