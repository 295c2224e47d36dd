package crawl

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
)

// cookieGate watches the start URL's redirects for a loop that cookies would
// end. Only then are they sent: otherwise one that records a language, say,
// would show the crawl another site than crawlers without cookies see.
type cookieGate struct {
	jar     *cookiejar.Jar
	seen    map[string]bool
	offered bool
	open    bool
}

func newCookieGate() *cookieGate {
	jar, _ := cookiejar.New(nil) // It has no error to give.
	return &cookieGate{jar: jar, seen: map[string]bool{}}
}

// passed records a redirect from an address, and the cookies that it set.
func (g *cookieGate) passed(address string, cookies []*http.Cookie) {
	g.seen[address] = true
	if from, err := url.Parse(address); err == nil && len(cookies) > 0 {
		g.jar.SetCookies(from, cookies)
		g.offered = true
	}
}

// opensFor reports, once, that the next address closes a loop that set cookies.
func (g *cookieGate) opensFor(next string) bool {
	if g.open || !g.offered || !g.seen[next] {
		return false
	}
	g.open = true
	return true
}
