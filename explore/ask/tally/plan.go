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

// amountNear returns the noun or verb for a number or date that a superlative applies to, or -1.
func (r *reading) amountNear(degree int) int {
	for _, at := range []int{degree - 1, r.next(degree, filler, count, of), r.previous(degree, filler, be)} {
		isAmount := r.free(at, noun, verb) && !r.chunks[at].sense.plain && r.chunks[at].columns[0].kind != entities.Text
		if isAmount && (at != r.head || r.chunks[at].columns[0].isNumber() || r.chunks[at].from == r.chunks[degree].from) {
			return at
		}
	}
	return -1
}

// amountFacet returns the first unused property that fits.
func (r *reading) amountFacet(fits func(*column) bool) facet {
	for i := range r.chunks {
		if col := firstOf(r.chunks[i].columns, fits); col != nil && r.free(i, noun, verb) && !r.chunks[i].sense.plain {
			if r.chunks[i].used = true; col.isNumber() {
				r.checkAmounts(col, i, i)
			} else if col.empty() {
				r.obstacle = r.noneHas(col)
			}
			return facet{column: col, noun: col.title()}
		}
	}
	return facet{}
}

// facetAt returns the facet that a chunk names, which has no column if there is none.
func (r *reading) facetAt(i int) facet {
	if i < 0 {
		return facet{}
	}
	c := &r.chunks[i]
	f := facet{noun: words(c.text), typeName: c.text}
	switch c.role {
	case period:
		f.column, f.dateLength, f.noun, f.typeName = r.dateColumn(i), int(c.amount), r.keyOf(c.to-1, c.to), ""
	case noun:
		f.column = c.columns[0]
		f.noun = strings.ToLower(r.said(i))
		if r.tokens[c.to-1].word != r.keyOf(c.to-1, c.to) && strings.HasSuffix(f.noun, "s") {
			f.noun = r.keyOf(c.from, c.to)
		}
		if f.column.kind == entities.Date {
			f.column, f.dateLength = r.dateColumn(i), dayLength
		}
	case where:
		f.column, f.noun = firstOf(r.class.among(strings.Fields(places)), r.countable), "place"
	default:
		if f.column = r.linkTo(c.text); c.role == who && f.column != nil {
			f.noun = f.column.title()
		}
	}
	if f.column == nil || !r.countable(f.column) {
		return facet{}
	}
	// A verb may say the same again: "which author wrote".
	for j := range r.chunks {
		if r.free(j, verb) && slices.Contains(r.chunks[j].columns, f.column) {
			r.chunks[j].used = true
		} else if r.free(j, verb) && c.role == noun && entities.TakesNames(f.column.name) && !r.chunks[j].sense.plain && r.chunks[j].columns[0].kind == entities.Text {
			// "Which author edited" asks about another property than the noun's.
			r.chunks[j].role = unknown
		}
	}
	c.used = true
	return f
}

// linkTo returns the column that "who", or a type such as "which person", stands for.
func (r *reading) linkTo(typeName string) *column {
	fits := func(col *column) bool {
		if typeName == "" {
			return col.kind == entities.Text && entities.TakesNames(col.routes[0][len(col.routes[0])-1])
		}
		for _, id := range col.values {
			if e := r.view.Entity(id); e != graph.None && r.isA(e, typeName) {
				return true
			}
		}
		return false
	}
	for i := range r.chunks {
		if c := r.chunks[i]; c.role == verb && !r.is(i+1, by, value) && (!c.used || c.sense.plain) {
			columns := c.columns
			if typeName == "" && r.isLoose(i) {
				// "Who published the most" asks for people, where the publisher is always the same.
				columns = slices.DeleteFunc(slices.Clone(columns), func(col *column) bool { return len(col.values) < 2 })
			}
			if col := firstOf(columns, fits); col != nil || !c.sense.plain {
				return col
			}
		}
	}
	if typeName == "" {
		return firstOf(r.class.among(strings.Fields(agents)), fits)
	}
	var fitting []string
	for name, col := range r.class.columns {
		if col.distance < linkDistance && r.class.name != "Thing" && fits(col) {
			fitting = append(fitting, name)
		}
	}
	if slices.Sort(fitting); len(fitting) > 1 {
		r.obstacle = "Say which link is meant: " + strings.Join(fitting, " or ") + "."
	}
	if len(fitting) != 1 {
		return nil
	}
	return r.class.columns[fitting[0]]
}

func (r *reading) isA(e graph.EntityID, typeName string) bool {
	entity := &r.site.Graph.Entities[e]
	return entity.IsA(typeName) || slices.Contains(entity.Types, typeName)
}

// countable reports whether a column's values can be told apart, and says why if not.
func (r *reading) countable(col *column) bool {
	switch {
	case col.empty():
		r.obstacle = r.noneHas(col)
	case col.nested && (len(col.values) == 0 || !entities.TakesNames(col.routes[0][len(col.routes[0])-1])):
		r.obstacle = "The audit treats " + plural(col.title()) + " as values of their owner and does not count them. Ask how many things have one, or use kgaudit query."
	default:
		return true
	}
	return false
}

func (r *reading) noneHas(col *column) string {
	return "No " + r.class.noun(1) + " in the markup has " + col.title() + "."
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
