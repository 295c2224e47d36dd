package jsonld

import (
	"cmp"
	"fmt"
	"slices"

	"kgaudit/crawl/page"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/turtle/syntax"
)

// Patch is one JSON-LD script to paste into a page.
type Patch struct {
	// Page is the page's URL. If it is empty, the script is a document of its own.
	Page string
	// Replaces is the script to replace, counted from 0, or -1 to add one.
	Replaces int
	JSONLD   string
}

// Patches have been read once, and can be pasted into a dataset in any selection.
type Patches struct {
	documents []Document
	terms     *rdf.Dictionary
	// read is ordered by document, and within one as the patches were given.
	read []readPatch
}

type readPatch struct {
	// number is the patch's place among those given.
	number, document, replaces int32
	// page is the one that the script is read on.
	page   *page.Page
	source page.Block
	block  Block
}

// With returns the dataset that the site would give with all the patches pasted in.
func (d *Dataset) With(patches []Patch) (*Dataset, error) {
	read, err := d.Read(patches)
	if err != nil {
		return nil, err
	}
	return read.Paste(func(int) bool { return true }), nil
}

// Read extracts the patches. It leaves d unchanged, so d may be read meanwhile.
func (d *Dataset) Read(patches []Patch) (*Patches, error) {
	p := &Patches{documents: d.Documents, terms: d.Terms.Extend(), read: make([]readPatch, len(patches))}
	byURL := make(map[string]int, len(d.Documents))
	for i, document := range slices.Backward(d.Documents) {
		byURL[document.Page.URL] = i
	}
	next := len(d.Documents)
	for i, patch := range patches {
		r := &p.read[i]
		r.source = page.Block{Syntax: page.JSONLD, Text: patch.JSONLD, Line: 1, Column: 1}
		at, found := byURL[patch.Page]
		switch {
		case patch.Page == "":
			at, next = next, next+1
			r.page, patch.Replaces = d.ownPage(at), -1
		case !found:
			return nil, fmt.Errorf("the audit has no page %q to add markup to", patch.Page)
		default:
			r.page = d.Documents[at].Page
			if scripts := countScripts(r.page); patch.Replaces < -1 || patch.Replaces >= scripts {
				return nil, fmt.Errorf("%s has no JSON-LD script %d to replace: it has %d, counted from 0", r.page.URL, patch.Replaces, scripts)
			}
		}
		r.number, r.document, r.replaces = int32(i), int32(at), int32(patch.Replaces)
	}
	slices.SortFunc(p.read, func(x, y readPatch) int {
		return cmp.Or(cmp.Compare(x.document, y.document), cmp.Compare(x.number, y.number))
	})
	var jobs []job
	for own := range p.byDocument {
		added := countScripts(own[0].page)
		replaced := map[int32]bool{}
		for i := range own {
			r := &own[i]
			j := job{r.page, &r.source, &r.block, int(r.replaces)}
			switch {
			case r.replaces == -1:
				j.number, added = added, added+1
			case replaced[r.replaces]:
				return nil, fmt.Errorf("script %d of %s is replaced twice", r.replaces, r.page.URL)
			default:
				replaced[r.replaces] = true
				r.source.Line, r.source.Column = r.page.Blocks[r.replaces].Line, r.page.Blocks[r.replaces].Column
			}
			jobs = append(jobs, j)
		}
	}
	standard.run(jobs, p.terms)
	return p, nil
}

// byDocument yields the patches of one document after another.
func (p *Patches) byDocument(yield func([]readPatch) bool) {
	for from, to := 0, 1; from < len(p.read); to++ {
		if to == len(p.read) || p.read[to].document != p.read[from].document {
			if !yield(p.read[from:to]) {
				return
			}
			from = to
		}
	}
}

// Paste returns the dataset with the chosen patches, which are numbered as they
// were given. All else is shared with the dataset that they were read for, whose
// ids stay valid. It is safe for concurrent use.
func (p *Patches) Paste(chosen func(patch int) bool) *Dataset {
	patched := &Dataset{Terms: p.terms, Documents: slices.Clone(p.documents)}
	var pasted []readPatch
	for own := range p.byDocument {
		pasted = slices.DeleteFunc(append(pasted[:0], own...), func(r readPatch) bool { return !chosen(int(r.number)) })
		switch at := int(own[0].document); {
		case len(pasted) == 0:
		case at < len(p.documents):
			patched.Documents[at] = paste(p.documents[at], pasted)
		default:
			patched.Documents = append(patched.Documents, paste(Document{Page: own[0].page}, pasted))
		}
	}
	return patched
}

// countScripts counts the JSON-LD scripts in a page's HTML, which are its first blocks.
func countScripts(p *page.Page) (scripts int) {
	for i, block := range p.Blocks {
		if block.Syntax == page.JSONLD && !block.Rendered {
			scripts = i + 1
		}
	}
	return scripts
}

// paste returns a patched copy of a document.
func paste(document Document, patches []readPatch) Document {
	copied, next, room := *document.Page, countScripts(document.Page), len(document.Blocks)+len(patches)
	copied.Blocks = append(make([]page.Block, 0, room), copied.Blocks...)
	blocks := append(make([]Block, 0, room), document.Blocks...)
	for _, r := range patches {
		if r.replaces >= 0 {
			copied.Blocks[r.replaces], blocks[r.replaces] = r.source, r.block
			continue
		}
		copied.Blocks, blocks = slices.Insert(copied.Blocks, next, r.source), slices.Insert(blocks, next, r.block)
		next++
	}
	return Document{Page: &copied, Blocks: blocks}
}

// ownPage is an empty page for markup that is on none. Its references resolve
// against the site's root, so that "/#org" means there what it means on any page.
func (d *Dataset) ownPage(number int) *page.Page {
	p := filePage(fmt.Sprintf("added-%d.jsonld", number), page.JSONLD, "")
	if p.Blocks = nil; len(d.Documents) > 0 {
		first := d.Documents[0].Page
		if p.Base = first.URL; !IsFile(first) {
			p.Base = syntax.Resolve(first.URL, "/")
		}
	}
	return p
}
