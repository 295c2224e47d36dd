package sparql

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/store"
	"kgaudit/jsonld/store/storetest"
	"kgaudit/jsonld/turtle/syntax"
)

const prefixes = "PREFIX : <http://e/> PREFIX schema: <" + rdf.Schema + "> PREFIX xsd: <" + rdf.XSD + "> PREFIX rdf: <" + rdf.RDF + ">\n"

func shop(t testing.TB) *store.Store {
	return storetest.Turtle(t,
		prefixes+`:tea a schema:Product; schema:name "Tea"@en; :price 19.99; :brand :acme; :next :jam . :acme schema:name "Acme" .`,
		prefixes+`:jam a schema:Product; schema:name "Jam"; :price 5; :brand :acme; :next :pie . :acme schema:name "Acme" .`,
		prefixes+`:pie a schema:Product; :price 0.01; :next :tea; :made "2024-12-31T23:30:00-05:00"^^xsd:dateTime; :parts (1 2) .`)
}

func answer(ctx context.Context, data *store.Store, text string) (*Result, error) {
	query, err := Parse(text)
	if err != nil {
		return nil, err
	}
	return query.Run(ctx, data)
}

func mustAnswer(t testing.TB, data *store.Store, text string) *Result {
	t.Helper()
	result, err := answer(t.Context(), data, text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return result
}

// examples gives each query's rows, parted by "|", with "-" for no value.
var examples = map[string]string{
	`SELECT ?p { ?p a <https://schema.org/Product> } ORDER BY DESC(?p) LIMIT 2 OFFSET 1`:                           "pie|jam",
	`select distinct ?n where { [] :brand/schema:name ?n }`:                                                        "Acme",
	`SELECT ?p ?b { ?p :price ?x OPTIONAL { ?p :brand ?b FILTER(?x > 10) } } ORDER BY ?x`:                          "pie -|jam -|tea acme",
	`SELECT ?p { ?p :price [] FILTER NOT EXISTS { ?p :brand ?b } }`:                                                "pie",
	`SELECT ?p { ?p :price [] MINUS { ?p :brand ?b } MINUS { ?other :price ?x } }`:                                 "pie",
	`SELECT ?p { ?p :price ?x { FILTER(BOUND(?x)) } }`:                                                             "",
	`SELECT ?x { { :tea :price ?x } UNION { VALUES ?x { 1 UNDEF } } }`:                                             "19.99|1|-",
	`SELECT ?g { GRAPH ?g { :acme ?p ?o FILTER NOT EXISTS { :tea ?q ?r } } }`:                                      "urn:graph:b",
	`SELECT (COUNT(*) AS ?n) { :acme ?p ?o }`:                                                                      "1",
	`SELECT ?b (SUM(?x) AS ?s) (MIN(?x) AS ?m) { ?p :price ?x OPTIONAL { ?p :brand ?b } } GROUP BY ?b ORDER BY ?s`: "- 0.01 0.01|acme 24.99 5",
	`SELECT ?b { ?p :brand ?b } GROUP BY ?b HAVING (COUNT(DISTINCT ?p) > 2)`:                                       "",
	`SELECT (COUNT(?x) AS ?n) (SUM(?x) AS ?s) (MAX(?x) AS ?m) { ?p :absent ?x }`:                                   "0 0 -",
	`SELECT ?p { ?p :price ?x { SELECT (MAX(?y) AS ?x) { ?p :price ?y } } }`:                                       "tea",
	`SELECT ?x { :tea :next+ ?x }`:                                                                                 "jam|pie|tea",
	`SELECT ?x { :acme ^:brand/(:next|:absent) ?x } ORDER BY ?x`:                                                   "jam|pie",
	`SELECT ?x { :pie :parts/rdf:rest*/rdf:first ?x } ORDER BY ?x`:                                                 "1|2",
	`SELECT ?x { ?p :parts (1 ?x) }`:                                                                               "2",
	`SELECT ?y ?h { ?p :made ?t BIND(YEAR(?t) AS ?y) BIND(HOURS(?t) -1 AS ?h) }`:                                   "2024 22",
	`SELECT (19.99 - 19.98 AS ?a) (1/0 AS ?b) (1/0 || true AS ?c) (7/2 AS ?d) {}`:                                  "0.01 - true 3.5",
	`SELECT (REPLACE("né-né", "(\\w+)-", "$1x") AS ?a) (SUBSTR("名古屋", 2, 1) AS ?b) (UCASE("ß") AS ?c) {}`:          "néxné 古 SS",
	`CONSTRUCT { ?b :sells [] . ?x :bad ?b } { :tea :brand ?b; :price ?x }`:                                        "acme sells new0",
	`CONSTRUCT WHERE { :jam :price ?x }`:                                                                           "jam price 5",
	`SELECT ?p { ?p :price [] GRAPH ?g { :tea :price [] FILTER NOT EXISTS { ?p :brand [] } } }`:                    "",
	`SELECT ?n { ?p :price 5 { SELECT ?p (COUNT(*) AS ?n) { [] :price [] } GROUP BY ?p } }`:                        "3",
	`SELECT ?g { GRAPH ?g { :tea (:next|:next)+ :jam } }`:                                                          "urn:graph:a",
	`SELECT ?x { :tea :next|:next ?x }`:                                                                            "jam|jam",
	`SELECT (0 / 2.5 AS ?a) (false < true AS ?b) (:x <= :x AS ?c) (xsd:decimal(" 2.5") AS ?d) {}`:                  "0 true - 2.5",
	`DESCRIBE ?b { :tea :brand ?b }`:                                                                               "acme name Acme",
}

func TestQueries(t *testing.T) {
	data := shop(t)
	for text, want := range examples {
		var rows []string
		for _, row := range mustAnswer(t, data, "PREFIX : <http://e/> "+text).Rows {
			var cells []string
			for _, term := range row {
				if term.Kind == 0 {
					term.Value = "-"
				}
				cells = append(cells, term.Value[strings.LastIndex(term.Value, "/")+1:])
			}
			rows = append(rows, strings.Join(cells, " "))
		}
		if got := strings.Join(rows, "|"); got != want {
			t.Errorf("%s\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestRefusalsNameTheFeatureAndThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"SELECT * {\n  SERVICE <urn:x> { ?s ?p ?o } }": "line 2, column 3: SERVICE is not supported",
		`delete where { ?s ?p ?o }`:                    "column 1: DELETE is not supported",
		`SELECT * FROM <urn:x> { }`:                    "column 10: FROM is not supported",
		`SELECT (UUID() AS ?x) { }`:                    `column 9: the function "UUID" is not supported`,
		`ASK { FILTER(<urn:f>(1)) }`:                   `the function "urn:f" is not supported`,
		`ASK { << ?s ?p ?o >> ?q ?r }`:                 "quoted triples",
		`ASK { ?s ex:p ?o }`:                           `the prefix "ex:" is not declared`,
		`ASK { ?s ?p ?o ?a ?b ?c }`:                    `column 16: expected "." or "}"`,
		`ASK { FILTER(REGEX(?x, "(a)\\1")) }`:          "back-references",
		`ASK { FILTER(STRLEN(?x, 1)) }`:                "STRLEN cannot take 2",
		`ASK { FILTER(COUNT(*) > 1) }`:                 "COUNT can only be used",
		`ASK { ?s ?p ?o BIND(1 AS ?o) }`:               "?o is already in use",
		`SELECT ?s (COUNT(*) AS ?n) { ?s ?p ?o }`:      "?s must be in GROUP BY",
		`SELECT * { } ; DROP ALL`:                      "expected the end of the query",
		"ASK " + strings.Repeat("{", 5000):             "nested more than 200",
		"ASK {" + strings.Repeat("?s ?p ?o .", 5000):   "limit of 1000 patterns",
		"ASK {" + strings.Repeat("[] ?p ?o .", 600):    "limit of 500 variables",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50s: got %v, want %s", text, err, want)
		}
	}
}

func TestRunawayQueriesAreStopped(t *testing.T) {
	data := shop(t)
	var product, doubling string
	for i := range 30 {
		product += fmt.Sprintf("?s%d ?p%[1]d ?o%[1]d .", i)
		doubling += fmt.Sprintf("BIND(CONCAT(?t%d, ?t%[1]d) AS ?t%d)", i, i+1)
	}
	for text, want := range map[string]string{
		"SELECT * {" + product + "}":                                                              "memory limit",
		`SELECT * { BIND("x" AS ?t0) ` + doubling + "}":                                           "longer than the limit",
		"SELECT (COUNT(*) AS ?n) {" + product + "}":                                               "time limit",
		"ASK { :tea " + strings.Repeat("(", 40) + ":next" + strings.Repeat(")*", 40) + " :acme }": "time limit",
	} {
		ctx := t.Context()
		if want == "time limit" {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, 20*time.Millisecond)
			defer cancel()
		}
		if _, err := answer(ctx, data, prefixes+text); !errors.Is(err, ErrLimit) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50s: got %v, want %s", text, err, want)
		}
	}
	if rows := mustAnswer(t, data, "SELECT * {"+product+"} LIMIT 3").Rows; len(rows) != 3 {
		t.Errorf("LIMIT 3 gave %d rows", len(rows))
	}
}

