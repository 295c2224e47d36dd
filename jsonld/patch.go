package jsonld

import (
	"fmt"
	"slices"

	"kgaudit/crawl/page"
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

// With returns the dataset that the site would give with the patches pasted in.
// Only the patches are read; all else is shared with d, whose ids stay valid in
// the result. It leaves d unchanged, so d may be read meanwhile.
func (d *Dataset) With(patches []Patch) (*Dataset, error) {
	patched := &Dataset{Terms: d.Terms.Extend(), Documents: slices.Clone(d.Documents)}
	byPage := map[string][]Patch{}
	for _, patch := range patches {
		byPage[patch.Page] = append(byPage[patch.Page], patch)
	}
	loose := byPage[""]
	delete(byPage, "")
	var jobs []job
	for i, document := range d.Documents {
		if own := byPage[document.Page.URL]; own != nil {
			changed, pasted, err := paste(document, own)
			if err != nil {
				return nil, err
			}
			patched.Documents[i] = changed
			jobs = appendJobs(jobs, changed, func(block int) bool { return pasted[block] })
			delete(byPage, document.Page.URL)
		}
	}
	for _, patch := range patches {
		if byPage[patch.Page] != nil {
			return nil, fmt.Errorf("the audit has no page %q to add markup to", patch.Page)
		}
	}
	for _, patch := range loose {
		document := patched.ownDocument(patch.JSONLD)
		patched.Documents = append(patched.Documents, document)
		jobs = appendJobs(jobs, document, func(int) bool { return true })
	}
	standard.run(jobs, patched.Terms)
	return patched, nil
}

// paste returns a patched copy of a document, and the blocks yet to be read.
func paste(document Document, patches []Patch) (Document, map[int]bool, error) {
	copied := *document.Page
	copied.Blocks = slices.Clone(copied.Blocks)
	blocks := slices.Clone(document.Blocks)
	scripts := 0
	for i, block := range copied.Blocks {
		if block.Syntax == page.JSONLD && !block.Rendered {
			scripts = i + 1
		}
	}
	pasted, next := map[int]bool{}, scripts
	for _, patch := range patches {
		switch at := patch.Replaces; {
		case at == -1:
			copied.Blocks = slices.Insert(copied.Blocks, next, page.Block{Syntax: page.JSONLD, Text: patch.JSONLD, Line: 1, Column: 1})
			blocks = slices.Insert(blocks, next, Block{})
			pasted[next] = true
			next++
		case at < 0 || at >= scripts:
			return Document{}, nil, fmt.Errorf("%s has no JSON-LD script %d to replace: it has %d, counted from 0", copied.URL, at, scripts)
		case pasted[at]:
			return Document{}, nil, fmt.Errorf("script %d of %s is replaced twice", at, copied.URL)
		default:
			copied.Blocks[at].Text = patch.JSONLD
			pasted[at] = true
		}
	}
	return Document{Page: &copied, Blocks: blocks}, pasted, nil
}

// ownDocument holds markup that is on no page. Its references resolve against
// the site's root, so that "/#org" means there what it means on any page.
func (d *Dataset) ownDocument(text string) Document {
	p := filePage(fmt.Sprintf("added-%d.jsonld", len(d.Documents)), page.JSONLD, text)
	if len(d.Documents) > 0 {
		first := d.Documents[0].Page
		if p.Base = first.URL; !IsFile(first) {
			p.Base = syntax.Resolve(first.URL, "/")
		}
	}
	return Document{Page: p, Blocks: make([]Block, 1)}
}
