package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kgaudit/cmd/internal/demo"
	"kgaudit/cmd/internal/job"
)

func demoCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "demo",
		Short:   "Audit a small invented site that is built in",
		Long:    "Serve a small invented tea shop on loopback, crawl it and write its report.",
		Example: "  kgaudit demo -o demo",
		Args:    cobra.NoArgs,
	}
	// The demo takes every flag of an audit, but its help shows the two that matter.
	settings := job.NewSettings(command.Flags())
	command.Flags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = flag.Name != "output" && flag.Name != "force" })
	command.RunE = func(command *cobra.Command, _ []string) error {
		address, stop, err := demo.Serve()
		if err != nil {
			return err
		}
		defer stop()
		settings.Source, settings.Origin = address, demo.Origin
		_, err = runAudit(command, settings)
		return err
	}
	return command
}