func TestFormats(t *testing.T) {
	data := shop(t)
	rows := mustAnswer(t, data, `SELECT ?a ?b { VALUES (?a ?b) { ("名"@ja -1.5) (" =1+1" "\u001b[2J\n\u202e") (schema:Thing UNDEF) } }`)
	yes := mustAnswer(t, data, `ASK { ?s a schema:Product }`)
	for _, c := range []struct {
		write func(io.Writer) error
		want  string
	}{
		{rows.WriteTable, "a             b\n------------  ---------------\n名            -1.5\n =1+1         \\x1b[2J\\n\\u202e\nschema:Thing\n"},
		{rows.WriteCSV, "a,b\r\n名,-1.5\r\n' =1+1,\"\x1b[2J\r\n\u202e\"\r\nhttp://schema.org/Thing,\r\n"},
		{rows.WriteJSON, `{"head":{"vars":["a","b"]},"results":{"bindings":[
{"a":{"type":"literal","value":"名","xml:lang":"ja"},"b":{"type":"literal","value":"-1.5","datatype":"` + rdf.XSD + `decimal"}},
{"a":{"type":"literal","value":" =1+1"},"b":{"type":"literal","value":"\u001b[2J\n` + "\u202e" + `"}},
{"a":{"type":"uri","value":"http://schema.org/Thing"}}
]}}
`},
		{yes.WriteTable, "true\n"},
		{yes.WriteCSV, "boolean\r\ntrue\r\n"},
		{yes.WriteJSON, `{"head":{},"boolean":true}` + "\n"},
	} {
		var got strings.Builder
		if err := c.write(&got); err != nil || got.String() != c.want {
			t.Errorf("got %q, %v\nwant %q", got.String(), err, c.want)
		}
	}
}

