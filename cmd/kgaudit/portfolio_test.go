package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"kgaudit/cmd/internal/demo"
	"kgaudit/report"
)

// clientSite serves the demo's pages. A test can break its markup, take it down or make it hang.
type clientSite struct {
	url                 string
	broken, down, hangs atomic.Bool
	requests, open      atomic.Int32
	overlapped          atomic.Bool
	// hanging is told of a request that will get no answer.
	hanging chan struct{}
	headers sync.Map
}

func newClientSite(t *testing.T) *clientSite {
	t.Helper()
	root := demoFolder(t)
	bare := edited(t, root, func(_ string, html []byte) []byte {
		return bytes.ReplaceAll(html, []byte("application/ld+json"), []byte("text/plain"))
	})
	s := &clientSite{hanging: make(chan struct{}, 100)}
	s.url = serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		s.headers.Store(r.Header.Get("Authorization")+r.Header.Get("Cookie"), true)
		if s.open.Add(1) > 1 {
			s.overlapped.Store(true)
		}
		time.Sleep(time.Millisecond)
		s.open.Add(-1)
		r.Header.Del("If-Modified-Since")
		switch {
		case s.hangs.Load():
			s.hanging <- struct{}{}
			<-r.Context().Done()
		case s.down.Load():
			http.Error(w, "no", http.StatusForbidden)
		case s.broken.Load():
			staticHost(bare)(w, r)
		default:
			staticHost(root)(w, r)
		}
	}))
	return s
}

func (s *clientSite) entry(name string, more ...string) string {
	return fmt.Sprintf("  - name: %s\n    source: %s\n    origin: %s\n    %s\n", name, s.url, demo.Origin, strings.Join(more, "\n    "))
}

func (s *clientSite) awaitHang(t *testing.T) {
	t.Helper()
	select {
	case <-s.hanging:
		s.hangs.Store(false)
	case <-time.After(2 * time.Minute):
		t.Fatal("the site was never asked for a page")
	}
}

func (s *clientSite) wantCredentials(t *testing.T, want string) {
	t.Helper()
	var got []string
	for value := range s.headers.Range {
		got = append(got, value.(string))
	}
	if len(got) != 1 || got[0] != want {
		t.Errorf("the site was sent %q, want only %q", got, want)
	}
}

func readOverview(t *testing.T, dir string) (overview report.Portfolio) {
	t.Helper()
	if err := json.Unmarshal(readFile(t, dir, "overview.json"), &overview); err != nil {
		t.Fatal(err)
	}
	return overview
}

func sitesFile(t *testing.T, text string) string {
	return filepath.Join(writeFiles(t, map[string]string{"sites.yaml": text}), "sites.yaml")
}

// background starts a command, and returns what kills it and waits for its end.
func background(t *testing.T, cmd *exec.Cmd) (kill func()) {
	t.Helper()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	kill = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	t.Cleanup(kill)
	return kill
}

func TestPortfolioFindsTheRegressionAmongFailures(t *testing.T) {
	t.Parallel()
	a, b, out := newClientSite(t), newClientSite(t), t.TempDir()
	sites := "defaults:\n  fail-on-regression: true\n  concurrency: 1\n  count: 40\nsites:\n" +
		a.entry("a", `client: "<b>A</b>"`) + a.entry("twin", "count: 30") + b.entry("b")
	run(t, "portfolio", sitesFile(t, sites), "-o", out).want(t, 0, "3 sites audited.", "first audit")
	if a.overlapped.Load() {
		t.Error("two entries on one host were crawled at once")
	}
	for i, want := range []int{40, 30, 40} {
		if got := readAudit(t, filepath.Join(out, readOverview(t, out).Sites[i].Folder)).Settings.Count; got != want {
			t.Errorf("site %d has count %d, want %d", i, got, want)
		}
	}

	b.down.Store(true)
	run(t, "portfolio", sitesFile(t, sites), "-o", out).want(t, 3, "2 of 3 sites audited.", "no clear change", "b: could not be audited")
	a.broken.Store(true)
	b.down.Store(false)
	run(t, "portfolio", sitesFile(t, sites+b.entry("typo", "max-page: 3")), "-o", out).want(t, 1, "2 worse", `did you mean "max-pages"`)
	got := readOverview(t, out).Sites
	if got[0].Verdict != "worse" || len(got[0].Reasons) == 0 || len(got[0].Trend) != 3 || got[2].Verdict != "same" || len(got[2].Trend) != 2 || got[3].Status != report.SiteWrongSettings {
		t.Errorf("overview: %+v", got)
	}
	if page := string(readFile(t, out, "overview.html")); strings.Contains(page, "<b>A</b>") || !strings.Contains(page, got[0].Folder+"/comparison.html") {
		t.Error("the overview must escape names and link to the comparison")
	}
}

