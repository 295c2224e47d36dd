package report

import (
	"html/template"
	"io"
	"math"
	"slices"
	"strings"

	"kgaudit/metrics/check"
	"kgaudit/metrics/diff"
	"kgaudit/metrics/stats"
)

var comparisonLayout = newLayout("comparison")

// comparison is the data of the templates in templates/comparison.
type comparison struct {
	*diff.Comparison
	Headline string
	Tone     tone
	Caveats  []caveat
	// Scores are nil where the sides were not measured.
	ScoreBefore, ScoreAfter *int
	Rows                    []comparedMeasure
	Tiles                   []comparedMeasure
	Answers, Structure      *chart
}

// mostShown is the length of a long list in the report. diff.json has more.
const mostShown = 200

// Comparison writes two audits side by side, as a self-contained page.
func Comparison(w io.Writer, c *diff.Comparison, look Look) error {
	sides := []string{"Before", "After"}
	body := &comparison{
		Comparison: c, Headline: verdictWords(c.Verdict), Tone: verdictTone(c.Verdict),
		Answers:   &chart{Title: "How many of the same questions were answered?", Series: sides, Unit: "%"},
		Structure: &chart{Title: "How well does the graph hold together?", Series: sides, Unit: "%"},
	}
	if words := whatIfWords(c); words != "" {
		body.Caveats = append(body.Caveats, caveat{"A what-if", words, neutral})
	}
	for _, d := range c.Differences {
		unlike := caveat{"Unlike " + d.Name, d.Text, neutral}
		if d.Decisive {
			unlike.Tone = fair
		}
		body.Caveats = append(body.Caveats, unlike)
	}
	for _, m := range c.Measures {
		body.add(newComparedMeasure(m))
	}
	sections := []section{{"verdict", "Verdict"}}
	if len(c.Measures) > 0 {
		sections = append(sections, []section{
			{"markup", "Markup"}, {"measures", "Measures"}, {"questions", "Questions"}, {"findings", "Findings"}, {"graph", "Graph and pages"},
		}...)
	}
	when := func(a diff.Audit) string { return a.Source.Taken.UTC().Format("2 January 2006, 15:04 UTC") }
	byline := when(c.Before) + " against " + when(c.After)
	if was := siteName(c.Before.Source); was != siteName(c.After.Source) {
		byline = clip(120, was) + " on " + byline
	} else if c.After.WhatIf {
		byline = "As read on " + when(c.Before) + ", against a what-if"
	}
	return writePage(w, comparisonLayout, frame{
		Look: look, Kind: "Before and after", Title: clip(120, siteName(c.After.Source)), Byline: byline,
		Sections: append(sections, section{"method", "Method"}), Version: c.After.Version,
	}, body)
}

func (c *comparison) add(m comparedMeasure) {
	c.Rows = append(c.Rows, m)
	bars := []bar{rateBar(m.Before), rateBar(m.After)}
	switch {
	case m.Name == "score" && m.Change != nil:
		c.ScoreBefore, c.ScoreAfter = new(int(m.Before.Value)), new(int(m.After.Value))
	case strings.HasSuffix(m.Name, "answerability"):
		c.Answers.add(m.Title, m.Judgement(), bars...)
	case strings.HasPrefix(m.Name, "hop_reach_"):
		// Reach is a mean, so no count stands behind it.
		bars[0].Detail, bars[1].Detail = "", ""
		fallthrough
	case m.Name == "connectivity" || m.Name == "dead_ends":
		if !slices.Contains([]string{"hop_reach_2", "hop_reach_4"}, m.Name) {
			c.Structure.add(m.Title, m.Judgement(), bars...)
		}
	}
	if slices.Contains([]string{"answerability", "connectivity", "dead_ends", "overreach"}, m.Name) {
		c.Tiles = append(c.Tiles, m)
	}
}

