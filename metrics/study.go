package metrics

import (
	"context"

	"kgaudit/explore"
	"kgaudit/explore/walk"
	"kgaudit/metrics/study"
)

// PlanStudy prepares a study of the audit's questions, with its hops and seed.
func (r *Result) PlanStudy(site *explore.Site, options study.Options) *study.Plan {
	var asked []study.Asked
	for _, probe := range r.Probes {
		if probe.Mode == walk.Guided {
			asked = append(asked, study.Asked{Question: r.Questions[len(asked)], Grade: probe.Grade})
		}
	}
	options.Hops, options.Seed = r.Settings.Hops, r.Settings.Seed
	return study.NewPlan(site, asked, options)
}

// RunStudy adds a study to the result. It changes no figure that was measured without a model.
func (r *Result) RunStudy(ctx context.Context, plan *study.Plan) (err error) {
	if r.Study, err = plan.Run(ctx); err == nil {
		r.Metrics.OverreachJudged = r.Study.Mode(walk.Guided).Overreach
	}
	return err
}
