package question

import (
	"slices"
	"strings"

	"kgaudit/explore/content"
	"kgaudit/explore/judge"
	"kgaudit/explore/search"
	"kgaudit/jsonld/graph"
)

// Mark is how an answer in a model's own words stands against the gold.
type Mark string

// The marks.
const (
	Correct Mark = "correct"
	// Wrong is also any answer to a question that the markup has no value for.
	Wrong    Mark = "wrong"
	Declined Mark = "declined"
	// NoGold is an answer to a question that has no expected answer.
	NoGold Mark = "no_gold"
)

// Quoted returns the names and descriptions that a question holds in curly quotes.
func Quoted(text string) []string {
	var found []string
	for _, part := range strings.Split(text, "“")[1:] {
		if name, _, closed := strings.Cut(part, "”"); closed {
			found = append(found, name)
		}
	}
	return found
}

// Mark compares a written answer with the gold. It never looks at the answer's evidence.
func (v *View) Mark(q Question, answer string) Mark {
	if judge.Declines(q.Text, answer) {
		return Declined
	}
	if _, missing := v.missingPage(q.Gold); missing && q.Kind != Own || q.Kind == Own && q.Gold.Expected == "" {
		return NoGold
	}
	// Repeating the question's own names earns nothing.
	for _, name := range Quoted(q.Text) {
		if !holdsWords(q.Gold.Expected, name) {
			answer = strings.ReplaceAll(answer, name, " ")
		}
	}
	matches := judge.States
	if q.Kind == Page {
		matches = sameGist
	}
	if slices.ContainsFunc(v.accepted(q), func(gold string) bool { return matches(answer, gold) }) {
		return Correct
	}
	return Wrong
}

// accepted lists the texts of which a correct answer gives one.
func (v *View) accepted(q Question) []string {
	const proseSize = 600
	texts := []string{q.Gold.Expected}
	page := v.Site.Index.Find(q.Gold.Page)
	switch subject := v.Subject(page); {
	case len(q.Gold.Route) > 0:
		if end := v.Subject(v.Site.Index.Find(q.Gold.Route[len(q.Gold.Route)-1].Page)); end != graph.None {
			texts = append(texts, v.Graph.Entities[end].Name)
		}
	case subject == graph.None:
	case q.Kind == Fact || q.Kind == Trap:
		for _, r := range v.routesOn(page, q.Gold.Property) {
			texts = append(texts, r.text)
		}
	case q.Kind == Page && q.Gold.Property == AboutSubject && v.describes(page, subject):
		for fact := range v.Graph.Entities[subject].Prose() {
			texts = append(texts, content.Clip(fact.Text, proseSize))
		}
	}
	return texts
}

// sameGist wants the two texts to share half the terms of the shorter, and three unless the gold has fewer.
func sameGist(answer, gold string) bool {
	distinct := func(text string) []string { return slices.Compact(slices.Sorted(slices.Values(search.Terms(text)))) }
	said, wanted := distinct(answer), distinct(gold)
	shared := 0
	for _, term := range said {
		if slices.Contains(wanted, term) {
			shared++
		}
	}
	return shared > 0 && shared >= min(3, len(wanted)) && 2*shared >= min(len(said), len(wanted))
}
