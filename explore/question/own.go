package question

import (
	"net/url"
	"slices"
	"strings"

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
		return Grade{Cause: NoText, Why: "The walk found nothing in the markup that answers this."}
	}
	onPage, states := q.Gold.Page == "", q.Gold.Expected == ""
	for _, step := range probe.Steps {
		entity := &v.Graph.Entities[step.Entity]
		onPage = onPage || v.isOn(entity, q.Gold.Page)
		states = states || holdsWords(entity.Name, q.Gold.Expected) ||
			slices.ContainsFunc(entity.Facts, func(f graph.Fact) bool { return holdsWords(f.Text, q.Gold.Expected) })
	}
	states = states || holdsWords(probe.Answer.Text, q.Gold.Expected)
	switch {
	case !onPage:
		return notFound(0, "The walk did not reach "+q.Gold.Page+".")
	case !states:
		return Grade{Cause: NoText, Why: "Nothing that the walk read says " + quoted(q.Gold.Expected) + "."}
	case q.Pinned && q.Gold.Expected != "" && !v.readOnTopic(probe, q.Gold.Expected):
		return Grade{Cause: NoText, Why: "The walk met " + quoted(q.Gold.Expected) + " only away from the question's subject."}
	}
	return Grade{Passed: true}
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
	if base, err := url.Parse(entity.URL); err == nil {
		if resolved, err := base.Parse(address); err == nil {
			address = resolved.String()
		}
	}
	page := v.Site.Index.Find(address)
	return graph.AddressKey(entity.URL) == graph.AddressKey(address) || page != graph.NoPage && page == v.Site.Index.Find(entity.URL)
}

// holdsWords reports whether a text has the expected words in a row, so that
// "40" is not found in "140".
func holdsWords(text, expected string) bool {
	join := func(text string) string { return " " + strings.Join(search.Words(text), " ") + " " }
	wanted := join(expected)
	return strings.TrimSpace(wanted) != "" && strings.Contains(join(text), wanted)
}
