package check

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"kgaudit/jsonld"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/vocab"
)

var valueChecks = []Check{{
	ID: "empty-value", Category: ofValidity, Severity: Warning,
	Pass: "No value is empty", Fail: "A value is empty",
	When:    "A schema.org property has an empty string for its value. That is a warning where it takes an address, as `url` and `sameAs` do, and otherwise a note.",
	Why:     "An empty text says nothing while looking like a fact, and JSON-LD reads an empty address as that of the page itself.",
	Advice:  "Fill the value in, or have the template leave it out when there is none.",
	applies: hasStatements, page: findEmptyAddresses, statement: findEmptyText,
}, {
	ID: "malformed-value", Category: ofValidity, Severity: Warning,
	Pass: "Dates, numbers and codes are well formed", Fail: "A value is malformed",
	When:    "A date, time or duration is not ISO 8601; a price or count is no plain number; a rating has a decimal comma, is off its scale or rests on no ratings; a currency is no three-letter code; opening hours are free text; a status such as `availability` is none of its listed values; an address lacks its scheme; or a template left a placeholder such as `{{title}}`, `%title%` or `undefined`.",
	Why:     "A consumer cannot compare, convert or filter by such a value, and may drop it.",
	Advice:  "Write the value in the form that the message gives, and keep the wording for readers in the visible page.",
	applies: hasStatements, statement: findMalformedValue,
}, {
	ID: "escaped-text", Category: ofValidity, Severity: Warning,
	Pass: "No text is escaped too often", Fail: "A text is escaped too often",
	When:    "A value still holds an HTML entity after being decoded once, as `&amp;amp;` does, or a name or description holds escaped tags, such as `&lt;p&gt;`.",
	Why:     "Entities are not decoded inside a script, and Google decodes them only once, so readers see the code.",
	Advice:  "Strip tags and decode entities before the text goes to the JSON encoder.",
	applies: hasStatements, page: notedProblems(jsonld.EscapedTwice), statement: findEscapedTags,
}}

func findEmptyAddresses(p *pass, m *markup) {
	m.problems(func(at graph.Source, problem jsonld.Problem) {
		p.report(fault{key: "address", at: at, value: problem.Property}, func() Occurrence { return occurrenceOf(problem) })
	}, jsonld.EmptyURL)
}

func findEmptyText(p *pass, s *statement) {
	if s.value.Kind != rdf.Literal || !s.property.inSchema || strings.TrimSpace(s.value.Value) != "" {
		return
	}
	p.report(fault{at: s.at, value: s.item.types.label + " " + s.property.name, severity: Note}, func() Occurrence {
		// Other items in the block may have the same property filled in.
		empty := regexp.MustCompile(`"` + regexp.QuoteMeta(s.property.name) + `"\s*:\s*"\s*"`)
		found := empty.FindString(p.Dataset.Documents[s.at.Document].Page.Blocks[s.at.Block].Text)
		return p.locate(s.at, sentence("%s has an empty %s.", s.item.called(), s.property.name), s.item.types.first(), s.property.name, found)
	})
}

func findEscapedTags(p *pass, s *statement) {
	if name := s.property.name; name != "description" && name != "name" && name != "headline" {
		return
	}
	// Google asks for HTML in the description of a job.
	if tag := "&lt;/p&gt;"; strings.Contains(s.value.Value, tag) && !s.item.types.isA("JobPosting") {
		p.report(fault{key: "tags", at: s.at, value: s.item.types.label + " " + s.property.name}, func() Occurrence {
			return p.describe(s, "the %s of %s holds escaped HTML, such as %s.", s.property.name, s.item.called(), tag)
		})
	}
}

// A format is the way in which a property's texts must be written.
type format struct {
	// wanted completes "is not".
	wanted string
	fits   func(text string) bool
}

func matching(pattern string) func(string) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return func(text string) bool { return compiled().MatchString(text) }
}

const clock = `([01]\d|2[0-4])(:?[0-5]\d(:?[0-6]\d([.,]\d+)?)?)?(Z|[+-]\d\d(:?\d\d)?)?`

var (
	isCalendarDate = matching(`^[+-]?\d{4}(-?(0[1-9]|1[0-2])(-?(0[1-9]|[12]\d|3[01])([T ]` + clock + `|Z|[+-]\d\d:\d\d)?)?|-?W\d\d(-?\d)?|-\d{3})?$|^--\d\d-\d\d$`)

	dateFormat     = &format{"an ISO 8601 date, such as 2026-03-09 or 2026-03-09T18:30:00+01:00", isDate}
	timeFormat     = &format{"an ISO 8601 time, such as 18:30", matching(`^(T?` + clock + `|\d:\d\d(:\d\d)?)$`)}
	durationFormat = &format{"an ISO 8601 duration, such as PT1H30M", matching(`^-?P(([\d.,]+[YMWD])+|([\d.,]+[YMWD])*T([\d.,]+[HMS])+)$`)}
	numberFormat   = &format{"a plain number, such as 1250.50, with no symbol or comma", isNumber}
	ratingFormat   = &format{"a rating such as 4.5, 9/10, 90% or B", matching(`^(\pL.*|-?\d*\.?\d+\s*(%|/\s*\d+(\.\d+)?)?)$`)}
	currencyFormat = &format{"a currency code, such as EUR", matching(`^[A-Za-z]{3,4}$`)}
	hoursFormat    = &format{"in schema.org's notation, such as Mo-Fr 09:00-17:00", matching(`(?i)\b((Mo|Tu|We|Th|Fr|Sa|Su|PH)\b|Mon|Tue|Wed|Thu|Fri|Sat|Sun)|^[\d\s:,/-]+$`)}
)

