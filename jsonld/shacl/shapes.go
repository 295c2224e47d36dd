// Package shacl validates statements against SHACL Core shapes, and holds the
// shapes for the properties that Google's rich results require.
package shacl

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/store"
	"kgaudit/jsonld/turtle"
	"kgaudit/jsonld/turtle/syntax"
)

const (
	sh      = "http://www.w3.org/ns/shacl#"
	owl     = "http://www.w3.org/2002/07/owl#"
	dash    = "http://datashapes.org/dash#"
	rdfType = rdf.RDF + "type"
)

// Shapes is a parsed shapes file. Any number of goroutines may use it.
type Shapes struct {
	targeted []*shape
	byClass  map[string][]*shape
}

type shape struct {
	node rdf.Term
	// path is nil in a node shape.
	path              *store.Path
	severity          Severity
	message           string
	constraints       []constraint
	properties        []*shape
	classes           []string
	nodes             []rdf.Term
	subjectsOf        []rdf.Term
	objectsOf         []rdf.Term
	deactivated, done bool
}

// Parse reads shapes in Turtle. It refuses, by name, whatever it would not
// enforce: a rule that was skipped would look like a rule that passed.
func Parse(text, base string) (*Shapes, error) {
	r := reader{facts: map[rdf.Term][]fact{}, shapes: map[rdf.Term]*shape{}}
	var subjects []rdf.Term
	seen := map[rdf.Statement]bool{}
	err := turtle.Parse(text, base, func(s rdf.Statement) {
		s.Subject, s.Object = store.Fold(s.Subject), store.Fold(s.Object)
		if r.facts[s.Subject] == nil {
			subjects = append(subjects, s.Subject)
		}
		if !seen[s] {
			seen[s] = true
			r.facts[s.Subject] = append(r.facts[s.Subject], fact{s.Predicate.Value, s.Object})
		}
	})
	if err != nil {
		return nil, err
	}
	shapes := &Shapes{byClass: map[string][]*shape{}}
	for _, subject := range subjects {
		r.refuseUnsupported(subject)
	}
	for _, subject := range subjects {
		if r.hasTarget(subject) {
			shapes.add(r.shape(subject))
		}
	}
	if len(shapes.targeted) == 0 {
		r.fail("no shape has a target, so nothing would be checked; add sh:targetClass, with sh: as <%s>", sh)
	}
	if r.err != nil {
		return nil, r.err
	}
	return shapes, nil
}

func (s *Shapes) add(target *shape) {
	s.targeted = append(s.targeted, target)
	for _, class := range target.classes {
		s.byClass[class] = append(s.byClass[class], target)
	}
}

type fact struct {
	property string
	value    rdf.Term
}

// reader builds shapes from a file's statements, and keeps the first error.
type reader struct {
	facts  map[rdf.Term][]fact
	shapes map[rdf.Term]*shape
	// within is the shapes being read, outermost first.
	within    []rdf.Term
	pathParts int
	err       error
}

func (r *reader) fail(format string, args ...any) {
	if r.err != nil {
		return
	}
	message := fmt.Sprintf(format, args...)
	for _, outer := range slices.Backward(r.within) {
		if outer.Kind == rdf.IRI {
			message = "in the shape " + outer.String() + ": " + message
			break
		}
	}
	r.err = errors.New(message)
}

// supported lists the properties of the sh: namespace that may appear. Those on
// the last line describe a shape and constrain nothing.
const supported = ` targetClass targetNode targetSubjectsOf targetObjectsOf severity message deactivated property
 path inversePath alternativePath zeroOrMorePath oneOrMorePath zeroOrOnePath
 class datatype nodeKind minCount maxCount minInclusive minExclusive maxInclusive maxExclusive
 minLength maxLength pattern flags languageIn uniqueLang equals disjoint lessThan lessThanOrEquals
 not and or xone node closed ignoredProperties hasValue in
 qualifiedValueShape qualifiedMinCount qualifiedMaxCount
 name description order group defaultValue declare prefix namespace suggestedShapesGraph`

func (r *reader) refuseUnsupported(subject rdf.Term) {
	r.within = []rdf.Term{subject}
	for _, f := range r.facts[subject] {
		name, inSHACL := strings.CutPrefix(f.property, sh)
		switch {
		case inSHACL && !slices.Contains(strings.Fields(supported), name):
			r.fail("sh:%s is not supported; docs/shapes.md lists what is", name)
		case f.property == owl+"imports":
			r.fail("owl:imports is not supported; copy the imported shapes into this file")
		case strings.HasPrefix(f.property, dash) && f.property != dash+"editor" && f.property != dash+"viewer":
			r.fail("dash:%s is not supported; docs/shapes.md lists what is", f.property[len(dash):])
		}
	}
	r.within = nil
}

func (r *reader) hasTarget(node rdf.Term) bool {
	return r.isOwnTarget(node) || slices.ContainsFunc(r.facts[node], func(f fact) bool { return strings.HasPrefix(f.property, sh+"target") })
}

