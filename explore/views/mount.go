package views

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"kgaudit/crawl/page"
	"kgaudit/explore/search"
	"kgaudit/jsonld"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/store"
)

// mountPrefix starts the name of a mounted file's graph.
const mountPrefix = "file:///mounted/"

// ReadMounts reads graph files, and those directly inside folders. It returns nil if there are no paths.
func ReadMounts(paths []string) (*jsonld.Dataset, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	var files []string
	for _, name := range paths {
		entries, err := os.ReadDir(name)
		if err != nil {
			files = append(files, name)
			continue
		}
		before := len(files)
		for _, entry := range entries {
			if jsonld.IsGraphFile(entry.Name()) && entry.Name()[0] != '.' {
				files = append(files, filepath.Join(name, entry.Name()))
			}
		}
		if len(files) == before {
			return nil, fmt.Errorf("%s holds no .ttl, .nt, .nq or .jsonld file to mount", name)
		}
	}
	var pages []*page.Page
	uses := map[string]int{}
	for _, name := range files {
		p, err := jsonld.ReadFile(name)
		if err != nil {
			return nil, err
		}
		base := path.Base(p.URL)
		// Files of one name must not share a graph, or their blank nodes.
		if uses[base]++; uses[base] > 1 {
			base = fmt.Sprint(uses[base], "/", base)
		}
		p.URL = mountPrefix + base
		pages = append(pages, p)
	}
	mounts := jsonld.Extract(pages)
	for i, document := range mounts.Documents {
		if block := document.Blocks[0]; block.Status != jsonld.Valid && len(block.Problems) > 0 {
			return nil, fmt.Errorf("%s, line %d: %s", files[i], block.Problems[0].Line, block.Problems[0].Message)
		} else if len(block.Quads) == 0 {
			return nil, fmt.Errorf("%s holds no statements to mount", files[i])
		}
	}
	return mounts, nil
}

func (v *Views) mount(mounts *jsonld.Dataset) {
	for _, document := range mounts.Documents {
		v.mounted = append(v.mounted, document.Page.URL)
	}
	g := graph.Build(mounts, graph.Options{})
	v.layers = append(v.layers, newLayer(g, mounts.Terms, func() *search.Index { return search.NewIndex(g, nil) }))
	v.statements = sync.OnceValue(func() *store.Store {
		terms, added := v.published().Scratch(), store.FromDataset(mounts)
		quads := slices.Clone(v.published().MatchNamed(0, 0, 0, 0))
		intern := func(id rdf.ID) rdf.ID { return terms.Intern(added.Term(id)) }
		for _, q := range added.MatchNamed(0, 0, 0, 0) {
			quads = append(quads, rdf.Quad{Subject: intern(q.Subject), Predicate: intern(q.Predicate), Object: intern(q.Object), Graph: intern(q.Graph)})
		}
		return store.New(terms, quads)
	})
}
