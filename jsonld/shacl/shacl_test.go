package shacl

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"kgaudit/crawl/testenv"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/store"
	"kgaudit/jsonld/store/storetest"
)

const prefixes = "@prefix : <http://e/> . @prefix s: <" + rdf.Schema + "> . @prefix sh: <" + sh + "> . @prefix xsd: <" + rdf.XSD +
	"> . @prefix rdf: <" + rdf.RDF + "> . @prefix rdfs: <" + rdf.RDFS + "> . @prefix owl: <" + owl + "> .\n"

func load(t testing.TB, text string) *store.Store { return storetest.Turtle(t, prefixes+text) }

func validate(t testing.TB, shapesText string, data *store.Store) []Result {
	t.Helper()
	shapes, err := Parse(prefixes+shapesText, "")
	if err != nil {
		t.Fatal(err)
	}
	results, err := shapes.Validate(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

const shopShapes = `@prefix schema: <https://schema.org/> .
	:Shop sh:targetClass schema:Product ;
		sh:property [ sh:path schema:brand ; sh:minCount 1 ; sh:severity sh:Warning ] ,
			[ sh:path (schema:offers schema:price) ; sh:minExclusive 0 ] ,
			[ sh:path schema:sku ; sh:pattern "^A" ; sh:message "Falsch."@de, "A SKU starts with A."@en ] .`

func TestResultsSayWhatFailedAndWhere(t *testing.T) {
	data := load(t, `:car a s:Car ; s:sku "B1" ; s:offers [ s:price 0 ], [ s:price 5 ] . :page a s:WebPage .`)
	var got []string
	for _, r := range validate(t, shopShapes, data) {
		got = append(got, strings.Join([]string{r.Rule.Value, r.Focus.Value, r.Path, r.Value.Value, r.Constraint, string(r.Severity), r.Message}, "|"))
	}
	want := []string{
		"http://e/Shop|http://e/car|brand||minCount|Warning|The property brand must have at least 1 value.",
		"http://e/Shop|http://e/car|offers/price|0|minExclusive|Violation|Each value of offers/price must be more than 0.",
		"http://e/Shop|http://e/car|sku|B1|pattern|Violation|A SKU starts with A.",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestWhatIsNotEnforcedIsRefused(t *testing.T) {
	for body, want := range map[string]string{
		`sh:sparql [ sh:select "" ]`:                       "in the shape <http://e/S>: sh:sparql is not supported",
		`sh:property [ sh:path :p; sh:mincount 1 ]`:        "sh:mincount is not supported",
		`owl:imports :more`:                                "owl:imports",
		`<` + dash + `singleLine> true`:                    "dash:singleLine",
		`sh:property [ sh:path :p; sh:node :S ]`:           "recursive",
		`sh:node :Misspelt`:                                "does not define it",
		`sh:minCount 1`:                                    "needs an sh:path",
		`sh:property [ sh:class :C ]`:                      "has no sh:path",
		`sh:path "name"`:                                   "is not a path",
		`sh:path _:p . _:p sh:inversePath _:p`:             "holds itself",
		`sh:path :p, :q`:                                   "more than one value",
		`sh:in _:l . _:l rdf:first 1; rdf:rest _:l`:        "expected a list",
		`sh:pattern "(?=a)"`:                               "look-around",
		`sh:path :p; sh:maxCount "many"`:                   "whole number",
		`sh:nodeKind sh:Iri`:                               "not a value of sh:nodeKind",
		`sh:severity sh:Error`:                             "severity sh:Error",
		`sh:path :p; sh:qualifiedValueShapesDisjoint true`: "sh:qualifiedValueShapesDisjoint",
	} {
		if _, err := Parse(prefixes+":S sh:targetClass :C ; "+body+" .", ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", body, err, want)
		}
	}
	if _, err := Parse(prefixes+":S a sh:NodeShape .", ""); err == nil || !strings.Contains(err.Error(), "no shape has a target") {
		t.Errorf("a file without targets gave %v", err)
	}
}

func TestSharedShapesDoNotTakeExponentialTime(t *testing.T) {
	text := ":s0 sh:targetNode :x . :s100 sh:nodeKind sh:Literal ."
	for i := range 100 {
		text += fmt.Sprintf(":s%d sh:or (:s%d :s%[2]d) .", i, i+1)
	}
	if results := validate(t, text, load(t, "")); len(results) != 1 {
		t.Errorf("got %d results", len(results))
	}
}

func TestValidationStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := RichResults().Validate(ctx, load(t, ":x a s:Product .")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestPublishedShapesLoad(t *testing.T) {
	text, err := os.ReadFile(testenv.Data(t, "eval/ontology/dcat-ap-SHACL.ttl"))
	if err != nil {
		t.Fatal(err)
	}
	results := validate(t, string(text), load(t, ":d a <http://www.w3.org/ns/dcat#Dataset> ."))
	if !slices.ContainsFunc(results, func(r Result) bool { return r.Path == "<http://purl.org/dc/terms/title>" }) {
		t.Errorf("a dataset without a title gave %v", results)
	}
}

func FuzzShapes(f *testing.F) {
	f.Add(shopShapes)
	f.Add(`:S sh:targetSubjectsOf :p; sh:closed true; sh:xone ([ sh:path [ sh:oneOrMorePath :p ]; sh:in (1); sh:lessThan :p ] [ sh:not [] ]) .`)
	data := load(f, `:x a s:Product; :p :x, 1, "a"@en, [ s:sku "" ] .`)
	f.Fuzz(func(t *testing.T, text string) {
		shapes, err := Parse(prefixes+text, "")
		if err != nil {
			return
		}
		results, err := shapes.Validate(t.Context(), data)
		if err != nil || slices.ContainsFunc(results, func(r Result) bool { return r.Message == "" || r.Focus.Kind == 0 }) {
			t.Errorf("got %v, %v", results, err)
		}
	})
}

func TestClassesAsShapesAndPairsOfProperties(t *testing.T) {
	data := load(t, `:ok a :Stay; :from 1; :to 2 . :same a :Stay; :from 2; :to 2 . :late a :Stay; :from 3; :to 2, 4 . :odd a :Stay; :from "x"; :to 2 .`)
	for constraint, want := range map[string]string{"lessThan": "same late odd", "lessThanOrEquals": "late odd"} {
		var got []string
		for _, r := range validate(t, `:Stay a rdfs:Class, sh:NodeShape; sh:property [ sh:path :from; sh:`+constraint+` :to ] .`, data) {
			got = append(got, strings.TrimPrefix(r.Focus.Value, "http://e/"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", constraint, got, want)
		}
	}
}

func TestTheManualsExampleWorks(t *testing.T) {
	manual, err := os.ReadFile("../../docs/shapes.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(manual), "```turtle")
	example, _, _ = strings.Cut(example, "```")
	if results := validate(t, example, load(t, `:x a s:Product; s:offers [ s:priceCurrency "USD" ] .`)); len(results) != 2 {
		t.Errorf("got %v", results)
	}
}
