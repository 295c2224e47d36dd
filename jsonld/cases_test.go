package jsonld

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kgaudit/crawl/page"
	"kgaudit/crawl/testenv"
	"kgaudit/jsonld/rdf"
)

func scanFolder(t testing.TB, folder, origin string) (pages []*page.Page) {
	t.Helper()
	files := os.DirFS(folder)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(name) != ".html" {
			return err
		}
		body, err := fs.ReadFile(files, name)
		pages = append(pages, page.Scan(origin+"/"+strings.TrimSuffix(name, "index.html"), nil, body))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

func extractCase(t testing.TB, name string) *Dataset {
	return Extract(scanFolder(t, testenv.Case(name), testenv.CaseOrigin))
}

// values returns the objects of a schema.org property, as a reader sees them.
func values(d *Dataset, property string) (found []string) {
	for _, document := range d.Documents {
		for _, block := range document.Blocks {
			for _, q := range block.Quads {
				if d.Terms.Term(q.Predicate).Value == rdf.Schema+property {
					found = append(found, DisplayTerm(d.Terms.Term(q.Object)))
				}
			}
		}
	}
	return found
}

// verdict spells a block's status and the kinds of its problems.
func verdict(block Block) string {
	words := []string{[]string{"valid", "recovered", "invalid"}[block.Status]}
	for _, problem := range block.Problems {
		words = append(words, string(problem.Kind))
	}
	return strings.Join(words, " ")
}

func TestCases(t *testing.T) {
	const site = testenv.CaseOrigin
	for _, test := range []struct {
		name, verdicts string
		values         map[string]string
	}{
		{"comment-cdata-wrapper", "recovered wrapper, recovered wrapper, recovered wrapper",
			map[string]string{"name": "Kiln Lane Pottery|Ash Glaze Jug|Salt Glaze Bowl", "brand": site + "/#org|" + site + "/#org"}},
		{"raw-control-characters", "recovered control-character", map[string]string{"description": "Sleeps four. Poles included."}},
		{"trailing-comma", "recovered trailing-comma", map[string]string{"knowsAbout": "Splicing|Rigging"}},
		{"several-values-in-one-script", "recovered several-values, recovered several-values, recovered several-values, valid",
			map[string]string{"name": "Border Spade|Border Fork|Leaf Rake|Draw Hoe|Copper Trowel|Soil Sieve|Beech Dibber"}},
		{"html-entities", "valid, valid escaped-twice, recovered escaped-quotes", map[string]string{
			"name": "Salt & Smoke|Cod &amp; Chips Box|Oak Smoked Kipper", "slogan": "The coast’s own", "url": site + "/?lang=en&region=north"}},
		{"type-attribute-spelling", "valid, valid, valid, valid, valid", nil},
		{"context-spellings", "valid, valid, valid context-spelling, valid, valid, valid, valid, valid",
			map[string]string{"name": "Tea 1|Tea 2|Tea 3|Tea 4|Tea 5|Tea 6|Tea 7|Tea 8"}},
		{"duplicate-keys", "recovered duplicate-key",
			map[string]string{"sameAs": "https://example.org/fen-cycle-hire|https://example.net/fen-cycle-hire"}},
		{"relative-id", "valid relative-id, valid relative-id, valid relative-id",
			map[string]string{"manufacturer": site + "/#org", "brand": site + "/blanket.html#org"}},
		{"broken-block-beside-good", "valid, invalid empty-block, invalid unparsable, invalid not-json-ld, valid",
			map[string]string{"name": "Elm Joinery|Elm Stool", "brand": site + "/#org"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			d := extractCase(t, test.name)
			var verdicts []string
			for _, document := range d.Documents {
				for _, block := range document.Blocks {
					verdicts = append(verdicts, verdict(block))
				}
			}
			if got := strings.Join(verdicts, ", "); got != test.verdicts {
				t.Errorf("blocks are %s, want %s", got, test.verdicts)
			}
			for property, want := range test.values {
				if got := strings.Join(values(d, property), "|"); got != want {
					t.Errorf("%s is %s, want %s", property, got, want)
				}
			}
		})
	}
}

func TestBaseHrefResolvesIDs(t *testing.T) {
	if extractCase(t, "base-href").Terms.Lookup(rdf.NewIRI(testenv.CaseOrigin+"/store/#shop")) == 0 {
		t.Error("the shop's id did not resolve against <base href>")
	}
}

func TestRealSites(t *testing.T) {
	// Scripts, and those that are not JSON, as Python's html.parser and json count them.
	want := map[string][2]int{
		"curtismethod": {405, 1}, "interpretive-governance": {91, 0}, "jekyllrb": {211, 0},
		"nagoya-bites": {944, 1}, "purecane": {954, 168}, "rmit-learninglab": {624, 0},
	}
	for _, site := range testenv.Sites {
		t.Run(site.Name, func(t *testing.T) {
			d := Extract(scanFolder(t, site.Folder(t), site.Origin))
			var got [2]int
			verdicts := map[string]int{}
			for _, document := range d.Documents {
				for i, block := range document.Blocks {
					verdicts[verdict(block)]++
					if document.Page.Blocks[i].Syntax != page.JSONLD {
						continue
					}
					got[0]++
					if block.Status != Valid {
						got[1]++
					}
					if block.Status != Invalid && (len(block.Roots) == 0 || !slices.ContainsFunc(block.Quads, func(q rdf.Quad) bool { return q.Subject == block.Roots[0] })) {
						t.Errorf("block %d of %s describes no root", i, document.Page.URL)
					}
				}
			}
			t.Log(verdicts)
			if got != want[site.Name] {
				t.Errorf("scripts and faulty ones: got %v, want %v", got, want[site.Name])
			}
		})
	}
}
