package tally

import (
	"slices"
	"strings"

	"kgaudit/explore/ask/entities"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/rdf"
)

// A task is what a question wants done with the things that meet its conditions.
type task uint8

const (
	// counting counts or lists the things.
	counting task = iota
	// grouping counts or lists the values of the facet.
	grouping
	// ranking finds the values of the facet with the most or fewest things.
	ranking
	// sorting finds the things with the highest or lowest value of the facet.
	sorting
	averaging
	comparing
	sharing
)

// A form is the shape of the answer.
type form uint8

const (
	asNumber form = iota
	asList
	asYesNo
	// asTable gives every value with its count.
	asTable
)

// A plan is an understood question.
type plan struct {
	task  task
	form  form
	facet facet
	// descending, place and top say which end of a ranking is wanted, and which place or how many.
	descending bool
	place, top int
	// sides holds what is compared, and asks whether the first should be more, less or the same.
	sides []side
	asks  role
}

// A facet is what things are grouped by.
type facet struct {
	column *column
	// noun is what to call a value, and typeName is the type that the noun names, if any.
	noun, typeName string
	// dateLength cuts a date to its year or month.
	dateLength int
	// flipped groups the values by their things instead.
	flipped bool
}

type side struct {
	class      *class
	conditions []condition
	label      string
}

// understand reads the whole question. It is understood if nothing is missed.
func (r *reading) understand() (p plan) {
	r.cut()
	r.findHead()
	if at := r.find(thanAny); at >= 0 && r.find(more, less) >= 0 {
		degree := &r.chunks[r.find(more, less)]
		degree.role = map[role]role{more: most, less: least}[degree.role]
		r.take(r.next(at, filler), noun)
		r.chunks[at].used = true
	}
	r.readConditions()
	r.readNone()
	wantsNumber := r.find(howMany) >= 0 || r.find(count) >= 0 && (r.find(count) < r.head || r.find(which, who) < 0)
	switch {
	case r.is(0, be) && !wantsNumber || r.is(0, has) && r.tokens[0].word != "with":
		p.form = asYesNo
	case !wantsNumber:
		p.form = asList
	}
	switch {
	case r.find(more, less, same, versus, compare, over) >= 0 || r.find(most, least) >= 0 && r.find(or, between) >= 0 && r.contrast() > 0:
		r.planComparison(&p)
		return p
	case r.find(most, least, ordinal) >= 0:
		r.planRanking(&p)
	case r.take(r.find(average), average):
		p.task, p.facet = averaging, r.amountFacet(func(col *column) bool { return col.isNumber() })
	default:
		r.planCount(&p)
	}
	r.readPresence()
	r.readNegations()
	r.joinAlternatives()
	if r.asksForDateSortedBy(&p) {
		r.chunks[0].used, p.form = true, asNumber
	}
	if p.task == counting && r.limit == nil {
		r.planShare(&p)
	}
	if p.task != counting && p.task != sharing && p.facet.column == nil || r.limit != nil && p.task != grouping {
		r.refuse("It does not say what to count them by.")
	}
	return p
}

func (r *reading) refuse(why string) {
	if r.obstacle == "" && len(r.missed()) == 0 {
		r.obstacle = why
	}
}

// findHead finds the noun that the question asks for: "authors" in "how many article authors".
func (r *reading) findHead() {
	// "Name the author" uses "name" as a verb.
	if r.is(0, noun) && r.tokens[0].word == "name" {
		r.chunks[0].role = which
	}
	start := r.find(howMany)
	for i := 0; start < 0 && i < len(r.chunks); i++ {
		// After a noun, "which" and "who" start a clause about it.
		if r.is(i, which, who) && (!r.is(i-1, subject, noun) || r.parted(i-1, i)) {
			start = i
		}
	}
	if start < 0 && r.is(r.next(r.find(count), filler, of, all), subject, noun, otherType) {
		start = r.find(count)
	}
	r.head = r.next(start, filler, be, of, all, count, which, most, least, ordinal, common, rare, number, share, average, times, each, to)
	if r.is(start, who) && !r.is(start+1, be) {
		r.head = start
		return
	}
	if r.is(r.head, value) {
		r.head = r.next(r.head, value, filler, or, and)
	}
	if r.is(r.head, subject) && r.is(r.head+1, noun) && !r.parted(r.head, r.head+1) && r.chunks[r.head+1].implies == "" &&
		!strings.HasSuffix(r.tokens[r.chunks[r.head].to-1].word, "s") {
		r.head++
	}
	if !r.is(r.head, subject, noun, otherType, period) || r.is(r.head+1, value) && r.is(r.head, noun) && start < 0 {
		r.head = r.find(subject)
	}
}

// asksForDateSortedBy holds for "When was the last post published?", unless a verb names another date.
func (r *reading) asksForDateSortedBy(p *plan) bool {
	sortsByDate := p.task == sorting && p.facet.column != nil && p.facet.column.kind == entities.Date
	namesAnother := func(c chunk) bool { return c.role == verb && !slices.Contains(c.columns, p.facet.column) }
	return sortsByDate && p.top == 0 && r.tokens[0].word == "when" && !slices.ContainsFunc(r.chunks, namesAnother)
}

