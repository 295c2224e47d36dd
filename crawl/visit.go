package crawl

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"path"
	"strings"
	"sync"
	"syscall"

	"github.com/cespare/xxhash/v2"

	"kgaudit/crawl/fetch"
	"kgaudit/crawl/page"
	"kgaudit/crawl/snapshot"
)

// maxPageSize is the limit of one page, once decompressed.
const maxPageSize = 20 << 20

// The starts of the Details of two kinds of refusal.
const (
	challenged = "a challenge from the "
	toLogin    = "a redirect to the login at "
)

// emptyBody is the Detail of a response with nothing in it.
const emptyBody = "empty"

// answer is what one request came to.
type answer struct {
	*snapshot.Entry
	// cause is the error behind an outcome of "not checked", if there was one.
	cause error
	// firewall names the product that answered in the site's place.
	firewall string
	// cookies are those that a redirect set.
	cookies []*http.Cookie
}

// remembered answers a request from the log of an interrupted run, or else by
// ask, and logs that. Ask is given the earlier audit's validators, and reports
// a 304 as that status. Refusals and failures stay out of the log, so that a
// resumed crawl tries them again. The error is fatal to the crawl.
func (c *crawler) remembered(ctx context.Context, key string, expected uint64, ask func(conditions http.Header) answer) (answer, error) {
	// A copy was never scanned, so it is of use only while its original stands.
	usable := func(entry *snapshot.Entry) bool {
		return entry != nil && (entry.Visit.Outcome != snapshot.Duplicate || entry.Digest == expected)
	}
	// A redirect of the start URL may be what ended the last run, as one to a login does.
	if entry := c.store.Resumed(key); usable(entry) && (c.settled || entry.Visit.Outcome != snapshot.Redirected) {
		return answer{Entry: entry}, nil
	}
	var earlier *snapshot.Entry
	var conditions http.Header
	if c.previous != nil {
		if earlier = c.previous.Entry(key); usable(earlier) {
			conditions = conditionsFrom(earlier.Visit)
		}
	}
	a := ask(conditions)
	if conditions != nil && a.Visit.Status == http.StatusNotModified {
		// A file that was rolled back is "not modified since", yet differs.
		if v := a.Visit; v.ETag == "" && v.LastModified != "" && v.LastModified != earlier.Visit.LastModified {
			a = ask(nil)
		} else {
			a.Entry = earlier
		}
	}
	if ctx.Err() != nil || a.Visit.Outcome.Unserved() {
		return a, ctx.Err()
	}
	a.Key = key
	return a, c.store.Append(a.Entry)
}

func validators(header http.Header) (etag, lastModified string) {
	// A file can change again within the second of its date, and a 304 would
	// then hide that (RFC 9110 section 8.8.2.2).
	if lastModified = header.Get("Last-Modified"); lastModified == header.Get("Date") {
		lastModified = ""
	}
	return header.Get("ETag"), lastModified
}

func conditionsFrom(earlier snapshot.Visit) http.Header {
	if earlier.ETag+earlier.LastModified == "" {
		return nil
	}
	conditions := http.Header{}
	if earlier.ETag != "" {
		conditions.Set("If-None-Match", earlier.ETag)
	}
	if earlier.LastModified != "" {
		conditions.Set("If-Modified-Since", earlier.LastModified)
	}
	return conditions
}

// visit fetches and scans one public URL. A body with the expected digest is
// a Duplicate, and is not scanned. It is safe for concurrent use.
func (c *crawler) visit(ctx context.Context, url string, expected uint64) (answer, error) {
	address := c.scope.address(url)
	return c.remembered(ctx, address, expected, func(conditions http.Header) answer {
		request := fetch.Request{URL: address, Header: conditions, Limit: maxPageSize, Wanted: mayBeHTML}
		response, err := c.client.Do(ctx, request)
		a := judge(address, response, err)
		// A page that redirects to itself may only want its cookie back.
		if c.settled && a.Visit.Target == address && len(a.cookies) > 0 {
			response.Release()
			request.Cookies = a.cookies
			response, err = c.client.Do(ctx, request)
			a = judge(address, response, err)
		}
		if err != nil {
			return a
		}
		defer response.Release()
		if c.result.Kind == snapshot.Folder {
			a.Visit.File = response.Header.Get(fileHeader)
		}
		if a.Visit.Outcome == snapshot.Redirected && isLogin(a.Visit.Target) && !isLogin(address) {
			a.Visit.Outcome, a.Visit.Target, a.Visit.Detail = snapshot.Refused, "", toLogin+withoutQuery(a.Visit.Target)
		}
		if a.Visit.Outcome == snapshot.Read {
			c.readPage(url, response, expected, a.Entry)
		}
		return a
	})
}

// isLogin reports whether a URL is a login form. A page that redirects to one
// has not moved there: it is closed to the crawler.
func isLogin(url string) bool {
	_, urlPath := split(strings.ToLower(withoutQuery(url)))
	switch strings.TrimSuffix(path.Base(urlPath), path.Ext(urlPath)) {
	case "login", "log-in", "signin", "sign-in", "sign_in", "wp-login", "authorize", "sso-api":
		return true
	}
	// A closed Shopify store, and Cloudflare Access.
	return urlPath == "/password" || strings.HasPrefix(urlPath, "/cdn-cgi/access/login")
}

