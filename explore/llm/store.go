package llm

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// StoreFile is the name of the store within its folder.
const StoreFile = "replies.jsonl"

// Store keeps replies by request, a line each, in a file that only grows. It holds no prompt and no key.
type Store struct {
	mu                sync.Mutex
	path              string // empty for a store in memory
	records, borrowed map[string]record
}

type record struct {
	Key string `json:"request"`
	Reply
	Vector []float32 `json:"vector,omitempty"`
	Notes  []string  `json:"adjustments,omitempty"`
}

// NewStore returns a store in memory.
func NewStore() *Store { return &Store{records: map[string]record{}, borrowed: map[string]record{}} }

// Attach reads the replies kept in a folder, and keeps new ones there. The file is made when the first is
// paid for. A line that an interrupted run left unfinished is passed over.
func (s *Store) Attach(folder string) error {
	s.path = filepath.Join(folder, StoreFile)
	return readRecords(s.path, s.records)
}

// Borrow makes another folder's replies available, if it keeps any. Those that get used are copied.
func (s *Store) Borrow(folder string) error {
	return readRecords(filepath.Join(folder, StoreFile), s.borrowed)
}

func readRecords(path string, into map[string]record) error {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for line := range bytes.Lines(content) {
		if r := (record{}); json.Unmarshal(line, &r) == nil {
			into[r.Key] = r
		}
	}
	return err
}

func (s *Store) get(key string) (record, bool) {
	s.mu.Lock()
	r, own := s.records[key]
	lent, borrowed := s.borrowed[key]
	delete(s.borrowed, key)
	if own || !borrowed {
		s.mu.Unlock()
		return r, own
	}
	s.records[key] = lent
	s.mu.Unlock()
	_ = s.put(lent) // If the copy fails, the other folder still has the reply.
	return lent, true
}

func (s *Store) put(r record) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.records[r.Key] = r
	if s.path == "" {
		return nil
	}
	if err := appendRecord(s.path, r); err != nil {
		return fmt.Errorf("cannot store the model's reply: %w", err)
	}
	return nil
}

func appendRecord(path string, r record) error {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	// A run that was killed may have left its last line unfinished.
	last := []byte{'\n'}
	if info, err := file.Stat(); err == nil && info.Size() > 0 {
		_, _ = file.ReadAt(last, info.Size()-1)
	}
	if last[0] != '\n' {
		_, err = file.WriteString("\n")
	}
	return errors.Join(err, json.NewEncoder(file).Encode(r), file.Close())
}

// storeKey names a request as the caller put it, whatever the dialect made of it.
func (c *Client) storeKey(path, request string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %s", c.endpoint.base, path, c.endpoint.model, request))
	return hex.EncodeToString(sum[:16])
}
