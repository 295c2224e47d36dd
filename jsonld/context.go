package jsonld

import (
	"encoding/json"
	"reflect"
	"strings"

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
	// Besides www, these are the hosts that sections of the vocabulary once had.
	for _, host := range [...]string{"www.", "auto.", "bib.", "health-lifesci.", "pending."} {
		if after, found := strings.CutPrefix(rest, host); found {
			rest, exact = after, false
		}
	}
	switch strings.TrimRight(rest, "/#") {
	case "schema.org", "schema.org/docs/jsonldcontext.json", "schema.org/docs/jsonldcontext.jsonld",
		"schema.org/version/latest/schemaorgcontext.jsonld":
		return true, exact
	}
	return false, false
}

// builtInContexts replaces json-gold's loader, which fetches URLs and opens
// files. To it every context but schema.org's is empty.
type builtInContexts struct{ full bool }

func (c builtInContexts) LoadDocument(address string) (*ld.RemoteDocument, error) {
	context := map[string]any{}
	if isSchema, _ := schemaAddress(address); isSchema && c.full {
		context = vocab.Context()
	} else if isSchema {
		context = vocab.LeanContext()
	}
	return &ld.RemoteDocument{DocumentURL: address, Document: map[string]any{"@context": context}}, nil
}

const maxParsedContexts = 64

type contextKey struct {
	text   string
	loader ld.DocumentLoader
}

type parsedContext struct {
	*ld.Context
	// repeatable is set if saying the context again further in changes nothing:
	// it has no scoped contexts, and no JSON literals in which it would be data.
	repeatable bool
}

// takeBase removes and returns an absolute @base that holds for a whole block.
func takeBase(block *decoded) string {
	object, _ := block.tree.(map[string]any)
	parts := asArray(object["@context"])
	if block.contexts != 1 || block.bases != 1 || len(parts) == 0 {
		return ""
	}
	last, _ := parts[len(parts)-1].(map[string]any)
	base, _ := last["@base"].(string)
	if isRelative(base) || last["@propagate"] != nil {
		return ""
	}
	delete(last, "@base")
	return base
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
func (e *expander) parse(local any, loader ld.DocumentLoader) (*parsedContext, error) {
	key := contextKey{schemaContextURL, loader}
	if local != schemaContextURL {
		text, err := json.Marshal(local)
		if err != nil || !sameOnEveryPage(local) {
			return nil, err
		}
		key.text = string(text)
	}
	if parsed, found := e.parsed.Load(key); found {
		return parsed.(*parsedContext), nil
	}
	options := e.options
	options.DocumentLoader = loader
	context, err := ld.NewContext(nil, &options).Parse(local)
	if err != nil {
		return nil, err
	}
	parsed := &parsedContext{context, !strings.Contains(key.text, `"@context"`) && !strings.Contains(key.text, `"@json"`)}
	// A site whose every page has its own context must not fill the memory.
	if e.stored.Add(1)%maxParsedContexts == 0 {
		e.parsed.Clear()
	}
	e.parsed.Store(key, parsed)
	return parsed, nil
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

// dropRepeats removes each @context that only repeats the one in force.
func dropRepeats(tree, inForce any) {
	switch value := tree.(type) {
	case []any:
		for _, item := range value {
			dropRepeats(item, inForce)
		}
	case map[string]any:
		if local, found := value["@context"]; found && !reflect.DeepEqual(withSchemaSpelt(local), inForce) {
			return
		}
		delete(value, "@context")
		for key, item := range value {
			if key != "@value" {
				dropRepeats(item, inForce)
			}
		}
	}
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
