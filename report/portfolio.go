package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"kgaudit/metrics"
	"kgaudit/metrics/check"
	"kgaudit/metrics/diff"
	"kgaudit/metrics/gate"
	"kgaudit/metrics/stats"
)

// Portfolio is one run over many sites, as overview.json holds it.
type Portfolio struct {
	Format   int       `json:"format"`
	Version  string    `json:"version"`
	Title    string    `json:"title"`
	Finished time.Time `json:"finished"`
	// Sites are in the order of the portfolio file.
	Sites []PortfolioSite `json:"sites"`
}

// PortfolioSite is how one site did.
type PortfolioSite struct {
	Name   string `json:"name"`
	Client string `json:"client,omitempty"`
	SiteOutcome
	// Folder leads from the overview to this run's audit, if there is one.
	Folder string `json:"folder,omitempty"`
	Score  *int   `json:"score"`
	// Trend holds the site's latest audits, oldest first, this run's included.
	Trend []TrendPoint `json:"trend"`
}

// SiteStatus is how a site's audit ended.
type SiteStatus string

// The statuses. SiteUndecided is a finished audit that read too little to judge a gate.
const (
	SiteDone          SiteStatus = "done"
	SiteGateFailed    SiteStatus = "gate_failed"
	SiteUndecided     SiteStatus = "gate_undecided"
	SiteWrongSettings SiteStatus = "wrong_settings"
	SiteCouldNotRun   SiteStatus = "could_not_run"
)

// SiteOutcome is what the run of an audit tells, beside its folder.
type SiteOutcome struct {
	Status SiteStatus `json:"status"`
	Error  string     `json:"error,omitempty"`
	// Verdict is that of the comparison with the baseline, and Reasons are its grounds.
	Verdict diff.Verdict `json:"verdict,omitempty"`
	Reasons []string     `json:"reasons,omitempty"`
	// Gates tells of those that did not pass.
	Gates []string `json:"gates,omitempty"`
}

// NewSiteOutcome sums up a finished audit's comparison and gates.
func NewSiteOutcome(run Run) SiteOutcome {
	const mostReasons = 5
	o := SiteOutcome{Status: map[gate.Outcome]SiteStatus{gate.Passed: SiteDone, gate.Failed: SiteGateFailed, gate.Undecided: SiteUndecided}[run.Gates.Outcome()]}
	if c := run.Comparison; c != nil {
		o.Verdict = c.Verdict
		for _, reason := range first(c.Reasons, mostReasons) {
			o.Reasons = append(o.Reasons, reason.Text)
		}
		if more := len(c.Reasons) - mostReasons; more > 0 {
			o.Reasons = append(o.Reasons, "The comparison gives "+plural(more, "more reason")+".")
		}
	}
	for _, g := range run.Gates {
		if g.Outcome != gate.Passed {
			o.Gates = append(o.Gates, fmt.Sprintf("Gate %s (%s): %s", g.Outcome, g.Name, g.Message))
		}
	}
	return o
}

// Audited reports whether the audit was finished.
func (o SiteOutcome) Audited() bool { return o.Status != "" && o.Error == "" }

// TrendPoint is one finished audit of a site.
type TrendPoint struct {
	Folder        string      `json:"folder"`
	Taken         time.Time   `json:"taken"`
	Score         *int        `json:"score"`
	Answerability *stats.Rate `json:"answerability"`
	Pages         int         `json:"pages"`
	Entities      int         `json:"entities"`
	Links         int         `json:"links"`
	Errors        int         `json:"errors"`
	// Outage is set when the server failed so many pages that the audit is no baseline.
	Outage bool `json:"outage,omitempty"`
}

// NewTrendPoint sums up the audit in a folder.
func NewTrendPoint(folder string, r *metrics.Result) TrendPoint {
	return TrendPoint{
		Folder: folder, Taken: r.Source.Taken, Score: r.Score, Answerability: r.Metrics.Answerability,
		Pages: r.Coverage.Pages, Entities: r.Metrics.Entities, Links: r.Metrics.Links,
		Errors: len(r.Standing(check.Error)), Outage: r.Coverage.HadOutage(),
	}
}

// standing is a site's state in a few words. Lower ranks need attention sooner.
type standing struct {
	Words string
	Tone  tone
	rank  int
}

const lastUrgentRank = 4

func (o SiteOutcome) standing() standing {
	switch {
	case o.Verdict == diff.Worse && o.Status == SiteGateFailed:
		return standing{"worse, and a gate failed", poor, 0}
	case o.Verdict == diff.Worse:
		return standing{"worse", poor, 1}
	case o.Status == SiteGateFailed:
		return standing{"a gate failed", poor, 2}
	case o.Status == SiteWrongSettings:
		return standing{"wrong settings", fair, 3}
	case o.Status == SiteCouldNotRun:
		return standing{"could not be audited", fair, 3}
	case o.Status == SiteUndecided && o.Verdict != diff.NotComparable:
		return standing{"a gate could not be judged", fair, lastUrgentRank}
	case o.Verdict == diff.NotComparable:
		return standing{"not comparable", fair, lastUrgentRank}
	case o.Verdict == diff.Better:
		return standing{"better", good, 5}
	case o.Verdict == diff.Same:
		return standing{"no clear change", neutral, 5}
	}
	return standing{"first audit", neutral, 5}
}

// details are the sentences behind a standing that needs attention.
func (o SiteOutcome) details() []string {
	if o.Error != "" {
		return []string{o.Error}
	}
	if o.Verdict == diff.Better || o.Verdict == diff.Same {
		return o.Gates
	}
	return slices.Concat(o.Reasons, o.Gates)
}

// Line is the site's name, score and standing.
func (s PortfolioSite) Line() string {
	if s.Score == nil {
		return s.Name + ": " + s.standing().Words
	}
	return fmt.Sprintf("%s: score %d, %s", s.Name, *s.Score, s.standing().Words)
}

// Text is the overview for a terminal.
func (p *Portfolio) Text() string {
	var text strings.Builder
	for _, site := range p.Sites {
		text.WriteString(site.Line() + "\n")
		for _, detail := range site.details() {
			text.WriteString("  " + strings.ReplaceAll(detail, "\n", "\n  ") + "\n")
		}
	}
	return text.String() + "\n" + p.headline() + ".\n"
}

func (p *Portfolio) headline() string {
	var audited, worse, gated int
	for _, site := range p.Sites {
		if site.Audited() {
			audited++
		}
		if site.Verdict == diff.Worse {
			worse++
		}
		if site.Status == SiteGateFailed {
			gated++
		}
	}
	headline := plural(len(p.Sites), "site") + " audited"
	if audited < len(p.Sites) {
		headline = number(audited) + " of " + headline
	}
	if worse > 0 {
		headline += ", " + number(worse) + " worse"
	}
	if gated > 0 {
		headline += ", " + number(gated) + " with a failed gate"
	}
	return headline
}
