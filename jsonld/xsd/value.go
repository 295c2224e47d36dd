// Package xsd reads terms as the values that SPARQL and SHACL compare.
package xsd

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"

	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/turtle/syntax"
)

// Kind is a class of value. Numeric kinds are in the order of their promotion.
type Kind uint8

// The kinds of value.
const (
	// None is an unbound variable, or the result of an expression in error.
	None Kind = iota
	Blank
	IRI
	String
	LanguageString
	Boolean
	Integer
	Decimal
	Float
	Double
	DateTime
	Date
	// Malformed literals have one of the datatypes above, and text that does not fit it.
	Malformed
	// Other literals have a datatype that is not interpreted.
	Other
)

// Value is a term with its meaning.
type Value struct {
	// Text is the IRI, label or lexical form. A computed number has none.
	Text string
	// Tag is a LanguageString's language, or another literal's datatype.
	Tag string
	// Number is a number, 0 or 1 for a boolean, or a moment's Unix time.
	Number float64
	Kind
	// zoneSeconds is how far a moment's zone is ahead of UTC.
	zoneSeconds int32
}

// ExactBelow is the size below which a Value holds every integer exactly.
const ExactBelow = 1 << 53

var datatypes = [...]string{
	Boolean: rdf.XSD + "boolean", Integer: rdf.XSD + "integer", Decimal: rdf.XSD + "decimal", Float: rdf.XSD + "float",
	Double: rdf.XSD + "double", DateTime: rdf.XSD + "dateTime", Date: rdf.XSD + "date",
}

// Of interprets a term.
func Of(term rdf.Term) Value {
	switch {
	case term.Kind == 0:
		return Value{}
	case term.Kind == rdf.IRI:
		return Value{Kind: IRI, Text: term.Value}
	case term.Kind == rdf.Blank:
		return Value{Kind: Blank, Text: term.Value}
	case term.Language != "":
		return Value{Kind: LanguageString, Text: term.Value, Tag: term.Language}
	}
	return Typed(term.Value, term.Datatype)
}

// Typed interprets a literal's text by its datatype.
func Typed(text, datatype string) Value {
	if datatype == "" {
		return NewString(text)
	}
	if datatype == rdf.XSD+"integer" {
		// The commonest datatype is worth a short cut.
		if number, err := strconv.Atoi(text); err == nil {
			return Value{Kind: Integer, Text: text, Tag: datatype, Number: float64(number)}
		}
	}
	v := Value{Kind: Other, Text: text, Tag: datatype}
	name, ok := strings.CutPrefix(datatype, rdf.XSD)
	if !ok {
		return v
	}
	switch name {
	case "string":
		return NewString(text)
	case "boolean":
		v.Kind, ok = Boolean, text == "false" || text == "0"
		if text == "true" || text == "1" {
			v.Number, ok = 1, true
		}
	case "decimal":
		ok = v.readNumber(Decimal)
	case "float":
		ok = v.readNumber(Float)
	case "double":
		ok = v.readNumber(Double)
	case "dateTime":
		ok = v.readMoment(DateTime)
	case "date":
		ok = v.readMoment(Date)
	default:
		if low, high := integerRange(name); low < high {
			ok = v.readNumber(Integer) && low <= v.Number && v.Number <= high
		}
	}
	if !ok {
		v.Kind = Malformed
	}
	return v
}

// integerRange returns an empty range for a type that is no integer.
func integerRange(name string) (low, high float64) {
	switch name {
	case "integer":
		return math.Inf(-1), math.Inf(1)
	case "positiveInteger":
		return 1, math.Inf(1)
	case "nonNegativeInteger":
		return 0, math.Inf(1)
	case "negativeInteger":
		return math.Inf(-1), -1
	case "nonPositiveInteger":
		return math.Inf(-1), 0
	case "long":
		return math.MinInt64, math.MaxInt64
	case "int":
		return math.MinInt32, math.MaxInt32
	case "short":
		return math.MinInt16, math.MaxInt16
	case "byte":
		return math.MinInt8, math.MaxInt8
	case "unsignedLong":
		return 0, math.MaxUint64
	case "unsignedInt":
		return 0, math.MaxUint32
	case "unsignedShort":
		return 0, math.MaxUint16
	case "unsignedByte":
		return 0, math.MaxUint8
	}
	return 0, 0
}

