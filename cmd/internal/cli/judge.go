package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"kgaudit/cmd/internal/folder"
	"kgaudit/cmd/internal/job"
	"kgaudit/cmd/internal/model"
	"kgaudit/crawl/parallel"
	"kgaudit/explore/answer"
	"kgaudit/explore/judge"
	"kgaudit/explore/llm"
	"kgaudit/metrics/study"
)

// judged is a line of the output. Supported is nil where a model's reply was no measurement.
type judged struct {
	ID          json.RawMessage `json:"id"`
	Supported   *bool           `json:"supported"`
	Claims      []judge.Claim   `json:"claims"`
	Scores      *study.Scores   `json:"scores,omitempty"`
	Overreach   *bool           `json:"overreach,omitempty"`
	NotMeasured llm.Outcome     `json:"not_measured,omitempty"`
	Detail      string          `json:"detail,omitempty"`
	// Evidence is given back only when it came from an audit.
	Evidence []judge.Source `json:"evidence,omitzero"`
}

// judging is one run of the judge command.
type judging struct {
	auditDir string
	dryRun   bool
	// session is nil for the checker.
	session *model.Session
	cases   []judge.Case
	// evidence is parallel to the cases.
	evidence [][]judge.Source
}

func judgeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "judge FILE.jsonl",
		Short: "Check answers against their evidence, claim by claim",
		Long: `Check answers against their evidence, claim by claim. No model is needed.

Each line of the file, or of standard input for -, is {"id", "question",
"evidence": [...], "answer"}. Each line of the output is {"id", "supported",
"claims": [...]}.`,
		Example: `  kgaudit judge answers.jsonl
  kgaudit judge said.jsonl --audit before`,
		Args: takes(1),
	}
	var j judging
	command.Flags().StringVar(&j.auditDir, "audit", "", "take the evidence from the graph of the audit in this `DIR`, not from the file")
	settings := model.NewSettings(command.Flags(), "have the model `NAME` judge")
	command.Flags().BoolVar(&j.dryRun, "dry-run", false, "show what the model would cost, and stop")
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		if j.session, err = settings.Open(); err != nil {
			return job.Usage(err)
		}
		if j.session == nil && j.dryRun {
			return job.Usage(errors.New("--dry-run needs --model"))
		}
		if err := j.readCases(command, args[0]); err != nil {
			return job.Usage(err)
		}
		if err := j.gatherEvidence(); err != nil {
			return err
		}
		if err := j.prepareModel(command); err != nil {
			return err
		}
		return j.run(command)
	}
	return command
}

func (j *judging) readCases(command *cobra.Command, path string) (err error) {
	in := command.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		in = file
	}
	if j.cases, err = judge.ReadCases(in); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if at := slices.IndexFunc(j.cases, func(c judge.Case) bool { return c.Evidence == nil }); at >= 0 && j.auditDir == "" {
		return fmt.Errorf(`%s: line %d has no "evidence": give it, or take it from an audit with --audit DIR`, path, j.cases[at].Line)
	}
	return nil
}

func (j *judging) gatherEvidence() error {
	j.evidence = make([][]judge.Source, len(j.cases))
	if j.auditDir == "" {
		for i, c := range j.cases {
			for _, text := range c.Evidence {
				j.evidence[i] = append(j.evidence[i], judge.Source{Text: text})
			}
		}
		return nil
	}
	site, err := folder.ReadSite(j.auditDir)
	if err != nil {
		return err
	}
	// What a broken or scripted block says is still what the site says.
	site = site.Lenient()
	parallel.For(len(j.cases), func(i int) {
		j.evidence[i] = answer.Dossier(site.Graph, site.Walker(), j.cases[i].Question, j.cases[i].Answer)
	})
	return nil
}

// prepareModel shows the cost, and keeps replies with the audit or else in the user's cache.
func (j *judging) prepareModel(command *cobra.Command) error {
	if j.session == nil {
		return nil
	}
	var cost llm.Usage
	for i, c := range j.cases {
		cost = cost.Plus(llm.Estimate(judge.GradeRequest(c.Question, j.evidence[i], c.Answer)))
	}
	estimate := "With no stored reply, judging takes up to about " + model.Cost(j.session.Client, cost)
	if j.dryRun {
		return job.DryRun{Estimate: estimate}
	}
	if err := j.session.Client.Ready(); err != nil {
		return job.Usage(err)
	}
	command.PrintErrln(printable(estimate))
	if j.auditDir != "" {
		return j.session.Store.Attach(j.auditDir)
	}
	cache, err := os.UserCacheDir()
	if err == nil {
		cache = filepath.Join(cache, "kgaudit")
		err = os.MkdirAll(cache, 0o700)
	}
	if err != nil {
		return fmt.Errorf("there is nowhere to keep the model's replies: %w", err)
	}
	return j.session.Store.Attach(cache)
}

// run judges the cases a batch at a time, and writes them in the file's order.
func (j *judging) run(command *cobra.Command) error {
	const batchSize = 64
	out := json.NewEncoder(command.OutOrStdout())
	out.SetEscapeHTML(false)
	for from := 0; from < len(j.cases); from += batchSize {
		lines := make([]judged, min(batchSize, len(j.cases)-from))
		group, ctx := errgroup.WithContext(command.Context())
		if j.session == nil {
			group.SetLimit(runtime.GOMAXPROCS(0))
		}
		for i := range lines {
			group.Go(func() (err error) {
				lines[i], err = j.judge(ctx, j.cases[from+i], j.evidence[from+i])
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		for _, line := range lines {
			if err := out.Encode(line); err != nil {
				return err
			}
		}
	}
	if j.session != nil && j.session.Budget.Exhausted() {
		command.PrintErrln("The budget ran out, so some answers are not measured. To go on, run again: stored replies cost nothing.")
	}
	return nil
}

func (j *judging) judge(ctx context.Context, c judge.Case, evidence []judge.Source) (judged, error) {
	line := judged{ID: c.ID, Claims: []judge.Claim{}}
	if j.auditDir != "" {
		line.Evidence = evidence
	}
	if j.session == nil {
		verdict := judge.Check(c.Question, judge.Texts(evidence), c.Answer)
		line.Supported, line.Claims = &verdict.Supported, verdict.Claims
		return line, ctx.Err()
	}
	grade, err := judge.AskModel(ctx, j.session.Client, c.Question, evidence, c.Answer)
	if line.NotMeasured, line.Detail = grade.Outcome, grade.Detail; err == nil && grade.Outcome == llm.OK {
		line.Supported, line.Claims, line.Scores, line.Overreach = &grade.Supported, grade.Claims, study.ScoresOf(grade), new(grade.Overreach())
	}
	return line, err
}
