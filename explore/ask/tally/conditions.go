package tally

import (
	"slices"
	"strings"

	"kgaudit/crawl/page"
	"kgaudit/explore/ask/entities"
	"kgaudit/jsonld/rdf"
)

// A condition is something that the counted things must meet. With no terms
// and no test, it is that they have a value in the column.
type condition struct {
	// column is nil if terms holds the things themselves.
	column *column
	terms  []rdf.Term
	// test returns a SPARQL expression on a variable.
	test    func(variable string) string
	negated bool
	// label names the value or the range, and relation joins it to the column's name.
	label, relation string
	// first and last are the chunks that state it.
	first, last int
	// span is the days of a condition on a date.
	span span
}

// readConditions finds the conditions that name a text, a number, a date or a value.
func (r *reading) readConditions() {
	r.markYears()
	for i := range r.chunks {
		r.readContains(i)
	}
	for i := range r.chunks {
		switch {
		case r.free(i, number):
			r.readNumber(i)
		case r.free(i, date):
			r.readDate(i)
		}
	}
	for i := range r.chunks {
		if r.free(i, value) {
			r.readValue(i)
		}
	}
	if r.class.name == entities.Page {
		r.readMarkup()
	}
}

// markupWords say nothing of an entity, which is markup, but a page may lack it.
var markupWords = []string{"structured data", "schema", "markup", "marked up", "json ld"}

// readMarkup reads "pages without structured data". In "pages with Product schema"
// or "with no markup for an author", the other words say it all.
func (r *reading) readMarkup() {
	for i := range r.chunks {
		c := &r.chunks[i]
		key, cue, after := r.keyOf(c.from, c.to), r.previous(i, filler), r.next(i, filler)
		isMarkup := c.role == filler && slices.Contains(markupWords, key) && r.is(cue, has, not, absent, be, subject, contains)
		isQualified := r.is(after, value, noun, otherType) || r.is(after, of, about, in) && r.next(after, filler) < len(r.chunks)
		if isMarkup && r.is(after, of) && r.is(r.next(after, filler), noun) {
			// "No markup for an author" is "no author".
			r.chunks[after].role = filler
		}
		if !isMarkup || isQualified {
			continue
		}
		cond := condition{column: emptyColumn(entities.Markup), first: i, last: i}
		if key == "json ld" {
			cond.terms, cond.label, cond.relation = []rdf.Term{rdf.NewString(string(page.JSONLD))}, "JSON-LD", "in"
		}
		r.take(cue, contains)
		c.role, c.used, c.columns = noun, true, []*column{cond.column}
		r.conditions = append(r.conditions, cond)
	}
}

// readContains reads `with "tea" in the title` and `whose title contains tea`.
func (r *reading) readContains(i int) {
	if !r.free(i, unknown, value) {
		return
	}
	last := i
	for r.is(last+1, unknown, value) {
		last++
	}
	isText := func(i int) bool {
		return r.free(i, noun) && slices.Contains([]string{"name", "headline", "description", "articleBody", "text", "url"}, r.chunks[i].columns[0].name)
	}
	cue := r.previous(i, filler)
	property := r.previous(cue, filler, be, not, contains)
	if after := r.next(last+1, filler); r.is(last+1, in) && isText(after) {
		property = after
	} else if !r.is(cue, contains) || !isText(property) {
		return
	}
	col := r.chunks[property].columns[0]
	if col.name == "headline" && r.class.columns["name"] != nil {
		col = r.class.columns["name"]
	}
	text := r.textOf(r.chunks[i].from, r.chunks[last].to)
	for j := i; j <= last; j++ {
		r.chunks[j].used = true
	}
	for r.chunks[property].used = true; r.take(cue, contains); {
		cue--
	}
	r.conditions = append(r.conditions, condition{
		column: col, label: `"` + text + `"`, relation: "containing", first: cue + 1, last: max(last, property),
		test: func(v string) string {
			return "CONTAINS(LCASE(" + v + "), " + rdf.NewString(strings.ToLower(text)).String() + ")"
		},
	})
}

