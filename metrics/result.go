// Package metrics measures a site and gathers all that a report shows into one Result.
package metrics

import (
	"slices"
	"time"

	"kgaudit/crawl/snapshot"
	"kgaudit/explore/question"
	"kgaudit/explore/walk"
	"kgaudit/metrics/check"
	"kgaudit/metrics/fix"
	"kgaudit/metrics/score"
	"kgaudit/metrics/stats"
	"kgaudit/metrics/study"
)

// Format is the version of result.json's layout.
const Format = 1

// Result is an audit. A measure that does not apply is nil, never zero.
type Result struct {
	Format  int    `json:"format"`
	Version string `json:"version"`
	Source  Source `json:"source"`
	// Score is Scoring.Value.
	Score    *int        `json:"score"`
	Scoring  score.Score `json:"scoring"`
	Settings Settings    `json:"settings"`
	Coverage Coverage    `json:"coverage"`
	Metrics  Metrics     `json:"metrics"`
	Modes    []Mode      `json:"modes"`
	// Mended and Rendered are the site with its recovered blocks, or those that
	// scripts add, let in. Each is nil when there are no such blocks.
	Mended   *Variant `json:"mended"`
	Rendered *Variant `json:"rendered"`
	// Published is the site as it stands, in an audit of a what-if.
	Published *Variant `json:"published,omitempty"`

	Findings []check.Finding `json:"findings"`
	Checks   []check.Status  `json:"checks"`
	// Access is nil for a source without pages.
	Access       *check.Access  `json:"access"`
	Fixes        []fix.Fix      `json:"fixes"`
	WithAllFixes fix.Projection `json:"with_all_fixes"`

	// Study is nil unless a model was named.
	Study *study.Study `json:"study,omitempty"`

	Questions []question.Question `json:"questions"`
	// Probes holds every question in every mode, mode by mode.
	Probes []Probe `json:"probes"`
	Atlas  Atlas   `json:"atlas"`
}

// Standing returns the findings of one severity that the user has not set aside.
func (r *Result) Standing(severity check.Severity) []check.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f check.Finding) bool { return f.Severity != severity || f.Ignored != "" })
}

// Guided returns how the headline's mode did, or nil if the result lacks it.
func (r *Result) Guided() *Mode {
	if at := slices.IndexFunc(r.Modes, func(m Mode) bool { return m.Mode == walk.Guided }); at >= 0 {
		return &r.Modes[at]
	}
	return nil
}

// Source says what was audited, and when it was read.
type Source struct {
	Kind   snapshot.Kind `json:"kind"`
	Name   string        `json:"name"`
	Origin string        `json:"origin,omitempty"`
	Taken  time.Time     `json:"taken"`
}

// Settings are the choices that the figures depend on.
type Settings struct {
	Count int         `json:"count"`
	Hops  int         `json:"hops"`
	Seed  uint64      `json:"seed"`
	Modes []walk.Mode `json:"modes"`
	// Live is set when the probes ran against WordLift's API.
	Live bool `json:"live,omitempty"`
	// Vocabulary is the schema.org release.
	Vocabulary string `json:"vocabulary"`
}

// Coverage says how much of the source was read.
type Coverage struct {
	// Fetched counts HTML responses, and Pages distinct pages.
	Fetched int `json:"fetched"`
	Pages   int `json:"pages"`
	// ContentPages are those that questions are made from.
	ContentPages    int `json:"content_pages"`
	PagesWithMarkup int `json:"pages_with_markup"`
	// Blocks counts JSON-LD scripts. InvalidBlocks give a strict consumer
	// nothing; RecoveredBlocks are those of them that could be mended.
	Blocks          int `json:"blocks"`
	InvalidBlocks   int `json:"invalid_blocks"`
	RecoveredBlocks int `json:"recovered_blocks"`
	MicrodataItems  int `json:"microdata_items"`
	RDFaItems       int `json:"rdfa_items"`
	RenderedBlocks  int `json:"rendered_blocks"`
	Statements      int `json:"statements"`
	// NotChecked counts URLs of which nothing is known.
	NotChecked int                      `json:"not_checked"`
	Outcomes   map[snapshot.Outcome]int `json:"outcomes"`
	// Truncated is set when the page limit ended the crawl.
	Truncated bool `json:"truncated"`
	// Notes are sentences on what the audit may have missed.
	Notes []string `json:"notes"`
}

