package jsonld

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"sync"

	"kgaudit/crawl/page"
	"kgaudit/crawl/parallel"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/turtle/syntax"
	"kgaudit/jsonld/vocab"
)

// batchSize is how many blocks are held in their unshared form at once.
const batchSize = 512

// Extract reads the blocks of every page. It touches neither the network nor
// the disk, a bad block costs that block only, and equal input gives equal ids.
func Extract(pages []*page.Page) *Dataset { return standard.extract(pages) }

func (e *expander) extract(pages []*page.Page) *Dataset {
	d := &Dataset{Terms: rdf.NewDictionary(), Documents: make([]Document, len(pages))}
	var jobs []job
	for i, p := range pages {
		d.Documents[i] = Document{Page: p, Blocks: make([]Block, len(p.Blocks))}
		jobs = appendJobs(jobs, d.Documents[i])
	}
	e.run(jobs, d.Terms)
	return d
}

// job is one block to extract.
type job struct {
	page   *page.Page
	source *page.Block
	result *Block
	// number counts the page's blocks of the same origin, so that adding a
	// script leaves the labels in Microdata and in rendered blocks alone.
	number int
}

func appendJobs(jobs []job, document Document) []job {
	counts := map[page.Block]int{}
	for i := range document.Blocks {
		source := &document.Page.Blocks[i]
		origin := page.Block{Syntax: source.Syntax, Rendered: source.Rendered}
		jobs = append(jobs, job{document.Page, source, &document.Blocks[i], counts[origin]})
		counts[origin]++
	}
	return jobs
}

func (j job) base() string { return cmp.Or(j.page.Base, j.page.URL) }

// run reads in parallel and interns in order, which keeps ids deterministic.
// One batch is interned while the next is read.
func (e *expander) run(jobs []job, terms *rdf.Dictionary) {
	var interning sync.WaitGroup
	defer interning.Wait()
	for batch := range slices.Chunk(jobs, batchSize) {
		readings := e.readAll(batch)
		interning.Wait()
		interning.Go(func() {
			ids := make([][][]rdf.ID, len(batch))
			for i, j := range batch {
				ids[i] = j.intern(readings[i], terms)
			}
			parallel.For(len(batch), func(i int) { batch[i].finish(readings[i], ids[i], terms) })
		})
	}
}

// readAll reads a text that several blocks share only once, where its base allows.
func (e *expander) readAll(batch []job) []*reading {
	shared := make(map[page.Block]func() *reading, len(batch))
	reads := make([]func() *reading, len(batch))
	known := &templates{expander: e, byText: map[string]func() *statements{}}
	for i, j := range batch {
		text := page.Block{Syntax: j.source.Syntax, Text: j.source.Text}
		if reads[i] = shared[text]; reads[i] == nil {
			reads[i] = sync.OnceValue(func() *reading {
				if read := known.read(text); read != nil {
					return read
				}
				return e.read(text, j.base())
			})
			shared[text] = reads[i]
		}
	}
	readings := make([]*reading, len(batch))
	parallel.For(len(batch), func(i int) {
		j, read := batch[i], reads[i]()
		if read.base != "" && read.base != j.base() {
			read = e.read(*j.source, j.base())
		}
		readings[i] = j.withinLimit(read)
	})
	return readings
}

func (j job) withinLimit(read *reading) *reading {
	limit := maxStatements
	// Only a graph's text starts where its document does.
	if j.source.Line <= 1 && j.source.Column <= 1 {
		limit = maxFileStatements
	}
	if count := read.count(); count > limit {
		return invalid(nil, OverLimit, contentStart(j.source.Text), fmt.Sprintf("The block makes %d statements, over the limit of %d.", count, limit))
	}
	return read
}

func (r *reading) count() (quads int) {
	for _, part := range r.parts {
		quads += len(part.quads)
	}
	return quads
}

