package jsonld_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kgaudit/crawl/page"
	"kgaudit/crawl/testenv"
	"kgaudit/jsonld"
	"kgaudit/jsonld/rdf"
)

// sampleSite is the origin that extruct's expected results assume.
const sampleSite = "http://www.example.com/"

// sampleGraph is a set of statements, made comparable across syntaxes: a blank
// node is known by its types, an IRI equals the same text, and datatypes,
// languages and runs of white space are ignored.
type sampleGraph [][3]string

const typePredicate = rdf.RDF + "type"

var sampleSpelling = strings.NewReplacer("https://schema.org/", rdf.Schema, sampleSite, "")

func (g sampleGraph) facts() map[string]bool {
	types := map[string][]string{}
	for _, s := range g {
		if s[1] == typePredicate {
			types[s[0]] = append(types[s[0]], sampleSpelling.Replace(s[2]))
		}
	}
	label := func(term string) string {
		if strings.HasPrefix(term, "_:") {
			return fmt.Sprint(slices.Sorted(slices.Values(types[term])))
		}
		return strings.Trim(sampleSpelling.Replace(strings.Join(strings.Fields(term), " ")), "/")
	}
	facts := map[string]bool{}
	for _, s := range g {
		facts[label(s[0])+" "+label(s[1])+" "+label(s[2])] = true
	}
	return facts
}

// lacking lists the graph's facts that another does not have.
func (g sampleGraph) lacking(other sampleGraph) []string {
	others := other.facts()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(g.facts())), func(fact string) bool { return others[fact] })
}

// graphInSyntax runs a page through the product and keeps one syntax.
func graphInSyntax(t *testing.T, source string, syntax page.Syntax) (graph sampleGraph) {
	t.Helper()
	scanned := page.Scan(sampleSite+"index.html", nil, []byte(source))
	dataset := jsonld.Extract([]*page.Page{scanned})
	text := func(id rdf.ID) string {
		term := dataset.Terms.Term(id)
		if term.Kind == rdf.Blank {
			return "_:" + term.Value
		}
		return term.Value
	}
	for i, block := range dataset.Documents[0].Blocks {
		if scanned.Blocks[i].Syntax != syntax {
			continue
		}
		if syntax != page.JSONLD && block.Status != jsonld.Valid {
			t.Errorf("converted block is not valid: %+v in %s", block.Problems, scanned.Blocks[i].Text)
		}
		for _, quad := range block.Quads {
			graph = append(graph, [3]string{text(quad.Subject), text(quad.Predicate), text(quad.Object)})
		}
	}
	return graph
}

// extructItem is a Microdata item in the shape of extruct's results.
type extructItem struct {
	ID         string
	Type       json.RawMessage
	Properties map[string]json.RawMessage
}

func oneOrMany[T any](raw json.RawMessage) (list []T) {
	if json.Unmarshal(raw, &list) != nil {
		_ = json.Unmarshal([]byte("["+string(raw)+"]"), &list)
	}
	return list
}

func (g *sampleGraph) addItem(item extructItem, vocabulary string) string {
	if item.ID == "" {
		item.ID = fmt.Sprintf("_:%d-%p", len(*g), item.Properties)
	}
	for i, name := range oneOrMany[string](item.Type) {
		*g = append(*g, [3]string{item.ID, typePredicate, name})
		if i == 0 {
			vocabulary = name[:1+strings.LastIndexAny(name, "/#")]
		}
	}
	for name, values := range item.Properties {
		if !strings.Contains(name, ":") {
			name = vocabulary + name
		}
		for _, raw := range oneOrMany[json.RawMessage](values) {
			var text string
			if json.Unmarshal(raw, &text) != nil {
				text = g.addItem(oneOrMany[extructItem](raw)[0], vocabulary)
			}
			*g = append(*g, [3]string{item.ID, name, text})
		}
	}
	return item.ID
}

func expectedMicrodata(result []byte) (graph sampleGraph) {
	var bySyntax struct{ Microdata json.RawMessage }
	if json.Unmarshal(result, &bySyntax) == nil && bySyntax.Microdata != nil {
		result = bySyntax.Microdata
	}
	for _, item := range oneOrMany[extructItem](result) {
		graph.addItem(item, "")
	}
	return graph
}

