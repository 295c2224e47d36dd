package snapshot

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"kgaudit/crawl/page"
)

// LockName is the empty file in an audit folder that a run holds a lock on.
const LockName = ".lock"

// resumeWithin is how long an interrupted gathering stays worth resuming.
const resumeWithin = 7 * 24 * time.Hour

// ErrLocked is returned by Open while another run uses the folder.
var ErrLocked = errors.New("another kgaudit run is using the folder")

// Settings says how entries were gathered. Neither part may hold a secret.
type Settings struct {
	// Reading names all that decides what a response becomes.
	Reading string
	// Selection names all that decides which URLs are asked for, and as whom.
	Selection string
}

// Entry is the answer to one request, before duplicates are told apart.
type Entry struct {
	// Key names the request.
	Key   string
	Visit Visit
	Page  *page.Page
	// Digest is equal for equal documents.
	Digest uint64
	// Links holds the URLs that a page or a sitemap leads to.
	Links []string
	// Sitemaps holds the children of a sitemap index.
	Sitemaps []string

	offset int64
}

// Store writes the log of one audit folder, which it holds until Close.
// Append and Resumed are safe for concurrent use.
type Store struct {
	dir  string
	lock *flock.Flock
	// log holds what an interrupted run left.
	log *Log

	mutex sync.Mutex
	end   int64
	// written maps the URL of each page in the log to its entry.
	written map[string]int64
}

// Open takes an audit folder, creating it if need be. It changes no log that
// is there: only Begin, Reset and Save do.
func Open(dir string) (*Store, error) {
	s := &Store{dir: dir, lock: flock.New(filepath.Join(dir, LockName)), written: map[string]int64{}}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, s.writeError(err)
	}
	locked, err := s.lock.TryLock()
	if err != nil {
		return nil, s.writeError(err)
	}
	if !locked {
		return nil, fmt.Errorf("%w %s: wait for it to end, or choose another folder with -o", ErrLocked, dir)
	}
	file, err := os.OpenFile(filepath.Join(dir, FileName), os.O_RDWR|os.O_CREATE, 0o644)
	if err != nil {
		return nil, errors.Join(s.writeError(err), s.lock.Unlock())
	}
	if s.log, err = newLog(file); err != nil {
		return nil, errors.Join(err, file.Close(), s.lock.Unlock())
	}
	return s, nil
}

// Close gives the folder up.
func (s *Store) Close() error {
	return errors.Join(s.writeError(s.log.Close()), s.lock.Unlock())
}

func (s *Store) writeError(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return fmt.Errorf("the disk that holds %s is full: free some space and run the same command to resume (%w)", s.dir, err)
	}
	return fmt.Errorf("cannot write to %s: choose another folder with -o (%w)", s.dir, err)
}

// Reset empties the log, so that nothing is resumed from it.
func (s *Store) Reset() error {
	s.log.entries, s.log.settings = nil, Settings{}
	if err := s.truncate(0); err != nil {
		return err
	}
	_, err := s.write([]byte(header))
	return err
}

func (s *Store) truncate(size int64) error {
	clear(s.written)
	s.end, s.log.size = size, size
	return s.writeError(s.log.file.Truncate(size))
}

// Begin starts a crawl. Recent entries that were gathered with the same
// settings are kept for Resumed, up to the first torn one; others are dropped.
func (s *Store) Begin(settings Settings) error {
	info, err := s.log.file.Stat()
	if err != nil {
		return s.writeError(err)
	}
	s.log.size = info.Size()
	end := s.log.index()
	if len(s.log.entries) > 0 && s.log.settings == settings && time.Since(info.ModTime()) < resumeWithin {
		return s.truncate(end)
	}
	if err := s.Reset(); err != nil {
		return err
	}
	_, err = s.append(settingsRecord, func(e *encoder) { e.settings(settings) })
	return err
}

// Resumed returns the entry that an interrupted run left under a key, or nil.
func (s *Store) Resumed(key string) *Entry {
	entry := s.log.Entry(key)
	if entry != nil {
		s.remember(entry)
	}
	return entry
}

// Append records an entry. Once it returns, the entry outlives the process.
func (s *Store) Append(entry *Entry) (err error) {
	if entry.offset, err = s.append(entryRecord, func(e *encoder) { e.entry(entry) }); err == nil {
		s.remember(entry)
	}
	return err
}

func (s *Store) remember(entry *Entry) {
	if entry.Page != nil {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.written[entry.Page.URL] = entry.offset
	}
}

func (s *Store) append(kind byte, write func(*encoder)) (offset int64, err error) {
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	return s.write(e.record(kind, write))
}

func (s *Store) write(data []byte) (offset int64, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	offset = s.end
	if _, err := s.log.file.WriteAt(data, offset); err != nil {
		return 0, s.writeError(err)
	}
	s.end += int64(len(data))
	return offset, nil
}

// Finish ends a crawl, all of whose pages came through Append or Resumed.
func (s *Store) Finish(snapshot *Snapshot) error {
	offsets := make([]int64, len(snapshot.Pages))
	for i, p := range snapshot.Pages {
		if offsets[i] = s.written[p.URL]; offsets[i] == 0 {
			return fmt.Errorf("the page %s was never recorded", p.URL)
		}
	}
	return s.seal(snapshot, offsets)
}

// Save replaces the log with a snapshot that was gathered elsewhere.
func (s *Store) Save(snapshot *Snapshot) (err error) {
	if err := s.Reset(); err != nil {
		return err
	}
	offsets := make([]int64, len(snapshot.Pages))
	for i, p := range snapshot.Pages {
		if offsets[i], err = s.append(entryRecord, func(e *encoder) { e.entry(&Entry{Page: p}) }); err != nil {
			return err
		}
	}
	return s.seal(snapshot, offsets)
}

func (s *Store) seal(snapshot *Snapshot, pageOffsets []int64) error {
	s.written = map[string]int64{}
	offset, err := s.append(summaryRecord, func(e *encoder) { e.summary(snapshot, pageOffsets) })
	if err != nil {
		return err
	}
	_, err = s.append(sealRecord, func(e *encoder) { e.buf = binary.LittleEndian.AppendUint64(e.buf, uint64(offset)) })
	return err
}
