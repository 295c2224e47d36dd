package jsonld

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/piprate/json-gold/ld"
)

// expander runs JSON-LD expansion, parsing each distinct context once.
type expander struct {
	options ld.JsonLdOptions
	// parsed maps a contextKey to its *parsedContext.
	parsed sync.Map
	stored atomic.Int64
}

// standard is shared by all datasets, as a parsed context never changes.
var standard = &expander{options: ld.JsonLdOptions{ProcessingMode: ld.JsonLd_1_1, DocumentLoader: builtInContexts{}}}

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
	if block.schemaContext && block.rivalsSchema {
		options.DocumentLoader = builtInContexts{full: true}
	}
	if items, isArray := block.tree.([]any); isArray {
		return e.expandEach(block, items, &options)
	}
	expanded, err := e.expandItem(block, block.tree, &options)
	if node, _ := expanded.(map[string]any); len(node) == 1 && node["@graph"] != nil {
		expanded = node["@graph"]
	}
	return asArray(expanded), err
}

func (e *expander) expandEach(block *decoded, items []any, options *ld.JsonLdOptions) (nodes []any, err error) {
	for _, item := range items {
		expanded, err := e.expandItem(block, item, options)
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, asArray(expanded)...)
	}
	return nodes, nil
}

func (e *expander) expandItem(block *decoded, item any, options *ld.JsonLdOptions) (any, error) {
	object, _ := item.(map[string]any)
	if members, isGraph := object["@graph"].([]any); isGraph && len(object) == 1 {
		// The members bring their own contexts, which can then be shared too.
		nodes, err := e.expandEach(block, members, options)
		return map[string]any{"@graph": nodes}, err
	}
	active := ld.NewContext(nil, options)
	if local, found := object["@context"]; found {
		local = withSchemaSpelt(local)
		object["@context"] = local
		parsed, err := e.parse(local, options.DocumentLoader)
		if err != nil {
			return nil, err
		}
		if parsed != nil {
			// Expansion copies a context before it changes one, so the terms can be shared.
			active.TermDefinitions, active.Protected, *active.Values = parsed.TermDefinitions, parsed.Protected, *parsed.Values
			active.Values.Base = options.Base
			if block.contexts > 1 && parsed.repeatable {
				dropRepeats(object, local)
			}
			delete(object, "@context")
		}
	}
	return ld.NewJsonLdApi().Expand(active, "", item, options, false, nil)
}

func asArray(value any) []any {
	if items, isArray := value.([]any); isArray || value == nil {
		return items
	}
	return []any{value}
}

// explain words an error of expansion without Go's spelling of values.
func explain(err error) string {
	reason := err.Error()
	if cause, found := errors.AsType[*ld.JsonLdError](err); found {
		reason = string(cause.Code)
		if details, isText := cause.Details.(string); isText {
			reason += ": " + shorten(Display(details), 160)
		}
	}
	return fmt.Sprintf("The block is JSON but not JSON-LD (%s).", reason)
}
