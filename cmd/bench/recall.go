package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kgaudit/crawl/page"
	"kgaudit/explore/walk"
	"kgaudit/jsonld"
	"kgaudit/jsonld/graph"
)

// recallDepth is the k of recall@k.
const recallDepth = 5

func recallCommand() *cobra.Command {
	var keep string
	command := &cobra.Command{
		Use:     "recall",
		Short:   "Measure recall@5 of each mode on the multi-hop question sets",
		Example: "  KGAUDIT_TESTDATA=testdata go run ./cmd/bench recall",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			folder := keep
			if folder == "" {
				var err error
				if folder, err = os.MkdirTemp("", "kgaudit-recall"); err != nil {
					return err
				}
				defer os.RemoveAll(folder)
			}
			out := command.OutOrStdout()
			fmt.Fprintln(out, "| Set | Method | Even rows | Odd rows | All |\n|---|---|--:|--:|--:|")
			for _, set := range []string{"2wiki", "hotpotqa", "musique"} {
				if err := reportRecall(out, set, folder); err != nil {
					return err
				}
			}
			return nil
		},
	}
	command.Flags().StringVar(&keep, "keep", "", "write the JSON-LD files into this existing `folder` and leave them there")
	return command
}

func reportRecall(out io.Writer, set, folder string) error {
	questions, err := readRows[multihopQuestion]("eval/multihop/" + set + ".questions.jsonl.gz")
	if err != nil {
		return err
	}
	g, err := multihopGraph(set, folder)
	if err != nil {
		return err
	}
	walker := walk.New(g, nil)
	report := func(method string, retrieve func(question string) []graph.EntityID) {
		var sum, rows [2]float64
		for i, q := range questions {
			sum[i%2] += 100 * recall(g, retrieve(q.Question), q.GoldIDs)
			rows[i%2]++
		}
		fmt.Fprintf(out, "| %s | %s | %.1f | %.1f | %.1f |\n", set, method, sum[0]/rows[0], sum[1]/rows[1], (sum[0]+sum[1])/(rows[0]+rows[1]))
	}
	report("search alone", func(question string) (found []graph.EntityID) {
		for _, hit := range walker.Index().Search(question, recallDepth) {
			found = append(found, hit.Entity)
		}
		return found
	})
	for _, mode := range []walk.Mode{walk.GraphRAG, walk.RLM, walk.Guided} {
		report(string(mode), func(question string) (found []graph.EntityID) {
			for _, packet := range walker.Run(question, mode, walk.DefaultHops).Evidence {
				found = append(found, packet.Entity)
			}
			return found
		})
	}
	return nil
}

// multihopGraph writes a set's passages as a JSON-LD file, and reads that as an audit would.
func multihopGraph(set, folder string) (*graph.Graph, error) {
	passages, err := readRows[passage]("eval/multihop/" + set + ".corpus.jsonl.gz")
	if err != nil {
		return nil, err
	}
	content, err := passagesAsJSONLD(passages)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(folder, set+".jsonld")
	if err := os.WriteFile(path, content, 0o644); err != nil {
		return nil, err
	}
	file, err := jsonld.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return graph.Build(jsonld.Extract([]*page.Page{file}), graph.Options{}), nil
}

// recall returns the share of the gold passages that are among the first found.
func recall(g *graph.Graph, found []graph.EntityID, gold []string) float64 {
	var hits int
	for _, e := range found[:min(len(found), recallDepth)] {
		if slices.Contains(gold, strings.TrimPrefix(g.Entities[e].URL, passageBase)) {
			hits++
		}
	}
	return float64(hits) / float64(len(gold))
}
