// Package crawl gathers the pages of a website, or of a folder of built HTML,
// into a snapshot. The result depends on the site and the options alone: not on
// the concurrency, the order of arrival, or an interruption on the way.
package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"kgaudit/crawl/fetch"
	"kgaudit/crawl/page"
	"kgaudit/crawl/robots"
	"kgaudit/crawl/snapshot"
)

// DefaultMaxPages is the page limit of a crawl that is given none.
const DefaultMaxPages = 10_000

// Agent is the name by which robots.txt can address the crawler.
const Agent = "kgaudit"

// The reasons why a source yields no snapshot. Errors wrap one of these, and
// add what was seen and what to do next.
var (
	// ErrOptions is the user's to mend. The others describe the source.
	ErrOptions           = errors.New("wrong crawl settings")
	ErrNoSuchHost        = errors.New("no such host")
	ErrUnreachable       = errors.New("the site could not be read")
	ErrNotHTML           = errors.New("the address is not a web page")
	ErrEmptyFolder       = errors.New("the folder holds no HTML pages")
	ErrRobotsUnreachable = errors.New("robots.txt could not be read")
	ErrDisallowed        = errors.New("robots.txt forbids the crawl")
	ErrBlocked           = errors.New("the site refused kgaudit")
	ErrCollapsed         = errors.New("too much of the site could not be read")
)

// Options tunes a crawl. The zero value is a polite crawl of the whole site.
type Options struct {
	// Origin is the site's public address, perhaps with a base path. URLs under
	// it are read from the source, and all is reported under it.
	Origin string
	// MaxPages is the most distinct pages to read. Zero means DefaultMaxPages.
	MaxPages int
	// Options holds concurrency, rate, credentials, CA file, proxy and dialer.
	fetch.Options
	IgnoreRobots bool
	// Include and Exclude are patterns as in robots.txt. One that starts with
	// neither / nor a scheme may match anywhere. Exclude wins.
	Include, Exclude []string
	// URLs, if any, are the only pages to read. They may be paths.
	URLs []string
	// Render also runs each page in Chromium.
	Render bool
	// Previous is the folder of an earlier audit, whose pages are reused when
	// the server says that they have not changed.
	Previous string
	// Progress is called from one goroutine. The total grows as URLs are found.
	Progress func(done, total int)
	// Version is kgaudit's version, for the user agent.
	Version string
}

// crawler is one crawl. Workers use only the first group of fields, which stay
// as they are once the start URL has settled; the rest belong to one goroutine.
type crawler struct {
	options  Options
	scope    scope
	client   *fetch.Client
	store    *snapshot.Store
	previous *snapshot.Log
	policy   *robots.Policy
	renderer *renderer
	// settled is set once the frontier has been filled from the start URL.
	settled bool

	result   *snapshot.Snapshot
	frontier frontier
	nodes    map[string]*node
	// byDigest holds the URL that stands for each distinct document so far.
	byDigest map[uint64]*node
	// queries counts the query strings seen for each path.
	queries map[string]int
	// again holds the URLs that failed for what may be a passing reason.
	again []*node
	// pages counts the distinct pages so far, and requests the URLs asked for.
	pages, requests int
}

// Site crawls the website at startURL and leaves the snapshot in the store.
// It resumes from what the store holds of a crawl with the same settings.
func Site(ctx context.Context, startURL string, store *snapshot.Store, options Options) (*snapshot.Snapshot, error) {
	address, _ := page.Resolve("", startURL)
	source, err := url.Parse(address)
	if err != nil || address == "" {
		return nil, fmt.Errorf("%w: the site's address must be a URL that starts with https:// or http://", ErrOptions)
	}
	if source.User != nil && options.Username == "" {
		options.Username = source.User.Username()
		options.Password, _ = source.User.Password()
	}
	address, options.Query = takeCredentials(address)
	origin, path := split(address)
	c, err := newCrawler(snapshot.Site, origin+path, source, store, options)
	if err != nil {
		return nil, err
	}
	defer c.close()
	if err := c.openLogs(); err != nil {
		return nil, err
	}
	return c.crawl(ctx, func() error { return c.startSite(ctx) })
}

func newCrawler(kind snapshot.Kind, name string, source *url.URL, store *snapshot.Store, options Options) (*crawler, error) {
	if options.MaxPages < 0 || options.Concurrency < 0 || options.Rate != nil && !(*options.Rate >= 0) {
		return nil, fmt.Errorf("%w: --max-pages, --concurrency and --rate cannot be negative", ErrOptions)
	}
	options.MaxPages = cmp.Or(options.MaxPages, DefaultMaxPages)
	if options.Origin != "" {
		root, ok := rootOf(options.Origin)
		if !ok {
			return nil, fmt.Errorf("%w: --origin must be a URL such as https://example.com", ErrOptions)
		}
		options.Origin = root
	}
	userAgent := fmt.Sprintf("%s/%s (structured data audit)", Agent, cmp.Or(options.Version, "dev"))
	client, err := fetch.New(source, userAgent, options.Options)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrOptions, err)
	}
	return &crawler{
		options: options, client: client, store: store,
		result: &snapshot.Snapshot{Kind: kind, Source: name, Taken: time.Now().UTC(), Rendered: options.Render},
		nodes:  map[string]*node{}, byDigest: map[uint64]*node{}, queries: map[string]int{},
	}, nil
}

// openLogs opens the earlier audit and begins this one's log.
func (c *crawler) openLogs() error {
	o := c.options
	// Credentials are only counted: even a hash of one could be guessed from.
	settings := snapshot.Settings{
		Reading: fmt.Sprintf("%q %q %t %t %d %d", o.Version, o.Origin, o.Render,
			o.Username+o.Password != "", len(o.Headers), len(o.Cookies)),
		Selection: fmt.Sprintf("%q %d %t %q %q %d", c.result.Source, o.MaxPages, o.IgnoreRobots, o.Include, o.Exclude, len(o.URLs)),
	}
	// A 304 says nothing of what a page's scripts would add today. An earlier
	// log only saves bytes, so one that cannot be used is no error.
	if o.Previous != "" && !o.Render {
		if log, err := snapshot.OpenLog(o.Previous); err == nil && log.Settings().Reading == settings.Reading {
			c.previous = log
		} else if err == nil {
			log.Close()
		}
	}
	return c.store.Begin(settings)
}

func (c *crawler) close() {
	c.client.Close()
	if c.previous != nil {
		c.previous.Close()
	}
}

// crawl lets start fill the frontier, works through it, and stores the result.
func (c *crawler) crawl(ctx context.Context, start func() error) (_ *snapshot.Snapshot, err error) {
	if c.options.Render {
		if c.renderer, err = startRenderer(ctx, c); err != nil {
			return nil, err
		}
		defer c.renderer.Close()
	}
	if err = start(); err == nil {
		c.settled = true
		err = c.run(ctx)
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	if err := c.conclude(); err != nil {
		return nil, err
	}
	if err := c.store.Finish(c.result); err != nil {
		return nil, err
	}
	return c.result, nil
}

func (c *crawler) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(c.result.Notes, note) {
		c.result.Notes = append(c.result.Notes, note)
	}
}
