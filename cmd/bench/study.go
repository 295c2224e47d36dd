package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"kgaudit/cmd/internal/folder"
	"kgaudit/crawl/testenv"
	"kgaudit/explore/judge"
	"kgaudit/explore/question"
	"kgaudit/explore/walk"
	"kgaudit/metrics/stats"
	"kgaudit/metrics/study"
)

//go:embed entail.py
var entailScript string

// studyRun is the study on the demo and on one real site.
type studyRun struct {
	program, output, python, nli string
	count                        int
	sites                        []string
	// model holds the flags that name the model.
	model []string
}

func studyCommand() *cobra.Command {
	var run studyRun
	command := &cobra.Command{
		Use:     "study -- MODEL_FLAGS",
		Short:   "Run the study with a real model on the demo and a real site, and check its answers with an NLI model",
		Example: "  bench study -- --model llamacpp:granite-3.3-2b-instruct",
		Args:    cobra.MinimumNArgs(1),
	}
	command.Flags().StringVarP(&run.output, "output", "o", "kgaudit-reports/study", "keep the audits and their replies in this `DIR`")
	command.Flags().StringVar(&run.program, "kgaudit", "", "run this `PROGRAM` (default: build this checkout)")
	command.Flags().StringSliceVar(&run.sites, "sites", []string{"demo", "curtismethod"}, "study these `SITES`")
	command.Flags().IntVar(&run.count, "count", 8, "put `N` questions of each site to the model")
	command.Flags().StringVar(&run.python, "python", "python3", "run the NLI model with this `PROGRAM`, which needs torch and transformers")
	command.Flags().StringVar(&run.nli, "nli", "facebook/bart-large-mnli", "the NLI model's `NAME` or folder")
	command.RunE = func(_ *cobra.Command, args []string) error {
		run.model = args
		if run.program != "" {
			return run.run()
		}
		return withProgram(func(program string) error {
			run.program = program
			return run.run()
		})
	}
	return command
}

func (r *studyRun) run() error {
	archive, err := testData("sites/curtismethod.tar.zst")
	if err != nil {
		return err
	}
	root, err := testenv.Unpack(archive)
	if err != nil {
		return err
	}
	sources := map[string][]string{"demo": {"demo"}, "curtismethod": {"audit", root, "--origin", "https://curtismethod.com"}}
	if slices.ContainsFunc(r.sites, func(site string) bool { return sources[site] == nil }) {
		return errors.New("--sites takes demo and curtismethod")
	}
	var first, always []study.Row
	for _, site := range r.sites {
		s, err := r.audit(site, sources[site])
		if err != nil {
			return err
		}
		printStudy(site, s)
		first = append(first, s.Rows...)
	}
	if err := r.printOverreach(first); err != nil {
		return err
	}
	for _, site := range r.sites {
		// The baseline lends its replies, so the hops and answers that both runs share are paid for once.
		s, err := r.audit(site+"-always", append(sources[site], "--modes", "guided", "--hop-choice", "always", "--baseline", filepath.Join(r.output, site)))
		if err != nil {
			return err
		}
		always = append(always, s.Rows...)
	}
	printHopChoice(first, always)
	return nil
}

func (r *studyRun) audit(name string, args []string) (*study.Study, error) {
	dir := filepath.Join(r.output, name)
	// More questions are made than are asked, since a very small set has no traps.
	sizes := []string{"-o", dir, "--force", "--count", strconv.Itoa(max(40, 2*r.count)), "--study-count", strconv.Itoa(r.count)}
	command := exec.Command(r.program, slices.Concat(args, sizes, r.model)...)
	command.Stderr = os.Stderr
	if err := command.Run(); err != nil {
		return nil, fmt.Errorf("the audit of %s: %w", name, err)
	}
	result, err := folder.ReadResult(dir)
	if err != nil {
		return nil, err
	}
	return result.Study, nil
}

// outOf writes a proportion as "3/12 (9-53%)".
func outOf(r *stats.Rate) string {
	if r == nil {
		return "n/a"
	}
	return fmt.Sprintf("%.0f/%d (%.0f-%.0f%%)", r.Value*float64(r.N), r.N, 100*r.Low, 100*r.High)
}

func printStudy(name string, s *study.Study) {
	fmt.Printf("\n%s: %d questions, answered by %s and judged by %s\n\n", name, s.Questions, s.Model, s.Judge)
	fmt.Printf("| Mode | Judged | %s | Overreach, judged | Evidence, bytes |\n|---|%s\n", strings.Join(study.Measures, " | "), strings.Repeat("--:|", 8))
	for _, m := range s.Modes {
		fmt.Printf("| `%s` | %d |", m.Mode, m.Judged)
		for i := range study.Measures {
			if m.Mean != nil {
				fmt.Printf(" %.1f ± %.1f", m.Mean.Values()[i], m.Deviation.Values()[i])
			}
			fmt.Print(" |")
		}
		fmt.Printf(" %s | %.0f |\n", outOf(m.Overreach), m.MeanBytes)
	}
	fmt.Println("\n| Pair | Score | n | Difference | Cliff's δ | Wilcoxon p |\n|---|---|--:|--:|--:|--:|")
	for _, c := range s.Comparisons {
		d := c.Difference
		fmt.Printf("| `%s` - `%s` | %s | %d | %+.1f (%+.1f to %+.1f) | %.2f | %.2g |\n",
			c.Mode, c.Against, c.Measure, d.N, d.Value, d.Low, d.High, c.CliffsDelta, c.WilcoxonP)
	}
	fmt.Printf("\nThe checker and the judge agree on %s.\n", outOf(s.Agreement.Rate))
}