// Whisker places a change and its interval on an axis with zero in the middle, in percent of its width.
func (m comparedMeasure) Whisker() *stats.Rate {
	if m.Change == nil || m.Unit == diff.Count {
		return nil
	}
	at := func(change float64) float64 {
		if m.Unit == diff.Points {
			change /= 100
		}
		return tenths(50 + 48*math.Max(-1, math.Min(1, change)))
	}
	return &stats.Rate{Value: at(m.Change.Value), Low: at(m.Change.Low), High: at(m.Change.High)}
}

// A group is a titled list, cut to what a report shows.
type group[T any] struct {
	Title, Hint string
	Tone        tone
	Count       int
	Items       []T
	Open        bool
}

func newGroup[T any](title, hint string, t tone, items []T) group[T] {
	return group[T]{Title: title, Hint: hint, Tone: t, Count: len(items), Items: first(items, mostShown), Open: t == poor}
}

func listedGroup[T any](title, hint string, t tone, list diff.Listed[T]) group[T] {
	return group[T]{Title: title, Hint: hint, Tone: t, Count: list.Count, Items: first(list.First, mostShown)}
}

// Extent counts the group, and says if only its start is shown.
func (g group[T]) Extent() string {
	if len(g.Items) < g.Count {
		return number(len(g.Items)) + " shown of " + number(g.Count)
	}
	return number(g.Count)
}

func (c *comparison) Grounds() []diff.Reason {
	if c.Verdict == diff.NotComparable {
		return nil
	}
	return first(c.Reasons, 5)
}

func (c *comparison) ChangeGroups() []group[diff.Change] {
	return []group[diff.Change]{newGroup("Lost", "", poor, c.Regressions), newGroup("Gained", "", good, c.Improvements)}
}

func (c *comparison) QuestionGroups() []group[diff.Asked] {
	return []group[diff.Asked]{
		newGroup("Lost", "answered before, and not now", poor, c.Questions.Lost),
		newGroup("Newly answered", "answered now, and not before", good, c.Questions.Gained),
		newGroup("Pinned", "your questions that must stay answerable", neutral, c.Questions.Pinned),
	}
}

func (c *comparison) SetAside() group[diff.Unasked] {
	return newGroup("Set aside", "their page is gone, edited or was not reached, so they count on neither side", neutral, c.Questions.SetAside)
}

func (c *comparison) FindingGroups() []group[diff.Finding] {
	f := &c.Findings
	return []group[diff.Finding]{
		newGroup("New", "or on more pages than before", poor, f.New), newGroup("Fixed", "", good, f.Fixed), newGroup("Remaining", "", neutral, f.Remaining),
		newGroup("Neither new nor fixed", "the earlier audit has nothing to set against these", neutral, f.Unpaired),
	}
}

func (c *comparison) EntityGroups() []group[diff.Entity] {
	return []group[diff.Entity]{listedGroup("Entities added", "", good, c.Entities.Added), listedGroup("Entities removed", "", fair, c.Entities.Removed)}
}

func (c *comparison) LinkGroups() []group[diff.Link] {
	return []group[diff.Link]{listedGroup("Links added", "", good, c.Links.Added), listedGroup("Links removed", "", fair, c.Links.Removed)}
}

func (c *comparison) PageGroups() []group[string] {
	p := &c.Pages
	return []group[string]{
		listedGroup("Pages added", "", neutral, p.Added), listedGroup("Pages removed", "", neutral, p.Removed),
		listedGroup("Pages not reached this time", "", neutral, p.NotReached), listedGroup("Pages not reached before", "", neutral, p.NewlyReached),
	}
}

func (c *comparison) Moved() group[diff.Move] {
	return listedGroup("Pages moved", "", neutral, c.Pages.Moved)
}

// Walks draws a question's path on each side.
func (*comparison) Walks(q diff.Asked) template.HTML {
	// The label of a walk is its mode.
	q.Before.Mode, q.After.Mode = "Before", "After"
	return (&asked{Probe: &q.Before}).Walks() + (&asked{Probe: &q.After}).Walks()
}

// Places lists the first few occurrences of a change or a finding.
func (*comparison) Places(examples []check.Occurrence) template.HTML {
	return (*failedCheck).Examples(nil, check.Finding{Examples: first(examples, 5)})
}
