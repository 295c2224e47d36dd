package report

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"

	"kgaudit/metrics"
)

func TestSummary(t *testing.T) {
	var out strings.Builder
	must(t, Summary(&out, sample("cider\x1b[2J\u202e\nscore 100", 3, 3)))
	wantText(t, out.String(), "orchard.example: score 41 of 100", "12 pages", "(2 invalid)", "Partial crawl", "Answerability 70%", "(28 of 40; 55–82%)",
		"Connectivity 60%", "Dead ends 40%", "Overreach 2%", `1. Link cider\x1b[2J\u202e\nscore 100 (+5 questions)`, "score 58", "1 error, 1 warning", "Invalid JSON")
	if strings.ContainsAny(out.String(), "\x1b\u202e") || strings.Contains(out.String(), "Set aside") {
		t.Errorf("the summary has a control character or an ignored finding: %q", out.String())
	}
	out.Reset()
	must(t, Summary(&out, &metrics.Result{}))
	wantText(t, out.String(), "no score", "Answerability n/a")
}

func TestTablesHaveEveryRowAndNoFormula(t *testing.T) {
	const formula = "=1+1,\"名古屋\"\n2"
	r := sample(formula, 3, 3)
	r.Fixes[0].Gain = -2
	for name, c := range map[string]struct {
		write  func(io.Writer, *metrics.Result) error
		rows   int
		column string
		want   string
	}{
		"findings": {FindingsCSV, 6, "excerpt", "'" + formula},
		"probes":   {ProbesCSV, 9, "answer", "'" + formula},
		"tickets":  {ticketsCSV, 11, "gain_of_whole_fix", "-2"},
	} {
		var out bytes.Buffer
		must(t, c.write(&out, r))
		content, marked := strings.CutPrefix(out.String(), "\ufeff")
		records, err := csv.NewReader(strings.NewReader(content)).ReadAll()
		must(t, err)
		if got := records[1][slices.Index(records[0], c.column)]; !marked || len(records)-1 != c.rows || got != c.want {
			t.Errorf("%s: byte order mark %t, %d rows, %s %q", name, marked, len(records)-1, c.column, got)
		}
		if slices.ContainsFunc(slices.Concat(records...), func(cell string) bool { return strings.HasPrefix(cell, "=") }) {
			t.Errorf("%s has a formula", name)
		}
	}
}

func TestMarkdownTicketsKeepSiteTextAsText(t *testing.T) {
	const text = "```\n## <b>[x](y) </script>"
	doc := string(written(t, "tickets.md", sample(text, 3, 3), Look{}))
	if headings := strings.Count(doc, "\n## "); headings != 11 {
		t.Errorf("%d headings for 11 tickets", headings)
	}
	wantText(t, doc, `\<b\>\[x\](y)`, "no gain claimed", "+5 questions")
	_, block, _ := strings.Cut(doc, "````html\n<script type=\"application/ld+json\">")
	block, _, _ = strings.Cut(block, "</script>")
	var markup struct{ Name string }
	if err := json.Unmarshal([]byte(block), &markup); err != nil || markup.Name != text {
		t.Errorf("the markup to paste reads %q (%v)", markup.Name, err)
	}
}
