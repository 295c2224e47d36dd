package folder

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"kgaudit/crawl/snapshot"
	"kgaudit/report"
)

const (
	// replacement is the subfolder in which an audit is made while it is still
	// unsure that it can replace the finished one.
	replacement = ".next"
	// readyFile marks the replacement as whole. It lists the old audit's files that have no successor.
	readyFile = ".ready"
)

// replace puts the finished replacement in place of the audit at path, whose lock is held.
func replace(path string, stale []string) error {
	stale = slices.DeleteFunc(slices.Clone(stale), func(name string) bool { return Holds(path, replacement, name) })
	err := Write(filepath.Join(path, replacement), report.File{Name: readyFile, Write: func(w io.Writer) error {
		_, err := io.WriteString(w, strings.Join(stale, "\n"))
		return err
	}})
	if err != nil {
		return err
	}
	return moveIn(path)
}

// moveIn moves a ready replacement's files into the folder, whose lock is held.
// If it is cut short, another call goes on from there.
func moveIn(path string) error {
	next := filepath.Join(path, replacement)
	stale, err := os.ReadFile(filepath.Join(next, readyFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	for name := range strings.FieldsSeq(string(stale)) {
		if err := os.Remove(filepath.Join(path, filepath.Base(name))); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	entries, err := os.ReadDir(next)
	if err != nil {
		return err
	}
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); name != ResultFile && name != readyFile && name != snapshot.LockName {
			names = append(names, name)
		}
	}
	// The result goes last, so that a script that finds the new one finds all the rest.
	if Holds(next, ResultFile) {
		names = append(names, ResultFile)
	}
	for _, name := range names {
		if err := os.Rename(filepath.Join(next, name), filepath.Join(path, name)); err != nil {
			return err
		}
	}
	return os.RemoveAll(next)
}

// settle returns once a folder is no mix of two audits. It completes a
// replacement that a killed run began, or waits for a live one to.
func settle(path string) error {
	for Holds(path, replacement, readyFile) {
		held, err := lock(path)
		if errors.Is(err, snapshot.ErrLocked) {
			time.Sleep(10 * time.Millisecond)
			continue
		}
		if err == nil {
			err = errors.Join(moveIn(path), held.Close())
		}
		if err != nil {
			return fmt.Errorf("%s was left half replaced by a newer audit, which cannot be completed: %w", path, err)
		}
	}
	return nil
}

// lock keeps other runs out of a folder. Unlike a snapshot.Store it holds no
// file of the audit open, which on Windows could then not be replaced.
func lock(path string) (*flock.Flock, error) {
	held := flock.New(filepath.Join(path, snapshot.LockName))
	locked, err := held.TryLock()
	if err == nil && !locked {
		err = fmt.Errorf("%w: wait for it to end, or choose another folder with -o", snapshot.ErrLocked)
	}
	return held, err
}
