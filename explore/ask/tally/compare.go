package tally

import "slices"

// contrast returns the index of the first condition after the word that parts
// two things to compare, or 0.
func (r *reading) contrast() int {
	slices.SortStableFunc(r.conditions, func(a, b condition) int { return a.last - b.last })
	for _, pivots := range [][]role{{than, over, versus}, {same}, {or}, {and, has, to, filler}} {
		for i := 1; i < len(r.conditions); i++ {
			a, b := r.conditions[i-1], r.conditions[i]
			gap := r.chunks[a.last+1 : max(b.last, a.last+1)]
			parts := slices.ContainsFunc(gap, func(c chunk) bool { return !c.used && slices.Contains(pivots, c.role) })
			if parts && (pivots[0] == than || slices.ContainsFunc(r.conditions[:i], func(c condition) bool { return c.column == b.column })) {
				return i
			}
		}
	}
	return 0
}

// planComparison reads "more A than B", "A or B: which has more" and their like.
func (r *reading) planComparison(p *plan) {
	p.task = comparing
	r.readPresence()
	r.readNegations()
	pivot := r.find(than, versus, over)
	if pivot < 0 {
		pivot = r.find(or)
	}
	split, object := r.contrast(), r.next(pivot, filler, be, count, of)
	switch {
	case pivot >= 0 && r.free(object, otherType) && len(r.conditions) == 0 && r.find(subject) >= 0:
		// "more articles than products"
		other := r.Counter.class(r.chunks[object].text)
		r.chunks[object].used, r.obstacle = true, r.uncounted(other.name)
		p.sides = []side{{class: r.class, label: r.class.noun(2)}, {class: other, label: other.noun(2)}}
	case split == 0 && len(r.conditions) > 0 && pivot > r.conditions[len(r.conditions)-1].last && r.take(object, not):
		// "more with a brand than without"
		opposite := r.conditions[len(r.conditions)-1]
		opposite.negated, opposite.last = !opposite.negated, object
		r.conditions = append(r.conditions, opposite)
		p.sides = r.sidesAt(len(r.conditions) - 1)
	case split > 0:
		p.sides = r.sidesAt(split)
	default:
		return
	}
	r.readDirection(p)
	// The property may be named once more: "A or B, which brand has more".
	for i := range r.chunks {
		c := &r.chunks[i]
		repeats := slices.ContainsFunc(r.conditions, func(cond condition) bool {
			return cond.label != "" && cond.column != nil && (slices.Contains(c.columns, cond.column) || c.role == period && cond.span != span{})
		})
		if r.free(i, noun, verb, period) && repeats || r.is(i, than, versus, compare, between) {
			c.used = true
		}
	}
	if r.limit != nil || r.is(r.next(r.find(more, less), filler), noun) && r.find(subject) < 0 && r.find(common) < 0 {
		r.refuse("It is not clear what is compared.")
	}
}

// sidesAt makes two sides of the conditions before and from the split. One that
// has no counterpart across the split holds for both.
func (r *reading) sidesAt(split int) []side {
	left, right := r.conditions[:split], r.conditions[split:]
	opposed := func(c condition, others []condition) bool {
		return slices.ContainsFunc(others, func(o condition) bool { return o.column == c.column })
	}
	anyOpposed := slices.ContainsFunc(left, func(c condition) bool { return opposed(c, right) })
	sides := []side{{class: r.class}, {class: r.class}}
	for i, c := range r.conditions {
		own, others := 0, right
		if i >= split {
			own, others = 1, left
		}
		if !opposed(c, others) && (anyOpposed || i != split-1 && i != split) {
			sides[1-own].conditions = append(sides[1-own].conditions, c)
		} else if sides[own].label == "" && c.terms != nil && !c.negated {
			sides[own].label = c.label
		} else if sides[own].label == "" {
			sides[own].label = c.String()
		} else {
			sides[own].label += ", " + c.String()
		}
		if i > 0 && i != split && c.terms != nil && r.conditions[i-1].column == c.column {
			r.obstacle = "Compare two at a time, or ask which has the most."
		}
		if c.column == nil {
			r.obstacle = "It compares two things by something that is not counted."
		}
		sides[own].conditions = append(sides[own].conditions, c)
	}
	for i := left[split-1].last; i < right[0].last; i++ {
		r.take(i, or)
	}
	return sides
}

// readDirection decides what is asked of the two counts.
func (r *reading) readDirection(p *plan) {
	var asked []role
	for i := range r.chunks {
		if r.take(i, more, most, over) {
			asked = append(asked, more)
		} else if r.take(i, less, least) {
			asked = append(asked, less)
		} else if r.take(i, same) {
			asked = append(asked, same)
		}
		if r.is(i, or) && len(asked) > 0 && r.is(r.next(i, filler, be, about), more, less, same) || r.is(i, orLess, orMore) && len(asked) > 0 {
			r.chunks[i].used, asked = true, append(asked, or)
		}
	}
	isChoice := len(asked) != 1 || r.find(than) < 0 && slices.ContainsFunc(r.chunks, func(c chunk) bool { return c.role == or })
	if p.asks = more; len(asked) == 1 {
		p.asks = asked[0]
	}
	switch {
	case isChoice:
		p.form = asList
	case r.is(r.find(howMany)+1, more, less) && r.find(howMany) >= 0:
		p.form = asNumber
	case r.find(which, who) >= 0 && r.find(than) >= 0 && r.is(r.head, noun, who, otherType) && !r.is(0, be):
		r.obstacle = "Compare two that you name, or ask for the count of each."
	case r.find(than) >= 0 || p.form == asYesNo || r.find(which, who) < 0:
		p.form = asYesNo
	default:
		p.form = asList
	}
}
