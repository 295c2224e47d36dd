package check

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"kgaudit/crawl/page"
	"kgaudit/crawl/snapshot"
	"kgaudit/explore"
	"kgaudit/jsonld/shacl"
	"kgaudit/metrics/shape"
)

const origin = "https://example.com"

// files maps a path to its HTML, in which ~ stands for the origin.
type files map[string]string

// ld writes a script of an object's members, which are given with single quotes.
func ld(members string) string {
	return `<script type="application/ld+json">{"@context":"https://schema.org",` + strings.ReplaceAll(members, "'", `"`) + "}</script>\n"
}

func script(text string) string { return `<script type="application/ld+json">` + text + "</script>\n" }

// prose is enough text of its own to make a content page.
func prose(subject string) string {
	return "<h1>" + subject + "</h1><p>" + strings.Repeat("Here is all that there is to know of "+subject+". ", 4) + "</p>"
}

func snapshotOf(origin string, site files) *snapshot.Snapshot {
	snap := &snapshot.Snapshot{Kind: snapshot.Folder, Origin: origin}
	for _, path := range slices.Sorted(maps.Keys(site)) {
		p := page.Scan(origin+path, nil, []byte(strings.ReplaceAll(site[path], "~", origin)))
		snap.Pages = append(snap.Pages, p)
		snap.Visits = append(snap.Visits, snapshot.Visit{URL: p.URL, Outcome: snapshot.Read, HTML: true, File: path[1:] + ".html"})
	}
	return snap
}

func runOn(snap *snapshot.Snapshot, options Options) ([]Finding, []Status, *Access) {
	site := explore.Open(snap)
	return Run(site, shape.Of(site.Graph), options)
}

func findingsOf(site files, options Options, check string) []Finding {
	findings, _, _ := runOn(snapshotOf(origin, site), options)
	return only(findings, check)
}

func only(findings []Finding, check string) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Check != check })
}

// shop has a fault in the publisher block of every page, and one in each of two templates.
func shop(products, posts int, random *rand.Rand) files {
	site := files{}
	add := func(path string, blocks ...string) {
		blocks = append(blocks, ld(`'@type':'Organization','@id':'_:x`+fmt.Sprint(random.IntN(99))+`','name':'Fen Tools','url':'~/','foundingDate':'last spring'`))
		random.Shuffle(len(blocks), func(i, j int) { blocks[i], blocks[j] = blocks[j], blocks[i] })
		markup := strings.ReplaceAll(strings.Join(blocks, ""), `","`, `",`+strings.Repeat("\n ", random.IntN(3))+`"`)
		site[path] = markup + prose(path)
	}
	add("/")
	for i := range products {
		add(fmt.Sprint("/products/", i), ld(fmt.Sprintf(`'@type':'Product','name':'Spade %d','offers':{'@type':'Offer','price':'£5'},`, i)))
	}
	for i := range posts {
		add(fmt.Sprint("/blog/post", i), ld(fmt.Sprintf(`'@type':'BlogPosting','headline':'Post %d','author':'Ann',`, i)))
	}
	return site
}

func TestFindingsFollowTemplates(t *testing.T) {
	site := shop(12, 5, rand.New(rand.NewPCG(1, 1)))
	var got []string
	for _, check := range []string{"invalid-json", "malformed-value"} {
		for _, f := range findingsOf(site, Options{}, check) {
			got = append(got, fmt.Sprint(f.Check, " ", f.Template, " ", f.Pages))
			if o := f.Examples[0]; len(f.Examples) != min(f.Count, maxExamples) || o.Block == nil || o.Line == 0 || o.Excerpt == "" || o.File == "" {
				t.Errorf("%s has the examples %+v", f.ID, f.Examples)
			}
		}
	}
	want := []string{"invalid-json /products/* 12", "invalid-json /blog/* 5", "malformed-value whole site 18", "malformed-value /products/* 12"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestIDsSurviveHarmlessChanges(t *testing.T) {
	var first []string
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 2))
		site := shop(1+random.IntN(15), 1+random.IntN(15), random)
		findings, _, _ := runOn(snapshotOf([]string{origin, "http://staging.example.net:8080"}[seed%2], site), Options{})
		var ids []string
		for _, f := range findings {
			if f.Category != ofStructure {
				ids = append(ids, f.ID)
			}
		}
		if slices.Sort(ids); first == nil {
			first = ids
		}
		if len(ids) < 6 || !slices.Equal(ids, first) || len(slices.Compact(slices.Clone(ids))) != len(ids) {
			t.Fatalf("seed %d gives the ids %v, and the first gave %v", seed, ids, first)
		}
	}
}

