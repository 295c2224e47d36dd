package report

import (
	"fmt"
	"slices"

	"kgaudit/explore/question"
	"kgaudit/explore/walk"
	"kgaudit/metrics"
	"kgaudit/metrics/shape"
	"kgaudit/metrics/stats"
)

// measure is answerability, or one of the four measures that explain it.
type measure struct {
	ID, Name string
	Rate     *stats.Rate
	// Short finishes the phrase that the rate begins, and Meaning says what it means for this site.
	Short, Meaning string
	// IsMean marks a rate that is no count out of N.
	IsMean  bool
	Figures []figure
	Charts  []*chart
}

// figure is a labelled number, as printed.
type figure struct{ Label, Value string }

const (
	intervalNote = "Thin lines are 95% intervals."
	noEntities   = "Hubs aside, the markup describes no entities, so there is nothing to measure."
)

func newMeasures(r *metrics.Result) []measure {
	return []measure{answerability(r), connectivity(&r.Metrics), deadEnds(r), hopReach(&r.Metrics), overreach(r)}
}

func answerability(r *metrics.Result) measure {
	m := &r.Metrics
	out := measure{ID: "answerability", Name: "Answerability", Rate: m.Answerability, Short: "of questions are answered by the markup"}
	out.Meaning = "No question could be made, so there is nothing to measure."
	if m.Answerability != nil {
		out.Meaning = fmt.Sprintf("The walk reached the answer to %s of %s.", number(hits(m.Answerability)), plural(m.Answerability.N, "question"))
		out.Figures = []figure{{"95% interval", interval(m.Answerability)}, {"Hop budget", number(r.Settings.Hops)}}
	}
	causes := &chart{Title: "Why do questions go unanswered?"}
	for _, cause := range m.FailureCauses {
		causes.add(causeWords(question.Cause(cause.Label)), "", countBar(cause.Count).toned(poor))
	}
	if len(causes.Rows) > 0 {
		out.Charts = append(out.Charts, causes)
	}
	return out
}

func connectivity(m *metrics.Metrics) measure {
	out := measure{ID: "connectivity", Name: "Connectivity", Rate: m.Connectivity, Short: "of entities are in the largest group", Meaning: noEntities}
	if m.Connectivity == nil {
		return out
	}
	switch largest, all := hits(m.Connectivity), m.Connectivity.N; {
	case all == 1:
		out.Meaning = "Hubs aside, the markup describes one entity, so there is nothing to link it to."
	case largest == 1:
		out.Meaning = fmt.Sprintf("Hubs aside, none of the %s links to another. An agent has to find each one by search.", plural(all, "entity"))
	case largest == all:
		out.Meaning = fmt.Sprintf("Hubs aside, all %s form one group: links lead from any of them to any other.", plural(all, "entity"))
	default:
		out.Meaning = fmt.Sprintf("Hubs aside, the largest linked group holds %s entities. From there an agent can reach the remaining %s only by search or through a hub.",
			tally(m.Connectivity), number(all-largest))
	}
	out.Figures = []figure{{"Islands", number(m.Islands)}, {"Isolated entities", number(m.Isolated)}, {"Mean neighbours", fmt.Sprintf("%.1f", m.MeanDegree)}}
	groups := &chart{Title: "Where do the entities sit?", Max: float64(m.Connectivity.N)}
	inLargest := hits(m.Connectivity)
	if inLargest == 1 {
		inLargest = 0
	}
	groups.add("Largest group", "of two or more", countBar(inLargest))
	groups.add("On islands", "smaller groups", countBar(m.Connectivity.N-inLargest-m.Isolated).toned(fair))
	groups.add("Isolated", "on their own", countBar(m.Isolated).toned(poor))
	degrees := &chart{Title: "How many neighbours does an entity have?", Columns: true, Note: "Entities, by their number of neighbours other than hubs."}
	degrees.addCounts(m.Degrees)
	out.Charts = []*chart{groups, degrees}
	return out
}

func deadEnds(r *metrics.Result) measure {
	m := &r.Metrics
	out := measure{ID: "dead-ends", Name: "Dead ends", Rate: m.DeadEnds, Short: "of entities lead no further", Meaning: noEntities}
	if m.DeadEnds == nil {
		return out
	}
	out.Meaning = "A walk can go on from every entity."
	if stuck := hits(m.DeadEnds); stuck > 0 {
		out.Meaning = fmt.Sprintf("At %s of %s a walk can only stop, turn back or go to a hub.", number(stuck), plural(m.DeadEnds.N, "entity"))
	}
	causes := &chart{Title: "Why does an entity lead no further?", Max: float64(m.DeadEnds.N)}
	for _, cause := range m.DeadEndCauses {
		words := deadEndWords(shape.DeadEnd(cause.Label))
		causes.add(words.title, words.meaning, countBar(cause.Count))
	}
	out.Charts = []*chart{causes}
	if probes := m.ProbesAtDeadEnds; probes != nil {
		out.Meaning += fmt.Sprintf(" %s of %s ended with no useful link left to follow.", number(hits(probes)), plural(probes.N, "walk"))
		out.Figures = []figure{{"Walks that met one", share(probes)}, {"Its 95% interval", interval(probes)}}
		out.Charts = append(out.Charts, stopChart(r))
	}
	return out
}

