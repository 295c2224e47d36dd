package crawl

import (
	"cmp"
	"regexp"
	"slices"
	"sync"

	"kgaudit/crawl/page"
	"kgaudit/crawl/snapshot"
)

// prefers reports whether a is the better URL for a page that b also serves.
// The order is total, so the survivor does not depend on which came first.
func (c *crawler) prefers(a, b *node) bool {
	merits := func(n *node) []bool {
		return []bool{
			n.URL == plain(n.URL),
			n.URL == c.scope.root,
			n.URL == withoutQuery(n.URL),
			n.URL == withoutIndex(n.page.Canonical),
			n.InSitemap,
		}
	}
	ofA, ofB := merits(a), merits(b)
	for i := range ofA {
		if ofA[i] != ofB[i] {
			return ofA[i]
		}
	}
	// Within a family /a/ beats /a.html, which beats /a: the name of the file wins.
	familyA, familyB := family(a.URL), family(b.URL)
	return cmp.Or(cmp.Compare(len(familyA), len(familyB)), cmp.Compare(familyA, familyB), cmp.Compare(b.URL, a.URL)) < 0
}

func (c *crawler) merge(duplicate, survivor *node) {
	duplicate.Outcome, duplicate.Target, duplicate.Detail, duplicate.page = snapshot.Duplicate, survivor.URL, "", nil
	c.pages--
}

// end follows redirects and duplicates as far as they stay in the site. In a
// loop it stops anywhere.
func (c *crawler) end(n *node) *node {
	for range 100 {
		next := c.nodes[n.Target]
		if next == nil {
			break
		}
		n = next
	}
	return n
}

// mergeIntoCanonical honours a canonical link only if its target was read and
// shows the same thing, since many sites point every page at one.
func (c *crawler) mergeIntoCanonical(n *node) {
	target := c.nodes[n.page.Canonical]
	if target == nil {
		return
	}
	if target = c.end(target); target == n || target.Outcome != snapshot.Read {
		return
	}
	// A copy may add a breadcrumb or show another price. A further page of a
	// list, or a page that names the home page, has to match in full.
	enough := 0.8
	switch {
	case paginated().MatchString(n.URL), target.URL == c.scope.root && withoutQuery(n.URL) != target.URL:
		enough = 1
	case family(withoutQuery(n.URL)) == family(withoutQuery(target.URL)):
		enough = 0.5
	}
	if sameContent(n.page, target.page) || headline(n.page) == headline(target.page) && sharedText(n.page, target.page) >= enough {
		c.merge(n, target)
	}
}

var paginated = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)[/?&_-](page|paged|p|pg|offset|start)[/=_-]?\d+|/\d+/?$`)
})

// mergeFamilies merges spellings of one path whose documents differ only in
// what an audit never sees, such as a nonce. The nodes are in order.
func (c *crawler) mergeFamilies(nodes []*node) {
	first := make(map[string]*node, c.pages)
	for _, n := range nodes {
		if n.Outcome != snapshot.Read {
			continue
		}
		name := family(n.URL)
		switch other := first[name]; {
		case other == nil:
			first[name] = n
		case !sameContent(n.page, other.page):
		case c.prefers(n, other):
			c.merge(other, n)
			first[name] = n
		default:
			c.merge(n, other)
		}
	}
}

func sameContent(a, b *page.Page) bool {
	return a.Title == b.Title &&
		slices.EqualFunc(a.Blocks, b.Blocks, func(x, y page.Block) bool { return x.Text == y.Text }) &&
		slices.EqualFunc(a.Passages, b.Passages, func(x, y page.Passage) bool { return x.Text == y.Text })
}

// headline returns all of a page's top headings, since the first may be the
// site's logo, or else its title.
func headline(p *page.Page) (headings string) {
	for _, passage := range p.Passages {
		if passage.Role == page.Heading1 {
			headings += passage.Text + "\n"
		}
	}
	return cmp.Or(headings, p.Title)
}

// sharedText returns the share of a page's text that another also has. It is 0
// for a page without text.
func sharedText(p, other *page.Page) float64 {
	has := make(map[string]bool, len(other.Passages))
	for _, passage := range other.Passages {
		has[passage.Text] = true
	}
	shared, total := 0, 0
	for _, passage := range p.Passages {
		if total += len(passage.Text); has[passage.Text] {
			shared += len(passage.Text)
		}
	}
	return float64(shared) / float64(max(total, 1))
}
