package views

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"reflect"
	"strings"

	"kgaudit/explore/ask"
	"kgaudit/explore/content"
)

// The bounds of a result.
const (
	maxItems     = 100
	maxListBytes = 12_000
	maxTextBytes = 300
	// MaxResultBytes is a backstop for the rare single item that is huge.
	MaxResultBytes = 40_000
)

// Tool is a view that can be called by name, with JSON in and out.
type Tool struct {
	Name, Doc string
	// Arguments is the struct that the arguments decode into. Those tagged omitempty are optional.
	Arguments reflect.Type
	// Call returns the result, and what it shows of the graph.
	Call func(ctx context.Context, arguments []byte) (jsontext.Value, []ask.Evidence, error)
}

// grounded is a result that is evidence.
type grounded interface{ evidence() []ask.Evidence }

// NewTool makes a tool of a function.
func NewTool[In, Out any](name, doc string, view func(context.Context, In) (Out, error)) Tool {
	tool := Tool{Name: name, Doc: doc, Arguments: reflect.TypeFor[In]()}
	tool.Call = func(ctx context.Context, arguments []byte) (jsontext.Value, []ask.Evidence, error) {
		var in In
		if err := tool.decode(arguments, &in); err != nil {
			return nil, nil, fmt.Errorf("%w: call it as %s", err, tool.Signature())
		}
		out, err := view(ctx, in)
		if err != nil {
			return nil, nil, err
		}
		result, err := encode(out)
		if len(result) > MaxResultBytes {
			return nil, nil, fmt.Errorf("the result is over the limit of %d bytes: ask for less", MaxResultBytes)
		}
		if g, ok := any(out).(grounded); ok {
			return result, g.evidence(), err
		}
		return result, nil, err
	}
	return tool
}

func encode(value any) ([]byte, error) {
	return json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
}

// Parameter is one argument of a tool.
type Parameter struct {
	Name     string
	Optional bool
}

// Parameters lists the arguments in order.
func (t Tool) Parameters() []Parameter {
	var parameters []Parameter
	for field := range t.Arguments.Fields() {
		name, _, optional := strings.Cut(field.Tag.Get("json"), ",")
		parameters = append(parameters, Parameter{name, optional})
	}
	return parameters
}

// Signature is written as search(text, limit=).
func (t Tool) Signature() string {
	var names []string
	for _, p := range t.Parameters() {
		if p.Optional {
			p.Name += "="
		}
		names = append(names, p.Name)
	}
	return t.Name + "(" + strings.Join(names, ", ") + ")"
}

// decode reads each argument by itself, so that an error can name it plainly.
func (t Tool) decode(arguments []byte, into any) error {
	var given map[string]jsontext.Value
	if len(arguments) > 0 && json.Unmarshal(arguments, &given) != nil {
		return fmt.Errorf("the arguments of %s are not an object", t.Name)
	}
	for i, p := range t.Parameters() {
		field := reflect.ValueOf(into).Elem().Field(i)
		value, ok := given[p.Name]
		if !ok && !p.Optional {
			return fmt.Errorf("%s is missing", p.Name)
		} else if ok && json.Unmarshal(value, field.Addr().Interface()) != nil {
			return fmt.Errorf("%s must be of type %s", p.Name, field.Type())
		}
		delete(given, p.Name)
	}
	if len(given) > 0 {
		return fmt.Errorf("%s has no such argument", t.Name)
	}
	return nil
}

// Page returns the items from offset on: limit of them, or usual if limit is not
// positive, and fewer if they are many or long.
func Page[T any](items []T, offset, limit, usual int) []T {
	return pageOf(items, offset, limit, usual, func(item T) T { return item })
}

// pageOf is Page for items that are costly to spell out.
func pageOf[From, T any](items []From, offset, limit, usual int, spell func(From) T) []T {
	items = items[min(max(offset, 0), len(items)):]
	var page []T
	size := 0
	for _, item := range items[:min(bound(limit, usual), len(items))] {
		spelt := spell(item)
		text, _ := encode(spelt)
		if size += len(text); size > maxListBytes && len(page) > 0 {
			break
		}
		page = append(page, spelt)
	}
	return page
}

func bound(limit, usual int) int { return min(cmp.Or(max(limit, 0), usual), maxItems) }

func clip(text string) string { return content.Clip(text, maxTextBytes) }

// Tools lists the views.
func (v *Views) Tools() []Tool {
	tools := []Tool{
		NewTool("search", "Find entities by words. Returns a list of {iri, name, type, url}.", v.search),
		NewTool("describe", "An entity's types, facts and links. Give its IRI, name or page URL.", v.describe),
		NewTool("relationships", "An entity's outgoing and incoming links.", v.relationships),
		NewTool("path", "The shortest chain of links between two entities.", v.path),
		NewTool("read", "A piece of an entity's long text.", v.read),
		NewTool("predicate_counts", "The commonest properties, of all nodes or of one type.", v.predicateCounts),
		NewTool("stats", "Counts of entities, by type, and of links and statements.", v.stats),
		NewTool("ask", "Answer a plain question by rules, with evidence.", v.ask),
		NewTool("query", "Run read-only SPARQL. Returns {handle, columns, total, rows} with the first rows.", v.query),
		NewTool("head", "Rows of a query's result, in order.", v.head),
		NewTool("sample", "Rows from all over a result.", v.sample),
		NewTool("where", "A new result of the rows whose column equals a value or matches a pattern.", v.where),
		NewTool("group", "Count a result's rows by a column, most first.", v.group),
		NewTool("distinct", "The different values of a result's column.", v.distinct),
	}
	return append(tools, v.catalogueTools()...)
}
