// Package vocab answers questions about the schema.org vocabulary from an
// embedded table. Terms go by their short names, such as "Product". Returned
// slices are sorted and shared: callers must not change them.
package vocab

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

//go:embed schemaorg.tsv
var tableText string

type term struct {
	isType, isProperty bool
	// above holds a type's parents or a property's domain.
	above, ranges []string
	// ancestors includes the type itself.
	ancestors    []string
	enumerations []string
	retired      bool
	successor    string
}

type table struct {
	release                  string
	prefixes                 map[string]string
	terms                    map[string]*term
	names, types, properties []string
}

var loaded = sync.OnceValue(func() *table {
	t := &table{prefixes: map[string]string{}, terms: make(map[string]*term, strings.Count(tableText, "\n"))}
	for line := range strings.SplitSeq(tableText, "\n") {
		var columns [7]string
		for i := range columns {
			columns[i], line, _ = strings.Cut(line, "\t")
		}
		switch name := columns[1]; columns[0] {
		case "release":
			t.release = name
		case "prefix":
			t.prefixes[name] = columns[2]
		case "term":
			t.add(name, &term{
				isType: columns[2] == "type", isProperty: columns[2] == "property",
				above: strings.Fields(columns[3]), ranges: strings.Fields(columns[4]), enumerations: strings.Fields(columns[5]),
				retired: columns[6] != "", successor: strings.TrimPrefix(columns[6], "-"),
			})
		}
	}
	for _, name := range t.types {
		t.terms[name].ancestors = t.appendAncestors(make([]string, 0, 5), name)
	}
	t.types, t.properties = slices.Clip(t.types), slices.Clip(t.properties)
	return t
})

func (t *table) add(name string, definition *term) {
	t.terms[name] = definition
	t.names = append(t.names, name)
	if definition.isType {
		t.types = append(t.types, name)
	} else if definition.isProperty {
		t.properties = append(t.properties, name)
	}
}

func (t *table) appendAncestors(found []string, name string) []string {
	if slices.Contains(found, name) {
		return found
	}
	found = append(found, name)
	for _, parent := range t.terms[name].above {
		found = t.appendAncestors(found, parent)
	}
	return found
}

var unknown term

func lookup(name string) *term {
	if found := loaded().terms[name]; found != nil {
		return found
	}
	return &unknown
}

// Release is the version of schema.org that the table was made from.
func Release() string { return loaded().release }

// IsTerm reports whether the name is a type, a property or an enumeration's member.
func IsTerm(name string) bool { return loaded().terms[name] != nil }

// IsType reports whether the name is a type, data types and retired ones included.
func IsType(name string) bool { return lookup(name).isType }

// IsProperty reports whether the name is a property, retired ones included.
func IsProperty(name string) bool { return lookup(name).isProperty }

// IsA reports whether a type is the ancestor or descends from it. Text, Number
// and the other data types descend from DataType, and not from Thing.
func IsA(typ, ancestor string) bool {
	return typ == ancestor || slices.Contains(lookup(typ).ancestors, ancestor)
}

// Parents returns a type's direct supertypes.
func Parents(typ string) []string {
	if found := lookup(typ); found.isType {
		return found.above
	}
	return nil
}

// Domain returns the types that a property is defined on.
func Domain(property string) []string {
	if found := lookup(property); found.isProperty {
		return found.above
	}
	return nil
}

// Range returns the types that a property expects as values.
func Range(property string) []string { return lookup(property).ranges }

var declaredOn = sync.OnceValue(func() map[string][]string {
	declared := map[string][]string{}
	for _, property := range allProperties() {
		for _, typ := range Domain(property) {
			declared[typ] = append(declared[typ], property)
		}
	}
	return declared
})

// PropertiesOf returns a type's properties, inherited and retired ones included.
func PropertiesOf(typ string) []string {
	var properties []string
	for _, ancestor := range lookup(typ).ancestors {
		properties = append(properties, declaredOn()[ancestor]...)
	}
	slices.Sort(properties)
	return slices.Compact(properties)
}

// Types returns every type.
func Types() []string { return loaded().types }

// allProperties returns every property.
func allProperties() []string { return loaded().properties }

// Retired reports whether a term was superseded or withdrawn. The successor is
// empty for a withdrawn term.
func Retired(name string) (successor string, retired bool) {
	found := lookup(name)
	return found.successor, found.retired
}

// EnumerationOf returns the enumeration that lists a member, such as
// ItemAvailability for InStock, or "". Of several, it returns the first.
func EnumerationOf(member string) string {
	if enumerations := lookup(member).enumerations; len(enumerations) > 0 {
		return enumerations[0]
	}
	return ""
}

// IsMemberOf reports whether an enumeration, or a subtype of it, lists the member.
func IsMemberOf(member, enumeration string) bool {
	return slices.ContainsFunc(lookup(member).enumerations, func(listed string) bool { return IsA(listed, enumeration) })
}

// Related reports whether one thing could have both lists of types.
func Related(a, b []string) bool {
	return len(a) == 0 || len(b) == 0 || slices.ContainsFunc(a, func(x string) bool {
		return slices.ContainsFunc(b, func(y string) bool { return x == y || IsA(x, y) || IsA(y, x) })
	})
}