// rateOf is the share of a mode's answers that pass a test.
func rateOf(rows []study.Row, mode walk.Mode, test func(study.Row) bool) *stats.Rate {
	hits, n := 0, 0
	for _, row := range rows {
		if row.Mode == mode && row.Gold != "" {
			if n++; test(row) {
				hits++
			}
		}
	}
	return stats.Proportion(hits, n)
}

func marked(mark question.Mark) func(study.Row) bool {
	return func(row study.Row) bool { return row.Gold == mark }
}

func printHopChoice(first, always []study.Row) {
	fmt.Println("\n| `guided` | Calls to choose hops | With the calls to answer | Correct |\n|---|--:|--:|--:|")
	for i, rows := range [][]study.Row{first, always} {
		hops, calls := 0, 0
		for _, row := range rows {
			if row.Mode == walk.Guided {
				hops, calls = hops+row.HopCalls, calls+row.Usage.Calls
			}
		}
		fmt.Printf("| %s | %d | %d | %s |\n", []string{"rules first", "always"}[i], hops, calls, outOf(rateOf(rows, walk.Guided, marked(question.Correct))))
	}
}

func (r *studyRun) printOverreach(rows []study.Row) error {
	var pairs []nliPair
	for _, row := range rows {
		pairs = append(pairs, pairsOf(row)...)
	}
	entailed, err := r.entail(pairs)
	if err != nil {
		return err
	}
	unentailed := func(row study.Row) bool {
		return slices.ContainsFunc(pairsOf(row), func(pair nliPair) bool { return !entailed[pair] })
	}
	fmt.Println("\n| Mode | Correct | Wrong | Declined | Not entailed |\n|---|--:|--:|--:|--:|")
	for _, mode := range walk.Modes {
		fmt.Printf("| `%s` |", mode)
		for _, mark := range []question.Mark{question.Correct, question.Wrong, question.Declined} {
			fmt.Printf(" %s |", outOf(rateOf(rows, mode, marked(mark))))
		}
		if mode == walk.Vanilla {
			fmt.Println(" n/a |")
		} else {
			fmt.Printf(" %s |\n", outOf(rateOf(rows, mode, unentailed)))
		}
	}
	return nil
}

type nliPair struct {
	Premise    string `json:"premise"`
	Hypothesis string `json:"hypothesis"`
}

// pairsOf sets an answer against its evidence. One that does not name its subject is given it, or
// the NLI model would accept what the evidence says of a sibling.
func pairsOf(row study.Row) []nliPair {
	if len(row.Evidence) == 0 || row.Gold == "" || row.Gold == question.Declined {
		return nil
	}
	hypothesis := regexp.MustCompile(` ?\[[\d, ]+\]`).ReplaceAllString(row.Answer, "")
	if names := question.Quoted(row.Question); len(names) > 0 && !strings.Contains(strings.ToLower(hypothesis), strings.ToLower(names[0])) {
		hypothesis = "As for " + names[0] + ": " + hypothesis
	}
	premise := judge.Texts(row.Evidence)
	// What the question states before it asks is given too.
	if end := strings.LastIndex(row.Question, "”. "); end >= 0 {
		premise = append(premise, row.Question[:end]+"”.")
	}
	return []nliPair{{strings.Join(premise, "\n"), hypothesis}}
}

// entail says of each pair whether the NLI model finds entailment more likely than not.
func (r *studyRun) entail(pairs []nliPair) (map[nliPair]bool, error) {
	entailed := map[nliPair]bool{}
	var input bytes.Buffer
	var asked []nliPair
	for _, pair := range pairs {
		if _, seen := entailed[pair]; !seen {
			entailed[pair], asked = false, append(asked, pair)
			if err := json.NewEncoder(&input).Encode(pair); err != nil {
				return nil, err
			}
		}
	}
	command := exec.Command(r.python, "-c", entailScript, r.nli)
	command.Stdin, command.Stderr = &input, os.Stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("the NLI model: %w", err)
	}
	scores := bytes.NewReader(output)
	for _, pair := range asked {
		var probability float64
		if _, err := fmt.Fscan(scores, &probability); err != nil {
			return nil, fmt.Errorf("the NLI model's output: %w", err)
		}
		entailed[pair] = probability > 0.5
	}
	return entailed, nil
}
