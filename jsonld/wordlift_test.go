package jsonld_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"kgaudit/crawl/fetch"
	"kgaudit/crawl/page"
	"kgaudit/crawl/testenv"
	"kgaudit/crawl/wordlift"
	"kgaudit/crawl/wordlift/wordlifttest"
	"kgaudit/jsonld"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/vocab"
)

func standIn(t testing.TB, config wordlifttest.Config, method wordlift.Method) wordlift.Options {
	config.Context, config.IsA = vocab.Context(), vocab.IsA
	return wordlift.Options{
		BaseURL: wordlifttest.New(t, config).URL, Key: wordlifttest.Key, Method: method,
		Vocabulary: wordlift.Vocabulary{PropertiesOf: vocab.PropertiesOf, Range: vocab.Range},
		Network:    fetch.Options{Backoff: time.Microsecond},
	}
}

func asPage(graph string) []*page.Page {
	return []*page.Page{{URL: "https://data.example/", Blocks: []page.Block{{Syntax: page.JSONLD, Text: graph}}}}
}

// spelt returns a page's statements in order, each blank node spelt as what is
// said of it. GraphQL gives no data types, so they count only if asked for.
func spelt(pages []*page.Page, datatypes bool) []string {
	d := jsonld.Extract(pages)
	quads := d.Documents[0].Blocks[0].Quads
	var spell func(id rdf.ID) string
	spell = func(id rdf.ID) string {
		term := d.Terms.Term(id)
		if !datatypes {
			term.Datatype = ""
		}
		if term.Kind != rdf.Blank {
			return fmt.Sprint(term)
		}
		var said []string
		for _, q := range quads {
			if q.Subject == id {
				said = append(said, spell(q.Predicate)+spell(q.Object))
			}
		}
		slices.Sort(said)
		return fmt.Sprint(said)
	}
	var lines []string
	for _, q := range quads {
		lines = append(lines, spell(q.Subject)+spell(q.Predicate)+spell(q.Object))
	}
	slices.Sort(lines)
	return lines
}

func wantShop(t *testing.T, config wordlifttest.Config, method wordlift.Method) {
	t.Helper()
	config.Graph = wordlifttest.Shop
	pulled, err := wordlift.Pull(t.Context(), standIn(t, config, method))
	if err != nil {
		t.Fatal(err)
	}
	got, want := spelt(pulled.Pages, method == wordlift.Export), spelt(asPage(config.Graph), method == wordlift.Export)
	if len(want) < 70 || !slices.Equal(got, want) {
		only := func(these, others []string) string {
			return strings.Join(slices.DeleteFunc(slices.Clone(these), func(s string) bool { return slices.Contains(others, s) }), "\n")
		}
		t.Errorf("%d statements for the file's %d\nmissing:\n%s\nadded:\n%s", len(got), len(want), only(want, got), only(got, want))
	}
}

func TestAWordLiftExportGivesTheStatementsOfItsFile(t *testing.T) {
	wantShop(t, wordlifttest.Config{Flaky: true}, wordlift.Export)
}

// These settings put every two switches in all four of their positions.
func TestAGraphQLPullGivesTheStatementsOfItsFile(t *testing.T) {
	for i, bits := range []int{0x00, 0xff, 0x0f, 0xf0, 0x33, 0xcc, 0x55, 0xaa} {
		config := wordlifttest.Config{Switches: wordlifttest.SwitchesFrom(bits), BlankLabels: i%3 == 1}
		t.Run(fmt.Sprintf("%08b", bits), func(t *testing.T) { wantShop(t, config, wordlift.GraphQL) })
	}
}

func TestWordLiftQueriesSuitTheReferenceSchema(t *testing.T) {
	schema, err := os.ReadFile(testenv.Data(t, "reference/wordlift.graphql"))
	if err != nil {
		t.Fatal(err)
	}
	config := wordlifttest.Config{Graph: wordlifttest.Shop, Schema: string(schema), ListNested: true}
	wantShop(t, config, wordlift.GraphQL)
	client, err := wordlift.NewClient(standIn(t, config, ""))
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	hits, err := client.Search(t.Context(), "two litres", 1)
	if err != nil || len(hits) != 1 {
		t.Fatalf("got %v, %v", hits, err)
	}
	kettle, err := client.Resource(t.Context(), hits[0].IRI)
	if said := strings.Join(spelt(asPage(kettle), false), "\n"); err != nil || !strings.Contains(said, "MonetaryAmount") {
		t.Errorf("got %s, %v; want the offer's shipping rate", said, err)
	}
}

func BenchmarkWordLiftPull(b *testing.B) {
	for _, size := range []int{1000, 10000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			products := make([]string, size)
			for i := range products {
				products[i] = fmt.Sprintf(`{"@id":"https://data.example/%d","@type":"Product","name":"Kettle %[1]d","offers":{"@type":"Offer","price":"%[1]d"}}`, i)
			}
			options := standIn(b, wordlifttest.Config{Graph: `{"@context":"https://schema.org","@graph":[` + strings.Join(products, ",") + `]}`}, wordlift.GraphQL)
			for b.Loop() {
				if _, err := wordlift.Pull(b.Context(), options); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
