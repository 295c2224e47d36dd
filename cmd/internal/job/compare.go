package job

import (
	"cmp"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"kgaudit/cmd/internal/folder"
	"kgaudit/crawl/snapshot"
	"kgaudit/jsonld/shacl"
	"kgaudit/metrics"
	"kgaudit/metrics/check"
	"kgaudit/metrics/diff"
	"kgaudit/metrics/gate"
	"kgaudit/report"
)

// The files that a comparison adds to an audit folder.
const (
	diffFile       = "diff.json"
	ComparisonFile = "comparison.html"
)

// rulesFile keeps a client's shapes and exceptions, so that a later comparison
// checks both audits by them.
const rulesFile = "rules.json"

type rules struct {
	Shapes string         `json:"shapes,omitempty"`
	Ignore []check.Ignore `json:"ignore,omitempty"`
}

func (r *rules) parseShapes() (*shacl.Shapes, error) {
	if r.Shapes == "" {
		return nil, nil
	}
	return shacl.Parse(r.Shapes, "file:///shapes")
}

func (r *rules) files() []report.File {
	if r.Shapes == "" && len(r.Ignore) == 0 {
		return nil
	}
	return []report.File{report.JSONFile(rulesFile, r)}
}

func readRules(dir string) (options check.Options, err error) {
	var kept rules
	text, err := os.ReadFile(filepath.Join(dir, rulesFile))
	if errors.Is(err, fs.ErrNotExist) {
		return options, nil
	} else if err == nil {
		err = json.Unmarshal(text, &kept)
	}
	if options.Ignore = kept.Ignore; err == nil {
		options.Shapes, err = kept.parseShapes()
	}
	if err != nil {
		return options, fmt.Errorf("%s: %w", filepath.Join(dir, rulesFile), err)
	}
	return options, nil
}

func readSide(dir string) (side diff.Side, err error) {
	if err := CheckAudit(dir); err != nil {
		return side, err
	}
	if side.Result, err = folder.ReadResult(dir); err == nil {
		side.Site, err = folder.ReadSite(dir)
	}
	return side, err
}

// comparisonFiles writes the comparison's report under the given name.
func comparisonFiles(c *diff.Comparison, name string, look report.Look) []report.File {
	return []report.File{
		{Name: name, Write: func(w io.Writer) error { return report.Comparison(w, c, look) }},
		report.JSONFile(diffFile, c),
	}
}

// Diff compares two finished audits, and writes the comparison to a folder of its own.
func (j *Job) Diff(beforeDir, afterDir string) (*Done, error) {
	in, err := readInputs(j.Settings, j.Version)
	if err != nil {
		return nil, err
	}
	path := cmp.Or(j.Output, folder.Dated(filepath.Join(folder.Root, "comparisons"), time.Now()))
	if err := j.checkComparisonFolder(path); err != nil {
		return nil, Usage(err)
	}
	var before diff.Side
	var group errgroup.Group
	group.Go(func() (err error) { before, err = readSide(beforeDir); return err })
	after, afterErr := readSide(afterDir)
	checks, err := readRules(afterDir)
	if err := cmp.Or(group.Wait(), afterErr, err); err != nil {
		return nil, err
	}
	done := newDone(path, after.Result, diff.Compare(before, after, checks), in.gates, after.Result.Source.Name)
	if err := os.MkdirAll(path, 0o755); err != nil {
		return nil, fmt.Errorf("cannot write to %s: %w", path, err)
	}
	return done, folder.Write(path, append(comparisonFiles(done.Comparison, folder.ReportFile, in.look), report.CIFiles(done.Run)...)...)
}

// checkComparisonFolder lets a comparison replace another, which can be made again, and nothing else.
func (j *Job) checkComparisonFolder(path string) error {
	if folder.IsAudit(path) {
		return fmt.Errorf("%s holds an audit, whose report the comparison would replace: give another folder with -o", path)
	}
	if j.Force || folder.Holds(path, diffFile) {
		return nil
	}
	for _, file := range append(report.CIFiles(report.Run{}), report.File{Name: folder.ReportFile}) {
		if folder.Holds(path, file.Name) {
			return fmt.Errorf("%s holds a %s that is not a comparison's: %w", path, file.Name, folder.ErrOccupied)
		}
	}
	return nil
}

// newDone judges the gates. source is the audited folder or file, if it is one.
func newDone(path string, r *metrics.Result, c *diff.Comparison, rules gate.Rules, source string) *Done {
	done := &Done{Folder: path, Result: r, Comparison: c, Gates: gate.Judge(rules, r, c)}
	if r.Source.Kind != snapshot.Folder && r.Source.Kind != snapshot.File {
		return done
	}
	if folder.IsAudit(source) {
		source = r.Source.Name
	}
	// Code scanning wants paths from the root of the repository.
	root, _ := filepath.Abs(os.Getenv("GITHUB_WORKSPACE"))
	absolute, _ := filepath.Abs(source)
	if relative, err := filepath.Rel(root, absolute); err == nil && filepath.IsLocal(relative) {
		done.SourcePath = filepath.ToSlash(relative)
	}
	return done
}
