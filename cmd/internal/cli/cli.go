// Package cli is kgaudit's command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"kgaudit/cmd/internal/job"
	"kgaudit/jsonld/inert"
)

// The exit codes.
const (
	exitDone = iota
	exitGateFailed
	exitUsage
	exitCouldNotRun
)

// errGateFailed ends a command whose output has already said what failed.
var errGateFailed = errors.New("a gate failed")

// version is set when a release is built.
var version string

// currentVersion is the release's version, else the module's, else "dev".
func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok && strings.HasPrefix(info.Main.Version, "v") {
		return strings.TrimPrefix(info.Main.Version, "v")
	} else if version == "" {
		return "dev"
	}
	return version
}

// commands lists the constructors of the subcommands, in the order of the help.
var commands = []func() *cobra.Command{
	demoCommand,
	auditCommand,
	diffCommand,
	historyCommand,
	exportCommand,
	askCommand,
	queryCommand,
	judgeCommand,
	describeCommand,
	mcpCommand,
	portfolioCommand,
	workerCommand,
}

// Main runs the command line and returns the exit code.
func Main() int {
	paceCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second Ctrl-C ends the process at once, which loses nothing either.
	context.AfterFunc(ctx, stop)

	cobra.EnableCommandSorting = false
	started := false
	root := &cobra.Command{
		Use:   "kgaudit",
		Short: "Audit how ready a website's structured data is for AI agents",
		Example: `  kgaudit demo
  kgaudit audit https://example.com -o before
  kgaudit audit https://example.com -o after --baseline before`,
		Version: currentVersion(), SilenceErrors: true, SilenceUsage: true,
		PersistentPreRun: func(*cobra.Command, []string) { started = true },
	}
	for _, command := range commands {
		root.AddCommand(command())
	}
	addBuiltIns(root)
	root.SetFlagErrorFunc(flagError)
	command, err := execute(ctx, root, os.Args[1:])
	switch {
	case err == nil:
		return exitDone
	case errors.As(err, new(job.DryRun)):
		fmt.Println(printable(err.Error()))
		return exitDone
	case errors.Is(err, errGateFailed):
		return exitGateFailed
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "kgaudit: interrupted. The same command resumes.")
		return exitCouldNotRun
	}
	fmt.Fprintln(os.Stderr, "kgaudit:", printable(err.Error()))
	if !started {
		fmt.Fprintf(os.Stderr, "See %s --help.\n", command.CommandPath())
	}
	if !started || job.IsUsage(err) {
		return exitUsage
	}
	return exitCouldNotRun
}

// execute runs the command that args name, and returns it.
func execute(ctx context.Context, root *cobra.Command, args []string) (*cobra.Command, error) {
	command, rest, unknown := root.Find(args)
	if err := oneDash(command, rest); err != nil {
		return command, err
	}
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	if err != nil && unknown != nil {
		err = commandError(args[0], err)
	}
	return command, err
}

// printable keeps a site's text from steering the terminal.
func printable(text string) string {
	lines := strings.Split(text, "\n")
	for i := range lines {
		lines[i] = inert.Line(strings.ReplaceAll(lines[i], "\t", " "))
	}
	return strings.Join(lines, "\n")
}
