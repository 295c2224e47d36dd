package check

import (
	"cmp"
	"maps"
	"net/http"
	"slices"

	"kgaudit/crawl/robots"
	"kgaudit/crawl/snapshot"
)

// Crawler is what robots.txt tells one AI crawler.
type Crawler struct {
	Token    string `json:"token"`
	Operator string `json:"operator"`
	// Purpose is search, user fetch, training or other.
	Purpose string `json:"purpose"`
	// Blocked is the number of the audited pages that it may not fetch.
	Blocked int `json:"blocked"`
	// BlockedUnread counts the other known URLs that it may not fetch: those
	// that robots.txt closed to the audit too, such as a cart.
	BlockedUnread int `json:"blocked_unread,omitempty"`
	// Named is set when robots.txt has a group for it, which replaces that for *.
	Named bool `json:"named,omitempty"`
	// Line and Rule give the deciding line, where one decides: the one that
	// blocks the most audited pages, else the one for the home page.
	Line int    `json:"line,omitempty"`
	Rule string `json:"rule,omitempty"`
}

// Access is who may read the site.
type Access struct {
	// Listed is the date of the list of crawlers.
	Listed   string    `json:"listed"`
	Crawlers []Crawler `json:"crawlers"`
	// Signals are lines that state a preference, shown without judging them.
	Signals []string `json:"signals,omitempty"`
}

// crawlersListed is when the list below was compiled.
const crawlersListed = "2027-01"

// The purposes of a crawler.
const (
	forSearch   = "search"
	forUser     = "user fetch"
	forTraining = "training"
	forOther    = "other"
)

var crawlers = []Crawler{
	{Token: "OAI-SearchBot", Operator: "OpenAI", Purpose: forSearch},
	{Token: "Claude-SearchBot", Operator: "Anthropic", Purpose: forSearch},
	{Token: "PerplexityBot", Operator: "Perplexity", Purpose: forSearch},
	{Token: "Googlebot", Operator: "Google", Purpose: forSearch},
	{Token: "Bingbot", Operator: "Microsoft", Purpose: forSearch},
	{Token: "Applebot", Operator: "Apple", Purpose: forSearch},
	{Token: "meta-webindexer", Operator: "Meta", Purpose: forSearch},
	{Token: "Amzn-SearchBot", Operator: "Amazon", Purpose: forSearch},
	{Token: "MistralAI-Index", Operator: "Mistral", Purpose: forSearch},
	{Token: "DuckAssistBot", Operator: "DuckDuckGo", Purpose: forSearch},
	{Token: "ChatGPT-User", Operator: "OpenAI", Purpose: forUser},
	{Token: "Claude-User", Operator: "Anthropic", Purpose: forUser},
	{Token: "Perplexity-User", Operator: "Perplexity", Purpose: forUser},
	{Token: "Google-Agent", Operator: "Google", Purpose: forUser},
	{Token: "Google-GeminiNotebook", Operator: "Google", Purpose: forUser},
	{Token: "meta-externalfetcher", Operator: "Meta", Purpose: forUser},
	{Token: "Amzn-User", Operator: "Amazon", Purpose: forUser},
	{Token: "MistralAI-User", Operator: "Mistral", Purpose: forUser},
	{Token: "GPTBot", Operator: "OpenAI", Purpose: forTraining},
	{Token: "ClaudeBot", Operator: "Anthropic", Purpose: forTraining},
	{Token: "Google-Extended", Operator: "Google", Purpose: forTraining},
	{Token: "Applebot-Extended", Operator: "Apple", Purpose: forTraining},
	{Token: "meta-externalagent", Operator: "Meta", Purpose: forTraining},
	{Token: "Amazonbot", Operator: "Amazon", Purpose: forTraining},
	{Token: "MistralAI-Training", Operator: "Mistral", Purpose: forTraining},
	{Token: "CCBot", Operator: "Common Crawl", Purpose: forTraining},
	{Token: "AI2Bot", Operator: "Ai2", Purpose: forTraining},
	{Token: "Bytespider", Operator: "ByteDance", Purpose: forTraining},
	{Token: "OAI-AdsBot", Operator: "OpenAI", Purpose: forOther},
	{Token: "Google-CloudVertexBot", Operator: "Google", Purpose: forOther},
}

