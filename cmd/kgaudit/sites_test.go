package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kgaudit/cmd/internal/folder"
	"kgaudit/crawl/page"
	"kgaudit/crawl/snapshot"
	"kgaudit/crawl/testenv"
	"kgaudit/explore"
	"kgaudit/jsonld"
)

func forEachSite(t *testing.T, test func(t *testing.T, site testenv.Site, root string)) {
	for _, site := range testenv.Sites {
		t.Run(site.Name, func(t *testing.T) {
			t.Parallel()
			test(t, site, site.Folder(t))
		})
	}
}

// statementsByPage groups an audit's N-Quads by their graph.
func statementsByPage(t *testing.T, dir string) map[string][]string {
	pages := map[string][]string{}
	for line := range strings.Lines(run(t, "export", dir, "--format", "nquads").want(t, 0).stdout) {
		graph := line[strings.LastIndex(line, " <")+1:]
		pages[graph] = append(pages[graph], line)
	}
	return pages
}

func TestFolderAndCrawlGiveTheSameStatements(t *testing.T) {
	forEachSite(t, func(t *testing.T, site testenv.Site, root string) {
		fromFolder := statementsByPage(t, audit(t, root, "--origin", site.Origin).dir)
		crawled := statementsByPage(t, audit(t, serve(t, staticHost(root)), "--origin", site.Origin).dir)
		both := 0
		for page, statements := range crawled {
			if want, found := fromFolder[page]; found {
				if both++; !slices.Equal(statements, want) {
					t.Errorf("%s: %d statements over HTTP differ from %d in the folder", page, len(statements), len(want))
				}
			}
		}
		if 10*both < 9*len(crawled) || 2*both < len(fromFolder) {
			t.Errorf("only %d pages are in both the crawl's %d and the folder's %d", both, len(crawled), len(fromFolder))
		}
	})
}

// withoutTimes returns result.json less what may differ between two runs.
func withoutTimes(t *testing.T, dir string) string {
	return regexp.MustCompile(`"taken": ?"[^"]*"|127\.0\.0\.1:\d+`).ReplaceAllString(string(readFile(t, dir, "result.json")), "")
}

func TestResultDoesNotDependOnConcurrency(t *testing.T) {
	forEachSite(t, func(t *testing.T, site testenv.Site, root string) {
		address := serve(t, staticHost(root))
		first := audit(t, address, "--origin", site.Origin, "--concurrency", "1")
		if withoutTimes(t, first.dir) != withoutTimes(t, audit(t, address, "--origin", site.Origin, "--concurrency", "16").dir) {
			t.Error("two crawls differ")
		}
		again := command(t, "audit", first.dir, "-o", "again")
		again.Env = append(again.Env, "GOMAXPROCS=1")
		finish(t, again).want(t, 0)
		if !bytes.Equal(readFile(t, first.dir, "result.json"), readFile(t, again.Dir, "again", "result.json")) {
			t.Error("a re-analysis on one processor differs")
		}
	})
}

// A variation audits a copy of a real site's snapshot with its markup changed.
type variation struct {
	t        *testing.T
	original audited
	site     *explore.Site
}

func (v variation) score(change func(index int, blocks []string) []string) int {
	snap, err := snapshot.Load(v.original.dir)
	if err != nil {
		v.t.Fatal(err)
	}
	for i, p := range snap.Pages {
		var texts []string
		for _, block := range p.Blocks {
			texts = append(texts, block.Text)
		}
		p.Blocks = nil
		for _, text := range change(i, texts) {
			p.Blocks = append(p.Blocks, page.Block{Syntax: page.JSONLD, Text: text, Line: 1, Column: 1})
		}
	}
	dir := v.t.TempDir()
	store, err := snapshot.Open(dir)
	if err != nil {
		v.t.Fatal(err)
	}
	if err := store.Save(snap); err != nil {
		v.t.Fatal(err)
	}
	store.Close()
	return *audit(v.t, dir, "--modes", "guided").Score
}

// adding scores the site with one more WebPage block on each page.
func (v variation) adding(properties func(index int) map[string]any) int {
	return v.score(func(i int, blocks []string) []string {
		node := properties(i)
		node["@context"], node["@type"], node["url"] = "https://schema.org", "WebPage", v.site.Snapshot.Pages[i].URL
		text, _ := json.Marshal(node)
		return append(blocks, string(text))
	})
}

