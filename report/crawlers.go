package report

import (
	"cmp"
	"slices"
	"strings"

	"kgaudit/metrics"
	"kgaudit/metrics/check"
)

// crawlerGroup is the AI crawlers with one purpose.
type crawlerGroup struct {
	Title, Meaning string
	Crawlers       []check.Crawler
	// Admitted counts those that may fetch every audited page.
	Admitted int
	// BlockedTone is how a block shows: it is no fault for some purposes.
	BlockedTone tone
}

func groupCrawlers(r *metrics.Result) []crawlerGroup {
	if r.Access == nil {
		return nil
	}
	groups := []crawlerGroup{
		{Title: "Search", Meaning: "Build the indexes that AI search draws on.", BlockedTone: poor},
		{Title: "User fetch", Meaning: "Open a page when a person asks an assistant to.", BlockedTone: poor},
		{Title: "Training", Meaning: "Collect text to train models. Blocking them is a choice, never a fault.", BlockedTone: neutral},
		{Title: "Other", Meaning: "Serve other or mixed purposes.", BlockedTone: neutral},
	}
	blockedFirst := func(a, b check.Crawler) int { return cmp.Compare(b.Blocked, a.Blocked) }
	for _, crawler := range slices.SortedStableFunc(slices.Values(r.Access.Crawlers), blockedFirst) {
		at := slices.IndexFunc(groups, func(g crawlerGroup) bool { return strings.EqualFold(g.Title, crawler.Purpose) })
		if at < 0 {
			at = len(groups) - 1
		}
		if groups[at].Crawlers = append(groups[at].Crawlers, crawler); crawler.Blocked == 0 {
			groups[at].Admitted++
		}
	}
	return slices.DeleteFunc(groups, func(g crawlerGroup) bool { return len(g.Crawlers) == 0 })
}

// Signals are the first of robots.txt's stated preferences.
func (a *audit) Signals() []string { return first(a.Access.Signals, 50) }

// blockedReaders names the crawlers that are shut out although they fetch pages to answer people.
func blockedReaders(r *metrics.Result) (tokens []string) {
	for _, group := range groupCrawlers(r) {
		for _, crawler := range group.Crawlers {
			if group.BlockedTone == poor && crawler.Blocked > 0 {
				tokens = append(tokens, crawler.Token)
			}
		}
	}
	return tokens
}
