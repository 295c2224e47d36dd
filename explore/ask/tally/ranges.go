package tally

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"kgaudit/explore/ask/entities"
	"kgaudit/jsonld/rdf"
)

// The lengths of a date that is known to the year, the month and the day, and of a month alone.
const (
	yearLength      = len("2006")
	monthLength     = len("2006-01")
	dayLength       = len(time.DateOnly)
	bareMonthLength = len("01")
)

// A span is the days from one date up to another. Either end may be open.
type span struct{ from, to string }

// isApartFrom reports whether two spans both have ends, and no time in common.
func (s span) isApartFrom(other span) bool {
	bounded := s.from != "" && s.to != "" && other.from != "" && other.to != ""
	return bounded && (s.to <= other.from || other.to <= s.from)
}

// A bound is one or two comparisons with a number.
type bound struct {
	operator  string
	low, high float64
}

// A limit bounds how many things a value has or, if column is set, how many values a thing has.
type limit struct {
	bound
	column *column
}

func (b bound) test(variable string) string {
	if b.operator == "between" {
		return variable + " >= " + formatNumber(b.low) + " && " + variable + " <= " + formatNumber(b.high)
	}
	return variable + " " + b.operator + " " + formatNumber(b.low)
}

func (b bound) String() string {
	if b.operator == "between" {
		return "between " + formatNumber(b.low) + " and " + formatNumber(b.high)
	}
	return map[string]string{"=": "exactly ", ">": "more than ", "<": "less than ", ">=": "at least ", "<=": "at most "}[b.operator] + formatNumber(b.low)
}

func (b bound) admitsZero() bool {
	return b.operator[0] == '<' || b.low == 0 && b.operator != ">"
}

