// Package memory keeps what the recursive loop learns about one client's site:
// strategies with their success rates, and facts with their provenance. No audit
// reads it.
package memory

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"kgaudit/crawl/snapshot"
)

const (
	strategiesFile = "strategies.json"
	datasetFile    = "dataset.nq"
)

// Memory is one client's. It is for one goroutine at a time.
type Memory struct {
	Strategies []*Strategy
	Dataset    *Dataset

	dir  string
	lock *flock.Flock
}

// New returns a memory that knows only the starting strategies, and is not saved.
func New() *Memory { return &Memory{Strategies: startingStrategies(), Dataset: newDataset()} }

// folderOf names the client's own folder. A client is a public site. A source
// with no public address could be anyone's, so each audit of one is its own client.
func folderOf(snap *snapshot.Snapshot) string {
	name, client := "audit", fmt.Sprint(snap.Source, snap.Taken.UnixNano())
	if origin, err := url.Parse(snap.Origin); err == nil && snap.Kind.HasPages() && isPublic(origin.Hostname()) {
		name, client = origin.Hostname(), snap.Origin
		// Two clients may have a folder each on one host.
		if source, err := url.Parse(snap.Source); err == nil && source.Host != "" {
			client += strings.TrimSuffix(source.Path, "/")
		}
	}
	sum := sha256.Sum256([]byte(client))
	return fmt.Sprintf("%s-%x", url.PathEscape(name), sum[:8])
}

func isPublic(host string) bool {
	_, notAnAddress := netip.ParseAddr(host)
	name, ending, found := strings.CutLast(host, ".")
	return notAnAddress != nil && found && name != "" && !slices.Contains([]string{"localhost", "local", "test", "invalid", "internal"}, ending)
}

// Open reads the memory of a snapshot's client from its own folder under root.
// It waits for any other run that has that folder open.
func Open(ctx context.Context, root string, snap *snapshot.Snapshot) (*Memory, error) {
	m := New()
	m.dir = filepath.Join(root, folderOf(snap))
	if err := os.MkdirAll(m.dir, 0o755); err != nil {
		return nil, err
	}
	m.lock = flock.New(filepath.Join(m.dir, ".lock"))
	if _, err := m.lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return nil, err
	}
	if err := errors.Join(m.restore(strategiesFile, m.readStrategies), m.restore(datasetFile, m.Dataset.read)); err != nil {
		return nil, errors.Join(err, m.lock.Close())
	}
	return m, nil
}

func (m *Memory) restore(name string, read func([]byte) error) error {
	path := filepath.Join(m.dir, name)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if err := read(bytes.TrimPrefix(text, []byte("\ufeff"))); err != nil {
		return fmt.Errorf("%s is damaged: mend or delete it: %w", path, err)
	}
	return nil
}

func (m *Memory) readStrategies(text []byte) error {
	var saved []Strategy
	m.Strategies = nil
	err := json.Unmarshal(text, &saved)
	for _, s := range saved {
		m.Strategies = append(m.Strategies, &s)
	}
	return err
}

// Close saves a memory that came from Open, and lets other runs have it.
func (m *Memory) Close() error {
	defer m.lock.Close()
	strategies, err := json.MarshalIndent(m.Strategies, "", " ")
	if err != nil {
		return err
	}
	return errors.Join(m.save(strategiesFile, append(strategies, '\n')), m.save(datasetFile, m.Dataset.text()))
}

func (m *Memory) save(name string, text []byte) error {
	path := filepath.Join(m.dir, name)
	if err := os.WriteFile(path+".part", text, 0o644); err != nil {
		return err
	}
	return os.Rename(path+".part", path)
}
