package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"kgaudit/explore/judge"
	"kgaudit/explore/llm"
	"kgaudit/explore/walk"
	"kgaudit/metrics/study"
)

// studyView is the data of templates/audit/study.html.
type studyView struct {
	Caveats          []caveat
	Measures         []string
	Scores           []scoreRow
	Charts           []*chart
	Plots            []plot
	Differences      [][]string
	Overreached      []study.Row
	OverreachedCount int
}

// scoreRow is a mode's scores, as printed.
type scoreRow struct {
	study.Summary
	Cells []string
}

// plot sets a mode's intent against its faithfulness.
type plot struct {
	study.Summary
	Bubbles []bubble
}

// bubble stands for the answers that share both scores. Its place is in the template's units.
type bubble struct {
	Intent, Faithfulness, X, Y, Radius float64
	Answers                            int
}

func newStudyView(s *study.Study, room int) *studyView {
	if s == nil {
		return nil
	}
	v := &studyView{Caveats: studyCaveats(s), Charts: studyCharts(s)}
	for _, measure := range study.Measures {
		v.Measures = append(v.Measures, measureWords(measure))
	}
	for _, mode := range s.Modes {
		v.Scores = append(v.Scores, scoreRow{mode, scoreCells(mode)})
		if mode.Comparable && mode.Judged > 0 {
			v.Plots = append(v.Plots, plot{mode, bubbles(s.Rows, mode)})
		}
	}
	for _, c := range s.Comparisons {
		d := c.Difference
		v.Differences = append(v.Differences, []string{
			fmt.Sprintf("%s − %s", c.Mode, c.Against), measureWords(c.Measure), number(d.N), fmt.Sprintf("%+.2f", d.Value),
			fmt.Sprintf("%+.2f to %+.2f", d.Low, d.High), fmt.Sprintf("%+.2f", c.CliffsDelta), fmt.Sprintf("%.2g", c.WilcoxonP),
		})
	}
	for _, row := range s.Rows {
		if row.Mode != walk.Vanilla && row.IsFaulted() {
			v.Overreached = append(v.Overreached, row)
		}
	}
	// Those on which both judges agree come first, and among them those that markup can mend.
	weight := func(row study.Row) int {
		judges := min(1, len(row.Unsupported)) + min(1, len(row.Doubted))
		if row.Missing != nil {
			return 2*judges + 1
		}
		return 2 * judges
	}
	slices.SortStableFunc(v.Overreached, func(a, b study.Row) int { return cmp.Compare(weight(b), weight(a)) })
	v.OverreachedCount, v.Overreached = len(v.Overreached), first(v.Overreached, room)
	return v
}

func measureWords(measure string) string {
	return strings.ToUpper(measure[:1]) + strings.ReplaceAll(measure[1:], "_", " ")
}

func scoreCells(mode study.Summary) []string {
	cells := make([]string, len(study.Measures))
	for i, measure := range study.Measures {
		if mode.Mean == nil {
			cells[i] = notApplicable
			continue
		}
		if cells[i] = fmt.Sprintf("%.1f ± %.1f", mode.Mean.Values()[i], mode.Deviation.Values()[i]); !mode.Comparable && measure != "on_intent" {
			cells[i] += " †"
		}
	}
	return cells
}

var notMeasuredWords = map[llm.Outcome]string{
	llm.Refused: "refused", llm.Cut: "cut off", llm.Unparsable: "unreadable", llm.OverBudget: "beyond the budget", llm.Failed: "failed",
}

func studyCaveats(s *study.Study) (caveats []caveat) {
	const fewQuestions = 30
	missed := map[llm.Outcome]int{}
	for _, mode := range s.Modes {
		for outcome, count := range mode.NotMeasured {
			missed[outcome] += count
		}
	}
	var counts []string
	for _, outcome := range slices.Sorted(maps.Keys(missed)) {
		counts = append(counts, number(missed[outcome])+" "+notMeasuredWords[outcome])
	}
	if counts != nil {
		caveats = append(caveats, caveat{Label: "Not measured", Tone: fair, Text: fmt.Sprintf(
			"Of %s, %s. These have no scores, and say nothing of the site.", plural(len(s.Rows), "answer"), strings.Join(counts, ", "))})
	}
	if s.Questions < fewQuestions {
		caveats = append(caveats, caveat{Label: "Small sample", Tone: fair, Text: "With under 30 questions, only large differences between modes can be told from chance."})
	}
	if len(s.Adjustments) > 0 {
		caveats = append(caveats, caveat{Label: "To suit the model", Tone: neutral, Text: "Requests " + strings.Join(s.Adjustments, ", and ") + "."})
	}
	return caveats
}

