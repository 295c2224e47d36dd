package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kgaudit/explore/judge"
	"kgaudit/metrics/stats"
)

const (
	judgeFolds = 5
	// The checker's rules and word lists were written with only the folds below this one in view.
	firstUnseenFold = 3
)

var judgeSets = []string{"ragtruth-qa", "ragtruth-data2txt", "wice"}

func judgeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "judge",
		Short:   "Measure the claim checker's balanced accuracy, cross-validated by group",
		Example: "  KGAUDIT_TESTDATA=testdata go run ./cmd/bench judge",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			groups, err := examineJudgeSets()
			if err == nil {
				reportJudge(command.OutOrStdout(), groups)
			}
			return err
		},
	}
}

// judgeGroup is the answers that share a source. They stay together in folds and in resamples.
type judgeGroup struct {
	set, fold int
	labels    []bool
	findings  []judge.Findings
}

func examineJudgeSets() ([]*judgeGroup, error) {
	type row struct {
		Question, Answer, Group string
		Evidence                []string
		Supported               bool
	}
	var groups []*judgeGroup
	for set, name := range judgeSets {
		rows, err := readRows[row]("eval/judge/" + name + ".jsonl.gz")
		if err != nil {
			return nil, err
		}
		byName := map[string]*judgeGroup{}
		for _, r := range rows {
			if byName[r.Group] == nil {
				byName[r.Group] = &judgeGroup{set: set}
			}
			g := byName[r.Group]
			g.labels = append(g.labels, r.Supported)
			g.findings = append(g.findings, judge.Examine(r.Question, r.Evidence, r.Answer))
		}
		for i, name := range slices.Sorted(maps.Keys(byName)) {
			byName[name].fold = i % judgeFolds
			groups = append(groups, byName[name])
		}
	}
	return groups, nil
}

// tally counts one group's answers, and those judged rightly: the unsupported first, then the supported.
type tally struct {
	set          int
	total, right [2]int
}

func (g *judgeGroup) tally(setting judge.Setting) tally {
	t := tally{set: g.set}
	for i, supported := range g.labels {
		class := 0
		if supported {
			class = 1
		}
		t.total[class]++
		if g.findings[i].Verdict(setting).Supported == supported {
			t.right[class]++
		}
	}
	return t
}

// balancedAccuracy is the mean, over the sets present, of the mean of the two classes' recall.
func balancedAccuracy(tallies []tally) float64 {
	sums := make([]tally, len(judgeSets))
	for _, t := range tallies {
		for class := range 2 {
			sums[t.set].total[class] += t.total[class]
			sums[t.set].right[class] += t.right[class]
		}
	}
	var recalls []float64
	for _, sum := range sums {
		for class, total := range sum.total {
			if total > 0 {
				recalls = append(recalls, 100*float64(sum.right[class])/float64(total))
			}
		}
	}
	mean, _ := stats.MeanDeviation(recalls)
	return mean
}

// fitSetting finds the one setting that is best over all sets, without the fold left out.
func fitSetting(groups []*judgeGroup, leftOut int) (best judge.Setting) {
	bestScore := 0.0
	for _, example := range []float64{0, 0.1, 0.2, 0.3} {
		for _, apart := range []float64{0, 0.25, 0.5} {
			for limit := 30; limit <= 100; limit += 5 {
				setting := judge.Setting{Example: example, Apart: apart, Limit: float64(limit) / 100}
				var tallies []tally
				for _, g := range groups {
					if g.fold != leftOut {
						tallies = append(tallies, g.tally(setting))
					}
				}
				if score := balancedAccuracy(tallies); score > bestScore {
					best, bestScore = setting, score
				}
			}
		}
	}
	return best
}

func reportJudge(out io.Writer, groups []*judgeGroup) {
	var settings [judgeFolds]judge.Setting
	for fold := range settings {
		settings[fold] = fitSetting(groups, fold)
	}
	fmt.Fprintf(out, "| Balanced accuracy | %s | Mean |\n|---|--:|--:|--:|--:|\n", strings.Join(judgeSets, " | "))
	line := func(title string, firstFold int, setting func(fold int) judge.Setting) {
		bySet := make([][]tally, len(judgeSets))
		for _, g := range groups {
			if g.fold >= firstFold {
				bySet[g.set] = append(bySet[g.set], g.tally(setting(g.fold)))
			}
		}
		fmt.Fprintf(out, "| %s |", title)
		for _, tallies := range append(bySet, slices.Concat(bySet...)) {
			sample := make([]tally, len(tallies))
			r := stats.Bootstrap(len(tallies), 1, func(drawn []int) float64 {
				for i, at := range drawn {
					sample[i] = tallies[at]
				}
				return balancedAccuracy(sample)
			})
			fmt.Fprintf(out, " %.1f (%.1f-%.1f) |", r.Value, r.Low, r.High)
		}
		fmt.Fprintln(out)
	}
	heldOut := func(fold int) judge.Setting { return settings[fold] }
	line("Cross-validated", 0, heldOut)
	line("Cross-validated, unseen folds only", firstUnseenFold, heldOut)
	line("Standard setting, on the rows that it was fitted to", 0, func(int) judge.Setting { return judge.Standard })
	fmt.Fprintf(out, "\nStandard setting: %+v\nBest on all rows: %+v\nBest without each fold: %+v\n", judge.Standard, fitSetting(groups, -1), settings)
}
