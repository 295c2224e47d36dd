package crawl

import (
	"slices"
	"strings"

	"kgaudit/crawl/fetch"
	"kgaudit/crawl/snapshot"
)

func withoutQuery(url string) string {
	path, _, _ := strings.Cut(url, "?")
	return path
}

// withoutIndex turns /a/index.html into /a/.
func withoutIndex(url string) string {
	path := withoutQuery(url)
	for _, index := range []string{"/index.html", "/index.htm"} {
		if folder, found := strings.CutSuffix(path, index); found {
			return folder + "/" + url[len(path):]
		}
	}
	return url
}

// withoutTracking drops the parameters that never make another page.
func withoutTracking(url string) string { return withoutParameters(url, isTracking) }

func withoutParameters(url string, unwanted func(parameter string) bool) string {
	path, query, found := strings.Cut(url, "?")
	if !found {
		return url
	}
	kept := slices.DeleteFunc(strings.Split(query, "&"), unwanted)
	if len(kept) == 0 {
		return path
	}
	return path + "?" + strings.Join(kept, "&")
}

func isTracking(parameter string) bool {
	name, value, _ := strings.Cut(strings.ToLower(parameter), "=")
	switch name {
	// Advertising, mail and analytics.
	case "gclid", "gbraid", "wbraid", "dclid", "gad_source", "srsltid", "fbclid", "msclkid", "yclid", "ttclid", "twclid",
		"igshid", "mc_cid", "mc_eid", "mkt_tok", "_ga", "_gl", "_hsenc", "_hsmi", "__hstc", "__hssc", "__hsfp",
		// Shopify's search results and recommendations.
		"_pos", "_sid", "_ss", "_psq", "_fid", "pr_prod_strat", "pr_rec_id", "pr_rec_pid", "pr_ref_pid", "pr_seq",
		// WordPress's buttons, some of which act when fetched.
		"add-to-cart", "add_to_wishlist", "replytocom", "_wpnonce":
		return true
	case "share":
		return slices.Contains([]string{"facebook", "twitter", "x", "pinterest", "linkedin", "reddit", "tumblr", "pocket", "telegram", "email"}, value)
	}
	return parameter == "" || strings.HasPrefix(name, "utm_")
}

// withoutSession drops the session id that a server adds to every link for a
// visitor without cookies. It is new on each page, so the links would never end.
func withoutSession(url string) string {
	if !strings.Contains(url, "=") {
		return url
	}
	path := withoutQuery(url)
	if bare, _, found := strings.Cut(path, ";jsessionid="); found {
		url = bare + url[len(path):]
	}
	return withoutParameters(url, func(parameter string) bool {
		const minSessionID = 24
		switch name, value, _ := strings.Cut(strings.ToLower(parameter), "="); name {
		case "phpsessid", "jsessionid", "oscsid", "zenid", "force_sid", "cfid", "cftoken":
			return true
		case "sid", "sessid":
			// A short one may be a story's or a shop's.
			return len(value) >= minSessionID && !strings.Contains(value, "-")
		}
		return isRedacted(parameter)
	})
}

func isRedacted(parameter string) bool { return strings.HasSuffix(parameter, "="+fetch.Redacted) }

// takeCredentials parts a start URL from the parameters that open a preview.
func takeCredentials(url string) (rest string, credentials []string) {
	rest = withoutParameters(url, func(parameter string) bool {
		name, _, _ := strings.Cut(strings.ToLower(parameter), "=")
		secret := slices.ContainsFunc([]string{"token", "secret", "password", "bypass", "apikey", "api_key", "access_key", "preview_key", "_vercel_share"},
			func(ending string) bool { return strings.HasSuffix(name, ending) })
		if secret {
			credentials = append(credentials, parameter)
		}
		return secret
	})
	return rest, credentials
}

func plain(url string) string { return withoutIndex(withoutTracking(url)) }

// family is the same for /a, /a/, /a/index.html and /a.html, which are mostly,
// but not always, one page.
func family(url string) string {
	url = plain(url)
	path := withoutQuery(url)
	return strings.TrimSuffix(strings.TrimSuffix(path, "/"), ".html") + url[len(path):]
}

// standIn returns the known URL that is likely to be the same page as n, and
// is to be fetched first. It is plainer than n, or else in the sitemap where n
// is not, so stand-ins form no loop.
func (c *crawler) standIn(n *node) *node {
	if simpler := plain(n.URL); simpler != n.URL {
		return c.nodes[simpler]
	}
	if path := withoutQuery(n.URL); path != n.URL {
		return c.nodes[path]
	}
	bare := family(n.URL)
	for _, ending := range []string{"", "/", ".html"} {
		other := c.nodes[bare+ending]
		if other == nil || other == n || other.URL != plain(other.URL) {
			continue
		}
		betterListed, asListed := other.InSitemap && !n.InSitemap, other.InSitemap == n.InSitemap
		if betterListed || asListed && ending == "" {
			return other
		}
	}
	return nil
}

// namesItself reports whether a URL was read, and its canonical link agrees.
func namesItself(n *node) bool {
	return n.Outcome == snapshot.Read && withoutIndex(n.page.Canonical) == n.URL
}

// sparesRequest reports whether a stand-in's answer holds for n too. Tracking
// parameters never change a page. An index.html is trusted on the word of the
// canonical link, and a final slash on that of the sitemap as well.
func sparesRequest(standIn, n *node) bool {
	switch {
	case standIn.URL == withoutTracking(n.URL):
		return standIn.Outcome == snapshot.Read || standIn.Outcome == snapshot.Duplicate
	case standIn.URL == plain(n.URL):
		return namesItself(standIn)
	}
	return namesItself(standIn) && standIn.InSitemap && !n.InSitemap && (standIn.URL+"/" == n.URL || standIn.URL == n.URL+"/")
}

// expectedDigest returns the digest by which n would prove a mere copy of its
// stand-in, so that it needs no scan, or else 0.
func (c *crawler) expectedDigest(n *node) uint64 {
	if standIn := c.standIn(n); standIn != nil && (namesItself(standIn) || standIn.URL == withoutQuery(plain(n.URL))) {
		return standIn.digest
	}
	return 0
}
