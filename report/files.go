package report

import (
	"io"

	"kgaudit/metrics"
)

// File is one file of an audit folder.
type File struct {
	Name  string
	Write func(io.Writer) error
}

// Files returns the reports that every audit folder holds.
func Files(r *metrics.Result, look Look) []File {
	files := []File{
		{"report.html", func(w io.Writer) error { return writeAudit(w, r, look) }},
		{"tickets.csv", func(w io.Writer) error { return ticketsCSV(w, r) }},
		{"tickets.md", func(w io.Writer) error { return ticketsMarkdown(w, r) }},
	}
	if r.Study != nil {
		files = append(files, File{StudyFile, func(w io.Writer) error { return studyCSV(w, r.Study) }})
	}
	return files
}
