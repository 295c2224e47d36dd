package page

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html/charset"
)

// directives holds what a page says of itself, until its base is known.
type directives struct {
	base, canonical, refresh string
	hasBase, hasTitle        bool
	meta                     Meta
}

func (d *directives) resolve(page *Page) {
	slices.SortStableFunc(d.meta, func(a, b Tag) int { return strings.Compare(a.Name, b.Name) })
	page.Meta = slices.Clone(slices.CompactFunc(d.meta, func(a, b Tag) bool { return a.Name == b.Name }))
	if d.base != "" {
		if base, ok := Resolve(page.URL, d.base); ok {
			page.Base = base
		}
	}
	if d.canonical != "" {
		page.Canonical, _ = Resolve(page.Base, d.canonical)
	}
	if d.refresh != "" {
		page.Refresh, _ = Resolve(page.Base, d.refresh)
	}
}

func (r *reader) base(attrs *attributes) {
	if attrs.has(attrHref) && !r.directives.hasBase {
		r.directives.hasBase, r.directives.base = true, attrs.text(attrHref)
	}
}

// link takes a canonical link where search engines do: in the head, and only
// if nothing marks it as an alternate version.
func (r *reader) link(attrs *attributes) {
	if r.pastHead || r.directives.canonical != "" ||
		attrs.has(attrHreflang) || attrs.has(attrLang) || attrs.has(attrMedia) || attrs.has(attrType) {
		return
	}
	if isCanonical(attrs.text(attrRel)) {
		r.directives.canonical = attrs.text(attrHref)
	}
}

func isCanonical(rel string) bool {
	return slices.Contains(strings.Fields(strings.ToLower(rel)), "canonical")
}

func (r *reader) meta(attrs *attributes) {
	if attrs.has(attrCharset) {
		r.declareCharset(attrs.text(attrCharset), attrs.tagStart)
	}
	switch attrs.keyword(attrHTTPEquiv) {
	case "content-type":
		if match := charsetParameter().FindStringSubmatch(attrs.text(attrContent)); match != nil {
			r.declareCharset(match[1], attrs.tagStart)
		}
	case "refresh":
		r.directives.refresh = cmp.Or(r.directives.refresh, refreshTarget(attrs.text(attrContent)))
	}
	name := attrs.keyword(attrName)
	if name == "robots" {
		r.page.Robots = append(r.page.Robots, attrs.text(attrContent))
	} else if namesCrawler(name) {
		r.page.Robots = append(r.page.Robots, name+":"+attrs.text(attrContent))
	}
	r.keepMeta(name, attrs)
	r.keepMeta(attrs.keyword(attrProperty), attrs)
}

func namesCrawler(name string) bool {
	return strings.HasSuffix(name, "bot") || strings.HasPrefix(name, "googlebot-") ||
		slices.Contains([]string{"google-extended", "applebot-extended", "baiduspider", "slurp", "yandex"}, name)
}

func (r *reader) keepMeta(name string, attrs *attributes) {
	prefix, _, prefixed := strings.Cut(name, ":")
	wanted := name == "description" || name == "author" || name == "generator" ||
		prefixed && (prefix == "og" || prefix == "article" || prefix == "product")
	if !wanted {
		return
	}
	if content := attrs.text(attrContent); content != "" {
		r.directives.meta = append(r.directives.meta, Tag{name, content})
	}
}

// charsetWindow is how far a browser looks for a charset outside the head. Later
// ones come with pasted content.
const charsetWindow = 1024

// declareCharset takes the first label that is known. A page that could be
// read this far is not in UTF-16, whatever it says.
func (r *reader) declareCharset(label string, offset int) {
	if r.charsetKnown || r.pastHead && offset > charsetWindow {
		return
	}
	declared, name := charset.Lookup(label)
	r.charsetKnown = declared != nil
	if !strings.HasPrefix(name, "utf-") {
		r.recode = declared
	}
}

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	charsetParameter = lazyRegexp(`(?i)charset\s*=\s*["']?([^\s"';]+)`)
	immediateRefresh = lazyRegexp(`(?is)^(?:0+(?:\.[\d.]*)?|\.[\d.]*)(?:\s*[;,]|\s)\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))`)
	linkValue        = lazyRegexp(`<([^>]*)>((?:[^,"]|"[^"]*")*)`)
	linkParameter    = lazyRegexp(`;\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^;]*))`)
)

func refreshTarget(content string) string {
	if match := immediateRefresh().FindStringSubmatch(content); match != nil {
		return match[1] + match[2] + match[3]
	}
	return ""
}

func readHeader(page *Page, header http.Header) {
	page.Robots = append(page.Robots, header.Values("X-Robots-Tag")...)
	for _, links := range header.Values("Link") {
		if page.Canonical == "" && strings.Contains(strings.ToLower(links), "canonical") {
			page.Canonical = headerCanonical(page.URL, links)
		}
	}
}

func headerCanonical(url, links string) string {
	for _, link := range linkValue().FindAllStringSubmatch(links, -1) {
		for _, parameter := range linkParameter().FindAllStringSubmatch(link[2], -1) {
			if strings.EqualFold(parameter[1], "rel") && isCanonical(parameter[2]+parameter[3]) {
				canonical, _ := Resolve(url, link[1])
				return canonical
			}
		}
	}
	return ""
}
