package entities

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/vocab"
)

// Kind is how a property's values are compared.
type Kind uint8

// The kinds of property.
const (
	Text Kind = iota
	// A Date is a plain string, YYYY-MM-DD or as much of that as is known.
	Date
	// A Number is an xsd:decimal, and so are Minutes.
	Number
	Minutes
)

// Unreadable is the datatype of a date or number that could not be read. No
// comparison holds for it.
const Unreadable = rdf.Schema + "Text"

// KindOf returns the kind of a property, by its short name.
func KindOf(property string) Kind {
	expected := vocab.Range(property)
	switch {
	case slices.Contains(expected, "Duration"):
		return Minutes
	case property == "version" || property == "value" || property == "temporalCoverage" || property == "softwareVersion":
		return Text
	case slices.Contains(expected, "Date") || slices.Contains(expected, "DateTime") && !slices.Contains(expected, "Time") && !slices.Contains(expected, "Text"):
		return Date
	case slices.Contains(expected, "Number") || slices.Contains(expected, "Integer"):
		return Number
	}
	return Text
}

// TakesNames reports whether a text given for a property is the name of something.
func TakesNames(property string) bool {
	return slices.ContainsFunc(vocab.Range(property), func(name string) bool {
		return name == "Thing" || name == "Brand" || name == "Language" || vocab.IsA(name, "Person") || vocab.IsA(name, "Organization") || vocab.IsA(name, "Place")
	})
}

// A route is a path of the graph, with what is known of its values.
type route struct {
	path, property string
	parent         *route
	predicate      rdf.ID
	kind           Kind
	takesNames     bool
	spellings      map[string]rdf.ID
	// lastText and lastValue spare reading a value that page after page repeats.
	lastText  string
	lastValue rdf.ID
	// orders holds the orders of day and month that some date on the path must have.
	orders Order
}

func (b *builder) route(path string) *route {
	if r := b.routes[path]; r != nil {
		return r
	}
	r := &route{path: path, property: path, spellings: map[string]rdf.ID{}}
	// A dot parts two properties, unless it is inside one that is written as an IRI.
	start := 0
	for i := range len(path) {
		if step := path[start:i]; path[i] == '.' && (!strings.Contains(step, ":") || b.published.Lookup(rdf.NewIRI(step)) != 0) {
			start = i + 1
		}
	}
	if start > 0 {
		r.parent, r.property = b.route(path[:start-1]), path[start:]
	}
	r.predicate, r.kind, r.takesNames = b.iri(IRI(r.property)), KindOf(r.property), TakesNames(r.property)
	b.routes[path] = r
	return r
}

// observe learns whether the path's dates put the day or the month first.
func (r *route) observe(text string) {
	if r.kind != Date || len(text) < 3 || !strings.ContainsAny(text[:3], "/.-") {
		return
	}
	if dayFirst, monthFirst := ReadDate(text, DayFirst), ReadDate(text, MonthFirst); dayFirst != "" && monthFirst == "" {
		r.orders |= DayFirst
	} else if dayFirst == "" && monthFirst != "" {
		r.orders |= MonthFirst
	}
}

// typed returns the term for a date, number or duration, if the path holds those.
func (r *route) typed(text string) (rdf.Term, bool) {
	var number float64
	var ok bool
	switch r.kind {
	case Text:
		return rdf.Term{}, false
	case Date:
		if date := ReadDate(text, r.orders); date != "" {
			return rdf.NewString(date), true
		}
	case Number:
		number, ok = ReadNumber(text)
	case Minutes:
		number, ok = readMinutes(text)
	}
	if !ok {
		return rdf.Term{Kind: rdf.Literal, Value: text, Datatype: Unreadable}, true
	}
	return rdf.Term{Kind: rdf.Literal, Value: strconv.FormatFloat(number, 'f', -1, 64), Datatype: rdf.XSD + "decimal"}, true
}

// ReadNumber reads a number as shops write them: 1299, "$1,299.00", "1.299,00 €", "12,5".
func ReadNumber(text string) (float64, bool) {
	text = strings.Trim(text, "$€£¥₹ \u00a0ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	// The last comma is a decimal one, unless three digits or a point follow it.
	if comma := strings.LastIndexByte(text, ','); comma > strings.LastIndexByte(text, '.') && len(text)-comma != 4 {
		text = strings.ReplaceAll(text[:comma], ".", "") + "." + text[comma+1:]
	}
	if text == "" || !strings.ContainsAny(text[len(text)-1:], "0123456789") {
		return 0, false
	}
	number, err := strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64)
	return number, err == nil
}

var durationForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:P(?:0Y)?(?:0M)?(?:(\d+)D)?T?)?(?:([\d.]+) ?h(?:ours?|rs?)? ?)?(?:([\d.]+) ?m(?:in(?:ute)?s?)? ?)?(?:([\d.]+)S)?$`)
})

// readMinutes reads an ISO 8601 duration, or one such as "1 hr 30 mins".
func readMinutes(text string) (minutes float64, ok bool) {
	parts := durationForm().FindStringSubmatch(text)
	// Without a T, the M of an ISO duration means months.
	if parts == nil || text[0] == 'P' && !strings.Contains(text, "T") && parts[3] != "" {
		return 0, false
	}
	for i, seconds := range []float64{86400, 3600, 60, 1} {
		if number, err := strconv.ParseFloat(parts[i+1], 64); err == nil {
			minutes, ok = minutes+number*seconds/60, true
		}
	}
	return minutes, ok
}

// Agree reports whether two texts may be spellings of one value of a property.
func Agree(property, a, b string) bool {
	r := route{kind: KindOf(property)}
	x, isTyped := r.typed(a)
	y, _ := r.typed(b)
	switch {
	case !isTyped:
		return graph.NameKey(a) == graph.NameKey(b)
	case x.Datatype == Unreadable || y.Datatype == Unreadable:
		return true
	case r.kind != Date:
		return x == y
	}
	// One moment falls on two days in two time zones.
	first, firstErr := time.Parse(time.DateOnly, x.Value)
	second, secondErr := time.Parse(time.DateOnly, y.Value)
	if firstErr == nil && secondErr == nil && strings.Contains(a+b, ":") {
		return first.Sub(second).Abs() <= 24*time.Hour
	}
	return strings.HasPrefix(x.Value, y.Value) || strings.HasPrefix(y.Value, x.Value)
}
