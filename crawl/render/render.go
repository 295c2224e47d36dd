package render

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/emulation"
	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"kgaudit/crawl/fetch"
)

const (
	maxTabs = 4
	// scriptTime is how far a page's timers run. The page's clock is virtual: it
	// stands still while requests are open, and skips what would be idle.
	scriptTime = 5 * time.Second
	// maxBusy bounds the real time of a page, its wait for requests aside.
	maxBusy     = 30 * time.Second
	maxRequests = 300
)

// onTimers puts frame and idle callbacks on the virtual clock, which would
// otherwise run out before they are called.
const onTimers = `
window.requestAnimationFrame = call => setTimeout(() => call(performance.now()), 100);
window.requestIdleCallback = call => setTimeout(() => call({didTimeout: false, timeRemaining: () => 50}), 50);
window.cancelAnimationFrame = window.cancelIdleCallback = id => clearTimeout(id);`

// Fetch makes a request for the browser. An error fails that request alone.
type Fetch func(context.Context, fetch.Request) (*fetch.Response, error)

// Renderer runs pages in a browser that has no network of its own, so that
// whatever a page asks for goes through Fetch or nowhere.
type Renderer struct {
	browser context.Context
	stop    func()
	fetch   Fetch
	tabs    chan struct{}
}

// New starts a browser, which runs until Close or the end of ctx.
func New(ctx context.Context, fetch Fetch) (*Renderer, error) {
	browser, stop, err := Start(ctx, resolveOnly(),
		chromedp.Flag("webrtc-ip-handling-policy", "disable_non_proxied_udp"),
		chromedp.Flag("force-webrtc-ip-handling-policy", "disable_non_proxied_udp"),
		// A staging page, shown at its public https address, may name its own
		// scripts by http.
		chromedp.Flag("allow-running-insecure-content", true))
	if err != nil {
		return nil, err
	}
	return &Renderer{browser, stop, fetch, make(chan struct{}, maxTabs)}, nil
}

// Close ends the browser.
func (r *Renderer) Close() { r.stop() }

// tab is one page being rendered.
type tab struct {
	ctx      context.Context
	fetch    Fetch
	document *fetch.Response
	// documents and requests count those begun; waiting, those not yet answered.
	documents, requests, waiting atomic.Int32
	settled                      chan struct{}
}

// HTML shows a document as if served from url, and returns it as UTF-8 once its
// scripts have run. It is safe for concurrent use.
func (r *Renderer) HTML(url string, document *fetch.Response) ([]byte, error) {
	r.tabs <- struct{}{}
	defer func() { <-r.tabs }()
	// Each page gets its own cookies and storage, as a first visitor has.
	ctx, closeTab := chromedp.NewContext(r.browser, chromedp.WithNewBrowserContext())
	defer closeTab()
	if err := chromedp.Do(ctx); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	t := &tab{ctx: ctx, fetch: r.fetch, document: document, settled: make(chan struct{}, 1)}
	go t.watch(cancel)
	html, err := t.run(url)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return []byte(html), err
}

// watch ends a page that keeps the browser busy. Time spent on requests, which
// a Crawl-delay can make long, has limits of its own.
func (t *tab) watch(cancel context.CancelCauseFunc) {
	const tick = time.Second
	for busy := time.Duration(0); busy < maxBusy; {
		select {
		case <-t.ctx.Done():
			return
		case <-time.After(tick):
			if t.waiting.Load() == 0 {
				busy += tick
			}
		}
	}
	cancel(fmt.Errorf("its scripts ran over the limit of %v", maxBusy))
}

