package crawl_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"kgaudit/crawl"
	"kgaudit/crawl/snapshot"
	"kgaudit/crawl/testenv"
)

func TestAwkwardSites(t *testing.T) {
	for name, want := range map[string][]string{
		"base-href":               {"/", "/store/anchor.html"},
		"gzip-sitemap":            {"/", "/cider.html", "/perry.html"},
		"untidy-sitemap":          {"/", "/north.html", "/south.html"},
		"robots-groups-wildcards": {"/", "/shop/open-day.html", "/tie.html"},
	} {
		t.Run(name, func(t *testing.T) {
			result, s := crawlMapped(t, staticHost(testenv.Case(name)), crawl.Options{})
			wantPages(t, result, want...)
			for _, r := range s.requests {
				if strings.HasSuffix(r.URL.Path, ".html") && !slices.Contains(want, r.URL.Path) {
					t.Errorf("fetched %s", r.URL)
				}
			}
			if name == "untidy-sitemap" && (result.Sitemaps[0].Problem == "" || visitOf(result, "/south.png").URL != "") {
				t.Errorf("got %+v and %+v", result.Sitemaps, result.Visits)
			}
		})
	}
}

func TestOriginMapping(t *testing.T) {
	result, s := crawlMapped(t, func(w http.ResponseWriter, r *http.Request) {
		own := "http://" + r.Host
		files{
			"/": html("Home", "http://example.com/a", "https://www.example.com/b", own+"/c", "https://other.test/") +
				`<p><a href="` + own + `/c">C</a><script type="application/ld+json">{"@id": "` + own + `/#org", "url": "` + own + `0/"}</script>`,
			"/a": html("A"), "/b": "->" + origin + "/c", "/c": withCanonical(own+"/c", html("C")),
			"/robots.txt": "Sitemap: https://cdn.test/map.xml",
		}.handle(w, r)
	}, crawl.Options{})
	wantPages(t, result, "/", "/a", "/c")
	wantVisit(t, result, "/b", snapshot.Redirected, "/c")
	wantNote(t, result, "https://cdn.test/map.xml is on another host")
	home := result.Pages[0]
	if link := home.Passages[1].Links[0].URL; link != origin+"/c" || result.Pages[2].Canonical != link {
		t.Errorf("the source's host shows in %s or %s", link, result.Pages[2].Canonical)
	}
	if want := `{"@id": "` + origin + `/#org", "url": "` + s.URL + `0/"}`; home.Blocks[0].Text != want {
		t.Errorf("got block %s", home.Blocks[0].Text)
	}
}

func TestSpellingsOfOnePage(t *testing.T) {
	a, b, c := withCanonical("/a", html("A")), withCanonical("index.html", html("B")), html("C")
	result, s := crawlMapped(t, files{
		"/":            html("Home", "/a/", "/a?utm_source=x&gclid=1", "/a?sort=up", "/b/index.html", "/c", "/c.html", "/d", "/d/", "/e", "/e/", "/f/index.html"),
		"/sitemap.xml": urlset("/a"),
		"/a":           a, "/a?sort=up": a, "/b/": b, "/c": c, "/c.html": c,
		"/d": html("One"), "/d/": html("Another"),
		"/e": html("E") + "<!-- 1 -->", "/e/": html("E") + "<!-- 2 -->",
		"/f/index.html": html("F"),
	}.handle, crawl.Options{})
	wantPages(t, result, "/", "/a", "/b/", "/c.html", "/d", "/d/", "/e/", "/f/index.html")
	wantVisit(t, result, "/a?sort=up", snapshot.Duplicate, "/a")
	wantVisit(t, result, "/f/", "", "")
	for copied, original := range map[string]string{"/a/": "/a", "/a?utm_source=x&gclid=1": "/a", "/b/index.html": "/b/"} {
		if wantVisit(t, result, copied, snapshot.Duplicate, original); s.hits(copied) > 0 {
			t.Errorf("fetched %s", copied)
		}
	}
}

