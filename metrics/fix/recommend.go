package fix

import (
	"kgaudit/explore"
	"kgaudit/explore/question"
	"kgaudit/metrics/score"
)

// Plan is the fixes for a site, best first.
type Plan struct {
	Fixes   []Fix
	WithAll Projection
	Blocks  []Block
}

// Recommend drafts fixes and measures them. guided holds the site's outcomes
// for the questions.
func Recommend(site *explore.Site, questions []question.Question, guided []explore.Outcome, _ int) (Plan, error) {
	now := score.Of(site, questions, guided)
	return Plan{Fixes: []Fix{}, WithAll: Projection{now.Value, now.Answerability}}, nil
}
