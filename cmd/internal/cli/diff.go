package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kgaudit/cmd/internal/job"
)

// lookFlags dress a report for a client.
var lookFlags = []string{"client", "logo", "accent", "echarts"}

// someSettings gives a command the named flags of an audit.
func someSettings(command *cobra.Command, names ...string) *job.Settings {
	all := pflag.NewFlagSet("", pflag.ContinueOnError)
	settings := job.NewSettings(all)
	command.Flags().SortFlags = false
	for _, name := range append(names, lookFlags...) {
		command.Flags().AddFlag(all.Lookup(name))
	}
	return settings
}

func diffCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "diff BEFORE AFTER",
		Short: "Compare two audits",
		Long: `Ask two audits the same questions, and write report.html and diff.json.

The verdict is better, worse, same or not_comparable. Without a gate the exit
code is 0 for all four. A failed gate exits 1, and one that cannot be decided 3.`,
		Example: `  kgaudit diff before after -o comparison
  kgaudit diff production staging --fail-on-regression`,
		Args: takes(2),
	}
	settings := someSettings(command, "output", "force", "fail-under", "fail-on-regression", "fail-on-new", "budget")
	command.Flags().Lookup("output").Usage = "write the comparison to this `DIR` (default kgaudit-reports/comparisons/DATE)"
	command.Flags().Lookup("force").Usage = "replace files of the same names there, unless they are an audit's"
	command.RunE = func(command *cobra.Command, args []string) error {
		done, err := (&job.Job{Settings: settings, Version: currentVersion()}).Diff(args[0], args[1])
		if err != nil {
			return err
		}
		return conclude(command, done, "", "Report: "+done.Report())
	}
	return command
}