// A closure is a line of robots.txt and what it closes to some crawlers.
type closure struct {
	line     robots.Line
	crawlers []*Crawler
	// visits are indexes into the snapshot's.
	visits []int32
}

// isRefusal reports whether robots.txt was kept from the audit. A firewall that
// does so may well show it to the crawlers that it knows.
func isRefusal(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusTooManyRequests || status >= 500
}

// readAccess works out what robots.txt tells each crawler of the known pages.
// It returns nil if that cannot be known.
func readAccess(snap *snapshot.Snapshot) (*Access, []closure) {
	if isRefusal(snap.Robots.Status) {
		return nil, nil
	}
	file, asGoogle := robots.Parse(snap.Robots.Text), robots.ParseAsGoogle(snap.Robots.Text)
	access := &Access{Listed: crawlersListed, Crawlers: slices.Clone(crawlers)}
	for _, signal := range file.Signals {
		addNew(&access.Signals, signal.Text, maxExamples)
	}
	// Most crawlers follow one policy, which is applied to the pages once.
	var policies []*robots.Policy
	var followers [][]*Crawler
	for i := range access.Crawlers {
		crawler := &access.Crawlers[i]
		policy := file.For(crawler.Token)
		if crawler.Operator == "Google" {
			policy = asGoogle.For(crawler.Token)
		}
		// Apple documents that its crawler, when not named, takes Googlebot's rules.
		if crawler.Named = policy.Named; !policy.Named && crawler.Token == "Applebot" {
			policy = file.For("Googlebot")
		}
		at := slices.IndexFunc(policies, policy.HasSameRules)
		if at < 0 {
			at, policies, followers = len(policies), append(policies, policy), append(followers, nil)
		}
		followers[at] = append(followers[at], crawler)
	}
	var closures []closure
	for i, policy := range policies {
		closures = append(closures, applyPolicy(policy, snap, followers[i])...)
	}
	return access, mergeClosures(closures)
}

// mergeClosures joins the crawlers to which one line closes the same pages.
func mergeClosures(closures []closure) (merged []closure) {
	for _, c := range closures {
		if i := slices.IndexFunc(merged, func(m closure) bool { return m.line == c.line && slices.Equal(m.visits, c.visits) }); i >= 0 {
			merged[i].crawlers = slices.Concat(merged[i].crawlers, c.crawlers)
		} else {
			merged = append(merged, c)
		}
	}
	return merged
}

// applyPolicy fills in crawlers that all follow one policy.
func applyPolicy(policy *robots.Policy, snap *snapshot.Snapshot, group []*Crawler) []closure {
	closed, pages := map[robots.Line][]int32{}, map[robots.Line]int{}
	blocked, unread := 0, 0
	for i, visit := range snap.Visits {
		if visit.Outcome != snapshot.Read && visit.Outcome != snapshot.Disallowed {
			continue
		}
		allowed, line := policy.Allows(visit.URL)
		if allowed {
			continue
		}
		if closed[line] = append(closed[line], int32(i)); visit.Outcome == snapshot.Read {
			blocked++
			pages[line]++
		} else {
			unread++
		}
	}
	_, deciding := policy.Allows("/")
	var closures []closure
	for _, line := range slices.SortedFunc(maps.Keys(closed), func(a, b robots.Line) int { return cmp.Compare(a.Number, b.Number) }) {
		if closures = append(closures, closure{line, group, closed[line]}); pages[line] > pages[deciding] {
			deciding = line
		}
	}
	for _, crawler := range group {
		crawler.Blocked, crawler.BlockedUnread, crawler.Line, crawler.Rule = blocked, unread, deciding.Number, deciding.Text
	}
	return closures
}
