package question

import (
	"net/url"
	"slices"
	"strings"

	"kgaudit/explore/content"
	"kgaudit/explore/search"
	"kgaudit/explore/walk"
	"kgaudit/jsonld/graph"
)

// gradeOwn wants the expected page and answer to have been reached. With
// neither given, a confident answer is all that can be asked for.
func (v *View) gradeOwn(q Question, probe *walk.Probe) Grade {
	if q.Gold.Page == "" && q.Gold.Expected == "" {
		if probe.Stop == walk.Answered {
			return Grade{Passed: true}
		}
		return v.unanswered(q, probe)
	}
	onPage, states := q.Gold.Page == "", q.Gold.Expected == ""
	for _, step := range probe.Steps {
		entity := &v.Graph.Entities[step.Entity]
		onPage = onPage || v.isOn(entity, q.Gold.Page)
		states = states || says(entity, q.Gold.Expected)
	}
	states = states || holdsWords(probe.Answer.Text, q.Gold.Expected)
	switch {
	case !onPage, !states && q.Gold.Page != "":
		return v.missedOnPage(q.Gold, states)
	case !states:
		return Grade{Cause: NoText, Why: "Nothing that the walk read says " + quoted(q.Gold.Expected) + "."}
	case q.Pinned && q.Gold.Expected != "" && !v.readOnTopic(probe, q.Gold.Expected):
		return Grade{Cause: NoText, Why: "The walk met " + quoted(q.Gold.Expected) + " only away from the question's subject."}
	}
	return Grade{Passed: true}
}

// unanswered says what is known of a question without an expected answer that
// the walk declined. Only a subject that the walk was sure of shows a gap.
func (v *View) unanswered(q Question, probe *walk.Probe) Grade {
	if probe.Stop == walk.NoSeed {
		return Grade{Cause: NoText, Why: "No name or text in the markup shares a word with this."}
	}
	if probe.Answer.Subject != graph.None && probe.Note != "" {
		why := "The walk took this to be about " + quoted(v.Graph.Entities[probe.Answer.Subject].Label()) + ". " + probe.Note
		if probe.Confidence > 0 {
			return notFound(0, why) // It read answers, and could not choose.
		}
		return Grade{Cause: NoText, Why: why}
	}
	terms := search.Terms(q.Text)
	for _, step := range probe.Steps {
		entity := &v.Graph.Entities[step.Entity]
		for fact := range entity.Prose() {
			held := search.Terms(entity.Name + "\n" + content.Clip(fact.Text, passageSize))
			// One word turns up in many a text that is not about it.
			if len(terms) > 1 && !slices.ContainsFunc(terms, func(term string) bool { return !slices.Contains(held, term) }) {
				return notFound(0, "The markup of "+quoted(entity.Label())+" has every word of this, but the walk could not tell whether it answers it.")
			}
		}
	}
	return Grade{Cause: NoText, Why: "The walk found no answer. It matches words, so it would miss markup that says this in other words."}
}

// passageSize is how many bytes of a text can be taken to be about one thing.
const passageSize = 600

// missedOnPage tells a page whose markup lacks what is expected from one that
// the walk failed to read.
func (v *View) missedOnPage(gold Gold, readElsewhere bool) Grade {
	page := graph.NoPage
	if len(v.Site.Pages) > 0 {
		page = v.Site.Index.Find(resolve(v.Site.Pages[0].URL, gold.Page))
	}
	subject := v.Subject(page)
	switch {
	case page != graph.NoPage && subject == graph.None:
		return v.noEntity(page, 0)
	case subject == graph.None || readElsewhere:
		return notFound(0, "The walk did not reach "+gold.Page+".")
	}
	holds := func(edge graph.Edge) bool {
		entity := &v.Graph.Entities[edge.To]
		return v.isOn(entity, gold.Page) && says(entity, gold.Expected)
	}
	if says(&v.Graph.Entities[subject], gold.Expected) || slices.ContainsFunc(v.Graph.Edges(subject), holds) {
		return notFound(0, "The markup of "+gold.Page+" says "+quoted(gold.Expected)+", but the walk did not reach it.")
	}
	return Grade{Cause: NoText, Why: "Neither what the walk read nor the markup for the subject of " + gold.Page + " says " + quoted(gold.Expected) + "."}
}

func says(entity *graph.Entity, expected string) bool {
	return holdsWords(entity.Name, expected) || slices.ContainsFunc(entity.Facts, func(f graph.Fact) bool { return holdsWords(f.Text, expected) })
}

// readOnTopic keeps a pinned answer from passing on a sibling's equal value.
func (v *View) readOnTopic(probe *walk.Probe, expected string) bool {
	if probe.Stop != walk.Answered {
		return false
	}
	return holdsWords(probe.Answer.Text, expected) ||
		slices.ContainsFunc(v.Graph.Entities[probe.Answer.Entity].Facts, func(f graph.Fact) bool { return holdsWords(f.Text, expected) })
}

// isOn accepts a path, such as /pricing, for the address.
func (v *View) isOn(entity *graph.Entity, address string) bool {
	address = resolve(entity.URL, address)
	page := v.Site.Index.Find(address)
	return graph.AddressKey(entity.URL) == graph.AddressKey(address) || page != graph.NoPage && page == v.Site.Index.Find(entity.URL)
}

func resolve(base, address string) string {
	if parsed, err := url.Parse(base); err == nil {
		if resolved, err := parsed.Parse(address); err == nil {
			return resolved.String()
		}
	}
	return address
}

// holdsWords reports whether a text has the expected words in a row, so that
// "40" is not found in "140".
func holdsWords(text, expected string) bool {
	join := func(text string) string { return " " + strings.Join(search.Words(text), " ") + " " }
	wanted := join(expected)
	return strings.TrimSpace(wanted) != "" && strings.Contains(join(text), wanted)
}
