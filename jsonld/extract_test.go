package jsonld

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"kgaudit/crawl/page"
	"kgaudit/crawl/testenv"
	"kgaudit/jsonld/rdf"
)

const home = testenv.CaseOrigin + "/"

func pageOf(url string, scripts ...string) *page.Page {
	p := &page.Page{URL: url, Base: url}
	for _, text := range scripts {
		p.Blocks = append(p.Blocks, page.Block{Syntax: page.JSONLD, Text: text, Line: 10, Column: 5})
	}
	return p
}

func extractOne(text string) (*Dataset, Block) {
	d := Extract([]*page.Page{pageOf(home, text)})
	return d, d.Documents[0].Blocks[0]
}

func thing(members string) string { return `{"@context": "https://schema.org", ` + members + `}` }

func spelt(d *Dataset, block Block) (statements []rdf.Statement) {
	for _, q := range block.Quads {
		statements = append(statements, d.Terms.Statement(q))
	}
	return statements
}

func TestBlocks(t *testing.T) {
	for _, test := range []struct{ text, verdict, property, want string }{
		{thing(`"name": "a,] // b <!-- c &quot;"`), "valid", "name", `a,] // b`},
		{thing(`"name": "cut \ud83d"`), "valid", "name", "cut \ufffd"},
		{thing(`"price": [19.99, 4.5, 20, 5012345678900, 8.7]`), "valid", "price", "19.99|4.5|20|5012345678900|8.7"},
		{thing(`"name": ["z", "a", "z", "m"]`), "valid", "name", "z|a|m"},
		{thing(`"url": "/café", "sameAs": "@handle"`), "valid", "url", home + "café"},
		{thing(`"sameAs": ["@handle", "https://example.org/"]`), "valid", "sameAs", "https://example.org/"},
		{thing(`"sameAs": ["@handle", ""]`), "valid empty-url", "sameAs", home},
		{thing(`"url": "", "logo": " ", "name": ""`), "valid empty-url empty-url", "logo", home},
		{thing(`"author": {"@id": ""}`), "valid empty-id", "author", home},
		{thing(`"availability": {"@id": "https://www.schema.org/InStock"}`), "valid", "availability", rdf.Schema + "InStock"},
		{thing(`"author": {"@context": "http://schema.org/", "name": "Ann"}`), "valid", "name", "Ann"},
		{thing(`"author": {"@context": {"name": "https://example.org/n"}, "name": "Bo", "spouse": ` + thing(`"name": "Ann"`) + `}`), "valid", "name", "Ann"},
		{`{"@context": ["https://schema.org", {"@base": "https://example.org/a/"}], "author": {"@id": "é"}}`, "valid", "author", "https://example.org/a/é"},
		{`{"@context": ["https://schema.org", "https://example.org/c"], "name": "Ann"}`, "valid unknown-context", "name", "Ann"},
		{`{"@context": "https://example.org/c", "@type": "Person", "name": "Ann"}`, "valid unknown-context", "name", ""},
		{`{"@context": ["https://schema.org", {"@vocab": "https://example.org/"}], "name": "Ann"}`, "valid", "name", "Ann"},
		{`{"@context": "schema.org", "name": "Ann"}`, "valid context-spelling", "name", "Ann"},
		{`{"@graph": [` + thing(`"name": "Ann"`) + `]}`, "valid", "name", "Ann"},
		{`[]`, "valid", "name", ""},
		{`[` + thing(`"name": "Ann"`) + `, {"@type": "Person", "name": "Bo"}]`, "valid missing-context", "name", "Ann"},
		{`{"@type": "Person", "name": "Ann"}`, "invalid missing-context", "name", ""},
		{`{"context": "https://schema.org", "type": "Person"}`, "invalid missing-context", "name", ""},
		{`null`, "invalid not-json-ld", "name", ""},
		{`{"@context": {"a": {"@container": 1, "@id": "x:a"}}}`, "invalid not-json-ld", "name", ""},
		{"<!-- by a plugin -->" + thing(`/* who */ "name": "Ann" // her`+"\n"), "recovered wrapper", "name", "Ann"},
		{"\ufeff" + thing("\u00a0\"name\": \"Ann\tLee\""), "recovered control-character", "name", "Ann Lee"},
		{thing(`"name": "Ann\'s C:\data"`), "recovered bad-escape", "name", `Ann's C:\data`},
		{thing(`"name": [, "a",, "b",],`), "recovered trailing-comma", "name", "a|b"},
		{thing(`"url": "/a"` + "\n" + `"name": "Ann"`), "recovered missing-comma", "name", "Ann"},
		{thing(`"name": "Ann"`) + "}", "recovered several-values", "name", "Ann"},
		{thing(`"name": ["a"], "n\u0061me": "b", "name": "b",`), "recovered trailing-comma duplicate-key", "name", "a|b"},
		{thing(`"author": {"@id": "x:a", "@id": "x:b"}`), "recovered duplicate-key", "author", "x:b"},
		{strings.ReplaceAll(thing(`"url": "x:a?b&region=1"`), `"`, "&#34;"), "recovered escaped-quotes", "url", "x:a?b&region=1"},
		{thing(`"name": "A 12" pizza"`), "invalid unparsable", "name", ""},
		{thing(`"name": ["The "best" one"]`), "invalid unparsable", "name", ""},
		{thing(`"name": "Ann", "price": ,`), "invalid unparsable", "name", ""},
		{thing(`"name": "Ann"`) + `{"name": "B`, "invalid unparsable", "name", ""},
		{"<!-- -->", "invalid empty-block", "name", ""},
		{strings.Repeat("[", 1_000_000), "invalid over-limit", "name", ""},
		{thing(strings.Repeat(`"about": {`, MaxDepth-1) + `"name": "Ann"` + strings.Repeat("}", MaxDepth-1)), "valid", "name", "Ann"},
		{thing(strings.Repeat(`"about": {`, MaxDepth) + strings.Repeat("}", MaxDepth)), "invalid over-limit", "name", ""},
	} {
		d, block := extractOne(test.text)
		if got := strings.Join(values(d, test.property), "|"); verdict(block) != test.verdict || got != test.want {
			t.Errorf("%.200s\nis %s with %s %q, want %s with %q", test.text, verdict(block), test.property, got, test.verdict, test.want)
		}
		checkBlock(t, test.text)
	}
}

