// Command bench repeats the measurements that the docs report.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{
		Use:               "bench",
		Short:             "Repeat the measurements that the docs report",
		SilenceUsage:      true,
		SilenceErrors:     true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	root.AddCommand(
		askCommand(),
		judgeCommand(),
		loopCommand(),
		queriesCommand(),
		recallCommand(),
		scaleCommand(),
		speedCommand(),
		studyCommand(),
	)
	if err := root.Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// testData returns the path of a file or folder in the test data.
func testData(name string) (string, error) {
	root := os.Getenv("KGAUDIT_TESTDATA")
	if root == "" {
		return "", errors.New("set KGAUDIT_TESTDATA to the test data folder")
	}
	return filepath.Join(root, name), nil
}
