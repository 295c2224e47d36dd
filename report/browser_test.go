package report

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"kgaudit/crawl/render"
	"kgaudit/crawl/testenv"
)

// nodeModule reads a file that "npm install --prefix .ci" installs.
func nodeModule(t *testing.T, name string) []byte {
	t.Helper()
	content, err := os.ReadFile("../.ci/node_modules/" + name)
	if err != nil {
		testenv.Missing(t, "npm install --prefix .ci")
	}
	return content
}

func startBrowser(t *testing.T) context.Context {
	t.Helper()
	if _, err := render.Find(); err != nil {
		testenv.Missing(t, "Chromium")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	t.Cleanup(cancel)
	browser, stop, err := render.Start(ctx)
	must(t, err)
	t.Cleanup(stop)
	return browser
}

// tab shows one report. Every request after the page itself is noted and answered here.
type tab struct {
	*testing.T
	ctx context.Context

	mutex    sync.Mutex
	requests []string
	// reply is the body for any request; without one, requests fail.
	reply []byte
}

func openTab(browser context.Context, t *testing.T, page []byte) *tab {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		_, _ = w.Write(page)
	}))
	t.Cleanup(server.Close)
	ctx, closeTab := chromedp.NewContext(browser)
	t.Cleanup(closeTab)
	b := &tab{T: t, ctx: ctx}
	b.do(chromedp.EmulateViewport(1200, 900))
	must(t, chromedp.Listen(ctx, func(event any) {
		if paused, ok := event.(*cdpfetch.EventRequestPaused); ok {
			go b.answer(paused, server.URL+"/")
		}
	}))
	_, err := chromedp.Call(ctx, cdpfetch.Enable, cdpfetch.EnableParams{})
	must(t, err)
	b.do(chromedp.Navigate(server.URL))
	return b
}

func (b *tab) answer(event *cdpfetch.EventRequestPaused, own string) {
	if event.Request.URL == own {
		_, _ = chromedp.Call(b.ctx, cdpfetch.ContinueRequest, cdpfetch.ContinueRequestParams{RequestID: event.RequestID})
		return
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.requests = append(b.requests, event.Request.URL); b.reply == nil {
		_, _ = chromedp.Call(b.ctx, cdpfetch.FailRequest, cdpfetch.FailRequestParams{RequestID: event.RequestID, ErrorReason: network.ErrorReasonAborted})
		return
	}
	_, _ = chromedp.Call(b.ctx, cdpfetch.FulfillRequest, cdpfetch.FulfillRequestParams{RequestID: event.RequestID, ResponseCode: http.StatusOK, Body: b.reply,
		ResponseHeaders: []*cdpfetch.HeaderEntry{{Name: "Access-Control-Allow-Origin", Value: "*"}, {Name: "Content-Type", Value: "text/javascript; charset=utf-8"}}})
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	must(b, chromedp.Do(b.ctx, steps...))
}

// eval returns the value of an expression, once any promise is kept, as text.
func (b *tab) eval(expression string) string {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("Promise.resolve("+expression+").then(String)", chromedp.EvalAwaitPromise))
	must(b, err)
	return value
}

