package jsonld

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/piprate/json-gold/ld"

	"kgaudit/crawl/page"
	"kgaudit/crawl/testenv"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/turtle"
	"kgaudit/jsonld/vocab"
)

const suiteBase = "https://w3c.github.io/json-ld-api/tests/"

type suiteTest struct {
	ID              string   `json:"@id"`
	Types           []string `json:"@type"`
	Input, Expect   string
	ExpectErrorCode string
	Option          struct {
		Base, SpecVersion, ProcessingMode, ExpandContext, ContentType string
		ProduceGeneralizedRdf                                         bool
		ExtractAllScripts                                             *bool
	}
}

// suite is the folder of the W3C's JSON-LD tests, and loads their contexts.
type suite string

func openSuite(t *testing.T, kind string) (suite, []suiteTest) {
	s := suite(testenv.Unpacked(t, "conformance/json-ld-api.tar.zst"))
	var manifest struct{ Sequence []suiteTest }
	if err := json.Unmarshal([]byte(s.text(kind+"-manifest.jsonld")), &manifest); err != nil {
		t.Fatal(err)
	}
	return s, slices.DeleteFunc(manifest.Sequence, func(test suiteTest) bool { return test.Option.SpecVersion == ld.JsonLd_1_0 })
}

func (s suite) text(name string) string {
	text, _ := os.ReadFile(filepath.Join(string(s), name))
	return string(text)
}

// suiteLoader gives up on a context that includes itself, as json-gold does not.
type suiteLoader struct {
	suite
	loads int
}

func (l *suiteLoader) LoadDocument(address string) (*ld.RemoteDocument, error) {
	if l.loads++; l.loads > 100 {
		return nil, fmt.Errorf("%s includes itself", address)
	}
	document, err := ld.DocumentFromReader(strings.NewReader(l.text(strings.TrimPrefix(address, suiteBase))))
	return &ld.RemoteDocument{DocumentURL: address, Document: document}, err
}

func (s suite) options(test suiteTest) *ld.JsonLdOptions {
	options := ld.NewJsonLdOptions(suiteBase + test.Input)
	options.DocumentLoader = &suiteLoader{suite: s}
	options.ProduceGeneralizedRdf = test.Option.ProduceGeneralizedRdf
	if test.Option.Base != "" {
		options.Base = test.Option.Base
	}
	if test.Option.ProcessingMode != "" {
		options.ProcessingMode = test.Option.ProcessingMode
	}
	return options
}

// input puts the context that a test gives as an option into its document.
func (s suite) input(test suiteTest) string {
	text := s.text(test.Input)
	if test.Option.ExpandContext != "" {
		text = `{"@context": "` + suiteBase + test.Option.ExpandContext + `", "@graph": ` + text + `}`
	}
	return text
}

