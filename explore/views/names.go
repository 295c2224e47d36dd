package views

import (
	"regexp"
	"strings"
	"sync"

	"kgaudit/jsonld"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/sparql"
	"kgaudit/jsonld/vocab"
)

const (
	shacl   = "http://www.w3.org/ns/shacl#"
	rdfType = rdf.RDF + "type"
)

// prefixed spells the well-known namespaces of an IRI, or of a path of them, as the prefixes
// that a query may use undeclared, so that any name which a view returns can be pasted into one.
func prefixed(iri string) string {
	for _, p := range sparql.Predeclared {
		iri = strings.ReplaceAll(iri, p[1], p[0]+":")
	}
	return iri
}

// ParseNode reads an IRI, bare, bracketed or prefixed, or a blank node's label.
func ParseNode(name string) rdf.Term {
	name = strings.Trim(name, "<> ")
	if label, isBlank := strings.CutPrefix(name, "_:"); isBlank {
		return rdf.Term{Kind: rdf.Blank, Value: label}
	}
	for _, p := range sparql.Predeclared {
		if local, ok := strings.CutPrefix(name, p[0]+":"); ok {
			return rdf.NewIRI(p[1] + local)
		}
	}
	return rdf.NewIRI(vocab.Fold(name))
}

func nodeName(term rdf.Term) string {
	if term.Kind == rdf.Blank {
		return "_:" + term.Value
	}
	return term.Value
}

// show is a term as views return it.
func show(term rdf.Term) string {
	if term.Kind == rdf.Literal {
		return jsonld.DisplayTerm(term)
	}
	return prefixed(nodeName(term))
}

var namespacePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w+://[^#\s]*[/#]|\b[a-z]+:`) })

// local drops the namespaces from an IRI or a path.
func local(iri string) string { return namespacePattern().ReplaceAllString(prefixed(iri), "") }

// hasProperty reports whether a path is, or runs through, the property that a
// caller named in any spelling. No name matches every path.
func hasProperty(path, name string) bool {
	return name == "" || strings.Contains("."+local(path)+".", "."+local(nodeName(ParseNode(name)))+".")
}
