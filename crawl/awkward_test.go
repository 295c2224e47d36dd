package crawl_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"kgaudit/crawl"
	"kgaudit/crawl/snapshot"
)

func always(body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if len(header) > 0 {
			w.Header().Set(header[0], header[1])
		}
		_, _ = io.WriteString(w, body)
	}
}

func TestStatus200IsNotAlwaysAPage(t *testing.T) {
	const rejection = "The requested URL was rejected. Please consult with your administrator."
	wantFailure(t, crawl.Site, serve(t, always("<html><body>"+rejection)).URL, crawl.Options{}, crawl.ErrBlocked, "F5")
	wantFailure(t, crawl.Site, serve(t, always("<iframe>Incapsula incident ID: 1</iframe>")).URL, crawl.Options{}, crawl.ErrBlocked, "Imperva")
	wantFailure(t, crawl.Site, serve(t, always("\n")).URL, crawl.Options{}, crawl.ErrNotHTML, "empty")
	wantFailure(t, crawl.Site, serve(t, always("\x1b\x03", "Content-Encoding", "br")).URL, crawl.Options{}, crawl.ErrUnreachable, "compressed")

	result, _ := crawlMapped(t, files{
		"/":      html("Home", "/old", "/alt", "/guide", "/quote"),
		"/old":   "<html><h1>Oops! Page not found</h1><p>Nothing is at /old.",
		"/alt":   "<html><title>Fehler 404</title><p>Hier ist nichts.",
		"/guide": "<html><h1>404 Not Found</h1><p>" + strings.Repeat("The status means that nothing is there. ", 30),
		"/quote": "<html><article><h1>Firewalls</h1><p>" + rejection,
	}.handle, crawl.Options{})
	wantPages(t, result, "/", "/guide", "/quote")
	wantVisit(t, result, "/old", snapshot.Gone, "not found")
}

func TestSessionIDsMakeNoPages(t *testing.T) {
	var session atomic.Int32
	result, _ := crawlMapped(t, func(w http.ResponseWriter, r *http.Request) {
		id := fmt.Sprintf("%032x", session.Add(1))
		always(html("Page "+r.URL.Path, "/a;jsessionid="+id, "/b?PHPSESSID="+id, "/c?sid="+id+"&x=1", "/d?sid=7"))(w, r)
	}, crawl.Options{MaxPages: 30})
	wantPages(t, result, "/", "/a", "/b", "/c?x=1", "/d?sid=7")
}

func TestSecretsInTheAddressOrEchoedAreNotStored(t *testing.T) {
	const token, key = "t0ken1234567890", "k3y1234567890abc"
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Query().Get("preview_token") != token:
			status(http.StatusUnauthorized)(w, r)
		case r.URL.Path == "/":
			http.Redirect(w, r, "/en/?"+r.URL.RawQuery, http.StatusFound)
		default:
			always(html("Debug "+r.URL.Path+" accepted "+r.Header.Get("X-Key"), "/a?"+r.URL.RawQuery, "/b"))(w, r)
		}
	})
	var options crawl.Options
	options.Headers, options.Cookies = http.Header{"X-Key": {key}}, []string{"consent=accepted"}
	dir := t.TempDir()
	result, err := gatherInto(t.Context(), t, dir, crawl.Site, s.URL+"/?preview_token="+token, options)
	if err != nil {
		t.Fatal(err)
	}
	wantPages(t, result, "/a", "/b", "/en/")
	stored, err := os.ReadFile(filepath.Join(dir, snapshot.FileName))
	if text := string(stored); err != nil || strings.Contains(text, token) || strings.Contains(text, key) || !strings.Contains(text, "accepted") {
		t.Errorf("the snapshot holds a secret, or lost a plain word (%v)", err)
	}
}

func TestAShellIsStoredAsOne(t *testing.T) {
	dir := t.TempDir()
	if _, err := gatherInto(t.Context(), t, dir, crawl.Site, serve(t, always("<div id=root></div><script src=/app.js></script>")).URL, crawl.Options{}); err != nil {
		t.Fatal(err)
	}
	if stored, err := snapshot.Load(dir); err != nil || !stored.Pages[0].IsShell {
		t.Errorf("got %+v, %v", stored, err)
	}
}
