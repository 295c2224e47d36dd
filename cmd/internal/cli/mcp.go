package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"kgaudit/cmd/internal/folder"
	"kgaudit/cmd/internal/job"
	"kgaudit/cmd/internal/mcpserver"
	"kgaudit/explore"
	"kgaudit/explore/views"
	"kgaudit/metrics/fix"
)

const mountUsage = "add an ontology, SHACL shapes or example queries from a `FILE` or folder (repeatable)"

// openViews reads the files to mount beside a site.
func openViews(site *explore.Site, paths []string) (*views.Views, error) {
	mounts, err := views.ReadMounts(paths)
	if err != nil {
		return nil, job.Usage(fmt.Errorf("--mount: %w", err))
	}
	return views.New(site, mounts), nil
}

func mcpCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "mcp DIR",
		Short:   "Serve an audit to a coding agent, read-only, over MCP",
		Long:    "Serve an audit's findings, fixes and graph over the Model Context Protocol, on\nstandard input and output. The agent starts this command; it changes nothing.",
		Example: "  kgaudit mcp before",
		Args:    takes(1),
		PreRunE: firstIsAudit,
	}
	mounts := command.Flags().StringArray("mount", nil, mountUsage)
	command.RunE = func(command *cobra.Command, args []string) error {
		result, err := folder.ReadResult(args[0])
		if err != nil {
			return err
		}
		site, err := folder.ReadSite(args[0])
		if err != nil {
			return err
		}
		audit := mcpserver.Audit{Result: result}
		if audit.Views, err = openViews(site, *mounts); err != nil {
			return err
		}
		text, err := os.ReadFile(filepath.Join(args[0], folder.FixesFile))
		if err != nil {
			return err
		}
		if audit.Blocks, err = fix.ReadBlocks(text); err != nil {
			return fmt.Errorf("%s: %w", folder.FixesFile, err)
		}
		return mcpserver.Serve(command.Context(), audit, currentVersion(), command.InOrStdin(), command.OutOrStdout())
	}
	return command
}
