package judge

import (
	"cmp"
	"fmt"
	"slices"
)

// A field of up to so many words is a value with a label. A longer one is prose, which may speak of anything.
const longestValue = 6

// test checks that what a clause says is said of its owners, and under the property that it names.
func (t *topic) test(part clause, owners []*entity) string {
	reached := t.reach(part, owners, false)
	subject := "the subject"
	if len(owners) > 0 {
		subject = owners[0].name
	}
	for _, e := range part.named {
		if !reached[e] {
			return fmt.Sprintf("the evidence does not link %s to %s", subject, e.name)
		}
	}
	near := t.reach(part, owners, true)
	for _, f := range part.figures {
		reason := t.misplaced(part, f.text, subject, near, func(known *fact) bool { return known.gives(f) })
		if reason = cmp.Or(reason, t.wrongCurrency(f, near)); reason != "" {
			return reason
		}
	}
	// A packet is all that is known of its entity, so each clause must rest on it. Prose is judged more loosely.
	if !slices.ContainsFunc(t.k.entities, func(e *entity) bool { return e.packet && reached[e] }) {
		return ""
	}
	return t.unfounded(part, subject, reached)
}

// misplaced checks the facts that hold a value: one must be the subject's, under a label that fits the clause.
func (t *topic) misplaced(part clause, value, subject string, reached map[*entity]bool, holds func(*fact) bool) string {
	properties := t.properties(part)
	reason := ""
	for _, f := range t.k.facts {
		switch {
		case !holds(f):
		case f.owner != nil && !reached[f.owner]:
			reason = cmp.Or(reason, fmt.Sprintf("the evidence gives %s for %s, not for %s", value, f.owner.name, subject))
		case f.owner == nil || !f.owner.packet || f.label == nil || len(f.words) > longestValue || len(properties) == 0,
			slices.ContainsFunc(properties, func(term string) bool { return f.terms[term] }):
			return ""
		default:
			reason = fmt.Sprintf("the evidence gives %s for another property: %q", value, f.text())
		}
	}
	return reason
}

// properties are the terms that say what a clause gives the value of: its own or, for a bare value, the question's.
// There are none unless one of them is a property that the lexicon knows.
func (t *topic) properties(part clause) []string {
	var terms []string
	for _, i := range part.words {
		if w := part.claim.words[i]; !w.name {
			terms = append(terms, w.term)
		}
	}
	if last := len(part.claim.words) - 1; terms == nil && (last < 0 || part.claim.words[last].clause == 0) {
		for _, w := range t.question.words {
			if !w.name && w.asserts() {
				terms = append(terms, w.term)
			}
		}
	}
	if !slices.ContainsFunc(terms, func(term string) bool { return english().measures[term] }) {
		return nil
	}
	return terms
}

// wrongCurrency is for records, where the currency is a field apart from the price.
func (t *topic) wrongCurrency(f figure, reached map[*entity]bool) string {
	reason := ""
	for _, known := range t.k.facts {
		if !f.unit.money() || !reached[known.owner] {
			continue
		}
		for _, token := range known.tokens {
			if u := english().units[token.lower]; u == f.unit {
				return ""
			} else if u.money() {
				reason = "the evidence gives the currency as " + token.text
			}
		}
	}
	return reason
}

// unfounded asks of a clause that its values are the subject's, and that they are no fewer than its unknown words.
func (t *topic) unfounded(part clause, subject string, reached map[*entity]bool) string {
	founded := len(part.figures) + max(len(part.named)-1, 0)
	var unknown, fromQuestion []string
	for _, i := range part.words {
		w := part.claim.words[i]
		holds := func(f *fact) bool { return f.terms[w.term] }
		own := func(f *fact) bool { return holds(f) && (f.owner == nil || reached[f.owner]) }
		isValue := func(f *fact) bool {
			return holds(f) && len(f.words) <= longestValue && !slices.Contains(f.label, w.term)
		}
		// The question may call its subject by part of a longer title. Repeating that claims nothing.
		inTitle := func(f *fact) bool { return own(f) && f.owner != nil && len(f.label) == 0 }
		if w.name && (t.given()[w.term] || t.asked[w.term] && len(t.subjects) == 0 && slices.ContainsFunc(t.k.facts, inTitle)) {
			continue
		}
		at := slices.IndexFunc(t.k.facts, own)
		if w.name || at < 0 && slices.ContainsFunc(t.k.facts, isValue) {
			if reason := t.misplaced(part, w.text, subject, reached, holds); reason != "" {
				return reason
			}
		}
		switch {
		case at >= 0 && slices.Contains(t.k.facts[at].label, w.term):
		case at >= 0 || t.k.where[w.term] == nil && t.k.has(part.claim.statement, i):
			founded++
		case t.asked[w.term]:
			fromQuestion = append(fromQuestion, w.text)
		default:
			unknown = append(unknown, w.text)
		}
	}
	// A linked entity that the question did not name is a value too.
	for _, e := range part.named[:min(1, len(part.named))] {
		if len(t.subjects) > 0 && !slices.Contains(t.subjects, e) && e.name != subject {
			founded++
		}
	}
	if founded == 0 && !part.frames() {
		unknown = append(unknown, fromQuestion...)
	}
	if len(unknown) > founded {
		return notInEvidence(unknown...)
	}
	return ""
}
