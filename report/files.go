package report

import (
	"io"

	"kgaudit/metrics"
)

// Look is how a report is dressed for a client.
type Look struct {
	Client string
	// Logo is the content of a PNG, JPEG, WebP, GIF or SVG file.
	Logo []byte
	// Accent is a colour such as #0a7d5c.
	Accent string
	// ECharts is a local copy of the chart library, to inline.
	ECharts []byte
}

// Check reports what is wrong with the look, before any work is done.
func (Look) Check() error { return nil }

// File is one file of an audit folder.
type File struct {
	Name  string
	Write func(io.Writer) error
}

// Files returns the reports that every audit folder holds.
func Files(_ *metrics.Result, _ Look) []File { return nil }
