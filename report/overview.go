package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kgaudit/explore/question"
	"kgaudit/metrics"
	"kgaudit/metrics/check"
	"kgaudit/metrics/score"
)

// overview is the first page, less the fixes.
type overview struct {
	Headline, Lead string
	Caveats        []caveat
	Parts          *chart
	Formula        string
	// Answered and Unanswered are a few real questions.
	Answered, Unanswered []*asked
	// Own says how the user's questions did, if there are any.
	Own string
}

// caveat is something to know before trusting the score.
type caveat struct {
	Label, Text string
	Tone        tone
}

func newOverview(r *metrics.Result, probes probeList) overview {
	o := overview{Headline: headline(r), Lead: lead(r), Caveats: caveats(r), Parts: scoreParts(r), Formula: formula(r.Scoring)}
	o.Answered = examples(probes, func(a *asked) bool { return a.Passed && !a.Overreach && a.Answer != "" })
	if len(o.Answered) == 0 {
		o.Answered = examples(probes, func(a *asked) bool { return a.Passed })
	}
	o.Unanswered = examples(probes, func(a *asked) bool { return !a.Passed && a.Cause.Counts() })
	o.Own = ownWords(r)
	return o
}

// ownWords says how the user's own questions did, or nothing if there are none.
func ownWords(r *metrics.Result) string {
	guided := r.Guided()
	if guided == nil || guided.ByKind[question.Own] == nil {
		return ""
	}
	rate := guided.ByKind[question.Own]
	words := tally(rate) + " answered"
	if weighted := r.Metrics.OwnByImpressions; weighted != nil {
		words += ", or " + percent(*weighted) + " by impressions"
	}
	words += ". They are not part of the score."
	for i := range r.Questions {
		if q := &r.Questions[i]; hits(rate) > 0 && q.Kind == question.Own && q.Gold.Expected == "" && q.Gold.Page == "" {
			return words + " Where no answer was given to check against, any answer counts, so read them."
		}
	}
	return words
}

func headline(r *metrics.Result) string {
	rate := r.Metrics.Answerability
	if r.Metrics.Entities == 0 {
		if r.Rendered != nil && r.Rendered.Entities > 0 {
			return "The markup exists only after scripts run, so an agent that reads the HTML finds none"
		}
		if slices.ContainsFunc(r.Findings, func(f check.Finding) bool { return f.Check == "needs-javascript" }) && r.Rendered == nil {
			return "The HTML has no valid markup, and what its scripts may add was not checked"
		}
		return "No valid markup describes anything that an agent could ask about"
	}
	if rate == nil {
		return "There was too little text to make questions from"
	}
	verdict := "The structured data answers " + amount(rate.Value) + " of our questions"
	// Kinds are weighted, so one that fails explains a low score beside many answers.
	for _, part := range slices.Backward(r.Scoring.Parts) {
		if rate.Value >= 0.5 && part.Rate != nil && part.Rate.Value < few {
			return verdict + ", but " + amount(part.Rate.Value) + " " + part.Kind.Traits().Topic
		}
	}
	return verdict
}

// few is the share below which answers are few.
const few = 0.25

func amount(share float64) string {
	switch {
	case share == 0:
		return "none"
	case share < few:
		return "few"
	case share < 0.5:
		return "under half"
	case share == 0.5:
		return "half"
	case share < 0.75:
		return "over half"
	case share < 1:
		return "most"
	}
	return "all"
}

func lead(r *metrics.Result) string {
	rate := r.Metrics.Answerability
	if rate == nil {
		return "No question could be made from this source, so nothing was asked."
	}
	from := "the site’s own pages"
	if !r.Source.Kind.HasPages() {
		from = "the graph’s own descriptions"
	}
	return fmt.Sprintf("We made %s from %s and looked for each answer in its markup, as an AI agent might: by searching, then following links. That found %s (%s; 95%% interval %s).",
		plural(rate.N, "question"), from, number(hits(rate)), share(rate), strings.Replace(interval(rate), "–", " to ", 1))
}

