// Package report writes a result for people and for other programs. It reads
// the result and nothing else.
package report

import (
	"fmt"
	"io"

	"kgaudit/metrics"
)

// Summary writes the few lines that end a run in a terminal.
func Summary(w io.Writer, r *metrics.Result) error {
	score := "no score"
	if r.Score != nil {
		score = fmt.Sprintf("score %d", *r.Score)
	}
	_, err := fmt.Fprintf(w, "%s: %d pages, %d entities, %d links\n", score, r.Coverage.Pages, r.Metrics.Entities, r.Metrics.Links)
	return err
}
