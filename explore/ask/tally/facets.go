package tally

import (
	"slices"
	"strings"

	"kgaudit/explore/ask/entities"
	"kgaudit/jsonld/graph"
)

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
