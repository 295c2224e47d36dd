package crawl_test

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"kgaudit/crawl"
	"kgaudit/crawl/fetch"
	"kgaudit/crawl/snapshot"
)

// except answers one path with special, and the rest from site.
func except(site files, path string, special http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, path) {
			special(w, r)
		} else {
			site.handle(w, r)
		}
	}
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, html("Sorry"), code) }
}

func stall(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func gzipped(data []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(data)
	w.Close()
	return packed.Bytes()
}

func TestUnreachableRobotsStopsTheCrawl(t *testing.T) {
	for name, answer := range map[string]http.HandlerFunc{"500": status(500), "503": status(503), "429": status(429), "timeout": stall} {
		onFakeClock(t, except(star(1), "/robots.txt", answer), func(t *testing.T, s *server, options crawl.Options) {
			wantFailure(t, crawl.Site, origin, options, crawl.ErrRobotsUnreachable, "--ignore-robots")
			if s.hits("/robots.txt") < 2 || s.hits("/") > 0 {
				t.Errorf("%s: asked for robots.txt %d times and the page %d times", name, s.hits("/robots.txt"), s.hits("/"))
			}
		})
	}
}

func TestUnavailableRobotsAllowsAll(t *testing.T) {
	for _, code := range []int{401, 403, 404} {
		result, _ := crawlMapped(t, except(star(1), "/robots.txt", status(code)), crawl.Options{})
		wantPages(t, result, "/", "/p/0")
		if result.Robots != (snapshot.Robots{Status: code}) {
			t.Errorf("recorded %+v for status %d", result.Robots, code)
		}
	}
}

func TestRobotsThatForbidsAll(t *testing.T) {
	site := star(1)
	site["/robots.txt"], site["/rules.txt"] = "->/rules.txt", "User-agent: kgaudit\nDisallow: /\nCrawl-delay: 0.001"
	s := serve(t, site.handle)
	wantFailure(t, crawl.Site, s.URL, crawl.Options{}, crawl.ErrDisallowed, "line 2")
	if s.hits("/") > 0 {
		t.Error("fetched a forbidden page")
	}
	wantPages(t, mustGather(t, crawl.Site, s.URL, crawl.Options{IgnoreRobots: true}), "/", "/p/0")
}

func TestCrawlDelay(t *testing.T) {
	site := star(2)
	site["/robots.txt"] = "User-agent: *\nCrawl-delay: 0.05"
	began := time.Now()
	_, s := crawlMapped(t, site.handle, crawl.Options{})
	if least := time.Duration(len(s.requests)-1) * 50 * time.Millisecond; time.Since(began) < least {
		t.Errorf("made %d requests in %v", len(s.requests), time.Since(began))
	}
	site["/robots.txt"] = "User-agent: *\nCrawl-delay: 86400"
	wantFailure(t, crawl.Site, s.URL, crawl.Options{}, crawl.ErrDisallowed, "Crawl-delay")
}

func TestThrottledPagesAreRetried(t *testing.T) {
	drop := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	for name, refuse := range map[string]http.HandlerFunc{"429": status(429), "430": status(430), "502": status(502), "503": status(503), "dropped": drop} {
		t.Run(name, func(t *testing.T) {
			site := star(6)
			var tried sync.Map
			result, _ := crawlMapped(t, except(site, "/p/", func(w http.ResponseWriter, r *http.Request) {
				if _, again := tried.LoadOrStore(r.URL.Path, true); again && r.URL.Path != "/p/5" {
					site.handle(w, r)
				} else {
					refuse(w, r)
				}
			}), crawl.Options{Concurrency: 2})
			wantPages(t, result, "/", "/p/0", "/p/1", "/p/2", "/p/3", "/p/4")
			if outcome := visitOf(result, "/p/5").Outcome; outcome != snapshot.Refused && name != "dropped" {
				t.Errorf("a page that is still refused is %q", outcome)
			}
			wantNote(t, result, "1 URL, which went unchecked")
		})
	}
}

func TestPagesLostToAnOutageGetASecondTurn(t *testing.T) {
	for name, outage := range map[string]http.HandlerFunc{"503": status(503), "500": status(500), "timeout": stall} {
		site := star(30)
		site["/p/7"], site["/behind"] = html("Seven", "/behind"), html("Behind")
		var asked sync.Map
		// Three pages are down until each of the others has been asked for.
		var others atomic.Int32
		onFakeClock(t, except(site, "/p/", func(w http.ResponseWriter, r *http.Request) {
			_, before := asked.LoadOrStore(r.URL.Path, true)
			switch down := strings.HasSuffix(r.URL.Path, "7"); {
			case down && others.Load() < 27:
				outage(w, r)
				return
			case !down && !before:
				defer others.Add(1)
				time.Sleep(20 * time.Second)
			}
			site.handle(w, r)
		}), func(t *testing.T, _ *server, options crawl.Options) {
			if result := mustGather(t, crawl.Site, origin, options); len(result.Pages) != 32 || len(result.Notes) > 0 {
				t.Errorf("%s: read %d pages, with the notes %q", name, len(result.Pages), result.Notes)
			}
		})
	}
}

func TestAShortOutageCostsNoPage(t *testing.T) {
	for _, code := range []int{500, 503, 522} {
		site := star(200)
		var recovery time.Time
		onFakeClock(t, except(site, "/p/", func(w http.ResponseWriter, r *http.Request) {
			if time.Now().Before(recovery) {
				status(code)(w, r)
			} else {
				site.handle(w, r)
			}
		}), func(t *testing.T, _ *server, options crawl.Options) {
			recovery, options.Rate = time.Now().Add(6*time.Second), new(0.0)
			if result := mustGather(t, crawl.Site, origin, options); len(result.Pages) != 201 {
				t.Errorf("%d: read %d pages", code, len(result.Pages))
			}
		})
	}
}

func TestCookiesAreSentOnlyToEndALoop(t *testing.T) {
	site := star(3)
	site["/robots.txt"] = "User-agent: *\nDisallow: /p/2"
	// gated sends a client that lacks the cookie to a URL that sets it, and then back.
	gated := func(setter string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			switch _, missing := r.Cookie("seen"); {
			case missing == nil:
				site.handle(w, r)
			case setter == "" || r.URL.Path == setter:
				http.SetCookie(w, &http.Cookie{Name: "seen", Value: "1", Path: "/"})
				http.Redirect(w, r, cmp.Or(r.URL.RawQuery, r.URL.Path), http.StatusFound)
			default:
				http.Redirect(w, r, setter+"?"+r.URL.Path, http.StatusFound)
			}
		}
	}
	for _, setter := range []string{"", "/enter"} {
		result, s := crawlMapped(t, gated(setter), crawl.Options{})
		wantPages(t, result, "/", "/p/0", "/p/1")
		if wantNote(t, result, "cookies are sent back"); s.hits("/p/0") != 1 {
			t.Errorf("asked for a page %d times", s.hits("/p/0"))
		}
	}
	result, _ := crawlMapped(t, except(site, "/p/", gated("")), crawl.Options{})
	wantPages(t, result, "/", "/p/0", "/p/1")

	_, s := crawlMapped(t, except(site, "/", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "language", Value: "en"})
		files{"/": "->/en/", "/en/": html("Home", "/fr/"), "/fr/": html("Accueil")}.handle(w, r)
	}), crawl.Options{})
	if slices.ContainsFunc(s.requests, func(r *http.Request) bool { return len(r.Cookies()) > 0 }) {
		t.Error("sent a cookie that no loop asked for")
	}
}

