package report

import (
	"io"
	"iter"
	"strconv"
	"strings"

	"kgaudit/jsonld/inert"
	"kgaudit/metrics"
	"kgaudit/metrics/check"
)

// CSV writes a table that is safe to open in a spreadsheet: no cell runs as a
// formula, and a byte order mark makes Excel read it as UTF-8. Rows may reuse one slice.
func CSV(w io.Writer, header []string, rows iter.Seq[[]string]) error {
	if _, err := io.WriteString(w, "\ufeff"); err != nil {
		return err
	}
	return inert.CSV(w, header, rows)
}

// FindingsCSV writes every finding, worst first, with a row for each of its examples.
func FindingsCSV(w io.Writer, r *metrics.Result) error {
	header := []string{"id", "check", "severity", "category", "title", "message", "template", "count", "pages", "ignored", "why", "advice",
		"page", "file", "block", "line", "column", "detail", "excerpt"}
	return CSV(w, header, func(yield func([]string) bool) {
		for _, f := range worstFirst(r.Findings) {
			if len(f.Examples) == 0 {
				f.Examples = []check.Occurrence{{}}
			}
			for _, o := range f.Examples {
				if !yield([]string{f.ID, f.Check, string(f.Severity), f.Category, f.Title, f.Message, f.Template, strconv.Itoa(f.Count), strconv.Itoa(f.Pages),
					f.Ignored, f.Why, f.Advice, o.Page, o.File, optional(o.Block), unlessZero(o.Line), unlessZero(o.Column), o.Message, o.Excerpt}) {
					return
				}
			}
		}
	})
}

// ProbesCSV writes a row for every question in every mode.
func ProbesCSV(w io.Writer, r *metrics.Result) error {
	header := []string{"id", "kind", "mode", "question", "passed", "overreach", "stop", "cause", "broken_hop", "site_silent", "why",
		"answer", "confidence", "page", "expected", "path"}
	questions := questionsByID(r)
	return CSV(w, header, func(yield func([]string) bool) {
		for _, p := range r.Probes {
			var page, expected string
			if q := questions[p.ID]; q != nil {
				page, expected = q.Gold.Page, q.Gold.Expected
			}
			steps := make([]string, len(p.Path))
			for i, step := range p.Path {
				by := "search"
				if step.By == "link" {
					by = linkWords(step, i)
				}
				steps[i] = step.Name + " [" + by + "]"
			}
			if !yield([]string{p.ID, string(p.Kind), string(p.Mode), p.Question, strconv.FormatBool(p.Passed), strconv.FormatBool(p.Overreach),
				string(p.Stop), string(p.Cause), unlessZero(p.BrokenHop), strconv.FormatBool(p.SiteSilent), p.Why,
				p.Answer, strconv.FormatFloat(p.Confidence, 'f', -1, 64), page, expected, strings.Join(steps, " > ")}) {
				return
			}
		}
	})
}

func optional(n *int) string {
	if n == nil {
		return ""
	}
	return strconv.Itoa(*n)
}

func unlessZero(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}
