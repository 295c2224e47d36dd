package main

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kgaudit/metrics/diff"
)

const blogOrigin = "https://kilnnotes.example"

var potters = []string{"Odile Marsh", "Tomas Reed", "Ines Vale"}

var topics = []string{
	"Celadon Glazes", "Raku Firing", "Wedging Stoneware", "Trimming Feet", "Pulling Handles", "Salt Kilns",
	"Porcelain Slips", "Throwing Bowls", "Reclaiming Scraps", "Candling Greenware", "Burnishing Terracotta", "Mixing Oxides",
}

// A blog is a small site whose templates a test may alter before it is built.
type blog struct {
	// posts is how many of the topics are published. The front page lists the last three.
	posts             int
	publisher, author string
	price             string
}

const fullPublisher = `{"@type":"Organization","@id":"https://kilnnotes.example/#org","name":"Kiln Notes","url":"https://kilnnotes.example/"}`

func (b blog) files() map[string]string {
	page := func(title, body, markup string) string {
		return fmt.Sprintf("<!doctype html><title>%s | Kiln Notes</title>\n<script type=\"application/ld+json\">\n{\"@context\":\"https://schema.org\",%s}\n</script>\n<main><h1>%[1]s</h1>%[3]s</main>", title, markup, body)
	}
	files := map[string]string{}
	var links, items []string
	for i, topic := range topics[:cmp.Or(b.posts, 10)] {
		path, potter := fmt.Sprintf("/posts/%d", i), potters[i%len(potters)]
		author := strings.NewReplacer("NAME", potter, "FIRST", strings.Fields(potter)[0]).Replace(cmp.Or(b.author, `{"@type":"Person","name":"NAME"}`))
		text := fmt.Sprintf("What a studio learns from %s over a season of work, told from the first attempt to the last.", strings.ToLower(topic))
		files[path+".html"] = page(topic, "<p>By "+potter+"</p><p>"+text+"</p>", fmt.Sprintf(
			`"@type":"BlogPosting","url":"%s%s","headline":%q,"description":%q,"datePublished":"2026-03-%02d","author":%s,"publisher":%s`,
			blogOrigin, path, topic, text, i+1, author, cmp.Or(b.publisher, fullPublisher)))
		links = append(links, fmt.Sprintf(`<li><a href="%s">%s</a>`, path, topic))
		items = append(items, fmt.Sprintf(`{"@type":"BlogPosting","url":"%s%s","headline":%q}`, blogOrigin, path, topic))
	}
	latest := len(links) - 3
	files["index.html"] = page("Notes From the Wheel", "<ul>"+strings.Join(links[latest:], "")+`</ul><nav><a href="/archive">All</a><a href="/apron">Shop</a></nav>`,
		`"@type":"Blog","name":"Notes From the Wheel","url":"`+blogOrigin+`/","publisher":`+fullPublisher+`,"blogPost":[`+strings.Join(items[latest:], ",")+`]`)
	files["archive.html"] = "<title>Archive</title><ul>" + strings.Join(links, "") + "</ul>"
	price := cmp.Or(b.price, "42")
	files["apron.html"] = page("Split Leg Apron", "<p>A canvas apron that is cut to cover both knees at the wheel, in undyed cloth.</p><p>$"+price+"</p>",
		`"@type":"Product","name":"Split Leg Apron","url":"`+blogOrigin+`/apron","offers":{"@type":"Offer","priceCurrency":"USD","price":"`+price+`"}`)
	return files
}

func auditFiles(t *testing.T, files map[string]string, flags ...string) audited {
	t.Helper()
	return audit(t, writeFiles(t, files), append([]string{"--origin", blogOrigin}, flags...)...)
}

// replacing returns the files with a pattern replaced in those whose names have the prefix.
func replacing(files map[string]string, prefix, pattern, with string) map[string]string {
	files = maps.Clone(files)
	for name, text := range files {
		if strings.HasPrefix(name, prefix) {
			files[name] = regexp.MustCompile(pattern).ReplaceAllString(text, with)
		}
	}
	return files
}

