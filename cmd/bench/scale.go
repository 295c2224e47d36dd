package main

import (
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"kgaudit/cmd/internal/sitegen"
)

// scaleSteps are the commands to time. They run in order, in one folder, and
// each leaves its output there under its name.
var scaleSteps = []struct{ name, arguments string }{
	{"crawl", "audit URL --origin ORIGIN --rate 0 --concurrency 16 --max-pages PAGES -o OUT/audit"},
	{"folder", "audit OUT/site --origin ORIGIN --max-pages PAGES -o OUT/built"},
	{"re-analysis", "audit OUT/audit -o OUT/again"},
	{"diff", "diff OUT/audit OUT/again -o OUT/changes"},
	{"history", "history OUT"},
	{"export.graphml", "export OUT/audit --format graphml"},
	{"export.nq", "export OUT/audit --format nquads"},
	{"graph-file", "audit OUT/export.nq -o OUT/file"},
	{"ask-walk", "ask OUT/audit What_is_Generated_Works?"},
	{"ask-count", "ask OUT/audit How_many_organizations_are_there?"},
	{"query", "query OUT/audit SELECT_?t_(COUNT(*)_AS_?n)_{?s_a_?t}_GROUP_BY_?t"},
}

func scaleCommand() *cobra.Command {
	command := &cobra.Command{Use: "scale", Short: "Time the commands on generated sites of growing size", Args: cobra.NoArgs}
	sizes := command.Flags().IntSlice("pages", []int{100, 10_000, 100_000}, "the sizes")
	shapes := command.Flags().StringSlice("shapes", []string{string(sitegen.Newsroom)}, fmt.Sprint("any of ", sitegen.Shapes))
	crawlOnly := command.Flags().Bool("crawl-only", false, "time only the whole audit over HTTP")
	command.RunE = func(*cobra.Command, []string) error {
		work, err := os.MkdirTemp("", "kgaudit-bench")
		if err != nil {
			return err
		}
		defer os.RemoveAll(work)
		if err := build(".", work, "./cmd/kgaudit"); err != nil {
			return err
		}
		fmt.Println("| Shape | Pages | Command | Wall s | CPU s | Peak MiB |\n|---|--:|---|--:|--:|--:|")
		for _, shape := range *shapes {
			for _, pages := range *sizes {
				if err := timeSteps(sitegen.Site{Shape: sitegen.Shape(shape), Pages: pages}, work, *crawlOnly); err != nil {
					return err
				}
			}
		}
		return nil
	}
	return command
}

func timeSteps(site sitegen.Site, work string, crawlOnly bool) error {
	out, steps := filepath.Join(work, "out"), scaleSteps
	defer os.RemoveAll(out)
	if err := os.Mkdir(out, 0o755); err != nil {
		return err
	}
	if crawlOnly {
		steps = steps[:1]
	} else if err := site.Write(filepath.Join(out, "site")); err != nil {
		return err
	}
	server := httptest.NewServer(site)
	defer server.Close()
	fill := strings.NewReplacer("URL", server.URL, "ORIGIN", sitegen.Origin, "PAGES", strconv.Itoa(site.Pages), "OUT", out, "_", " ")
	for _, step := range steps {
		words := []string{filepath.Join(work, "kgaudit")}
		for _, word := range strings.Fields(step.arguments) {
			words = append(words, fill.Replace(word))
		}
		t, err := timed(filepath.Join(out, step.name), words...)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %d | %s | %s |\n", site.Shape, site.Pages, step.name, t)
	}
	return nil
}
