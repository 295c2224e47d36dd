package cli

import (
	"errors"
	"log/slog"
	"time"

	"github.com/spf13/cobra"

	"kgaudit/cmd/internal/job"
	"kgaudit/cmd/internal/portfolio"
	"kgaudit/cmd/internal/queue"
)

func workerCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "worker --queue URL",
		Short: "Run the audits that a portfolio puts on a queue",
		Long: `Run the audits that "kgaudit portfolio --queue" asks for, until stopped. Any
number of machines may do so. Each ${NAME} in a site's secrets is read from this
process's environment. Give the database's password in PGPASSWORD or ~/.pgpass.`,
		Example: "  kgaudit worker --queue postgres://kgaudit@db.example.com/audits",
		Args:    takes(0),
	}
	worker := queue.Worker{Runner: portfolio.Local(currentVersion())}
	address := command.Flags().String("queue", "", "take audits from the PostgreSQL database at this `URL`")
	command.Flags().IntVar(&worker.Parallel, "parallel", 4, "audit `N` sites at once")
	command.Flags().DurationVar(&worker.Takeover, "takeover", 50*time.Second, "let other workers take this one's sites once it has been silent for this `TIME`")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if worker.Parallel < 1 || worker.Parallel > 1000 || worker.Takeover < time.Second {
			return job.Usage(errors.New("--parallel must be from 1 to 1000, and --takeover 1s or more"))
		}
		worker.Log = slog.New(slog.NewTextHandler(command.ErrOrStderr(), nil))
		return worker.Serve(command.Context(), *address)
	}
	return command
}
