// Package report writes a result for people and for other programs. It reads
// the result and nothing else.
package report

import (
	"fmt"
	"io"
	"strings"

	"kgaudit/jsonld/inert"
	"kgaudit/metrics"
	"kgaudit/metrics/check"
)

// terminal gathers lines, none of which can steer the terminal that shows them.
type terminal struct{ strings.Builder }

func (t *terminal) line(text string) {
	const longest = 1000
	t.WriteString(strings.TrimRight(inert.Line(clip(longest, text)), " ") + "\n")
}

// Summary writes the few lines that end a run in a terminal.
func Summary(w io.Writer, r *metrics.Result) error {
	var t terminal
	score := "no score"
	if r.Score != nil {
		score = fmt.Sprintf("score %d of 100", *r.Score)
	}
	t.line(siteName(r.Source) + ": " + score)
	t.line(headline(r) + ".")
	t.line("Read " + coverageWords(r) + ".")
	for _, c := range caveats(r) {
		t.line(c.Label + ": " + c.Text)
	}
	t.line("")
	for _, m := range newMeasures(r) {
		var detail string
		if m.Rate != nil && m.IsMean {
			detail = m.Short
		} else if m.Rate != nil {
			detail = m.Short + " (" + strings.TrimSuffix(tally(m.Rate)+"; "+interval(m.Rate), "; ") + ")"
		}
		t.line(fmt.Sprintf("  %-13s %4s %s", m.Name, share(m.Rate), detail))
	}
	if own := ownWords(r); own != "" {
		t.line("")
		t.line("Your questions: " + own)
	}
	t.study(r.Study)
	t.fixes(r)
	t.findings(r)
	_, err := io.WriteString(w, t.String())
	return err
}

func coverageWords(r *metrics.Result) string {
	graph := plural(r.Metrics.Entities, "entity") + ", " + plural(r.Metrics.Links, "link")
	c := &r.Coverage
	if !r.Source.Kind.HasPages() {
		return plural(c.Statements, "statement") + ": " + graph
	}
	blocks := plural(c.Blocks, "JSON-LD block")
	if c.InvalidBlocks > 0 {
		blocks += " (" + number(c.InvalidBlocks) + " invalid)"
	}
	return plural(c.Pages, "page") + ": " + blocks + ", " + graph
}

func (t *terminal) fixes(r *metrics.Result) {
	if len(r.Fixes) == 0 {
		return
	}
	t.line("")
	t.line("Top fixes")
	for i := range first(r.Fixes, 5) {
		t.line(fmt.Sprintf("  %d. %s (%s)", i+1, r.Fixes[i].Title, gainWords(&r.Fixes[i])))
	}
	if after := r.WithAllFixes; after.Score != nil && fixesChangeFigures(r) {
		t.line(fmt.Sprintf("  With all fixes: score %d, %s questions answered", *after.Score, tally(after.Answerability)))
	}
}

func (t *terminal) findings(r *metrics.Result) {
	set := newFindingSet(r, len(r.Findings))
	t.line("")
	t.line(fmt.Sprintf("Findings: %s, %s, %s", plural(set.Errors, "error"), plural(set.Warnings, "warning"), plural(set.Notes, "note")))
	for _, failed := range first(set.Checks, 3) {
		if failed.Severity == check.Error {
			t.line(fmt.Sprintf("  %s (%s)", failed.Title, plural(failed.Occurrences, "occurrence")))
		}
	}
}
