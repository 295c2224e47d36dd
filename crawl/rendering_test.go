package crawl_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"kgaudit/crawl"
	"kgaudit/crawl/render"
	"kgaudit/crawl/testenv"
)

func needBrowser(t *testing.T) {
	if _, err := render.Find(); err != nil {
		testenv.Missing(t, "Chromium")
	}
}

func TestRenderMarksInjectedBlocks(t *testing.T) {
	needBrowser(t)
	result := mustGather(t, crawl.Folder, testenv.Case("js-injected"), crawl.Options{Origin: origin, Render: true})
	blocks := result.Pages[0].Blocks
	if len(blocks) != 2 || blocks[0].Rendered || !blocks[1].Rendered || !strings.Contains(blocks[1].Text, "Cedar Canoe") || !result.Rendered {
		t.Errorf("got %+v", blocks)
	}
}

func TestBrowserKeepsToTheCrawlsRules(t *testing.T) {
	needBrowser(t)
	other := serve(t, status(200))
	shell := "<!doctype html><script type=\"application/ld+json\">{\r\n\"name\": \"Café\"}</script>" + `<script src="/app.js"></script><img src="/logo.png">`
	app := `alert("hello");
		const other = "` + other.URL + `";
		fetch(other + "/fetch").catch(() => {});
		new WebSocket(other.replace("http", "ws"));
		new Worker(URL.createObjectURL(new Blob(["fetch('" + other + "/worker')"])));
		navigator.sendBeacon(other + "/beacon");
		setTimeout(async () => {
			await new Promise(requestAnimationFrame);
			await new Promise(requestIdleCallback);
			const block = document.createElement("script");
			block.type = "application/ld+json";
			block.text = await (await fetch("/api", {method: "POST", body: location.href})).text();
			document.body.append(block, Object.assign(document.createElement("a"), {href: "/second"}));
			location.href = other + "/leave";
		}, 2000);`
	result, s := crawlMapped(t, func(w http.ResponseWriter, r *http.Request) {
		switch body, _ := io.ReadAll(r.Body); {
		case r.Header.Get("X-Key") != "secret":
			status(401)(w, r)
		case r.URL.Path == "/app.js":
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = io.WriteString(w, app)
		case r.URL.Path == "/api":
			_, _ = io.WriteString(w, `{"url": "`+string(body)+`"}`)
		default:
			w.Header().Set("Content-Type", "text/html")
			_, _ = io.WriteString(w, shell)
		}
	}, crawl.Options{Render: true, Headers: http.Header{"X-Key": {"secret"}}})
	wantPages(t, result, "/", "/second")
	for _, p := range result.Pages {
		if len(p.Blocks) != 2 || p.Blocks[1].Text != `{"url": "`+p.URL+`"}` {
			t.Errorf("%s has %+v, and the notes are %q", p.URL, p.Blocks, result.Notes)
		}
	}
	if len(other.requests) > 0 || s.hits("/app.js") != 1 || s.hits("/logo.png") > 0 {
		t.Errorf("%d requests went elsewhere, %d to the script, %d to the image", len(other.requests), s.hits("/app.js"), s.hits("/logo.png"))
	}
}

func TestRenderWithoutABrowser(t *testing.T) {
	t.Setenv("KGAUDIT_CHROMIUM", "no-such-browser")
	wantFailure(t, crawl.Folder, testenv.Case("js-injected"), crawl.Options{Render: true}, render.ErrNoBrowser, "KGAUDIT_CHROMIUM")
}

func TestAShellGetsItsTextFromTheBrowser(t *testing.T) {
	needBrowser(t)
	result, _ := crawlMapped(t, always(`<title>App</title><div id=root></div><script type=module>
		root.innerHTML = "<h1>Page " + location.pathname + "</h1><a href=/a>A</a> <a href=/b>B</a>"</script>`), crawl.Options{Render: true})
	wantPages(t, result, "/", "/a", "/b")
	if text := result.Pages[1].Passages; len(text) == 0 || text[0].Text != "Page /a" {
		t.Errorf("got the text %+v", text)
	}
}
