package jsonld

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"kgaudit/crawl/page"
	"kgaudit/crawl/testenv"
	_ "kgaudit/crawl/testenv/seeded"
	"kgaudit/jsonld/rdf"
)

func newTemplates() *templates {
	return &templates{expander: standard, byText: map[string]func() *statements{}}
}

// checkTemplate holds a filled template equal to the block's own expansion, and reports whether there was one.
func checkTemplate(t interface{ Fatalf(string, ...any) }, known *templates, block page.Block) bool {
	filled := known.read(block)
	if filled == nil {
		return false
	}
	spell := func(read *reading) (terms []rdf.Term) {
		for _, part := range read.parts {
			for _, q := range part.quads {
				terms = append(terms, part.term(q.Subject), part.term(q.Predicate), part.term(q.Object), part.term(q.Graph))
			}
			for _, root := range part.roots {
				terms = append(terms, part.term(root))
			}
		}
		return terms
	}
	own := standard.read(block, "https://shop.test/a/b")
	if own.status != Valid || len(own.faults) > 0 || own.base != "" || !slices.Equal(spell(filled), spell(own)) {
		t.Fatalf("%s\nis filled in as %v,\nbut expands to %v with the faults %v", block.Text, spell(filled), spell(own), own.faults)
	}
	return true
}

func TestAFilledTemplateEqualsExpansion(t *testing.T) {
	keys := strings.Fields(`name url datePublished sameAs price author @id id @type type @value @language @list @set @graph @reverse @index schema:name`)
	scalars := []string{
		`"Lamp"`, `"a\nb \u00e9"`, `""`, `" "`, `"@ann"`, `"_:b"`, `"/c"`, `"#d"`, `"schema:Thing"`, `"en"`, `"&amp;amp;"`, `"\uf8ff0"`, `"https://\uf8ff1"`,
		`"https://schema.org/InStock"`, `"http://a.test/x y"`, `"https://a.test/"`, `5`, `5.0`, `-0`, `1e21`, `2.5`, `true`, `null`,
	}
	var value func(t *rapid.T, depth int) string
	members := func(t *rapid.T, depth int) string {
		var written []string
		for _, key := range rapid.SliceOfNDistinct(rapid.SampledFrom(keys), 1, 3, rapid.ID).Draw(t, "keys") {
			written = append(written, `"`+key+`": `+value(t, depth+1))
		}
		return strings.Join(written, ", ")
	}
	value = func(t *rapid.T, depth int) string {
		switch form := rapid.IntRange(0, 5).Draw(t, "form"); {
		case depth < 3 && form == 4:
			return "{" + members(t, depth) + "}"
		case depth < 3 && form == 5:
			return "[" + value(t, depth+1) + "," + value(t, depth+1) + "]"
		}
		return rapid.SampledFrom(scalars).Draw(t, "scalar")
	}
	known, filled := newTemplates(), 0
	rapid.Check(t, func(t *rapid.T) {
		for range 100 {
			if checkTemplate(t, known, page.Block{Syntax: page.JSONLD, Text: thing(members(t, 0))}) {
				filled++
			}
		}
	})
	if filled < 1000 {
		t.Errorf("only %d blocks were read through a template", filled)
	}
}

func TestRealSitesFillTheirTemplates(t *testing.T) {
	filled, distinct := 0, 0
	for _, site := range testenv.Sites {
		known := newTemplates()
		for _, p := range scanFolder(t, site.Folder(t), site.Origin) {
			for _, block := range p.Blocks {
				if checkTemplate(t, known, block) {
					filled++
				}
			}
		}
		distinct += len(known.byText)
	}
	if t.Logf("%d blocks came from %d templates", filled, distinct); filled < 2*distinct {
		t.Error("few blocks share a template")
	}
}