func stopChart(r *metrics.Result) *chart {
	counts, all := map[walk.Stop]int{}, 0
	for i := range r.Probes {
		if p := &r.Probes[i]; p.Mode == walk.Guided && p.Kind.InHeadline() && p.Cause.Counts() {
			counts[p.Stop]++
			all++
		}
	}
	c := &chart{Title: "How did the walks end?", Max: float64(all)}
	for _, stop := range []walk.Stop{walk.Answered, walk.DeadEnd, walk.Budget, walk.NoSeed} {
		if all > 0 {
			c.add(stopWords(stop), "", countBar(counts[stop]))
		}
	}
	return c
}

func hopReach(m *metrics.Metrics) measure {
	out := measure{ID: "hop-reach", Name: "Hop reach", IsMean: true, Meaning: "Hubs aside, the markup describes fewer than two entities, so there is nothing to reach."}
	if last := len(m.HopReach) - 1; last >= 0 && m.HopReach[last] != nil {
		out.Rate, out.Short = m.HopReach[last], "of entities lie within "+plural(last+1, "hop")
		out.Meaning = fmt.Sprintf("From the average entity, %s of the others lie within %s, without passing through a hub.", share(out.Rate), plural(last+1, "hop"))
		if out.Rate.Value == 0 {
			out.Meaning = "No entity leads to another except through a hub."
		}
		reach := &chart{Title: "How much of the graph is in range?", Unit: "%", Columns: true, Note: "The mean share of the other entities in range."}
		for i, rate := range m.HopReach {
			b := rateBar(rate)
			b.Detail = interval(rate)
			reach.add(plural(i+1, "hop"), "", b)
		}
		out.Charts = append(out.Charts, reach)
	}
	byHop := &chart{Title: "How many questions are answered, by hops needed?", Unit: "%", Columns: true, Note: intervalNote}
	for hops, rate := range m.AnswerabilityByHop {
		if rate != nil {
			byHop.add(plural(hops, "hop"), "", rateBar(rate))
		}
	}
	if len(byHop.Rows) > 0 {
		out.Charts = append(out.Charts, byHop)
	}
	return out
}

func overreach(r *metrics.Result) measure {
	rate := r.Metrics.Overreach
	out := measure{ID: "overreach", Name: "Overreach", Rate: rate, Short: "of questions drew a wrong answer"}
	if rate == nil {
		out.Meaning = "No question was asked, so there is nothing to measure."
		return out
	}
	out.Meaning = fmt.Sprintf("%s of %s, traps included, got a confident answer that was wrong or about something else.", number(hits(rate)), plural(rate.N, "question"))
	out.Figures = []figure{{"95% interval", interval(rate)}}
	if guided := r.Guided(); guided != nil && guided.Abstentions != nil {
		declined := hits(guided.Abstentions)
		out.Meaning += fmt.Sprintf(" The walk declined to answer %s.", number(declined))
		replies := &chart{Title: "What did the walk reply?", Max: float64(rate.N), Note: "A right answer that only a search found does not pass a cross-reference."}
		replies.add("A right answer", "", countBar(rate.N-declined-hits(rate)).toned(good))
		replies.add("No answer", "", countBar(declined).toned(neutral))
		replies.add("A wrong answer", "", countBar(hits(rate)).toned(poor))
		out.Charts = append(out.Charts, replies)
	}
	byMode := &chart{Title: "How often is each mode confidently wrong?", Unit: "%", Note: intervalNote}
	for _, mode := range r.Modes {
		byMode.add(string(mode.Mode), "", rateBar(mode.Overreach).toned(poor))
	}
	out.Charts = append(out.Charts, byMode)
	return out
}

func kindChart(r *metrics.Result) *chart {
	byKind := &chart{Title: "Which kinds of question does each mode pass?", Unit: "%", Note: intervalNote}
	for _, mode := range r.Modes {
		byKind.Series = append(byKind.Series, string(mode.Mode))
	}
	for _, kind := range question.Kinds {
		var bars []bar
		for _, mode := range r.Modes {
			bars = append(bars, rateBar(mode.ByKind[kind]))
		}
		if slices.ContainsFunc(bars, func(b bar) bool { return b.Text != notApplicable }) {
			byKind.add(kind.Traits().Title, kind.Traits().Meaning, bars...)
		}
	}
	return byKind
}

// ModeWords says in a few words how a mode gathers evidence.
func (*audit) ModeWords(mode walk.Mode) string { return modeWords(mode) }
