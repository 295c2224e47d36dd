package metrics

import (
	"kgaudit/crawl/page"
	"kgaudit/crawl/snapshot"
	"kgaudit/explore"
	"kgaudit/jsonld"
)

func measureCoverage(site *explore.Site) Coverage {
	snap := site.Snapshot
	c := Coverage{Outcomes: map[snapshot.Outcome]int{}, Notes: append([]string{}, snap.Notes...)}
	for _, visit := range snap.Visits {
		if c.Outcomes[visit.Outcome]++; visit.HTML {
			c.Fetched++
		}
		if visit.Outcome.NotChecked() {
			c.NotChecked++
		}
	}
	c.Truncated = c.Outcomes[snapshot.Unvisited] > 0
	for _, document := range site.Dataset.Documents {
		if c.countBlocks(document) > 0 && snap.Kind.HasPages() {
			c.PagesWithMarkup++
		}
	}
	if !snap.Kind.HasPages() {
		c.Notes = append(c.Notes, "This source has no pages, so questions were made from its own descriptions. Its score is not comparable with a crawl's.")
		return c
	}
	c.Pages = len(snap.Pages)
	for _, p := range site.Content().Pages {
		if p.IsContent {
			c.ContentPages++
		}
	}
	return c
}

// countBlocks adds a document's blocks, and returns how many its raw HTML has.
func (c *Coverage) countBlocks(document jsonld.Document) (raw int) {
	for i, block := range document.Blocks {
		published := document.Page.Blocks[i]
		if published.Rendered {
			c.RenderedBlocks++
			continue
		}
		raw++
		switch published.Syntax {
		case page.Microdata:
			c.MicrodataItems++
		case page.RDFa:
			c.RDFaItems++
		default:
			c.Blocks++
		}
		if block.Status == jsonld.Valid {
			c.Statements += len(block.Quads)
		} else {
			c.InvalidBlocks++
		}
		if block.Status == jsonld.Recovered {
			c.RecoveredBlocks++
		}
	}
	return raw
}

// Unserved counts the URLs that the server refused or failed to serve.
func (c *Coverage) Unserved() int { return c.Outcomes[snapshot.Refused] + c.Outcomes[snapshot.Failed] }

// HadOutage reports whether too much went unserved for the figures to be those of the site.
func (c *Coverage) HadOutage() bool { return IsOutage(c.Unserved(), c.Unserved()+c.Pages) }

// IsOutage reports whether a server failed on over a tenth of the pages, and on more than a few.
func IsOutage(failed, pages int) bool { return failed >= 5 && 10*failed > pages }
