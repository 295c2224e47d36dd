package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"kgaudit/cmd/internal/sitegen"
)

// A scaleStep is a command to time. In its arguments an underscore stands for a space.
type scaleStep struct{ name, arguments string }

// scaleSteps run in order, in one folder, and each leaves its output there under its name.
var scaleSteps = []scaleStep{
	{"crawl", "audit URL --origin ORIGIN --rate 0 --concurrency 16 --max-pages PAGES -o OUT/audit"},
	{"folder", "audit OUT/site --origin ORIGIN --max-pages PAGES -o OUT/built"},
	{"render", "audit URL --origin ORIGIN --rate 0 --render --max-pages PAGES -o OUT/rendered"},
	{"re-analysis", "audit OUT/audit -o OUT/again"},
	{"what-if", "audit OUT/audit --with OUT/audit/fixes.jsonl -o OUT/fixed"},
	{"diff", "diff OUT/audit OUT/again -o OUT/changes"},
	{"history", "history OUT"},
	{"export.graphml", "export OUT/audit --format graphml"},
	{"export.jsonld", "export OUT/audit --format jsonld"},
	{"export.nq", "export OUT/audit --format nquads"},
	{"graph-file", "audit OUT/export.nq -o OUT/file"},
	{"wordlift", "audit wordlift --wordlift-url URL --wordlift-method export -o OUT/pulled"},
	{"ask-walk", "ask OUT/audit What_is_Generated_Works?"},
	{"ask-count", "ask OUT/audit How_many_organizations_are_there?"},
	{"query", "query OUT/audit SELECT_?t_(COUNT(*)_AS_?n)_{?s_a_?t}_GROUP_BY_?t"},
	{"judge", "judge OUT/said.jsonl --audit OUT/audit"},
	// With nothing on its input, the server reads the audit and ends.
	{"mcp", "mcp OUT/audit"},
}

// mostRendered keeps the browser, which takes a good part of a second a page, to small sites.
const mostRendered = 1000

func scaleCommand() *cobra.Command {
	command := &cobra.Command{Use: "scale", Short: "Time the commands on generated sites of growing size", Args: cobra.NoArgs}
	sizes := command.Flags().IntSlice("pages", []int{100, 10_000, 100_000}, "the sizes")
	shapes := command.Flags().StringSlice("shapes", []string{string(sitegen.Newsroom)}, fmt.Sprint("any of ", sitegen.Shapes))
	crawlOnly := command.Flags().Bool("crawl-only", false, "time only the whole audit over HTTP")
	command.RunE = func(*cobra.Command, []string) error {
		return withProgram(func(program string) error {
			fmt.Println("| Shape | Pages | Command | Wall s | CPU s | Peak MiB |\n|---|--:|---|--:|--:|--:|")
			for _, shape := range *shapes {
				for _, pages := range *sizes {
					if err := timeSteps(sitegen.Site{Shape: sitegen.Shape(shape), Pages: pages}, program, *crawlOnly); err != nil {
						return err
					}
				}
			}
			return nil
		})
	}
	return command
}

func timeSteps(site sitegen.Site, program string, crawlOnly bool) error {
	out, steps := filepath.Join(filepath.Dir(program), "out"), slices.Clone(scaleSteps)
	defer os.RemoveAll(out)
	if err := os.Mkdir(out, 0o755); err != nil {
		return err
	}
	if crawlOnly {
		steps = steps[:1]
	} else if err := writeInputs(site, out); err != nil {
		return err
	}
	steps = slices.DeleteFunc(steps, func(step scaleStep) bool { return step.name == "render" && site.Pages > mostRendered })
	routes := http.NewServeMux()
	routes.Handle("/", site)
	// The site's own export stands in for WordLift's.
	routes.HandleFunc("/dataset/export", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/ld+json")
		http.ServeFile(w, r, filepath.Join(out, "export.jsonld"))
	})
	server := httptest.NewServer(routes)
	defer server.Close()
	fill := strings.NewReplacer("URL", server.URL, "ORIGIN", sitegen.Origin, "PAGES", strconv.Itoa(site.Pages), "OUT", out, "_", " ")
	for _, step := range steps {
		words := []string{program}
		for word := range strings.FieldsSeq(step.arguments) {
			words = append(words, fill.Replace(word))
		}
		// With a key, the audit of a URL would pull a graph too.
		key := ""
		if step.name == "wordlift" {
			key = "stand-in"
		}
		t, err := timed(filepath.Join(out, step.name), words, "WORDLIFT_KEY="+key, "WORDLIFT_API_KEY=")
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %d | %s | %s |\n", site.Shape, site.Pages, step.name, t)
	}
	return nil
}

// writeInputs writes the site as a folder, and a hundred answers to judge.
func writeInputs(site sitegen.Site, out string) error {
	var said strings.Builder
	for i := range 100 {
		name := sitegen.Title(i * site.Pages / 100)
		fmt.Fprintf(&said, `{"question": "Who wrote %s?", "answer": "%[1]s was written by Generated Works in 2019."}`+"\n", name)
	}
	if err := os.WriteFile(filepath.Join(out, "said.jsonl"), []byte(said.String()), 0o644); err != nil {
		return err
	}
	return site.Write(filepath.Join(out, "site"))
}