func TestAFailedStartIsNotResumed(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" && r.Header.Get("Cookie") != "id=valid" {
			http.Redirect(w, r, "https://sso.test/", http.StatusFound)
		} else {
			star(1).handle(w, r)
		}
	})
	dir := t.TempDir()
	for _, cookie := range []string{"id=expired", "id=valid"} {
		_, err := gatherInto(t.Context(), t, dir, crawl.Site, s.URL, crawl.Options{Origin: origin, Cookies: []string{cookie}})
		if (err == nil) != (cookie == "id=valid") {
			t.Errorf("%s gave %v", cookie, err)
		}
	}
}

func TestFirewallChallenge(t *testing.T) {
	for _, code := range []int{403, 429, 503} {
		challenge := func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("X-Vercel-Mitigated", "challenge")
			status(code)(w, r)
		}
		wantFailure(t, crawl.Site, serve(t, challenge).URL, crawl.Options{}, crawl.ErrBlocked, "nothing about verified crawlers")
		wantFailure(t, crawl.Site, serve(t, except(star(5), "/p/", challenge)).URL, crawl.Options{}, crawl.ErrBlocked, "Vercel")
	}
}

func TestCollapse(t *testing.T) {
	for _, code := range []int{403, 500, 503} {
		wantFailure(t, crawl.Site, serve(t, except(star(6), "/p/", status(code))).URL, crawl.Options{}, crawl.ErrCollapsed, "6 of 7 pages")
	}
	t.Run("is noticed early", func(t *testing.T) {
		onFakeClock(t, except(star(2000), "/p/", status(503)), func(t *testing.T, s *server, options crawl.Options) {
			wantFailure(t, crawl.Site, origin, options, crawl.ErrCollapsed, "HTTP 503")
			if len(s.requests) > 100 {
				t.Errorf("made %d requests of a server that is down", len(s.requests))
			}
		})
	})
	t.Run("is not made of guesses", func(t *testing.T) {
		site := files{}
		for i := range 100 {
			site[fmt.Sprintf("/p/%d/index.html", i)] = html(fmt.Sprint(i))
		}
		site["/"] = html("Home", slices.Sorted(maps.Keys(site))...)
		onFakeClock(t, func(w http.ResponseWriter, r *http.Request) {
			if strings.HasPrefix(r.URL.Path, "/p/") && site[r.URL.Path] == "" {
				status(503)(w, r)
			} else {
				site.handle(w, r)
			}
		}, func(t *testing.T, _ *server, options crawl.Options) {
			if result := mustGather(t, crawl.Site, origin, options); len(result.Pages) != 101 {
				t.Errorf("read %d pages", len(result.Pages))
			}
		})
	})
	t.Run("is not made of 404s", func(t *testing.T) {
		site := files{"/": html("Home"), "/sitemap.xml": urlset("/a", "/b", "/c", "/d", "/e")}
		result, _ := crawlMapped(t, site.handle, crawl.Options{})
		if v := visitOf(result, "/a"); v.Outcome != snapshot.Gone || !v.InSitemap {
			t.Errorf("got %+v", v)
		}
		wantNote(t, result, "Only one page")
	})
}

