package report

import (
	"cmp"
	"io"
	"slices"

	"kgaudit/metrics/diff"
)

var portfolioLayout = newLayout("portfolio")

// portfolioPage is the data of the templates in templates/portfolio.
type portfolioPage struct {
	Headline     string
	Urgent, Rows []portfolioRow
}

type portfolioRow struct {
	PortfolioSite
	Standing standing
	Details  []string
	// Now is this run's audit, and Change its score less that of the audit before.
	Now    *TrendPoint
	Change string
	Scores *chart
}

// HTML writes the overview's page.
func (p *Portfolio) HTML(w io.Writer) error {
	page := portfolioPage{Headline: p.headline()}
	for _, site := range p.Sites {
		row := newPortfolioRow(site)
		if page.Rows = append(page.Rows, row); row.Standing.rank <= lastUrgentRank {
			page.Urgent = append(page.Urgent, row)
		}
	}
	slices.SortStableFunc(page.Urgent, func(a, b portfolioRow) int { return cmp.Compare(a.Standing.rank, b.Standing.rank) })
	return writePage(w, portfolioLayout, frame{
		Kind: "Portfolio overview", Title: clip(120, p.Title), Byline: "Finished on " + p.Finished.Format("2 January 2006"), Version: p.Version,
		Sections: []section{{"attention", "Attention"}, {"sites", "Sites"}, {"trends", "Trends"}},
	}, page)
}

func newPortfolioRow(site PortfolioSite) portfolioRow {
	row := portfolioRow{PortfolioSite: site, Standing: site.standing(), Details: site.details(), Scores: &chart{Title: site.Name, Max: 100, Columns: true}}
	last := len(site.Trend) - 1
	if site.Audited() {
		row.Now = &site.Trend[last]
	}
	if site.Score != nil && last > 0 && site.Trend[last-1].Score != nil && site.Verdict != diff.NotComparable {
		row.Change = signed(*site.Score - *site.Trend[last-1].Score)
	}
	for _, point := range site.Trend {
		score := bar{Text: notApplicable}
		if point.Score != nil {
			score = countBar(*point.Score).toned(newGauge(point.Score).Tone)
		}
		row.Scores.add(point.Taken.UTC().Format("2"), point.Taken.UTC().Format("Jan"), score)
	}
	return row
}
