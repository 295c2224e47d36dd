package report

import (
	"fmt"
	"io"
	"strings"

	"kgaudit/jsonld/inert"
	"kgaudit/metrics"
	"kgaudit/metrics/diff"
	"kgaudit/metrics/gate"
)

// markdown gathers a summary. Its lists and texts are cut so that it fits a
// pull request comment, which holds 65,536 characters.
type markdown struct{ strings.Builder }

const mostRows = 10

func (m *markdown) printf(format string, args ...any) { fmt.Fprintf(m, format, args...) }

// prose makes a site's text plain. Hosts link a bare address and a bare @name
// even when it is escaped, so each is put in a code span.
func prose(text string) string { return longProse(clip(300, text)) }

// longProse is prose for a text whose length is bounded already.
func longProse(text string) string {
	words := strings.Fields(text)
	for i, word := range words {
		if strings.Contains(word, "://") || strings.Contains(word, "www.") || strings.Contains(word, "@") {
			words[i] = markdownCode(word)
		} else {
			words[i] = markdownText(word)
		}
	}
	return strings.Join(words, " ")
}

func (m *markdown) more(count int) {
	if count > mostRows {
		m.printf("- And %s more, in the report.\n", number(count-mostRows))
	}
}

func (m *markdown) reasons(reasons []diff.Reason) {
	for _, reason := range first(reasons, mostRows) {
		m.printf("- %s\n", prose(reason.Text))
		for _, o := range first(reason.Examples, 1) {
			if where := whereabouts(o); where != "" {
				m.printf("  - %s %s\n", markdownCode(clip(200, where)), prose(o.Message))
			}
		}
	}
	m.more(len(reasons))
}

// Markdown writes a run's summary for a pull request or a step summary.
func Markdown(w io.Writer, run Run) error {
	var m markdown
	r := run.Result
	outcome := "no score"
	if run.Comparison != nil {
		outcome = strings.ToLower(verdictWords(run.Comparison.Verdict))
	} else if r.Score != nil {
		outcome = fmt.Sprintf("score %d of 100", *r.Score)
	}
	m.printf("## kgaudit: %s, %s\n\n", markdownCode(clip(120, siteName(r.Source))), outcome)
	if run.Comparison != nil {
		m.verdict(run.Comparison)
	}
	m.gates(run)
	if run.Comparison != nil {
		m.comparison(run.Comparison)
	} else {
		m.audit(r)
	}
	_, err := io.WriteString(w, m.String()+"\n")
	return err
}

func (m *markdown) verdict(c *diff.Comparison) {
	if words := whatIfWords(c); words != "" {
		m.printf("> **What if.** %s\n\n", words)
	}
	for _, d := range c.Differences {
		if c.Verdict != diff.NotComparable || !d.Decisive {
			m.printf("> %s\n\n", prose(d.Text))
		}
	}
	m.reasons(c.Reasons)
	m.printf("\n")
}

func (m *markdown) gates(run Run) {
	if len(run.Gates) == 0 {
		return
	}
	m.printf("### Gates: %s\n\n", run.Gates.Outcome())
	listed := 0
	for _, outcome := range []gate.Outcome{gate.Failed, gate.Undecided, gate.Passed} {
		for _, g := range run.Gates {
			if g.Outcome != outcome || listed == 2*mostRows {
				continue
			}
			listed++
			m.printf("- **%s** %s %s\n", g.Outcome, markdownCode(clip(200, g.Name)), prose(g.Message))
			for _, reason := range first(g.Reasons, 2) {
				if run.repeatsVerdict(g) {
					break
				}
				m.printf("  - %s", prose(reason.Text))
				if len(reason.Examples) > 0 && whereabouts(reason.Examples[0]) != "" {
					m.printf(" %s", markdownCode(clip(200, whereabouts(reason.Examples[0]))))
				}
				m.printf("\n")
			}
		}
	}
	if left := len(run.Gates) - listed; left > 0 {
		m.printf("- And %s more, in `junit.xml`.\n", number(left))
	}
	m.printf("\n")
}

func (m *markdown) comparison(c *diff.Comparison) {
	if len(c.Measures) == 0 {
		return
	}
	m.printf("| Measure | Before | After | Change (95%% interval) |\n|---|--:|--:|---|\n")
	for _, each := range mainMeasures(c) {
		m.printf("| %s | %s | %s | %s |\n", each.Title, each.Was, each.Is, each.Words())
	}
	m.printf("\n%s. %s.\n", questionWords(c), findingWords(c))
	if lost := c.Questions.Lost; len(lost) > 0 {
		m.printf("\n### Questions lost\n\n")
		for _, q := range first(lost, mostRows) {
			m.printf("- %s\n  - %s\n", prose(q.Question), prose(q.Cause))
		}
		m.more(len(lost))
	}
	m.findings("New findings", c.Findings.New)
	m.findings("Findings fixed", c.Findings.Fixed)
}

func (m *markdown) findings(title string, findings []diff.Finding) {
	var reasons []diff.Reason
	for _, f := range findings {
		if f.Ignored == "" {
			reasons = append(reasons, diff.Reason{Text: string(f.Severity) + ": " + f.Describe(), Examples: f.Examples})
		}
	}
	if len(reasons) > 0 {
		m.printf("\n### %s\n\n", title)
		m.reasons(reasons)
	}
}

func (m *markdown) audit(r *metrics.Result) {
	m.printf("%s. Read %s.\n\n", prose(headline(r)), coverageWords(r))
	for _, c := range caveats(r) {
		m.printf("> **%s.** %s\n\n", c.Label, longProse(c.Text))
	}
	m.printf("| Measure | Share | Count | 95%% interval |\n|---|--:|--:|--:|\n")
	for _, each := range newMeasures(r) {
		m.printf("| %s | %s | %s | %s |\n", each.Name, share(each.Rate), tally(each.Rate), interval(each.Rate))
	}
	if own := ownWords(r); own != "" {
		m.printf("\nYour questions: %s\n", own)
	}
	if len(r.Fixes) > 0 {
		m.printf("\n### Top fixes\n\n")
	}
	for i := range first(r.Fixes, 5) {
		m.printf("%d. %s (%s)\n", i+1, prose(r.Fixes[i].Title), gainWords(&r.Fixes[i]))
	}
	var findings []diff.Finding
	for _, f := range worstFirst(r.Findings) {
		findings = append(findings, diff.Finding{Finding: f})
	}
	m.findings("Findings", findings)
}

// markdownText keeps text on one line, and from being read as Markdown or HTML.
func markdownText(text string) string {
	var escaped strings.Builder
	for _, char := range inert.Line(strings.Join(strings.Fields(text), " ")) {
		if strings.ContainsRune("\\`*_[]<>&#|~$", char) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(char)
	}
	return escaped.String()
}

// markdownCode makes a code span of any text.
func markdownCode(text string) string {
	text = inert.Line(text)
	if fence := backticks(text, 1); len(fence) > 1 {
		return fence + " " + text + " " + fence
	}
	return "`" + text + "`"
}

// backticks returns a run of at least so many, longer than any in the text.
func backticks(text string, least int) string {
	run := 0
	for _, char := range text {
		if run++; char != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}