func (b *tab) want(expression, want string) {
	b.Helper()
	if got := b.eval(expression); got != want {
		b.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// press works a control by keyboard.
func (b *tab) press(selector string) {
	b.Helper()
	b.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(kb.Enter))
}

func (b *tab) wantRequests(want ...string) {
	b.Helper()
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if !slices.Equal(b.requests, want) {
		b.Errorf("the page asked for %q, want %q", b.requests, want)
	}
}

func (b *tab) emulate(media, scheme string) {
	b.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: media, Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	must(b, err)
}

const (
	openAll     = `document.querySelectorAll("details").forEach(d => d.open = true)`
	firstEntity = `document.querySelector("#entities tbody th").textContent`
	entityRows  = `document.querySelectorAll("#entities tbody tr").length`
	allDrawn    = `document.querySelectorAll(".chart canvas").length === document.querySelectorAll(".chart").length`
)

func TestInBrowser(t *testing.T) {
	browser := startBrowser(t)
	r := sample(awkward, 6, 40)
	look := Look{Client: awkward, Accent: "#ffe600", Logo: []byte(svgLogo)}
	page := written(t, "report.html", r, look)

	t.Run("awkward text stays text", func(t *testing.T) {
		b := openTab(browser, t, page)
		b.eval(openAll)
		b.press("#entities tbody button")
		for _, part := range []string{".masthead", "#verdict", "#answers", "#fixes", "#findings", "#access", "#probes", "#entities", "dialog"} {
			wantText(t, b.eval(`document.querySelector("`+part+`").innerText`), awkward)
		}
		b.want(`[window.ran, document.images.length, document.images[0].naturalWidth > 0, document.scripts.length]`, ",1,true,2")
		b.want(`[...document.links].filter(a => !/^https?:/.test(a.href)).length`, "0")
		b.wantRequests()
	})

	t.Run("the policy admits nothing added", func(t *testing.T) {
		added := strings.Replace(string(page), "<main>", `<main><script>window.ran=1</script><img src="/added.png"><style>main{display:none}</style>`, 1)
		b := openTab(browser, t, []byte(added))
		b.want(`[window.ran, document.querySelector("main").checkVisibility(), getComputedStyle(document.querySelector("nav")).position]`, ",true,sticky")
		b.wantRequests()
	})

	t.Run("entities by keyboard", func(t *testing.T) {
		b := openTab(browser, t, page)
		b.press("#entity-more")
		b.want(entityRows, "40")
		b.press(`[data-sort="facts"] button`)
		b.want(firstEntity, "Café 39")
		b.do(chromedp.SendKeys(chromedp.CSS("#entity-search"), "CAFE 27"))
		b.want("["+entityRows+", "+firstEntity+"]", "1,Café 27")
		b.press("#entities tbody button")
		b.press(".neighbours button")
		wantText(t, b.eval(`document.querySelector("dialog").innerText`), "Neighbours: 39.", "Café 39")
		b.do(chromedp.KeyEvent(kb.Escape))
		b.want(`document.activeElement.textContent`, "Café 27")
	})

	t.Run("probes by search and by link", func(t *testing.T) {
		const visible = `[...document.querySelectorAll(".probe")].filter(p => p.checkVisibility()).map(p => p.id)`
		b := openTab(browser, t, page)
		b.do(chromedp.SendKeys(chromedp.CSS("#probe-search"), "number 4?"))
		b.want(visible, "probe-q4")
		b.press(`#answers a[href="#probe-q0"]`)
		b.do(chromedp.WaitVisible(chromedp.CSS("#probe-q0[open] .route")))
	})

	t.Run("without scripts, on a phone and in print", func(t *testing.T) {
		b := openTab(browser, t, page)
		_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
		must(t, err)
		b.do(chromedp.EmulateViewport(360, 700), chromedp.Reload())
		b.want(entityRows, "25")
		b.want(`[...document.querySelectorAll("button, input")].filter(e => e.checkVisibility()).length`, "0")
		b.emulate("print", "dark")
		b.want(`[document.querySelector(".case").checkVisibility(), getComputedStyle(document.documentElement).colorScheme]`, "true,light")
		b.emulate("screen", "light")
		b.eval(openAll)
		b.want(`document.documentElement.scrollWidth <= innerWidth`, "true")
	})

	t.Run("axe", func(t *testing.T) {
		const faults = `axe.run({resultTypes: ["violations"]}).then(r => r.violations.map(v => v.id + ": " + v.nodes[0].html + v.nodes[0].failureSummary).join("\n"))`
		axe := nodeModule(t, "axe-core/axe.min.js")
		b := openTab(browser, t, page)
		b.do(chromedp.Evaluate[chromedp.Void](string(axe)))
		b.eval(openAll)
		b.want(faults, "")
		b.emulate("screen", "dark")
		b.do(chromedp.EmulateViewport(360, 700))
		b.want(faults, "")
		b.press("#entities tbody button")
		b.want(faults, "")
	})

	t.Run("charts from a local copy", func(t *testing.T) {
		b := openTab(browser, t, written(t, "report.html", r, Look{ECharts: nodeModule(t, "echarts/dist/echarts.min.js")}))
		b.want(`typeof window.echarts`, "undefined")
		b.press("#interactive")
		b.do(chromedp.Poll[chromedp.Void](allDrawn, chromedp.WithPollingInterval(50*time.Millisecond)))
		b.want(`echarts.getInstanceByDom(document.querySelector(".canvas")).getOption().series[0].data.map(d => d.value)`, "90,50,-")
		b.wantRequests()
	})

	t.Run("charts on request, and only the pinned file", func(t *testing.T) {
		library := nodeModule(t, "echarts/dist/echarts.min.js")
		b := openTab(browser, t, page)
		for _, reply := range [][]byte{nil, []byte("window.ran=1"), library} {
			b.mutex.Lock()
			b.reply = reply
			b.mutex.Unlock()
			b.press("#interactive")
			b.do(chromedp.Poll[chromedp.Void](allDrawn+` || !document.querySelector("#interactive").hidden`, chromedp.WithPollingInterval(50*time.Millisecond)))
			if len(reply) < len(library) {
				wantText(t, b.eval(`document.querySelector("#status").innerText`), "could not be loaded")
			}
		}
		b.want("[window.ran, "+allDrawn+"]", ",true")
		b.wantRequests(echartsURL, echartsURL, echartsURL)
	})
}
