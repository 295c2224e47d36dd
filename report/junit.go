package report

import (
	"encoding/xml"
	"io"
	"strings"

	"kgaudit/metrics/check"
	"kgaudit/metrics/diff"
	"kgaudit/metrics/gate"
)

type junitSuites struct {
	XMLName  xml.Name     `xml:"testsuites"`
	Name     string       `xml:"name,attr"`
	Tests    int          `xml:"tests,attr"`
	Failures int          `xml:"failures,attr"`
	Errors   int          `xml:"errors,attr"`
	Suites   []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Time     int         `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

func (all *junitSuites) add(name string, cases []junitCase) {
	if len(cases) == 0 {
		return
	}
	suite := junitSuite{Name: name, Tests: len(cases), Cases: cases}
	for i, c := range cases {
		switch cases[i].Class = name; {
		case c.Failure != nil:
			suite.Failures++
		case c.Error != nil:
			suite.Errors++
		case c.Skipped != nil:
			suite.Skipped++
		}
	}
	all.Tests, all.Failures, all.Errors = all.Tests+suite.Tests, all.Failures+suite.Failures, all.Errors+suite.Errors
	all.Suites = append(all.Suites, suite)
}

func reasonLines(reasons []diff.Reason) string {
	var t terminal
	t.reasons(reasons, "")
	return t.String()
}

// writeJUnit writes a case for each gate and each check.
func writeJUnit(w io.Writer, run Run) error {
	site := siteName(run.Result.Source)
	all := junitSuites{Name: "kgaudit " + site}
	var gates, checks []junitCase
	for _, g := range run.Gates {
		c, problem := junitCase{Name: g.Name}, &junitProblem{g.Message, reasonLines(g.Reasons)}
		switch g.Outcome {
		case gate.Failed:
			c.Failure = problem
		case gate.Undecided:
			c.Error = problem
		}
		gates = append(gates, c)
	}
	for _, status := range run.Result.Checks {
		checks = append(checks, checkCase(status, run.Result.Findings))
	}
	all.add(site+" gates", gates)
	all.add(site+" checks", checks)
	text, err := xml.MarshalIndent(all, "", " ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	}
	return err
}

// checkCase fails for an error. Milder findings go to the output of a case that passes.
func checkCase(status check.Status, findings []check.Finding) junitCase {
	c, hasError := junitCase{Name: status.Check}, false
	var reasons []diff.Reason
	for _, f := range findings {
		if f.Check == status.Check && f.Ignored == "" {
			hasError = hasError || f.Severity == check.Error
			reasons = append(reasons, diff.Reason{Text: string(f.Severity) + ": " + diff.Finding{Finding: f}.Describe(), Examples: f.Examples})
		}
	}
	switch {
	case hasError:
		c.Failure = &junitProblem{status.Title, reasonLines(reasons)}
	case status.Outcome == check.NotApplicable:
		c.Skipped = &junitProblem{Message: "not applicable"}
	default:
		c.Output = strings.TrimSpace(reasonLines(reasons))
	}
	return c
}
