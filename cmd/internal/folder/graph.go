package folder

import (
	"archive/zip"
	"path/filepath"

	"kgaudit/crawl/snapshot"
	"kgaudit/explore"
	"kgaudit/report"
)

// GraphFile spares later commands the work of building a large site's graph
// from its snapshot. It may be deleted.
const GraphFile = "graph.cache"

// minStoredStatements is about as many as can be rebuilt without a noticeable wait.
const minStoredStatements = 150_000

// StoreGraph writes the GraphFile of a site as explore.Open returned it, if that is large.
func (f *Folder) StoreGraph(site *explore.Site) error {
	statements := 0
	for _, document := range site.Dataset.Documents {
		for _, block := range document.Blocks {
			statements += len(block.Quads)
		}
	}
	if statements < minStoredStatements {
		return nil
	}
	return f.Write(report.File{Name: GraphFile, Write: site.Store})
}

// restore returns the site in a folder's GraphFile, or nil if that is missing, stale or damaged.
func restore(path string, snap *snapshot.Snapshot) *explore.Site {
	archive, err := zip.OpenReader(filepath.Join(path, GraphFile))
	if err != nil {
		return nil
	}
	defer archive.Close()
	site, _ := explore.Restore(snap, &archive.Reader)
	return site
}
