package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"kgaudit/cmd/internal/folder"
	"kgaudit/cmd/internal/job"
	"kgaudit/metrics/gate"
	"kgaudit/report"
)

const defaultSettingsFile = "kgaudit.yaml"

func auditCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "audit SOURCE",
		Short: "Audit a site, a folder of HTML, a graph file or a WordLift graph",
		Long: `Audit a source and write report.html, result.json and fixes.jsonl.

SOURCE is a URL, a folder of built HTML, a .jsonld, .json, .nq, .nt or .ttl
file, an earlier audit folder, or the word "wordlift".

A protected site's credentials come from KGAUDIT_BASIC_AUTH, KGAUDIT_HEADERS and
KGAUDIT_COOKIES, or from the settings file.

Exit codes: 0 done, 1 a gate failed, 2 wrong usage, 3 the audit could not run.`,
		Example: `  kgaudit audit https://example.com
  kgaudit audit ./public --origin https://example.com -o before
  KGAUDIT_BASIC_AUTH=user:password kgaudit audit https://staging.example.com --origin https://example.com
  kgaudit audit before --questions Queries.csv --client "Acme Ltd"
  kgaudit audit before --with before/fixes.jsonl
  kgaudit audit https://example.com --baseline before --fail-on-regression`,
		Args: takes(0),
	}
	settings := job.NewSettings(command.Flags())
	settingsFile := command.Flags().String("config", "", "take settings from this YAML `FILE` (default "+defaultSettingsFile+", if it is here)")
	groupFlags(command, map[string]string{
		"output": "Output", "origin": "Reading a site", "wordlift-url": "Reading a WordLift graph", "count": "Questions and checks",
		"fail-under": "Gates", "model": "The study with a model (optional)", "client": "The report", "config": "Other flags",
	})
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) == 1 {
			settings.Source = args[0]
		}
		typed := settings.Gates.NeedsBaseline()
		if *settingsFile == "" && folder.Exists(defaultSettingsFile) {
			*settingsFile = defaultSettingsFile
			command.PrintErrln("Using the settings in " + defaultSettingsFile)
		}
		if *settingsFile != "" {
			if err := settings.ReadFile(*settingsFile); err != nil {
				return err
			}
		}
		if err := settings.Secrets.ReadEnvironment(); err != nil {
			return err
		}
		if settings.Gates.NeedsBaseline() && settings.Baseline == "" {
			// A settings file serves the first run too, which has nothing to compare with.
			if typed {
				return job.Usage(errors.New("--fail-on-regression and --fail-on-new need an earlier audit: name it with --baseline DIR"))
			}
			command.PrintErrln("There is no --baseline, so fail-on-regression and fail-on-new are not checked.")
		}
		done, err := runAudit(command, settings)
		if err != nil {
			return err
		}
		return printAudit(command, done)
	}
	return command
}

// runAudit runs an audit with a progress bar.
func runAudit(command *cobra.Command, settings *job.Settings) (*job.Done, error) {
	bar := newProgress()
	defer bar.finish()
	return (&job.Job{Settings: settings, Version: currentVersion(), Progress: bar.update, Notify: bar.say}).Run(command.Context())
}

// printAudit prints an audit's summary, and where its reports are.
func printAudit(command *cobra.Command, done *job.Done) error {
	if err := report.Summary(command.OutOrStdout(), done.Result); err != nil {
		return err
	}
	paths := "Report: " + done.Report()
	if pdf := filepath.Join(done.Folder, job.PDFFile); folder.Exists(pdf) {
		paths += "\nPDF: " + pdf
	}
	if done.Comparison != nil {
		paths += "\nComparison: " + filepath.Join(done.Folder, job.ComparisonFile)
	}
	return conclude(command, done, "\n", paths)
}

// conclude prints the comparison and the gates, if there are any, and turns the
// gates into an exit code. gap parts those from what was printed before.
func conclude(command *cobra.Command, done *job.Done, gap, paths string) error {
	if _, err := fmt.Fprint(command.OutOrStdout(), gap, report.Verdict(done.Run), printable(paths), "\n"); err != nil {
		return err
	}
	if err := appendStepSummary(done.Run); err != nil {
		command.PrintErrln("kgaudit: cannot add to GITHUB_STEP_SUMMARY:", printable(err.Error()))
	}
	switch done.Gates.Outcome() {
	case gate.Failed:
		return errGateFailed
	case gate.Undecided:
		return errors.New("a gate could not be decided, so this run neither passes nor fails: mend what its line above names, and run again")
	}
	return nil
}

func appendStepSummary(run report.Run) error {
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	return errors.Join(report.Markdown(file, run), file.Close())
}
