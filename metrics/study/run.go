package study

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"kgaudit/explore"
	"kgaudit/explore/answer"
	"kgaudit/explore/judge"
	"kgaudit/explore/llm"
	"kgaudit/explore/question"
	"kgaudit/explore/walk"
	"kgaudit/jsonld/graph"
)

// Options say how to run a study.
type Options struct {
	// Embedder may be nil.
	Model, Judge, Embedder *llm.Client
	Modes                  []walk.Mode
	HopChoice              answer.HopChoice
	Reword                 bool
	// Count limits the questions, if it is above 0.
	Count int
	Hops  int
	Seed  uint64
	// Progress, if set, is told how many rows are finished.
	Progress func(done, total int)
}

// Asked is a question, and the grade of its guided probe without a model.
type Asked struct {
	question.Question
	Grade question.Grade
}

// Plan is a study that has not begun.
type Plan struct {
	Options
	site      *explore.Site
	agent     answer.Agent
	questions []Asked
}

// NewPlan picks the questions. It sends nothing.
func NewPlan(site *explore.Site, questions []Asked, options Options) *Plan {
	questions = mixKinds(slices.DeleteFunc(slices.Clone(questions), func(q Asked) bool { return !q.Grade.Cause.Counts() }))
	if options.Count > 0 {
		questions = questions[:min(len(questions), options.Count)]
	}
	agent := answer.Agent{Graph: site.Graph, Walker: site.Walker(), Model: options.Model, Hops: options.Hops, HopChoice: options.HopChoice}
	return &Plan{options, site, agent, questions}
}

// mixKinds spreads each kind evenly through the list, so that a count or a budget cuts it to a fair sample.
func mixKinds(questions []Asked) []Asked {
	sizes, seen, place := map[question.Kind]float64{}, map[question.Kind]float64{}, map[string]float64{}
	for _, q := range questions {
		sizes[q.Kind]++
	}
	for _, q := range questions {
		place[q.ID] = (seen[q.Kind] + 0.5) / sizes[q.Kind]
		seen[q.Kind]++
	}
	slices.SortStableFunc(questions, func(a, b Asked) int { return cmp.Compare(place[a.ID], place[b.ID]) })
	return questions
}

// Questions is how many questions the study asks in each mode.
func (p *Plan) Questions() int { return len(p.questions) }

// Estimate is what a study costs if no reply is stored, no two requests are equal and every reply fills its cap.
type Estimate struct{ Model, Judge, Embedder llm.Usage }

// Estimate walks every question by the rules alone, to see what would be sent.
func (p *Plan) Estimate() (e Estimate) {
	typicalAnswer := strings.Repeat("An answer runs to about two sentences, each of which is as long as this one [1]. ", 2)
	var texts []string
	for _, q := range p.questions {
		texts = append(texts, q.Text)
		if p.rewords(q) {
			e.Model = e.Model.Plus(llm.Estimate(answer.RewordRequest(q.Text, p.languageOf(q))))
		}
		for _, mode := range p.Modes {
			a := p.agent.Rehearse(q.Text, mode)
			e.Model = e.Model.Plus(a.Usage)
			if request, needed := a.Request(); needed {
				e.Model = e.Model.Plus(llm.Estimate(request))
				e.Judge = e.Judge.Plus(llm.Estimate(judge.GradeRequest(q.Text, a.Evidence, typicalAnswer)))
			}
		}
	}
	if p.Embedder != nil {
		e.Embedder = llm.EstimateEmbedding(answer.Embedded(p.site.Graph, texts))
	}
	return e
}

// rewords leaves the user's own questions in the user's words.
func (p *Plan) rewords(q Asked) bool { return p.Reword && q.Kind != question.Own }

func (p *Plan) languageOf(q Asked) string {
	if page := p.site.Options.Pages.Find(q.Gold.Page); page != graph.NoPage {
		return p.site.Snapshot.Pages[page].Language
	}
	return ""
}

// batchSize is how many questions are finished together. A budget then leaves whole questions to compare,
// and a local server meets many requests in a row that begin alike, which it can cache.
const batchSize = 8

// Run asks the questions. A reply that is no measurement is recorded as such; an error means that no more
// replies are to be had.
func (p *Plan) Run(ctx context.Context) (*Study, error) {
	s := &Study{Model: p.Model.Model(), Judge: p.Judge.Model(), HopChoice: p.HopChoice, Questions: len(p.questions), Rows: []Row{}}
	texts, err := p.word(ctx)
	if err != nil {
		return nil, err
	}
	if p.Embedder != nil {
		s.Embeddings = p.Embedder.Model()
		if p.agent.Vectors, err = answer.Embed(ctx, p.Embedder, p.site.Graph, texts); err != nil {
			return nil, err
		}
	}
	for i, q := range p.questions {
		if texts[i] != q.Text {
			s.Reworded++
		}
	}
	for from := 0; from < len(texts); from += batchSize {
		to := min(from+batchSize, len(texts))
		rows, err := p.runBatch(ctx, p.questions[from:to], texts[from:to], len(s.Rows))
		if err != nil {
			return nil, err
		}
		s.Rows = append(s.Rows, rows...)
	}
	s.Adjustments = append([]string{}, slices.Compact(slices.Sorted(slices.Values(append(p.Model.Adjustments(), p.Judge.Adjustments()...))))...)
	s.summarise(p.Modes, p.Seed)
	return s, nil
}

