package snapshot

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"

	"kgaudit/crawl/page"
)

// sample sets every stored field, which TestSampleIsComplete holds it to.
func sample() *Snapshot {
	return &Snapshot{
		Kind: Site, Source: "http://localhost/", Origin: "https://example.com", Taken: time.Unix(1700000000, 5).UTC(),
		Pages: []*page.Page{{
			URL: "https://example.com/", Base: "base", Canonical: "canonical", Refresh: "refresh", Language: "fr", Title: "Été",
			Meta: page.Meta{{Name: "author", Content: "A"}, {Name: "og:type"}}, Robots: []string{"noindex", ""},
			Blocks:           []page.Block{{Syntax: page.JSONLD, Text: "{\xff}", Line: 300, Column: 2, Rendered: true}, {}},
			Passages:         []page.Passage{{Role: page.Heading2, InMain: true, Text: "a link", Links: []page.Link{{URL: "one", Start: 2, End: 6}, {URL: "two"}}}},
			ScriptsAddMarkup: true, IsShell: true, LoadsWordLift: true, Unread: "Some links.",
		}, {}},
		Visits:   []Visit{{"url", Duplicate, 200, true, "target", "detail", true, "file", "etag", "modified"}, {}},
		Robots:   Robots{200, "User-agent: *"},
		Sitemaps: []Sitemap{{"map", 3, "problem"}, {URL: "sound"}},
		LLMsTxt:  true, Rendered: true, Notes: []string{"A note."},
	}
}

func TestSampleIsComplete(t *testing.T) {
	var check func(name string, v reflect.Value)
	check = func(name string, v reflect.Value) {
		switch {
		case name == ".Pages.Links":
		case v.IsZero():
			t.Errorf("%s is not in the sample: is it stored?", name)
		case v.Kind() == reflect.Pointer:
			check(name, v.Elem())
		case v.Kind() == reflect.Slice:
			check(name, v.Index(0))
		case v.Kind() == reflect.Struct && name != ".Taken":
			for field, value := range v.Fields() {
				check(name+"."+field.Name, value)
			}
		}
	}
	check("", reflect.ValueOf(sample()))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func saved(t testing.TB, s *Snapshot) (dir string) {
	dir = t.TempDir()
	store, err := Open(dir)
	must(t, err)
	must(t, errors.Join(store.Save(s), store.Close()))
	return dir
}

func TestSaveAndLoad(t *testing.T) {
	// The folder in testdata was written by the first version of the format.
	for _, dir := range []string{saved(t, sample()), "testdata"} {
		loaded, err := Load(dir)
		if must(t, err); !reflect.DeepEqual(loaded, sample()) {
			t.Errorf("%s: got %+v", dir, loaded)
		}
	}
}

func TestAnyDamageIsNoticed(t *testing.T) {
	dir := saved(t, sample())
	name := filepath.Join(dir, FileName)
	whole, err := os.ReadFile(name)
	must(t, err)
	for i := range whole {
		must(t, os.WriteFile(name, whole[:i], 0o644))
		if _, err := Load(dir); !errors.Is(err, ErrUnfinished) {
			t.Fatalf("cut at %d: %v", i, err)
		}
		whole[i] ^= 0x40
		must(t, os.WriteFile(name, whole, 0o644))
		if _, err := Load(dir); err == nil {
			t.Fatalf("a change of byte %d went unnoticed", i)
		}
		whole[i] ^= 0x40
	}
}

func TestResumeKeepsWholeEntries(t *testing.T) {
	dir, settings := t.TempDir(), Settings{"reading", "selection"}
	first := &Entry{Key: "a", Visit: sample().Visits[0], Page: sample().Pages[0], Digest: 1 << 63, Links: []string{"/ab", "/a", "/ac", "x"}, Sitemaps: []string{"map"}}
	// run begins a crawl, and reports which entries it was left.
	run := func(settings Settings, add ...*Entry) (a, b *Entry) {
		store, err := Open(dir)
		must(t, err)
		defer store.Close()
		must(t, store.Begin(settings))
		for _, entry := range add {
			must(t, store.Append(entry))
		}
		return store.Resumed("a"), store.Resumed("b")
	}
	run(settings, first, &Entry{Key: "b"})
	name := filepath.Join(dir, FileName)
	info, _ := os.Stat(name)
	must(t, os.Truncate(name, info.Size()-1))
	if a, b := run(settings, &Entry{Key: "b"}); !reflect.DeepEqual(a, first) || b != nil {
		t.Errorf("after a torn write got %+v and %+v", a, b)
	}
	if a, b := run(settings); a == nil || b == nil {
		t.Error("lost an entry that followed a torn one")
	}
	if a, _ := run(Settings{"reading", "other"}, first); a != nil {
		t.Error("resumed under other settings")
	}
	must(t, os.Chtimes(name, time.Time{}, time.Now().AddDate(0, -1, 0)))
	if a, _ := run(Settings{"reading", "other"}); a != nil {
		t.Error("resumed a month later")
	}
}

func TestOpen(t *testing.T) {
	dir := saved(t, sample())
	store, err := Open(dir)
	must(t, err)
	if _, err := Open(dir); !errors.Is(err, ErrLocked) {
		t.Errorf("a second run got %v", err)
	}
	if err := store.writeError(&os.PathError{Err: syscall.ENOSPC}); !strings.Contains(err.Error(), "is full") {
		t.Errorf("a full disk reads %q", err)
	}
	must(t, store.Close())
	if _, err := Load(dir); err != nil {
		t.Errorf("opening harmed a finished audit: %v", err)
	}
	for content, words := range map[string]string{magic + "2\n": "newer kgaudit", "someone's file": "not a kgaudit snapshot"} {
		must(t, os.WriteFile(filepath.Join(dir, FileName), []byte(content), 0o644))
		if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%q: got %v", content, err)
		}
	}
}

func TestUnknownFieldsAreSkipped(t *testing.T) {
	var e encoder
	e.number(90, 7)
	e.text(91, "later")
	e.group(92, func() { e.text(1, "later") })
	e.page(sample().Pages[0])
	var d decoder
	if got := d.page(string(e.buf)); d.damaged || !reflect.DeepEqual(got, sample().Pages[0]) {
		t.Errorf("got %+v", got)
	}
}

// FuzzDecode feeds the decoders directly, as a checksum would stop all else.
func FuzzDecode(f *testing.F) {
	var entry, summary encoder
	entry.entry(&Entry{Key: "a", Page: sample().Pages[0], Links: []string{"ab", "ac"}})
	summary.summary(sample(), []int64{20})
	f.Add(string(entry.buf))
	f.Add(string(summary.buf))
	f.Fuzz(func(t *testing.T, data string) {
		new(decoder).summary(data)
		var d decoder
		var once, twice encoder
		if once.entry(d.entry(data)); d.damaged {
			return
		}
		if twice.entry(d.entry(string(once.buf))); d.damaged || string(once.buf) != string(twice.buf) {
			t.Error("an entry changed on its way through the format")
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	s := sample()
	for i := range 10_000 {
		p := &page.Page{URL: fmt.Sprint("https://example.com/", i), Blocks: []page.Block{{Text: strings.Repeat("x", 2000)}}}
		for range 30 {
			p.Passages = append(p.Passages, page.Passage{Text: strings.Repeat("y", 100)})
		}
		s.Pages, s.Visits = append(s.Pages, p), append(s.Visits, Visit{URL: p.URL, Outcome: Read})
	}
	dir := saved(b, s)
	b.ReportAllocs()
	for b.Loop() {
		_, err := Load(dir)
		must(b, err)
	}
}
