package tally

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"kgaudit/explore/ask/entities"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/sparql"
)

const (
	maxExamples = 5
	// maxListed is how many names the sentence of a list gives. Ties are never cut.
	maxListed = 25
)

// An answerer runs the queries of one plan. After an error they return no rows.
type answerer struct {
	*reading
	plan
	ctx    context.Context
	answer Answer
	err    error
}

func (r *reading) carryOut(ctx context.Context, p plan) (Answer, error) {
	a := &answerer{reading: r, plan: p, ctx: ctx}
	switch p.task {
	case counting:
		a.count()
	case grouping:
		a.group()
	case ranking, sorting:
		a.rank()
	case averaging:
		a.average()
	case comparing, sharing:
		a.compare()
	}
	if p.facet.column != nil && p.facet.column.name == entities.OwnType {
		r.notes = append(r.notes, "These are the types of entities. kgaudit query also gives those of offers, breadcrumbs and the like.")
	}
	a.answer.Note = strings.Join(slices.Compact(r.notes), " ")
	return a.answer, a.err
}

// run runs a query. The first one gives the answer, and a later one its examples.
func (a *answerer) run(text string) [][]rdf.Term {
	if a.answer.SPARQL == "" {
		a.answer.SPARQL = text
	}
	query, err := sparql.Parse(text)
	if a.err = cmp.Or(a.err, err); a.err != nil {
		return nil
	}
	result, err := query.Run(a.ctx, a.view.Store)
	if a.err = err; err != nil {
		return nil
	}
	return result.Rows
}

func amountOf(t rdf.Term) float64 {
	amount, _ := strconv.ParseFloat(t.Value, 64)
	return amount
}

// cite adds the first few things that meet the conditions to the evidence.
func (a *answerer) cite(cl *class, conditions []condition, limit int, extra ...string) {
	for _, row := range a.run(block("SELECT DISTINCT ?thing", a.pattern(cl, conditions, extra...), "LIMIT "+strconv.Itoa(limit))) {
		a.citeTerm(row[0], conditions)
	}
}

func (a *answerer) citeTerm(thing rdf.Term, conditions []condition) {
	id := a.view.Lookup(thing)
	example := Example{Entity: a.view.Entity(id)}
	if strings.HasPrefix(thing.Value, entities.Page) {
		example.Page = a.site.Snapshot.Pages[a.view.Document(id)]
	} else if example.Entity == graph.None {
		return
	}
	for _, c := range append(slices.Clip(conditions), condition{column: a.facet.column}) {
		if c.column != nil {
			for _, route := range c.column.routes {
				example.Paths = append(example.Paths, strings.Join(route, "."))
			}
		}
	}
	a.answer.Examples = append(a.answer.Examples, example)
}

// name labels a value, or gives a page's address.
func (a *answerer) name(t rdf.Term) string {
	if t.Kind == rdf.IRI && strings.HasPrefix(t.Value, entities.Page) {
		return a.site.Snapshot.Pages[a.view.Document(a.view.Lookup(t))].URL
	}
	return a.label(t)
}

func (a *answerer) count() {
	pattern := a.pattern(a.class, a.conditions)
	var names []string
	n := 0
	if a.form == asList {
		for _, row := range a.run(block("SELECT DISTINCT ?thing", pattern, "")) {
			if names = append(names, a.name(row[0])); len(names) <= maxListed {
				a.citeTerm(row[0], a.conditions)
			}
		}
		n = len(names)
	} else if rows := a.run(countQuery("?count", pattern)); len(rows) > 0 {
		if n = int(amountOf(rows[0][0])); n > 0 {
			a.cite(a.class, a.conditions, maxExamples)
		}
	}
	a.say(n, a.class.describe(n, a.conditions), names)
	if a.class.members == 0 {
		a.notes = append(a.notes, "Nothing in the markup has that type, whatever the pages show.")
	} else if len(a.conditions) > 0 && a.class.name != "Thing" {
		a.notes = append(a.notes, fmt.Sprintf("The site has %d %s in all.", a.class.members, a.class.noun(a.class.members)))
	}
	if a.class.bare > 0 && slices.ContainsFunc(a.conditions, func(c condition) bool { return c.negated && c.column != nil && c.column.name != entities.Markup }) {
		a.notes = append(a.notes, fmt.Sprintf("A page counts by its main entity. Pages with none, which so lack everything: %d.", a.class.bare))
	}
}

