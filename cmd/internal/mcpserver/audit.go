package mcpserver

import (
	"context"
	"fmt"
	"slices"

	"kgaudit/explore/question"
	"kgaudit/explore/views"
	"kgaudit/explore/walk"
	"kgaudit/metrics"
	"kgaudit/metrics/check"
	"kgaudit/metrics/fix"
	"kgaudit/metrics/stats"
)

func (a Audit) tools() []views.Tool {
	return []views.Tool{
		views.NewTool("summary", "The audit's score and coverage, and how many findings and fixes it has.", a.summary),
		views.NewTool("findings", "List the faults in the markup. One fault in one template is one finding.", a.findings),
		views.NewTool("finding", "One finding in full: why it matters, what to do, and examples with page, file and line.", a.finding),
		views.NewTool("fixes", "List the recommended changes, in the order to make them, each with the questions it was measured to gain.", a.fixes),
		views.NewTool("fix_blocks", "A fix's JSON-LD, page by page. A block is added to its page or, with replaces: N, takes the place of "+
			"that page's Nth JSON-LD script, counted from 0.", a.fixBlocks),
		views.NewTool("unanswered", "List the audit's questions that the markup could not answer, with the cause.", a.unanswered),
	}
}

// list is a page of items. The next page starts at the offset plus their number.
type list[T any] struct {
	Items []T `json:"items"`
	Total int `json:"total"`
}

func pageOf[T any](items []T, offset, limit int) list[T] {
	return list[T]{views.Page(items, offset, limit, 20), len(items)}
}

type pageArguments struct {
	Limit  int `json:"limit,omitempty" jsonschema:"20 unless given, at most 100; long items make a page shorter"`
	Offset int `json:"offset,omitempty"`
}

type summary struct {
	Source        metrics.Source   `json:"source"`
	Score         *int             `json:"score"`
	Answerability *stats.Rate      `json:"answerability"`
	WithAllFixes  fix.Projection   `json:"with_all_fixes"`
	Coverage      metrics.Coverage `json:"coverage"`
	Findings      int              `json:"findings"`
	Fixes         int              `json:"fixes"`
}

func (a Audit) summary(context.Context, struct{}) (summary, error) {
	r := a.Result
	return summary{r.Source, r.Score, r.Metrics.Answerability, r.WithAllFixes, r.Coverage, len(r.Findings), len(r.Fixes)}, nil
}

type findingsArguments struct {
	Severity check.Severity `json:"severity,omitempty" jsonschema:"error, warning or note"`
	Limit    int            `json:"limit,omitempty" jsonschema:"20 unless given, at most 100"`
	Offset   int            `json:"offset,omitempty"`
}

type briefFinding struct {
	ID       string         `json:"id"`
	Check    string         `json:"check"`
	Severity check.Severity `json:"severity"`
	Message  string         `json:"message"`
	Template string         `json:"template,omitempty"`
	Pages    int            `json:"pages"`
	Ignored  string         `json:"ignored,omitempty"`
}

func (a Audit) findings(_ context.Context, in findingsArguments) (list[briefFinding], error) {
	if in.Severity != "" && !slices.Contains(check.Severities, in.Severity) {
		return list[briefFinding]{}, fmt.Errorf("severity is error, warning or note, not %.40q", in.Severity)
	}
	var briefs []briefFinding
	for _, f := range a.Result.Findings {
		if in.Severity == "" || f.Severity == in.Severity {
			briefs = append(briefs, briefFinding{f.ID, f.Check, f.Severity, f.Message, f.Template, f.Pages, f.Ignored})
		}
	}
	return pageOf(briefs, in.Offset, in.Limit), nil
}

type findingArguments struct {
	ID string `json:"id"`
}

func (a Audit) finding(_ context.Context, in findingArguments) (check.Finding, error) {
	for _, f := range a.Result.Findings {
		if f.ID == in.ID {
			f.Examples = views.Page(f.Examples, 0, 0, 20)
			return f, nil
		}
	}
	return check.Finding{}, fmt.Errorf("no finding has the id %.80q: list them with findings", in.ID)
}

type briefFix struct {
	ID          string   `json:"id"`
	Title       string   `json:"title"`
	Why         string   `json:"why"`
	How         string   `json:"how"`
	Gain        int      `json:"gain"`
	Pages       int      `json:"pages"`
	Templates   []string `json:"templates"`
	Needs       []string `json:"needs,omitempty"`
	NeedsPerson string   `json:"needs_person,omitempty"`
}

func (a Audit) fixes(_ context.Context, in pageArguments) (list[briefFix], error) {
	var briefs []briefFix
	for _, f := range a.Result.Fixes {
		brief := briefFix{f.ID, f.Title, f.Why, f.How, f.Gain, f.Pages, nil, f.Needs, f.NeedsPerson}
		for _, ticket := range f.Tickets {
			brief.Templates = append(brief.Templates, ticket.Template)
		}
		brief.Templates = views.Page(brief.Templates, 0, 0, 20)
		briefs = append(briefs, brief)
	}
	return pageOf(briefs, in.Offset, in.Limit), nil
}

type blockArguments struct {
	Fix    string `json:"fix,omitempty" jsonschema:"a fix's id; without it, the blocks of every fix"`
	Page   string `json:"page,omitempty" jsonschema:"only the blocks for this URL"`
	Limit  int    `json:"limit,omitempty" jsonschema:"20 unless given, at most 100; long blocks make a page shorter"`
	Offset int    `json:"offset,omitempty"`
}

// block is a line of fixes.jsonl. Its markup is text, escaped as in that file so that it can stand in a script element.
type block struct {
	Fix      string `json:"fix"`
	Page     string `json:"page"`
	Replaces *int   `json:"replaces,omitzero"`
	JSONLD   string `json:"jsonld,omitempty"`
	Note     string `json:"note,omitempty"`
}

func (a Audit) fixBlocks(_ context.Context, in blockArguments) (list[block], error) {
	if in.Fix != "" && !slices.ContainsFunc(a.Result.Fixes, func(f fix.Fix) bool { return f.ID == in.Fix }) {
		return list[block]{}, fmt.Errorf("no fix has the id %.80q: list them with fixes", in.Fix)
	}
	var blocks []block
	for i, b := range a.Blocks {
		if in.Fix != "" && b.Fix != in.Fix || in.Page != "" && b.Page != in.Page {
			continue
		}
		shown := block{Fix: b.Fix, Page: b.Page, Replaces: b.Replaces, JSONLD: string(b.JSONLD)}
		// Markup that was cut short would be worse than none.
		if len(b.JSONLD) > views.MaxResultBytes/2 {
			shown.JSONLD, shown.Note = "", fmt.Sprintf("This block is too long to show: read line %d of fixes.jsonl in the audit's folder.", i+1)
		}
		blocks = append(blocks, shown)
	}
	return pageOf(blocks, in.Offset, in.Limit), nil
}

type failure struct {
	Question string         `json:"question"`
	Kind     question.Kind  `json:"kind"`
	Cause    question.Cause `json:"cause"`
	Why      string         `json:"why"`
}

func (a Audit) unanswered(_ context.Context, in pageArguments) (list[failure], error) {
	var failures []failure
	for _, p := range a.Result.Probes {
		if p.Mode == walk.Guided && p.Cause != "" {
			failures = append(failures, failure{p.Question, p.Kind, p.Cause, p.Why})
		}
	}
	return pageOf(failures, in.Offset, in.Limit), nil
}
