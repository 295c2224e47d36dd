package shacl

import (
	"strconv"
	"strings"

	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/store"
	"kgaudit/jsonld/vocab"
)

// Severity is a shape's sh:severity.
type Severity string

// The severities of SHACL.
const (
	Violation Severity = "Violation"
	Warning   Severity = "Warning"
	Info      Severity = "Info"
)

// Result is one way in which a node fails a shape.
type Result struct {
	Focus rdf.Term
	// Path is written as in SPARQL, with short names: "offers/price". A node shape has none.
	Path string
	// Value is the value at fault, or the zero Term if one is missing or there are too many.
	Value rdf.Term
	// Shape holds the constraint, and is often a blank node.
	Shape rdf.Term
	// Rule is the shape whose target picked the node: Shape, or one that holds it.
	Rule rdf.Term
	// Constraint is the parameter that failed, such as "minCount".
	Constraint string
	Severity   Severity
	// Message is the shape's sh:message, or else a sentence made from the constraint.
	Message string
}

func (v *validation) report(s *shape, c *constraint, focus rdf.ID, fault offence) {
	result := Result{
		Focus: v.terms.Term(focus), Value: v.terms.Term(fault.value), Shape: s.node, Rule: v.rule.node,
		Constraint: c.name, Severity: s.severity, Message: s.message,
	}
	if fault.property != 0 {
		result.Path = display(v.terms.Term(fault.property))
	} else if s.path != nil {
		result.Path = displayPath(*s.path, false)
	}
	switch {
	case result.Message != "":
	case result.Path == "":
		result.Message = "The item must " + c.demand + "."
	case c.passes != nil:
		result.Message = "Each value of " + result.Path + " must " + c.demand + "."
	default:
		result.Message = "The property " + result.Path + " must " + c.demand + "."
	}
	v.results = append(v.results, result)
}

func (s *shape) describe() string {
	if s.node.Kind == rdf.Blank {
		return "the nested shape"
	}
	return "the shape " + display(s.node)
}

// display writes a term briefly, for a message.
func display(term rdf.Term) string {
	switch {
	case term.Kind == rdf.Blank:
		return "[ ]"
	case term.Kind == rdf.Literal && term.Datatype != "":
		return term.Value
	case term.Kind == rdf.Literal:
		return strconv.Quote(term.Value)
	case strings.HasPrefix(term.Value, rdf.Schema):
		return vocab.Short(term.Value)
	}
	for _, known := range [][2]string{{"sh:", sh}, {"xsd:", rdf.XSD}, {"rdf:", rdf.RDF}, {"rdfs:", rdf.RDFS}} {
		if name, ok := strings.CutPrefix(term.Value, known[1]); ok {
			return known[0] + name
		}
	}
	return term.String()
}

func displayAll(terms []rdf.Term) string {
	const most = 10
	var shown []string
	for _, term := range terms[:min(len(terms), most)] {
		shown = append(shown, display(term))
	}
	if len(terms) > most {
		shown = append(shown, "or "+strconv.Itoa(len(terms)-most)+" others")
	}
	return strings.Join(shown, ", ")
}

func displayPath(path store.Path, nested bool) string {
	var parts []string
	for _, part := range path.Parts {
		parts = append(parts, displayPath(part, true))
	}
	text := strings.Join(parts, "/")
	switch path.Kind {
	case store.Link:
		return display(rdf.NewIRI(path.Property))
	case store.Inverse:
		return "^" + text
	case store.ZeroOrOne:
		return text + "?"
	case store.ZeroOrMore:
		return text + "*"
	case store.OneOrMore:
		return text + "+"
	case store.Alternative:
		text = strings.Join(parts, "|")
	}
	if nested {
		return "(" + text + ")"
	}
	return text
}