func TestIgnoring(t *testing.T) {
	site := shop(4, 3, rand.New(rand.NewPCG(1, 1)))
	blog := findingsOf(site, Options{}, "invalid-json")[1]
	for _, test := range []struct {
		ignore      Ignore
		check, want string
	}{
		{Ignore{ID: blog.ID}, "invalid-json", "4 3:agreed"},
		{Ignore{Check: "invalid-json"}, "invalid-json", "4:agreed 3:agreed"},
		{Ignore{Template: "/products/*"}, "invalid-json", "3 4:agreed"},
		{Ignore{ID: blog.ID, Template: "/products/*"}, "invalid-json", "4 3"},
		{Ignore{Check: "no-markup", Template: "/blog/*"}, "invalid-json", "4 3"},
		// Only the template's share of a site-wide finding is set aside.
		{Ignore{Template: "/blog/*"}, "malformed-value", "5 4 3:agreed"},
		{Ignore{Template: WholeSite}, "malformed-value", "4 8:agreed"},
	} {
		test.ignore.Reason = "agreed"
		findings, statuses, _ := runOn(snapshotOf(origin, site), Options{Ignore: []Ignore{test.ignore}})
		var got []string
		for _, f := range only(findings, test.check) {
			got = append(got, strings.TrimSuffix(fmt.Sprint(f.Pages, ":", f.Ignored), ":"))
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%+v: got %v, want %s", test.ignore, got, test.want)
		}
		if passed := statuses[0].Outcome == Passed; passed != (test.ignore.Check == "invalid-json") {
			t.Errorf("%+v: the status is %+v", test.ignore, statuses[0])
		}
	}
}

func TestIgnoreNamesACheck(t *testing.T) {
	for ignore, valid := range map[Ignore]bool{
		{Check: "dead-end"}: true, {ID: "dead-end:0a1b2c3d"}: true, {Template: "/a/*"}: true, {Check: "dead-ends"}: false, {ID: "0a1b2c3d"}: false,
	} {
		if err := ignore.Validate(); (err == nil) != valid {
			t.Errorf("%+v: %v", ignore, err)
		}
	}
}

func TestCustomRules(t *testing.T) {
	rules := `@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix s: <https://schema.org/> .
		<#Sku> sh:targetClass s:Product ; sh:property [ sh:path s:sku ; sh:minCount 1 ] .
		[] sh:targetClass s:Product ; sh:path s:color ; sh:in ("red") ; sh:severity sh:Info .`
	site := files{"/a": ld(`'@type':'Product','name':'Hoe','color':'blue'`), "/b": ld(`'@type':'Product','name':'Rake','sku':'R1'`)}
	var ids []string
	for _, base := range []string{"file:///ci/1/rules.ttl", "file:///ci/2/rules.ttl"} {
		shapes, err := shacl.Parse(rules, base)
		if err != nil {
			t.Fatal(err)
		}
		findings := findingsOf(site, Options{Shapes: shapes}, "custom-rule")
		if len(findings) != 2 || findings[0].Severity != Error || findings[1].Severity != Note || findings[0].Count != 1 ||
			findings[0].Examples[0].Page != origin+"/a" || !strings.Contains(findings[0].Message, "sku") || !strings.Contains(findings[1].Examples[0].Excerpt, "blue") {
			t.Fatalf("got %+v", findings)
		}
		ids = append(ids, findings[0].ID+findings[1].ID)
	}
	if ids[0] != ids[1] {
		t.Errorf("the ids depend on where the file is: %v", ids)
	}
}

