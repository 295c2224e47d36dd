package vocab

import (
	"slices"

	"kgaudit/jsonld/rdf"
)

// Context returns a new copy of schema.org's JSON-LD context, as decoded JSON.
func Context() map[string]any {
	context := LeanContext()
	for _, name := range loaded().names {
		if context[name] == nil {
			context[name] = map[string]any{"@id": rdf.Schema + name}
		}
	}
	return context
}

// LeanContext is Context without the terms that its @vocab expands alike, which
// makes it a fifteenth of the size. The two differ only beside another context
// that sets @vocab or defines one of those terms.
func LeanContext() map[string]any {
	context := map[string]any{
		"@vocab": rdf.Schema, "schema": rdf.Schema, "id": "@id", "type": "@type",
		"HTML": map[string]any{"@id": rdf.RDF + "HTML"}, "xml": "http://www.w3.org/XML/1998/namespace",
	}
	for prefix, namespace := range loaded().prefixes {
		context[prefix] = namespace
	}
	for _, property := range allProperties() {
		if coercion := Coercion(property); coercion != "" {
			context[property] = map[string]any{"@id": rdf.Schema + property, "@type": coercion}
		}
	}
	return context
}

// Coercion returns what schema.org's context makes of a property's plain
// strings: "@id" for an IRI reference, "Date" for a date, or "" for text.
func Coercion(property string) string {
	switch expected := Range(property); {
	case slices.Contains(expected, "Text"):
		return ""
	case slices.Contains(expected, "URL"):
		return "@id"
	case slices.Contains(expected, "Date"):
		return "Date"
	}
	return ""
}