// say gives a count, or the names that were counted, in the form that was asked for.
func (a *answerer) say(n int, what string, names []string) {
	a.answer.Text = strconv.Itoa(n) + " " + what
	switch a.form {
	case asNumber:
		a.answer.Values = []string{strconv.Itoa(n)}
	case asYesNo:
		a.sayWhether(n > 0)
	default:
		if a.answer.Values = names; n > maxListed {
			a.answer.Text += ": " + strings.Join(names[:maxListed], "; ") + fmt.Sprintf("; and %d more, which --json lists", n-maxListed)
		} else if n > 0 {
			a.answer.Text += ": " + strings.Join(names, "; ")
		}
	}
	a.answer.Text += "."
}

func (a *answerer) sayWhether(yes bool) {
	if a.answer.Values, a.answer.Text = []string{"no"}, "No: "+a.answer.Text; yes {
		a.answer.Values, a.answer.Text = []string{"yes"}, "Yes"+strings.TrimPrefix(a.answer.Text, "No")
	}
}

// A row is a value or a thing, with its count or amount.
type row struct {
	term        rdf.Term
	name, score string
}

// rows runs a query, and orders equal scores by name.
func (a *answerer) rows(query string) []row {
	result := a.run(query)
	rows := make([]row, len(result))
	for i, cells := range result {
		rows[i] = row{cells[0], a.name(cells[0]), cells[1].Value}
	}
	for rest := rows; len(rest) > 0; {
		tied := tiedFirst(rest)
		slices.SortStableFunc(tied, func(x, y row) int { return cmp.Compare(x.name, y.name) })
		rest = rest[len(tied):]
	}
	return rows
}

func tiedFirst(rows []row) []row {
	if end := slices.IndexFunc(rows, func(r row) bool { return r.score != rows[0].score }); end >= 0 {
		return rows[:end]
	}
	return rows
}

func (a *answerer) group() {
	f := a.facet
	// A brand that is described but on no product is still one of the site's brands.
	zeros := a.limit != nil && a.limit.admitsZero() || a.limit == nil && a.class.name == "Thing" && len(a.conditions) == 0 && a.form != asTable
	rows := a.rows(a.groupQuery(f, zeros, "DESC"))
	if f.dateLength > 0 {
		slices.SortFunc(rows, func(x, y row) int { return cmp.Compare(x.name, y.name) })
	}
	names := make([]string, len(rows))
	for i, r := range rows {
		if names[i] = r.name; a.form == asTable {
			names[i] += ": " + r.score
		}
	}
	n, things := len(rows), a.class.describe(2, a.conditions)
	switch {
	case f.flipped:
		a.say(n, a.class.describe(n, a.conditions)+" with "+a.limit.String()+" "+inflect(int(a.limit.low), f.noun), names)
	case a.limit != nil:
		a.say(n, inflect(n, f.noun)+" with "+a.limit.String()+" "+a.class.describe(int(a.limit.low), a.conditions), names)
	case a.form == asList && n > 0 && slices.ContainsFunc(a.conditions, func(c condition) bool { return c.column == nil }):
		a.answer.Values, a.answer.Text = names, strings.Join(names, "; ")+" ("+f.column.title()+" of "+a.class.describe(1, a.conditions)+")."
	case a.class.name == "Thing" && len(a.conditions) == 0:
		a.say(n, inflect(n, f.noun), names)
	default:
		a.say(n, inflect(n, f.noun)+" among "+things, names)
	}
	a.citeRows(rows)
}

// citeRows cites the entities among the rows, and the things that have the first value.
func (a *answerer) citeRows(rows []row) {
	for _, r := range rows[:min(len(rows), maxExamples)] {
		a.citeTerm(r.term, a.conditions)
	}
	if len(rows) == 0 || rows[0].score == "0" || a.facet.flipped || a.task == sorting {
		return
	}
	first := condition{column: a.facet.column, terms: []rdf.Term{rows[0].term}, label: rows[0].name}
	if a.facet.dateLength > 0 {
		first.terms, first.test = nil, span{rows[0].name, following(rows[0].name)}.test
	}
	a.cite(a.class, append(slices.Clip(a.conditions), first), max(maxExamples-len(a.answer.Examples), 1))
}

