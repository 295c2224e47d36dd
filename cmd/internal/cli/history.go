package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"kgaudit/cmd/internal/job"
	"kgaudit/report"
)

func historyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "history DIR",
		Short:   "Chart every audit under a folder over time",
		Long:    "Find the audits under DIR, at any depth, and write history.html and history.json.",
		Example: "  kgaudit history kgaudit-reports",
		Args:    takes(1),
	}
	settings := someSettings(command, "output")
	command.Flags().Lookup("output").Usage = "write to this `FOLDER` (default DIR)"
	command.RunE = func(command *cobra.Command, args []string) error {
		history, path, err := (&job.Job{Settings: settings, Version: currentVersion()}).History(args[0])
		if err != nil {
			return err
		}
		_, err = fmt.Fprint(command.OutOrStdout(), report.HistorySummary(history), "Report: ", printable(path), "\n")
		return err
	}
	return command
}