// word returns each question as it will be asked.
func (p *Plan) word(ctx context.Context) ([]string, error) {
	texts := make([]string, len(p.questions))
	return texts, each(ctx, len(texts), func(ctx context.Context, i int) (err error) {
		if texts[i] = p.questions[i].Text; p.rewords(p.questions[i]) {
			texts[i], err = answer.Reword(ctx, p.Model, texts[i], p.languageOf(p.questions[i]))
		}
		return err
	})
}

func (p *Plan) runBatch(ctx context.Context, questions []Asked, texts []string, rowsBefore int) ([]Row, error) {
	modes := len(p.Modes)
	answers, rows := make([]*answer.Answer, len(questions)*modes), make([]Row, len(questions)*modes)
	phases := []func(context.Context, int) error{
		func(ctx context.Context, i int) (err error) {
			answers[i], err = p.agent.Gather(ctx, texts[i/modes], p.Modes[i%modes])
			return err
		},
		func(ctx context.Context, i int) error { return p.agent.Write(ctx, answers[i]) },
		func(ctx context.Context, i int) (err error) {
			rows[i], err = p.assess(ctx, questions[i/modes], answers[i])
			return err
		},
	}
	var steps atomic.Int64
	for _, phase := range phases {
		err := each(ctx, len(rows), func(ctx context.Context, i int) error {
			err := phase(ctx, i)
			if p.Progress != nil {
				p.Progress(rowsBefore+int(steps.Add(1))/len(phases), len(p.questions)*modes)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// each does n pieces of work side by side. The clients hold back the calls beyond their own limits.
func each(ctx context.Context, n int, work func(context.Context, int) error) error {
	const workers = 64
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for i := range n {
		group.Go(func() error { return work(ctx, i) })
	}
	return group.Wait()
}

// assess marks an answer against the gold, and puts it to both judges.
func (p *Plan) assess(ctx context.Context, q Asked, a *answer.Answer) (Row, error) {
	row := Row{
		ID: q.ID, Kind: q.Kind, Mode: a.Mode, Question: a.Question, Evidence: a.Evidence, NotMeasured: a.Outcome, Detail: a.Detail,
		Answer: a.Text, Dropped: a.Dropped, HopCalls: a.HopCalls, Usage: a.Usage,
	}
	if a.Outcome != llm.OK {
		return row, nil
	}
	// A value that is only in a broken block is still the right answer.
	row.Gold = p.site.Lenient().View().Mark(q.Question, a.Text)
	grade, err := judge.AskModel(ctx, p.Judge, a.Question, a.Evidence, a.Text)
	if err != nil {
		return row, err
	}
	if row.NotMeasured, row.Detail = grade.Outcome, grade.Detail; grade.Outcome == llm.OK {
		row.Scores, row.Overreach = ScoresOf(grade), grade.Overreach()
	}
	for _, claim := range grade.Unsupported() {
		row.Unsupported = append(row.Unsupported, claim.Text)
	}
	if a.Mode == walk.Vanilla {
		return row, nil
	}
	row.Doubted = judge.Check(a.Question, judge.Texts(a.Evidence), a.Text).Unsupported()
	if row.IsFaulted() {
		row.Missing = p.gapBehind(q)
	}
	return row, nil
}

// gapBehind blames the markup only where the audit, with no model, found that it lacks the answer.
func (p *Plan) gapBehind(q Asked) *Gap {
	grade := q.Grade
	if q.Kind == question.Trap {
		// A trap asks for a fact, and is passed by declining whether or not the fact is there.
		q.Kind = question.Fact
		grade = p.site.Lenient().View().Grade(q.Question, &walk.Probe{})
	}
	if grade.Passed || grade.Cause == question.NotFound || q.Kind == question.Own {
		return nil
	}
	gap := &Gap{Page: q.Gold.Page, Why: grade.Why}
	switch {
	case grade.Cause == question.NoValue:
		gap.Property = q.Gold.Property
	case grade.Cause == question.NoEntity && grade.BrokenHop > 0:
		gap.Page = q.Gold.Route[grade.BrokenHop-1].Page
	case grade.Cause == question.NoLink && grade.BrokenHop > 1:
		gap.Page = q.Gold.Route[grade.BrokenHop-2].Page
	}
	return gap
}
