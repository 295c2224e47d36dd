package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"kgaudit/cmd/internal/folder"
	"kgaudit/explore/views"
)

func describeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "describe DIR",
		Short:   "Print the main types and properties in an audit's graph",
		Long:    "Print the sense card that a model is given: the site's main types, each with its\nnumber of entities and its commonest properties.",
		Example: "  kgaudit describe before",
		Args:    takes(1),
		PreRunE: firstIsAudit,
		RunE: func(command *cobra.Command, args []string) error {
			site, err := folder.ReadSite(args[0])
			if err == nil {
				_, err = fmt.Fprintln(command.OutOrStdout(), views.New(site, nil).Card())
			}
			return err
		},
	}
}
