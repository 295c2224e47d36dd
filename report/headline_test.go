package report

import (
	"strings"
	"testing"

	"kgaudit/metrics"
	"kgaudit/metrics/check"
)

func TestHeadlineTellsScriptedMarkupFromNone(t *testing.T) {
	scripted := []check.Finding{{Check: "needs-javascript"}}
	for want, result := range map[string]*metrics.Result{
		"No valid markup":        {},
		"was not checked":        {Findings: scripted},
		"only after scripts run": {Findings: scripted, Rendered: &metrics.Variant{Entities: 3}},
	} {
		if got := headline(result); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}