func TestAccess(t *testing.T) {
	snap := snapshotOf(origin, files{"/": prose("Home"), "/guide": prose("Guide"), "/news": prose("News")})
	snap.Robots.Text = "User-agent: gptbot\nDisallow: /\nUser-agent: PerplexityBot\nDisallow: /news\nUser-agent: *\nContent-Signal: ai-train=no\nAllow: /\n"
	findings, _, access := runOn(snap, Options{})
	for token, want := range map[string]string{"GPTBot": "3 2 Disallow: /", "PerplexityBot": "1 4 Disallow: /news", "Bingbot": "0 7 Allow: /"} {
		c := access.Crawlers[slices.IndexFunc(access.Crawlers, func(c Crawler) bool { return c.Token == token })]
		if got := fmt.Sprint(c.Blocked, " ", c.Line, " ", c.Rule); got != want {
			t.Errorf("%s: got %s, want %s", token, got, want)
		}
	}
	blocked := only(findings, "crawler-blocked")
	if len(blocked) != 1 || blocked[0].Pages != 1 || blocked[0].Examples[0].Line != 4 || strings.Contains(blocked[0].Message, "GPTBot") || len(access.Signals) != 1 {
		t.Errorf("got %+v and the signals %q", blocked, access.Signals)
	}
}

func TestARefusedRobotsFileProvesNothing(t *testing.T) {
	snap := snapshotOf(origin, files{"/": prose("Home")})
	snap.Robots.Status = 403
	_, statuses, access := runOn(snap, Options{})
	if status := statuses[slices.IndexFunc(statuses, func(s Status) bool { return s.Check == "crawler-blocked" })]; status.Outcome != NotApplicable || access != nil {
		t.Errorf("got %+v and %+v", status, access)
	}
}

func TestAGraphFileGetsNoFindingAboutPages(t *testing.T) {
	file := &page.Page{URL: "file:///graph.ttl", Blocks: []page.Block{{Syntax: page.Turtle, Text: `@prefix s: <http://schema.org/> .
		<https://example.com/a> a s:Book ; s:name "Tides" ; s:author <https://example.com/ann> ; s:about <https://example.org/sea> .`}}}
	findings, statuses, access := runOn(&snapshot.Snapshot{Kind: snapshot.File, Pages: []*page.Page{file}}, Options{})
	if len(findings) != 1 || findings[0].Check != "unverified-ref" || findings[0].Count != 1 || findings[0].Examples[0].Line != 2 || access != nil {
		t.Errorf("got %+v and %+v", findings, access)
	}
	if status := statuses[slices.IndexFunc(statuses, func(s Status) bool { return s.Check == "no-markup" })]; status.Outcome != NotApplicable {
		t.Errorf("got %+v", status)
	}
}

func FuzzChecks(f *testing.F) {
	f.Add(`{"@context":"https://schema.org","@type":["Product","Person"],"@id":"#a","name":["a","b"],"offers":{"@id":"#a","price":""}},{`)
	f.Add(`<!-- {"@type":"Event","startDate":"2026-02-30","":{"@type":""},"@context":"http://schema.org"}`)
	f.Fuzz(func(t *testing.T, text string) {
		findings, _, _ := runOn(snapshotOf(origin, files{"/": script(text), "/a": script(text) + script(text) + prose("A")}), Options{})
		for _, finding := range findings {
			if finding.Message == "" || len(finding.Examples) == 0 || finding.Pages > 2 {
				t.Errorf("got %+v", finding)
			}
		}
	})
}
