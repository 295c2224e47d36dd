package check

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"kgaudit/crawl"
	"kgaudit/crawl/snapshot"
	"kgaudit/crawl/testenv"
	"kgaudit/explore"
	"kgaudit/metrics/shape"
)

func readSite(t testing.TB, site testenv.Site) *snapshot.Snapshot {
	folder := site.Folder(t)
	store, err := snapshot.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	snap, err := crawl.Folder(t.Context(), folder, store, crawl.Options{Origin: site.Origin})
	if err != nil {
		t.Fatal(err)
	}
	return snap
}

func TestRealSites(t *testing.T) {
	// The occurrences of every error, and of each warning about validity, as counted in the JSON of the distinct pages.
	want := map[string][]string{
		"curtismethod":            {"invalid-json 1", "empty-value 135", "escaped-text 208", "malformed-value 39", "required-property 4"},
		"interpretive-governance": {"wrong-domain 132", "required-property 2"},
		"nagoya-bites":            {"invalid-json 1", "malformed-value 246", "required-property 129", "unknown-term 116"},
		"purecane":                {"invalid-json 168", "empty-value 516", "wrong-range 44"},
	}
	for _, site := range testenv.Sites {
		t.Run(site.Name, func(t *testing.T) {
			findings, _, _ := runOn(readSite(t, site), Options{})
			var got []string
			for _, f := range findings {
				if f.Category == ofValidity && f.Severity != Note {
					got = append(got, fmt.Sprint(f.Check, " ", f.Count))
				}
			}
			if !slices.Equal(got, want[site.Name]) || len(findings) > 25 {
				t.Errorf("got %q among %d findings, want %q in a short list", got, len(findings), want[site.Name])
			}
		})
	}
}

func benchmark(b *testing.B, snap *snapshot.Snapshot) {
	site := explore.Open(snap)
	structure := shape.Of(site.Graph)
	Run(site, structure, Options{})
	b.ReportAllocs()
	for b.Loop() {
		Run(site, structure, Options{})
	}
}

func BenchmarkRealSites(b *testing.B) {
	for _, site := range testenv.Sites {
		b.Run(site.Name, func(b *testing.B) { benchmark(b, readSite(b, site)) })
	}
}

func BenchmarkFaultyPages(b *testing.B) {
	for _, pages := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(pages), func(b *testing.B) {
			benchmark(b, snapshotOf(origin, shop(pages/2, pages/2, rand.New(rand.NewPCG(1, 1)))))
		})
	}
}