func (v *Value) readNumber(kind Kind) bool {
	length, written := syntax.NumberAt(v.Text)
	whole := length > 0 && (length == len(v.Text) || kind > Integer && written == datatypes[Integer] && v.Text[length:] == ".")
	special := v.Text == "NaN" || v.Text == "INF" || v.Text == "-INF" || v.Text == "+INF"
	v.Kind = kind
	// A number too large for a float64 comes back as infinity, which sorts rightly.
	v.Number, _ = strconv.ParseFloat(v.Text, kind.bits())
	if kind >= Float {
		return whole || special
	}
	return whole && (written == datatypes[Integer] || written == datatypes[kind])
}

func (k Kind) bits() int {
	if k == Float {
		return 32
	}
	return 64
}

// NewString returns a plain string.
func NewString(text string) Value { return Value{Kind: String, Text: text} }

// NewBoolean returns true or false.
func NewBoolean(truth bool) Value {
	if truth {
		return Value{Kind: Boolean, Text: "true", Tag: rdf.XSD + "boolean", Number: 1}
	}
	return Value{Kind: Boolean, Text: "false", Tag: rdf.XSD + "boolean"}
}

// NewNumber returns a computed number, or no value if its kind cannot hold it.
// Decimals are rounded to 15 digits, so that 0.1 + 0.2 is 0.3.
func NewNumber(kind Kind, number float64) Value {
	switch {
	case kind == Float:
		number = float64(float32(number))
	case kind == Double:
	case math.IsNaN(number) || math.Abs(number) >= ExactBelow:
		return Value{}
	case number == 0:
		number = 0 // drops the sign
	case number != math.Trunc(number):
		var digits [32]byte
		number, _ = strconv.ParseFloat(string(strconv.AppendFloat(digits[:0], number, 'e', 14, 64)), 64)
	}
	return Value{Kind: kind, Number: number, Tag: datatypes[kind]}
}

// IsNumber reports whether the kind is a well-formed number.
func (k Kind) IsNumber() bool { return Integer <= k && k <= Double }

// IsString reports whether the kind is a string, with or without a language.
func (k Kind) IsString() bool { return k == String || k == LanguageString }

// IsLiteral reports whether the kind is a literal.
func (k Kind) IsLiteral() bool { return k >= String }

// Datatype returns a literal's datatype, the implied ones of strings included.
func (v Value) Datatype() string {
	switch v.Kind {
	case String:
		return rdf.XSD + "string"
	case LanguageString:
		return rdf.RDF + "langString"
	}
	return v.Tag
}

// Lexical returns the value's text, spelling out a computed number.
func (v Value) Lexical() string {
	switch {
	case v.Text != "" || !v.IsNumber():
		return v.Text
	case math.IsInf(v.Number, 1):
		return "INF"
	case math.IsInf(v.Number, -1):
		return "-INF"
	}
	return strconv.FormatFloat(v.Number, 'f', -1, v.bits())
}

// Term returns the term that stands for the value.
func (v Value) Term() rdf.Term {
	switch v.Kind {
	case None:
		return rdf.Term{}
	case Blank:
		return rdf.Term{Kind: rdf.Blank, Value: v.Text}
	case IRI:
		return rdf.NewIRI(v.Text)
	case LanguageString:
		return rdf.Term{Kind: rdf.Literal, Value: v.Text, Language: v.Tag}
	}
	return rdf.Term{Kind: rdf.Literal, Value: v.Lexical(), Datatype: v.Tag}
}

// Compare orders two values as SPARQL's < does, and reports whether they can be ordered.
func Compare(a, b *Value) (order int, ok bool) {
	switch {
	case a.IsNumber() && b.IsNumber():
		kind := max(a.Kind, b.Kind)
		if kind == Float {
			return cmp.Compare(float32(a.Number), float32(b.Number)), !math.IsNaN(a.Number) && !math.IsNaN(b.Number)
		}
		if a.Number == b.Number && kind == Integer && math.Abs(a.Number) >= ExactBelow {
			// Long identifiers can differ in digits that a float64 drops.
			left, _ := new(big.Int).SetString(a.Text, 10)
			right, _ := new(big.Int).SetString(b.Text, 10)
			return left.Cmp(right), true
		}
		return cmp.Compare(a.Number, b.Number), !math.IsNaN(a.Number) && !math.IsNaN(b.Number)
	case a.Kind != b.Kind:
		return 0, false
	case a.Kind == String || a.Kind == LanguageString && a.Tag == b.Tag:
		return strings.Compare(a.Text, b.Text), true
	}
	return cmp.Compare(a.Number, b.Number), a.Kind == Boolean || a.Kind == DateTime || a.Kind == Date
}
