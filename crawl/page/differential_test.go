package page

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"kgaudit/crawl/testenv"
)

const testURL = "https://example.com/shop/page.html"

// replay gives a DOM to the same reader that Scan gives its tokens to, so that
// the two differ only in how the HTML was parsed.
func replay(r *reader, node *html.Node) {
	if node.Type == html.TextNode {
		r.text([]byte(node.Data), false)
	}
	if node.Type != html.ElementNode {
		return
	}
	var attrs attributes
	for _, a := range node.Attr {
		if a.Namespace == "" {
			attrs.set([]byte(a.Key), []byte(strings.ReplaceAll(a.Val, "&", "&amp;")))
		}
	}
	e := elements().named([]byte(strings.ToLower(node.Data)))
	if e.atom == atom.Html || e.atom == atom.Head || e.atom == atom.Body {
		r.root(e, &attrs)
	} else {
		r.open(e, &attrs, node.Namespace != "")
		defer r.close(e)
	}
	if e.is(rawText) && e.is(unseen) && node.Namespace == "" {
		return
	}
	for child := range node.ChildNodes() {
		replay(r, child)
	}
	if e.atom == atom.A {
		r.endLink()
	}
}

func inPage(_ int, s *goquery.Selection) bool { return s.ParentsFiltered("template").Length() == 0 }

// domBlocksAndLinks uses only selectors and the full URL parser.
func domBlocksAndLinks(doc *goquery.Document) (blocks, links []string) {
	for _, script := range doc.Find("script[type]").FilterFunction(inPage).EachIter() {
		mediaType, _, _ := strings.Cut(script.AttrOr("type", ""), ";")
		if strings.EqualFold(strings.TrimSpace(mediaType), "application/ld+json") {
			blocks = append(blocks, script.Text())
		}
	}
	base, ok := parseURL(testURL, doc.Find("base[href]").FilterFunction(inPage).AttrOr("href", ""))
	if !ok {
		base = testURL
	}
	doc.Find("template").Remove()
	for _, anchor := range doc.Find("a[href], area[href]").EachIter() {
		if url := slowResolve(base, anchor.AttrOr("href", "")); url != "" {
			links = append(links, url)
		}
	}
	slices.Sort(links)
	return blocks, slices.Compact(links)
}

var resolved = map[[2]string]string{}

// slowResolve remembers the full parser's answers, since menus repeat.
func slowResolve(base, ref string) string {
	url, known := resolved[[2]string{base, ref}]
	if !known {
		url, _ = parseURL(base, ref)
		resolved[[2]string{base, ref}] = url
	}
	return url
}

// differenceFromDOM describes the first way in which Scan and the DOM disagree.
func differenceFromDOM(source []byte) string {
	source = bytes.ToValidUTF8(bytes.TrimPrefix(source, []byte("\uFEFF")), []byte("?"))
	doc, err := goquery.NewDocumentFromReader(bytes.NewReader(source))
	if err != nil {
		return err.Error()
	}
	got := Scan(testURL, map[string][]string{"Content-Type": {"text/html; charset=utf-8"}}, bytes.Clone(source))

	var r reader
	r.reset(testURL, nil, true)
	replay(&r, doc.Find("html").Get(0))
	r.itemTags = nil
	want := r.finish()
	wantBlocks, wantLinks := domBlocksAndLinks(doc)

	var gotBlocks []string
	for _, block := range got.Blocks {
		if block.Syntax == JSONLD {
			// A block is kept as written, while a DOM has only line feeds.
			gotBlocks = append(gotBlocks, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(block.Text))
		}
	}
	title := collapse(doc.Find("title").Not("svg title").First().Text())
	return firstDifference("block", gotBlocks, wantBlocks) +
		firstDifference("link", slices.Sorted(slices.Values(got.Links)), wantLinks) +
		firstDifference("passage", got.Passages, want.Passages) +
		firstDifference("title, canonical or language", []string{got.Title, got.Canonical, got.Language}, []string{title, want.Canonical, want.Language})
}

func firstDifference[T any](what string, got, want []T) string {
	for i := range max(len(got), len(want)) {
		if i >= len(got) || i >= len(want) || !reflect.DeepEqual(got[i], want[i]) {
			return fmt.Sprintf("%s %d:\n scan %.200v\n DOM  %.200v\n", what, i, got[i:min(i+1, len(got))], want[i:min(i+1, len(want))])
		}
	}
	return ""
}

func htmlFiles(t testing.TB, folder string) (paths []string) {
	t.Helper()
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasSuffix(path, ".html") {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("no pages in %s: %v", folder, err)
	}
	return paths
}

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func compareFolder(t *testing.T, folder string) {
	t.Helper()
	paths := htmlFiles(t, folder)
	for _, path := range paths {
		if difference := differenceFromDOM(readFile(t, path)); difference != "" {
			t.Errorf("%s: %s", path, difference)
		}
	}
	t.Logf("compared %d pages", len(paths))
}

func TestScanEqualsDOM(t *testing.T) {
	t.Run("cases", func(t *testing.T) { compareFolder(t, testenv.Case("")) })
	for _, site := range testenv.Sites {
		t.Run(site.Name, func(t *testing.T) { compareFolder(t, site.Folder(t)) })
	}
	for _, name := range []string{"extruct-samples", "json-ld-api"} {
		t.Run(name, func(t *testing.T) { compareFolder(t, testenv.Unpacked(t, "conformance/"+name+".tar.zst")) })
	}
	t.Run("schema.org examples", func(t *testing.T) {
		folder := testenv.Unpacked(t, "conformance/schemaorg-30.0.tar.zst")
		examples := string(readFile(t, filepath.Join(folder, "schemaorg-all-examples.txt")))
		sections := lazyRegexp(`(?m)^(?:TYPES|PRE-MARKUP|MICRODATA|RDFA|JSON):.*$`)().Split(examples, -1)
		for _, section := range sections {
			if difference := differenceFromDOM([]byte("<!doctype html>" + section)); difference != "" {
				t.Errorf("%.100s: %s", section, difference)
			}
		}
		t.Logf("compared %d sections", len(sections))
	})
}

func BenchmarkScan(b *testing.B) {
	for _, site := range testenv.Sites {
		b.Run(site.Name, func(b *testing.B) {
			var pages [][]byte
			for _, path := range htmlFiles(b, site.Folder(b)) {
				pages = append(pages, readFile(b, path))
			}
			b.ReportAllocs()
			for b.Loop() {
				for _, body := range pages {
					Scan(site.Origin+"/section/page/", nil, body)
				}
			}
			b.ReportMetric(b.Elapsed().Seconds()*1e3/float64(b.N*len(pages)), "ms/page")
		})
	}
}
