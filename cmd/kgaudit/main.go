// Kgaudit audits how ready a website's structured data is for AI agents.
package main

import (
	"os"

	"kgaudit/cmd/internal/cli"
)

func main() { os.Exit(cli.Main()) }
