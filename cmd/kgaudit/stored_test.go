package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"kgaudit/cmd/internal/demo"
)

// Each folder in testdata/stored was written by a release, of the demo's site.
// Never rewrite one: a new format adds a folder of its own.
func TestStoredAuditsStillOpen(t *testing.T) {
	stored, _ := filepath.Glob(filepath.Join("testdata", "stored", "*"))
	if len(stored) == 0 {
		t.Fatal("there is no stored audit")
	}
	for _, source := range stored {
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS(source)); err != nil {
			t.Fatal(err)
		}
		then, now := readAudit(t, dir), audit(t, dir, "--baseline", dir)
		if now.Coverage.Pages != then.Coverage.Pages || now.Coverage.Statements != then.Coverage.Statements || len(now.Questions) != len(then.Questions) {
			t.Errorf("%s opens as %+v, and was %+v", source, now.Coverage, then.Coverage)
		}
		run(t, "ask", dir, "How much does First Frost Green cost?").want(t, 0, "9.50")
		out := filepath.Join(t.TempDir(), "diff")
		run(t, "diff", dir, audit(t, demoFolder(t), "--origin", demo.Origin).dir, "-o", out).want(t, 0)
		var comparison struct{ Verdict string }
		if err := json.Unmarshal(readFile(t, out, "diff.json"), &comparison); err != nil || comparison.Verdict != "same" {
			t.Errorf("%s compares with today's demo as %q: %v", source, comparison.Verdict, err)
		}
	}
}
