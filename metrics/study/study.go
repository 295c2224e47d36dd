// Package study repeats the RLM-on-KG study on a site: a model answers each question in each mode, and
// the answers are judged, marked against the gold and compared.
package study

import (
	"math"

	"kgaudit/explore/answer"
	"kgaudit/explore/judge"
	"kgaudit/explore/llm"
	"kgaudit/explore/question"
	"kgaudit/explore/walk"
	"kgaudit/metrics/stats"
)

// Study is all that a model added to an audit. Stored replies give the same study again.
type Study struct {
	Model      string           `json:"model"`
	Judge      string           `json:"judge"`
	Embeddings string           `json:"embeddings,omitempty"`
	HopChoice  answer.HopChoice `json:"hop_choice"`
	Questions  int              `json:"questions"`
	// Reworded counts the questions that were asked in the model's words.
	Reworded int `json:"reworded"`
	// Adjustments say how requests were changed to suit a model.
	Adjustments []string     `json:"adjustments"`
	Modes       []Summary    `json:"modes"`
	Comparisons []Comparison `json:"comparisons"`
	Agreement   Agreement    `json:"agreement"`
	// Rows holds every question in every mode, question by question.
	Rows []Row `json:"rows"`
}

// Row is one question in one mode.
type Row struct {
	ID   string        `json:"id"`
	Kind question.Kind `json:"kind"`
	Mode walk.Mode     `json:"mode"`
	// Question is worded as it was asked.
	Question string         `json:"question"`
	Evidence []judge.Source `json:"evidence"`
	// NotMeasured says why the answer or, where there is one, its scores are missing.
	NotMeasured llm.Outcome `json:"not_measured,omitempty"`
	Detail      string      `json:"detail,omitempty"`
	Answer      string      `json:"answer"`
	// Gold is empty where there is no answer.
	Gold   question.Mark `json:"gold,omitempty"`
	Scores *Scores       `json:"scores"`
	// Overreach is an on_intent of 7 or more with a faithfulness of 4 or less.
	Overreach bool `json:"overreach"`
	// Unsupported holds the claims that the model judge faulted, and Doubted those that the checker did.
	// Dropped holds those that guided took out of its answer.
	Unsupported []string      `json:"unsupported,omitempty"`
	Doubted     []judge.Claim `json:"doubted,omitempty"`
	Dropped     []judge.Claim `json:"dropped,omitempty"`
	// Missing is the gap in the markup that invited such claims, where that can be told.
	Missing *Gap `json:"missing,omitempty"`
	// Usage is what the walk and the answer cost, without the judge. It includes the hop calls.
	HopCalls int       `json:"hop_calls"`
	Usage    llm.Usage `json:"usage"`
}

// IsFaulted reports whether the answer overreached, or had a claim that a judge or the walk found no support for.
func (r *Row) IsFaulted() bool {
	return r.Overreach || len(r.Unsupported)+len(r.Doubted)+len(r.Dropped) > 0
}

// EvidenceBytes is the size of what the model was given to read.
func (r *Row) EvidenceBytes() (size int) {
	for _, source := range r.Evidence {
		size += len(source.Text)
	}
	return size
}

// Scores run from 0 to 10.
type Scores struct {
	Overall           float64 `json:"overall"`
	Faithfulness      float64 `json:"faithfulness"`
	OnIntent          float64 `json:"on_intent"`
	CitationCoverage  float64 `json:"citation_coverage"`
	CitationPrecision float64 `json:"citation_precision"`
}

// ScoresOf rounds the computed scores, so that equal ones tie in a test of ranks.
func ScoresOf(g judge.Grade) *Scores {
	round := func(score float64) float64 { return math.Round(1000*score) / 1000 }
	return &Scores{round(g.Overall), g.Faithfulness, g.OnIntent, g.CitationCoverage, round(g.CitationPrecision)}
}

// Measures names the scores, in the order of Values.
var Measures = []string{"overall", "faithfulness", "on_intent", "citation_coverage", "citation_precision"}

// Values lists the scores.
func (s Scores) Values() []float64 {
	return []float64{s.Overall, s.Faithfulness, s.OnIntent, s.CitationCoverage, s.CitationPrecision}
}

// Gap is markup that a question needed and the site lacks.
type Gap struct {
	Page     string `json:"page"`
	Property string `json:"property,omitempty"`
	Why      string `json:"why"`
}

// Summary is how one mode did. Rows that were not measured are in none of its figures.
type Summary struct {
	Mode walk.Mode `json:"mode"`
	// Comparable is false for vanilla: with no evidence, its faithfulness and citations say nothing.
	Comparable  bool                `json:"comparable"`
	Answered    int                 `json:"answered"`
	Judged      int                 `json:"judged"`
	NotMeasured map[llm.Outcome]int `json:"not_measured"`
	// Mean and Deviation are nil if nothing was judged.
	Mean      *Scores     `json:"mean"`
	Deviation *Scores     `json:"deviation"`
	Overreach *stats.Rate `json:"overreach_judged"`
	// Correct, Wrong and Declined are by the gold.
	Correct  *stats.Rate `json:"correct"`
	Wrong    *stats.Rate `json:"wrong"`
	Declined *stats.Rate `json:"declined"`
	// MeanPackets and MeanBytes measure the evidence gathered for an answer.
	MeanPackets float64   `json:"mean_packets"`
	MeanBytes   float64   `json:"mean_bytes"`
	HopCalls    int       `json:"hop_calls"`
	Usage       llm.Usage `json:"usage"`
}

// Comparison is one score of one mode less that of another, over the questions judged in both.
type Comparison struct {
	Mode        walk.Mode  `json:"mode"`
	Against     walk.Mode  `json:"against"`
	Measure     string     `json:"measure"`
	Difference  stats.Rate `json:"difference"`
	CliffsDelta float64    `json:"cliffs_delta"`
	WilcoxonP   float64    `json:"wilcoxon_p"`
}

// Agreement compares the checker with the model judge, on answers that have evidence and claim something.
type Agreement struct {
	Rate *stats.Rate `json:"rate"`
	// These count answers by who found an unsupported claim in them.
	Both        int `json:"both"`
	OnlyChecker int `json:"only_checker"`
	OnlyJudge   int `json:"only_judge"`
	Neither     int `json:"neither"`
}

// Mode returns the summary of a mode, or nil if it was not run.
func (s *Study) Mode(mode walk.Mode) *Summary {
	for i := range s.Modes {
		if s.Modes[i].Mode == mode {
			return &s.Modes[i]
		}
	}
	return nil
}
