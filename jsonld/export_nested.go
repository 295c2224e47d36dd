package jsonld

import (
	"encoding/json/jsontext"
	"strings"

	"kgaudit/jsonld/rdf"
)

// localName returns the part of an IRI after a namespace, if it is a plain word.
func localName(iri, namespace string) (name string, ok bool) {
	name, ok = strings.CutPrefix(iri, namespace)
	return name, ok && name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r > 'z' || !isAlphanumeric(byte(r)) })
}

func (e *exporter) turtle() {
	e.write("@prefix schema: <" + rdf.Schema + "> .\n@prefix xsd: <" + rdf.XSD + "> .\n\n")
	e.merged(func(quads []rdf.Quad) {
		for _, node := range groupBy(quads, bySubject) {
			e.write(turtleTerm(e.term(node[0].Subject)))
			separator := "\n  "
			for _, property := range groupBy(node, byPredicate) {
				if predicate := e.term(property[0].Predicate); predicate.Value == rdfType {
					e.write(separator + "a")
				} else {
					e.write(separator + turtleTerm(predicate))
				}
				separator = " "
				for _, q := range property {
					e.write(separator + turtleTerm(e.term(q.Object)))
					separator = ", "
				}
				separator = " ;\n  "
			}
			e.write(" .\n\n")
		}
	})
}

func turtleTerm(term rdf.Term) string {
	if term.Datatype != "" {
		return rdf.NewString(term.Value).String() + "^^" + turtleTerm(rdf.NewIRI(term.Datatype))
	}
	if term.Kind == rdf.IRI {
		if name, ok := localName(term.Value, rdf.Schema); ok {
			return "schema:" + name
		}
		if name, ok := localName(term.Value, rdf.XSD); ok {
			return "xsd:" + name
		}
	}
	return term.String()
}

// jsonld writes flattened JSON-LD, a node a line. Its context is inline and
// coerces nothing, so that any processor reads the same statements, offline.
func (e *exporter) jsonld() {
	e.write(`{"@context": {"@vocab": "` + rdf.Schema + `"}, "@graph": [`)
	separator := "\n"
	for name, quads := range e.graphs() {
		if name.Kind != 0 {
			e.write(separator + `{"@id": ` + jsonID(name) + `, "@graph": [`)
			separator = "\n"
		}
		for _, node := range groupBy(quads, bySubject) {
			e.write(separator)
			e.jsonNode(node)
			separator = ",\n"
		}
		if name.Kind != 0 {
			e.write("\n]}")
		}
	}
	e.write("\n]}\n")
}

func (e *exporter) jsonNode(quads []rdf.Quad) {
	// @type takes no literals, so those stay under rdf:type. 0 stands for @type.
	key := func(q rdf.Quad) rdf.ID {
		if e.term(q.Predicate).Value == rdfType && e.term(q.Object).Kind != rdf.Literal {
			return 0
		}
		return q.Predicate
	}
	e.write(`{"@id": ` + jsonID(e.term(quads[0].Subject)))
	for _, property := range groupBy(quads, key) {
		name, spell := `"@type"`, jsonTerm
		if predicate := key(property[0]); predicate != 0 {
			name, spell = jsonTerm(e.term(predicate)), jsonValue
		}
		values := make([]string, len(property))
		for i, q := range property {
			values[i] = spell(e.term(q.Object))
		}
		if len(values) > 1 {
			values[0] = "[" + strings.Join(values, ", ") + "]"
		}
		e.write(", " + name + ": " + values[0])
	}
	e.write("}")
}

// jsonString replaces bytes that are not UTF-8, which is its only error.
func jsonString(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text)
	return string(quoted)
}

func jsonID(term rdf.Term) string {
	if term.Kind == rdf.Blank {
		return jsonString("_:" + term.Value)
	}
	return jsonString(term.Value)
}

// jsonTerm spells a type or a property, which @vocab can shorten.
func jsonTerm(term rdf.Term) string {
	if name, ok := localName(term.Value, rdf.Schema); ok {
		return jsonString(name)
	}
	return jsonID(term)
}

func jsonValue(term rdf.Term) string {
	switch {
	case term.Kind != rdf.Literal:
		return `{"@id": ` + jsonID(term) + "}"
	case term.Language != "":
		return `{"@value": ` + jsonString(term.Value) + `, "@language": ` + jsonString(term.Language) + "}"
	case term.Datatype != "":
		return `{"@value": ` + jsonString(term.Value) + `, "@type": ` + jsonTerm(rdf.NewIRI(term.Datatype)) + "}"
	}
	return jsonString(term.Value)
}