func formatNumber(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

// markYears makes a date of each number that is a year and no amount.
func (r *reading) markYears() {
	for i := range r.chunks {
		c := &r.chunks[i]
		if c.role != number || !isYear(r.tokens[c.from].word) {
			continue
		}
		isAmount := func(at int) bool {
			return r.is(at, currency, times, minutes) || r.is(at, noun, verb) && !r.chunks[at].sense.plain && r.chunks[at].columns[0].isNumber()
		}
		besideAmount := isAmount(r.next(i, and, to, number)) || isAmount(r.previous(i, filler, be, of, between, and, number))
		isBound := r.is(i-1, over, under, atLeast) || r.is(i-1, than) && r.is(i-2, more, less) || i > 0 && r.tokens[c.from-1].word == "exactly"
		if !besideAmount && !isBound {
			c.role, c.text = date, r.tokens[c.from].word
		}
	}
}

// readBound reads the comparison around a number, and returns the chunks that it spans.
func (r *reading) readBound(i int) (b bound, first, last int) {
	b = bound{operator: "=", low: r.chunks[i].amount}
	first, last = r.previous(i, filler, currency), r.next(i, currency)-1
	upper := r.next(last+1, currency)
	switch {
	case r.is(first, between, from) && r.is(last+1, and, to) && r.is(upper, number):
		b.operator, b.high, last = "between", r.chunks[upper].amount, r.next(upper, currency)-1
	case r.is(first, than) && r.is(first-1, more):
		b.operator, first = ">", first-1
	case r.is(first, than) && r.is(first-1, less):
		b.operator, first = "<", first-1
	case r.is(first, over, under, atLeast, atMost):
		b.operator = map[role]string{over: ">", under: "<", atLeast: ">=", atMost: "<="}[r.chunks[first].role]
	default:
		first++
		if suffix := r.next(last, noun, subject, times, minutes); r.is(suffix, orMore, orLess) {
			b.operator = map[role]string{orMore: ">=", orLess: "<="}[r.chunks[suffix].role]
			if r.chunks[suffix].used = true; suffix == last+1 {
				last = suffix
			}
		}
	}
	return b, first, last
}

// readNumber reads a number as a condition on an amount, or as a limit on a count.
func (r *reading) readNumber(i int) {
	if r.is(i-1, most, least) || r.is(i+1, most, least) {
		return
	}
	b, first, last := r.readBound(i)
	unit, owner := r.next(last, filler), r.previous(first, filler, be, of, in, not)
	amountAt := func(at int) *column {
		if !r.is(at, noun, verb) {
			return nil
		}
		return firstOf(r.chunks[at].columns, (*column).isNumber)
	}
	sign := slices.IndexFunc(r.chunks[first:last+1], func(c chunk) bool { return c.role == currency })
	var col *column
	switch {
	case r.is(unit, subject, times) || r.is(owner, subject, count) && sign < 0 && !r.is(unit, noun, minutes) && r.find(count) >= 0 && r.is(r.head, noun, otherType):
		if r.limit != nil {
			return
		}
		r.limit = &limit{bound: b}
	case sign >= 0:
		if col = r.class.columns["price"]; amountAt(owner) != nil {
			col = amountAt(owner)
		}
		if col == nil || col.empty() {
			return
		}
	case r.take(unit, minutes):
		b.low, b.high = b.low*r.chunks[unit].amount, b.high*r.chunks[unit].amount
		if col = amountAt(owner); col == nil {
			col = firstOf(r.class.among([]string{"totalTime", "duration", "timeRequired"}), (*column).isNumber)
		}
		if col == nil || col.kind != entities.Minutes {
			return
		}
	case amountAt(unit) != nil:
		col, r.chunks[unit].used = amountAt(unit), true
	case r.free(unit, noun) && r.limit == nil && r.is(r.head, subject) && r.countable(r.chunks[unit].columns[0]):
		r.limit, r.chunks[unit].used = &limit{b, r.chunks[unit].columns[0]}, true
	case amountAt(owner) != nil && amountAt(owner).kind == entities.Number:
		col = amountAt(owner)
	default:
		return
	}
	for j := first; j <= last; j++ {
		r.chunks[j].used = true
	}
	if col == nil {
		return
	}
	// "Costs" and "more expensive" may both stand before the number.
	for ; amountAt(owner) == col; owner = r.previous(owner, filler, be) {
		r.chunks[owner].used, first = true, owner
	}
	cond := condition{column: col, test: b.test, label: b.String(), first: first, last: last}
	if col.kind == entities.Minutes {
		cond.label += " minutes"
	}
	r.conditions = append(r.conditions, cond)
	r.checkAmounts(col, first, last)
}

// checkAmounts makes sure that a column's amounts can be compared with each
// other, and with any that the question gives in the chunks from first to last.
func (r *reading) checkAmounts(col *column, first, last int) {
	if col.empty() {
		r.obstacle = r.noneHas(col)
	} else if col.shortestDate == 0 {
		r.notes = append(r.notes, "Some values of "+col.title()+" are not numbers, and were left out.")
	}
	if col.owners < r.class.members && col.distance < linkDistance && r.class.name != "Thing" {
		r.notes = append(r.notes, fmt.Sprintf("The markup gives %s for only %d of the %s.", col.title(), col.owners, r.class.noun(2)))
	}
	codes := r.class.columns["priceCurrency"]
	if col.name != "price" || codes == nil || codes.empty() {
		return
	}
	var stated, asked []string
	for _, id := range codes.values {
		stated = append(stated, r.view.Term(id).Value)
	}
	slices.Sort(stated)
	for _, c := range r.chunks[first : last+1] {
		if meant := currencies[r.keyOf(c.from, c.to)]; c.role == currency {
			asked = slices.DeleteFunc(slices.Clone(stated), func(code string) bool { return !strings.Contains(meant, strings.ToUpper(code)) })
		}
	}
	switch {
	case len(stated) == 1 && (asked == nil || len(asked) == 1):
	case len(asked) == 1:
		r.conditions = append(r.conditions, condition{column: codes, terms: []rdf.Term{rdf.NewString(asked[0])}, label: asked[0], first: last, last: last})
	default:
		r.obstacle = "The prices are in " + strings.Join(stated, " and ") + ", and currencies are not converted."
	}
}

// readDate reads a date, or a range that starts with it.
func (r *reading) readDate(i int) {
	start, cue, last := r.chunks[i].text, r.previous(i, filler, period), i
	other := r.next(i+1, filler, period)
	isRange := r.free(other, date) && (r.is(cue, between) && r.is(i+1, and) || r.is(i+1, to, until))
	if isRange && len(start) == bareMonthLength && len(r.chunks[other].text) > yearLength {
		start = entities.ReadDate(r.said(i)+" "+r.chunks[other].text[:yearLength], 0)
	} else if r.chunks[i].amount < 0 {
		return
	}
	col := r.dateColumn(i)
	if col == nil || start == "" {
		return
	}
	cond := condition{column: col, first: cue + 1}
	switch {
	case r.chunks[i].through != "":
		if isRange || r.is(cue, before, after, until, between) {
			return
		}
		r.take(cue, over)
		cond.span, cond.label = span{start, following(r.chunks[i].through)}, "from "+start+" to "+r.chunks[i].through
	case len(start) == bareMonthLength:
		if isRange || r.is(cue, before, after, since, until) {
			return
		}
		month, _ := strconv.Atoi(start)
		cond.label = "in " + time.Month(month).String() + " of any year"
		cond.test = func(v string) string { return "SUBSTR(" + v + `, 6, 2) = "` + start + `"` }
	case isRange && r.chunks[other].text < start:
		return
	case isRange:
		r.take(cue, between)
		r.chunks[i+1].used, r.chunks[other].used, last = true, true, other
		cond.span, cond.label = span{start, following(r.chunks[other].text)}, "from "+start+" to "+r.chunks[other].text+", both included"
	case r.take(cue, before):
		cond.span, cond.label = span{to: start}, "before "+start
	case r.take(cue, after):
		cond.span, cond.label = span{from: following(start)}, "after "+start
	case r.take(cue, since) || r.take(i+1, onwards):
		cond.span, cond.label = span{from: start}, start+" or later"
	case r.take(cue, until, atMost) || r.take(i+1, orEarlier) || r.is(cue, by):
		cond.span, cond.label = span{to: following(start)}, start+" or earlier"
	default:
		cond.span, cond.label = span{start, following(start)}, "in "+start
	}
	if r.is(cue, before, after, since, until, between) {
		cond.first = cue
	}
	if cond.test == nil {
		cond.test = cond.span.test
	}
	needed := max(len(cond.span.from), len(cond.span.to))
	if needed == 0 {
		needed = monthLength
	}
	if col.shortestDate < needed {
		exact := cond.test
		cond.test = func(v string) string { return fmt.Sprintf("(STRLEN(%s) >= %d && %s)", v, needed, exact(v)) }
		r.notes = append(r.notes, "Some values of "+col.title()+" are unreadable or too vague to place, and were left out.")
	}
	r.chunks[i].used, cond.last = true, last
	r.conditions = append(r.conditions, cond)
}

func (s span) test(variable string) string {
	from, to := variable+` >= "`+s.from+`"`, variable+` < "`+s.to+`"`
	switch {
	case s.from == "":
		return to
	case s.to == "":
		return from
	}
	return from + " && " + to
}

// following returns the year, month or day after a date.
func following(date string) string {
	layout := time.DateOnly[:len(date)]
	t, _ := time.Parse(layout, date)
	switch len(date) {
	case yearLength:
		t = t.AddDate(1, 0, 0)
	case monthLength:
		t = t.AddDate(0, 1, 0)
	default:
		t = t.AddDate(0, 0, 1)
	}
	return t.Format(layout)
}

// dateColumn returns the date that a chunk speaks of: the one that the nearest
// word names, looking back first, or else the class's usual one.
func (r *reading) dateColumn(i int) *column {
	isDate := func(col *column) bool { return col.kind == entities.Date && !col.empty() }
	for step := range len(r.chunks) {
		at := i - step
		if at < 0 {
			at = step
		}
		if !r.is(at, noun, verb) || r.is(at, noun) && r.is(r.previous(at, filler), not, absent) {
			continue
		}
		c := &r.chunks[at]
		if col := firstOf(c.columns, isDate); col != nil {
			c.used = c.used || at != r.head
			return col
		}
		namesDate := slices.ContainsFunc(c.sense.paths, func(path string) bool { return entities.KindOf(path) == entities.Date })
		if c.role == verb && (namesDate || c.sense.plain && at == r.previous(i, filler, in, before, after, since, between, from, period)) {
			r.obstacle = "The markup gives no date for " + strconv.Quote(r.said(at)) + "."
			return nil
		}
	}
	usual := r.class.among(strings.Fields(dates))
	if r.class.name == "Thing" && len(usual) > 1 {
		r.obstacle = "Say which things, or which date, is meant."
	}
	col := firstOf(usual, isDate)
	if col == nil {
		r.obstacle = r.noneHas(emptyColumn("datePublished"))
	}
	return col
}
