package crawl

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"kgaudit/crawl/fetch"
	"kgaudit/crawl/page"
	"kgaudit/crawl/robots"
	"kgaudit/crawl/snapshot"
)

// get fetches a file that is no page, such as a sitemap, through redirects.
// The response is nil on an error.
func (c *crawler) get(ctx context.Context, request fetch.Request) (answer, *fetch.Response) {
	for redirects := 0; ; redirects++ {
		response, err := c.client.Do(ctx, request)
		a := judge(request.URL, response, err)
		if a.Visit.Outcome != snapshot.Redirected {
			return a, response
		}
		next, ok := c.scope.routeRedirect(a.Visit.Target)
		if !ok || next == request.URL || redirects == maxRedirects {
			a.Visit.Outcome, a.Visit.Detail = snapshot.Gone, "a redirect that was not followed"
			return a, response
		}
		request.URL = next
	}
}

// readRobots fetches the source's robots.txt and sets the policy from it.
func (c *crawler) readRobots(ctx context.Context) (*robots.File, error) {
	address := c.scope.source + "/robots.txt"
	a, response := c.get(ctx, fetch.Request{URL: address, Limit: robots.MaxSize, Truncate: true})
	c.result.Robots, c.policy = snapshot.Robots{Status: a.Visit.Status}, new(robots.Policy)
	rules := new(robots.File)
	if a.Visit.Outcome == snapshot.Read {
		text := string(response.Body)
		// A site that answers every path with its app has no robots.txt.
		if rules = robots.Parse(text); !rules.Empty() || !looksLikeHTML(response.Body) {
			c.result.Robots.Text = text
		}
	}
	if c.options.IgnoreRobots {
		c.note("The rules of robots.txt were ignored, as asked.")
		return rules, nil
	}
	switch failed := a.Visit.Status >= 500 || fetch.Throttled(a.Visit.Status); {
	case failed && a.firewall != "":
		return nil, blocked(address, a.Visit.Detail)
	case failed, errors.Is(a.cause, fetch.ErrTooSlow):
		return nil, fmt.Errorf("%w: %s: %s. A crawler must then take the whole site as forbidden (RFC 9309). Try again later or, for your own site, pass --ignore-robots", ErrRobotsUnreachable, address, a.Visit.Detail)
	case a.cause != nil:
		return nil, unreachable(address, a.cause)
	}
	c.policy = rules.For(Agent)
	if c.result.Kind == snapshot.Folder || c.policy.CrawlDelay == 0 {
		return rules, nil
	}
	if c.policy.CrawlDelay > fetch.MaxPause {
		return nil, fmt.Errorf("%w: its Crawl-delay of %v is over the limit of %v. For your own site, pass --ignore-robots", ErrDisallowed, c.policy.CrawlDelay, fetch.MaxPause)
	}
	c.client.SetDelay(c.sourceURL(), c.policy.CrawlDelay)
	return rules, nil
}

func (c *crawler) sourceURL() *url.URL {
	scheme, host, _ := strings.Cut(c.scope.source, "://")
	return &url.URL{Scheme: scheme, Host: host}
}

// listed reports whether the crawl keeps to a list of URLs.
func (c *crawler) listed() bool { return len(c.options.URLs) > 0 }

// seed fills the frontier from the user's list, or else from the sitemaps.
func (c *crawler) seed(ctx context.Context, rules *robots.File) error {
	c.result.Origin = c.scope.origin
	c.result.LLMsTxt = c.servesText(ctx, c.scope.sourceRoot+"llms.txt")
	if !c.listed() {
		return c.readSitemaps(ctx, rules.Sitemaps)
	}
	for _, given := range slices.Sorted(slices.Values(c.options.URLs)) {
		// A spreadsheet may leave the scheme out.
		if host, _, _ := strings.Cut(strings.TrimSpace(given), "/"); twins("://"+host, c.scope.origin) {
			given = "//" + strings.TrimSpace(given)
		}
		resolved, _ := page.Resolve(c.scope.root, given)
		url, ok := c.scope.public(resolved)
		if !ok {
			origin, rest := split(resolved)
			return fmt.Errorf("%w: the listed URL %q is not under %s. Remove it, or pass --origin", ErrOptions, origin+rest, c.scope.root)
		}
		c.discover(url, 0)
	}
	return nil
}

func (c *crawler) servesText(ctx context.Context, address string) bool {
	if allowed, _ := c.policy.Allows(address); !allowed {
		return false
	}
	a, response := c.get(ctx, fetch.Request{URL: address, Limit: 1024, Truncate: true})
	return a.Visit.Outcome == snapshot.Read && strings.TrimSpace(string(response.Body)) != "" && !looksLikeHTML(response.Body)
}
