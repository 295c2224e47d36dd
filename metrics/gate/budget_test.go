package gate

import "testing"

func TestParseBudget(t *testing.T) {
	for text, want := range map[string]Budget{
		"dead_ends=40%":       {"dead_ends", "<=", 0.4},
		"Dead-Ends <= 40":     {"dead_ends", "<=", 0.4},
		"answerability: 0.6":  {"answerability", ">=", 0.6},
		"answerability≥0.5 %": {"answerability", ">=", 0.005},
		"links>5":             {"links", ">", 5},
		"errors=0":            {"errors", "<=", 0},
	} {
		if got, err := ParseBudget(text); got != want || err != nil {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "links", "=4", "links=", "links=5%", "links=-1", "links=NaN", "links<>4", "overreach=1", "overreach=140%", "score=101"} {
		if got, err := ParseBudget(text); err == nil {
			t.Errorf("%q gives %v", text, got)
		}
	}
}

func TestALimitIsMetExactly(t *testing.T) {
	for operator, want := range map[string][3]bool{">=": {false, true, true}, ">": {false, false, true}, "<=": {true, true, false}, "<": {true, false, false}} {
		b := Budget{Operator: operator, Limit: 0.3}
		tenth := 0.1
		if got := [3]bool{b.allows(0.29), b.allows(3 * tenth), b.allows(0.31)}; got != want {
			t.Errorf("%s allows %v", operator, got)
		}
	}
}

func FuzzParseBudget(f *testing.F) {
	f.Add("dead_ends<=40%")
	f.Add("score: 1e2")
	f.Fuzz(func(t *testing.T, text string) {
		b, err := ParseBudget(text)
		if err != nil {
			return
		}
		if m, err := measureNamed(b.Measure); err != nil || !(b.Limit >= 0) || m.isShare && b.Limit > 1 {
			t.Errorf("%q gives %v", text, b)
		}
	})
}
