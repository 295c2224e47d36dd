package shacl

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/xsd"
)

// constraint tests either each value alone, with passes, or all together, with offences.
type constraint struct {
	name string
	// demand completes "The value must" or, with offences, "The property must".
	demand   string
	passes   func(v *validation, value rdf.ID) bool
	offences func(v *validation, focus rdf.ID, values []rdf.ID) []offence
}

// offence names the value at fault, if one is, and for sh:closed its property.
type offence struct{ value, property rdf.ID }

// wholeSet is the offence of a set of values in which none is to blame.
var wholeSet = []offence{{}}

func eachValue(demand string, passes func(xsd.Value) bool) constraint {
	return constraint{demand: demand, passes: func(v *validation, value rdf.ID) bool { return passes(v.value(value)) }}
}

func allValues(demand string, pass func(*validation, []rdf.ID) bool) constraint {
	return constraint{demand: demand, offences: func(v *validation, _ rdf.ID, values []rdf.ID) []offence {
		if pass(v, values) {
			return nil
		}
		return wholeSet
	}}
}

// constraint returns the zero value for a property that only modifies or describes.
func (r *reader) constraint(s *shape, name string, parameter rdf.Term) constraint {
	shown := display(parameter)
	switch name {
	case "class":
		r.iri(name, parameter)
		return constraint{demand: "be of the type " + shown, passes: func(v *validation, value rdf.ID) bool {
			return v.anyClass(value, func(class string) bool { return class == parameter.Value })
		}}
	case "datatype":
		r.iri(name, parameter)
		return eachValue("be a well-formed "+shown, func(value xsd.Value) bool {
			return value.Datatype() == parameter.Value && value.Kind != xsd.Malformed
		})
	case "nodeKind":
		return r.nodeKind(parameter)
	case "minCount", "maxCount", "qualifiedMinCount", "qualifiedMaxCount":
		return r.count(s, name, parameter)
	case "minInclusive", "minExclusive", "maxInclusive", "maxExclusive":
		bound := xsd.Of(parameter)
		words, holds := relation(name)
		return eachValue("be "+words+" "+shown, func(value xsd.Value) bool { return holds(value, bound) })
	case "minLength", "maxLength":
		words, within := r.limit(name, parameter)
		return eachValue("be "+words+" characters long", func(value xsd.Value) bool {
			return value.Kind != xsd.Blank && within(utf8.RuneCountInString(value.Text))
		})
	case "pattern":
		pattern, err := xsd.NewPattern(parameter.Value, r.one(s.node, sh+"flags").Value)
		if err != nil {
			r.fail("sh:pattern %s: %v", shown, err)
		}
		return eachValue("match the pattern "+shown, func(value xsd.Value) bool {
			return value.Kind != xsd.Blank && pattern.MatchString(value.Text)
		})
	case "languageIn":
		ranges := r.list(parameter)
		return eachValue("be in one of the languages "+displayAll(ranges), func(value xsd.Value) bool {
			return value.Kind == xsd.LanguageString && slices.ContainsFunc(ranges, func(in rdf.Term) bool { return xsd.LanguageMatches(value.Tag, in.Value) })
		})
	case "in":
		allowed := r.list(parameter)
		return constraint{demand: "be one of " + displayAll(allowed), passes: func(v *validation, value rdf.ID) bool {
			return slices.Contains(allowed, v.terms.Term(value))
		}}
	case "hasValue":
		return allValues("have the value "+shown, func(v *validation, values []rdf.ID) bool {
			return slices.Contains(values, v.terms.Lookup(parameter))
		})
	case "uniqueLang":
		if r.boolean(name, parameter) {
			return constraint{demand: "have one value at most in each language", offences: repeatedLanguages}
		}
	case "closed":
		if r.boolean(name, parameter) {
			return r.closed(s)
		}
	case "equals", "disjoint", "lessThan", "lessThanOrEquals":
		return pair(name, r.iri(name, parameter))
	case "node", "not":
		other, wanted := r.shape(parameter), name == "node"
		demand := "fit " + other.describe()
		if !wanted {
			demand = "not " + demand
		}
		return constraint{demand: demand, passes: func(v *validation, value rdf.ID) bool { return v.conforms(other, value) == wanted }}
	case "and", "or", "xone":
		return r.logical(name, parameter)
	}
	return constraint{}
}

func (r *reader) boolean(name string, parameter rdf.Term) bool {
	value := xsd.Of(parameter)
	if value.Kind != xsd.Boolean {
		r.fail("sh:%s needs true or false, not %s", name, parameter)
	}
	return value.Number == 1
}

// limit reads a least or greatest count, which the parameter's name tells apart.
func (r *reader) limit(name string, parameter rdf.Term) (words string, within func(int) bool) {
	limit, err := strconv.Atoi(parameter.Value)
	if err != nil || limit < 0 {
		r.fail("sh:%s needs a whole number, not %s", name, display(parameter))
	}
	if strings.Contains(strings.ToLower(name), "min") {
		return "at least " + strconv.Itoa(limit), func(count int) bool { return count >= limit }
	}
	return "at most " + strconv.Itoa(limit), func(count int) bool { return count <= limit }
}

