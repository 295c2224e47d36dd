package cli

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kgaudit/cmd/internal/demo"
	"kgaudit/cmd/internal/folder"
	"kgaudit/cmd/internal/job"
)

func demoCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "demo",
		Short:   "Audit a small invented site that is built in",
		Long:    "Serve a small invented tea shop on loopback, crawl it and write its report.\nThe subfolder with-fixes compares the shop before and after its fixes.",
		Example: "  kgaudit demo -o demo",
		Args:    takes(0),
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
		published, err := runAudit(command, settings)
		if err != nil {
			return err
		}
		fixed, err := runAudit(command, withFixes(published, settings))
		if err != nil {
			return err
		}
		outcome := printAudit(command, published)
		_, err = fmt.Fprintf(command.OutOrStdout(), "Before and after its fixes (%s): %s\n",
			fixed.Comparison.Verdict, printable(filepath.Join(fixed.Folder, job.ComparisonFile)))
		return cmp.Or(err, outcome)
	}
	return command
}

// withFixes sets up the what-if audit that the demo compares its site with.
func withFixes(published *job.Done, given *job.Settings) *job.Settings {
	s := job.NewSettings(pflag.NewFlagSet("", pflag.ContinueOnError))
	s.Source, s.Baseline, s.WithFile = published.Folder, published.Folder, filepath.Join(published.Folder, folder.FixesFile)
	s.Output, s.Force = filepath.Join(published.Folder, "with-fixes"), true
	s.Client, s.LogoFile, s.Accent, s.EChartsFile = given.Client, given.LogoFile, given.Accent, given.EChartsFile
	return s
}