// internet is a DNS and a network in which every address is one test server.
type internet struct {
	server *server
	hosts  map[string]string
	dialed sync.Map
}

func (n *internet) options() fetch.Options {
	return fetch.Options{
		Rate:  new(0.0),
		Proxy: http.ProxyURL(nil),
		Lookup: func(_ context.Context, host string) ([]netip.Addr, error) {
			if address, found := n.hosts[host]; found {
				return []netip.Addr{netip.MustParseAddr(address)}, nil
			}
			return nil, &net.DNSError{Name: host, IsNotFound: true}
		},
		Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
			n.dialed.Store(address, true)
			return new(net.Dialer).DialContext(ctx, network, n.server.Listener.Addr().String())
		},
	}
}

func TestStartURLMoves(t *testing.T) {
	site := files{"/": html("Home", "/a", "http://shop.test/b"), "/a": html("A"), "/b": html("B")}
	n := &internet{hosts: map[string]string{"shop.test": "203.0.113.1", "www.shop.test": "203.0.113.2"}}
	n.server = serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.UserAgent() != "kgaudit/1.2 (structured data audit)":
			status(403)(w, r)
		case r.Host == "shop.test":
			http.Redirect(w, r, "http://www.shop.test"+r.URL.Path, http.StatusMovedPermanently)
		default:
			site.handle(w, r)
		}
	})
	result := mustGather(t, crawl.Site, "http://shop.test", crawl.Options{Options: n.options(), Version: "1.2"})
	wantPages(t, result, "/", "/a", "/b")
	if result.Origin != "http://www.shop.test" {
		t.Errorf("the origin is %s", result.Origin)
	}
	wantFailure(t, crawl.Site, "http://shpo.test", crawl.Options{Options: n.options()}, crawl.ErrNoSuchHost, "shpo.test")
}

func TestRedirects(t *testing.T) {
	site := star(9)
	site["/p/0"] = html("Links", "/contact", "/loop", "/away", "/stub", "/r/0", "/members")
	site["/members"] = "->/account/login?next=members"
	site["/contact"], site["/contact/"], site["/contact/form"] = "->/contact/", html("Contact", "form"), html("Form")
	site["/loop"], site["/pool"], site["/away"] = "->/pool", "->/loop", "->https://elsewhere.test/"
	site["/stub"] = `<!doctype html><meta http-equiv="refresh" content="0; url=/contact">`
	for i := range 30 {
		site[fmt.Sprint("/r/", i)] = fmt.Sprint("->/r/", i+1)
	}
	result, _ := crawlMapped(t, site.handle, crawl.Options{})
	wantVisit(t, result, "/contact", snapshot.Redirected, "/contact/")
	wantVisit(t, result, "/contact/form", snapshot.Read, "")
	wantVisit(t, result, "/stub", snapshot.Redirected, "/contact/")
	wantVisit(t, result, "/away", snapshot.Redirected, "https://elsewhere.test/")
	wantVisit(t, result, "/members", snapshot.Refused, "login")
	wantVisit(t, result, "/loop", snapshot.Failed, "loop")
	wantVisit(t, result, "/r/10", snapshot.OverLimit, "10 redirects")
}

