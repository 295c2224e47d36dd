package cli

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// addBuiltIns adds cobra's own commands early, to give them examples.
func addBuiltIns(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		switch command.Name() {
		case "help":
			command.Example = "  kgaudit help audit"
		case "completion":
			command.Example = "  kgaudit completion bash > completion.bash"
			for _, shell := range command.Commands() {
				shell.Example = "  " + shell.CommandPath()
			}
		}
	}
}

// groupFlags lists a command's flags under headings in its help. headings maps
// the first flag of each group, in the order of declaration, to its heading.
func groupFlags(command *cobra.Command, headings map[string]string) {
	command.SetUsageFunc(func(command *cobra.Command) error {
		var titles []string
		var groups []*pflag.FlagSet
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			if title := headings[flag.Name]; title != "" || groups == nil {
				group := pflag.NewFlagSet("", pflag.ContinueOnError)
				group.SortFlags = false
				titles, groups = append(titles, title), append(groups, group)
			}
			groups[len(groups)-1].AddFlag(flag)
		})
		var usage strings.Builder
		usage.WriteString("Usage:\n  " + command.UseLine() + "\n\nExamples:\n" + command.Example + "\n")
		for i, group := range groups {
			usage.WriteString("\n" + titles[i] + ":\n" + group.FlagUsages())
		}
		command.Print(usage.String())
		return nil
	})
}
