package study

import (
	"strconv"
	"testing"

	"kgaudit/explore/llm"
	"kgaudit/explore/question"
	"kgaudit/explore/walk"
)

func TestARowThatWasNotMeasuredLeavesItsPair(t *testing.T) {
	s := &Study{}
	for _, faithfulness := range [][2]float64{{10, 2}, {8, 4}, {0, -1}} {
		for i, mode := range []walk.Mode{walk.RAG, walk.RLM} {
			row := Row{Mode: mode, Gold: question.Correct, Scores: &Scores{Faithfulness: faithfulness[i]}}
			if faithfulness[i] < 0 {
				row = Row{Mode: mode, NotMeasured: llm.Refused}
			}
			s.Rows = append(s.Rows, row)
		}
	}
	s.summarise([]walk.Mode{walk.RAG, walk.RLM}, 1)
	if rag, rlm := s.Mode(walk.RAG), s.Mode(walk.RLM); rag.Mean.Faithfulness != 6 || rlm.Mean.Faithfulness != 3 || rlm.Correct.N != 2 || rlm.Correct.Value != 1 {
		t.Errorf("%+v", s.Modes)
	}
	c := s.Comparisons[1]
	if c.Mode != walk.RLM || c.Measure != "faithfulness" || c.Difference.N != 2 || c.Difference.Value != -6 || c.CliffsDelta != -1 || c.WilcoxonP != 0.5 {
		t.Errorf("%+v", c)
	}
}

func TestAnyFirstQuestionsAreAFairSample(t *testing.T) {
	var questions []Asked
	for i := range 100 {
		kind := map[bool]question.Kind{true: question.Fact, false: question.Trap}[i < 80]
		questions = append(questions, Asked{ID: strconv.Itoa(i), Kind: kind})
	}
	traps := 0
	for i, q := range mixKinds(questions) {
		if q.Kind == question.Trap {
			traps++
		}
		if gap := 5*traps - (i + 1); gap < -5 || gap > 5 {
			t.Fatalf("%d traps among the first %d", traps, i+1)
		}
	}
}