// judge gives a response its outcome. Any body that is worth a look is Read.
func judge(address string, response *fetch.Response, err error) answer {
	a := answer{Entry: new(snapshot.Entry), cause: err}
	v := &a.Visit
	if err != nil {
		v.Outcome, v.Detail = snapshot.Failed, describe(err)
		switch {
		case errors.Is(err, fetch.ErrTooLarge):
			v.Outcome = snapshot.OverLimit
		case errors.Is(err, fetch.ErrPaused):
			v.Outcome = snapshot.Refused
		}
		return a
	}
	v.Status = response.Status
	status := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", v.Status, http.StatusText(v.Status)))
	location := response.Header.Get("Location")
	switch {
	case response.Firewall != "":
		a.firewall = response.Firewall
		v.Outcome, v.Detail = snapshot.Refused, challenged+a.firewall+" firewall"
	case v.Status/100 == 2:
		v.Outcome = snapshot.Read
		v.ETag, v.LastModified = validators(response.Header)
	case v.Status == http.StatusNotModified:
		// The earlier answer takes this one's place, if there is one.
		v.Outcome, v.Detail = snapshot.Failed, status
		v.ETag, v.LastModified = validators(response.Header)
	case v.Status/100 == 3 && location != "":
		v.Outcome, v.Detail = snapshot.Failed, "it redirects to something that is no web address"
		if target, ok := page.Resolve(address, location); ok {
			origin, rest := split(withoutParameters(target, isRedacted))
			v.Outcome, v.Target, v.Detail = snapshot.Redirected, origin+rest, ""
			a.cookies = response.Cookies()
		}
	case v.Status == http.StatusNotFound, v.Status == http.StatusGone:
		v.Outcome, v.Detail = snapshot.Gone, status
	case v.Status == http.StatusUnauthorized, v.Status == http.StatusForbidden, fetch.Throttled(v.Status):
		v.Outcome, v.Detail = snapshot.Refused, status
	default:
		v.Outcome, v.Detail = snapshot.Failed, status
	}
	return a
}

// describe words an error without the local port and other details that would
// differ from one run to the next.
func describe(err error) string {
	if system, is := errors.AsType[syscall.Errno](err); is {
		return system.Error()
	}
	if network, is := errors.AsType[*net.OpError](err); is {
		return network.Err.Error()
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return "the server dropped the connection"
	}
	return err.Error()
}

func mediaType(contentType string) string {
	name, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(name))
}

func mayBeHTML(contentType string) bool {
	name := mediaType(contentType)
	return name == "" || name == "text/html" || name == "application/xhtml+xml"
}

func looksLikeHTML(body []byte) bool {
	return mediaType(http.DetectContentType(bytes.TrimPrefix(body, []byte("\uFEFF")))) == "text/html"
}

// scanningLarge lets one large page be scanned at a time, as that can take fifty times its size.
var scanningLarge sync.Mutex

func scan(url string, response *fetch.Response) *page.Page {
	const large = 4 << 20
	if len(response.Body) > large {
		scanningLarge.Lock()
		defer scanningLarge.Unlock()
	}
	return page.Scan(url, response.Header, response.Body)
}

// readPage completes the entry of a successful response.
func (c *crawler) readPage(url string, response *fetch.Response, expected uint64, entry *snapshot.Entry) {
	contentType := response.Header.Get("Content-Type")
	if !mayBeHTML(contentType) || contentType == "" && !looksLikeHTML(response.Body) {
		entry.Visit.Outcome, entry.Visit.Detail = snapshot.NotHTML, cmp.Or(mediaType(contentType), "content of no stated type")
		return
	}
	if len(bytes.TrimSpace(response.Body)) == 0 {
		entry.Visit.Outcome, entry.Visit.Detail = snapshot.NotHTML, emptyBody
		return
	}
	entry.Visit.HTML, entry.Digest = true, xxhash.Sum64(response.Body)
	var original []byte
	if c.renderer != nil {
		original = bytes.Clone(response.Body)
	} else if entry.Digest == expected {
		entry.Visit.Outcome = snapshot.Duplicate
		return
	}
	p := scan(url, response)
	if refresh, _ := c.scope.public(p.Refresh); refresh != "" && refresh != url {
		entry.Visit.Outcome, entry.Visit.Target, entry.Digest = snapshot.Redirected, refresh, 0
		return
	}
	entry.Page = p
	if c.renderer != nil {
		c.renderer.complete(entry, contentType, original)
	}
	if saysNotFound(p) {
		entry.Visit.Outcome, entry.Visit.Detail, entry.Digest = snapshot.Gone, `HTTP 200 with a "not found" page`, 0
		entry.Page = nil
		return
	}
	entry.Links = c.scope.relocate(p)
}