func TestEditingAndRegressionsAreToldApart(t *testing.T) {
	files := blog{}.files()
	before := auditFiles(t, files)
	for name, c := range map[string]struct {
		files map[string]string
		want  diff.ChangeKind
	}{
		"the latest posts move on":         {files: blog{posts: 12}.files()},
		"posts are withdrawn":              {files: blog{posts: 8}.files()},
		"the price changes":                {files: blog{price: "45"}.files()},
		"the publisher becomes a pointer":  {files: blog{publisher: `{"@id":"https://kilnnotes.example/#org"}`}.files()},
		"authors gain ids":                 {files: blog{author: `{"@type":"Person","@id":"https://kilnnotes.example/#FIRST","name":"NAME"}`}.files()},
		"a post gets another author":       {files: replacing(files, "/posts/1.", "Tomas Reed", "Wren Abbot")},
		"a byline is withdrawn":            {files: replacing(files, "/posts/1.", `<p>By [^<]*</p>|"author":{[^}]*},`, "")},
		"the posts change type":            {files: replacing(files, "", "BlogPosting", "Article")},
		"author becomes creator":           {files: replacing(files, "/posts/", `"author"`, `"creator"`)},
		"a page becomes an error message":  {files: replacing(files, "apron", `(?s).+`, "<title>Sorry</title><h1>Try again later</h1>")},
		"authors become strings":           {blog{author: `"NAME"`}.files(), diff.BecameText},
		"one post's author is dropped":     {replacing(files, "/posts/1.", `"author":{[^}]*},`, ""), diff.LinkRemoved},
		"every author becomes admin":       {blog{author: `{"@type":"Person","name":"admin"}`}.files(), diff.LinkRemoved},
		"the hub is dropped from posts":    {replacing(files, "/posts/", `,"publisher":{[^}]*}`, ""), diff.LinkRemoved},
		"the list leaves only the markup":  {replacing(files, "index", `,"blogPost":\[.*\]`, ""), diff.LinkRemoved},
		"the publisher points to a bad id": {blog{publisher: `{"@id":"https://kilnnotes.example/#organisation"}`}.files(), diff.IDChanged},
		"the product falls back to a page": {replacing(files, "apron", `"Product"(.*),"offers":{[^}]*}`, `"WebPage"$1`), diff.EntityRemoved},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result := compare(t, before.dir, auditFiles(t, c.files).dir)
			if c.want != "" {
				result.blames(t, c.want, "")
			} else {
				result.is(t, diff.Same)
			}
		})
	}
}

func TestAnErrorOnAnAddedPageIsNewOnlyOnce(t *testing.T) {
	withBrokenPosts := func(posts int) string {
		files := blog{posts: posts}.files()
		for i := 10; i < posts; i++ {
			name := fmt.Sprintf("/posts/%d.html", i)
			files[name] = withBrokenScripts(files[name])
		}
		return auditFiles(t, files).dir
	}
	none, one, two := withBrokenPosts(10), withBrokenPosts(11), withBrokenPosts(12)
	first := compare(t, none, one)
	if first.is(t, diff.Worse); !slices.ContainsFunc(first.Findings.New, func(f diff.Finding) bool { return f.Check == "invalid-json" }) {
		t.Errorf("the new page's error is not among %+v", first.Findings.New)
	}
	compare(t, one, two).is(t, diff.Same)
}

func TestALossIsCountedOnEveryPage(t *testing.T) {
	files := blog{}.files()
	c := compare(t, auditFiles(t, files).dir, auditFiles(t, replacing(files, "/posts/", `"author":{[^}]*},`, "")).dir)
	if found := c.blames(t, diff.LinkRemoved, "/posts/*"); found.Pages != 10 || found.Links != 10 || found.Entities != len(potters) || len(found.Questions) == 0 {
		t.Errorf("%+v", found)
	}
}

func TestLostQuestionsNameTheirCause(t *testing.T) {
	files := blog{}.files()
	before := auditFiles(t, files)
	c := compare(t, before.dir, auditFiles(t, replacing(files, "/posts/", `"datePublished":"[^"]*",`, "")).dir).is(t, diff.Worse)
	if len(c.Questions.Lost) < 6 {
		t.Fatalf("lost %d questions", len(c.Questions.Lost))
	}
	for _, q := range c.Questions.Lost {
		if !strings.HasPrefix(q.Cause, "datePublished is gone from the markup of") || len(q.Before.Path) == 0 || !q.Before.Passed || q.After.Passed {
			t.Errorf("%s: %s", q.Question, q.Cause)
		}
	}
	if page := string(readFile(t, c.dir, "report.html")); !strings.Contains(page, "Worse than before") || !strings.Contains(page, c.Questions.Lost[0].Cause) {
		t.Error("the report lacks the verdict or the cause")
	}
	retitled := compare(t, before.dir, auditFiles(t, replacing(files, "", "Raku Firing", "Smoke and Sawdust")).dir).is(t, diff.Same)
	if retitled.Questions.Reworded == 0 || len(retitled.Questions.Lost) > 0 {
		t.Errorf("after a new title: %+v", retitled.Questions)
	}
}

func TestUnlikeAuditsAreNotComparable(t *testing.T) {
	before := auditFiles(t, blog{}.files())
	graphFile := filepath.Join(t.TempDir(), "blog.nq")
	writeFile(t, graphFile, []byte(run(t, "export", before.dir, "--format", "nquads").want(t, 0).stdout))
	for _, after := range []audited{audit(t, demoFolder(t)), audit(t, graphFile), auditFiles(t, blog{}.files(), "--max-pages", "3")} {
		compare(t, before.dir, after.dir).is(t, diff.NotComparable)
		run(t, "diff", before.dir, after.dir).want(t, 0, "not_comparable")
	}
	c := compare(t, before.dir, auditFiles(t, blog{}.files(), "--hops", "1", "--seed", "9", "--count", "10").dir).is(t, diff.Same)
	if note := strings.Index(c.stdout, "5 and 1 hops"); note < 0 || note > strings.Index(c.stdout, "Score") {
		t.Errorf("unlike settings do not come before the figures:\n%s", c.stdout)
	}
}

