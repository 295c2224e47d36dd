// Package score turns the outcomes of the headline questions into one number.
package score

import (
	"math"
	"slices"

	"kgaudit/explore"
	"kgaudit/explore/question"
	"kgaudit/jsonld"
	"kgaudit/jsonld/graph"
	"kgaudit/metrics/stats"
)

// MaxPenalty is the most points that errors in the markup can cost.
const MaxPenalty = 10

// MinQuestions is the number of headline questions below which a score is provisional.
const MinQuestions = 30

// minPerKind is the number of questions below which a kind's missing ones are
// taken to do no better than the headline as a whole.
const minPerKind = 10

// Part is the share of the score that one kind of question decides.
type Part struct {
	Kind question.Kind `json:"kind"`
	// Weight is the most points that the kind can earn.
	Weight float64 `json:"weight"`
	// Rate is nil when the site yields no such question. The kind then earns nothing.
	Rate   *stats.Rate `json:"rate"`
	Points float64     `json:"points"`
}

// Score is the number with its workings.
type Score struct {
	// Value is nil when no question could be made of a site that has markup.
	Value       *int    `json:"value"`
	Provisional bool    `json:"provisional"`
	Parts       []Part  `json:"parts"`
	Penalty     float64 `json:"penalty"`
	// PenalisedPages have a subject in their markup and also a block with an error.
	PenalisedPages int         `json:"penalised_pages"`
	Answerability  *stats.Rate `json:"answerability"`
}

// Of scores a site by the guided outcomes of its questions.
func Of(site *explore.Site, questions []question.Question, outcomes []explore.Outcome) Score {
	s := Score{Answerability: PassRate(questions, outcomes, func(q question.Question) bool { return q.Kind.InHeadline() })}
	total := 0.0
	for _, kind := range question.Kinds {
		if !kind.InHeadline() {
			continue
		}
		part := Part{Kind: kind, Weight: kind.Traits().Weight}
		if part.Rate = PassRate(questions, outcomes, func(q question.Question) bool { return q.Kind == kind }); part.Rate != nil {
			// One lucky question must not earn a kind's whole weight.
			sure := min(1, float64(part.Rate.N)/minPerKind)
			part.Points = part.Weight * (sure*part.Rate.Value + (1-sure)*min(part.Rate.Value, s.Answerability.Value))
			total += part.Points
		}
		s.Parts = append(s.Parts, part)
	}
	// A page whose only subject is in a broken block has already failed its
	// questions. Charging it again would make deleting that block pay.
	for i, document := range site.Dataset.Documents {
		hasSubject := site.Graph.Subjects[i] != graph.None && !site.Graph.Entities[site.Graph.Subjects[i]].Hub
		if hasSubject && slices.ContainsFunc(document.Blocks, func(b jsonld.Block) bool { return b.Status != jsonld.Valid }) {
			s.PenalisedPages++
		}
	}
	s.Penalty = MaxPenalty * float64(s.PenalisedPages) / float64(max(1, len(site.Dataset.Documents)))
	s.Provisional = s.Answerability == nil || s.Answerability.N < MinQuestions
	if s.Answerability != nil || len(site.Graph.Entities) == 0 {
		s.Value = new(int(math.Round(max(0, total-s.Penalty))))
	}
	return s
}

// PassRate is the share of the chosen questions that passed, or nil if there are none.
func PassRate(questions []question.Question, outcomes []explore.Outcome, chosen func(question.Question) bool) *stats.Rate {
	return Share(questions, outcomes, chosen, func(o *explore.Outcome) bool { return o.Passed })
}

// Share is the share of the chosen questions whose outcome is a hit.
func Share(questions []question.Question, outcomes []explore.Outcome, chosen func(question.Question) bool, hit func(*explore.Outcome) bool) *stats.Rate {
	hits, n := 0, 0
	for i, q := range questions {
		if chosen(q) && outcomes[i].Cause.Counts() {
			if n++; hit(&outcomes[i]) {
				hits++
			}
		}
	}
	return stats.Proportion(hits, n)
}