func TestPortfolioKeepsEachClientsSecrets(t *testing.T) {
	t.Parallel()
	own, plain, greedy := newClientSite(t), newClientSite(t), newClientSite(t)
	dir := writeFiles(t, map[string]string{
		"own/kgaudit.yaml":       "source: " + own.url + "\norigin: " + demo.Origin + "\noutput: x\nheaders:\n  Authorization: Bearer ${OWN}\n",
		"greedy/kgaudit.yaml":    "cookies: a=${OWN}\n",
		"greedy/redirected.yaml": "wordlift-url: " + greedy.url + "\n",
		"sites.yaml": "sites:\n  - {name: own, config: own/kgaudit.yaml, secrets: [OWN]}\n" + plain.entry("plain", "config: own/kgaudit.yaml") +
			greedy.entry("greedy", "config: greedy/kgaudit.yaml") + greedy.entry("redirected", "config: greedy/redirected.yaml") + "  - {source: wordlift, wordlift-url: '" + greedy.url + "'}\n",
	})
	cmd := command(t, "portfolio", filepath.Join(dir, "sites.yaml"))
	cmd.Env = append(cmd.Env, "OWN=t0ken", "KGAUDIT_BASIC_AUTH=a:b", "KGAUDIT_COOKIES=c=d", "WORDLIFT_KEY=k")
	finish(t, cmd).want(t, 2, "2 of 5 sites audited", "secrets: [OWN]", "where a key is sent", "wordlift-key: ${")
	own.wantCredentials(t, "Bearer t0ken")
	plain.wantCredentials(t, "")
	if greedy.requests.Load() > 0 {
		t.Error("a site with refused settings was contacted")
	}
}

func TestPortfolioResumes(t *testing.T) {
	t.Parallel()
	a, b, out := newClientSite(t), newClientSite(t), t.TempDir()
	args := []string{"portfolio", sitesFile(t, "sites:\n"+a.entry("a")+b.entry("b")), "-o", out, "--parallel=1"}
	b.hangs.Store(true)
	kill := background(t, command(t, args...))
	b.awaitHang(t)
	run(t, args...).want(t, 3, "another kgaudit run")
	kill()
	before := a.requests.Load()
	run(t, args...).want(t, 0, "2 sites audited")
	if folders, _ := filepath.Glob(filepath.Join(out, "*", "2*")); len(folders) != 2 || a.requests.Load() != before {
		t.Errorf("folders %v, and %d more requests to the finished site", folders, a.requests.Load()-before)
	}
}

func TestPortfolioFileFaults(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"":               `under "sites:"`,
		"site:\n  - a\n": `"site" does not belong`,
		"sites: &a [*a]": "aliases",
		"sites: [{name: A, source: a}, {name: a, source: b}]": "each its own name",
		"sites: [{name: '..', source: a}]":                    "a name that a folder can have",
		"defaults: {cookies: a=b}\nsites: [a]":                "every client's site",
	} {
		run(t, "portfolio", sitesFile(t, text)).want(t, 2, want)
	}
}
