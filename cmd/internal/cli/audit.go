package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"kgaudit/cmd/internal/job"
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
  kgaudit audit https://example.com --baseline before --fail-on-regression`,
		Args: cobra.MaximumNArgs(1),
	}
	settings := job.NewSettings(command.Flags())
	settingsFile := command.Flags().String("config", "", "take settings from this YAML `FILE` (default "+defaultSettingsFile+", if it is here)")
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) == 1 {
			settings.Source = args[0]
		}
		if _, err := os.Stat(defaultSettingsFile); *settingsFile == "" && err == nil {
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
		_, err := runAudit(command, settings)
		return err
	}
	return command
}

// runAudit runs an audit with a progress bar, and prints its summary.
func runAudit(command *cobra.Command, settings *job.Settings) (*job.Done, error) {
	bar := newProgress()
	done, err := (&job.Job{Settings: settings, Version: Version(), Progress: bar.update, Notify: bar.say}).Run(command.Context())
	bar.finish()
	if err != nil {
		return nil, err
	}
	if err := report.Summary(command.OutOrStdout(), done.Result); err != nil {
		return nil, err
	}
	_, err = fmt.Fprintf(command.OutOrStdout(), "\nReport: %s\n", printable(done.Report()))
	return done, err
}
