package crawl

import (
	"context"
	"fmt"
	"sync"

	"kgaudit/crawl/fetch"
	"kgaudit/crawl/page"
	"kgaudit/crawl/snapshot"
)

// giveUpAfter is how many pages in a row a server must fail to serve before
// the crawl asks itself whether it has collapsed.
const giveUpAfter = 10

type job struct {
	node     *node
	expected uint64
	answer
	err  error
	done chan struct{}
}

// maxRequests ends a crawl whose URLs keep coming but yield no new pages.
func (c *crawler) maxRequests() int { return 1000 + 10*c.options.MaxPages }

// run works through the frontier. Workers fetch in any order, but answers are
// committed in the order of asking, and the crawl runs a fixed distance ahead
// of the last commit. So each choice of a URL is made on the same knowledge,
// whatever the concurrency, and a resumed crawl retraces the same steps.
func (c *crawler) run(ctx context.Context) error {
	// A small sample looks less far ahead, to let late sections have a share.
	ahead := min(max(c.options.MaxPages/4, 8), 256)
	ctx, cancel := context.WithCancel(ctx)
	jobs := make(chan *job, ahead)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer cancel()
	defer close(jobs)
	for range min(c.client.Concurrency(c.sourceURL()), ahead) {
		workers.Go(func() {
			for j := range jobs {
				if j.err = ctx.Err(); j.err == nil {
					j.answer, j.err = c.visit(ctx, j.node.URL, j.expected)
				}
				close(j.done)
			}
		})
	}
	var open []*job
	for done, failures := 0, 0; ; done++ {
		for len(open) < ahead && c.pages+len(open) < c.options.MaxPages && c.requests < c.maxRequests() {
			n := c.next()
			if n == nil && len(open) == 0 {
				failures, n = 0, c.nextAgain()
			}
			if n == nil {
				break
			}
			c.requests++
			open = append(open, &job{node: n, expected: c.expectedDigest(n), done: make(chan struct{})})
			jobs <- open[len(open)-1]
		}
		toCome := max(len(open), min(len(open)+c.frontier.size, c.options.MaxPages-c.pages, c.maxRequests()-done))
		if c.options.Progress != nil {
			c.options.Progress(done, done+toCome)
		}
		if len(open) == 0 {
			return nil
		}
		j := open[0]
		open[0], open = nil, open[1:]
		if <-j.done; j.err != nil {
			return j.err
		}
		c.commit(j.node, j.answer)
		if j.mayPass() && !j.node.retried {
			c.again = append(c.again, j.node)
		}
		if failures++; !j.hostFailed() {
			failures = 0
		} else if failures%giveUpAfter == 0 {
			if err := c.collapse(toCome - 1); err != nil {
				return err
			}
		}
	}
}

// hostFailed reports whether an answer speaks of the whole host, not one page.
func (a answer) hostFailed() bool {
	return a.Visit.Outcome.Unserved() && (a.cause != nil || a.firewall != "" || fetch.Throttled(a.Visit.Status))
}

// mayPass reports whether an answer is a failure such as an outage gives.
func (a answer) mayPass() bool {
	return a.firewall == "" && (a.hostFailed() || a.Visit.Status >= 500)
}

// nextAgain is next for when all else is done. It gives the URLs that failed a
// second turn, as the host may have recovered since.
func (c *crawler) nextAgain() *node {
	for _, n := range c.again {
		if !n.guessed {
			n.Visit, n.taken, n.retried = snapshot.Visit{URL: n.URL, InSitemap: n.InSitemap}, false, true
			c.frontier.push(n)
		}
	}
	c.again = nil
	return c.next()
}

// next returns the next URL to fetch, or nil if none is ready.
func (c *crawler) next() *node {
	for n := c.frontier.pop(); n != nil; n = c.frontier.pop() {
		// A URL waits for its stand-in, which takes its turn if it needs one.
		for !n.taken && n.Outcome == "" {
			n.taken = true
			if simpler := plain(n.URL); c.nodes[simpler] == nil {
				c.discover(simpler, max(n.depth, 1)).guessed = true
			}
			standIn := c.standIn(n)
			switch {
			case standIn != nil && standIn.Outcome == "":
				standIn.waiting = append(standIn.waiting, n)
				n = standIn
			case standIn != nil && sparesRequest(standIn, n):
				n.Outcome, n.Target = snapshot.Duplicate, standIn.URL
				c.release(n)
			default:
				return n
			}
		}
	}
	return nil
}

// release returns to the frontier the URLs that waited for n's outcome.
func (c *crawler) release(n *node) {
	for _, waiter := range n.waiting {
		waiter.taken = false
		c.frontier.push(waiter)
	}
	n.waiting = nil
}

// commit takes in what became of a URL, and discovers what it leads to.
func (c *crawler) commit(n *node, a answer) {
	visit := a.Visit
	visit.URL, visit.InSitemap = n.URL, n.InSitemap
	n.Visit, n.page, n.digest = visit, a.Page, a.Digest
	switch n.Outcome {
	case snapshot.Redirected:
		c.commitRedirect(n)
	case snapshot.Duplicate:
		n.Target = c.byDigest[n.digest].URL
	case snapshot.Read:
		c.commitPage(n, a.Entry)
	}
	c.release(n)
}

func (c *crawler) commitRedirect(n *node) {
	location := n.Target
	var inside bool
	switch n.Target, inside = c.scope.public(location); {
	case n.Target == n.URL && location != c.scope.address(n.URL):
		n.Outcome, n.Target, n.Detail = snapshot.Failed, "", "it redirects to "+location+", which is not the source"
	case !inside || c.nodes[n.Target] != nil:
	case n.redirects >= maxRedirects:
		n.Outcome, n.Target, n.Detail = snapshot.OverLimit, "", fmt.Sprintf("it is over the limit of %d redirects", maxRedirects)
	default:
		c.discover(n.Target, max(n.depth, 1)).redirects = n.redirects + 1
	}
}

func (c *crawler) commitPage(n *node, entry *snapshot.Entry) {
	if canonical, inside := c.scope.public(n.page.Canonical); inside {
		c.follow(n, []string{canonical})
	}
	c.pages++
	if same := c.byDigest[entry.Digest]; same != nil {
		// Only the better URL's links are followed: where one document is served
		// in several places, its relative links are wrong in all but one.
		if same = c.end(same); same.Outcome == snapshot.Read {
			if !c.prefers(n, same) {
				c.merge(n, same)
				return
			}
			c.merge(same, n)
		}
	}
	c.byDigest[entry.Digest] = n
	c.follow(n, entry.Links)
	c.shareURLs(n.page)
	c.mergeIntoCanonical(n)
}

// shareURLs lets a page's addresses use the memory of the crawl's own copies.
func (c *crawler) shareURLs(p *page.Page) {
	share := func(url *string) {
		if n := c.nodes[*url]; n != nil {
			*url = n.URL
		}
	}
	share(&p.Canonical)
	for _, passage := range p.Passages {
		for i := range passage.Links {
			share(&passage.Links[i].URL)
		}
	}
}
