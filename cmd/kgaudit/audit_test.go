package main

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"kgaudit/cmd/internal/demo"
	"kgaudit/explore/question"
	"kgaudit/explore/walk"
)

func TestDemoAsksEveryKindInEveryMode(t *testing.T) {
	cmd := command(t, "demo")
	finish(t, cmd).want(t, 0, "report.html")
	dirs, _ := filepath.Glob(filepath.Join(cmd.Dir, "kgaudit-reports", "harrowlane.example", "*"))
	if len(dirs) != 1 {
		t.Fatalf("the demo wrote %v", dirs)
	}
	a := readAudit(t, dirs[0])
	if *a.Score < 20 || *a.Score > 70 || a.Scoring.Provisional || a.Coverage.Pages != 26 || a.Coverage.InvalidBlocks != 2 {
		t.Errorf("score %d, coverage %+v", *a.Score, a.Coverage)
	}
	if a.Mended == nil || a.Mended.Gain <= 0 {
		t.Errorf("mending gains %+v", a.Mended)
	}
	for _, mode := range a.Modes {
		for _, kind := range question.Kinds {
			if (mode.ByKind[kind] == nil) != (kind == question.Own) {
				t.Errorf("%s, %s: %v", mode.Mode, kind, mode.ByKind[kind])
			}
		}
	}
	if len(a.Probes) != 3*len(a.Questions) || len(a.Questions) > 150 {
		t.Errorf("%d probes of %d questions", len(a.Probes), len(a.Questions))
	}
}

func TestSiteWithoutMarkupGetsALowScoreAndNullMeasures(t *testing.T) {
	scripts := regexp.MustCompile(`(?s)<script.*?</script>`)
	a := audit(t, edited(t, demoFolder(t), func(_ string, html []byte) []byte { return scripts.ReplaceAll(html, nil) }))
	if *a.Score != 0 || a.Metrics.Answerability.N < 30 || a.Metrics.Connectivity != nil || a.Metrics.HopReach[0] != nil || !exists(a.dir, "report.html") {
		t.Errorf("score %d, measures %+v", *a.Score, a.Metrics)
	}
}

// closedPort returns a URL that refuses connections. Its port is the near end of
// an open one, since a port that is merely free could go to another test's server.
func closedPort(t *testing.T) string {
	conn, err := (&net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}}).Dial("tcp", strings.TrimPrefix(serve(t, http.NotFoundHandler()), "http://"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return "http://" + conn.LocalAddr().String()
}

func TestBadInputGetsAPlainMessageAndNoScore(t *testing.T) {
	closed := closedPort(t)
	image := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "image/png")
	}))
	site := demoFolder(t)
	files := writeFiles(t, map[string]string{"cut.jsonld": `{"@context": "https://schema.org", "na`, "notes.txt": "hello", "typo.yaml": "max-page: 3\n"})
	for _, c := range []struct {
		args    []string
		code    int
		message string
	}{
		{[]string{closed}, 3, "could not be read"},
		{[]string{image}, 3, "not a web page"},
		{[]string{t.TempDir()}, 3, "no HTML pages"},
		{[]string{filepath.Join(files, "cut.jsonld")}, 3, "line 1"},
		{[]string{site, "-o", filepath.Join(files, "notes.txt", "out")}, 3, "cannot write"},
		{[]string{filepath.Join(files, "notes.txt")}, 2, "cannot audit"},
		{[]string{"no-such-folder"}, 2, "no URL, folder or file"},
		{[]string{"client:kettle@no-such-folder"}, 2, `: "no-such-folder" is no URL`},
		{nil, 2, "name what to audit"},
		{[]string{site, "--modes", "fast"}, 2, `not "fast"`},
		{[]string{site, "--hops", "0"}, 2, "--hops must be"},
		{[]string{site, "--no-such-flag"}, 2, "--help"},
		{[]string{site, "--questions", "missing.csv"}, 2, "missing.csv"},
		{[]string{site, "--baseline", files}, 2, "not an audit folder"},
		{[]string{site, "--config", filepath.Join(files, "typo.yaml")}, 2, `line 1: there is no setting "max-page"; did you mean "max-pages"?`},
	} {
		t.Run(c.message, func(t *testing.T) {
			t.Parallel()
			cmd := command(t, append([]string{"audit", "-o", "out"}, c.args...)...)
			if r := finish(t, cmd).want(t, c.code, c.message); r.stdout != "" || exists(cmd.Dir, "out", "result.json") {
				t.Errorf("a failed audit gave a result: %s", r.stdout)
			}
		})
	}
}