func caveats(r *metrics.Result) []caveat {
	var all []caveat
	if published := r.Published; published != nil {
		all = append(all, caveat{"What if", fmt.Sprintf("These figures include markup that is not published. As it stands, the site scores %s and answers %s questions.",
			scoreText(published.Score), tally(published.Answerability)), fair})
	}
	if r.Score == nil {
		all = append(all, caveat{"No score", "A score needs questions, and none could be made.", fair})
	} else if r.Scoring.Provisional && r.Metrics.Answerability != nil {
		all = append(all, caveat{"Provisional", fmt.Sprintf("The score rests on fewer than %d questions, so a few answers move it a long way.", score.MinQuestions), fair})
	}
	for _, part := range r.Scoring.Parts {
		if part.Rate == nil && r.Metrics.Answerability != nil {
			all = append(all, caveat{"Not asked", fmt.Sprintf("No question of the kind “%s” could be made, so its %g points could not be earned.", part.Kind.Traits().Title, part.Weight), fair})
		}
	}
	if r.Coverage.Truncated {
		all = append(all, caveat{"Partial crawl", fmt.Sprintf("The page limit ended the crawl. Every figure describes the %s read, not the whole site.", plural(r.Coverage.Pages, "page")), fair})
	}
	notes := clip(2000, strings.Join(r.Coverage.Notes, " "))
	if n := r.Coverage.NotChecked; n > 0 {
		all = append(all, caveat{"Not checked", strings.TrimSpace(fmt.Sprintf("%s In all, the figures leave out %s that the audit found but did not read.", notes, plural(n, "URL"))), neutral})
	} else if notes != "" {
		all = append(all, caveat{"Note", notes, neutral})
	}
	if blocked := blockedReaders(r); len(blocked) > 0 {
		all = append(all, caveat{"Blocked", fmt.Sprintf("robots.txt keeps %s from some or all of these pages. The score does not reflect that.", some(blocked, 3)), fair})
	}
	return all
}

func scoreText(score *int) string {
	if score == nil {
		return notApplicable
	}
	return number(*score)
}

func scoreParts(r *metrics.Result) *chart {
	c := &chart{Title: "Where do the points come from?", Unit: "%"}
	for _, part := range r.Scoring.Parts {
		b := rateBar(part.Rate)
		if part.Rate == nil {
			b.Detail = "no questions"
		}
		// The first page has no room to explain intervals; the chart of modes shows them.
		b.Low, b.High = 0, 0
		c.add(part.Kind.Traits().Title, fmt.Sprintf("%.1f of %g points", part.Points, part.Weight), b)
	}
	return c
}

// formula prints the score's sum with this site's numbers in it.
func formula(s score.Score) string {
	if s.Value == nil {
		return ""
	}
	var terms []string
	total := -s.Penalty
	for _, part := range s.Parts {
		rate := "0"
		if part.Rate != nil {
			rate = fmt.Sprintf("%d/%d", hits(part.Rate), part.Rate.N)
			if part.Points < part.Weight*part.Rate.Value-0.05 {
				rate = fmt.Sprintf("%.2f (%s, held down for so few questions)", part.Points/part.Weight, rate)
			}
		}
		terms, total = append(terms, fmt.Sprintf("%g × %s", part.Weight, rate)), total+part.Points
	}
	sum := strings.Join(terms, " + ")
	// Broken blocks can cost questions and no penalty, and "0.0 for errors" would say that they cost nothing.
	if penalty := fmt.Sprintf("%.1f", s.Penalty); penalty != "0.0" {
		sum += " − " + penalty + " for errors"
	}
	return fmt.Sprintf("%s = %.1f", sum, total)
}

// examples picks a few headline questions that differ in kind and cause, and are quick to read.
func examples(probes probeList, wanted func(*asked) bool) []*asked {
	const shown, shortest, longest = 3, 25, 110
	var candidates, chosen []*asked
	for _, group := range probes.Groups {
		for _, a := range group.Probes {
			if a.Kind.InHeadline() && wanted(a) {
				candidates = append(candidates, a)
			}
		}
	}
	cost := func(a *asked) int {
		length := len([]rune(a.Question))
		cost := max(0, length-longest) + max(0, shortest-length)
		// Neither a fact that the site lacks nor a clue with a blank in it makes a telling example.
		if a.SiteSilent || strings.Contains(a.Question, "___") {
			cost += 200
		}
		for _, other := range chosen {
			if other.Kind == a.Kind {
				cost += 150
			}
			if other.Cause == a.Cause {
				cost += 50
			}
			if other.Gold.Property == a.Gold.Property || other.Gold.Page == a.Gold.Page {
				cost += 100
			}
		}
		return cost
	}
	for len(chosen) < shown && len(candidates) > 0 {
		best := slices.MinFunc(candidates, func(a, b *asked) int { return cost(a) - cost(b) })
		chosen, candidates = append(chosen, best), slices.DeleteFunc(candidates, func(a *asked) bool { return a == best })
	}
	return chosen
}

// MaxPenalty is the most points that errors can cost.
func (*audit) MaxPenalty() int { return score.MaxPenalty }

// Hubs names the best-linked hubs.
func (a *audit) Hubs() string {
	var names []string
	for _, hub := range a.Metrics.Hubs {
		names = append(names, clip(80, hub.Name)+" ("+clip(40, hub.Type)+")")
	}
	return some(names, 10)
}

// Outcomes charts what became of the URLs that the crawl found.
func (a *audit) Outcomes() *chart {
	c := &chart{Title: "What became of each URL?"}
	for _, outcome := range slices.Sorted(maps.Keys(a.Coverage.Outcomes)) {
		c.add(outcomeWords(outcome), "", countBar(a.Coverage.Outcomes[outcome]))
	}
	slices.SortStableFunc(c.Rows, func(a, b chartRow) int { return cmp.Compare(b.Bars[0].Value, a.Bars[0].Value) })
	return c
}
