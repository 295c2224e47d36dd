package crawl_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"kgaudit/crawl"
	"kgaudit/crawl/snapshot"
)

const origin = "https://example.com"

// server is a site on loopback that records what it is asked for.
type server struct {
	*httptest.Server
	mutex    sync.Mutex
	requests []*http.Request
	handler  http.HandlerFunc
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mutex.Lock()
	s.requests = append(s.requests, r)
	s.mutex.Unlock()
	s.handler(w, r)
}

func serve(t testing.TB, handler http.HandlerFunc) *server {
	s := &server{handler: handler}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

// RoundTrip answers with no network.
func (s *server) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	s.ServeHTTP(recorder, r)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return recorder.Result(), nil
}

// onFakeClock runs a test that waits for pauses or timeouts. With the options
// given, the handler answers every request, and the usual waits take no time.
func onFakeClock(t *testing.T, handler http.HandlerFunc, test func(*testing.T, *server, crawl.Options)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := &server{handler: handler}
		test(t, s, crawl.Options{Transport: s, Backoff: time.Second / 2})
	})
}

// hits counts the requests whose path and query are target.
func (s *server) hits(target string) (count int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, r := range s.requests {
		if r.URL.RequestURI() == target {
			count++
		}
	}
	return count
}

// files maps a path and query to its content, or to "->" and a redirect's target.
type files map[string]string

func (f files) handle(w http.ResponseWriter, r *http.Request) {
	content, found := f[r.URL.RequestURI()]
	if target, redirects := strings.CutPrefix(content, "->"); redirects {
		http.Redirect(w, r, target, http.StatusPermanentRedirect)
	} else if found {
		_, _ = io.WriteString(w, content)
	} else {
		http.NotFound(w, r)
	}
}

func (f files) folder(t testing.TB) string {
	dir := t.TempDir()
	for name, content := range f {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// staticHost serves a folder without redirects, and HTML without a charset.
func staticHost(dir string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for _, name := range []string{r.URL.Path, path.Join(r.URL.Path, "index.html"), path.Clean(r.URL.Path) + ".html"} {
			if content, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
				if strings.HasSuffix(name, ".html") {
					w.Header().Set("Content-Type", "text/html")
				}
				_, _ = w.Write(content)
				return
			}
		}
		http.NotFound(w, r)
	}
}

func html(title string, links ...string) string {
	page := "<!doctype html><title>" + title + "</title><h1>" + title + "</h1><nav>"
	for _, link := range links {
		page += `<a href="` + link + `">link</a>`
	}
	return page + "</nav>"
}

func withCanonical(url, page string) string {
	return strings.Replace(page, "<title>", `<link rel="canonical" href="`+url+`"><title>`, 1)
}

func urlset(urls ...string) string {
	return `<?xml version="1.0"?><urlset><url><loc>` + strings.Join(urls, "</loc></url><url><loc>") + "</loc></url></urlset>"
}

// star returns a home page that links to /p/0 and on, and those pages.
func star(count int) files {
	site := files{}
	var links []string
	for i := range count {
		links = append(links, fmt.Sprint("/p/", i))
		site[links[i]] = html(links[i])
	}
	site["/"] = html("Home", links...)
	return site
}

type gatherer func(context.Context, string, *snapshot.Store, crawl.Options) (*snapshot.Snapshot, error)

// gatherInto crawls, and checks that the folder holds what was returned.
func gatherInto(ctx context.Context, t testing.TB, dir string, gather gatherer, source string, options crawl.Options) (*snapshot.Snapshot, error) {
	t.Helper()
	store, err := snapshot.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	if options.Backoff == 0 {
		options.Backoff = time.Millisecond
	}
	result, err := gather(ctx, source, store, options)
	if err != nil {
		return nil, err
	}
	loaded, err := snapshot.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	if len(loaded.Pages) != len(result.Pages) || !slices.Equal(loaded.Visits, result.Visits) {
		t.Fatal("the stored snapshot differs from the returned one")
	}
	loaded.Taken = time.Time{}
	return loaded, nil
}

func mustGather(t testing.TB, gather gatherer, source string, options crawl.Options) *snapshot.Snapshot {
	t.Helper()
	result, err := gatherInto(t.Context(), t, t.TempDir(), gather, source, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// crawlMapped crawls a handler as the site at origin.
func crawlMapped(t *testing.T, handler http.HandlerFunc, options crawl.Options) (*snapshot.Snapshot, *server) {
	t.Helper()
	s := serve(t, handler)
	options.Origin = origin
	return mustGather(t, crawl.Site, s.URL, options), s
}

func wantFailure(t *testing.T, gather gatherer, source string, options crawl.Options, kind error, words string) {
	t.Helper()
	dir := t.TempDir()
	_, err := gatherInto(t.Context(), t, dir, gather, source, options)
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), words) {
		t.Fatalf("got error %v, want %q with %q", err, kind, words)
	}
	if _, err := snapshot.Load(dir); !errors.Is(err, snapshot.ErrUnfinished) {
		t.Errorf("a failed crawl left a snapshot: %v", err)
	}
}

func paths(s *snapshot.Snapshot) (paths []string) {
	for _, p := range s.Pages {
		paths = append(paths, strings.TrimPrefix(p.URL, s.Origin))
	}
	return paths
}

func wantPages(t *testing.T, s *snapshot.Snapshot, want ...string) {
	t.Helper()
	if got := paths(s); !slices.Equal(got, want) {
		t.Errorf("got pages %q, want %q", got, want)
	}
}

func visitOf(s *snapshot.Snapshot, path string) snapshot.Visit {
	for _, v := range s.Visits {
		if v.URL == s.Origin+path {
			return v
		}
	}
	return snapshot.Visit{}
}

// wantVisit checks a path's outcome, and the end of its Target or a part of its Detail.
func wantVisit(t *testing.T, s *snapshot.Snapshot, path string, outcome snapshot.Outcome, words string) {
	t.Helper()
	if v := visitOf(s, path); v.Outcome != outcome || v.Target != s.Origin+words && v.Target != words && !strings.Contains(v.Detail, words) {
		t.Errorf("%s: got %+v, want %s with %q", path, v, outcome, words)
	}
}

func wantNote(t *testing.T, s *snapshot.Snapshot, words string) {
	t.Helper()
	if !strings.Contains(strings.Join(s.Notes, "\n"), words) {
		t.Errorf("no note has %q: %q", words, s.Notes)
	}
}

func wantSame(t *testing.T, got, want *snapshot.Snapshot) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the snapshots differ:\n%q\n%q", paths(got), paths(want))
	}
}