func TestSitemapWithContentEncoding(t *testing.T) {
	once := gzipped([]byte(urlset(origin + "/hidden")))
	for name, body := range map[string][]byte{"mislabelled": once, "twice": gzipped(once)} {
		t.Run(name, func(t *testing.T) {
			site := files{"/": html("Home"), "/hidden": html("Hidden"), "/robots.txt": "Sitemap: " + origin + "/map.xml.gz"}
			result, _ := crawlMapped(t, except(site, "/map.xml.gz", func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Encoding", "gzip")
				_, _ = w.Write(body)
			}), crawl.Options{})
			wantPages(t, result, "/", "/hidden")
		})
	}
}

func TestCatchAll(t *testing.T) {
	shell := func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, html("App", "/a", "/b", "deeper/"))
	}
	result, s := crawlMapped(t, shell, crawl.Options{})
	wantPages(t, result, "/")
	wantVisit(t, result, "/a", snapshot.Duplicate, "/")
	if result.LLMsTxt || len(result.Sitemaps) > 0 || result.Robots.Text != "" || s.hits("/deeper/deeper/") > 0 {
		t.Errorf("took the shell for something: %+v", result)
	}
	result, _ = crawlMapped(t, files{"/": html("Home"), "/llms.txt": "# Home"}.handle, crawl.Options{})
	if !result.LLMsTxt {
		t.Error("missed a real llms.txt")
	}
}

func TestBadStarts(t *testing.T) {
	s := serve(t, files{"/data": `{"a": 1}`, "/loop": "->/loop", "/login": "->https://sso.test/?token=1"}.handle)
	wantFailure(t, crawl.Site, s.URL+"/data", crawl.Options{}, crawl.ErrNotHTML, "text/plain")
	wantFailure(t, crawl.Site, s.URL+"/typo", crawl.Options{}, crawl.ErrUnreachable, "404")
	wantFailure(t, crawl.Site, s.URL+"/loop", crawl.Options{}, crawl.ErrUnreachable, "more than 10 times")
	wantFailure(t, crawl.Site, s.URL+"/login", crawl.Options{Origin: origin}, crawl.ErrUnreachable, "KGAUDIT_COOKIES")
	wantFailure(t, crawl.Site, serve(t, files{"/": "->/password", "/password": html("Opening soon")}.handle).URL, crawl.Options{}, crawl.ErrBlocked, "login")
	wantFailure(t, crawl.Site, "ftp://example.com", crawl.Options{}, crawl.ErrOptions, "https://")
	wantFailure(t, crawl.Site, serve(t, status(401)).URL, crawl.Options{}, crawl.ErrBlocked, "credentials")
}

func TestALimitCostsOnlyItsPage(t *testing.T) {
	site := star(4)
	site["/p/0"] = html("Links", "/bomb", "/trap/", "/photo.JPG", "/long?"+strings.Repeat("x", 3000))
	site["/sitemap.xml"] = "<sitemapindex><sitemap><loc>/nest/0</loc></sitemap></sitemapindex>"
	var nested atomic.Int32
	bomb := bytes.Repeat(gzipped(make([]byte, 1<<20)), 500)
	result, s := crawlMapped(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/bomb":
			w.Header().Set("Content-Type", "text/html")
			w.Header().Set("Content-Encoding", "gzip")
			_, _ = w.Write(bomb)
		case strings.HasPrefix(r.URL.Path, "/trap/"):
			_, _ = io.WriteString(w, html(r.URL.Path, "more/"))
		case strings.HasPrefix(r.URL.Path, "/nest/"):
			fmt.Fprintf(w, "<sitemapindex><sitemap><loc>/nest/%d</loc></sitemap></sitemapindex>", nested.Add(1))
		default:
			site.handle(w, r)
		}
	}, crawl.Options{})
	wantVisit(t, result, "/bomb", snapshot.OverLimit, "20 MB")
	wantVisit(t, result, "/trap/more/more/more/more/", snapshot.OverLimit, "repeats a folder")
	wantVisit(t, result, "/long?"+strings.Repeat("x", 3000), snapshot.OverLimit, "2048")
	wantVisit(t, result, "/photo.JPG", snapshot.NotHTML, "not fetched")
	wantNote(t, result, "5 levels of nesting")
	if s.hits("/photo.JPG") > 0 {
		t.Error("fetched an image")
	}
}

func TestAHugeSitemapLeavesRoomForLinks(t *testing.T) {
	var listed []string
	for i := range 200_001 {
		listed = append(listed, fmt.Sprint("/listed/", i))
	}
	site := files{"/": html("Home", "/a"), "/a": html("A"), "/sitemap.xml": urlset(listed...)}
	result, _ := crawlMapped(t, site.handle, crawl.Options{MaxPages: 2})
	wantPages(t, result, "/", "/a")
	wantNote(t, result, "read only in part")
}
