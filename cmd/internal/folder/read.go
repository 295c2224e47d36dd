package folder

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"kgaudit/crawl/snapshot"
	"kgaudit/explore"
	"kgaudit/jsonld"
	"kgaudit/metrics"
	"kgaudit/metrics/fix"
)

// ErrNotAudit is returned for a path that holds no audit.
var ErrNotAudit = errors.New("is not an audit folder: make one with kgaudit audit SOURCE -o DIR")

// ReadResult reads a finished audit's result.
func ReadResult(path string) (*metrics.Result, error) {
	if err := settle(path); err != nil {
		return nil, err
	}
	text, err := os.ReadFile(filepath.Join(path, ResultFile))
	switch {
	case errors.Is(err, fs.ErrNotExist) && IsAudit(path):
		return nil, fmt.Errorf("%s: %w", path, snapshot.ErrUnfinished)
	case err != nil && !IsAudit(path):
		return nil, fmt.Errorf("%s %w", path, ErrNotAudit)
	case err != nil:
		return nil, err
	}
	var result metrics.Result
	if err := json.Unmarshal(text, &result); err != nil {
		return nil, fmt.Errorf("%s is damaged; audit the folder again to rebuild it: %w", filepath.Join(path, ResultFile), err)
	}
	if result.Format > metrics.Format {
		return nil, fmt.Errorf("%s was written by a later kgaudit (%s): upgrade to open it", path, result.Version)
	}
	return &result, nil
}

// ReadSite opens the site as an audit saw it, with whatever a what-if added.
func ReadSite(path string) (*explore.Site, error) {
	snap, patches, err := readSnapshot(path)
	if err != nil {
		return nil, err
	}
	site := restore(path, snap)
	if site == nil {
		site = explore.Open(snap)
	}
	if len(patches) == 0 {
		return site, nil
	}
	return site.With(patches)
}

// ReadDataset is ReadSite for those who need only the statements.
func ReadDataset(path string) (*jsonld.Dataset, error) {
	snap, patches, err := readSnapshot(path)
	if err != nil {
		return nil, err
	}
	var dataset *jsonld.Dataset
	if site := restore(path, snap); site != nil {
		dataset = site.Dataset
	} else {
		dataset = jsonld.Extract(snap.Pages)
	}
	if len(patches) == 0 {
		return dataset, nil
	}
	return dataset.With(patches)
}

func readSnapshot(path string) (*snapshot.Snapshot, []jsonld.Patch, error) {
	if !IsAudit(path) {
		return nil, nil, fmt.Errorf("%s %w", path, ErrNotAudit)
	}
	if err := settle(path); err != nil {
		return nil, nil, err
	}
	snap, err := snapshot.Load(path)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	text, err := os.ReadFile(filepath.Join(path, WithFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	blocks, err := fix.ReadBlocks(text)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", filepath.Join(path, WithFile), err)
	}
	return snap, fix.Patches(blocks), nil
}
