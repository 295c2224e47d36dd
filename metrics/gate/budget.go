package gate

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"kgaudit/explore/question"
	"kgaudit/metrics"
	"kgaudit/metrics/check"
	"kgaudit/metrics/diff"
	"kgaudit/metrics/shape"
	"kgaudit/metrics/stats"
)

// Budget is a limit on one measure. The limit of a share is from 0 to 1.
type Budget struct {
	Measure string
	// Operator is >=, <=, > or <, with the measure on its left.
	Operator string
	Limit    float64
}

// A measure is something that a budget can limit.
type measure struct {
	name string
	// operator is the one that a budget means when it gives none.
	operator string
	isShare  bool
	// of returns nil where the measure does not apply.
	of func(*metrics.Result) *stats.Rate
}

func measures() []measure {
	count := func(name, operator string, of func(*metrics.Result) int) measure {
		return measure{name, operator, false, func(r *metrics.Result) *stats.Rate { return &stats.Rate{Value: float64(of(r))} }}
	}
	all := []measure{
		{"score", ">=", false, func(r *metrics.Result) *stats.Rate {
			if r.Score == nil {
				return nil
			}
			return &stats.Rate{Value: float64(*r.Score)}
		}},
		{"answerability", ">=", true, func(r *metrics.Result) *stats.Rate { return r.Metrics.Answerability }},
		{"overreach", "<=", true, func(r *metrics.Result) *stats.Rate { return r.Metrics.Overreach }},
		{"connectivity", ">=", true, func(r *metrics.Result) *stats.Rate { return r.Metrics.Connectivity }},
		{"dead_ends", "<=", true, func(r *metrics.Result) *stats.Rate { return r.Metrics.DeadEnds }},
		count("entities", ">=", func(r *metrics.Result) int { return r.Metrics.Entities }),
		count("links", ">=", func(r *metrics.Result) int { return r.Metrics.Links }),
		count("islands", "<=", func(r *metrics.Result) int { return r.Metrics.Islands }),
		count("isolated", "<=", func(r *metrics.Result) int { return r.Metrics.Isolated }),
		count("pages", ">=", func(r *metrics.Result) int { return r.Coverage.Pages }),
		count("invalid_blocks", "<=", func(r *metrics.Result) int { return r.Coverage.InvalidBlocks }),
	}
	for _, severity := range check.Severities {
		all = append(all, count(string(severity)+"s", "<=", func(r *metrics.Result) int { return len(r.Standing(severity)) }))
	}
	for _, kind := range question.Kinds {
		if !kind.HasAnswer() {
			continue
		}
		all = append(all, measure{string(kind) + "_answerability", ">=", true, func(r *metrics.Result) *stats.Rate {
			if guided := r.Guided(); guided != nil {
				return guided.ByKind[kind]
			}
			return nil
		}})
	}
	for hop := range shape.ReachHops {
		all = append(all, measure{fmt.Sprint("hop_reach_", hop+1), ">=", true, func(r *metrics.Result) *stats.Rate {
			return r.Metrics.ReachWithin(hop + 1)
		}})
	}
	return all
}

func measureNamed(name string) (measure, error) {
	var names []string
	for _, m := range measures() {
		if m.name == name {
			return m, nil
		}
		names = append(names, m.name)
	}
	return measure{}, fmt.Errorf("no measure is called %q; there are %s", name, strings.Join(names, ", "))
}

