package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sync/errgroup"

	"kgaudit/crawl/fetch"
	"kgaudit/crawl/page"
	"kgaudit/crawl/sitemap"
	"kgaudit/crawl/snapshot"
)

const (
	maxSitemapDepth = 5
	maxSitemaps     = 2000
	// sitemapBatch is how many files are read between looks at the limits.
	sitemapBatch = 8
)

// maxSitemapURLs leaves room for the URLs that only links lead to.
func (c *crawler) maxSitemapURLs() int { return c.maxURLs() / 2 }

func (c *crawler) noteSitemapLimits() {
	c.note("The sitemaps were read only in part: the limits are %d files, %d levels of nesting and %d URLs.", maxSitemaps, maxSitemapDepth, c.maxSitemapURLs())
}

// readSitemaps discovers the pages in the sitemaps that robots.txt names or,
// failing those, in one at a usual place.
func (c *crawler) readSitemaps(ctx context.Context, declared []string) error {
	seen := map[string]bool{}
	if err := c.readSitemapTree(ctx, declared, seen, false); err != nil {
		return err
	}
	for _, name := range []string{"sitemap.xml", "sitemap_index.xml"} {
		found := slices.ContainsFunc(c.result.Sitemaps, func(s snapshot.Sitemap) bool { return s.Entries > 0 })
		if allowed, _ := c.policy.Allows(c.scope.sourceRoot + name); found || !allowed {
			continue
		}
		if err := c.readSitemapTree(ctx, []string{c.scope.root + name}, seen, true); err != nil {
			return err
		}
	}
	slices.SortFunc(c.result.Sitemaps, func(a, b snapshot.Sitemap) int { return cmp.Compare(a.URL, b.URL) })
	return nil
}

// readSitemapTree reads sitemaps and their children, level by level. One that
// was only guessed at leaves no record if it is absent.
func (c *crawler) readSitemapTree(ctx context.Context, level []string, seen map[string]bool, guessed bool) error {
	for depth := 0; len(level) > 0; depth++ {
		urls := c.unseenSitemaps(level, seen)
		level = nil
		for batch := range slices.Chunk(urls, sitemapBatch) {
			if depth == maxSitemapDepth || len(c.result.Sitemaps) >= maxSitemaps || len(c.nodes) >= c.maxSitemapURLs() {
				c.noteSitemapLimits()
				return nil
			}
			answers := make([]answer, len(batch))
			var group errgroup.Group
			for i, url := range batch {
				group.Go(func() (err error) {
					answers[i], err = c.readSitemap(ctx, url)
					return err
				})
			}
			if err := group.Wait(); err != nil {
				return err
			}
			for i, a := range answers {
				absent := a.Visit.Outcome == snapshot.Gone || a.Visit.Status/100 == 4 && !fetch.Throttled(a.Visit.Status)
				if !guessed || depth > 0 || !absent {
					c.takeSitemap(batch[i], a.Entry)
					level = append(level, a.Sitemaps...)
				}
			}
		}
	}
	return nil
}

// unseenSitemaps returns public URLs in a fixed shuffle, so that a limit does
// not always cut the same end off a large index.
func (c *crawler) unseenSitemaps(named []string, seen map[string]bool) (urls []string) {
	for _, name := range named {
		resolved, ok := page.Resolve(c.scope.root, name)
		if url, _ := c.scope.public(resolved); ok && !seen[url] {
			seen[url] = true
			urls = append(urls, url)
		}
	}
	slices.SortFunc(urls, func(a, b string) int { return cmp.Compare(xxhash.Sum64String(a), xxhash.Sum64String(b)) })
	return urls
}

func (c *crawler) takeSitemap(url string, entry *snapshot.Entry) {
	record := snapshot.Sitemap{URL: url, Entries: len(entry.Links) + len(entry.Sitemaps), Problem: entry.Visit.Detail}
	switch entry.Visit.Outcome {
	case snapshot.Excluded:
		c.note("The sitemap %s is on another host and was not read. If that is this site's public address, pass it as --origin.", url)
		return
	case snapshot.Refused:
		// Being turned away shows no fault in the file.
		record.Problem = ""
		c.note("A sitemap was not checked, as %s, so pages that nothing links to may be missing.", entry.Visit.Detail)
	case snapshot.Failed, snapshot.OverLimit:
		c.note("A sitemap could not be read, so pages that nothing links to may be missing.")
	}
	c.result.Sitemaps = append(c.result.Sitemaps, record)
	inside := 0
	for _, link := range entry.Links {
		if url, ok := c.scope.public(link); ok {
			if inside++; len(c.nodes) >= c.maxSitemapURLs() {
				c.noteSitemapLimits()
				break
			}
			c.admit(url, 1, true)
		}
	}
	if inside == 0 && len(entry.Links) > 0 && c.options.Origin == "" {
		elsewhere, _ := split(entry.Links[0])
		c.note("A sitemap lists pages of %s, which were not read. If that is this site's public address, pass it as --origin.", elsewhere)
	}
}

// readSitemap answers with the outcome Read, and the file's fault as Detail.
func (c *crawler) readSitemap(ctx context.Context, url string) (answer, error) {
	address, ok := c.scope.route(url)
	// A copy of a site on this machine tends to name the live site's sitemap.
	if !ok || onLoopback(c.scope.source) && !onLoopback(address) {
		return answer{Entry: &snapshot.Entry{Visit: snapshot.Visit{Outcome: snapshot.Excluded}}}, nil
	}
	return c.remembered(ctx, "sitemap "+address, 0, func(conditions http.Header) answer {
		a, response := c.get(ctx, fetch.Request{URL: address, Header: conditions, Limit: sitemap.MaxSize})
		if a.Visit.Outcome != snapshot.Read {
			a.Visit.Detail = fmt.Sprintf("it could not be read (%s)", a.Visit.Detail)
			return a
		}
		file, err := sitemap.Parse(response.Body)
		response.Release()
		if err != nil {
			a.Visit.Outcome, a.Visit.Detail = snapshot.OverLimit, err.Error()
			if errors.Is(err, sitemap.ErrNotSitemap) {
				a.Visit.Outcome = snapshot.Gone
			}
			return a
		}
		a.Visit.Detail, a.Links, a.Sitemaps = file.Problem, resolveAll(url, file.Pages), resolveAll(url, file.Sitemaps)
		return a
	})
}

func resolveAll(base string, references []string) []string {
	urls := references[:0]
	for _, reference := range references {
		if url, ok := page.Resolve(base, reference); ok {
			urls = append(urls, url)
		}
	}
	return urls
}
