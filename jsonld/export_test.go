package jsonld

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"kgaudit/crawl/page"
	"kgaudit/crawl/testenv"
	"kgaudit/jsonld/rdf"
)

func exported(t testing.TB, d *Dataset, format string) string {
	t.Helper()
	var text strings.Builder
	if err := Export(&text, d, format); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// checkRoundTrips reads every export back, and expects the dataset's own statements.
func checkRoundTrips(t *testing.T, d *Dataset) {
	t.Helper()
	var triples []rdf.Statement
	for _, document := range d.Documents {
		for _, block := range document.Blocks {
			block.Status = Valid
			triples = append(triples, outcomeOf(d, []Block{block}, false).statements...)
		}
	}
	withoutGraphs := func(statements []rdf.Statement) string {
		for i := range statements {
			statements[i].Graph = rdf.Term{}
		}
		return fingerprint(statements)
	}
	want := withoutGraphs(triples)
	withGraphs := map[string]string{}
	for format, syntax := range map[string]page.Syntax{"nquads": page.NQuads, "ntriples": page.Turtle, "turtle": page.Turtle, "jsonld": page.JSONLD} {
		text := exported(t, d, format)
		back := Extract([]*page.Page{filePage("back", syntax, text)})
		block := back.Documents[0].Blocks[0]
		withGraphs[format] = fingerprint(spelt(back, block))
		if block.Status != Valid || withoutGraphs(spelt(back, block)) != want {
			t.Fatalf("%s does not read back: %+v\n%.2000s", format, block.Problems, text)
		}
	}
	if withGraphs["nquads"] != withGraphs["jsonld"] {
		t.Fatal("nquads and jsonld have different graphs")
	}
}

func TestExport(t *testing.T) {
	p := pageOf(home+"a|b", thing(`"@id": "x:a", "name": "A \"b\"\n\u0003", "image": "/my jug.png", "datePublished": "2020",`+
		`"rdf:type": "text", "text": [{"@value": "c", "@language": "en_US"}, {"@value": "d", "@language": "fr"}]`),
		thing(`"@id": "x:a", "name": "mended",`), thing(`"@id": "x:a", "name": "late"`), thing(`"@id": "x:a", "datePublished": "2020"`))
	p.Blocks[2].Rendered = true
	d := Extract([]*page.Page{p})
	want := `<x:a> <http://schema.org/datePublished> "2020"^^<http://schema.org/Date> <https://example.com/a%7Cb> .
<x:a> <http://schema.org/name> "A \"b\"\n\u0003" <https://example.com/a%7Cb> .
<x:a> <http://schema.org/text> "d"@fr <https://example.com/a%7Cb> .
<x:a> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> "text" <https://example.com/a%7Cb> .
<x:a> <http://schema.org/name> "mended" <https://example.com/a%7Cb#kgaudit-recovered> .
<x:a> <http://schema.org/name> "late" <https://example.com/a%7Cb#kgaudit-rendered> .
`
	if got := exported(t, d, "nquads"); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	checkRoundTrips(t, d)
	checkRoundTrips(t, Extract(nil))
	if err := Export(io.Discard, d, "xml"); err == nil {
		t.Error("an unknown format was accepted")
	}
}

func TestAGraphFileKeepsItsGraphs(t *testing.T) {
	const text = "<x:a> <x:b> <x:c> .\n<x:a> <x:b> <x:c> <x:g> .\n"
	d := Extract([]*page.Page{filePage("a.nq", page.NQuads, text)})
	if got := exported(t, d, "nquads"); got != text {
		t.Errorf("got\n%s", got)
	}
	checkRoundTrips(t, d)
}

func TestExportOfARealSiteAgreesWithJSONGold(t *testing.T) {
	site := testenv.Sites[0]
	d := Extract(scanFolder(t, site.Folder(t), site.Origin)[:60])
	checkRoundTrips(t, d)
	options := standard.options
	ours, err := parseNQuads(exported(t, d, "nquads"))
	if theirs := plainJSONGold(exported(t, d, "jsonld"), &options); err != nil || fingerprint(theirs.statements) != fingerprint(ours) {
		t.Errorf("json-gold reads %d statements, and we wrote %d: %v %s", len(theirs.statements), len(ours), err, theirs.failure)
	}
}

func TestWithEqualsPasting(t *testing.T) {
	html := func(scripts ...string) *page.Page {
		body := `<p itemscope itemtype="https://schema.org/Person"><b itemprop="name">Ann</b></p>`
		for _, text := range scripts {
			body += `<script type="application/ld+json">` + text + `</script>`
		}
		return page.Scan(home, nil, []byte(body))
	}
	kept, broken, mended := thing(`"@id": "_:k", "name": "Kept"`), thing(`"name": "B",`), thing(`"name": "B"`)
	added := thing(`"@id": "#new", "about": [{"@id": "_:k"}, {"name": "C"}]`)
	other := pageOf(home+"other", kept)
	d := Extract([]*page.Page{html(kept, broken), other})
	before, terms := exported(t, d, "nquads"), d.Terms.Len()
	patched, err := d.With([]Patch{{home, -1, added}, {home, 1, mended}})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := exported(t, patched, "nquads"), exported(t, Extract([]*page.Page{html(kept, mended, added), other}), "nquads"); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if exported(t, d, "nquads") != before || d.Terms.Len() != terms || d.Documents[0].Page.Blocks[1].Text != broken {
		t.Error("the original changed")
	}
	again, err := patched.With([]Patch{{"", -1, thing(`"author": {"@id": "/#new"}`)}})
	if err != nil || len(again.Documents) != 3 || again.Documents[2].Blocks[0].Quads[0].Object != patched.Terms.Lookup(rdf.NewIRI(home+"#new")) {
		t.Errorf("a document of its own does not refer to the site: %v", err)
	}
	for _, patches := range [][]Patch{{{home + "none", -1, added}}, {{home, 2, added}}, {{home, -2, added}}, {{home, 0, added}, {home, 0, added}}} {
		if _, err := d.With(patches); err == nil {
			t.Errorf("%v was accepted", patches)
		}
	}
}

func TestReadFile(t *testing.T) {
	const triple = "<x:a> <https://schema.org/name> \"Zoë\" .\r\n"
	var packed, wide bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write([]byte(triple))
	packer.Close()
	for _, unit := range utf16.Encode([]rune("\ufeff" + triple)) {
		wide.Write([]byte{byte(unit), byte(unit >> 8)})
	}
	folder := t.TempDir()
	read := func(name, content string) (*page.Page, error) {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return ReadFile(filepath.Join(folder, name))
	}
	for name, content := range map[string]string{
		"my graph.JSONLD": "\ufeff" + thing(`"@id": "#a", "name": "Zoë"`), "a.nt": triple, "a.NQ.gz": packed.String(), "wide.ttl": wide.String(),
	} {
		p, err := read(name, content)
		if err != nil {
			t.Fatal(err)
		}
		d := Extract([]*page.Page{p})
		if block := d.Documents[0].Blocks[0]; block.Status != Valid || len(block.Roots) != 1 || !reflect.DeepEqual(values(d, "name"), []string{"Zoë"}) {
			t.Errorf("%s gives %+v", name, block)
		}
		if strings.Contains(p.URL+exported(t, d, "nquads"), filepath.Base(filepath.Dir(folder))) {
			t.Errorf("%s leaks its folder", name)
		}
	}
	lines, err := read("lines.json", thing(`"name": "Ann"`)+"\r\n\r\n"+thing(`"name": "Bo"`)+"\r\n")
	if err != nil {
		t.Fatal(err)
	}
	if d := Extract([]*page.Page{lines}); d.Documents[0].Blocks[0].Status != Valid || !reflect.DeepEqual(values(d, "name"), []string{"Ann", "Bo"}) {
		t.Errorf("JSON Lines give %+v", d.Documents[0].Blocks[0])
	}
	for name, content := range map[string]string{
		"a.rdf": triple, "empty.nq": "\n", "plain.nt.gz": triple, "latin.nt": "\"Zo\xeb\"", "cut.nt.gz": packed.String()[:20],
		"list.json": "[]", "object.json": "{}", "graph.jsonld": `{"@context": "https://schema.org", "@graph": []}`, "prefixes.ttl": "@prefix s: <https://schema.org/> .",
	} {
		if _, err := read(name, content); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s gives the error %v", name, err)
		}
	}
}
