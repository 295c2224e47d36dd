// Package jsonld turns the markup blocks of a snapshot into RDF statements
// that keep their source.
package jsonld

import (
	"kgaudit/crawl/page"
	"kgaudit/jsonld/rdf"
)

// Dataset is the statements of every page, as published.
type Dataset struct {
	Terms *rdf.Dictionary
	// Documents is parallel to the pages that the dataset was extracted from.
	Documents []Document
}

// Document is the markup of one page.
type Document struct {
	Page *page.Page
	// Blocks is parallel to Page.Blocks.
	Blocks []Block
}

// Status says what a strict consumer gets from a block.
type Status uint8

// The statuses of a block.
const (
	Valid Status = iota
	// Recovered blocks give a strict consumer nothing, but could be mended.
	Recovered
	// Invalid blocks could not be read at all.
	Invalid
)

// Block is the statements of one block.
type Block struct {
	Status Status
	// Quads are in a fixed order, in which a node's values keep the order that
	// they were written in. Blank nodes are never shared between pages.
	Quads []rdf.Quad
	// Roots are the block's top-level nodes, members of a top-level @graph included.
	Roots []rdf.ID
	// Mended is a recovered block as valid JSON.
	Mended   string
	Problems []Problem
}

// ProblemKind names a fault that only the text of a block shows.
type ProblemKind string

// Problem is one fault in the text of a block.
type Problem struct {
	Kind ProblemKind
	// Message is a plain sentence that names the offending value.
	Message string
	// Line and Column place the fault in the document, counted from 1.
	Line, Column int
	Excerpt      string
	// Property is the key at fault, as written, if there is one.
	Property string
	// Count is how often the block has this fault. The other fields describe the first.
	Count int
}
