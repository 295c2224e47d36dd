package jsonld

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"kgaudit/crawl/page"
	"kgaudit/crawl/testenv"
	_ "kgaudit/crawl/testenv/seeded"
)

// checkBlock holds any text to the promises that recovery makes.
func checkBlock(t *testing.T, text string) {
	t.Helper()
	checkTemplate(t, newTemplates(), page.Block{Syntax: page.JSONLD, Text: text})
	d, block := extractOne(text)
	if (block.Status == Recovered) != (block.Mended != "") || block.Status != Valid && len(block.Problems) == 0 ||
		block.Status == Invalid && len(block.Quads) > 0 {
		t.Fatalf("%q gives %+v", text, block)
	}
	for _, p := range block.Problems {
		if p.Message == "" || strings.Contains(p.Message, "%!") && !strings.Contains(text, "%") || p.Line < 10 || !utf8.ValidString(p.Excerpt) {
			t.Fatalf("%q has the problem %+v", text, p)
		}
	}
	repeatsKey := strings.Contains(verdict(block), string(DuplicateKey))
	if isJSON := json.Valid([]byte(text)); !isJSON && block.Status == Valid || isJSON && block.Status == Recovered && !repeatsKey {
		t.Fatalf("%q is %s", text, verdict(block))
	}
	if block.Status == Recovered {
		again, mended := extractOne(block.Mended)
		if !json.Valid([]byte(block.Mended)) || mended.Status != Valid || !slices.Equal(spelt(d, block), spelt(again, mended)) {
			t.Fatalf("%q is mended to %q, which is %s", text, block.Mended, verdict(mended))
		}
	}
}

func FuzzBlock(f *testing.F) {
	for _, name := range []string{"comment-cdata-wrapper", "raw-control-characters", "trailing-comma", "several-values-in-one-script",
		"html-entities", "context-spellings", "duplicate-keys", "graph-and-references", "broken-block-beside-good"} {
		for _, document := range extractCase(f, name).Documents {
			for _, block := range document.Page.Blocks {
				f.Add(block.Text)
			}
		}
	}
	f.Add(thing(`"@id": "_:a", "a": {"@list": [1.5, true]}, "@reverse": {"b": {"@id": ""}}, "c": {"@value": "d", "@language": "en"}`))
	f.Fuzz(func(t *testing.T, text string) {
		checkBlock(t, text)
		d, _ := extractOne(text)
		checkRoundTrips(t, d)
		d.Documents[0].Locate(0, text[:len(text)/2])
		if shown := Display(text); strings.ContainsFunc(shown, isInvisible) || strings.Contains(shown, "  ") {
			t.Fatalf("%q is shown as %q", text, shown)
		}
	})
}

func TestMendingKeepsKeyOrder(t *testing.T) {
	_, block := extractOne(`{"name": "a", "@context": "https://schema.org", "url": "` + testenv.CaseOrigin + `", "name": "b",}`)
	if want := `{"name": ["a", "b"], "@context": "https://schema.org", "url": "` + testenv.CaseOrigin + `"}`; block.Mended != want {
		t.Errorf("got %s, want %s", block.Mended, want)
	}
}

func TestDamageIsUndoneAndCutsInventNothing(t *testing.T) {
	awkward := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "é", ",", "]", "}", `"`, `\`, "//", "/*", "-->", "&amp;", " ", "\n"}), 0, 8),
		func(parts []string) string { return jsonString(strings.Join(parts, "")) })
	rapid.Check(t, func(t *rapid.T) {
		sound := thing(`"name": ` + awkward.Draw(t, "name") + `, "brand": {"slogan": [` + awkward.Draw(t, "slogan") + `, 1]}`)
		want, _ := extractOne(sound)
		for _, damaged := range []string{
			"<!--" + sound + "-->", "//<![CDATA[\n" + sound + "\n//]]>", sound + ";", strings.TrimSuffix(sound, "]}}") + ",],},}",
			strings.NewReplacer(`"`, "&quot;", "&", "&amp;").Replace(sound),
		} {
			got, block := extractOne(damaged)
			if block.Status != Recovered || !reflect.DeepEqual(spelt(got, block), spelt(want, want.Documents[0].Blocks[0])) {
				t.Fatalf("%s is %s, mended to %s", damaged, verdict(block), block.Mended)
			}
		}
		cut := sound[:rapid.IntRange(1, len(sound)-1).Draw(t, "cut")]
		if _, block := extractOne(cut); verdict(block) != "invalid unparsable" {
			t.Fatalf("%s is %s", cut, verdict(block))
		}
	})
}
