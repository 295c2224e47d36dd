package crawl

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"kgaudit/crawl/fetch"
	"kgaudit/crawl/page"
	"kgaudit/crawl/render"
	"kgaudit/crawl/snapshot"
)

// maxCachedScripts bounds the bytes of scripts kept, which most pages share.
const maxCachedScripts = 64 << 20

var errNotFetched = errors.New("the crawl does not fetch that address")

// renderer runs a crawl's pages in a browser, under the crawl's own rules.
type renderer struct {
	*render.Renderer
	crawler *crawler

	mutex   sync.Mutex
	scripts map[string]*fetch.Response
	cached  int
}

func startRenderer(ctx context.Context, c *crawler) (r *renderer, err error) {
	r = &renderer{crawler: c, scripts: map[string]*fetch.Response{}}
	r.Renderer, err = render.New(ctx, r.fetch)
	return r, err
}

func (r *renderer) fetch(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	c := r.crawler
	url, isWeb := page.Resolve("", request.URL)
	address, ok := c.scope.route(url)
	if origin, _ := split(address); origin == c.scope.source {
		ok, _ = c.policy.Allows(address)
	}
	if !isWeb || !ok {
		return nil, errNotFetched
	}
	key := request.Method + " " + address
	r.mutex.Lock()
	response := r.scripts[key]
	r.mutex.Unlock()
	if response != nil {
		return response, nil
	}
	request.URL, request.Limit = address, maxPageSize
	response, err := c.client.Do(ctx, request)
	if err != nil {
		return nil, err
	}
	body := bytes.Clone(response.Body)
	response.Release()
	response.Body = body
	r.mutex.Lock()
	defer r.mutex.Unlock()
	isScript := strings.HasSuffix(mediaType(response.Header.Get("Content-Type")), "javascript")
	if isScript && request.Method == http.MethodGet && response.Status == http.StatusOK && r.cached+len(body) <= maxCachedScripts {
		r.scripts[key], r.cached = response, r.cached+len(body)
	}
	return response, nil
}

// complete adds to a scanned page the blocks and links that its scripts make.
// A page that the browser cannot finish stays as it was served.
func (r *renderer) complete(entry *snapshot.Entry, contentType string, body []byte) {
	p := entry.Page
	// The browser would guess at an undeclared charset, where the scan does not.
	if utf8.Valid(body) && !strings.Contains(strings.ToLower(contentType), "charset") {
		contentType = "text/html; charset=utf-8"
	}
	html, err := r.HTML(p.URL, &fetch.Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {cmp.Or(contentType, "text/html")}}, Body: body})
	if err != nil {
		entry.Visit.Detail = "not rendered: " + err.Error()
		return
	}
	rendered := page.Scan(p.URL, http.Header{"Content-Type": {"text/html; charset=utf-8"}}, html)
	// A browser writes line ends its own way, which makes no block new.
	essence := func(block page.Block) string { return strings.Join(strings.Fields(block.Text), " ") }
	served := map[string]bool{}
	for _, block := range p.Blocks {
		served[essence(block)] = true
	}
	// One shell can become many pages, so what was added joins the digest.
	digest := xxhash.NewWithSeed(entry.Digest)
	for _, block := range rendered.Blocks {
		if !served[essence(block)] {
			p.Blocks = append(p.Blocks, page.Block{Syntax: block.Syntax, Text: block.Text, Rendered: true})
			_, _ = digest.WriteString(block.Text)
		}
	}
	for _, link := range p.Links {
		served[link] = true
	}
	for _, link := range rendered.Links {
		if !served[link] {
			p.Links = append(p.Links, link)
			_, _ = digest.WriteString(link)
		}
	}
	// Questions are made from a page's text, and a shell has none of its own.
	if p.IsShell {
		p.Title, p.Meta, p.Passages = rendered.Title, rendered.Meta, rendered.Passages
		for _, passage := range p.Passages {
			_, _ = digest.WriteString(passage.Text)
		}
	}
	entry.Digest = digest.Sum64()
}
