package sparql

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash"
	"math"
	"net/url"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/store"
	"kgaudit/jsonld/turtle/syntax"
	"kgaudit/jsonld/xsd"
)

// function takes from least to most arguments, none of them in error. Those
// that have no apply do not evaluate all their arguments, and are in expression.go.
type function struct {
	least, most int
	apply       func(r *run, arguments []xsd.Value) xsd.Value
}

var functions = sync.OnceValue(func() map[string]function {
	isIRI := kindTest(func(v xsd.Value) bool { return v.Kind == xsd.IRI })
	all := map[string]function{
		"BOUND": {1, 1, nil}, "IF": {3, 3, nil}, "COALESCE": {0, math.MaxInt, nil},

		"ISIRI": isIRI, "ISURI": isIRI, "ISLITERAL": kindTest(xsd.Value.IsLiteral), "ISNUMERIC": kindTest(xsd.Value.IsNumber),
		"ISBLANK":  kindTest(func(v xsd.Value) bool { return v.Kind == xsd.Blank }),
		"SAMETERM": binary(func(a, b xsd.Value) xsd.Value { return xsd.NewBoolean(a.Term() == b.Term()) }),
		"STR":      unary(str), "IRI": {1, 1, iri}, "URI": {1, 1, iri},
		"LANG":     unary(func(v xsd.Value) xsd.Value { return provided(v.IsLiteral(), xsd.NewString(v.Term().Language)) }),
		"DATATYPE": unary(func(v xsd.Value) xsd.Value { return provided(v.IsLiteral(), xsd.Of(rdf.NewIRI(v.Datatype()))) }),
		"STRDT": binary(func(text, datatype xsd.Value) xsd.Value {
			return provided(text.Kind == xsd.String && datatype.Kind == xsd.IRI, xsd.Typed(text.Text, datatype.Text))
		}),
		"STRLANG": binary(func(text, tag xsd.Value) xsd.Value {
			tagged := xsd.Value{Kind: xsd.LanguageString, Text: text.Text, Tag: strings.ToLower(tag.Text)}
			return provided(text.Kind == xsd.String && tag.Kind == xsd.String && tag.Text != "", tagged)
		}),
		"LANGMATCHES": binary(func(tag, in xsd.Value) xsd.Value {
			return *boolean(xsd.LanguageMatches(tag.Text, in.Text), tag.Kind == xsd.String && in.Kind == xsd.String)
		}),

		"STRLEN":    unary(func(v xsd.Value) xsd.Value { return provided(v.IsString(), integer(utf8.RuneCountInString(v.Text))) }),
		"UCASE":     recase(strings.ToUpper, cases.Upper),
		"LCASE":     recase(strings.ToLower, cases.Lower),
		"STRSTARTS": textTest(strings.HasPrefix), "STRENDS": textTest(strings.HasSuffix), "CONTAINS": textTest(strings.Contains),
		"STRBEFORE": cut(0), "STRAFTER": cut(1),
		"SUBSTR": {2, 3, substring}, "CONCAT": {0, math.MaxInt, concat}, "REGEX": {2, 3, regex}, "REPLACE": {3, 4, replace},
		"ENCODE_FOR_URI": unary(func(v xsd.Value) xsd.Value {
			return provided(v.IsString(), xsd.NewString(strings.ReplaceAll(url.QueryEscape(v.Text), "+", "%20")))
		}),
		"MD5": digest(md5.New), "SHA1": digest(sha1.New), "SHA256": digest(sha256.New), "SHA384": digest(sha512.New384), "SHA512": digest(sha512.New),

		"ABS": numeric(math.Abs), "CEIL": numeric(math.Ceil), "FLOOR": numeric(math.Floor), "ROUND": numeric(roundHalfUp),

		"YEAR": datePart(time.Time.Year), "MONTH": datePart(func(t time.Time) int { return int(t.Month()) }), "DAY": datePart(time.Time.Day),
		"HOURS": timePart(time.Time.Hour), "MINUTES": timePart(time.Time.Minute), "SECONDS": unary(seconds),
		"TZ": unary(func(v xsd.Value) xsd.Value { return provided(isMoment(v), xsd.NewString(v.Zone())) }),
		"NOW": {0, 0, func(r *run, _ []xsd.Value) xsd.Value {
			return xsd.Typed(r.started.UTC().Format(time.RFC3339), rdf.XSD+"dateTime")
		}},

		rdf.XSD + "string": unary(str),
	}
	for name, kind := range map[string]xsd.Kind{
		"boolean": xsd.Boolean, "integer": xsd.Integer, "decimal": xsd.Decimal, "float": xsd.Float, "double": xsd.Double,
		"dateTime": xsd.DateTime, "date": xsd.Date,
	} {
		datatype := rdf.XSD + name
		all[datatype] = unary(func(v xsd.Value) xsd.Value { return cast(v, kind, datatype) })
	}
	return all
})

