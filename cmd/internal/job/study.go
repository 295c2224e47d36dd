package job

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"kgaudit/cmd/internal/folder"
	"kgaudit/cmd/internal/model"
	"kgaudit/explore"
	"kgaudit/explore/answer"
	"kgaudit/explore/llm"
	"kgaudit/explore/walk"
	"kgaudit/metrics"
	"kgaudit/metrics/study"
)

// StudySettings say how a model joins an audit.
type StudySettings struct {
	Model                        model.Settings
	JudgeModel, JudgeURL         string
	EmbeddingModel, EmbeddingURL string
	HopChoice                    string
	Reword                       bool
	Count                        int
	DryRun                       bool
}

func (s *StudySettings) declare(flags *pflag.FlagSet) {
	s.Model.Declare(flags, "also have the model `NAME` answer in every mode")
	flags.StringVar(&s.JudgeModel, "judge-model", "", "have the model `NAME` judge the answers (default: --model)")
	flags.StringVar(&s.JudgeURL, "judge-url", "", "reach the judge at this base `URL`, with the key in KGAUDIT_JUDGE_KEY")
	flags.StringVar(&s.EmbeddingModel, "embedding-model", "", "add the embeddings of the model `NAME` to the study's search")
	flags.StringVar(&s.EmbeddingURL, "embedding-url", "", "reach that model at this base `URL`, with the key in KGAUDIT_EMBEDDING_KEY")
	flags.StringVar(&s.HopChoice, "hop-choice", string(answer.WhenUnsure), "`WHEN` the model picks guided's next hop: rules (never), unsure or always")
	flags.BoolVar(&s.Reword, "reword", false, "have the model word the study's questions naturally, in the site's language")
	flags.IntVar(&s.Count, "study-count", 0, "put at most `N` of the questions to the model (default all)")
	flags.BoolVar(&s.DryRun, "dry-run", false, "read the site, show what the study would cost, and stop")
}

// DryRun ends a run that was asked only for its estimate, which is its text. The folder is left to resume.
type DryRun struct{ Estimate string }

func (d DryRun) Error() string { return d.Estimate }

// models are those that a study calls.
type models struct {
	session *model.Session
	options study.Options
}

// openModels returns nil if no model is named. It sends nothing.
func (s *Settings) openModels() (*models, error) {
	session, err := s.Study.Model.Open()
	if err != nil {
		return nil, err
	}
	choice := answer.HopChoice(s.Study.HopChoice)
	switch {
	case session == nil && s.Study != (StudySettings{Model: s.Study.Model, HopChoice: string(answer.WhenUnsure)}):
		return nil, errors.New("--judge-model, --embedding-model, --hop-choice, --reword, --study-count and --dry-run need --model")
	case session == nil:
		return nil, nil
	case choice != answer.ByRules && choice != answer.WhenUnsure && choice != answer.Always:
		return nil, fmt.Errorf("--hop-choice takes rules, unsure or always, not %q", choice)
	case s.Study.Count < 0:
		return nil, fmt.Errorf("--study-count must be 0 or more, not %d", s.Study.Count)
	case s.Study.EmbeddingModel == "" && s.Study.EmbeddingURL != "":
		return nil, errors.New("--embedding-url needs --embedding-model")
	}
	options := study.Options{Model: session.Client, HopChoice: choice, Reword: s.Study.Reword, Count: s.Study.Count}
	if options.Modes, err = s.modes(); err != nil {
		return nil, err
	} else if len(s.Modes) == 0 {
		options.Modes = walk.Modes
	}
	if options.Judge, err = session.Another("judge", s.Study.JudgeModel, s.Study.JudgeURL); err != nil {
		return nil, err
	}
	if s.Study.EmbeddingModel != "" {
		if options.Embedder, err = session.Another("embedding", s.Study.EmbeddingModel, s.Study.EmbeddingURL); err != nil {
			return nil, err
		}
	}
	m := &models{session, options}
	for _, client := range m.clients() {
		if err := client.Ready(); err != nil && !s.Study.DryRun {
			return nil, err
		}
	}
	return m, nil
}

// clients lists each client once.
func (m *models) clients() []*llm.Client {
	all := slices.Compact([]*llm.Client{m.options.Model, m.options.Judge, m.options.Embedder})
	return slices.DeleteFunc(all, func(client *llm.Client) bool { return client == nil })
}

// study adds the models' part to a result. Replies are kept in the audit's final folder from the first,
// so they outlast a run that fails and a run that replaces the audit.
func (j *Job) study(ctx context.Context, m *models, site *explore.Site, result *metrics.Result, path string) error {
	if m == nil {
		return nil
	}
	m.options.Progress = j.progress("Asking the model")
	plan := result.PlanStudy(site, m.options)
	estimate := describeEstimate(plan)
	if j.Study.DryRun {
		return DryRun{estimate + "\nNothing was sent. The same command without --dry-run goes on from here."}
	}
	j.notify(estimate)
	if err := m.session.Store.Attach(path); err != nil {
		return err
	}
	for _, other := range j.earlierAudits(path) {
		if err := m.session.Store.Borrow(other); err != nil {
			return err
		}
	}
	err := result.RunStudy(ctx, plan)
	var paid llm.Usage
	for _, client := range m.clients() {
		paid = paid.Plus(client.Paid())
	}
	j.notify(fmt.Sprintf("Paid for %d calls and %d tokens.", paid.Calls, paid.Tokens()))
	if err == nil && m.session.Budget.Exhausted() {
		j.notify("The budget ran out, so part of the study is not measured. To go on, run again with --force: stored replies cost nothing.")
	}
	return err
}

func (j *Job) notify(text string) {
	if j.Notify != nil {
		j.Notify(text)
	}
}

// earlierAudits lists the folders that may hold replies to this audit's requests.
func (j *Job) earlierAudits(path string) []string {
	folders := []string{j.Source, j.Baseline}
	if j.Output == "" {
		// The site's audits lie side by side, by date, and the latest holds all that it used.
		entries, _ := os.ReadDir(filepath.Dir(path))
		for _, entry := range slices.Backward(entries) {
			if other := filepath.Join(filepath.Dir(path), entry.Name()); other != path && folder.Holds(other, llm.StoreFile) {
				folders = append(folders, other)
				break
			}
		}
	}
	return slices.DeleteFunc(folders, func(other string) bool { return other == "" || !folder.IsAudit(other) })
}

func describeEstimate(plan *study.Plan) string {
	estimate := plan.Estimate()
	lines := []string{fmt.Sprintf("Questions to study: %d, in the modes %v. With no stored reply that takes up to about:", plan.Questions(), plan.Modes)}
	add := func(role string, client *llm.Client, cost llm.Usage) {
		if client != nil {
			lines = append(lines, fmt.Sprintf("  %-10s %s", role, model.Cost(client, cost)))
		}
	}
	add("answering", plan.Model, estimate.Model)
	add("judging", plan.Judge, estimate.Judge)
	add("embedding", plan.Embedder, estimate.Embedder)
	return strings.Join(append(lines, "A model that reasons before it replies uses more output tokens."), "\n")
}