func TestCanonicalsNeverLoseContent(t *testing.T) {
	const story = "<p>A long account of how the jug was thrown, glazed and fired, which every copy repeats."
	result, _ := crawlMapped(t, files{
		"/":            html("Home", "/sale/jug", "/careless", "/list?page=2", "/orphan", "/x", "/syndicated") + story,
		"/jug":         html("Jug") + story,
		"/sale/jug":    withCanonical("/jug", html("Jug")+"<p>Sale"+story),
		"/careless":    withCanonical("/", html("Home")+story+"<p>News"),
		"/list":        html("List") + story + "<p>One",
		"/list?page=2": withCanonical("/list", html("List")+story+"<p>Two"),
		"/orphan":      withCanonical("/missing", html("Orphan")),
		"/x":           withCanonical("/y", html("Pair")), "/y": withCanonical("/x", html("Pair")),
		"/syndicated": withCanonical("https://other.test/", html("Syndicated")),
	}.handle, crawl.Options{})
	wantPages(t, result, "/", "/careless", "/jug", "/list", "/list?page=2", "/orphan", "/syndicated", "/x")
	wantVisit(t, result, "/sale/jug", snapshot.Duplicate, "/jug")
}

func TestChoosingPages(t *testing.T) {
	site := files{"/": html("Home", "/blog/a", "/blog/a/print", "/shop/b"), "/blog/a": html("A"), "/blog/a/print": html("P"), "/shop/b": html("B", "/"), "/old": "->/shop/b"}
	result, s := crawlMapped(t, site.handle, crawl.Options{Include: []string{origin + "/blog/*"}, Exclude: []string{"print$"}})
	wantPages(t, result, "/blog/a")
	if wantVisit(t, result, "/shop/b", snapshot.Excluded, "include"); s.hits("/shop/b")+s.hits("/blog/a/print") > 0 {
		t.Error("fetched an excluded page")
	}
	result, _ = crawlMapped(t, site.handle, crawl.Options{URLs: []string{" example.com/blog/a ", "/old"}})
	wantPages(t, result, "/blog/a", "/shop/b")
	wantFailure(t, crawl.Site, s.URL, crawl.Options{URLs: []string{"https://other.test/"}}, crawl.ErrOptions, "other.test")
	wantFailure(t, crawl.Site, s.URL, crawl.Options{Include: []string{"/nothing"}}, crawl.ErrOptions, "leave no page")
}

// tangle returns a seeded site of three unequal sections, with copies,
// redirects and dead links.
func tangle(seed uint64) files {
	random := rand.New(rand.NewPCG(seed, 0))
	var all []string
	for i := range 120 {
		all = append(all, fmt.Sprintf("/%s/n%d", []string{"blog", "help", "shop", "shop", "shop", "shop", "shop", "shop"}[i%8], i))
	}
	site := files{"/": html("Home", all[:3]...), "/sitemap.xml": urlset(all[:80]...)}
	for _, path := range all {
		var links []string
		for range 5 {
			links = append(links, all[random.IntN(len(all))]+[]string{"", "", "/", "/index.html", "?utm_id=1", "?view=all", "-old"}[random.IntN(7)])
		}
		page := html(path, links...)
		if random.IntN(2) == 0 {
			page = withCanonical(path, page)
		}
		site[path], site[path+"/"], site[path+"?view=all"], site[path+"-old"] = page, page, page, "->"+path
	}
	return site
}

func jittered(handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(rand.N(300 * time.Microsecond))
		handler(w, r)
	}
}

func TestResultDoesNotDependOnConcurrency(t *testing.T) {
	for seed, limit := range []int{0, 30, 90} {
		s := serve(t, jittered(tangle(uint64(seed)).handle))
		options := crawl.Options{MaxPages: limit, Concurrency: 1}
		want := mustGather(t, crawl.Site, s.URL, options)
		for _, options.Concurrency = range []int{5, 32} {
			wantSame(t, mustGather(t, crawl.Site, s.URL, options), want)
		}
	}
}

func TestPageLimitSpreadsOverSections(t *testing.T) {
	var done, total int
	result, _ := crawlMapped(t, tangle(1).handle, crawl.Options{MaxPages: 25, Progress: func(d, t int) { done, total = d, t }})
	all := strings.Join(paths(result), " ")
	if len(result.Pages) != 25 || strings.Count(all, "/blog/") < 6 || strings.Count(all, "/help/") < 6 {
		t.Errorf("sampled %s", all)
	}
	if wantNote(t, result, "limit of 25 pages"); done < 24 || done != total {
		t.Errorf("progress ended at %d of %d", done, total)
	}
}