// isOwnTarget reports whether a shape is also a class, whose instances it then checks.
func (r *reader) isOwnTarget(node rdf.Term) bool {
	is := func(class string) bool { return slices.Contains(r.facts[node], fact{rdfType, rdf.NewIRI(class)}) }
	return (is(rdf.RDFS+"Class") || is(owl+"Class")) && (is(sh+"NodeShape") || is(sh+"PropertyShape"))
}

// one returns the value of a property that may have only one, or the zero Term.
func (r *reader) one(node rdf.Term, property string) (value rdf.Term) {
	for _, f := range r.facts[node] {
		if f.property == property {
			if value.Kind != 0 {
				r.fail("%s has more than one value", display(rdf.NewIRI(property)))
			}
			value = f.value
		}
	}
	return value
}

func (r *reader) list(head rdf.Term) (members []rdf.Term) {
	for cell := head; cell != rdf.NewIRI(rdf.RDF+"nil"); cell = r.one(cell, rdf.RDF+"rest") {
		member := r.one(cell, rdf.RDF+"first")
		if member.Kind == 0 || len(members) > len(r.facts) {
			r.fail("expected a list in round brackets, found %s", display(head))
			return nil
		}
		members = append(members, member)
	}
	return members
}

func (r *reader) iri(name string, value rdf.Term) rdf.Term {
	if value.Kind != rdf.IRI {
		r.fail("sh:%s needs an IRI, not %s", name, display(value))
	}
	return value
}

func (r *reader) shape(node rdf.Term) *shape {
	if known := r.shapes[node]; known != nil {
		if !known.done {
			r.fail("recursive shapes are not supported, and %s refers to itself", display(node))
		}
		return known
	}
	s := &shape{node: node, severity: Violation}
	if len(r.within) == syntax.MaxDepth {
		r.fail("shapes nest more than %d levels deep", syntax.MaxDepth)
		return s
	}
	if node.Kind != rdf.Blank && r.facts[node] == nil {
		r.fail("%s is used as a shape, but this file does not define it", display(node))
	}
	r.shapes[node], r.within = s, append(r.within, node)
	if path := r.one(node, sh+"path"); path.Kind != 0 {
		r.pathParts = 0
		s.path = new(r.path(path))
	}
	if r.isOwnTarget(node) {
		s.classes = append(s.classes, node.Value)
	}
	for _, f := range r.facts[node] {
		if name, ok := strings.CutPrefix(f.property, sh); ok {
			r.readFact(s, name, f.value)
		}
	}
	s.done, r.within = true, r.within[:len(r.within)-1]
	return s
}

func (r *reader) readFact(s *shape, name string, value rdf.Term) {
	switch name {
	case "targetClass":
		s.classes = append(s.classes, r.iri(name, value).Value)
	case "targetNode":
		s.nodes = append(s.nodes, value)
	case "targetSubjectsOf":
		s.subjectsOf = append(s.subjectsOf, r.iri(name, value))
	case "targetObjectsOf":
		s.objectsOf = append(s.objectsOf, r.iri(name, value))
	case "deactivated":
		s.deactivated = r.boolean(name, value)
	case "message":
		if s.message == "" || strings.HasPrefix(value.Language+"-", "en-") {
			s.message = value.Value
		}
	case "severity":
		s.severity = Severity(strings.TrimPrefix(value.Value, sh))
		if s.severity != Violation && s.severity != Warning && s.severity != Info {
			r.fail("the severity %s is not supported; use sh:Violation, sh:Warning or sh:Info", display(value))
		}
	case "property":
		property := r.shape(value)
		if property.path == nil {
			r.fail("a value of sh:property has no sh:path")
		}
		s.properties = append(s.properties, property)
	default:
		if c := r.constraint(s, name, value); c.passes != nil || c.offences != nil {
			c.name = name
			s.constraints = append(s.constraints, c)
		}
	}
}

func (r *reader) path(node rdf.Term) store.Path {
	if r.pathParts++; r.pathParts > syntax.MaxDepth {
		r.fail("a path holds itself, or has more than %d parts", syntax.MaxDepth)
		return store.Path{}
	}
	if node.Kind == rdf.IRI {
		return store.Path{Kind: store.Link, Property: node.Value}
	}
	build := func(kind store.PathKind, members ...rdf.Term) store.Path {
		path := store.Path{Kind: kind}
		for _, member := range members {
			path.Parts = append(path.Parts, r.path(member))
		}
		return path
	}
	for _, f := range r.facts[node] {
		switch f.property {
		case rdf.RDF + "first":
			return build(store.Sequence, r.list(node)...)
		case sh + "alternativePath":
			return build(store.Alternative, r.list(f.value)...)
		case sh + "inversePath":
			return build(store.Inverse, f.value)
		case sh + "zeroOrOnePath":
			return build(store.ZeroOrOne, f.value)
		case sh + "zeroOrMorePath":
			return build(store.ZeroOrMore, f.value)
		case sh + "oneOrMorePath":
			return build(store.OneOrMore, f.value)
		}
	}
	r.fail("%s is not a path", display(node))
	return store.Path{}
}
