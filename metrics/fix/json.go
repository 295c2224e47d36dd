package fix

import (
	"encoding/json/jsontext"
	"slices"
)

// A value is compact JSON. The empty value is one that the page does not give,
// and is left out of whatever holds it.
type value string

type property struct {
	name  string
	value value
}

func text(s string) value {
	if s == "" {
		return ""
	}
	// The only error is for invalid UTF-8, which is replaced.
	quoted, _ := jsontext.AppendQuote(make([]byte, 0, len(s)+2), s)
	return value(quoted)
}

func object(properties ...property) value {
	size := 1
	for _, p := range properties {
		size += len(`"":,`) + len(p.name) + len(p.value)
	}
	out := append(make([]byte, 0, size), '{')
	for _, p := range properties {
		if p.value == "" {
			continue
		}
		if len(out) > 1 {
			out = append(out, ',')
		}
		out = append(append(append(append(out, '"'), p.name...), '"', ':'), p.value...)
	}
	return value(append(out, '}'))
}

func list[T any](items []T, valueOf func(T) value) value {
	if len(items) == 0 {
		return ""
	}
	out := []byte{'['}
	for _, item := range items {
		out = append(append(out, valueOf(item)...), ',')
	}
	out[len(out)-1] = ']'
	return value(out)
}

// typed is a node of a type, or nothing if its first property is empty.
func typed(name string, properties ...property) value {
	if properties[0].value == "" {
		return ""
	}
	return object(slices.Insert(properties, 0, property{"@type", text(name)})...)
}

func pointer(iri string) value { return object(property{"@id", text(iri)}) }

func given(properties ...property) []property {
	return slices.DeleteFunc(properties, func(p property) bool { return p.value == "" })
}
