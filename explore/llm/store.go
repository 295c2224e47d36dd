package llm

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
)

// StoreFile is the name of the store within its folder.
const StoreFile = "replies.jsonl"

// Store keeps replies by request, a line each, in a file that only grows. It holds no prompt and no key.
type Store struct {
	mu      sync.Mutex
	file    *os.File // nil for a store in memory
	records map[string]record
}

type record struct {
	Key string `json:"request"`
	Reply
	Vector []float32 `json:"vector,omitempty"`
	Notes  []string  `json:"adjustments,omitempty"`
}

// OpenStore reads or creates the store in a folder. A line that an interrupted run left unfinished is passed over.
func OpenStore(folder string) (*Store, error) {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(folder, StoreFile), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return nil, err
	}
	s := &Store{file: file, records: map[string]record{}}
	if err := s.load(); err != nil {
		file.Close()
		return nil, err
	}
	return s, nil
}

func (s *Store) load() error {
	lines := bufio.NewReader(s.file)
	for {
		line, err := lines.ReadBytes('\n')
		if r := (record{}); json.Unmarshal(line, &r) == nil {
			s.records[r.Key] = r
		}
		if errors.Is(err, io.EOF) {
			if len(line) == 0 {
				return nil
			}
			_, err = s.file.WriteString("\n")
			return err
		}
		if err != nil {
			return err
		}
	}
}

// Close closes the file. Each reply was written when it came.
func (s *Store) Close() error { return s.file.Close() }

func (s *Store) get(key string) (record, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r, ok := s.records[key]
	return r, ok
}

func (s *Store) put(r record) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.records[r.Key] = r
	if s.file == nil {
		return nil
	}
	if err := json.NewEncoder(s.file).Encode(r); err != nil {
		return fmt.Errorf("cannot store the model's reply: %w", err)
	}
	return nil
}

// storeKey names a request as the caller put it, whatever the dialect made of it.
func (c *Client) storeKey(path, request string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %s", c.endpoint.base, path, c.endpoint.model, request))
	return hex.EncodeToString(sum[:16])
}
