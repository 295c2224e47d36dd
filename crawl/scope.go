package crawl

import (
	"net/url"
	"strings"

	"kgaudit/crawl/fetch"
	"kgaudit/crawl/page"
)

// scope maps between public URLs, under which all is reported, and addresses,
// from which it is fetched. Without Options.Origin the two are the same.
type scope struct {
	// root and sourceRoot are origin and source, a base path if any, and a slash.
	origin, root       string
	source, sourceRoot string
}

// newScope returns the scope of a crawl that fetches from address and reports
// under root, which may be empty.
func newScope(address, root string) scope {
	source, path := split(address)
	if root == "" {
		root = source + "/"
	}
	origin, base := split(root)
	// A source may serve the site under its base path, or at its own top.
	if !strings.HasPrefix(path+"/", base) {
		base = "/"
	}
	return scope{origin, root, source, source + base}
}

// rootOf turns an origin as a user typed it into a scope's root.
func rootOf(origin string) (string, bool) {
	if !strings.Contains(origin, "://") {
		origin = "https://" + strings.TrimSpace(origin)
	}
	resolved, ok := page.Resolve("", origin)
	origin, path := split(resolved)
	path, _, _ = strings.Cut(path, "?")
	return origin + strings.TrimSuffix(withoutIndex(path), "/") + "/", ok
}

// split parts a resolved URL into its origin, less any credentials, and the rest.
func split(url string) (origin, rest string) {
	scheme, after, _ := strings.Cut(url, "://")
	end := strings.IndexByte(after, '/')
	if end < 0 {
		return url, ""
	}
	if _, host, found := strings.CutLast(after[:end], "@"); found {
		return scheme + "://" + host, after[end:]
	}
	return url[:len(url)-len(after)+end], after[end:]
}

// twins reports whether two origins differ at most in scheme and "www.".
func twins(a, b string) bool {
	bare := func(origin string) string {
		_, host, _ := strings.Cut(origin, "://")
		return strings.TrimPrefix(host, "www.")
	}
	return bare(a) == bare(b)
}

// public returns a URL as it is reported, and whether it belongs to the site.
func (s scope) public(url string) (string, bool) {
	if strings.HasPrefix(url, s.root) {
		return url, true
	}
	origin, rest := split(url)
	var base string
	switch {
	case twins(origin, s.origin):
		base = s.root[len(s.origin):]
	case twins(origin, s.source):
		base = s.sourceRoot[len(s.source):]
	default:
		return url, false
	}
	if rest+"/" == base {
		return s.root, true
	}
	if below, found := strings.CutPrefix(rest, base); found {
		return s.root + below, true
	}
	return url, false
}

// address returns where a public URL of the site is fetched from.
func (s scope) address(url string) string {
	if s.root == s.sourceRoot {
		return url
	}
	return s.sourceRoot + url[len(s.root):]
}

// sourceIsLocal reports whether the source is a folder or on this machine.
func (s scope) sourceIsLocal() bool { return s.source == folderSource || onLoopback(s.source) }

func onLoopback(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && fetch.IsLoopback(parsed.Hostname())
}

// route returns the address for any URL, such as a sitemap's or a script's,
// and whether it may be fetched. The live site behind a mapping never may, nor
// may third parties when a local source only stands in for it.
func (s scope) route(url string) (string, bool) {
	if public, ok := s.public(url); ok {
		return s.address(public), true
	}
	origin, rest := split(url)
	if origin == s.source || s.source == s.origin {
		return origin + rest, true
	}
	return origin + rest, !twins(origin, s.origin) && !s.sourceIsLocal()
}

// routeRedirect is route for a redirect, by which the source may also move to
// one of its own twins.
func (s scope) routeRedirect(location string) (string, bool) {
	if origin, rest := split(location); twins(origin, s.source) {
		return origin + rest, true
	}
	return s.route(location)
}

// relocate puts a page's URLs in their public form, and takes its links that
// belong to the site.
func (s scope) relocate(p *page.Page) (links []string) {
	p.Base, _ = s.public(p.Base)
	p.Canonical, _ = s.public(withoutSession(p.Canonical))
	p.Refresh, _ = s.public(p.Refresh)
	for _, passage := range p.Passages {
		for i := range passage.Links {
			passage.Links[i].URL, _ = s.public(withoutSession(passage.Links[i].URL))
		}
	}
	if !twins(s.source, s.origin) {
		for i := range p.Blocks {
			p.Blocks[i].Text = s.relocateText(p.Blocks[i].Text)
		}
		for i, tag := range p.Meta {
			p.Meta[i].Content = s.relocateText(tag.Content)
		}
	}
	links = p.Links[:0]
	for _, link := range p.Links {
		if public, ok := s.public(withoutSession(link)); ok {
			links = append(links, public)
		}
	}
	p.Links = nil
	return links
}

// relocateText renames the source's own host in markup, so that the ids of a
// staging site compare with those of the live one.
func (s scope) relocateText(text string) string {
	_, host, _ := strings.Cut(s.source, "://")
	if !strings.Contains(text, host) {
		return text
	}
	from, to := strings.TrimSuffix(s.sourceRoot, "/"), strings.TrimSuffix(s.root, "/")
	text = replaceURLs(text, from, to)
	return replaceURLs(text, strings.ReplaceAll(from, "/", `\/`), strings.ReplaceAll(to, "/", `\/`))
}

// replaceURLs replaces a prefix of URLs, but not the start of a longer name.
func replaceURLs(text, from, to string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, from)
		out.WriteString(before)
		switch {
		case !found:
			return out.String()
		case after == "" || strings.IndexByte(`/\"#? `, after[0]) >= 0:
			out.WriteString(to)
		default:
			out.WriteString(from)
		}
		text = after
	}
}
