package views

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kgaudit/crawl/page"
	"kgaudit/crawl/snapshot"
	"kgaudit/crawl/testenv"
	"kgaudit/explore"
	"kgaudit/explore/ask"
	"kgaudit/explore/judge"
	"kgaudit/jsonld"
	"kgaudit/jsonld/sparql"
	"kgaudit/jsonld/store/storetest"
)

func written(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

var story = strings.TrimSpace(strings.Repeat("The stool is turned from one piece of oak… ", 200))

// shop has 250 products, of which every fifth has the brand Ash and the rest Elm.
func shop(t *testing.T, mounts ...string) *Views {
	t.Helper()
	text := fmt.Sprintf(`@prefix s: <https://schema.org/> . @prefix : <https://shop.example/> .
		:elm a s:Brand; s:name "Elm" . :ash a s:Brand; s:name "Ash" .
		:ida a s:Person; s:name "Ida"; s:owns :p1; s:description %q .
		:twin1 a s:Person; s:name "Twin" . :twin2 a s:Person; s:name "Twin" .`, story)
	for i := range 250 {
		text += fmt.Sprintf(`:p%d a s:Product; s:name "Stool %d"; s:brand :%s; s:offers [a s:Offer; s:price "%d"] .`+"\n",
			i, i, map[bool]string{true: "ash", false: "elm"}[i%5 == 0], 1000+i)
	}
	file, err := jsonld.ReadFile(written(t, "shop.ttl", text))
	if err != nil {
		t.Fatal(err)
	}
	mounted, err := ReadMounts(mounts)
	if err != nil {
		t.Fatal(err)
	}
	return New(explore.Open(&snapshot.Snapshot{Kind: "file", Pages: []*page.Page{file}}), mounted)
}

func try(t *testing.T, v *Views, name, arguments string) ([]byte, []ask.Evidence, error) {
	t.Helper()
	tools := v.Tools()
	at := slices.IndexFunc(tools, func(tool Tool) bool { return tool.Name == name })
	if at < 0 {
		t.Fatalf("there is no view %s", name)
	}
	return tools[at].Call(t.Context(), []byte(arguments))
}

func call[Out any](t *testing.T, v *Views, name, arguments string) (out Out) {
	t.Helper()
	text, _, err := try(t, v, name, arguments)
	if err == nil {
		err = json.Unmarshal(text, &out)
	}
	if err != nil {
		t.Fatalf("%s(%s): %v", name, arguments, err)
	}
	return out
}

func same[T any](t *testing.T, got T, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestEntityViewsAreBoundedWithTrueTotals(t *testing.T) {
	v := shop(t)
	found := call[hits](t, v, "search", `{"text": "stool 7"}`)
	same(t, []any{len(found), found[0].IRI}, "[10 https://shop.example/p7]")
	d := call[description](t, v, "describe", `{"entity": "Stool 7", "property": "schema:price"}`)
	same(t, d.Facts, "[{offers.price 1007}]")
	r := call[relationships](t, v, "relationships", `{"entity": "<https://shop.example/elm>"}`)
	same(t, []int{len(r.Incoming), r.TotalIncoming, r.TotalOutgoing}, "[20 200 0]")
	if r = call[relationships](t, v, "relationships", `{"entity": "Elm", "limit": 9999}`); len(r.Incoming) > maxItems || len(r.Incoming) <= 20 {
		t.Errorf("a huge limit gave %d links", len(r.Incoming))
	}
	c := call[chain](t, v, "path", `{"start": "Ida", "end": "Stool 2", "hops": 3}`)
	same(t, []string{c.Links[0].Property, c.Links[1].To.Name, c.Links[2].From.Name}, "[owns Elm Stool 2]")
	same(t, call[chain](t, v, "path", `{"start": "Ida", "end": "Stool 2", "hops": 2}`).Found, "false")
	same(t, call[predicateCounts](t, v, "predicate_counts", `{"type": "Offer"}`), "{[{schema:price 250 1000} {rdf:type 250 schema:Offer}] 2}")
	same(t, call[predicateCounts](t, v, "predicate_counts", `{"type": "Recipe"}`).Total, "0")
	same(t, call[statistics](t, v, "stats", ``).Types, "[{Product 250} {Person 3} {Brand 2}]")
}

func TestPiecesHoldTheWholeText(t *testing.T) {
	v := shop(t)
	var pieces []string
	for i := range call[passage](t, v, "read", `{"entity": "Ida"}`).Pieces {
		pieces = append(pieces, call[passage](t, v, "read", fmt.Sprintf(`{"entity": "Ida", "piece": %d}`, i)).Text)
	}
	if len(pieces) < 4 || strings.Join(pieces, " ") != story {
		t.Errorf("%d pieces: %q", len(pieces), pieces)
	}
}

func TestHandlesSeeEveryRow(t *testing.T) {
	v := shop(t)
	all := call[Table](t, v, "query", `{"sparql": "SELECT ?name ?brand { ?task a schema:Product; schema:name ?name; schema:brand/schema:name ?brand } ORDER BY ?name"}`)
	same(t, []any{all.Handle, all.Total, len(all.Rows)}, "[r1 250 10]")
	same(t, call[Table](t, v, "head", `{"handle": "r1", "offset": 249}`).Rows, "[map[brand:Elm name:Stool 99]]")
	same(t, call[groups](t, v, "group", `{"handle": "r1", "column": "?brand"}`).Groups, "[{Elm 200} {Ash 50}]")
	names := call[values](t, v, "distinct", `{"handle": "r1", "column": "name"}`)
	same(t, []int{len(names.Values), names.Total}, "[50 250]")
	ash := call[Table](t, v, "where", `{"handle": "r1", "column": "brand", "value": "Ash"}`)
	same(t, call[Table](t, v, "where", `{"handle": "`+ash.Handle+`", "column": "name", "pattern": "5$"}`).Total, "25")
	sample := call[Table](t, v, "sample", `{"handle": "r1"}`)
	same(t, call[Table](t, v, "sample", `{"handle": "r1"}`).Rows, fmt.Sprint(sample.Rows))
	if len(sample.Rows) != 10 || fmt.Sprint(sample.Rows) == fmt.Sprint(all.Rows) {
		t.Errorf("the sample is %v", sample.Rows)
	}
	for range maxResults {
		same(t, call[Table](t, v, "query", `{"sparql": "ASK { ?s a schema:Recipe }"}`).Rows, "[map[answer:false]]")
	}
	if _, _, err := try(t, v, "head", `{"handle": "r1"}`); err == nil {
		t.Error("the oldest result was kept")
	}
}

func TestTextThatAQuerySuppliesIsNoEvidence(t *testing.T) {
	_, evidence, err := try(t, shop(t), "query", `{"sparql": "SELECT ?p ('made of gold' AS ?x) { ?p schema:name 'Stool 3' }"}`)
	if text := fmt.Sprint(evidence); err != nil || strings.Contains(text, "gold") || !strings.Contains(text, "Stool 3") {
		t.Errorf("%v, %v", evidence, err)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	v := shop(t)
	call[Table](t, v, "query", `{"sparql": "SELECT ?s { ?s ?p ?o }"}`)
	for _, c := range [][3]string{
		{"describe", `{"entity": "Twin"}`, "several entities"},
		{"describe", `{"entity": "Nobody"}`, "find it with search"},
		{"describe", `{}`, "entity is missing: call it as describe(entity, property=, limit=)"},
		{"search", `{"text": 5}`, "text must be of type string"},
		{"search", `{"text": "a", "top": 1}`, "no such argument"},
		{"query", `{"sparql": "DELETE WHERE { ?s ?p ?o }"}`, "read-only"},
		{"group", `{"handle": "r1", "column": "o"}`, "it has s"},
		{"where", `{"handle": "r1", "column": "s"}`, "a value or a pattern"},
	} {
		if _, _, err := try(t, v, c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s(%s): %v", c[0], c[1], err)
		}
	}
}

func TestShortNamesWorkInQueries(t *testing.T) {
	v := shop(t)
	for _, p := range sparql.Predeclared {
		same(t, call[Table](t, v, "query", fmt.Sprintf(`{"sparql": "ASK { FILTER(%s:x = <%sx>) }"}`, p[0], p[1])).Rows, "[map[answer:true]]")
	}
}

func TestEveryNameOnACardIsInTheGraph(t *testing.T) {
	check := func(t *testing.T, v *Views) {
		card := v.Card()
		body, hasLegend := strings.CutSuffix(card, cardLegend)
		if len(card) > CardSize || !hasLegend {
			t.Fatalf("%d bytes:\n%s", len(card), card)
		}
		for _, name := range regexp.MustCompile(`<[^>]*>|[A-Za-z][\w-]*(:\w+)?`).FindAllString(body, -1) {
			if !strings.Contains(name, ":") {
				name = "schema:" + name
			}
			same(t, call[Table](t, v, "query", fmt.Sprintf(`{"sparql": "ASK { { [] a %s } UNION { [] %[1]s [] } }"}`, name)).Rows, "[map[answer:true]]")
		}
	}
	v := shop(t)
	check(t, v)
	same(t, strings.Split(v.Card(), "\n")[0], "Product (250): name, brand>Brand, offers[price]")
	for _, site := range testenv.Sites {
		t.Run(site.Name, func(t *testing.T) {
			snap := &snapshot.Snapshot{Kind: "folder", Origin: site.Origin}
			for _, document := range storetest.Site(t, site).Documents {
				snap.Pages = append(snap.Pages, document.Page)
			}
			check(t, New(explore.Open(snap), nil))
		})
	}
}

func TestMountsJoinTheGraphButNotItsFigures(t *testing.T) {
	const prefix = `@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . `
	v := shop(t,
		written(t, "terms.ttl", "\ufeff"+prefix+`<https://schema.org/Product> a rdfs:Class; rdfs:label "Ware"; rdfs:seeAlso [rdfs:comment "a"] .`),
		written(t, "terms.ttl", prefix+`<https://schema.org/Brand> rdfs:seeAlso [rdfs:comment "b"] .`))
	same(t, call[hits](t, v, "search", `{"text": "ware"}`)[0].IRI, "schema:Product")
	same(t, call[Table](t, v, "query", `{"sparql": "SELECT * { ?p a/rdfs:label 'Ware' }"}`).Total, "250")
	same(t, call[Table](t, v, "query", `{"sparql": "SELECT DISTINCT ?g ?b { GRAPH ?g { ?b rdfs:comment [] } }"}`).Total, "2")
	same(t, call[Table](t, v, "query", `{"sparql": "SELECT DISTINCT ?b { ?b rdfs:comment [] }"}`).Total, "2")
	same(t, v.Card(), shop(t).Card())
	for path, want := range map[string]string{
		written(t, "bad.ttl", "\n<a> <b> ."): "bad.ttl, line 2", written(t, "empty.ttl", ""): "empty.ttl",
		written(t, "terms.owl", ""): "not named as a graph file", t.TempDir(): "holds no",
	} {
		if _, err := ReadMounts([]string{path}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestPublishedShapesAndQueries(t *testing.T) {
	v := shop(t, testenv.Data(t, "eval/ontology/dcat-ap-SHACL.ttl"), testenv.Data(t, "eval/ontology/sparql-examples"))
	queries := call[entries](t, v, "search_queries", `{"text": "phosphorylation"}`)
	if queries.Total < 5 || !slices.Contains(queries.Matches[0].Keywords, "phosphorylation") {
		t.Errorf("%v", queries)
	}
	stored := call[storedQuery](t, v, "describe_query", `{"iri": "https://purl.expasy.org/sparql-examples/neXtProt/NXQ_00001"}`)
	same(t, strings.Contains(stored.SPARQL, "\nSELECT DISTINCT ?entry WHERE {\n"), "true")
	best := call[entries](t, v, "search_shapes", `{"text": "dataset"}`).Matches[0]
	same(t, best.Targets, "[http://www.w3.org/ns/dcat#Dataset]")
	s := call[shape](t, v, "describe_shape", `{"iri": "`+best.IRI+`"}`)
	same(t, []any{len(s.Properties), s.Total > 30, s.Properties[1]["path"], s.Properties[1]["minCount"]}, "[10 true dcterms:title 1]")
}

func TestCountsSupportClaimsAboutTheirOwnRow(t *testing.T) {
	v := shop(t)
	call[Table](t, v, "query", `{"sparql": "SELECT ?b { [] schema:brand ?b }"}`)
	_, evidence, err := try(t, v, "group", `{"handle": "r1", "column": "b"}`)
	if err != nil {
		t.Fatal(err)
	}
	var packets []string
	for _, e := range evidence {
		packets = append(packets, e.Name+": "+strings.Join(e.Facts, "; "))
	}
	for answer, want := range map[string]string{"Elm is the brand of 200 products.": "true", "Elm is the brand of 50 products.": "false", "Elm has a price of 200.": "false"} {
		if verdict := judge.Check("Which brand has the most products?", packets, answer); fmt.Sprint(verdict.Supported) != want {
			t.Errorf("%v from %q", verdict, packets)
		}
	}
}

func TestTheSPARQLThatAskShowsCanBeRerun(t *testing.T) {
	v := shop(t)
	reply := call[ask.Reply](t, v, "ask", `{"question": "How many products have the brand Ash?"}`)
	same(t, reply.Values, "[50]")
	rerun := call[Table](t, v, "query", fmt.Sprintf(`{"sparql": %q, "entities": true}`, reply.SPARQL))
	same(t, rerun.Rows[0][rerun.Columns[0]], "50")
}