func TestGraphFilesCompare(t *testing.T) {
	export := func(b blog) string {
		path := filepath.Join(t.TempDir(), "blog.nq")
		writeFile(t, path, []byte(run(t, "export", auditFiles(t, b.files()).dir, "--format", "nquads").want(t, 0).stdout))
		return audit(t, path).dir
	}
	before := export(blog{})
	compare(t, before, export(blog{posts: 12})).is(t, diff.Same)
	compare(t, before, export(blog{posts: 9})).is(t, diff.Same)
	compare(t, before, export(blog{author: `"NAME"`})).blames(t, diff.BecameText, "")
}

func TestOutageNeitherPassesNorFails(t *testing.T) {
	site := staticHost(demoFolder(t))
	const origin = "https://harrowlane.example"
	before := audit(t, serve(t, site), "--origin", origin)
	refusing := func(prefix string) string {
		return serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasPrefix(r.URL.Path, prefix) {
				w.WriteHeader(http.StatusForbidden)
			} else {
				site(w, r)
			}
		}))
	}
	run(t, "audit", refusing("/"), "--origin", origin, "--baseline", before.dir, "--fail-on-regression").want(t, 3)
	reaudit(t, before.dir, refusing("/gardens/"), "--origin", origin).is(t, diff.NotComparable)
	run(t, "audit", refusing("/gardens/"), "--origin", origin, "--fail-under", "1").want(t, 3, "Gate undecided", "refused or failed")
}

func TestDiffKeepsOtherFiles(t *testing.T) {
	a := auditFiles(t, blog{}.files())
	run(t, "diff", a.dir, a.dir, "-o", a.dir, "--force").want(t, 2, "holds an audit")
	mine := writeFiles(t, map[string]string{"summary.md": "mine"})
	run(t, "diff", a.dir, a.dir, "-o", mine).want(t, 2, "summary.md")
	run(t, "diff", a.dir, mine).want(t, 2, "is not an audit folder")
	out := t.TempDir()
	for range 2 {
		run(t, "diff", a.dir, a.dir, "-o", out).want(t, 0, "Verdict: same")
	}
}

func TestReplacedAuditLeavesNoComparisonBehind(t *testing.T) {
	root := writeFiles(t, blog{}.files())
	a := audit(t, root, "--origin", blogOrigin)
	again := []string{"audit", root, "--origin", blogOrigin, "-o", a.dir, "--force"}
	run(t, append(again, "--baseline", a.dir)...).want(t, 0, "Verdict: same", "comparison.html")
	if !exists(a.dir, "comparison.html") || !exists(a.dir, "diff.json") {
		t.Fatal("an audit that replaces its own baseline has no comparison")
	}
	if run(t, again...).want(t, 0); exists(a.dir, "comparison.html") || exists(a.dir, "diff.json") {
		t.Error("the old comparison is still there")
	}
}

func TestDemoComparesItsFixes(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "demo")
	c := readComparison(t, run(t, "demo", "-o", dir).want(t, 0, "comparison.html"), filepath.Join(dir, "with-fixes")).is(t, diff.Better)
	if promised := readAudit(t, dir).WithAllFixes.Score; exists(dir, "diff.json") || c.Measures[0].After.Value != float64(*promised) {
		t.Errorf("the fixes promise %d and give %v", *promised, c.Measures[0].After.Value)
	}
}

func TestHistoryChartsEveryAudit(t *testing.T) {
	dir := t.TempDir()
	first, second := filepath.Join(dir, "blog", "a #1"), filepath.Join(dir, "blog", "b")
	run(t, "history", dir).want(t, 2, "no finished audit")
	run(t, "audit", writeFiles(t, blog{}.files()), "--origin", blogOrigin, "-o", first).want(t, 0)
	run(t, "audit", writeFiles(t, blog{author: `"NAME"`}.files()), "--origin", blogOrigin, "-o", second, "--baseline", first).want(t, 0)
	run(t, "demo", "-o", filepath.Join(dir, "shop")).want(t, 0)
	writeFile(t, filepath.Join(dir, "torn", "result.json"), []byte(`{"format": 1, "sco`))
	run(t, "history", dir).want(t, 0, "kilnnotes.example: 2 audits", "harrowlane.example: 1 audit", "worse", "what-if", "damaged")
	page := string(readFile(t, dir, "history.html"))
	for _, want := range []string{`href="blog/a%20%231/report.html"`, `<polyline points="0.0,`, `<circle class="poor"`} {
		if !strings.Contains(page, want) {
			t.Errorf("history.html lacks %s", want)
		}
	}
}
