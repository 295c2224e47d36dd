package shacl

import (
	"maps"
	"strings"
	"testing"

	"kgaudit/crawl/testenv"
	"kgaudit/jsonld"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/store"
	"kgaudit/jsonld/store/storetest"
)

// countBrokenRules checks the top-level items of each page by itself.
func countBrokenRules(t testing.TB, dataset *jsonld.Dataset) map[string]int {
	counts := map[string]int{}
	for _, document := range dataset.Documents {
		var roots []rdf.ID
		for _, block := range document.Blocks {
			roots = append(roots, block.Roots...)
		}
		page := store.FromDataset(&jsonld.Dataset{Terms: dataset.Terms, Documents: []jsonld.Document{document}})
		results, err := RichResults().ValidateNodes(t.Context(), page, roots)
		if err != nil {
			t.Fatal(err)
		}
		for _, result := range results {
			counts[strings.TrimPrefix(result.Rule.Value, rulePrefix)]++
		}
	}
	return counts
}

func TestRichResultsOnRealSites(t *testing.T) {
	// These counts were confirmed in the pages' JSON. The other three sites break no rule.
	want := map[string]map[string]int{
		"curtismethod":            {"Event.location": 4},
		"interpretive-governance": {"ProfilePage.mainEntity": 2},
		"nagoya-bites":            {"AggregateRating.ratingCount": 129},
	}
	for _, site := range testenv.Sites {
		if got := countBrokenRules(t, storetest.Site(t, site)); !maps.Equal(got, want[site.Name]) {
			t.Errorf("%s: got %v, want %v", site.Name, got, want[site.Name])
		}
	}
}

func BenchmarkRichResults(b *testing.B) {
	for _, site := range testenv.Sites {
		dataset := storetest.Site(b, site)
		b.Run(site.Name, func(b *testing.B) {
			for b.Loop() {
				countBrokenRules(b, dataset)
			}
			b.ReportMetric(float64(len(dataset.Documents)), "pages")
		})
	}
}
