package explore

import (
	"kgaudit/crawl/parallel"
	"kgaudit/explore/question"
	"kgaudit/explore/walk"
)

// Outcome is a probe with its grade.
type Outcome struct {
	walk.Probe
	question.Grade
}

// Ask walks every question in one mode. The outcomes are parallel to the questions.
func (s *Site) Ask(questions []question.Question, mode walk.Mode, hops int) []Outcome {
	walker, view := s.Walker(), s.View()
	outcomes := make([]Outcome, len(questions))
	parallel.For(len(questions), func(i int) {
		probe := walker.Run(questions[i].Text, mode, hops)
		outcomes[i] = Outcome{probe, view.Grade(questions[i], &probe)}
	})
	return outcomes
}
