package tally

import (
	"slices"
	"strings"
)

// readNegations gives each "not" to the condition that follows it.
func (r *reading) readNegations() {
	slices.SortStableFunc(r.conditions, func(a, b condition) int { return a.last - b.last })
	for i := range r.chunks {
		if !r.free(i, not, absent) {
			continue
		}
		reach := r.next(i, filler, be, has, of, by, about, in, from, to, verb, which, under, period)
		at := slices.IndexFunc(r.conditions, func(c condition) bool { return c.last > i && c.first <= reach })
		if r.is(r.next(i, filler), verb) && r.is(i-1, value) {
			// "did Ada not write"
			at = slices.IndexFunc(r.conditions, func(c condition) bool { return c.last == i-1 })
		}
		if at >= 0 && !r.conditions[at].negated {
			r.conditions[at].negated, r.chunks[i].used = true, true
		}
	}
}

// joinAlternatives makes one condition of "by Ada or Bob" and of "in 2023 and 2024",
// and carries a negation on through "no brand or price".
func (r *reading) joinAlternatives() {
	for i := 1; i < len(r.conditions); i++ {
		a, b := &r.conditions[i-1], &r.conditions[i]
		link := r.next(a.last, filler, noun)
		if link > b.last {
			link = r.next(a.last, filler)
		}
		isOr, isAnd := r.free(link, or), r.is(link, and)
		repeatsVerb := slices.ContainsFunc(r.chunks[min(link, b.last):b.last], func(c chunk) bool { return c.role == be || c.role == has })
		continuesList := isAnd && !repeatsVerb && r.tokens[r.chunks[link].from].word == "and" && (a.column == b.column || b.label == "")
		switch {
		case a.negated && !b.negated && (isOr || continuesList):
			b.negated, r.chunks[link].used = true, true
		case a.column != b.column || a.negated || b.negated || a.label == "":
		case a.terms != nil && b.terms != nil && (isOr || a.column == nil || !a.column.several || !isAnd):
			a.terms, a.label = slices.Concat(a.terms, b.terms), a.label+" or "+b.label
			r.merge(i, link, isAnd)
			i--
		case a.test != nil && b.test != nil && (isOr || a.span.isApartFrom(b.span)):
			left, right := a.test, b.test
			a.test, a.label = func(v string) string { return "(" + left(v) + " || " + right(v) + ")" }, a.label+" or "+b.label
			r.merge(i, link, isAnd)
			i--
		case isAnd && !r.is(r.head, subject):
			r.obstacle = ambiguousAnd
		}
	}
}

const ambiguousAnd = `"And" could mean either of the two, or both.`

// merge drops the ith condition, which the one before has taken in.
func (r *reading) merge(i, link int, isAnd bool) {
	if isAnd && (!r.is(r.head, subject) || strings.Contains(r.key, "both")) {
		r.obstacle = ambiguousAnd
	}
	r.take(link, or)
	r.conditions[i-1].last = r.conditions[i].last
	r.conditions = slices.Delete(r.conditions, i, i+1)
}