// readValue decides which property a value belongs to.
func (r *reading) readValue(i int) {
	c := &r.chunks[i]
	col, first := r.columnFor(i)
	cond := condition{column: col, first: first, last: i, label: r.said(i)}
	if col == nil && r.is(r.previous(i, filler), by, about) {
		return
	}
	for _, h := range c.held {
		if h.column == col {
			cond.terms = append(cond.terms, r.class.terms.Term(h.id))
		}
	}
	// "Adams" is not "Adam" where the site has both.
	if exact := slices.DeleteFunc(slices.Clone(cond.terms), func(t rdf.Term) bool { return fold(r.label(t)) != fold(cond.label) }); len(exact) > 0 && !r.isState(c.held) {
		cond.terms = exact
	}
	if len(cond.terms) == 0 {
		for _, e := range c.named {
			if col != nil || r.class.name == "Thing" || r.site.Graph.Entities[e].IsA(r.class.name) {
				cond.terms = append(cond.terms, r.view.Term(r.view.ID(e)))
			}
		}
	}
	if len(cond.terms) == 0 && col != nil {
		cond.terms = []rdf.Term{r.class.terms.Term(c.held[0].id)}
	}
	if len(cond.terms) == 0 {
		return
	}
	if col == nil || col.name != "inLanguage" && !r.isState(c.held) {
		cond.label = r.label(cond.terms[0])
	}
	if len(cond.terms) > 1 && cond.terms[1].Kind == rdf.IRI {
		r.notes = append(r.notes, "The markup has several entities named "+cond.label+", and all were counted.")
	}
	c.used = true
	r.conditions = append(r.conditions, cond)
}

// columnFor returns a value's column and the first chunk that says so. A word
// that names the property outright holds even if nothing has the value there.
func (r *reading) columnFor(i int) (col *column, first int) {
	holds := func(col *column) bool {
		return slices.ContainsFunc(r.chunks[i].held, func(h holding) bool { return h.column == col })
	}
	holding := func(columns []*column) *column { return firstOf(columns, holds) }
	orFirst := func(columns []*column) *column {
		if col := holding(columns); col != nil {
			return col
		}
		return firstOf(columns, func(col *column) bool { return col.kind == entities.Text && len(col.values) > 0 })
	}
	claim := func(at int, col *column) (*column, int) {
		r.chunks[at].used = r.chunks[at].used || col != nil && at != r.head
		return col, min(at, i)
	}

	// "brand is Acme", "Acme as their brand"
	if at := r.previous(i, filler, be, not); r.free(at, noun) && at != r.head && !r.parted(at, at+1) {
		takesText := !r.isState(r.chunks[i].held) && r.chunks[at].columns[0].kind == entities.Text
		isQuantified := r.is(r.previous(at, filler), not, absent, most, least, common)
		if holding(r.chunks[at].columns) != nil || takesText && !isQuantified {
			return claim(at, orFirst(r.chunks[at].columns))
		}
	}
	cue := r.previous(i, filler)
	if at := r.next(i, filler, has); r.free(at, noun) && at != r.head && (!r.parted(i, at) && holding(r.chunks[at].columns) != nil || r.tokens[r.chunks[i].to].word == "as") {
		r.take(cue, under)
		return claim(at, orFirst(r.chunks[at].columns))
	}
	// The second of "by Ada or Bob" is read like the first.
	var sibling *column
	if n := len(r.conditions); n > 0 && r.conditions[n-1].terms != nil {
		sibling = r.conditions[n-1].column
	}
	joined := r.is(cue, or, and, than, versus, value)
	if sibling != nil && joined && (holds(sibling) || !r.is(cue, and, value)) {
		return sibling, i
	}
	// "written by Ada", "covering tea", "about tea"
	action := r.previous(i, filler, by, in, from, to, of, under, has)
	if r.is(cue, about) {
		return orFirst(r.class.among(strings.Fields(topics))), cue
	}
	if r.is(action, verb) && !r.parted(action, i) {
		col := holding(r.chunks[action].columns)
		if col == nil && (r.is(cue, by) && !r.isLoose(action) || !r.chunks[action].sense.plain && r.chunks[action].columns[0].kind == entities.Text) {
			return claim(action, orFirst(r.chunks[action].columns))
		}
		if col != nil {
			r.take(cue, under)
			return claim(action, col)
		}
	}
	// "did Ada write", "articles that Ada edited"
	if at := r.next(i, filler, be, has, not); r.is(at, verb) && !r.is(cue, by, in) && !r.parted(i, at) {
		if col := holding(r.chunks[at].columns); col != nil {
			return claim(at, col)
		}
		if r.is(cue, be, has) && !r.isLoose(at) && len(r.chunks[i].named) > 0 {
			if col := orFirst(r.chunks[at].columns); col != nil && entities.TakesNames(col.routes[0][0]) {
				return claim(at, col)
			}
		}
	}
	if r.is(cue, by) {
		return orFirst(r.class.among(strings.Fields(agents))), cue
	}
	if sibling != nil && holds(sibling) {
		r.take(cue, under)
		return sibling, i
	}
	return r.likeliestColumn(i, holding), i
}