func (a *answerer) rank() {
	f, order, extreme := a.facet, "ASC", "MIN"
	degree, ofAmount, ofDate := "fewest", "lowest", "earliest"
	if a.descending {
		order, extreme = "DESC", "MAX"
		degree, ofAmount, ofDate = "most", "highest", "latest"
	}
	query, unit := "", a.class.describe(2, a.conditions)
	if a.task == sorting {
		triple, rest := a.facetLines("?thing", f)
		query = block("SELECT ?thing ("+extreme+"(?value) AS ?amount)", append(a.pattern(a.class, a.conditions, triple), rest...), "GROUP BY ?thing ORDER BY "+order+"(?amount)")
		degree, unit = ofAmount, f.noun+" among "+unit
		if f.column.kind == entities.Date {
			degree = ofDate
		}
	} else if query = a.groupQuery(f, !a.descending, order); f.flipped {
		unit = plural(f.noun) + " among " + unit
	}
	rows := a.rows(query)
	chosen := tiedFirst(rows)
	for place, rest := 1, rows; place < a.place; place++ {
		rest = rest[len(chosen):]
		chosen = tiedFirst(rest)
	}
	for a.top > len(chosen) && len(chosen) < len(rows) && a.place == 1 {
		chosen = rows[:len(chosen)+len(tiedFirst(rows[len(chosen):]))]
	}
	if a.place > 1 {
		degree = []string{"second", "third", "fourth", "fifth"}[a.place-2] + " " + degree
	}
	if len(chosen) == 0 {
		a.answer.Text = "None has the " + degree + " " + unit + ": too few match."
		return
	}
	var names, scored []string
	for _, r := range chosen {
		names, scored = append(names, r.name), append(scored, r.name+" ("+r.score+")")
	}
	a.answer.Values, a.answer.Text = names, strings.Join(scored, "; ")+": the "+degree+" "+unit+"."
	if a.form == asNumber {
		a.answer.Values = []string{chosen[0].score}
	}
	if len(chosen) > 1 && a.top == 0 {
		a.notes = append(a.notes, fmt.Sprintf("These %d tie.", len(chosen)))
	}
	if ahead := len(tiedFirst(rows)); a.place > 1 && ahead > 1 {
		a.notes = append(a.notes, fmt.Sprintf("%d tie for first place, which counts as one place.", ahead))
	}
	a.citeRows(chosen)
}

func (a *answerer) average() {
	triple, rest := a.facetLines("?thing", a.facet)
	// Each thing weighs the same, however many values it has.
	each := block("SELECT ?thing (AVG(?value) AS ?own)", append(a.pattern(a.class, a.conditions, triple), rest...), "GROUP BY ?thing")
	for _, cells := range a.run(block("SELECT (AVG(?own) AS ?average) (COUNT(*) AS ?count)", []string{each}, "")) {
		n, mean := int(amountOf(cells[1])), formatNumber(math.Round(100*amountOf(cells[0]))/100)
		if a.answer.Text = fmt.Sprintf("There are no %s that state it.", a.class.describe(0, a.conditions)); n > 0 {
			unit := map[entities.Kind]string{entities.Minutes: " minutes"}[a.facet.column.kind]
			a.answer.Values = []string{mean}
			a.answer.Text = fmt.Sprintf("%s%s: the average %s of the %d %s that state it.", mean, unit, a.facet.noun, n, a.class.describe(n, a.conditions))
		}
	}
	a.cite(a.class, a.conditions, maxExamples, triple)
}

func (a *answerer) compare() {
	one, other := a.sides[0], a.sides[1]
	rows := a.run(block("SELECT ?first ?second", []string{
		block("", []string{countQuery("?first", a.pattern(one.class, one.conditions))}, ""),
		block("", []string{countQuery("?second", a.pattern(other.class, other.conditions))}, ""),
	}, ""))
	if len(rows) == 0 {
		return
	}
	m, n := int(amountOf(rows[0][0])), int(amountOf(rows[0][1]))
	first, second := strconv.Itoa(m)+" "+one.class.describe(m, one.conditions), strconv.Itoa(n)+" "+other.class.describe(n, other.conditions)
	lead := m - n
	if a.answer.Text = first + ", against " + second + "."; a.asks == less {
		lead = -lead
	}
	switch {
	case a.task == sharing && n == 0:
		a.answer.Text = "There are " + second + "."
	case a.task == sharing && a.form == asYesNo:
		a.answer.Text = first + ", of " + second + "."
		a.sayWhether(m == n)
	case a.task == sharing:
		a.answer.Values = []string{formatNumber(math.Round(1000*float64(m)/float64(n))/10) + "%"}
		a.answer.Text = a.answer.Values[0] + ": " + first + ", of " + second + "."
	case a.form == asYesNo:
		a.sayWhether(a.asks == same && lead == 0 || a.asks != same && lead > 0)
	case a.form == asNumber:
		a.answer.Values, a.answer.Text = []string{strconv.Itoa(lead)}, strconv.Itoa(lead)+": "+a.answer.Text
	case lead == 0:
		a.answer.Values, a.answer.Text = []string{one.label, other.label}, "They tie: "+a.answer.Text
	default:
		winner := other.label
		if lead > 0 {
			winner = one.label
		}
		a.answer.Values, a.answer.Text = []string{winner}, winner+": "+a.answer.Text
	}
	a.cite(one.class, one.conditions, maxExamples/2)
	if a.task == comparing {
		a.cite(other.class, other.conditions, maxExamples/2)
	}
}