// ParseBudget reads "dead_ends<=40%" or, for the measure's usual side, "dead_ends=40%".
func ParseBudget(text string) (Budget, error) {
	text = strings.NewReplacer("≥", ">=", "≤", "<=").Replace(strings.Join(strings.Fields(text), ""))
	at := strings.IndexAny(text, "<>=:")
	if at < 0 {
		return Budget{}, fmt.Errorf("%q is no budget: write one as dead_ends=40%% or, in quotes, 'dead_ends<=40%%'", text)
	}
	m, err := measureNamed(strings.ReplaceAll(strings.ToLower(text[:at]), "-", "_"))
	if err != nil {
		return Budget{}, err
	}
	number := strings.TrimLeft(text[at:], "<>=:")
	b := Budget{Measure: m.name, Operator: strings.TrimLeft(text[at:len(text)-len(number)], "=:")}
	// A settings file's "name: <=5" arrives as "name=<=5".
	if b.Operator == "" {
		b.Operator = m.operator
	} else if !slices.Contains([]string{">=", "<=", ">", "<"}, b.Operator) {
		return Budget{}, fmt.Errorf("%q compares by %s: use >=, <=, > or <", text, b.Operator)
	}
	number, isPercent := strings.CutSuffix(number, "%")
	b.Limit, err = strconv.ParseFloat(number, 64)
	switch {
	case err != nil || !(b.Limit >= 0) || math.IsInf(b.Limit, 0):
		return Budget{}, fmt.Errorf("the limit of %s must be a number from 0 up, not %q", m.name, number)
	case !m.isShare && isPercent:
		return Budget{}, fmt.Errorf("%s is no share, so its limit takes no %%", m.name)
	case m.isShare && !isPercent && b.Limit == 1:
		return Budget{}, fmt.Errorf("the limit of %s could mean 1%% or 100%%: write one of those", m.name)
	case (m.isShare || m.name == "score") && b.Limit > 100:
		return Budget{}, fmt.Errorf("the limit of %s cannot be over 100", m.name)
	case m.isShare && (isPercent || b.Limit > 1):
		b.Limit /= 100
	}
	return b, nil
}

func (m measure) format(value float64) string {
	if m.isShare {
		return strconv.FormatFloat(math.Round(10_000*value)/100, 'f', -1, 64) + "%"
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

func (b Budget) allows(value float64) bool {
	// 29 of 100 must equal a limit of 29%, however each was divided.
	const rounding = 1e-9
	if math.Abs(value-b.Limit) < rounding {
		return strings.HasSuffix(b.Operator, "=")
	}
	return value > b.Limit == strings.HasPrefix(b.Operator, ">")
}

func (b Budget) judge(r *metrics.Result, c *diff.Comparison) Result {
	m, err := measureNamed(b.Measure)
	if err != nil {
		return Result{Name: b.Measure, Outcome: Undecided, Message: err.Error()}
	}
	result := Result{Name: m.name + " " + b.Operator + " " + m.format(b.Limit), Outcome: Passed}
	figure := m.of(r)
	if figure == nil {
		result.Outcome, result.Message = Undecided, "This audit has nothing to measure "+m.name+" on."
		return result
	}
	result.Message = "It is " + m.format(figure.Value) + "."
	if c != nil {
		if at := slices.IndexFunc(c.Measures, func(each diff.Measure) bool { return each.Name == m.name && each.Before != nil }); at >= 0 {
			result.Message = "It is " + m.format(figure.Value) + ", and was " + m.format(c.Measures[at].Before.Value) + "."
		}
	}
	if !b.allows(figure.Value) {
		result.Outcome, result.Reasons = Failed, m.explain(r, c)
	}
	return result
}

// explain names what changed, or else what holds the measure back.
func (m measure) explain(r *metrics.Result, c *diff.Comparison) []diff.Reason {
	var reasons []diff.Reason
	severity := check.Severity(strings.TrimSuffix(m.name, "s"))
	if m.name == "invalid_blocks" {
		severity = check.Error
	}
	for _, f := range r.Standing(severity) {
		reasons = append(reasons, diff.Reason{Text: diff.Finding{Finding: f}.Describe(), Examples: f.Examples})
	}
	switch {
	case len(reasons) > 0:
	case c != nil && c.Verdict == diff.Worse:
		return c.Reasons
	case m.name == "score" || strings.HasSuffix(m.name, "answerability"):
		for _, f := range r.Fixes[:min(len(r.Fixes), 3)] {
			if f.Gain > 0 && len(f.Tickets) > 0 {
				text := fmt.Sprintf("This fix would answer %d more: %s.", f.Gain, f.Title)
				reasons = append(reasons, diff.Reason{Text: text, Examples: []check.Occurrence{{Page: f.Tickets[0].Example}}})
			}
		}
	}
	return reasons
}