func studyCharts(s *study.Study) []*chart {
	scores := &chart{Title: "Does a mode meet the question at the cost of faithfulness?", Series: []string{"On intent", "Faithfulness"}, Max: 10,
		Note: "Means out of 10. Declining counts as faithful and off intent."}
	evidence := &chart{Title: "How much evidence did each mode gather?", Note: "Mean bytes for an answer."}
	for _, mode := range s.Modes {
		if !mode.Comparable || mode.Answered == 0 {
			continue
		}
		read := countBar(int(math.Round(mode.MeanBytes)))
		read.Detail = fmt.Sprintf("in %.1f packets", mode.MeanPackets)
		evidence.add(string(mode.Mode), "", read)
		if mean := mode.Mean; mean != nil {
			scoreBar := func(score float64) bar { return bar{Value: score, Text: fmt.Sprintf("%.1f", score)} }
			scores.add(string(mode.Mode), "", scoreBar(mean.OnIntent), scoreBar(mean.Faithfulness))
		}
	}
	return []*chart{scores, evidence}
}

func bubbles(rows []study.Row, mode study.Summary) (all []bubble) {
	const left, bottom, perIntent, perFaithfulness, largest = 60, 170, 32, 15, 16
	for _, row := range rows {
		if row.Mode != mode.Mode || row.Scores == nil {
			continue
		}
		intent, faithfulness := row.Scores.OnIntent, row.Scores.Faithfulness
		at := slices.IndexFunc(all, func(d bubble) bool { return d.Intent == intent && d.Faithfulness == faithfulness })
		if at < 0 {
			at, all = len(all), append(all, bubble{Intent: intent, Faithfulness: faithfulness, X: left + perIntent*intent, Y: bottom - perFaithfulness*faithfulness})
		}
		all[at].Answers++
		all[at].Radius = math.Round(max(3, largest*math.Sqrt(float64(all[at].Answers)/float64(mode.Judged))))
	}
	return all
}

func (t *terminal) study(s *study.Study) {
	if s == nil {
		return
	}
	t.line("")
	t.line(fmt.Sprintf("Study of %s, answered by %s and judged by %s", plural(s.Questions, "question"), s.Model, s.Judge))
	for _, mode := range s.Modes {
		t.line(fmt.Sprintf("  %-9s correct %s, declined %s, overreach %s", mode.Mode, tally(mode.Correct), tally(mode.Declined), tally(mode.Overreach)))
	}
	for _, c := range studyCaveats(s) {
		t.line("  " + c.Label + ": " + c.Text)
	}
}

// studyCSV writes a row for every question in every mode. What was not measured stays empty.
func studyCSV(w io.Writer, s *study.Study) error {
	header := slices.Concat([]string{"id", "kind", "mode", "question", "answer", "gold", "not_measured"}, study.Measures, []string{"overreach",
		"unsupported_by_judge", "unsupported_by_checker", "dropped", "missing_page", "missing_property", "missing_markup",
		"evidence_packets", "evidence_bytes", "hop_calls", "calls", "tokens"})
	texts := func(claims []judge.Claim) string {
		var lines []string
		for _, claim := range claims {
			lines = append(lines, claim.Text+" ("+claim.Reason+")")
		}
		return strings.Join(lines, " | ")
	}
	return CSV(w, header, func(yield func([]string) bool) {
		for _, row := range s.Rows {
			scores, overreach := make([]string, len(study.Measures)), ""
			if row.Scores != nil {
				for i, score := range row.Scores.Values() {
					scores[i] = strconv.FormatFloat(score, 'f', -1, 64)
				}
				if row.Mode != walk.Vanilla {
					overreach = strconv.FormatBool(row.Overreach)
				}
			}
			gap := cmp.Or(row.Missing, &study.Gap{})
			if !yield(slices.Concat([]string{row.ID, string(row.Kind), string(row.Mode), row.Question, row.Answer, string(row.Gold), string(row.NotMeasured)},
				scores, []string{overreach, strings.Join(row.Unsupported, " | "), texts(row.Doubted), texts(row.Dropped), gap.Page, gap.Property, gap.Why,
					strconv.Itoa(len(row.Evidence)), strconv.Itoa(row.EvidenceBytes()), strconv.Itoa(row.HopCalls),
					strconv.Itoa(row.Usage.Calls), strconv.Itoa(row.Usage.Tokens())})) {
				return
			}
		}
	})
}
