// Package explore puts together all that questions are asked of: a snapshot's
// statements, entity graph, page content and walker.
package explore

import (
	"slices"
	"sync"

	"kgaudit/crawl/snapshot"
	"kgaudit/explore/content"
	"kgaudit/explore/question"
	"kgaudit/explore/search"
	"kgaudit/explore/walk"
	"kgaudit/jsonld"
	"kgaudit/jsonld/graph"
)

// Site is one version of an audited source. It is safe for concurrent use, and
// works out each of its parts when that is first asked for.
type Site struct {
	Snapshot *snapshot.Snapshot
	Dataset  *jsonld.Dataset
	Graph    *graph.Graph
	// Options says which blocks Graph was built from.
	Options graph.Options
	// Content is the same in every version of a site. Its pages are parallel to
	// the snapshot's where the source has pages.
	Content func() *content.Site
	View    func() *question.View
	Walker  func() *walk.Walker
	// Lenient is this site with its recovered and rendered blocks let in. It is
	// the site itself when there are none.
	Lenient func() *Site

	texts *search.Cache
}

// Open reads a snapshot as a strict consumer would: valid blocks in the raw HTML.
func Open(snap *snapshot.Snapshot) *Site { return newBase(snap).open() }

// OpenWithContent is Open for a caller that will ask for Content, which is read beside the markup.
func OpenWithContent(snap *snapshot.Snapshot) *Site {
	base := newBase(snap)
	if snap.Kind.HasPages() {
		go base.Content()
	}
	return base.open()
}

func (s *Site) open() *Site {
	dataset := jsonld.Extract(s.Snapshot.Pages)
	return s.first(dataset, graph.Build(dataset, s.Options))
}

// newBase returns what all versions of a site share.
func newBase(snap *snapshot.Snapshot) *Site {
	pages := graph.NewPages(snap)
	return &Site{
		Snapshot: snap, Options: graph.Options{Pages: pages}, texts: &search.Cache{},
		Content: sync.OnceValue(func() *content.Site { return content.Read(snap.Pages, pages) }),
	}
}

// first returns the version that is published.
func (s *Site) first(dataset *jsonld.Dataset, g *graph.Graph) *Site {
	site := s.withGraph(dataset, g, s.Options)
	if !s.Snapshot.Kind.HasPages() {
		site.Content = sync.OnceValue(func() *content.Site { return content.FromGraph(site.Lenient().Graph) })
	}
	return site
}

func (s *Site) version(dataset *jsonld.Dataset, options graph.Options) *Site {
	return s.withGraph(dataset, graph.Build(dataset, options), options)
}

func (s *Site) withGraph(dataset *jsonld.Dataset, g *graph.Graph, options graph.Options) *Site {
	v := &Site{Snapshot: s.Snapshot, Dataset: dataset, Graph: g, Options: options, Content: s.Content, texts: s.texts}
	v.View = sync.OnceValue(func() *question.View { return question.NewView(v.Content(), v.Graph, v.Snapshot.Kind.HasPages()) })
	v.Walker = sync.OnceValue(func() *walk.Walker { return walk.New(v.Graph, v.texts) })
	v.Lenient = sync.OnceValue(func() *Site { return v.Admitting(true, true) })
	return v
}

// With returns the site as it would be with the patches published.
func (s *Site) With(patches []jsonld.Patch) (*Site, error) {
	dataset, err := s.Dataset.With(patches)
	if err != nil {
		return nil, err
	}
	return s.version(dataset, s.Options), nil
}

// Prepare reads patches once, and returns a function that publishes any
// selection of them. That does not hold on to s, whose graph and index can so be
// freed to make room for another version's.
func (s *Site) Prepare(patches []jsonld.Patch) (publish func(chosen func(patch int) bool) *Site, err error) {
	read, err := s.Dataset.Read(patches)
	if err != nil {
		return nil, err
	}
	shared := &Site{Snapshot: s.Snapshot, Options: s.Options, Content: s.Content, texts: s.texts}
	return func(chosen func(int) bool) *Site { return shared.version(read.Paste(chosen), shared.Options) }, nil
}

// CopiesAtOnce is how many versions of the site to hold at a time. Each copy of
// a large site's graph takes a good part of the memory.
func (s *Site) CopiesAtOnce() int {
	const maxPagesAtOnce = 20_000
	return max(1, maxPagesAtOnce/max(1, len(s.Graph.Entities), len(s.Dataset.Documents)))
}

// Admitting returns the site with its recovered or rendered blocks let in, or
// the site itself if that adds nothing.
func (s *Site) Admitting(recovered, rendered bool) *Site {
	options := graph.Options{Pages: s.Options.Pages, Recovered: recovered, Rendered: rendered}
	adds := slices.ContainsFunc(s.Dataset.Documents, func(document jsonld.Document) bool {
		for i, block := range document.Blocks {
			if len(block.Quads) > 0 && options.Admits(document, i) && !s.Options.Admits(document, i) {
				return true
			}
		}
		return false
	})
	if !adds {
		return s
	}
	return s.version(s.Dataset, options)
}

// Questions makes up to count questions about the site.
func (s *Site) Questions(count int, seed uint64) []question.Question {
	return question.Generate(s.View(), s.Lenient().View(), count, seed)
}
