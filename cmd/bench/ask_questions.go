package main

import (
	_ "embed"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"
)

//go:embed ask_wordings.txt
var askWordings string

type wording struct{ task, text, asks string }

// wordingsOf returns the development (0) or the held-out (1) half.
func wordingsOf(half int) (wordings []wording) {
	task, place := "", 0
	for line := range strings.SplitSeq(askWordings, "\n") {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			task, place = strings.Trim(line, "[]"), 0
		default:
			if text, asks, _ := strings.Cut(line, " => "); place%2 == half {
				wordings = append(wordings, wording{task, text, asks})
			}
			place++
		}
	}
	return wordings
}

// A draw is the random choices behind one question.
type draw struct {
	*rand.Rand
	half int
}

func (d draw) phrase(choices []string) string { return choices[2*d.IntN(len(choices)/2)+d.half] }

// period returns a phrase and the days that it covers, the last excluded.
func (d draw) period() (text string, from, to time.Time) {
	year := time.Date(2023+d.IntN(2), 1, 1, 0, 0, 0, 0, time.UTC)
	month, day := year.AddDate(0, d.IntN(12), 0), year.AddDate(0, 0, d.IntN(365))
	later, never := day.AddDate(0, 0, 30+d.IntN(300)), year.AddDate(100, 0, 0)
	layout := d.phrase(phrases("2006-01-02|Jan 2, 2006|January 2, 2006|2 January 2006|2 Jan 2006|2006-01-02"))
	switch d.IntN(7) {
	case 0:
		return year.Format(d.phrase(phrases("in 2006|during 2006|in the year 2006|in 2006"))), year, year.AddDate(1, 0, 0)
	case 1:
		return month.Format(d.phrase(phrases("in January 2006|in Jan 2006|in 2006-01|during January of 2006"))), month, month.AddDate(0, 1, 0)
	case 2:
		return d.phrase(phrases("before |prior to |before |earlier than ")) + day.Format(layout), time.Time{}, day
	case 3:
		return d.phrase(phrases("after |later than |after |after ")) + day.Format(layout), day.AddDate(0, 0, 1), never
	case 4:
		return fmt.Sprintf(d.phrase(phrases("between %s and %s|from %s to %s|from %s through %s|between %s and %s inclusive")), day.Format(layout), later.Format(layout)), day, later.AddDate(0, 0, 1)
	case 5:
		return month.Format(d.phrase(phrases("since January 2006|from January 2006 onwards"))), month, never
	}
	return year.Format("before 2006"), time.Time{}, year
}

// question fills a wording in, and works its answer out from the records alone.
// No answer means that the question must be declined.
func (d draw) question(w wording, kind domain, all []record) (text string, want []string) {
	uses := func(slots ...string) bool {
		return slices.ContainsFunc(slots, func(slot string) bool { return strings.Contains(w.text, slot) })
	}
	f := d.IntN(len(kind.facets))
	if uses("{do}", "{did}", "{done}") {
		f = 0
	}
	other := (f + 1 + d.IntN(len(kind.facets)-1)) % len(kind.facets)
	facet, second := kind.facets[f], kind.facets[other]
	values := slices.Sorted(maps.Keys(countValues(all, f)))
	order := d.Perm(len(values))
	a, b, c := values[order[0]], values[order[1]], second.values[d.IntN(3)]
	when, from, to := d.period()
	price := 10 * (1 + d.IntN(18))

	records := slices.DeleteFunc(slices.Clone(all), func(r record) bool {
		return uses("{when}") && (r.date.Before(from) || !r.date.Before(to)) || uses(" C}") && !slices.Contains(r.values[other], c) ||
			w.task == "missing" && len(r.values[f]) > 0 ||
			w.task == "price" && (r.price == float64(price) || r.price > float64(price) != (w.asks == "yes"))
	})
	counts := countValues(records, f)
	levels := slices.Compact(slices.Sorted(maps.Values(counts)))
	having := func(count int) []string {
		return slices.DeleteFunc(slices.Clone(values), func(value string) bool { return counts[value] != count })
	}
	if len(levels) < 2 && w.task != "missing" {
		// Too few records are left to rank.
		return d.question(w, kind, all)
	}
	n := 1
	switch w.task {
	case "all", "missing", "date", "price":
		want = []string{strconv.Itoa(len(records))}
	case "value", "value and date":
		want = []string{strconv.Itoa(counts[a])}
	case "distinct":
		want = []string{strconv.Itoa(len(counts))}
	case "most", "most, filtered":
		want = having(levels[len(levels)-1])
	case "second":
		want = having(levels[len(levels)-2])
	case "least":
		if want = having(0); len(want) == 0 {
			want = having(levels[0])
		}
	case "n times":
		n = levels[d.IntN(len(levels))]
		want = []string{strconv.Itoa(len(having(n)))}
	case "against":
		want = against(w.asks, a, b, counts)
	}
	with := d.phrase(facet.with)
	return strings.NewReplacer(
		"{thing}", kind.thing, "{things}", kind.things, "{facet}", facet.one, "{facets}", facet.many, "{A}", a, "{B}", b,
		"{with A}", fmt.Sprintf(with, a), "{with B}", fmt.Sprintf(with, b), "{are A}", fmt.Sprintf(d.phrase(facet.are), a),
		"{with C}", fmt.Sprintf(d.phrase(second.with), c), "{are C}", fmt.Sprintf(d.phrase(second.are), c),
		"{do}", kind.do, "{did}", kind.did, "{done}", kind.done, "{dated}", d.phrase(kind.dated), "{when}", when,
		"{price}", strconv.Itoa(price), "{n}", strconv.Itoa(n),
	).Replace(w.text), want
}

func countValues(records []record, facet int) map[string]int {
	counts := map[string]int{}
	for _, r := range records {
		for _, value := range r.values[facet] {
			counts[value]++
		}
	}
	return counts
}

func against(asks, a, b string, counts map[string]int) []string {
	switch {
	case asks == "yes" && counts[a] > counts[b], asks == "fewer" && counts[a] < counts[b]:
		return []string{"yes"}
	case asks != "":
		return []string{"no"}
	case counts[a] > counts[b]:
		return []string{a}
	case counts[a] < counts[b]:
		return []string{b}
	}
	return []string{min(a, b), max(a, b)}
}
