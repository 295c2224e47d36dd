package main

import (
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"kgaudit/cmd/internal/demo"
	"kgaudit/crawl/snapshot"
	"kgaudit/crawl/testenv"
	"kgaudit/metrics/check"
	"kgaudit/metrics/fix"
	"kgaudit/metrics/stats"
)

// pasteFixes copies a site with an audit's fixes.jsonl pasted into its pages.
func pasteFixes(t *testing.T, root string, a audited) string {
	t.Helper()
	blocks, err := fix.ReadBlocks(readFile(t, a.dir, "fixes.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	snap, err := snapshot.Load(a.dir)
	if err != nil {
		t.Fatal(err)
	}
	files, byFile := map[string]string{}, map[string][]fix.Block{}
	for _, visit := range snap.Visits {
		if visit.Outcome == snapshot.Read {
			files[visit.URL] = visit.File
		}
	}
	for _, block := range blocks {
		byFile[files[block.Page]] = append(byFile[files[block.Page]], block)
	}
	scripts := regexp.MustCompile(`(?is)<script[^>]*application/ld\+json[^>]*>(.*?)</script>`)
	pasted := edited(t, root, func(name string, html []byte) []byte {
		for _, block := range byFile[name] {
			if block.Replaces == nil {
				html = slices.Concat(html, []byte(`<script type="application/ld+json">`), block.JSONLD, []byte("</script>"))
				continue
			}
			at := scripts.FindAllSubmatchIndex(html, *block.Replaces+1)[*block.Replaces]
			html = slices.Concat(html[:at[2]], block.JSONLD, html[at[3]:])
		}
		delete(byFile, name)
		return html
	})
	if len(byFile) > 0 {
		t.Fatalf("%d pages with fixes have no file", len(byFile))
	}
	return pasted
}

// errorsByCheck counts an audit's errors. A template's name may change with its markup.
func errorsByCheck(a audited) map[string]int {
	counts := map[string]int{}
	for _, finding := range a.Findings {
		if finding.Severity == check.Error {
			counts[finding.Check] += finding.Count
		}
	}
	return counts
}

func closeTheLoop(t *testing.T, root, origin string) {
	ask := func(source string, flags ...string) audited {
		return audit(t, source, append(flags, "--origin", origin, "--modes", "guided")...)
	}
	before := ask(root)
	now, predicted := before.Metrics.Answerability, before.WithAllFixes.Answerability
	gained := 0
	for _, f := range before.Fixes {
		gained += f.Gain
	}
	if want := int(math.Round((predicted.Value - now.Value) * float64(now.N))); gained != want || gained <= 0 {
		t.Errorf("the fixes' gains add up to %d questions, and the prediction to %d", gained, want)
	}

	whatIf := ask(before.dir, "--with", filepath.Join(before.dir, "fixes.jsonl"))
	if *whatIf.Metrics.Answerability != *predicted || *whatIf.Score != *before.WithAllFixes.Score {
		t.Errorf("--with gives %+v and score %d, not %+v and %d", *whatIf.Metrics.Answerability, *whatIf.Score, *predicted, *before.WithAllFixes.Score)
	}

	after := ask(pasteFixes(t, root, before), "--baseline", before.dir)
	if got := after.Metrics.Answerability.Value; math.Abs(got-predicted.Value) > 0.02 {
		t.Errorf("answerability is %.3f with the fixes pasted in, and was predicted as %.3f", got, predicted.Value)
	}
	for _, f := range after.Fixes {
		if f.NeedsPerson == "" {
			t.Errorf("%s is recommended again, for %d pages", f.ID, f.Pages)
		}
	}
	old := errorsByCheck(before)
	for name, count := range errorsByCheck(after) {
		if count > old[name] {
			t.Errorf("the fixes take %s from %d errors to %d", name, old[name], count)
		}
	}

	otherBefore := ask(before.dir, "--seed", "2")
	otherAfter := ask(after.dir, "--baseline", otherBefore.dir)
	if string(readFile(t, otherBefore.dir, "fixes.jsonl")) != string(readFile(t, before.dir, "fixes.jsonl")) {
		t.Error("the markup of the fixes depends on the seed")
	}
	gain, otherGain := stats.Proportion(gained, now.N), otherAfter.Metrics.Answerability.Value-otherBefore.Metrics.Answerability.Value
	if otherGain < gain.Low || otherGain > gain.High {
		t.Errorf("with another seed the gain is %.3f, outside %.3f to %.3f", otherGain, gain.Low, gain.High)
	}
	t.Logf("before %.1f, predicted %.1f, pasted %.1f; gain %.1f (%.1f to %.1f), with another seed %.1f", 100*now.Value, 100*predicted.Value,
		100*after.Metrics.Answerability.Value, 100*gain.Value, 100*gain.Low, 100*gain.High, 100*otherGain)
}

func TestPastedFixesGainWhatWasPredicted(t *testing.T) {
	t.Run("demo", func(t *testing.T) { closeTheLoop(t, demoFolder(t), demo.Origin) })
	forEachSite(t, func(t *testing.T, site testenv.Site, root string) { closeTheLoop(t, root, site.Origin) })
}