// Metrics are the measures of docs/measures.md.
type Metrics struct {
	Entities int `json:"entities"`
	Links    int `json:"links"`
	// InferredMerges counts entities put together from nodes without an @id.
	InferredMerges int   `json:"inferred_merges"`
	Hubs           []Hub `json:"hubs"`

	Connectivity *stats.Rate `json:"connectivity"`
	// Islands counts groups of two or more entities apart from the largest.
	Islands  int `json:"islands"`
	Isolated int `json:"isolated"`
	// LargestGroups holds the sizes of the ten largest groups of linked entities.
	LargestGroups []int `json:"largest_groups"`
	// Degrees counts entities by their number of neighbours, hubs left out.
	Degrees    []Count `json:"degrees"`
	MeanDegree float64 `json:"mean_degree"`

	DeadEnds *stats.Rate `json:"dead_ends"`
	// DeadEndCauses counts isolated, dangling, leaf and nothing_to_read.
	DeadEndCauses []Count `json:"dead_end_causes"`
	// ProbesAtDeadEnds is the share of headline probes that stopped at one.
	ProbesAtDeadEnds *stats.Rate `json:"probes_at_dead_ends"`

	// HopReach is for 1 to 5 hops, and AnswerabilityByHop for 0 to 5.
	HopReach           []*stats.Rate `json:"hop_reach"`
	AnswerabilityByHop []*stats.Rate `json:"answerability_by_hop"`

	Answerability *stats.Rate `json:"answerability"`
	// FailureCauses counts failed headline questions by question.Cause, most first.
	FailureCauses []Count     `json:"failure_causes"`
	Overreach     *stats.Rate `json:"overreach"`
	// OverreachJudged is guided's overreach by a model's judgement. It is nil without one.
	OverreachJudged *stats.Rate `json:"overreach_judged"`
	// OwnByImpressions is the share of the impressions of the user's questions
	// that belongs to those which passed.
	OwnByImpressions *float64 `json:"own_by_impressions"`
}

// ReachWithin returns the reach within so many hops, or nil if it was not measured.
func (m *Metrics) ReachWithin(hops int) *stats.Rate {
	if hops > len(m.HopReach) {
		return nil
	}
	return m.HopReach[hops-1]
}

// Count is a labelled number.
type Count struct {
	Label string `json:"label"`
	Count int    `json:"count"`
}

// Hub is an entity that walks may not pass through.
type Hub struct {
	IRI   string `json:"iri"`
	Name  string `json:"name"`
	Type  string `json:"type"`
	Links int    `json:"links"`
}

// Mode is how one way of gathering evidence did.
type Mode struct {
	Mode          walk.Mode   `json:"mode"`
	Answerability *stats.Rate `json:"answerability"`
	// Overreach and Abstentions are over headline and trap questions.
	Overreach   *stats.Rate                   `json:"overreach"`
	Abstentions *stats.Rate                   `json:"abstentions"`
	ByKind      map[question.Kind]*stats.Rate `json:"by_kind"`
	// MeanEntities is the mean number of entities that a probe read.
	MeanEntities float64 `json:"mean_entities"`
}

// Variant is another version of the site, asked the same questions.
type Variant struct {
	fix.Projection
	Entities int `json:"entities"`
	Links    int `json:"links"`
	// Gain is the number of headline questions that it answers beyond the audited site.
	Gain int `json:"gain"`
}

// Probe is one question walked in one mode.
type Probe struct {
	ID       string        `json:"id"`
	Question string        `json:"question"`
	Kind     question.Kind `json:"kind"`
	Mode     walk.Mode     `json:"mode"`
	Stop     walk.Stop     `json:"stop"`
	question.Grade
	Answer     string     `json:"answer"`
	Confidence float64    `json:"confidence"`
	Note       string     `json:"note,omitempty"`
	Path       []Step     `json:"path"`
	Evidence   []Evidence `json:"evidence"`
}

// Step is one entity on a probe's path.
type Step struct {
	IRI  string `json:"iri"`
	Name string `json:"name"`
	Type string `json:"type"`
	// By is "search" or "link". For a link, From is the index of the step that
	// it leads from, and Backwards is set if it was published the other way.
	By        string `json:"by"`
	From      int    `json:"from,omitempty"`
	Property  string `json:"property,omitempty"`
	Backwards bool   `json:"backwards,omitempty"`
}

// Evidence is what a probe read of one entity. URL is the entity's own page.
type Evidence struct {
	IRI  string `json:"iri"`
	URL  string `json:"url"`
	Name string `json:"name"`
	// Facts are written "path: text".
	Facts []string `json:"facts"`
}