// intern places a reading's terms on the job's page, and returns for each part
// the dataset's id for each of its own.
func (j job) intern(read *reading, terms *rdf.Dictionary) [][]rdf.ID {
	pageScope, blockScope := j.blankScopes()
	ids := make([][]rdf.ID, len(read.parts))
	for i, part := range read.parts {
		ids[i] = make([]rdf.ID, part.terms.Len())
		copy(ids[i], part.fixed)
		for id := range ids[i] {
			if ids[i][id] != 0 {
				continue
			}
			term := part.term(rdf.ID(id))
			switch {
			case term.Kind == rdf.Blank && strings.HasPrefix(term.Value, labelled):
				term.Value = pageScope + term.Value
			case term.Kind == rdf.Blank:
				term.Value = blockScope + term.Value
			case term.Kind == rdf.IRI && !part.resolved && isRelative(term.Value):
				term.Value = vocab.Fold(syntax.Resolve(cmp.Or(part.ownBase, j.base()), strings.TrimSpace(term.Value)))
			case part.fixed != nil && part.fillingOf[id] == 0:
				part.fixed[id] = terms.Intern(term)
			}
			ids[i][id] = terms.Intern(term)
		}
	}
	return ids
}

// blankScopes returns the start of the labels that the page's blocks of one
// syntax share, and of those that belong to this block alone.
func (j job) blankScopes() (pageScope, blockScope string) {
	hash := fnv.New64a()
	hash.Write([]byte(j.page.URL + " " + string(j.source.Syntax)))
	pageScope = "b" + strconv.FormatUint(hash.Sum64(), 36)
	origin := "-s"
	if j.source.Rendered {
		origin = "-r"
	}
	return pageScope, pageScope + origin + strconv.Itoa(j.number)
}

func (j job) finish(read *reading, ids [][]rdf.ID, terms *rdf.Dictionary) {
	block := Block{Status: read.status, Mended: read.mended, Quads: make([]rdf.Quad, 0, read.count())}
	for i, part := range read.parts {
		id := ids[i]
		for _, q := range part.quads {
			block.Quads = append(block.Quads, rdf.Quad{Subject: id[q.Subject], Predicate: id[q.Predicate], Object: id[q.Object], Graph: id[q.Graph]})
		}
		for _, root := range part.roots {
			block.Roots = append(block.Roots, id[root])
		}
	}
	block.Quads = distinct(block.Quads)
	if j.source.Syntax == page.Turtle || j.source.Syntax == page.NQuads {
		block.Roots = graphRoots(block.Quads, terms)
	}
	block.Roots = distinct(block.Roots)
	for _, f := range read.faults {
		line, column, excerpt := place(*j.source, f.offset)
		block.Problems = append(block.Problems, Problem{
			Kind: f.kind, Message: f.message, Line: line, Column: column, Excerpt: excerpt, Property: f.property, Count: f.count,
		})
	}
	*j.result = block
}

// distinct removes repeats in place and keeps the order.
func distinct[T comparable](items []T) []T {
	kept := items[:0]
	// Most blocks are so small that a search beats a map.
	if len(items) <= 128 {
		for _, item := range items {
			if !slices.Contains(kept, item) {
				kept = append(kept, item)
			}
		}
		return kept
	}
	seen := make(map[T]struct{}, len(items))
	for _, item := range items {
		if seen[item] = struct{}{}; len(seen) > len(kept) {
			kept = append(kept, item)
		}
	}
	return kept
}

// graphRoots returns the subjects that are IRIs, and the blank ones that nothing refers to.
func graphRoots(quads []rdf.Quad, terms *rdf.Dictionary) (roots []rdf.ID) {
	referredTo := make([]bool, terms.Len())
	for _, q := range quads {
		referredTo[q.Object] = true
	}
	for i, q := range quads {
		if (i == 0 || quads[i-1].Subject != q.Subject) && (!referredTo[q.Subject] || terms.Term(q.Subject).Kind == rdf.IRI) {
			roots = append(roots, q.Subject)
		}
	}
	return roots
}