func (v variation) mentions(pages []int32) map[string]any {
	var targets []any
	for _, page := range pages {
		targets = append(targets, map[string]any{"@id": v.site.Snapshot.Pages[page].URL})
	}
	return map[string]any{"mentions": targets}
}

// withoutType drops the nodes of a type from a block, mended if need be.
func withoutType(block jsonld.Block, text, name string) string {
	var prune func(value any) any
	prune = func(value any) any {
		switch value := value.(type) {
		case []any:
			for i := range value {
				value[i] = prune(value[i])
			}
		case map[string]any:
			if value["@type"] == name {
				return nil
			}
			for key := range value {
				value[key] = prune(value[key])
			}
		}
		return value
	}
	var value any
	if !strings.Contains(text, `"`+name+`"`) || json.Unmarshal([]byte(text), &value) != nil && json.Unmarshal([]byte(block.Mended), &value) != nil {
		return text
	}
	if value = prune(value); value == nil {
		return "[]"
	} else if block.Status != jsonld.Valid {
		return text
	}
	pruned, _ := json.Marshal(value)
	return string(pruned)
}

func TestScoreFollowsTrueMarkupOnly(t *testing.T) {
	forEachSite(t, func(t *testing.T, site testenv.Site, root string) {
		v := variation{t: t, original: audit(t, root, "--origin", site.Origin)}
		var err error
		if v.site, err = folder.ReadSite(v.original.dir); err != nil {
			t.Fatal(err)
		}
		base := *v.original.Score
		log := fmt.Sprintf("as published %d", base)
		atMost := func(what string, got, limit int) {
			if log += fmt.Sprintf("; %s %d", what, got); got > limit {
				t.Errorf("%s takes the score from %d to %d, over %d", what, base, got, limit)
			}
		}
		atMost("no markup", v.score(func(int, []string) []string { return nil }), 0)
		for _, typ := range v.original.Atlas.Types[:min(4, len(v.original.Atlas.Types))] {
			atMost("no "+typ.Label, v.score(func(page int, blocks []string) []string {
				for i := range blocks {
					blocks[i] = withoutType(v.site.Dataset.Documents[page].Blocks[i], blocks[i], typ.Label)
				}
				return blocks
			}), base)
		}
		atMost("repeated blocks", v.score(func(_ int, blocks []string) []string { return slices.Repeat(blocks, 2) }), base+2)
		atMost("empty WebPages", v.adding(func(int) map[string]any { return map[string]any{} }), base+2)
		atMost("publisher links", v.adding(func(int) map[string]any {
			return map[string]any{"publisher": map[string]any{"@type": "Organization", "name": "The Publisher", "url": site.Origin}}
		}), base+2)
		atMost("a menu in markup", v.adding(func(int) map[string]any { return v.mentions(mostReferred(v.site, 20)) }), base+2)

		mirrored := v.adding(func(page int) map[string]any {
			var targets []int32
			for _, reference := range v.site.Content().Pages[page].References {
				targets = append(targets, reference.To)
			}
			return v.mentions(targets)
		})
		if mirrored < base+10 {
			t.Errorf("mirroring the prose links takes the score from %d only to %d", base, mirrored)
		}
		random := rand.New(rand.NewPCG(1, 1))
		atMost("random links", v.adding(func(int) map[string]any {
			targets := make([]int32, 5)
			for i := range targets {
				targets[i] = random.Int32N(int32(len(v.site.Snapshot.Pages)))
			}
			return v.mentions(targets)
		}), base+(mirrored-base-1)/3)
		t.Logf("%s; mirrored links %d", log, mirrored)
	})
}

func mostReferred(site *explore.Site, count int) []int32 {
	references := map[int32]int{}
	var pages []int32
	for i, p := range site.Content().Pages {
		pages = append(pages, int32(i))
		for _, reference := range p.References {
			references[reference.To]++
		}
	}
	slices.SortStableFunc(pages, func(a, b int32) int { return references[b] - references[a] })
	return pages[:count]
}
