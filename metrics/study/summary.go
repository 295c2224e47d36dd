package study

import (
	"slices"

	"kgaudit/explore/llm"
	"kgaudit/explore/question"
	"kgaudit/explore/walk"
	"kgaudit/metrics/stats"
)

// pairs are the modes to compare, the published pair first. Vanilla's scores are not comparable.
var pairs = [][2]walk.Mode{{walk.RLM, walk.RAG}, {walk.GraphRAG, walk.RAG}, {walk.Guided, walk.RAG}, {walk.Guided, walk.RLM}}

func (s *Study) summarise(modes []walk.Mode, seed uint64) {
	byMode := map[walk.Mode][]Row{}
	for _, row := range s.Rows {
		byMode[row.Mode] = append(byMode[row.Mode], row)
	}
	for _, mode := range modes {
		s.Modes = append(s.Modes, summarise(mode, byMode[mode]))
	}
	s.Comparisons = []Comparison{}
	for _, pair := range pairs {
		if slices.Contains(modes, pair[0]) && slices.Contains(modes, pair[1]) {
			s.Comparisons = append(s.Comparisons, compare(byMode[pair[0]], byMode[pair[1]], seed)...)
		}
	}
	s.Agreement = agreement(s.Rows)
}

func summarise(mode walk.Mode, rows []Row) Summary {
	s := Summary{Mode: mode, Comparable: mode != walk.Vanilla, NotMeasured: map[llm.Outcome]int{}}
	marks := map[question.Mark]int{}
	var judged []Scores
	var overreach, packets, bytes int
	for _, row := range rows {
		s.HopCalls, s.Usage = s.HopCalls+row.HopCalls, s.Usage.Plus(row.Usage)
		if row.NotMeasured != llm.OK {
			s.NotMeasured[row.NotMeasured]++
		}
		if row.Gold != "" {
			s.Answered, packets, bytes = s.Answered+1, packets+len(row.Evidence), bytes+row.EvidenceBytes()
			marks[row.Gold]++
		}
		if row.Scores != nil {
			judged = append(judged, *row.Scores)
		}
		if row.Overreach {
			overreach++
		}
	}
	s.MeanPackets, s.MeanBytes = float64(packets)/float64(max(1, s.Answered)), float64(bytes)/float64(max(1, s.Answered))
	marked := s.Answered - marks[question.NoGold]
	s.Correct, s.Wrong = stats.Proportion(marks[question.Correct], marked), stats.Proportion(marks[question.Wrong], marked)
	s.Declined = stats.Proportion(marks[question.Declined], s.Answered)
	if s.Judged = len(judged); s.Judged == 0 {
		return s
	}
	if s.Comparable {
		s.Overreach = stats.Proportion(overreach, s.Judged)
	}
	means, deviations := make([]float64, len(Measures)), make([]float64, len(Measures))
	for m := range Measures {
		means[m], deviations[m] = stats.MeanDeviation(column(judged, m))
	}
	s.Mean, s.Deviation = fromValues(means), fromValues(deviations)
	return s
}

func fromValues(v []float64) *Scores { return &Scores{v[0], v[1], v[2], v[3], v[4]} }

func column(scores []Scores, measure int) []float64 {
	values := make([]float64, len(scores))
	for i, s := range scores {
		values[i] = s.Values()[measure]
	}
	return values
}

// compare takes the rows of two modes, which are in the same order.
func compare(mode, against []Row, seed uint64) []Comparison {
	var ours, theirs []Scores
	for i := range mode {
		if mode[i].Scores != nil && against[i].Scores != nil {
			ours, theirs = append(ours, *mode[i].Scores), append(theirs, *against[i].Scores)
		}
	}
	// One pair says nothing of the spread.
	if len(ours) < 2 {
		return nil
	}
	var comparisons []Comparison
	for m, measure := range Measures {
		a, b := column(ours, m), column(theirs, m)
		comparisons = append(comparisons, Comparison{
			mode[0].Mode, against[0].Mode, measure, *stats.PairedBootstrap(a, b, seed), stats.CliffsDelta(a, b), stats.Wilcoxon(a, b),
		})
	}
	return comparisons
}

func agreement(rows []Row) (a Agreement) {
	for _, row := range rows {
		if row.Scores == nil || len(row.Evidence) == 0 || row.Gold == question.Declined {
			continue
		}
		switch checker, model := len(row.Doubted) > 0, len(row.Unsupported) > 0; {
		case checker && model:
			a.Both++
		case checker:
			a.OnlyChecker++
		case model:
			a.OnlyJudge++
		default:
			a.Neither++
		}
	}
	a.Rate = stats.Proportion(a.Both+a.Neither, a.Both+a.Neither+a.OnlyChecker+a.OnlyJudge)
	return a
}
