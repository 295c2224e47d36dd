// Package check finds faults in a site's markup, and groups them by template.
package check

import "slices"

// Severity says how much a finding matters.
type Severity string

// The severities, worst first.
const (
	// Error is markup that a consumer rejects or misreads.
	Error Severity = "error"
	// Warning is markup that works but stops or misleads a walk.
	Warning Severity = "warning"
	// Note is worth knowing and may be deliberate.
	Note Severity = "note"
)

// Severities lists every severity, worst first.
var Severities = []Severity{Error, Warning, Note}

// Rank is lower for a worse severity.
func (s Severity) Rank() int { return slices.Index(Severities, s) }

// Finding is one fault in one template, however many pages have it.
type Finding struct {
	// ID stays the same from one audit to the next while the fault remains.
	ID       string   `json:"id"`
	Check    string   `json:"check"`
	Severity Severity `json:"severity"`
	// Category is identity, structure, validity or access.
	Category string `json:"category"`
	// Title states the fault; Message gives this site's offending values.
	Title   string `json:"title"`
	Message string `json:"message"`
	Why     string `json:"why"`
	// Advice says what to do about it.
	Advice string `json:"advice"`
	// Template names the URL shapes that have the fault, or is WholeSite.
	Template string `json:"template,omitempty"`
	// Templates counts the pages of each of those shapes, most first.
	Templates []TemplateCount `json:"templates,omitempty"`
	// Count is the number of occurrences, and Pages the number of pages with one.
	Count int `json:"count"`
	Pages int `json:"pages"`
	// Examples holds the first few occurrences.
	Examples []Occurrence `json:"examples"`
	// Ignored is the user's reason for setting the finding aside, if they have.
	Ignored string `json:"ignored,omitempty"`
}

// WholeSite is the template of a fault in markup that most pages share.
const WholeSite = "whole site"

// TemplateCount is how many pages of one URL shape have a fault.
type TemplateCount struct {
	Template string `json:"template"`
	Pages    int    `json:"pages"`
}

// Occurrence is one place where a fault stands.
type Occurrence struct {
	Page string `json:"page,omitempty"`
	// File is the page's path inside an audited folder.
	File string `json:"file,omitempty"`
	// Block counts the page's blocks from 0. It is nil for a fault outside any block.
	Block   *int   `json:"block,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Excerpt string `json:"excerpt,omitempty"`
	Message string `json:"message"`
}

// Ignore sets findings aside. Each field that is given must match.
type Ignore struct {
	ID       string `json:"id,omitempty" yaml:"id"`
	Check    string `json:"check,omitempty" yaml:"check"`
	Template string `json:"template,omitempty" yaml:"template"`
	Reason   string `json:"reason" yaml:"reason"`
}

// Status is how one check came out.
type Status struct {
	Check string `json:"check"`
	// Title is the check's passing or failing title.
	Title string `json:"title"`
	// Outcome is passed, failed or not_applicable.
	Outcome  string `json:"outcome"`
	Category string `json:"category"`
	// Severity is that of a failed check's worst finding.
	Severity Severity `json:"severity,omitempty"`
}

// The outcomes of a check. One whose findings are all ignored has passed.
const (
	Passed        = "passed"
	Failed        = "failed"
	NotApplicable = "not_applicable"
)