func sampleText(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// extructDifferences explains each sample whose result is not extruct's.
var extructDifferences = map[string]string{
	"microdata.4.2.data":            noVocabulary,
	"microdata.4.2.strings":         noVocabulary,
	"microdata.4.2.strings.unclean": noVocabulary,
	"microdata.5.3":                 noVocabulary,
	"SearchAction.001":              "query-input is given in schema.org's short form, not as an item",
}

const noVocabulary = "an item with no type has no vocabulary, so its properties have no IRIs"

// extructBases holds the samples whose results assume another address.
var extructBases = map[string]string{
	"microdata.7.1":    "http://blog.example.com/progress-report",
	"microdata.object": sampleSite + "microdata/object",
}

func TestMicrodataAndRDFaAgainstExtruct(t *testing.T) {
	folder := testenv.Unpacked(t, "conformance/extruct-samples.tar.zst")
	results, _ := filepath.Glob(filepath.Join(folder, "*", "*.json"))
	same, total := map[page.Syntax]int{}, map[page.Syntax]int{}
	for _, result := range results {
		stem, isRDFa := strings.CutSuffix(strings.TrimSuffix(result, ".json"), ".expanded")
		if _, err := os.Stat(stem + ".html"); err != nil || strings.Contains(filepath.Base(stem), "microformat") {
			continue // a result under extruct's other options, or of another syntax
		}
		syntax, want := page.Microdata, expectedMicrodata([]byte(sampleText(t, result)))
		if isRDFa {
			syntax, want = page.RDFa, graphInSyntax(t, `<script type="application/ld+json">`+sampleText(t, result), page.JSONLD)
			// This statement only records that the page had a vocab attribute.
			want = slices.DeleteFunc(want, func(s [3]string) bool { return strings.HasSuffix(s[1], "#usesVocabulary") })
		}
		if len(want) == 0 {
			continue
		}
		source := sampleText(t, stem+".html")
		if base := extructBases[filepath.Base(stem)]; base != "" {
			source = `<base href="` + base + `">` + source
		}
		got := graphInSyntax(t, source, syntax)
		missing, extra := want.lacking(got), got.lacking(want)
		total[syntax]++
		if len(missing)+len(extra) == 0 {
			same[syntax]++
		} else if extructDifferences[filepath.Base(stem)] == "" {
			t.Errorf("%s\nmissing %.200q\nextra %.200q", filepath.Base(stem), missing, extra)
		}
	}
	if got := fmt.Sprint(same, " of ", total); got != "map[microdata:17 rdfa:13] of map[microdata:22 rdfa:13]" {
		t.Errorf("the counts in docs/pages.md no longer hold: %s", got)
	}
}

// The forms of one example were written apart and often differ in their values,
// so the test counts the examples that agree and requires no one of them to.
func TestSchemaOrgExamplesAgreeAcrossSyntaxes(t *testing.T) {
	folder := testenv.Unpacked(t, "conformance/schemaorg-30.0.tar.zst")
	examples := strings.Split(sampleText(t, filepath.Join(folder, "schemaorg-all-examples.txt")), "TYPES:")[1:]
	heading := regexp.MustCompile(`(?m)^(?:MICRODATA|RDFA|JSON):`)
	counts := map[string]int{}
	for _, example := range examples {
		sections := heading.Split(example, -1)
		if len(sections) != 4 {
			t.Fatalf("example has %d sections: %.80s", len(sections), example)
		}
		graphs := map[page.Syntax]sampleGraph{page.JSONLD: graphInSyntax(t, sections[3], page.JSONLD)}
		for i, syntax := range []page.Syntax{page.Microdata, page.RDFa} {
			if !strings.Contains(sections[i+1], []string{"itemscope", "typeof"}[i]) {
				continue
			}
			graphs[syntax] = graphInSyntax(t, sections[i+1], syntax)
			counts[string(syntax)]++
			if len(graphs[syntax]) > 0 {
				counts[string(syntax)+" read"]++
			}
		}
		for _, pair := range [][2]page.Syntax{{page.Microdata, page.JSONLD}, {page.RDFa, page.JSONLD}, {page.Microdata, page.RDFa}} {
			a, b, name := graphs[pair[0]], graphs[pair[1]], fmt.Sprint(pair)
			if len(a) > 0 && len(b) > 0 {
				counts[name]++
				if len(a.lacking(b))+len(b.lacking(a)) == 0 {
					counts[name+" same"]++
				}
			}
		}
	}
	want := map[string]int{
		"microdata": 208, "microdata read": 207, "rdfa": 178, "rdfa read": 174,
		"[microdata rdfa]": 166, "[microdata rdfa] same": 116,
		"[microdata json-ld]": 166, "[microdata json-ld] same": 58,
		"[rdfa json-ld]": 160, "[rdfa json-ld] same": 61,
	}
	if !maps.Equal(counts, want) {
		t.Errorf("the counts in docs/pages.md no longer hold: %v", counts)
	}
}