func (t *tab) run(url string) (string, error) {
	if err := chromedp.Listen(t.ctx, t.onEvent); err != nil {
		return "", err
	}
	if _, err := chromedp.Call(t.ctx, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: onTimers}); err != nil {
		return "", err
	}
	if _, err := chromedp.Call(t.ctx, cdpfetch.Enable, cdpfetch.EnableParams{}); err != nil {
		return "", err
	}
	if _, err := chromedp.Call(t.ctx, emulation.SetVirtualTimePolicy, emulation.SetVirtualTimePolicyParams{Policy: emulation.VirtualTimePolicyPause}); err != nil {
		return "", err
	}
	navigation, err := chromedp.Call(t.ctx, cdppage.Navigate, cdppage.NavigateParams{URL: url})
	if err != nil {
		return "", err
	}
	if navigation.ErrorText != "" {
		return "", errors.New(navigation.ErrorText)
	}
	if _, err := chromedp.Call(t.ctx, emulation.SetVirtualTimePolicy, emulation.SetVirtualTimePolicyParams{
		Policy: emulation.VirtualTimePolicyPauseIfNetworkFetchesPending, Budget: new(float64(scriptTime.Milliseconds())),
		MaxVirtualTimeTaskStarvationCount: 1000,
	}); err != nil {
		return "", err
	}
	select {
	case <-t.settled:
	case <-t.ctx.Done():
		return "", t.ctx.Err()
	}
	return chromedp.Run(t.ctx, chromedp.Evaluate[string](`"<!doctype html>" + document.documentElement.outerHTML`))
}

// onEvent must not block, or the tab's replies would never be read.
func (t *tab) onEvent(event any) {
	switch event := event.(type) {
	case *cdpfetch.EventRequestPaused:
		go t.answer(event)
	case *cdppage.EventJavascriptDialogOpening:
		go func() {
			_, _ = chromedp.Call(t.ctx, cdppage.HandleJavaScriptDialog, cdppage.HandleJavaScriptDialogParams{})
		}()
	case *emulation.EventVirtualTimeBudgetExpired:
		t.settle()
	}
}

// settle says that the page is to be taken as it now stands.
func (t *tab) settle() {
	select {
	case t.settled <- struct{}{}:
	default:
	}
}

// answer fulfils or fails a request. The browser refuses either only when the
// page has dropped the request, which is no loss.
func (t *tab) answer(event *cdpfetch.EventRequestPaused) {
	t.waiting.Add(1)
	response := t.respond(event)
	t.waiting.Add(-1)
	if response == nil {
		// Unlike other failures, this one leaves a page in place that tries to leave.
		_, _ = chromedp.Call(t.ctx, cdpfetch.FailRequest, cdpfetch.FailRequestParams{RequestID: event.RequestID, ErrorReason: network.ErrorReasonAborted})
		return
	}
	reply := cdpfetch.FulfillRequestParams{RequestID: event.RequestID, ResponseCode: int64(response.Status), ResponsePhrase: "-", Body: response.Body}
	for name, values := range response.Header {
		for _, value := range values {
			reply.ResponseHeaders = append(reply.ResponseHeaders, &cdpfetch.HeaderEntry{Name: name, Value: value})
		}
	}
	_, _ = chromedp.Call(t.ctx, cdpfetch.FulfillRequest, reply)
}

// respond fetches only what can lead to markup: scripts and their data.
func (t *tab) respond(event *cdpfetch.EventRequestPaused) *fetch.Response {
	switch event.ResourceType {
	case network.ResourceTypeDocument:
		if t.documents.Add(1) == 1 {
			return t.document
		}
	case network.ResourceTypeStylesheet:
		// Bundlers wait for a style sheet, and give up if it fails.
		return &fetch.Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/css"}, "Access-Control-Allow-Origin": {"*"}}}
	case network.ResourceTypeScript, network.ResourceTypeXHR, network.ResourceTypeFetch, network.ResourceTypePreflight:
		if t.requests.Add(1) > maxRequests {
			t.settle()
			return nil
		}
		if response, err := t.fetch(t.ctx, requestOf(event.Request)); err == nil {
			return response
		}
	}
	return nil
}

func requestOf(asked *network.Request) fetch.Request {
	request := fetch.Request{Method: asked.Method, URL: asked.URL, Header: http.Header{}}
	for name, value := range asked.Headers {
		request.Header.Set(name, fmt.Sprint(value))
	}
	// Left to the fetcher, which then also undoes the encoding.
	request.Header.Del("Accept-Encoding")
	for _, part := range asked.PostDataEntries {
		request.Body = append(request.Body, part.Bytes...)
	}
	return request
}
