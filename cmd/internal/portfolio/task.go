package portfolio

import (
	"context"

	"kgaudit/cmd/internal/job"
	"kgaudit/report"
)

// Task is one site's audit in one run.
type Task struct {
	// ID stays the same when a run resumes.
	ID   string   `json:"id"`
	Name string   `json:"name"`
	Plan job.Plan `json:"plan"`
	// Folder is where the audit goes.
	Folder string `json:"-"`
}

// A Runner carries a task out, here or elsewhere, and leaves its audit in its folder.
type Runner func(context.Context, Task) report.SiteOutcome

// Local returns the runner that audits in this process.
func Local(version string) Runner {
	return func(ctx context.Context, task Task) report.SiteOutcome {
		settings, err := task.Plan.Settings()
		if err != nil {
			return Failure(err)
		}
		// The folder is this task's alone. It is finished only if a run was killed just before noting so.
		settings.Output, settings.Force = task.Folder, true
		done, err := (&job.Job{Settings: settings, Version: version}).Run(ctx)
		if err != nil {
			return Failure(err)
		}
		return report.NewSiteOutcome(done.Run)
	}
}

// Failure is the outcome of a site that was not audited.
func Failure(err error) report.SiteOutcome {
	if job.IsUsage(err) {
		return report.SiteOutcome{Status: report.SiteWrongSettings, Error: err.Error()}
	}
	return report.SiteOutcome{Status: report.SiteCouldNotRun, Error: err.Error()}
}
