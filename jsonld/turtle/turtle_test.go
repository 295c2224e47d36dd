package turtle

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kgaudit/crawl/testenv"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/turtle/syntax"
)

// brief writes a statement without the namespaces that the tests use.
func brief(s rdf.Statement) string {
	var parts []string
	for _, term := range []rdf.Term{s.Subject, s.Predicate, s.Object, s.Graph} {
		parts = append(parts, strings.Join(strings.Fields(term.Value+" "+term.Datatype+" "+term.Language), "~"))
	}
	short := strings.NewReplacer("http://e/", "", rdf.RDF, "", rdf.XSD, "")
	return short.Replace(strings.TrimSpace(strings.Join(parts, " ")))
}

var documents = map[string]string{
	`<a> a <C>; <p> 1, -2.5, 1.e3, true;; .`:             "a type C|a p 1~integer|a p -2.5~decimal|a p 1.e3~double|a p true~boolean",
	"\uFEFF@prefix : <x/> . # note\r:a.b :p :c\\-%20:d.": "x/a.b x/p x/c-%20:d",
	`BASE <d/e> prefix é: <#> é:a é: <../z>.`:            "d/e#a d/e# z",
	`<a> <p> """x"y""", 'caf\u00e9'@FR, "1"^^<T>, "" .`:  `a p x"y|a p café~fr|a p 1~T|a p`,
	`<a> <p> "s"^^<` + rdf.XSD + `string>, 7.`:           "a p s|a p 7~integer",
	`[ <p> _:b0 ] . _:b0 <p> [] . [] <p> [ <q> <z>; ] .`: "b0 p b1|b1 p b2|b4 q z|b3 p b4",
	"\u00a0<a>\u00a0a\u00a0<C> .":                        "a type C",
	`<a> <p> (<x> ()) .`:                                 "b0 first x|b0 rest b1|b1 first nil|b1 rest nil|a p b0",
}

func TestParse(t *testing.T) {
	for text, want := range documents {
		var got []string
		err := Parse(text, "http://e/", func(s rdf.Statement) { got = append(got, brief(s)) })
		if err != nil || strings.Join(got, "|") != want {
			t.Errorf("%s\n got %q, %v\nwant %q", text, got, err, want)
		}
	}
}

func TestErrorsNameThePlaceAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"<a> <p> <b>":                           `line 1, column 12: expected ".", but the text ends`,
		"\r\n<é> x:p <b> .":                     `line 2, column 5: the prefix "x:" is not declared`,
		"<a> <p> <b c> .":                       "holds a space",
		"<a> <p> \"b\n\" .":                     "not closed on its line",
		`<a> <p> "\q" .`:                        "not a valid escape",
		`<a> <p> "\uD800" .`:                    "not a valid escape",
		"<a> <p> \"caf\xe9\" .":                 "column 13: this is not UTF-8",
		"<a> <p> “b” .":                         "curly",
		`"a" <p> <b> .`:                         "expected a subject",
		"[] .":                                  "expected a property",
		"<a> <p> << <a> <p> <b> >> .":           "quoted triples",
		"<a> <p> " + strings.Repeat("(", 10000): "nested more than 200",
	} {
		if err := Parse(text, "", func(rdf.Statement) {}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestParseNQuads(t *testing.T) {
	var got []string
	err := ParseNQuads("_:x <p> \"v\"@en <g> .\n<a> <p> _:x.\n<a> <p> 1 .", func(s rdf.Statement) { got = append(got, brief(s)) })
	if want := []string{"x p v~en g", "a p x"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if err == nil || !strings.HasPrefix(err.Error(), "line 3, column 9") {
		t.Errorf("a bare number gave %v", err)
	}
}

func TestResolve(t *testing.T) {
	for reference, want := range map[string]string{
		"": "http://h/a/b?q", "#": "http://h/a/b?q#", "?r": "http://h/a/b?r", "é": "http://h/a/é", ".": "http://h/a/",
		"../../x": "http://h/x", "/x/./y/..": "http://h/x/", "//o/x": "http://o/x", "urn:x": "urn:x", "x?y/../z": "http://h/a/x?y/../z",
	} {
		if got := syntax.Resolve("http://h/a/b?q#f", reference); got != want {
			t.Errorf("%q: got %s, want %s", reference, got, want)
		}
	}
}

// The counts are Oxigraph's, of distinct triples a file.
func TestPublishedOntologiesHaveTheirTripleCounts(t *testing.T) {
	for pattern, want := range map[string]int{
		"prov.ttl": 1664, "dcat-ap-SHACL.ttl": 1968, "sparql-examples/*.ttl": 114, "schemaorg-current-https.ttl.gz": 17231,
	} {
		files, _ := filepath.Glob(testenv.Data(t, "eval/ontology/"+pattern))
		got := 0
		for _, file := range files {
			distinct := map[rdf.Statement]bool{}
			if err := Parse(readText(t, file), "http://e/", func(s rdf.Statement) { distinct[s] = true }); err != nil {
				t.Errorf("%s: %v", file, err)
			}
			got += len(distinct)
		}
		if got != want {
			t.Errorf("%s has %d triples, want %d", pattern, got, want)
		}
	}
}

func readText(t *testing.T, file string) string {
	content, err := os.ReadFile(file)
	if unzipped, notZipped := gzip.NewReader(bytes.NewReader(content)); notZipped == nil {
		content, err = io.ReadAll(unzipped)
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func FuzzParse(f *testing.F) {
	for text := range documents {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		check := func(s rdf.Statement) {
			if s.Subject.Kind == rdf.Literal || s.Predicate.Kind != rdf.IRI || s.Object.Kind == 0 {
				t.Errorf("emitted %v", s)
			}
		}
		for _, err := range []error{Parse(text, "http://e/a/b", check), ParseNQuads(text, check)} {
			if placed := new(syntax.Error); err != nil && !errors.As(err, &placed) {
				t.Errorf("an error without a place: %v", err)
			}
		}
	})
}