func unary(apply func(xsd.Value) xsd.Value) function {
	return function{1, 1, func(_ *run, a []xsd.Value) xsd.Value { return apply(a[0]) }}
}

func binary(apply func(a, b xsd.Value) xsd.Value) function {
	return function{2, 2, func(_ *run, a []xsd.Value) xsd.Value { return apply(a[0], a[1]) }}
}

// provided returns the value, or an error if the arguments were not of the right kind.
func provided(ok bool, v xsd.Value) xsd.Value {
	if !ok {
		return xsd.Value{}
	}
	return v
}

func kindTest(test func(xsd.Value) bool) function {
	return unary(func(v xsd.Value) xsd.Value { return xsd.NewBoolean(test(v)) })
}

func str(v xsd.Value) xsd.Value { return provided(v.Kind != xsd.Blank, xsd.NewString(v.Lexical())) }

func iri(r *run, a []xsd.Value) xsd.Value {
	resolved := syntax.Resolve(r.query.base, a[0].Text)
	valid := a[0].Kind == xsd.IRI ||
		a[0].Kind == xsd.String && syntax.IsAbsolute(resolved) && !strings.ContainsFunc(resolved, rdf.ForbiddenInIRI)
	return provided(valid, xsd.Of(store.Fold(rdf.NewIRI(resolved))))
}

func numeric(apply func(float64) float64) function {
	return unary(func(v xsd.Value) xsd.Value {
		if !v.IsNumber() {
			return xsd.Value{}
		}
		return xsd.NewNumber(v.Kind, apply(v.Number))
	})
}

func roundHalfUp(number float64) float64 { return math.Floor(number + 0.5) }

func isMoment(v xsd.Value) bool { return v.Kind == xsd.DateTime || v.Kind == xsd.Date }

func datePart(part func(time.Time) int) function {
	return unary(func(v xsd.Value) xsd.Value {
		if !isMoment(v) {
			return xsd.Value{}
		}
		return integer(part(v.Time()))
	})
}

func timePart(part func(time.Time) int) function {
	return unary(func(v xsd.Value) xsd.Value { return provided(v.Kind == xsd.DateTime, integer(part(v.Time()))) })
}

func seconds(v xsd.Value) xsd.Value {
	if v.Kind != xsd.DateTime {
		return xsd.Value{}
	}
	return cast(xsd.NewString(strings.TrimSuffix(v.Text[len("2006-01-02T15:04:"):], v.Zone())), xsd.Decimal, rdf.XSD+"decimal")
}

func cast(v xsd.Value, kind xsd.Kind, datatype string) xsd.Value {
	if v.Kind == xsd.String {
		v = xsd.Typed(strings.TrimSpace(v.Text), datatype)
	}
	const dateLength = len(time.DateOnly)
	switch fromNumber := v.IsNumber() || v.Kind == xsd.Boolean; {
	case fromNumber && kind == xsd.Boolean:
		return *boolean(truthOf(&v))
	case v.Kind == xsd.Integer && kind == xsd.Integer && math.Abs(v.Number) >= xsd.ExactBelow:
		return xsd.Typed(v.Text, datatype)
	case fromNumber && kind == xsd.Integer:
		return xsd.NewNumber(kind, math.Trunc(v.Number))
	case fromNumber && kind <= xsd.Double:
		return xsd.NewNumber(kind, v.Number)
	case v.Kind == xsd.Date && kind == xsd.DateTime:
		return xsd.Typed(v.Text[:dateLength]+"T00:00:00"+v.Zone(), datatype)
	case v.Kind == xsd.DateTime && kind == xsd.Date:
		return xsd.Typed(v.Text[:dateLength]+v.Zone(), datatype)
	}
	return provided(v.Kind == kind, v)
}

func digest(newHash func() hash.Hash) function {
	return unary(func(v xsd.Value) xsd.Value {
		h := newHash()
		h.Write([]byte(v.Text))
		return provided(v.Kind == xsd.String, xsd.NewString(hex.EncodeToString(h.Sum(nil))))
	})
}

// recase needs the slower rules of Unicode only beyond ASCII, where ß becomes SS.
func recase(ascii func(string) string, unicode func(language.Tag, ...cases.Option) cases.Caser) function {
	return unary(func(v xsd.Value) xsd.Value {
		if utf8.RuneCountInString(v.Text) == len(v.Text) {
			return withText(v, ascii(v.Text))
		}
		return withText(v, unicode(language.Und).String(v.Text))
	})
}