func formatOf(p *property) *format {
	only := func(types ...string) bool {
		return len(p.expects) > 0 && !slices.ContainsFunc(p.expects, func(t string) bool { return !slices.Contains(types, t) })
	}
	switch p.name {
	case "price", "lowPrice", "highPrice":
		return numberFormat
	case "ratingValue":
		return ratingFormat
	case "priceCurrency":
		return currencyFormat
	case "openingHours":
		return hoursFormat
	case "availability", "itemCondition", "eventStatus", "eventAttendanceMode", "returnPolicyCategory":
		return memberFormat(p.expects[0])
	}
	switch {
	case only("Time"):
		return timeFormat
	case only("Date", "DateTime"):
		return dateFormat
	case only("Date", "DateTime", "Time"):
		return &format{dateFormat.wanted, func(text string) bool { return isDate(text) || timeFormat.fits(text) }}
	case only("Duration", "QuantitativeValue") && slices.Contains(p.expects, "Duration"):
		return durationFormat
	case only("Integer", "Number"):
		return numberFormat
	}
	return nil
}

// memberFormat takes an enumeration's members by address or, as Google does, by name.
func memberFormat(enumeration string) *format {
	return &format{"one of the values listed at schema.org/" + enumeration, func(text string) bool {
		return vocab.IsMemberOf(vocab.Short(vocab.Fold(strings.TrimPrefix(text, "schema:"))), enumeration)
	}}
}

func isDate(text string) bool {
	// The usual forms are far quicker to parse than to match.
	if _, err := time.Parse(time.RFC3339, text); err == nil {
		return true
	}
	if day := len(time.DateOnly); len(text) >= day && text[4] == '-' && text[7] == '-' {
		if _, err := time.Parse(time.DateOnly, text[:day]); err != nil || len(text) == day {
			return err == nil
		}
	}
	return isCalendarDate(text)
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil && strings.ContainsAny(text, "0123456789")
}

func findMalformedValue(p *pass, s *statement) {
	text := strings.TrimSpace(s.value.Value)
	if s.value.Kind == rdf.Blank || s.target != nil || text == "" || !s.property.inSchema {
		return
	}
	complaint := complaintAbout(s, text)
	if written := p.withoutScheme(s); written != "" {
		text, complaint = written, "lacks its https:// and so is read as a path on this site"
	} else if written := p.withoutOrigin(s); written != "" {
		text, complaint = written, "has a template's placeholder in place of the site's address"
	} else if complaint != "" {
		text = jsonld.DisplayTerm(s.value)
	}
	if complaint != "" {
		p.report(fault{key: s.item.owner().types.shape + " " + s.property.name, at: s.at}, func() Occurrence {
			return p.describe(s, "the %s of %s is %s, which %s.", s.property.name, s.item.called(), quote(text), complaint)
		})
	}
}

// maxRatingSize keeps an item with thousands of ratingValues from being searched for each.
const maxRatingSize = 100

func complaintAbout(s *statement, text string) string {
	format := s.property.format
	switch {
	case isPlaceholder(text, s.property.name):
		return "looks like a template's placeholder"
	case format == nil || s.value.Kind == rdf.IRI && !strings.HasPrefix(text, rdf.Schema):
	case !format.fits(text) && (format != ratingFormat || !isNumber(text)):
		return "is not " + format.wanted
	case format == ratingFormat && len(s.item.statements) < maxRatingSize:
		return offScale(s.item, text)
	}
	return ""
}

// isPluginVariable matches a variable of WordPress's SEO plug-ins.
var isPluginVariable = matching(`^(%[a-z_]+%|%%[a-z_]+%%)$`)

// isPlaceholder knows whole values only: an article about templates may quote one.
func isPlaceholder(text, property string) bool {
	if text == "undefined" || text == "null" {
		return property != "name" && property != "headline" && property != "keywords" && property != "termCode"
	}
	return text == "[object Object]" || strings.HasPrefix(text, "Liquid error") || text[0] == '%' && isPluginVariable(text) ||
		strings.HasPrefix(text, "{{") && strings.Index(text, "}}") == len(text)-2
}

// withoutScheme returns an address as it was written, if that was like
// www.example.org/me and so it resolved against its page.
func (p *pass) withoutScheme(s *statement) string {
	if s.value.Kind != rdf.IRI || s.property.name != "sameAs" && s.property.name != "url" {
		return ""
	}
	base := p.Dataset.Documents[s.at.Document].Page.Base
	if written, resolved := strings.CutPrefix(s.value.Value, base[:strings.LastIndexByte(base, '/')+1]); resolved && strings.HasPrefix(written, "www.") {
		return written
	}
	return ""
}

// withoutOrigin returns an address as it was written, if a script made it from
// a variable that was not set.
func (p *pass) withoutOrigin(s *statement) string {
	_, path, found := strings.Cut(s.value.Value, "/undefined/")
	if !found || s.value.Kind != rdf.IRI {
		return ""
	}
	written := "undefined/" + path
	if !strings.Contains(p.Dataset.Documents[s.at.Document].Page.Blocks[s.at.Block].Text, `"`+written+`"`) {
		return ""
	}
	return written
}

func offScale(rating *item, text string) string {
	// What is no number gives NaN, which is neither above nor below anything.
	number := func(text string) float64 {
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			return value
		}
		return math.NaN()
	}
	switch value := number(text); {
	case value > number(cmp.Or(rating.text("bestRating"), "5")):
		return "is above the top of its scale (bestRating, by default 5)"
	case !rating.types.isA("AggregateRating"):
	case number(rating.text("ratingCount", "reviewCount")) == 0:
		return "rests on a count of 0, so there is no rating to show yet"
	case value < number(cmp.Or(rating.text("worstRating"), "1")):
		return "is below the bottom of its scale (worstRating, by default 1)"
	}
	return ""
}