func TestResume(t *testing.T) {
	site := tangle(2)
	var stopAt, served atomic.Int32
	var interrupt atomic.Value
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if served.Add(1) == stopAt.Load() {
			interrupt.Load().(context.CancelFunc)()
		}
		site.handle(w, r)
	})
	options := crawl.Options{MaxPages: 100, Concurrency: 4}
	want := mustGather(t, crawl.Site, s.URL, options)
	unbroken := served.Load()
	for _, stop := range []int32{1, 3, 40, unbroken - 5} {
		dir := t.TempDir()
		ctx, cancel := context.WithCancel(t.Context())
		interrupt.Store(cancel)
		served.Store(0)
		stopAt.Store(stop)
		if _, err := gatherInto(ctx, t, dir, crawl.Site, s.URL, options); !errors.Is(err, context.Canceled) {
			t.Fatalf("an interrupted crawl returned %v", err)
		}
		// A kill can also tear the last record.
		log := filepath.Join(dir, snapshot.FileName)
		content, _ := os.ReadFile(log)
		if err := os.WriteFile(log, content[:len(content)-3], 0o644); err != nil {
			t.Fatal(err)
		}
		got, err := gatherInto(t.Context(), t, dir, crawl.Site, s.URL, options)
		if err != nil {
			t.Fatal(err)
		}
		// Four in flight, one torn, robots.txt and llms.txt.
		if wantSame(t, got, want); served.Load() > unbroken+7 {
			t.Errorf("made %d requests, against %d unbroken", served.Load(), unbroken)
		}
	}
}

func TestResumeRetriesRefusalsAndKeepsSettingsApart(t *testing.T) {
	site, dir := star(6), t.TempDir()
	var mended atomic.Bool
	s := serve(t, except(site, "/p/", func(w http.ResponseWriter, r *http.Request) {
		if mended.Load() {
			site.handle(w, r)
		} else {
			status(403)(w, r)
		}
	}))
	if _, err := gatherInto(t.Context(), t, dir, crawl.Site, s.URL, crawl.Options{}); !errors.Is(err, crawl.ErrCollapsed) {
		t.Fatal(err)
	}
	mended.Store(true)
	for i, options := range []crawl.Options{{}, {Origin: origin}} {
		result, err := gatherInto(t.Context(), t, dir, crawl.Site, s.URL, options)
		if err != nil || len(result.Pages) != 7 || s.hits("/") != i+1 {
			t.Fatalf("run %d: error %v after %d requests for the home page", i, err, s.hits("/"))
		}
	}
}

func TestUnchangedPagesAreReused(t *testing.T) {
	for _, validator := range []string{"ETag", "Last-Modified"} {
		t.Run(validator, func(t *testing.T) {
			site := star(5)
			site["/p/4"], site["/sitemap.xml"] = html("Four", "/p/1?view=all"), urlset("/p/0")
			site["/p/1?view=all"] = site["/p/1"]
			var edited atomic.Bool
			var bodies atomic.Int32
			s := serve(t, func(w http.ResponseWriter, r *http.Request) {
				content, modified := site[r.URL.RequestURI()], time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
				if edited.Load() && r.URL.RequestURI() == "/p/1" {
					content, modified = html("Edited"), modified.AddDate(1, 0, 0)
				} else if edited.Load() && r.URL.Path == "/p/2" {
					content, modified = html("Rolled back"), modified.AddDate(-1, 0, 0)
				}
				if content == "" {
					http.NotFound(w, r)
					return
				}
				if validator == "ETag" {
					w.Header().Set("ETag", fmt.Sprintf(`"%d"`, modified.Unix()))
					modified = time.Time{}
				}
				http.ServeContent(bodyCounter{w, &bodies}, r, "", modified, strings.NewReader(content))
			})
			earlier := t.TempDir()
			want, err := gatherInto(t.Context(), t, earlier, crawl.Site, s.URL, crawl.Options{})
			if err != nil {
				t.Fatal(err)
			}
			bodies.Store(0)
			if wantSame(t, mustGather(t, crawl.Site, s.URL, crawl.Options{Previous: earlier}), want); bodies.Load() > 0 {
				t.Errorf("%d unchanged bodies were sent again", bodies.Load())
			}
			edited.Store(true)
			wantSame(t, mustGather(t, crawl.Site, s.URL, crawl.Options{Previous: earlier}), mustGather(t, crawl.Site, s.URL, crawl.Options{}))
		})
	}
}

type bodyCounter struct {
	http.ResponseWriter
	count *atomic.Int32
}

func (b bodyCounter) Write(data []byte) (int, error) {
	b.count.Add(1)
	return b.ResponseWriter.Write(data)
}

