package tally

import (
	"strconv"
	"strings"

	"kgaudit/explore/ask/entities"
	"kgaudit/jsonld/inert"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/vocab"
)

// pattern writes the lines that bind ?thing to each member of a class that meets the conditions.
func (c *Counter) pattern(cl *class, conditions []condition, extra ...string) []string {
	var tables, filters []string
	triples := append([]string{"?thing a " + term(cl.name) + " ."}, extra...)
	for i, cond := range conditions {
		variable := "?v" + strconv.Itoa(i+1)
		var table, triple, filter, comment string
		if len(cond.terms) > 0 && cond.terms[0].Kind == rdf.IRI {
			comment = " # " + inert.Line(cond.label)
		}
		switch {
		case cond.column == nil:
			table = "VALUES ?thing { " + terms(cond.terms) + " }"
		case len(cond.terms) == 1:
			variable = terms(cond.terms)
		case len(cond.terms) > 1:
			table = "VALUES " + variable + " { " + terms(cond.terms) + " }"
		case cond.test != nil:
			filter = "FILTER(" + cond.test(variable) + ")"
		}
		if cond.column != nil {
			triple = cl.triple("?thing", cond.column, variable)
		}
		if cond.negated {
			filters = append(filters, "FILTER NOT EXISTS { "+strings.TrimSpace(table+" "+triple+" "+filter)+" }"+comment)
			continue
		}
		if table != "" {
			tables, comment = append(tables, table+comment), ""
		}
		if triple != "" {
			triples = append(triples, triple+comment)
		}
		if filter != "" {
			filters = append(filters, filter)
		}
	}
	return append(append(tables, triples...), filters...)
}

// triple writes that a thing has an object in a column.
func (cl *class) triple(thing string, col *column, object string) string {
	var path strings.Builder
	for i, route := range col.routes {
		if i > 0 {
			path.WriteByte('|')
		}
		if cl.name == entities.Page && col.name != entities.Markup {
			path.WriteString(term(entities.Subject) + "/")
		}
		for j, property := range route {
			if j > 0 {
				path.WriteByte('/')
			}
			path.WriteString(term(property))
		}
	}
	return thing + " " + path.String() + " " + object + " ."
}

// term writes a type or a property.
func term(name string) string {
	if vocab.IsTerm(name) {
		return "schema:" + name
	}
	return rdf.NewIRI(entities.IRI(name)).String()
}

func terms(list []rdf.Term) string {
	texts := make([]string, len(list))
	for i, t := range list {
		texts[i] = t.String()
	}
	return strings.Join(texts, " ")
}

// block writes lines between braces.
func block(opening string, lines []string, closing string) string {
	return strings.TrimSpace(opening + " {\n  " + strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\n  ") + "\n} " + closing)
}

func countQuery(variable string, pattern []string) string {
	return block("SELECT (COUNT(DISTINCT ?thing) AS "+variable+")", pattern, "")
}

// facetLines writes the lines that bind ?value to a thing's values of a facet.
func (r *reading) facetLines(thing string, f facet) (triple string, rest []string) {
	if f.dateLength > 0 && (f.dateLength < dayLength || f.column.shortestDate < dayLength) {
		length := strconv.Itoa(f.dateLength)
		return r.class.triple(thing, f.column, "?date"), []string{"FILTER(STRLEN(?date) >= " + length + ")", "BIND(SUBSTR(?date, 1, " + length + ") AS ?value)"}
	}
	if f.column.nested {
		rest = append(rest, "FILTER(!isBlank(?value))")
	}
	if f.column.kind != entities.Text && f.column.shortestDate == 0 {
		rest = append(rest, "FILTER(DATATYPE(?value) != "+term(vocab.Short(entities.Unreadable))+")")
	}
	// A brand is often published as an organisation, but "which person" means people only.
	if f.typeName != "" && r.english.senses[keyOf(f.noun)].paths == nil && len(r.instances(f.typeName)) > 0 {
		rest = append(rest, "FILTER(isLiteral(?value) || EXISTS { ?value a "+term(f.typeName)+" })")
	}
	return r.class.triple(thing, f.column, "?value"), rest
}

// groupQuery counts the things of each value or, flipped, the values of each thing.
// With zeros, those that have none are in the result too.
func (r *reading) groupQuery(f facet, zeros bool, order string) string {
	triple, rest := r.facetLines("?thing", f)
	lines := append(r.pattern(r.class, r.conditions, triple), rest...)
	group, counted := "?value", "?thing"
	var others []string
	switch {
	case f.flipped:
		group, counted = counted, group
		others = []string{block("UNION", r.pattern(r.class, r.conditions), "")}
	case len(r.conditions) > 0:
		triple, rest := r.facetLines("?other", f)
		others = []string{block("UNION", append([]string{"?other a " + term(r.class.name) + " .", triple}, rest...), "")}
	}
	if f.typeName != "" && !f.flipped && len(r.instances(f.typeName)) > 0 {
		others = append(others, "UNION { ?value a "+term(f.typeName)+" }")
	}
	if zeros && len(others) > 0 {
		lines = append([]string{block("", lines, "")}, others...)
	}
	closing := "GROUP BY " + group
	if r.limit != nil {
		closing += " HAVING(" + r.limit.test("COUNT(DISTINCT "+counted+")") + ")"
	}
	return block("SELECT "+group+" (COUNT(DISTINCT "+counted+") AS ?count)", lines, closing+" ORDER BY "+order+"(?count)")
}

// title names a column in words.
func (col *column) title() string {
	route := col.routes[0]
	if !strings.Contains(col.name, ".") || len(route) == 1 {
		return strings.TrimPrefix(strings.TrimPrefix(words(col.name), "in "), "serves ")
	}
	return words(route[len(route)-1]) + " (" + col.name + ")"
}

// noun names n things of the class.
func (cl *class) noun(n int) string {
	name := words(cl.name)
	if cl.name == "Thing" {
		name = "entity"
	}
	return inflect(n, name)
}

func inflect(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return plural(noun)
}

// String says what the condition demands.
func (c condition) String() string {
	switch {
	case c.column == nil && c.negated:
		return "other than " + c.label
	case c.column == nil:
		return "named " + c.label
	case c.negated:
		return strings.TrimSpace("without " + c.column.title() + " " + strings.TrimSpace(c.relation+" "+c.label))
	}
	return strings.TrimSpace("with " + c.column.title() + " " + strings.TrimSpace(c.relation+" "+c.label))
}

// describe names n things that meet the conditions.
func (cl *class) describe(n int, conditions []condition) string {
	var text strings.Builder
	text.WriteString(cl.noun(n))
	for i, c := range conditions {
		if i > 0 {
			text.WriteString(" and")
		}
		text.WriteString(" " + c.String())
	}
	return text.String()
}
