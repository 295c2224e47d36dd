// Package diff compares two audits. It asks both graphs the same questions, and
// tells a regression from ordinary editing and from a crawl that read other pages.
package diff

import (
	"kgaudit/explore/question"
	"kgaudit/metrics"
	"kgaudit/metrics/check"
	"kgaudit/metrics/stats"
)

// Format is the version of diff.json's layout.
const Format = 1

// Verdict is what a comparison, or one of its measures, comes to.
type Verdict string

// The verdicts.
const (
	Better        Verdict = "better"
	Worse         Verdict = "worse"
	Same          Verdict = "same"
	NotComparable Verdict = "not_comparable"
)

// Comparison is two audits side by side.
type Comparison struct {
	Format  int     `json:"format"`
	Verdict Verdict `json:"verdict"`
	// Differences are the unlike settings and coverage, to be read before any figure.
	Differences []Difference `json:"differences"`
	// Reasons are the grounds for the verdict.
	Reasons  []Reason  `json:"reasons"`
	Before   Audit     `json:"before"`
	After    Audit     `json:"after"`
	Pages    Pages     `json:"pages"`
	Measures []Measure `json:"measures"`
	// Regressions is the markup lost from pages that both audits read and that
	// still show it. Improvements is the same, the other way round.
	Regressions  []Change         `json:"regressions"`
	Improvements []Change         `json:"improvements"`
	Questions    Questions        `json:"questions"`
	Findings     Findings         `json:"findings"`
	Entities     Turnover[Entity] `json:"entities"`
	Links        Turnover[Link]   `json:"links"`
}

// Reason is one ground for a verdict, with the places that show it.
type Reason struct {
	Text     string             `json:"text"`
	Examples []check.Occurrence `json:"examples,omitempty"`
}

// Audit names one side. Score is the one in its own report.
type Audit struct {
	Source  metrics.Source `json:"source"`
	Version string         `json:"version"`
	Score   *int           `json:"score"`
	Pages   int            `json:"pages"`
	WhatIf  bool           `json:"what_if,omitempty"`
}

// Difference is one way in which the audits were not made alike.
type Difference struct {
	// Name is source, origin, render, version, hops, questions or coverage.
	Name string `json:"name"`
	Text string `json:"text"`
	// Decisive is set when it keeps the verdict from being same or better.
	Decisive bool `json:"decisive"`
	// total is set when not even a loss can be believed.
	total bool
}

// Listed is a count with its first items.
type Listed[T any] struct {
	Count int `json:"count"`
	First []T `json:"first"`
}

const maxListed = 500

func (l *Listed[T]) add(item T) {
	if l.Count++; len(l.First) < maxListed {
		l.First = append(l.First, item)
	}
}

// Turnover is what only the later graph has, and what only the earlier one has.
type Turnover[T any] struct {
	Added   Listed[T] `json:"added"`
	Removed Listed[T] `json:"removed"`
}

// Pages says what became of the pages.
type Pages struct {
	// Shared counts the pages that both audits read, those that moved included.
	Shared int          `json:"shared"`
	Moved  Listed[Move] `json:"moved"`
	Turnover[string]
	// NotReached were read before and are unknown now. NewlyReached is the reverse.
	NotReached   Listed[string] `json:"not_reached"`
	NewlyReached Listed[string] `json:"newly_reached"`
}

// Move is a page's change of address.
type Move struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Entity names an entity.
type Entity struct {
	IRI  string `json:"iri"`
	Name string `json:"name"`
	Type string `json:"type"`
	Page string `json:"page"`
}

// Link names a link by its ends' names.
type Link struct {
	From     string `json:"from"`
	Property string `json:"property"`
	To       string `json:"to"`
	Page     string `json:"page"`
}

// Unit says what a measure's numbers are.
type Unit string

// The units.
const (
	Points Unit = "points"
	Share  Unit = "share"
	Count  Unit = "count"
)

// Measure is one figure on both sides. A side to which it does not apply is nil.
type Measure struct {
	Name   string      `json:"name"`
	Unit   Unit        `json:"unit"`
	Before *stats.Rate `json:"before"`
	After  *stats.Rate `json:"after"`
	// Change is after less before, with its paired 95% interval.
	Change *stats.Rate `json:"change"`
	// Exact is set for a count over the whole graph, which has no sampling error.
	Exact bool `json:"exact"`
	// Verdict is Same for no clear change, and empty for a count that is neither good nor bad.
	Verdict Verdict `json:"verdict,omitempty"`
}

// ChangeKind names a sort of change in markup.
type ChangeKind string

// The kinds of change, named as losses. An improvement is one of these undone.
const (
	MarkupRemoved ChangeKind = "markup_removed"
	BlockBroken   ChangeKind = "block_broken"
	IDChanged     ChangeKind = "id_changed"
	BecameText    ChangeKind = "became_text"
	EntityRemoved ChangeKind = "entity_removed"
	LinkRemoved   ChangeKind = "link_removed"
)

// Change is one change to the markup of one template.
type Change struct {
	Kind     ChangeKind `json:"kind"`
	Template string     `json:"template,omitempty"`
	// Subject is the type or the property that changed, if only one did.
	Subject string `json:"subject,omitempty"`
	Summary string `json:"summary"`
	// Pages, Entities and Links count what the change touches.
	Pages    int                `json:"pages"`
	Entities int                `json:"entities"`
	Links    int                `json:"links"`
	Examples []check.Occurrence `json:"examples"`
	// Questions holds the ids of those that it cost.
	Questions []string `json:"questions,omitempty"`
}

// Questions is how the same questions fared on both sides.
type Questions struct {
	// Paired counts those that apply to both, and Reworded those of them whose page was retitled.
	Paired   int       `json:"paired"`
	Reworded int       `json:"reworded"`
	Lost     []Asked   `json:"lost"`
	Gained   []Asked   `json:"gained"`
	Pinned   []Asked   `json:"pinned"`
	SetAside []Unasked `json:"set_aside"`
}

// Asked is one question with both of its walks.
type Asked struct {
	ID       string        `json:"id"`
	Kind     question.Kind `json:"kind"`
	Question string        `json:"question"`
	Page     string        `json:"page,omitempty"`
	// Cause is the change in markup that turned the outcome.
	Cause  string        `json:"cause,omitempty"`
	Before metrics.Probe `json:"before"`
	After  metrics.Probe `json:"after"`
}

// Unasked is a question that counts on neither side.
type Unasked struct {
	ID       string `json:"id"`
	Question string `json:"question"`
	// Status is retired or not_checked.
	Status question.Cause `json:"status"`
	Why    string         `json:"why"`
}

// Findings sorts both audits' findings, as seen on the pages that both read.
type Findings struct {
	Fixed     []Finding `json:"fixed"`
	New       []Finding `json:"new"`
	Remaining []Finding `json:"remaining"`
	// Unpaired are the later audit's findings of which the earlier one can say nothing.
	Unpaired []Finding `json:"unpaired"`
}

// Finding is a finding with its earlier extent. A new one with PagesBefore has spread.
type Finding struct {
	check.Finding
	PagesBefore int `json:"pages_before"`
}
