package job

import (
	"cmp"
	"encoding/json/v2"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"kgaudit/cmd/internal/folder"
	"kgaudit/metrics/diff"
	"kgaudit/report"
)

// History charts the finished audits under a folder, and returns the chart's path.
func (j *Job) History(dir string) (*diff.History, string, error) {
	in, err := readInputs(j.Settings, j.Version)
	if err != nil {
		return nil, "", err
	}
	out := cmp.Or(j.Output, dir)
	history := &diff.History{Format: diff.Format, Version: j.Version}
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(dir, name)
		switch {
		case err != nil && name == ".":
			return Usage(fmt.Errorf("%s is no folder that can be read: name the one that holds your audits, such as kgaudit-reports", dir))
		case err != nil:
			history.Skipped = append(history.Skipped, fmt.Sprintf("%s: %v", dir, err))
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		// A CI job may keep only the results, without their snapshots.
		case entry.IsDir() && (folder.IsAudit(path) || folder.Holds(path, folder.ResultFile)):
			addAudit(history, path, out)
		}
		return nil
	})
	if err != nil {
		return nil, "", err
	}
	if len(history.Sites) == 0 {
		return nil, "", Usage(fmt.Errorf("%s holds no finished audit: make one with kgaudit audit SOURCE -o %s", dir, filepath.Join(dir, "NAME")))
	}
	history.Sort()
	if err := os.MkdirAll(out, 0o755); err != nil {
		return nil, "", fmt.Errorf("cannot write to %s: %w", out, err)
	}
	page := report.File{Name: "history.html", Write: func(w io.Writer) error { return report.History(w, history, in.look) }}
	data := report.JSONFile("history.json", history)
	return history, filepath.Join(out, page.Name), folder.Write(out, page, data)
}

// addAudit adds one audit, named by its path from out, or says why it cannot.
func addAudit(history *diff.History, path, out string) {
	result, err := folder.ReadResult(path)
	switch {
	case err != nil:
		history.Skipped = append(history.Skipped, err.Error())
		return
	case result.Format == 0:
		return
	case result.Published != nil:
		history.Skipped = append(history.Skipped, path+" is a what-if, not the site as published")
		return
	}
	var compared struct {
		Verdict diff.Verdict `json:"verdict"`
	}
	// An audit without a readable comparison just has no verdict.
	if text, err := os.ReadFile(filepath.Join(path, diffFile)); err == nil {
		_ = json.Unmarshal(text, &compared)
	}
	from, _ := filepath.Abs(out)
	path, _ = filepath.Abs(path)
	if relative, err := filepath.Rel(from, path); err == nil {
		path = relative
	}
	history.Add(filepath.ToSlash(path), result, compared.Verdict)
}
