package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"kgaudit/cmd/internal/folder"
	"kgaudit/cmd/internal/job"
	"kgaudit/cmd/internal/portfolio"
	"kgaudit/cmd/internal/queue"
	"kgaudit/report"
)

func portfolioCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "portfolio FILE",
		Short: "Audit many sites side by side, and write one overview",
		Long: `Audit the sites in a YAML file, compare each with its last audit, and write
overview.html and overview.json. An interrupted run resumes.

  defaults:
    max-pages: 2000
  sites:
    - https://example.com
    - name: shop
      source: https://shop.example.org
      fail-on-regression: true

Exit codes: 0 done, 1 a site's gate failed, else 2 wrong settings, else 3 a site
could not be audited.`,
		Example: `  kgaudit portfolio sites.yaml -o clients
  kgaudit portfolio sites.yaml --queue postgres://kgaudit@db.example.com/audits`,
		Args: takes(1),
	}
	flags := command.Flags()
	dir := flags.StringP("output", "o", "", "keep every site's audits, and the overview, in this `DIR` (default kgaudit-reports/ and the file's name)")
	parallel := flags.Int("parallel", 4, "audit `N` sites at once; a queue leaves that to its workers")
	address := flags.String("queue", "", "have workers run the audits, through the PostgreSQL database at this `URL`")
	wait := flags.Duration("wait", 10*time.Minute, "with --queue, give up when no worker has been at work for this `TIME`")
	command.RunE = func(command *cobra.Command, args []string) error {
		if strings.Contains(args[0], "://") {
			return job.Usage(errors.New("name a YAML file that lists the sites; a database's address goes after --queue"))
		}
		if *parallel < 1 || *wait <= 0 {
			return job.Usage(errors.New("--parallel and --wait must be above 0"))
		}
		sites, err := portfolio.Read(args[0])
		if err != nil {
			return err
		}
		title, finished := strings.TrimSuffix(filepath.Base(args[0]), filepath.Ext(args[0])), 0
		run := portfolio.Run{
			Title: title, Version: currentVersion(), Sites: sites, Dir: cmp.Or(*dir, filepath.Join(folder.Root, title)),
			Runner: portfolio.Local(currentVersion()), Parallel: *parallel,
			Finished: func(site report.PortfolioSite) {
				finished++
				command.PrintErrf("[%d/%d] %s\n", finished, len(sites), printable(site.Line()))
			},
		}
		if flags.Changed("queue") {
			submitter, err := queue.Open(command.Context(), *address, *wait)
			if err != nil {
				return err
			}
			defer submitter.Close()
			run.Runner, run.Parallel = submitter.Run, len(sites)
			command.PrintErrln("Waiting for kgaudit worker to audit the sites")
		}
		overview, err := run.Do(command.Context())
		if err != nil {
			return err
		}
		if _, err := fmt.Fprint(command.OutOrStdout(), printable(overview.Text()+"Overview: "+run.Overview()+"\n")); err != nil {
			return err
		}
		return portfolioError(overview)
	}
	return command
}

// portfolioError puts a failed gate first, so that one site's outage cannot hide another's regression.
func portfolioError(overview *report.Portfolio) error {
	count := map[report.SiteStatus]int{}
	for _, site := range overview.Sites {
		count[site.Status]++
	}
	missed := count[report.SiteWrongSettings] + count[report.SiteCouldNotRun] + count[report.SiteUndecided]
	err := fmt.Errorf("sites that could not be audited or judged: %d of %d; the lines above say why", missed, len(overview.Sites))
	switch {
	case count[report.SiteGateFailed] > 0:
		return errGateFailed
	case count[report.SiteWrongSettings] > 0:
		return job.Usage(err)
	case missed > 0:
		return err
	}
	return nil
}
