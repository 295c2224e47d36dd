package diff

import (
	"slices"

	"kgaudit/explore"
	"kgaudit/explore/question"
	"kgaudit/explore/walk"
	"kgaudit/jsonld/graph"
	"kgaudit/metrics"
	"kgaudit/metrics/check"
)

// trials is the same questions walked on both sides. Its slices are parallel.
type trials struct {
	*pair
	// earlier holds the questions as put to the earlier site.
	earlier       []question.Question
	later         []carried
	before, after []explore.Outcome
}

// ask puts the earlier audit's questions to both sides, with any of the user's
// own that only the later audit had.
func ask(before, after *metrics.Result, pages *pairing, known *pair) *trials {
	t := &trials{pair: known}
	questions := slices.Clone(before.Questions)
	isOwn := func(q question.Question) bool { return q.Kind == question.Own }
	if own := slices.DeleteFunc(slices.Clone(after.Questions), func(q question.Question) bool { return !isOwn(q) }); len(own) > 0 {
		questions = append(slices.DeleteFunc(questions, isOwn), own...)
	}
	mover := newMover(before.Source.Origin, after.Source.Origin)
	// The user's question need not name a page, but its earlier answer came from one.
	answeredOn := map[string]string{}
	for _, probe := range before.Probes {
		if probe.Kind == question.Own && probe.Mode == walk.Guided && probe.Passed && len(probe.Evidence) > 0 {
			answeredOn[probe.ID] = mover.move(probe.Evidence[0].URL)
		}
	}
	var later []question.Question
	for _, q := range questions {
		q = mover.moveQuestion(q)
		c := pages.carry(q)
		if i := pages.before.find(answeredOn[q.ID]); i != graph.NoPage && pages.before.fates[i] == unknown {
			c.aside, c.why = question.NotChecked, answeredOn[q.ID]+" was not reached by the later crawl."
		}
		t.earlier, t.later, later = append(t.earlier, q), append(t.later, c), append(later, c.Question)
	}
	hops := before.Settings.Hops
	both(func() { t.before = known.before.Ask(t.earlier, walk.Guided, hops) }, func() { t.after = known.after.Ask(later, walk.Guided, hops) })
	return t
}

// sort files each question whose outcome turned, and sets aside those that
// editing turned, so it must run before the measures are taken.
func (t *trials) sort(lost, gained *ledger) Questions {
	var sorted Questions
	for i := range t.later {
		q, before, after := &t.later[i], &t.before[i], &t.after[i]
		asked := func(cause string) Asked {
			return Asked{
				ID: q.ID, Kind: q.Kind, Question: q.Text, Page: q.Gold.Page, Cause: cause,
				Before: metrics.NewProbe(t.pair.before.Graph, t.earlier[i], walk.Guided, before),
				After:  metrics.NewProbe(t.pair.after.Graph, q.Question, walk.Guided, after),
			}
		}
		cause := ""
		switch {
		case q.aside != "" || before.Passed == after.Passed:
		case before.Passed:
			cause = t.blame(i, trace{t.forward(), lost, t.earlier[i], before, after}, &sorted.Lost, asked)
		default:
			cause = t.blame(i, trace{t.backward(), gained, q.Question, after, before}, &sorted.Gained, asked)
		}
		if q.aside != "" {
			before.Grade, after.Grade = question.Grade{Cause: q.aside, Why: q.why}, question.Grade{Cause: q.aside, Why: q.why}
			sorted.SetAside = append(sorted.SetAside, Unasked{q.ID, q.Text, q.aside, q.why})
		} else if sorted.Paired++; q.Text != t.earlier[i].Text {
			sorted.Reworded++
		}
		if q.Pinned {
			sorted.Pinned = append(sorted.Pinned, asked(cause))
		}
	}
	return sorted
}

// blame files a question with the cause of its turn, or retires it if its pages
// were edited and their markup lost nothing that it needs.
func (t *trials) blame(i int, trace trace, list *[]Asked, asked func(cause string) Asked) string {
	q := &t.later[i]
	cause, firm := trace.cause()
	if q.edited && !firm {
		q.aside, q.why = question.Retired, "The text that it was made from has been edited."
		return ""
	}
	*list = append(*list, asked(cause))
	return cause
}

// Reason gives the question's cause, at the page of the answer that it had.
func (a Asked) Reason() Reason {
	page := a.Page
	if page == "" && len(a.Before.Evidence) > 0 {
		page = a.Before.Evidence[0].URL
	}
	return Reason{a.Cause, []check.Occurrence{{Page: page, Message: a.Question}}}
}