// fingerprint spells a dataset so that equal ones match whatever their blank
// nodes are called: each is named for its surroundings, over several rounds.
func fingerprint(statements []rdf.Statement) string {
	statements = distinct(slices.Clone(statements))
	colours := map[rdf.Term]uint64{}
	spell := func(s rdf.Statement) string {
		for _, term := range []*rdf.Term{&s.Subject, &s.Predicate, &s.Object, &s.Graph} {
			if term.Kind == rdf.Blank {
				term.Value = fmt.Sprint(colours[*term])
			} else {
				term.Value, term.Language = vocab.Fold(term.Value), strings.ToLower(term.Language)
			}
		}
		return s.String()
	}
	for range 4 {
		next := map[rdf.Term]uint64{}
		for _, s := range statements {
			for position, term := range []rdf.Term{s.Subject, s.Predicate, s.Object, s.Graph} {
				if term.Kind == rdf.Blank {
					hash := fnv.New64a()
					fmt.Fprint(hash, position, spell(s))
					next[term] += hash.Sum64()
				}
			}
		}
		colours = next
	}
	lines := make([]string, len(statements))
	for i, s := range statements {
		lines[i] = spell(s)
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// parseNQuads also reads generalised RDF, by giving blank predicates an IRI's form.
func parseNQuads(text string) (statements []rdf.Statement, err error) {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if fields := strings.SplitN(line, " ", 3); len(fields) == 3 && strings.HasPrefix(fields[1], "_:") {
			lines[i] = fields[0] + " <blank:" + fields[1][2:] + "> " + fields[2]
		}
	}
	err = turtle.ParseNQuads(strings.Join(lines, "\n"), func(s rdf.Statement) {
		if label, isBlank := strings.CutPrefix(s.Predicate.Value, "blank:"); isBlank {
			s.Predicate = rdf.Term{Kind: rdf.Blank, Value: label}
		}
		statements = append(statements, s)
	})
	return statements, err
}

// outcome is a processor's statements, or its reason for having none.
type outcome struct {
	statements []rdf.Statement
	failure    string
}

func outcomeOf(d *Dataset, blocks []Block, generalised bool) (result outcome) {
	for _, block := range blocks {
		// To the specification, a document without a context is valid and says nothing.
		if block.Status != Valid && block.Problems[0].Kind != MissingContext {
			return outcome{failure: block.Problems[len(block.Problems)-1].Message}
		}
		for _, q := range block.Quads {
			s := d.Terms.Statement(q)
			if s.Subject.WellFormed() && s.Predicate.WellFormed() && s.Object.WellFormed() && s.Graph.WellFormed() &&
				(generalised || s.Predicate.Kind == rdf.IRI) {
				result.statements = append(result.statements, s)
			}
		}
	}
	return result
}

func (s suite) ours(test suiteTest) outcome {
	options := s.options(test)
	p := &page.Page{URL: options.Base, Blocks: []page.Block{{Syntax: page.JSONLD, Text: s.input(test)}}}
	d := (&expander{options: *options}).extract([]*page.Page{p})
	return outcomeOf(d, d.Documents[0].Blocks, options.ProduceGeneralizedRdf)
}

func plainJSONGold(text string, options *ld.JsonLdOptions) (result outcome) {
	defer func() {
		if reason := recover(); reason != nil {
			result = outcome{failure: fmt.Sprint(reason)}
		}
	}()
	document, err := ld.DocumentFromReader(strings.NewReader(text))
	if err != nil {
		return outcome{failure: err.Error()}
	}
	options.Format = "application/n-quads"
	quads, err := ld.NewJsonLdProcessor().ToRDF(document, options)
	if err == nil {
		result.statements, err = parseNQuads(quads.(string))
	}
	if err != nil {
		result.failure = err.Error()
	}
	return result
}

func (s suite) passes(t *testing.T, test suiteTest, got outcome) bool {
	if test.ExpectErrorCode != "" {
		return strings.Contains(got.failure, test.ExpectErrorCode)
	}
	if got.failure != "" || test.Expect == "" {
		return got.failure == ""
	}
	want, err := parseNQuads(s.text(test.Expect))
	if err != nil {
		t.Errorf("%s: %v", test.Expect, err)
	}
	return fingerprint(got.statements) == fingerprint(want)
}

func TestW3CToRDF(t *testing.T) {
	s, tests := openSuite(t, "toRdf")
	var failed []string
	plainPasses := 0
	for _, test := range tests {
		got := s.ours(test)
		passes, plain := s.passes(t, test, got), s.passes(t, test, plainJSONGold(s.input(test), s.options(test)))
		if plain {
			plainPasses++
		}
		if !passes {
			failed = append(failed, test.ID)
		}
		if plain && !passes {
			t.Errorf("%s passes with json-gold alone, but we give %s\n%s", test.ID, got.failure, fingerprint(got.statements))
		}
	}
	t.Logf("of %d tests we pass %d and json-gold alone %d; we fail %v", len(tests), len(tests)-len(failed), plainPasses, failed)
}

// TestW3CHTML compares statements, so it also runs the tests whose result is
// given as JSON-LD. An audit always reads every script: tests of picking out
// one, by a fragment or as the first, do not apply.
func TestW3CHTML(t *testing.T) {
	s, tests := openSuite(t, "html")
	applicable := 0
	var failed []string
	for _, test := range tests {
		options := s.options(test)
		name, fragment, _ := strings.Cut(test.Input, "#")
		address, _, _ := strings.Cut(options.Base, "#")
		d := Extract([]*page.Page{page.Scan(address, nil, []byte(s.text(name)))})
		blocks := d.Documents[0].Blocks
		wantsAll := slices.Contains(test.Types, "jld:ToRDFTest")
		if test.Option.ExtractAllScripts != nil {
			wantsAll = *test.Option.ExtractAllScripts
		}
		if fragment != "" || !wantsAll && len(blocks) != 1 {
			continue
		}
		applicable++
		got := outcomeOf(d, blocks, false)
		passes := got.failure != ""
		if strings.HasSuffix(test.Expect, ".jsonld") {
			want := plainJSONGold(s.text(test.Expect), options)
			passes = got.failure+want.failure == "" && fingerprint(got.statements) == fingerprint(want.statements)
		} else if test.Expect != "" {
			passes = s.passes(t, test, got)
		}
		if !passes {
			failed = append(failed, test.ID)
		}
	}
	t.Logf("%d of %d tests apply; we fail %v", applicable, len(tests), failed)
	// These join the scripts in one array, which makes a script's @graph a named
	// graph. We read each script alone, so that a bad one costs only itself.
	if want := []string{"#te004", "#tc004", "#tr004"}; !slices.Equal(failed, want) {
		t.Errorf("failed %v, want %v", failed, want)
	}
}

// publishedContext answers every address with schema.org's own context file.
type publishedContext struct{ document any }

func (c publishedContext) LoadDocument(address string) (*ld.RemoteDocument, error) {
	return &ld.RemoteDocument{DocumentURL: address, Document: c.document}, nil
}

// The plain way takes 10 ms a block, so this samples the examples.
func TestSchemaOrgExamplesReadAsWithThePublishedContext(t *testing.T) {
	release := suite(testenv.Unpacked(t, "conformance/schemaorg-"+vocab.Release()+".tar.zst"))
	var published publishedContext
	if err := json.Unmarshal([]byte(release.text("schemaorgcontext.jsonld")), &published.document); err != nil {
		t.Fatal(err)
	}
	compared := 0
	for i, example := range strings.Split(release.text("schemaorg-all-examples.txt"), "\nTYPES:") {
		_, script, _ := strings.Cut(example, "\nJSON:")
		if i%8 != 0 {
			continue
		}
		d := Extract([]*page.Page{page.Scan(home, nil, []byte(script))})
		for b, block := range d.Documents[0].Blocks {
			// json-gold percent-encodes the spaces in a relative reference, which JSON-LD does not.
			got := outcomeOf(d, []Block{block}, false)
			if block.Status != Valid || strings.Contains(verdict(block), "-context") || len(got.statements) < len(block.Quads) {
				continue
			}
			options := ld.NewJsonLdOptions(home)
			options.DocumentLoader = published
			want := plainJSONGold(d.Documents[0].Page.Blocks[b].Text, options)
			if compared++; fingerprint(got.statements) != fingerprint(want.statements) {
				t.Errorf("example %d gives %d statements, want %d %s", i, len(got.statements), len(want.statements), want.failure)
			}
		}
	}
	if compared < 30 {
		t.Errorf("only %d examples were compared", compared)
	}
}
