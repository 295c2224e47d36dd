package page

import (
	"bytes"
	"strconv"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// Resolve returns the address that a browser would fetch for ref on a page at
// base, without its fragment. It reports false unless that is an http or https
// URL. An absolute ref needs no base.
func Resolve(base, ref string) (string, bool) {
	var scratch [256]byte
	resolver := newResolver(base)
	url, ok := resolver.resolve(scratch[:0], []byte(ref))
	return string(url), ok
}

// resolver resolves references against one base. The plain references that
// make up nearly every page are joined directly; the rest go to a full parser.
type resolver struct {
	base string
	// origin and path are empty unless the base is a plain URL in normal form.
	origin, path string
}

func newResolver(base string) resolver {
	r := resolver{base: base}
	var scratch [256]byte
	if normal, ok := r.join(scratch[:0], []byte(base)); ok && string(normal) == base {
		host := strings.Index(base, "//") + len("//")
		r.origin = base[:host+strings.IndexByte(base[host:], '/')]
		r.path, _, _ = strings.Cut(base[len(r.origin):], "?")
	}
	return r
}

// resolve appends the URL to an empty buffer.
func (r *resolver) resolve(buffer, ref []byte) ([]byte, bool) {
	if url, ok := r.join(buffer, ref); ok {
		return url, true
	}
	if hasPrefix(ref, "mailto:") || hasPrefix(ref, "tel:") || hasPrefix(ref, "javascript:") {
		return buffer, false
	}
	url, ok := parseURL(r.base, string(ref))
	return append(buffer, url...), ok
}

func parseURL(base, ref string) (string, bool) {
	url, err := whatwg.ParseRef(base, ref)
	if err != nil {
		url, err = whatwg.Parse(ref)
	}
	if err != nil || url.Scheme() != "http" && url.Scheme() != "https" {
		return "", false
	}
	return url.Href(true), true
}

// join resolves a plain reference, and reports false for any other.
func (r *resolver) join(url, ref []byte) ([]byte, bool) {
	ref = ref[:indexOrEnd(ref, '#')]
	path := ref[:indexOrEnd(ref, '?')]
	query := ref[len(path):]
	switch {
	case hasPrefix(path, "https://") || hasPrefix(path, "http://"):
		host := bytes.IndexByte(path, '/') + len("//")
		end := host + indexOrEnd(path[host:], '/')
		if !isPlainHost(path[host:end]) {
			return nil, false
		}
		url, path = append(url, path[:end]...), path[end:]
		if len(path) == 0 {
			url = append(url, '/')
		}
	case r.origin == "" || hasPrefix(path, "//"):
		return nil, false
	case len(ref) == 0:
		return append(url, r.base...), true
	case len(path) == 0:
		url = append(append(url, r.origin...), r.path...)
	case path[0] == '/':
		url = append(url, r.origin...)
	case bytes.IndexByte(path, ':') >= 0:
		return nil, false
	default:
		folder := r.path[:strings.LastIndexByte(r.path, '/')]
		for path = bytes.TrimPrefix(path, []byte("./")); hasPrefix(path, "../"); path = path[len("../"):] {
			folder = folder[:max(0, strings.LastIndexByte(folder, '/'))]
		}
		url = append(append(append(url, r.origin...), folder...), '/')
	}
	if !isPlain(path, true) || !isPlain(query, false) {
		return nil, false
	}
	return append(append(url, path...), query...), true
}

// isPlain reports whether a path or query needs no escaping and, for a path,
// has no segment that could be "." or "..".
func isPlain(text []byte, isPath bool) bool {
	for i, c := range text {
		if isLetter(c) || c >= '-' && c <= '9' && c != '.' {
			continue
		}
		if strings.IndexByte("._%=&?+,:;@!$()*~", c) < 0 {
			return false
		}
		if isPath && (i == 0 || text[i-1] == '/') && (c == '.' || hasPrefix(text[i:], "%2")) {
			return false
		}
	}
	return true
}

// isPlainHost accepts a lower-case ASCII domain, or the loopback address, with
// no port or with one of four or five digits, which is never a scheme's default.
func isPlainHost(host []byte) bool {
	if name, port, found := bytes.Cut(host, []byte(":")); found {
		number, err := strconv.ParseUint(string(port), 10, 16)
		if host = name; err != nil || number < 1000 || port[0] == '0' {
			return false
		}
	}
	if string(host) == "127.0.0.1" {
		return true
	}
	for _, c := range host {
		if (c < 'a' || c > 'z') && !isDigit(c) && c != '.' && c != '-' {
			return false
		}
	}
	lastLabel := host[bytes.LastIndexByte(host, '.')+1:]
	return len(lastLabel) > 0 && isLetter(lastLabel[0]) && !bytes.Contains(host, []byte("xn--"))
}

// maxKnownLinks bounds the memory of a linkSet.
const maxKnownLinks = 1 << 14

// linkSet gathers one page's distinct links. It remembers those of earlier
// pages, so that a menu's addresses are allocated once for the whole site.
type linkSet struct {
	resolver resolver
	known    map[string]*knownLink
	page     int
	distinct []string
	scratch  []byte
}

type knownLink struct {
	url      string
	lastPage int
}

func (s *linkSet) reset(base string) {
	if s.known == nil || len(s.known) > maxKnownLinks {
		s.known = map[string]*knownLink{}
	}
	s.resolver, s.distinct = newResolver(base), s.distinct[:0]
	s.page++
}

// add returns the target of an href, or "" if that is no web address.
func (s *linkSet) add(href []byte) string {
	var ok bool
	if s.scratch, ok = s.resolver.resolve(s.scratch[:0], decodeAttribute(href)); !ok {
		return ""
	}
	link := s.known[string(s.scratch)]
	if link == nil {
		link = &knownLink{url: string(s.scratch)}
		s.known[link.url] = link
	}
	if link.lastPage != s.page {
		link.lastPage = s.page
		s.distinct = append(s.distinct, link.url)
	}
	return link.url
}
