package report

import (
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"

	"kgaudit/metrics/diff"
	"kgaudit/metrics/stats"
)

var historyLayout = newLayout("history")

// siteHistory is one site in templates/history.
type siteHistory struct {
	ID, Name string
	Trends   []trend
	// Rows has the newest audit first.
	Rows []historyRow
}

type historyRow struct {
	diff.Point
	Report, Words string
	Tone          tone
}

// trend is one measure over time. Its coordinates are percentages of the plot.
type trend struct {
	Title, Top, First, Last string
	From, To                string
	Dots                    []dot
	// Line joins the dots, and Band encloses their intervals.
	Line, Band string
}

type dot struct {
	X, Y  float64
	Label string
	Tone  tone
}

const (
	dayLayout    = "2 Jan 2006"
	minuteLayout = "2 Jan 2006 15:04"
)

// newTrend plots a share, which fills its axis at 100%, or a number, which does at top or at its own maximum.
func newTrend(title string, audits []diff.Point, isShare bool, top float64, of func(diff.Point) *stats.Rate) trend {
	words := func(value float64) string {
		if isShare {
			return percent(value)
		}
		return number(int(value))
	}
	for _, audit := range audits {
		if r := of(audit); r != nil {
			top = max(top, r.Value)
		}
	}
	start, end := audits[0].Taken, audits[len(audits)-1].Taken
	t := trend{Title: title, Top: words(top), From: start.UTC().Format(dayLayout), To: end.UTC().Format(dayLayout)}
	var line, upper, lower []string
	for i, audit := range audits {
		r := of(audit)
		if r == nil {
			continue
		}
		x := 100 * (float64(i) + 0.5) / float64(len(audits))
		if span := end.Sub(start); span > 0 {
			x = 100 * float64(audit.Taken.Sub(start)) / float64(span)
		}
		y := func(value float64) float64 { return tenths(100 - 100*value/top) }
		at := func(value float64) string { return fmt.Sprintf("%.1f,%.1f", x, y(value)) }
		line, upper, lower = append(line, at(r.Value)), append(upper, at(max(r.High, r.Value))), append(lower, at(min(r.Low, r.Value)))
		t.Dots = append(t.Dots, dot{tenths(x), y(r.Value), audit.Taken.UTC().Format(minuteLayout) + ": " + words(r.Value), verdictTone(audit.Verdict)})
		if t.Last = words(r.Value); t.First == "" {
			t.First = t.Last
		}
	}
	slices.Reverse(lower)
	t.Line, t.Band = strings.Join(line, " "), strings.Join(append(upper, lower...), " ")
	return t
}

func newSiteHistory(index int, site diff.Timeline) siteHistory {
	audits := site.Audits
	count := func(n int) *stats.Rate { return &stats.Rate{Value: float64(n), Low: float64(n), High: float64(n)} }
	h := siteHistory{ID: fmt.Sprint("site-", index+1), Name: clip(120, siteName(site.Source)), Trends: []trend{
		newTrend("Score", audits, false, 100, func(p diff.Point) *stats.Rate {
			if p.Score == nil {
				return nil
			}
			return count(*p.Score)
		}),
		newTrend("Answerability", audits, true, 1, func(p diff.Point) *stats.Rate { return p.Answerability }),
		newTrend("Connectivity", audits, true, 1, func(p diff.Point) *stats.Rate { return p.Connectivity }),
		newTrend("Dead ends", audits, true, 1, func(p diff.Point) *stats.Rate { return p.DeadEnds }),
		newTrend("Overreach", audits, true, 1, func(p diff.Point) *stats.Rate { return p.Overreach }),
		newTrend("Errors", audits, false, 1, func(p diff.Point) *stats.Rate { return count(p.Errors) }),
		newTrend("Pages", audits, false, 1, func(p diff.Point) *stats.Rate { return count(p.Pages) }),
		newTrend("Entities", audits, false, 1, func(p diff.Point) *stats.Rate { return count(p.Entities) }),
		newTrend("Links", audits, false, 1, func(p diff.Point) *stats.Rate { return count(p.Links) }),
	}}
	for _, audit := range slices.Backward(audits) {
		link := url.URL{Path: path.Join(audit.Folder, AuditFile)}
		h.Rows = append(h.Rows, historyRow{audit, link.String(), spaced(string(audit.Verdict)), verdictTone(audit.Verdict)})
	}
	return h
}

// History charts each site's audits over time, as a self-contained page.
func History(w io.Writer, h *diff.History, look Look) error {
	body := struct {
		Sites   []siteHistory
		Skipped []string
	}{Skipped: first(h.Skipped, mostShown)}
	f, audits := frame{Look: look, Kind: "Audit history", Title: plural(len(h.Sites), "site"), Version: h.Version}, 0
	for i, site := range h.Sites {
		each := newSiteHistory(i, site)
		body.Sites, f.Sections, audits = append(body.Sites, each), append(f.Sections, section{each.ID, each.Name}), audits+len(site.Audits)
	}
	if f.Byline = plural(audits, "audit"); len(h.Sites) == 1 {
		f.Title = body.Sites[0].Name
	}
	return writePage(w, historyLayout, f, body)
}

// HistorySummary returns each site's latest audits for a terminal.
func HistorySummary(h *diff.History) string {
	const mostAudits = 12
	var t terminal
	for _, site := range h.Sites {
		t.line(siteName(site.Source) + ": " + plural(len(site.Audits), "audit"))
		for _, a := range site.Audits[max(0, len(site.Audits)-mostAudits):] {
			t.line(fmt.Sprintf("  %s  score %3s  %-14s %s", a.Taken.UTC().Format("2006-01-02 15:04"), scoreText(a.Score), a.Verdict, a.Folder))
		}
		t.line("")
	}
	for _, skipped := range h.Skipped {
		t.line("Left out: " + skipped)
	}
	return t.String()
}
