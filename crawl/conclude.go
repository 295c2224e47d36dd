package crawl

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kgaudit/crawl/page"
	"kgaudit/crawl/snapshot"
)

func (c *crawler) sortedNodes() []*node {
	return slices.SortedFunc(maps.Values(c.nodes), func(a, b *node) int { return cmp.Compare(a.URL, b.URL) })
}

// conclude fills the result, or says why the crawl deserves none.
func (c *crawler) conclude() error {
	nodes := c.sortedNodes()
	for _, n := range nodes {
		if n.Outcome != "" {
			continue
		}
		n.Outcome = snapshot.Unvisited
		if standIn := c.standIn(n); standIn != nil && sparesRequest(standIn, n) {
			n.Outcome, n.Target = snapshot.Duplicate, standIn.URL
		}
	}
	if err := c.collapse(0); err != nil {
		return err
	}
	for _, n := range nodes {
		if n.Outcome == snapshot.Read {
			c.mergeIntoCanonical(n)
		}
	}
	c.mergeFamilies(nodes)
	c.endChains(nodes)
	c.result.Pages, c.result.Visits = make([]*page.Page, 0, c.pages), make([]snapshot.Visit, 0, len(nodes))
	for _, n := range nodes {
		if n.guessed {
			continue
		}
		if c.result.Visits = append(c.result.Visits, n.Visit); n.Outcome == snapshot.Read {
			c.result.Pages = append(c.result.Pages, n.page)
		}
	}
	if len(c.result.Pages) == 0 {
		return c.nothingRead()
	}
	c.noteGaps()
	return nil
}

// endChains points each redirect and duplicate at the end of its chain.
func (c *crawler) endChains(nodes []*node) {
	for _, n := range nodes {
		if n.Target == "" {
			continue
		}
		end := c.end(n)
		if c.nodes[end.Target] != nil {
			n.Outcome, n.Target, n.Detail = snapshot.Failed, "", "it redirects in a loop"
			continue
		}
		// A guess proves right when a URL that the site named ends there.
		n.Target, end.guessed = cmp.Or(end.Target, end.URL), end.guessed && n.guessed
	}
}

// collapse returns an error if over a third of the pages were refused or failed,
// counting so many more as lost. A 404 is an answer, and counts for neither.
func (c *crawler) collapse(more int) error {
	lost, read := 0, 0
	var example *node
	for _, n := range c.nodes {
		switch {
		case n.Outcome == snapshot.Read:
			read++
		case n.Outcome.Unserved() && !n.guessed:
			if lost++; example == nil || n.URL < example.URL {
				example = n
			}
		}
	}
	// In a site of a few pages, one or two failures are not yet a pattern.
	if all := lost + more; lost == 0 || all <= read && (all < 3 || 2*all <= read) {
		return nil
	}
	if strings.HasPrefix(example.Detail, challenged) {
		return blocked(example.URL, example.Detail)
	}
	return fmt.Errorf("%w: %d of %d pages were refused or failed, such as %s (%s). Run the same command to retry them, perhaps with a lower --rate, or leave them out with --exclude",
		ErrCollapsed, lost, lost+read, example.URL, example.Detail)
}

func (c *crawler) nothingRead() error {
	visits := c.result.Visits
	if i := slices.IndexFunc(visits, func(v snapshot.Visit) bool { return v.Outcome == snapshot.Disallowed }); i >= 0 {
		return fmt.Errorf("%w: %s is closed to %s by %s. For your own site, pass --ignore-robots", ErrDisallowed, visits[i].URL, Agent, visits[i].Detail)
	}
	if slices.ContainsFunc(visits, func(v snapshot.Visit) bool { return v.Outcome == snapshot.Excluded }) {
		return fmt.Errorf("%w: --include and --exclude leave no page. A pattern looks like /blog/*", ErrOptions)
	}
	v := visits[0]
	return fmt.Errorf("%w: no URL led to a page of it, such as %s (%s). Check the address and --origin", ErrUnreachable, v.URL, cmp.Or(v.Detail, "it redirects to "+v.Target))
}

// noteGaps says what the crawl missed.
func (c *crawler) noteGaps() {
	counts := map[snapshot.Outcome]int{}
	unrendered := 0
	for _, v := range c.result.Visits {
		if counts[v.Outcome]++; v.Outcome == snapshot.Read && v.Detail != "" {
			unrendered++
		}
	}
	if left := counts[snapshot.Unvisited]; left > 0 && c.requests >= c.maxRequests() {
		c.note("The crawl stopped at its limit of %d requests, which yielded few new pages, with %s not visited.", c.maxRequests(), urls(left))
	} else if left > 0 {
		c.note("The crawl stopped at its limit of %d pages, with %s not visited. Raise --max-pages to read more.", c.options.MaxPages, urls(left))
	}
	if lost := counts[snapshot.Refused] + counts[snapshot.Failed]; lost > 0 {
		c.note("The server refused or failed to serve %s, which went unchecked.", urls(lost))
	}
	if over := counts[snapshot.OverLimit]; over > 0 {
		c.note("A limit on size, redirects or URL traps left %s unchecked.", urls(over))
	}
	if closed := counts[snapshot.Disallowed]; closed > 0 {
		c.note("The rules of robots.txt left %s unchecked.", urls(closed))
	}
	if unrendered > 0 {
		c.note("The browser could not finish %s, so markup that scripts add there may be missing.", urls(unrendered))
	}
	if partly := slices.DeleteFunc(slices.Clone(c.result.Pages), func(p *page.Page) bool { return p.Unread == "" }); len(partly) > 0 {
		c.note("A limit left %s read only in part, such as %s. %s", urls(len(partly)), partly[0].URL, partly[0].Unread)
	}
	missed := counts[snapshot.Refused] + counts[snapshot.Failed] + counts[snapshot.OverLimit]
	if len(c.result.Pages) == 1 && missed == 0 && c.result.Kind == snapshot.Site && !c.listed() && c.options.MaxPages > 1 {
		c.note(snapshot.OnePageNote)
	}
}

func urls(count int) string {
	if count == 1 {
		return "1 URL"
	}
	return fmt.Sprintf("%d URLs", count)
}