func TestStatementLimitIsHigherForFiles(t *testing.T) {
	text := thing(`"name": [` + strings.Repeat(`1,`, maxStatements) + `1]`)
	d := Extract([]*page.Page{pageOf(home, text), filePage("a.jsonld", page.JSONLD, text)})
	if inPage, inFile := verdict(d.Documents[0].Blocks[0]), verdict(d.Documents[1].Blocks[0]); inPage != "invalid over-limit" || inFile != "valid" {
		t.Errorf("in a page it is %s, in a file %s", inPage, inFile)
	}
}

func TestProblemsArePlacedInThePage(t *testing.T) {
	_, block := extractOne("//<![CDATA[\n{\"@context\": \"https://schema.org\",\n \"name\": \"é\", \"name\": \"b\",\n  \"url\": \"\", \"url\": \"\"}")
	var got []string
	for _, p := range block.Problems {
		got = append(got, fmt.Sprintf("%s %d:%d %s ×%d", p.Kind, p.Line, p.Column, p.Property, p.Count))
	}
	want := []string{"wrapper 10:5  ×1", "duplicate-key 12:15 name ×2", "empty-url 13:3 url ×1"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLocate(t *testing.T) {
	d, _ := extractOne("{\"@context\": \"https://schema.org\", \"name\": \"Jug\",\n\"brand\": {\"name\": \"Caf\\u00e9\",\n\"@id\": \"\\/#org\"}}")
	for want, needles := range map[string][]string{
		"10:5": {"absent"}, "10:40": {"name"}, "11:11": {"brand", "name"}, "11:19": {"Café"}, "12:11": {home + "#org"},
	} {
		line, column, excerpt := d.Documents[0].Locate(0, needles...)
		if got := fmt.Sprint(line, ":", column); got != want || excerpt == "" {
			t.Errorf("%q is at %s in %q, want %s", needles, got, excerpt, want)
		}
	}
}

func TestDisplay(t *testing.T) {
	for text, want := range map[string]string{
		"a < b and c > d":                        "a < b and c > d",
		"if a <b and c> d":                       "if a <b and c> d",
		"List<T> by <ann@example.com>":           "List<T> by <ann@example.com>",
		"/?a=1&region=2&copy=3&notes;":           "/?a=1&region=2&copy=3&notes;",
		"&lt;p&gt;One&lt;/p&gt;&lt;p&gt;two":     "One two",
		`<a href="/x">Sa</a>lt<br/>&amp; smoke`:  "Salt & smoke",
		"<style>p{color:red}</style>Red<!--x-->": "Red",
		"Cod &amp;amp; chips":                    "Cod &amp; chips",
		" a\n\tb\u00a0c\x03d\x1b ":               "a b cd",
		"名古屋　めし":                                 "名古屋 めし",
	} {
		if got := Display(text); got != want {
			t.Errorf("Display(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestBlankNodesBelongToTheirPage(t *testing.T) {
	named, anonymous := thing(`"@id": "_:a b", "name": "Ann"`), thing(`"name": "Bo"`)
	d := Extract([]*page.Page{pageOf(home, named, named, anonymous, anonymous), pageOf(home+"b", named, anonymous)})
	var roots []rdf.ID
	for _, document := range d.Documents {
		for _, block := range document.Blocks {
			roots = append(roots, block.Roots...)
		}
	}
	if roots[0] != roots[1] || len(distinct(slices.Clone(roots))) != 5 {
		t.Errorf("roots are %v, want only the first two alike", roots)
	}
	alone := Extract([]*page.Page{d.Documents[1].Page})
	if !reflect.DeepEqual(spelt(alone, alone.Documents[0].Blocks[1]), spelt(d, d.Documents[1].Blocks[1])) {
		t.Error("a page's labels depend on other pages")
	}
}

func TestRepeatedBlocksResolveAgainstEachPage(t *testing.T) {
	for _, text := range []string{thing(`"url": "x"`), `{"@context": ["https://schema.org", {"@base": "./"}], "url": "x"}`} {
		got := values(Extract([]*page.Page{pageOf(home+"a/", text), pageOf(home+"b/", text)}), "url")
		if !slices.Equal(got, []string{home + "a/x", home + "b/x"}) {
			t.Errorf("%s gives %v", text, got)
		}
	}
}

func TestContextsAreNeverLoaded(t *testing.T) {
	const context = `{"@context": {"@vocab": "http://schema.org/"}}`
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a context was fetched") }))
	defer server.Close()
	path := filepath.Join(t.TempDir(), "context.jsonld")
	if err := os.WriteFile(path, []byte(context), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, address := range []string{jsonString(server.URL), jsonString(path), jsonString("file://" + path)} {
		for _, local := range []string{address, `{"@import": ` + address + `}`} {
			if _, block := extractOne(`{"@context": ` + local + `, "name": "Ann"}`); verdict(block) != "valid unknown-context" || len(block.Quads) > 0 {
				t.Errorf("%s is %s with %d statements", local, verdict(block), len(block.Quads))
			}
		}
	}
}

func product(i int) string {
	return fmt.Sprintf(`"@id": "https://example.com/p/%d", "@type": "Product", "name": "Jug %[1]d", "description": "A jug of size %[1]d, thrown by hand.",`+
		` "url": "/p/%[1]d", "isRelatedTo": {"@id": "https://example.com/p/%d"}, "offers": {"@type": "Offer", "price": %[1]d.5, "priceCurrency": "EUR"}`, i, i/2)
}

func catalogue(size int) string {
	nodes := make([]string, size)
	for i := range nodes {
		nodes[i] = "{" + product(i) + "}"
	}
	return thing(`"@graph": [` + strings.Join(nodes, ",\n") + `]`)
}

func shop(size int) []*page.Page {
	pages := make([]*page.Page, size)
	for i := range pages {
		pages[i] = pageOf(fmt.Sprint(home, "p/", i), thing(product(i)), thing(`"@id": "#org", "name": "Kiln Lane", "address": {"postalCode": "1"}`))
	}
	return pages
}

func TestIDsDoNotDependOnConcurrency(t *testing.T) {
	pages := append(shop(batchSize), filePage("a.jsonld", page.JSONLD, catalogue(2500)))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := Extract(pages)
	runtime.GOMAXPROCS(8)
	many := Extract(pages)
	if !reflect.DeepEqual(one.Documents, many.Documents) || exported(t, one, "nquads") != exported(t, many, "nquads") {
		t.Error("one core and eight give different datasets")
	}
}

func TestLargeFilesReadAsSmallOnesDo(t *testing.T) {
	const size = 2500
	text := strings.Replace(catalogue(size), `"/p/2400"`, `""`, 1)
	if len(splitGraph(text)) < 3 {
		t.Fatal("the file is too small to be split")
	}
	d := Extract([]*page.Page{filePage("a.jsonld", page.JSONLD, text)})
	block := d.Documents[0].Blocks[0]
	if len(block.Roots) != size || len(distinct(values(d, "offers"))) != size || len(block.Quads) != 9*size {
		t.Errorf("got %d roots and %d statements", len(block.Roots), len(block.Quads))
	}
	if verdict(block) != "valid empty-url" || block.Problems[0].Line != 2401 {
		t.Errorf("problems are %+v", block.Problems)
	}
	lines := exported(t, d, "nquads")
	for _, test := range []struct {
		syntax        page.Syntax
		text, verdict string
		quads, line   int
	}{
		{page.JSONLD, strings.Replace(text, `""`, `"/x",`, 1), "recovered trailing-comma", 9 * size, 2401},
		{page.JSONLD, strings.Replace(text, `"url": ""`, `"about": {"@id": 1}`, 1), "invalid not-json-ld", 0, 2401},
		{page.NQuads, lines, "valid", 9 * size, 0},
		{page.NQuads, lines + "<x:a> <x:b> .", "invalid unparsable", 0, 9*size + 1},
	} {
		block := Extract([]*page.Page{filePage("a", test.syntax, test.text)}).Documents[0].Blocks[0]
		if verdict(block) != test.verdict || len(block.Quads) != test.quads || test.line > 0 && block.Problems[0].Line != test.line {
			t.Errorf("want %s at line %d, got %d statements and %+v", test.verdict, test.line, len(block.Quads), block.Problems)
		}
	}
}

func benchmarkExtract(b *testing.B, pages []*page.Page) {
	b.ReportAllocs()
	for b.Loop() {
		Extract(pages)
	}
}

func BenchmarkExtract(b *testing.B) {
	for _, site := range testenv.Sites {
		b.Run(site.Name, func(b *testing.B) { benchmarkExtract(b, scanFolder(b, site.Folder(b), site.Origin)) })
	}
	for _, size := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint("pages-", size), func(b *testing.B) { benchmarkExtract(b, shop(size)) })
		b.Run(fmt.Sprint("file-", size), func(b *testing.B) {
			benchmarkExtract(b, []*page.Page{filePage("a.jsonld", page.JSONLD, catalogue(size))})
		})
	}
}

func TestABlockFarOverTheLimitIsNotExpanded(t *testing.T) {
	// Expansion would fail on the id, and report that instead.
	text := thing(`"@id": false, "name": [` + strings.Repeat(`1,`, 3*maxStatements) + `1]`)
	if got := verdict(Extract([]*page.Page{pageOf(home, text)}).Documents[0].Blocks[0]); got != "invalid over-limit" {
		t.Errorf("it is %s", got)
	}
}

func TestARenderedBlockHasNoLine(t *testing.T) {
	p := pageOf(home, thing(`"name": "Oar"`))
	p.Blocks[0].Rendered = true
	if line, _, excerpt := (Document{Page: p}).Locate(0, "name"); line != 0 || !strings.Contains(excerpt, "Oar") {
		t.Errorf("line %d, excerpt %q", line, excerpt)
	}
}
