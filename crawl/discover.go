package crawl

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"kgaudit/crawl/page"
	"kgaudit/crawl/robots"
	"kgaudit/crawl/snapshot"
)

// The limits that end URL traps, such as endless filters and relative links
// that repeat a folder.
const (
	maxURLLength      = 2048
	maxFolders        = 24
	maxFolderRepeats  = 3
	maxQueriesPerPath = 1000
)

// node is one URL of the site. Its Outcome is empty until that is known.
type node struct {
	snapshot.Visit
	page *page.Page
	// depth counts links from the start, and redirects the hops that led here.
	depth, redirects int
	// digest is set once the URL has served a page.
	digest uint64
	// lot orders URLs of equal depth.
	lot uint64
	// taken is set while the URL is being fetched, or waits for a stand-in.
	taken bool
	// retried is set once the URL has been given a second turn.
	retried bool
	// guessed is set while only the crawler, not the site, has named the URL.
	guessed bool
	// waiting holds the URLs that this one may stand in for.
	waiting []*node
}

// maxURLs bounds the memory of a crawl whose links never run out.
func (c *crawler) maxURLs() int { return max(200_000, 10*c.options.MaxPages) }

// follow discovers the links of a page.
func (c *crawler) follow(from *node, links []string) {
	if c.listed() {
		return
	}
	for _, link := range links {
		if known := c.nodes[link]; known != nil {
			known.guessed = false
		} else if len(c.nodes) >= c.maxURLs() {
			c.note("Links were no longer followed once %d URLs were known.", c.maxURLs())
		} else if strings.Contains(link, "?") {
			// A query mostly sorts or filters what other URLs show.
			c.discover(link, from.depth+2)
		} else {
			c.discover(link, from.depth+1)
		}
	}
}

// discover returns the node of a public URL. A new one joins the frontier,
// unless there is a reason not to fetch it.
func (c *crawler) discover(url string, depth int) *node { return c.admit(url, depth, false) }

func (c *crawler) admit(url string, depth int, inSitemap bool) *node {
	n := c.nodes[url]
	if n != nil {
		n.InSitemap, n.guessed = n.InSitemap || inSitemap, false
		return n
	}
	n = &node{URL: url, InSitemap: inSitemap, depth: depth, lot: xxhash.Sum64String(url)}
	c.nodes[url] = n
	if n.Outcome, n.Detail = c.objection(n); n.Outcome == "" {
		c.frontier.push(n)
	}
	return n
}

// objection returns the reason not to fetch a URL, if there is one.
func (c *crawler) objection(n *node) (snapshot.Outcome, string) {
	_, rest := split(n.URL)
	urlPath, _, hasQuery := strings.Cut(rest, "?")
	// The start URL and listed ones are fetched whatever they look like.
	chosen := n.depth == 0
	if !chosen && isAsset(urlPath) {
		return snapshot.NotHTML, "not fetched, going by its extension"
	}
	if fitsAny(c.options.Exclude, rest) {
		return snapshot.Excluded, "it fits an exclude pattern"
	}
	if len(c.options.Include) > 0 && !fitsAny(c.options.Include, rest) {
		return snapshot.Excluded, "it fits no include pattern"
	}
	if allowed, line := c.policy.Allows(c.scope.address(n.URL)); !allowed {
		return snapshot.Disallowed, fmt.Sprintf("robots.txt line %d, %q", line.Number, line.Text)
	}
	if chosen || n.InSitemap {
		return "", ""
	}
	if trap := trapIn(urlPath, len(n.URL)); trap != "" {
		return snapshot.OverLimit, trap
	}
	if hasQuery {
		if c.queries[urlPath]++; c.queries[urlPath] > maxQueriesPerPath {
			return snapshot.OverLimit, fmt.Sprintf("its path is over the limit of %d query strings", maxQueriesPerPath)
		}
	}
	return "", ""
}

func fitsAny(patterns []string, url string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if !strings.HasPrefix(pattern, "/") && !strings.Contains(pattern, "://") {
			pattern = "*" + pattern
		}
		return pattern != "*" && robots.Match(pattern, url)
	})
}

func trapIn(urlPath string, length int) string {
	if length > maxURLLength {
		return fmt.Sprintf("it is over the limit of %d characters", maxURLLength)
	}
	if strings.Count(urlPath, "/") > maxFolders {
		return fmt.Sprintf("it is over the limit of %d folders", maxFolders)
	}
	repeats := map[string]int{}
	for folder := range strings.SplitSeq(strings.Trim(urlPath, "/"), "/") {
		if repeats[folder]++; repeats[folder] > maxFolderRepeats {
			return fmt.Sprintf("it repeats a folder, over the limit of %d times", maxFolderRepeats)
		}
	}
	return ""
}

// isAsset reports whether a path names a file that is surely no page. Endings
// that a page's name may have too, as in /tags/node.js, are not listed.
func isAsset(urlPath string) bool {
	switch strings.ToLower(strings.TrimPrefix(path.Ext(urlPath), ".")) {
	case "jpg", "jpeg", "png", "gif", "webp", "avif", "svg", "ico", "bmp", "tif", "tiff", "heic", "eps", "psd",
		"mp3", "mp4", "m4a", "m4v", "mov", "avi", "wav", "ogg", "webm", "flac", "mkv",
		"pdf", "doc", "docx", "xls", "xlsx", "ppt", "pptx", "odt", "ods", "rtf", "epub", "csv", "ics", "vcf",
		"zip", "gz", "tgz", "bz2", "xz", "tar", "rar", "7z", "dmg", "exe", "msi", "apk", "iso",
		"css", "woff", "woff2", "ttf", "otf", "xml", "rss", "atom", "json", "jsonld", "txt":
		return true
	}
	return false
}