func FuzzQuery(f *testing.F) {
	for text := range examples {
		f.Add(text)
	}
	data := shop(f)
	f.Fuzz(func(t *testing.T, text string) {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		result, err := answer(ctx, data, prefixes+text)
		if err == nil {
			err = errors.Join(result.WriteTable(io.Discard), result.WriteCSV(io.Discard), result.WriteJSON(io.Discard))
		}
		if placed := new(syntax.Error); err != nil && !errors.As(err, &placed) && !errors.Is(err, ErrLimit) {
			t.Error(err)
		}
	})
}

func BenchmarkGroupWithFilter(b *testing.B) {
	for _, records := range []int{1000, 100_000} {
		var text strings.Builder
		for i := range records {
			fmt.Fprintf(&text, `:a%d a schema:Article; schema:name "Article %[1]d"; schema:author :p%d; schema:datePublished "%d-%02d-%02d"^^schema:Date; :words %d .`,
				i, i%37, 2021+i%4, 1+i/4%12, 1+i%27, i%900)
		}
		data := storetest.Turtle(b, prefixes+text.String())
		for name, filter := range map[string]string{
			"date":   `schema:datePublished ?d FILTER(STRSTARTS(STR(?d), "2024"))`,
			"number": `<http://e/words> ?w FILTER(?w > 450)`,
		} {
			query := `SELECT ?who (COUNT(*) AS ?n) { ?a a schema:Article; schema:author ?who; ` + filter + ` } GROUP BY ?who ORDER BY DESC(?n)`
			mustAnswer(b, data, query)
			b.Run(fmt.Sprintf("%d/%s", records, name), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, err := answer(b.Context(), data, query); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func TestTheManualsExamplesFindSomething(t *testing.T) {
	manual, err := os.ReadFile("../../docs/sparql.md")
	if err != nil {
		t.Fatal(err)
	}
	data := storetest.Turtle(t, prefixes+`:x a schema:Product; schema:name "X"; schema:author :x; schema:datePublished "2024-05-01"^^schema:Date .`)
	for _, block := range strings.Split(string(manual), "```sparql")[1:] {
		if example, _, _ := strings.Cut(block, "```"); len(mustAnswer(t, data, example).Rows) != 1 {
			t.Errorf("no row from %s", example)
		}
	}
}
