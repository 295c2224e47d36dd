package folder

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"kgaudit/crawl/snapshot"
	"kgaudit/report"
)

func file(name, text string) report.File {
	return report.File{Name: name, Write: func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A folder in the place of a file stops the replacement there, as a kill would.
func TestAReplacementThatIsCutShortIsCompleted(t *testing.T) {
	for _, obstacle := range []string{GraphFile, FixesFile, ReportFile, snapshot.FileName} {
		for opener, open := range map[string]func(string) error{
			"a reader": func(dir string) error { _, err := ReadResult(dir); return err },
			"an audit": func(dir string) error {
				f, err := Claim(dir, true)
				if err == nil {
					f.Close(true)
				}
				return err
			},
		} {
			dir := t.TempDir()
			must(t, Write(dir, file(snapshot.FileName, ""), file(ResultFile, "old"), file(ReportFile, "old"), file(WithFile, "old"), file("notes.txt", "mine")))
			f, err := Claim(dir, true)
			must(t, err)
			if _, err := Claim(dir, true); !errors.Is(err, snapshot.ErrLocked) {
				t.Fatalf("a second run got %v", err)
			}
			must(t, f.Write(file(ReportFile, "new"), file(FixesFile, "new")))
			must(t, errors.Join(os.RemoveAll(filepath.Join(dir, obstacle)), os.MkdirAll(filepath.Join(dir, obstacle, "inner"), 0o755)))
			if f.Finish(file(ResultFile, `{"format": 1}`), GraphFile, WithFile, FixesFile) == nil || !Holds(dir, ResultFile) {
				t.Fatalf("%s: the replacement went through, or left no result", obstacle)
			}
			f.Close(true)
			must(t, os.RemoveAll(filepath.Join(dir, obstacle)))

			must(t, open(dir))
			for name, want := range map[string]string{ResultFile: `{"format": 1}`, ReportFile: "new", FixesFile: "new", WithFile: "", "notes.txt": "mine"} {
				if got, _ := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
					t.Errorf("stopped at %s and opened by %s, %s holds %q", obstacle, opener, name, got)
				}
			}
			if !IsFinished(dir) || Holds(dir, replacement) {
				t.Errorf("stopped at %s and opened by %s, the folder is unfinished", obstacle, opener)
			}
		}
	}
}
