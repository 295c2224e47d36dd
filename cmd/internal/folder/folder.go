// Package folder keeps an audit's files, so that a finished audit is never
// lost and an unfinished one can resume.
package folder

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"kgaudit/crawl/snapshot"
	"kgaudit/report"
)

// The files that other commands read back.
const (
	ResultFile = "result.json"
	ReportFile = report.AuditFile
	FixesFile  = "fixes.jsonl"
	// WithFile holds the blocks that a what-if added.
	WithFile = "with.jsonl"
)

// ErrOccupied is returned for a folder whose files a new audit would overwrite.
var ErrOccupied = errors.New("give another folder with -o, or replace it with --force")

// Folder is an audit folder that this run holds.
type Folder struct {
	// Path is where the audit ends up.
	Path string
	// Store takes the snapshot.
	Store *snapshot.Store

	work    string
	created bool
	// old keeps other runs out of a finished audit while it is being replaced.
	old *flock.Flock
}

// Exists reports whether a file or a folder is at a path.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Holds reports whether a folder has something at a path below it.
func Holds(dir string, below ...string) bool {
	return Exists(filepath.Join(dir, filepath.Join(below...)))
}

// IsAudit reports whether a folder holds an audit, finished or not.
func IsAudit(path string) bool { return Holds(path, snapshot.FileName) }

// IsFinished reports whether a folder holds a finished audit.
func IsFinished(path string) bool { return IsAudit(path) && Holds(path, ResultFile) }

// Claim takes a folder for a new audit, or for one to resume.
func Claim(path string, force bool) (*Folder, error) {
	f := &Folder{Path: path, work: path, created: !Exists(path)}
	occupied := func() error {
		switch {
		case force:
		case IsFinished(path):
			return fmt.Errorf("%s holds a finished audit: %w", path, ErrOccupied)
		case !IsAudit(path) && (Holds(path, ResultFile) || Holds(path, ReportFile)):
			return fmt.Errorf("%s holds a %s or %s that is not an audit's: %w", path, ResultFile, ReportFile, ErrOccupied)
		}
		return nil
	}
	if err := occupied(); err != nil {
		return nil, err
	}
	var err error
	if IsFinished(path) || Holds(path, replacement) {
		f.work = filepath.Join(path, replacement)
		if f.old, err = lock(path); err == nil {
			err = moveIn(path)
		}
	}
	if err == nil {
		f.Store, err = snapshot.Open(f.work)
	}
	if err != nil {
		f.Close(false)
		return nil, fmt.Errorf("cannot write to %s: %w", path, err)
	}
	// Another run may have finished here just before the lock was taken.
	if f.old == nil && IsFinished(path) {
		f.Close(false)
		return Claim(path, force)
	}
	return f, nil
}

// Work is where files of this run go until it finishes.
func (f *Folder) Work() string { return f.work }

// Write writes files side by side, each whole or not at all.
func (f *Folder) Write(files ...report.File) error { return Write(f.work, files...) }

// Finish writes the file that marks the audit as finished, and puts the audit
// in place of any that it replaces. stale names files that the old one may have.
func (f *Folder) Finish(result report.File, stale ...string) error {
	if err := f.Write(result); err != nil || f.old == nil {
		return err
	}
	if err := f.Store.Close(); err != nil {
		return err
	}
	f.Store = nil
	return replace(f.Path, stale)
}

// Close gives the folder up. With discard, it also removes what this run
// created there, which is for runs that gathered nothing worth resuming.
func (f *Folder) Close(discard bool) {
	if f.Store != nil {
		_ = f.Store.Close()
	}
	if discard && (f.created || f.old != nil) && !Holds(f.work, readyFile) {
		_ = os.RemoveAll(f.work)
	}
	if f.old != nil {
		_ = f.old.Close()
	}
}

// Write writes files into a folder side by side, each whole or not at all.
func Write(dir string, files ...report.File) error {
	var group errgroup.Group
	for _, file := range files {
		group.Go(func() error {
			switch err := writeWhole(filepath.Join(dir, file.Name), file); {
			case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
				return fmt.Errorf("the disk that holds %s is full: free some space and run the same command again (%w)", dir, err)
			case err != nil:
				return fmt.Errorf("cannot write %s: %w", file.Name, err)
			}
			return nil
		})
	}
	return group.Wait()
}

func writeWhole(path string, file report.File) error {
	aside, err := os.Create(path + ".part")
	if err != nil {
		return err
	}
	defer os.Remove(aside.Name())
	buffered := bufio.NewWriterSize(aside, 1<<16)
	if err := cmp.Or(file.Write(buffered), buffered.Flush(), aside.Close()); err != nil {
		return err
	}
	return os.Rename(aside.Name(), path)
}