func TestAnEarlierAuditIsNeverLost(t *testing.T) {
	site := demoFolder(t)
	first := audit(t, site)
	before := readFile(t, first.dir, "result.json")
	run(t, "audit", site, "-o", first.dir).want(t, 2, "--force")
	run(t, "audit", t.TempDir(), "-o", first.dir, "--force").want(t, 3)
	if !bytes.Equal(before, readFile(t, first.dir, "result.json")) {
		t.Fatal("the finished audit changed")
	}
	run(t, "export", first.dir).want(t, 0, "First Frost Green")
	run(t, "audit", first.dir, "-o", first.dir, "--force", "--seed", "2").want(t, 0)
	if replaced := readAudit(t, first.dir); replaced.Settings.Seed != 2 || replaced.Coverage.Pages != first.Coverage.Pages {
		t.Errorf("the replacement has seed %d and %d pages", replaced.Settings.Seed, replaced.Coverage.Pages)
	}
}

func TestReportsInsideTheAuditedFolderAreNotPages(t *testing.T) {
	site := demoFolder(t)
	run(t, "audit", site, "-o", filepath.Join(site, "first")).want(t, 0)
	if pages := audit(t, site).Coverage.Pages; pages != 26 {
		t.Errorf("%d pages, want 26", pages)
	}
}

func TestKilledAuditResumes(t *testing.T) {
	host := staticHost(demoFolder(t))
	var mutex sync.Mutex
	var hold atomic.Bool
	served, reached := map[string]int{}, make(chan bool, 1)
	address := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		served[r.URL.Path]++
		stall := hold.Load() && len(served) == 20
		mutex.Unlock()
		if stall {
			reached <- true
			<-r.Context().Done()
			return
		}
		host(w, r)
	}))
	args := []string{"--origin", demo.Origin, "--concurrency", "1"}
	unbroken := audit(t, address, args...)
	mutex.Lock()
	clear(served)
	mutex.Unlock()
	hold.Store(true)
	dir := filepath.Join(t.TempDir(), "out")
	args = append([]string{"audit", address, "-o", dir}, args...)
	cmd := command(t, args...)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	<-reached
	run(t, args...).want(t, 3, "another kgaudit run")
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	hold.Store(false)
	run(t, args...).want(t, 0)
	if withoutTimes(t, dir) != withoutTimes(t, unbroken.dir) {
		t.Error("the resumed audit differs from an unbroken one")
	}
	mutex.Lock()
	defer mutex.Unlock()
	again := 0
	for path, count := range served {
		if count > 1 && strings.Count(path, "/") == 2 {
			again++
		}
	}
	if again > 3 {
		t.Errorf("%d pages were fetched again: %v", again, served)
	}
}

func TestSettingsFileOpensAStagingSite(t *testing.T) {
	const password = "kettle-9317"
	host := staticHost(demoFolder(t))
	staging := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, given, _ := r.BasicAuth(); given != password || r.Header.Get("X-Stage") != "blue" {
			http.Error(w, "who are you?", http.StatusUnauthorized)
			return
		}
		host(w, r)
	}))
	dir := writeFiles(t, map[string]string{
		"questions.txt": "How long does delivery take?\n",
		"kgaudit.yaml": fmt.Sprintf("source: %s\norigin: %s\ncount: 20\nhops: 2\nexclude: [/gardens/]\nquestions: questions.txt\n"+
			"basic-auth: client:${STAGING_PASSWORD}\nheaders:\n  X-Stage: blue\n", staging, demo.Origin),
	})
	withSettings := func(args ...string) (ran, string) {
		cmd := command(t, append([]string{"audit", "--config", filepath.Join(dir, "kgaudit.yaml"), "-o", "out"}, args...)...)
		cmd.Env = append(cmd.Env, "STAGING_PASSWORD="+password)
		return finish(t, cmd).want(t, 0), filepath.Join(cmd.Dir, "out")
	}
	r, out := withSettings("--hops", "3")
	wantNoTrace(t, r, out, password)
	if a := readAudit(t, out); a.Coverage.Pages != 21 || a.Settings.Count != 20 || a.Settings.Hops != 3 || a.Questions[len(a.Questions)-1].Kind != question.Own {
		t.Errorf("%d pages, settings %+v", a.Coverage.Pages, a.Settings)
	}
	withSettings(serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" || r.Header.Get("X-Stage") != "" {
			t.Error("one site's secrets were sent to another")
		}
		host(w, r)
	})))
}