// likeliestColumn places a value that no word beside it explains.
func (r *reading) likeliestColumn(i int, holding func([]*column) *column) *column {
	held, cue := r.chunks[i].held, r.previous(i, filler)
	if len(held) == 0 {
		return nil
	}
	r.take(cue, under)
	if held[0].column == held[len(held)-1].column {
		return held[0].column
	}
	for j := range r.chunks {
		if col := holding(r.chunks[j].columns); col != nil && r.free(j, noun, verb) && !r.is(cue, in) {
			return col
		}
	}
	likely := agents + " " + groups + " " + places + " " + topics
	if r.is(cue, in, under) {
		likely = places + " " + groups + " " + topics
		if r.tokens[r.chunks[cue].from].word == "on" {
			likely = topics
		}
	}
	if col := holding(r.class.among(strings.Fields(likely))); col != nil {
		return col
	}
	return held[0].column
}

// isLoose reports whether a verb may name any agent, as "published by" may name an author.
func (r *reading) isLoose(verb int) bool {
	s := r.chunks[verb].sense
	return s.plain && s.paths[0] != "author" && s.paths[0] != "organizer"
}

func firstOf(columns []*column, fits func(*column) bool) *column {
	if i := slices.IndexFunc(columns, fits); i >= 0 {
		return columns[i]
	}
	return nil
}

// readPresence reads the nouns and verbs that are left as "has one" or "has none".
func (r *reading) readPresence() {
	for i := range r.chunks {
		c := &r.chunks[i]
		if !r.free(i, noun, verb) || c.sense.plain {
			continue
		}
		col := c.columns[0]
		if c.role == noun && len(c.columns) > 1 && col.isNumber() && c.columns[1].name == "review" {
			// "No reviews" could mean none stated or none counted.
			continue
		}
		cond := condition{column: col, first: i, last: i}
		cue, end := r.previous(i, filler, which), r.next(i, filler, be)
		if r.is(cue, noun) && r.chunks[cue].columns[0].name == "name" && r.is(cue-1, not, be, has) {
			// "Do not name an author" uses "name" as a verb.
			r.conditions = slices.DeleteFunc(r.conditions, func(c condition) bool { return c.last == cue })
			cond.first, cue = cue, cue-1
		}
		followsPresence := len(r.conditions) > 0 && r.is(cue, or, and) && r.conditions[len(r.conditions)-1].last == r.previous(cue, filler)
		switch {
		case !r.is(cue, not, absent) && r.free(end, absent, not) && (r.is(end+1, filler) || end+1 == len(r.chunks) || r.is(end, absent) && !r.is(r.next(end, filler), noun)):
			cond.negated, r.chunks[end].used = true, true
		case r.is(cue, has, not, absent) || followsPresence || c.role == verb && !col.empty() || r.isBoolean(col):
		default:
			continue
		}
		if slices.Contains(leftOut, col.name) {
			r.obstacle = "The audit's entities do not keep " + col.name + " as it was published. Use kgaudit query."
			continue
		}
		if r.isBoolean(col) {
			cond.label = "true"
			for _, spelling := range []string{"true", "True", "yes", "Yes"} {
				cond.terms = append(cond.terms, rdf.NewString(spelling))
			}
		}
		c.used = true
		r.conditions = append(r.conditions, cond)
	}
}

func (r *reading) isBoolean(col *column) bool {
	for _, id := range col.values {
		if !slices.Contains([]string{"true", "false", "yes", "no"}, strings.ToLower(r.view.Term(id).Value)) {
			return false
		}
	}
	return len(col.values) > 0
}
