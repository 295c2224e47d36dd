package job

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kgaudit/metrics/check"
	"kgaudit/metrics/gate"
)

func (s *Settings) bindGates() {
	s.flags.Func("fail-under", "exit 1 if the score is below this `SCORE`", func(text string) (err error) {
		s.Gates.FailUnder, err = strconv.ParseFloat(text, 64)
		if err != nil || !(s.Gates.FailUnder >= 0 && s.Gates.FailUnder <= 100) {
			return errors.New("a score is from 0 to 100")
		}
		return nil
	})
	s.flags.BoolVar(&s.Gates.OnRegression, "fail-on-regression", false, "exit 1 if the site is worse than its baseline")
	s.flags.Func("fail-on-new", "exit 1 on a new finding of this `SEVERITY` or worse: error, warning or note", func(text string) error {
		if s.Gates.OnNew = check.Severity(strings.TrimSuffix(strings.ToLower(text), "s")); !slices.Contains(check.Severities, s.Gates.OnNew) {
			return errors.New("a severity is error, warning or note")
		}
		return nil
	})
	s.flags.StringSliceVar(&s.Budgets, "budget", nil, "exit 1 if a measure is past its `LIMIT`, as in dead_ends=40% or 'links>=500'; may repeat")
}

// gateRules returns the gates, with their budgets read.
func (s *Settings) gateRules() (gate.Rules, error) {
	rules := s.Gates
	for _, text := range s.Budgets {
		budget, err := gate.ParseBudget(text)
		if err != nil {
			return rules, Usage(fmt.Errorf("--budget: %w", err))
		}
		rules.Budgets = append(rules.Budgets, budget)
	}
	return rules, nil
}