func TestOwnQuestionsAreGradedAndWeighted(t *testing.T) {
	questions := writeFiles(t, map[string]string{"q.csv": "question,answer,url,impressions\n" +
		"How much does First Frost Green cost?,9.50,,300\n" +
		"How much does Copper Kettle Breakfast cost?,9.50,,100\n" +
		"what is withering,,/glossary/withering,0\n" +
		"Can I return an opened pouch?,thirty days,,0\n"})
	a := audit(t, demoFolder(t), "--questions", filepath.Join(questions, "q.csv"))
	var passed []bool
	for _, probe := range a.Probes {
		if probe.Kind == question.Own && probe.Mode == walk.Guided {
			passed = append(passed, probe.Passed)
		}
	}
	if !slices.Equal(passed, []bool{true, false, true, false}) || *a.Metrics.OwnByImpressions != 0.75 {
		t.Errorf("passed %v, %v of impressions", passed, *a.Metrics.OwnByImpressions)
	}
}

func TestWhatIfAddsTheUsersMarkup(t *testing.T) {
	extra := writeFiles(t, map[string]string{"garden.jsonld": `{"@context": "https://schema.org", "@type": "Place", "name": "Heron Terrace",
		"url": "https://harrowlane.example/gardens/heron-terrace", "description": "Four hectares of shaded bushes above a river mouth."}`})
	a := audit(t, demoFolder(t), "--with", filepath.Join(extra, "garden.jsonld"))
	if a.Published == nil || a.Published.Gain >= 0 || a.Metrics.Entities != a.Published.Entities+1 {
		t.Errorf("%d entities; as published: %+v", a.Metrics.Entities, a.Published)
	}
	run(t, "query", a.dir, "ASK { ?place a schema:Place }").want(t, 0, "true")
}

func TestExportsAuditAgainAlike(t *testing.T) {
	a := audit(t, demoFolder(t))
	var entities []int
	for format, extension := range map[string]string{"nquads": "nq", "ntriples": "nt", "turtle": "ttl", "jsonld": "jsonld"} {
		file := filepath.Join(t.TempDir(), "graph."+extension)
		if err := os.WriteFile(file, []byte(run(t, "export", a.dir, "--format", format).want(t, 0).stdout), 0o644); err != nil {
			t.Fatal(err)
		}
		entities = append(entities, audit(t, file).Metrics.Entities)
	}
	if want := a.Mended.Entities; !slices.Equal(entities, []int{want, want, want, want}) {
		t.Errorf("entities %v, want %d each", entities, want)
	}
	occurrences := 0
	for _, finding := range a.Findings {
		occurrences += finding.Count
	}
	for format, rows := range map[string]int{"findings": occurrences, "entities": a.Metrics.Entities, "links": a.Metrics.Links, "probes": len(a.Probes)} {
		table, err := csv.NewReader(strings.NewReader(run(t, "export", a.dir, "--format", format).want(t, 0).stdout)).ReadAll()
		if err != nil || len(table) != 1+rows {
			t.Errorf("%s: %d lines for %d rows: %v", format, len(table), rows, err)
		}
	}
	var graphML struct {
		Nodes []struct{} `xml:"graph>node"`
		Edges []struct{} `xml:"graph>edge"`
	}
	err := xml.Unmarshal([]byte(run(t, "export", a.dir, "--format", "graphml").want(t, 0).stdout), &graphML)
	if err != nil || len(graphML.Nodes) != a.Metrics.Entities || len(graphML.Edges) != a.Metrics.Links {
		t.Errorf("GraphML has %d nodes and %d edges: %v", len(graphML.Nodes), len(graphML.Edges), err)
	}
}
