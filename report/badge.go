package report

import (
	"fmt"
	"io"
)

// writeBadge draws the score for a README, in the colours of the report's gauge.
func writeBadge(w io.Writer, run Run) error {
	value := "no score"
	if score := run.Result.Score; score != nil {
		value = fmt.Sprintf("%d/100", *score)
	}
	fill := map[tone]string{good: "#0b7545", fair: "#935700", poor: "#bf2a2a", neutral: "#565f70"}[newGauge(run.Result.Score).Tone]
	_, err := fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="160" height="20" role="img" aria-label="agent readiness: %[1]s">
<title>agent readiness: %[1]s</title>
<clipPath id="round"><rect width="160" height="20" rx="3"/></clipPath>
<g clip-path="url(#round)"><rect width="102" height="20" fill="#444b58"/><rect x="102" width="58" height="20" fill="%[2]s"/></g>
<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11" text-anchor="middle"><text x="51" y="14">agent readiness</text><text x="131" y="14">%[1]s</text></g>
</svg>
`, value, fill)
	return err
}