// readNone reads "authors with no articles" and "authors who did not write" as a limit of zero.
func (r *reading) readNone() {
	at := r.find(not)
	subjectBetween := r.find(subject) >= 0 && r.head < r.find(subject) && r.find(subject) < at
	if !r.is(r.head, noun, otherType, who) || at < r.head || r.find(most, least, ordinal) >= 0 || subjectBetween {
		return
	}
	if r.limit == nil && r.is(r.next(at, filler, has), subject, verb) {
		r.limit, r.chunks[at].used = &limit{operator: "="}, true
	} else {
		r.chunks[at].role = unknown
	}
}

func (r *reading) planCount(p *plan) {
	if r.limit != nil && r.limit.column != nil {
		p.task, p.facet = grouping, facet{column: r.limit.column, noun: r.limit.column.title(), flipped: true}
		return
	}
	// "articles per author", "articles by year"
	for i := range r.chunks {
		at := r.next(i, filler, by, of, subject, count)
		if r.limit == nil && r.is(i, each, by) && r.free(at, noun, otherType, period) && (at != r.head || r.is(i, each)) {
			for r.take(r.find(each), each) {
				continue
			}
			p.task, p.form, p.facet = grouping, asTable, r.facetAt(at)
			return
		}
	}
	if r.limit != nil {
		r.take(r.find(each), each)
	}
	if r.is(r.head, noun, otherType, period, who) {
		p.task, p.facet = grouping, r.facetAt(r.head)
		if col := p.facet.column; col != nil && r.limit == nil && (col.isNumber() || col.name == "recipeYield" || col.name == "nutrition.calories") {
			// The markup states this amount, so it is read and not counted.
			if !slices.ContainsFunc(r.conditions, func(c condition) bool { return c.column == nil }) {
				r.refuse("That is an amount which each thing states for itself. Name one thing, or ask for the average.")
			}
			p.form = asList
		}
	}
}

// planShare reads "what percentage of" and "do all".
func (r *reading) planShare(p *plan) {
	every := p.form == asYesNo && r.is(1, all, each)
	if !r.take(r.find(share), share) && !every {
		return
	}
	if p.task = sharing; every {
		r.take(1, each)
	} else {
		p.form = asNumber
	}
	// What stands before the main verb narrows the whole: "of articles by Ada are about tea".
	verb := -1
	for i := r.find(subject) + 1; verb < 0 && i < len(r.chunks); i++ {
		if word := r.tokens[r.chunks[i].from].word; r.is(i, be, has) && word != "with" && r.tokens[max(r.chunks[i].from-1, 0)].word != "that" {
			verb = i
		}
	}
	whole := slices.DeleteFunc(slices.Clone(r.conditions), func(c condition) bool { return c.last > verb })
	if len(whole) == len(r.conditions) || verb < 0 && len(r.conditions) > 1 {
		r.refuse("It is not clear what is a share of what.")
	}
	p.sides = []side{{class: r.class, conditions: r.conditions}, {class: r.class, conditions: whole}}
}

func (r *reading) planRanking(p *plan) {
	p.task, p.place, p.descending = ranking, 1, true
	if at := r.find(ordinal); r.take(at, ordinal) {
		if p.place = int(r.chunks[at].amount); r.find(most, least, count, by) < 0 && !r.is(r.head, noun) {
			r.chunks[at].used = false
		}
	}
	degree := r.find(most, least)
	if r.take(degree, most, least) {
		p.descending = r.is(degree, most) != r.take(degree+1, rare)
		for _, at := range []int{degree + 1, degree - 1} {
			if r.take(at, number) {
				p.top = int(r.chunks[at].amount)
			}
		}
		// "Top author with the most articles" says it twice.
		r.take(r.find(r.chunks[degree].role), r.chunks[degree].role)
	}
	if p.form == asYesNo {
		r.refuse("Ask which one it is.")
	}
	object := r.next(degree, filler, count, of, number)
	switch {
	case r.is(r.head, subject) && r.free(object, noun) && r.is(r.previous(degree, filler, ordinal), has) && r.chunks[object].columns[0].kind == entities.Text:
		p.facet = r.facetAt(object)
		p.facet.flipped = true
	case r.find(common) < 0 && r.amountNear(degree) >= 0:
		if r.find(howMany) >= 0 || r.is(r.head, noun, who, otherType) && r.head != r.amountNear(degree) {
			r.obstacle = "Ask which thing it is first."
		}
		p.task, p.facet = sorting, r.amountFacet(func(col *column) bool { return col.kind != entities.Text })
	case r.is(r.head, noun, otherType, period, who):
		p.facet = r.facetAt(r.head)
		if r.find(howMany) >= 0 {
			r.refuse("Ask which ones they are.")
		}
	default:
		p.facet = r.facetAt(r.find(noun, otherType, period, where))
		if !r.is(r.head, subject) || r.find(howMany) >= 0 {
			break
		}
		// "Which product is most common in each category" ranks no categories.
		if r.is(r.previous(r.head, filler), which) {
			r.refuse("It does not say what to rank them by.")
		}
	}
	if r.find(howMany) < 0 {
		p.form = asList
	}
}

// label names a value.
func (c *Counter) label(term rdf.Term) string {
	if term.Kind == rdf.IRI {
		if e := c.view.Entity(c.view.Lookup(term)); e != graph.None {
			return c.site.Graph.Entities[e].Label()
		}
	}
	return strings.TrimPrefix(term.Value, rdf.Schema)
}