func (r *reader) count(s *shape, name string, parameter rdf.Term) constraint {
	if s.path == nil {
		r.fail("sh:%s needs an sh:path in the same shape", name)
	}
	words, within := r.limit(name, parameter)
	demand := "have " + words + " value"
	if parameter.Value != "1" {
		demand += "s"
	}
	if !strings.HasPrefix(name, "qualified") {
		return allValues(demand, func(_ *validation, values []rdf.ID) bool { return within(len(values)) })
	}
	node := r.one(s.node, sh+"qualifiedValueShape")
	if node.Kind == 0 {
		r.fail("sh:%s needs an sh:qualifiedValueShape", name)
	}
	qualifier := r.shape(node)
	return allValues(demand+" fitting "+qualifier.describe(), func(v *validation, values []rdf.ID) bool {
		count := 0
		for _, value := range values {
			if v.conforms(qualifier, value) {
				count++
			}
		}
		return within(count)
	})
}

func (r *reader) nodeKind(parameter rdf.Term) constraint {
	kind, _ := strings.CutPrefix(parameter.Value, sh)
	if !slices.Contains([]string{"IRI", "BlankNode", "Literal", "BlankNodeOrIRI", "BlankNodeOrLiteral", "IRIOrLiteral"}, kind) {
		r.fail("%s is not a value of sh:nodeKind", display(parameter))
	}
	names := [...]string{rdf.IRI: "IRI", rdf.Blank: "BlankNode", rdf.Literal: "Literal"}
	words := strings.NewReplacer("IRI", "an IRI", "BlankNode", "an item without an id", "Literal", "a plain value", "Or", " or ")
	return constraint{demand: "be " + words.Replace(kind), passes: func(v *validation, value rdf.ID) bool {
		return strings.Contains(kind, names[v.terms.Term(value).Kind])
	}}
}

func relation(name string) (words string, holds func(a, b xsd.Value) bool) {
	low, high := -1, -1
	switch words = "less than"; name {
	case "minInclusive":
		words, low, high = "at least", 0, 1
	case "minExclusive":
		words, low, high = "more than", 1, 1
	case "maxInclusive", "lessThanOrEquals":
		words, high = "at most", 0
	}
	return words, func(a, b xsd.Value) bool {
		order, ok := xsd.Compare(&a, &b)
		return ok && low <= order && order <= high
	}
}

// pair compares the values with those of another property of the focus node.
func pair(name string, property rdf.Term) constraint {
	words, holds := relation(name)
	switch name {
	case "equals":
		words = "the same as"
	case "disjoint":
		words = "different from"
	}
	demand := "have values that are " + words + " those of " + display(property)
	return constraint{demand: demand, offences: func(v *validation, focus rdf.ID, values []rdf.ID) (found []offence) {
		var others []rdf.ID
		for _, quad := range v.match(focus, property, 0) {
			others = append(others, quad.Object)
		}
		blame := func(these, those []rdf.ID, ifShared bool) {
			for _, value := range these {
				if _, shared := slices.BinarySearch(those, value); shared == ifShared {
					found = append(found, offence{value: value})
				}
			}
		}
		switch name {
		case "equals":
			blame(values, others, false)
			blame(others, values, false)
		case "disjoint":
			blame(values, others, true)
		default:
			for _, value := range values {
				if slices.ContainsFunc(others, func(other rdf.ID) bool { return !holds(v.value(value), v.value(other)) }) {
					found = append(found, offence{value: value})
				}
			}
		}
		return found
	}}
}

func repeatedLanguages(v *validation, _ rdf.ID, values []rdf.ID) (found []offence) {
	counts := map[string]int{}
	for _, value := range values {
		language := strings.ToLower(v.terms.Term(value).Language)
		if counts[language]++; counts[language] == 2 && language != "" {
			found = append(found, offence{})
		}
	}
	return found
}

func (r *reader) closed(s *shape) constraint {
	var allowed []rdf.Term
	for _, f := range r.facts[s.node] {
		switch f.property {
		case sh + "ignoredProperties":
			allowed = append(allowed, r.list(f.value)...)
		case sh + "property":
			allowed = append(allowed, r.one(f.value, sh+"path"))
		}
	}
	return constraint{demand: "not be used here", offences: func(v *validation, _ rdf.ID, values []rdf.ID) (found []offence) {
		for _, value := range values {
			for _, quad := range v.data.Match(value, 0, 0) {
				if !slices.Contains(allowed, v.terms.Term(quad.Predicate)) {
					found = append(found, offence{quad.Object, quad.Predicate})
				}
			}
		}
		return found
	}}
}

func (r *reader) logical(name string, list rdf.Term) constraint {
	var members []*shape
	for _, node := range r.list(list) {
		members = append(members, r.shape(node))
	}
	words, least, most := "all", len(members), len(members)
	switch name {
	case "or":
		words, least = "one or more", 1
	case "xone":
		words, least, most = "exactly one", 1, 1
	}
	return constraint{demand: "fit " + words + " of the shapes in its sh:" + name, passes: func(v *validation, value rdf.ID) bool {
		count := 0
		for _, member := range members {
			if v.conforms(member, value) {
				if count++; name == "or" {
					break
				}
			}
		}
		return least <= count && count <= most
	}}
}
