package portfolio

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json/v2"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"kgaudit/cmd/internal/folder"
	"kgaudit/report"
)

const (
	journalFile = ".run.json"
	// resumeWithin keeps tonight's run from passing off what last night's got done as new.
	resumeWithin = 12 * time.Hour
)

// journal records a run for as long as it is unfinished.
type journal struct {
	// Sites is keyed by the site's folder.
	Sites map[string]record `json:"sites"`

	dir   string
	mutex sync.Mutex
}

type record struct {
	// Settings is a digest, by which an edited site is audited anew.
	Settings string `json:"settings"`
	// Task is the ID of the site's task, and Audit the name of its dated folder.
	Task  string `json:"task"`
	Audit string `json:"audit"`
	// Outcome is nil until the audit is finished.
	Outcome *report.SiteOutcome `json:"outcome"`
}

// openJournal takes up an interrupted run if it is recent, and otherwise starts one.
func openJournal(dir string) *journal {
	fresh := &journal{Sites: map[string]record{}, dir: dir}
	left := &journal{dir: dir}
	path := filepath.Join(dir, journalFile)
	if text, err := os.ReadFile(path); err != nil || json.Unmarshal(text, left) != nil || left.Sites == nil {
		return fresh
	}
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) < resumeWithin {
		return left
	}
	for home, r := range left.Sites {
		left.discard(home, r)
	}
	return fresh
}

// discard removes what a record's audit left behind, unless that is finished.
func (j *journal) discard(home string, r record) {
	if path := filepath.Join(j.dir, home, r.Audit); home == folder.Slug(home) && isDated(r.Audit) && !folder.IsFinished(path) {
		_ = os.RemoveAll(path)
	}
}

// begin returns the site's record in this run, making one if need be.
func (j *journal) begin(site *Site) (record, error) {
	// Even a digest of a secret could be guessed from.
	open := site.Plan
	open.Secrets = nil
	if address := open.Address(); address != nil {
		address.User = nil
		open.Source = address.String()
	}
	text, err := json.Marshal(open, json.Deterministic(true))
	if err != nil {
		return record{}, err
	}
	home, settings := folder.Slug(site.Name), fmt.Sprintf("%x", sha256.Sum256(text))
	j.mutex.Lock()
	r := j.Sites[home]
	j.mutex.Unlock()
	if r.Settings == settings && (r.Outcome == nil || folder.IsFinished(filepath.Join(j.dir, home, r.Audit))) {
		return r, nil
	}
	j.discard(home, r)
	r = record{Settings: settings, Task: rand.Text(), Audit: filepath.Base(folder.Dated(filepath.Join(j.dir, home), time.Now()))}
	return r, j.note(home, r)
}

// note saves a site's record. The empty record has a resumed run try the site again.
func (j *journal) note(home string, r record) error {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.Sites[home] = r
	return folder.Write(j.dir, report.File{Name: journalFile, Write: func(w io.Writer) error { return report.JSON(w, j) }})
}

func (j *journal) close() error { return os.RemoveAll(filepath.Join(j.dir, journalFile)) }