func TestSecretsStayWithTheirOrigin(t *testing.T) {
	other := serve(t, files{"/map.xml": urlset("/ignored")}.handle)
	site := files{"/": html("Home", "/a"), "/a": html("A"), "/robots.txt": "Sitemap: /map.xml", "/map.xml": "->" + other.URL + "/map.xml"}
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "secret-1" || r.Header.Get("X-Key") != "secret-2" || r.Header.Get("Cookie") != "id=secret-3" {
			status(401)(w, r)
			return
		}
		site.handle(w, r)
	})
	options := crawl.Options{Headers: http.Header{"x-key": {"secret-2"}}, Cookies: []string{"id=secret-3"}}
	dir, start := t.TempDir(), strings.Replace(s.URL, "//", "//me:secret-1@", 1)
	result, err := gatherInto(t.Context(), t, dir, crawl.Site, start, options)
	if err != nil {
		t.Fatal(err)
	}
	wantPages(t, result, "/", "/a")
	stored, _ := os.ReadFile(filepath.Join(dir, snapshot.FileName))
	_, err = gatherInto(t.Context(), t, t.TempDir(), crawl.Site, start+"/missing", options)
	sent := other.requests[0].Header
	if seen := fmt.Sprint(string(stored), err, sent); strings.Contains(seen, "secret-") || sent.Get("Authorization") != "" {
		t.Errorf("a secret leaked: %q", seen)
	}
}

func TestARefusedSitemapIsNoFaultyOne(t *testing.T) {
	site := files{"/": html("Home"), "/robots.txt": "Sitemap: /map.xml"}
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/map.xml" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		site.handle(w, r)
	})
	result := mustGather(t, crawl.Site, server.URL, crawl.Options{})
	if len(result.Sitemaps) != 1 || result.Sitemaps[0].Problem != "" || !strings.Contains(fmt.Sprint(result.Notes), "sitemap was not checked") {
		t.Errorf("got %+v and %q", result.Sitemaps, result.Notes)
	}
}

func TestPublicSiteCannotLeadToPrivateAddresses(t *testing.T) {
	n := &internet{hosts: map[string]string{"shop.test": "203.0.113.1", "inner.test": "10.0.0.5"}}
	n.server = serve(t, files{
		"/": html("Home"), "/in": "->http://192.168.1.1/", "/sitemap.xml": "->http://127.0.0.1:81/map.xml",
		"/robots.txt": "Sitemap: http://inner.test/map.xml\nSitemap: http://169.254.0.9/map.xml",
	}.handle)
	options := crawl.Options{Options: n.options()}
	result := mustGather(t, crawl.Site, "http://shop.test", options)
	if problems := fmt.Sprint(result.Sitemaps); strings.Count(problems, "private address") != 3 {
		t.Errorf("got %s", problems)
	}
	wantFailure(t, crawl.Site, "http://shop.test/in", options, crawl.ErrUnreachable, "private address")
	for address := range n.dialed.Range {
		if address != "203.0.113.1:80" {
			t.Errorf("dialed %s", address)
		}
	}
	wantPages(t, mustGather(t, crawl.Site, "http://inner.test", options), "/")
}

// BenchmarkPoliteCrawl reports the share of the allowed rate that a crawl
// reaches when the server takes 100 ms over each answer.
func BenchmarkPoliteCrawl(b *testing.B) {
	const rate = 10.0
	site := star(100)
	for b.Loop() {
		s := serve(b, func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(100 * time.Millisecond)
			site.handle(w, r)
		})
		began := time.Now()
		mustGather(b, crawl.Site, s.URL, crawl.Options{Rate: new(rate), Concurrency: 4})
		b.ReportMetric(100*float64(len(s.requests))/time.Since(began).Seconds()/rate, "%allowed")
	}
}

// BenchmarkLargeSite shows how time grows with the number of pages.
func BenchmarkLargeSite(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				i, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/p/"))
				var links []string
				for k := range 10 {
					links = append(links, fmt.Sprint("/p/", (10*i+k)%size))
				}
				_, _ = io.WriteString(w, html(r.URL.Path, links...)+strings.Repeat("<p>A sentence of ordinary length, such as any page has many of.", 30))
			}))
			defer s.Close()
			for b.Loop() {
				store, err := snapshot.Open(b.TempDir())
				if err != nil {
					b.Fatal(err)
				}
				if result, err := crawl.Site(b.Context(), s.URL, store, crawl.Options{MaxPages: size}); err != nil || len(result.Pages) != size {
					b.Fatal("the crawl fell short:", err)
				}
				store.Close()
			}
		})
	}
}
