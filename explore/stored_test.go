package explore_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"testing"
	"time"
	"weak"

	"kgaudit/crawl/page"
	"kgaudit/crawl/snapshot"
	"kgaudit/explore"
	"kgaudit/explore/walk"
	"kgaudit/jsonld"
)

// shop has more pages than one chunk of a stored site holds, and one broken block.
func shop() *snapshot.Snapshot {
	snap := &snapshot.Snapshot{Kind: snapshot.Site, Origin: "https://shop.example", Taken: time.Unix(1e9, 0)}
	for i := range 2100 {
		address := fmt.Sprintf("%s/%04d", snap.Origin, i)
		markup := fmt.Sprintf(`{"@context":"https://schema.org","@type":"Product","name":"Kettle %d","url":%q,"weight":%[1]d,
			"description":"Boils water quickly. Holds %[1]d spoons.","brand":{"@type":"Brand","name":"Maker %[3]d"},"isRelatedTo":{"@id":"#gone"}}`, i, address, i%7)
		if i == 5 {
			markup = markup[:len(markup)-1] + ",}"
		}
		snap.Pages = append(snap.Pages, &page.Page{URL: address, Base: address, Blocks: []page.Block{{Syntax: page.JSONLD, Text: markup}}})
	}
	return snap
}

func restore(t *testing.T, snap *snapshot.Snapshot, stored []byte) (*explore.Site, error) {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(stored), int64(len(stored)))
	if err != nil {
		t.Fatal(err)
	}
	return explore.Restore(snap, archive)
}

func TestStoredSite(t *testing.T) {
	snap := shop()
	site := explore.Open(snap)
	var stored bytes.Buffer
	if err := site.Store(&stored); err != nil {
		t.Fatal(err)
	}
	restored, err := restore(t, snap, stored.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	describe := func(s *explore.Site) string {
		probe := s.Walker().Run("How many spoons does Kettle 2077 hold?", walk.Guided, 0)
		return fmt.Sprint(*s.Graph, s.Dataset.Documents, *s.Lenient().Graph, probe)
	}
	if describe(restored) != describe(site) {
		t.Error("the restored site differs from the one that was stored")
	}

	damaged := bytes.Replace(stored.Bytes(), []byte("Kettle 2077"), []byte("Kettle 2078"), 1)
	if _, err := restore(t, snap, damaged); !errors.Is(err, zip.ErrChecksum) {
		t.Errorf("a changed byte gave %v", err)
	}
	snap.Taken = snap.Taken.Add(time.Second)
	if _, err := restore(t, snap, stored.Bytes()); !errors.Is(err, explore.ErrStale) {
		t.Errorf("another snapshot gave %v", err)
	}
}

func TestPreparedPatchesLetTheGraphGo(t *testing.T) {
	site := explore.Open(shop())
	patch := func(name string) jsonld.Patch {
		return jsonld.Patch{Page: site.Snapshot.Pages[0].URL, Replaces: -1, JSONLD: `{"@context":"https://schema.org","@type":"Person","@id":"#` + name + `","name":"` + name + `"}`}
	}
	site.Walker()
	published := weak.Make(site.Graph)
	publish, err := site.Prepare([]jsonld.Patch{patch("a"), patch("b")})
	if err != nil {
		t.Fatal(err)
	}
	if runtime.GC(); published.Value() != nil {
		t.Error("the published graph is still held")
	}
	g := publish(func(patch int) bool { return patch == 1 }).Graph
	if a, b := g.Find("https://shop.example/0000#a"), g.Find("https://shop.example/0000#b"); a >= 0 || b < 0 {
		t.Errorf("choosing only the second patch gave the entities %d and %d", a, b)
	}
}
