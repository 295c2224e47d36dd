package report

import (
	"io"

	"kgaudit/metrics"
	"kgaudit/metrics/diff"
	"kgaudit/metrics/gate"
)

// File is one file of an audit folder.
type File struct {
	Name  string
	Write func(io.Writer) error
}

// JSONFile is a file that holds a value as JSON writes it.
func JSONFile[T any](name string, value *T) File {
	return File{name, func(w io.Writer) error { return JSON(w, value) }}
}

// The files that other code names. StudyFile is written only by an audit with a model.
const (
	AuditFile = "report.html"
	StudyFile = "study.csv"
)

// Files returns the reports that every audit folder holds.
func Files(r *metrics.Result, look Look) []File {
	files := []File{
		{AuditFile, func(w io.Writer) error { return writeAudit(w, r, look) }},
		{"tickets.csv", func(w io.Writer) error { return ticketsCSV(w, r) }},
		{"tickets.md", func(w io.Writer) error { return ticketsMarkdown(w, r) }},
	}
	if r.Study != nil {
		files = append(files, File{StudyFile, func(w io.Writer) error { return studyCSV(w, r.Study) }})
	}
	return files
}

// Run is what a CI job is told of: an audit, its comparison if it has one, and its gates.
type Run struct {
	Result     *metrics.Result
	Comparison *diff.Comparison
	Gates      gate.Results
	// SourcePath is the audited folder or file, from the root of the repository, if it is in one.
	SourcePath string
}

// CIFiles returns the reports that a CI server reads.
func CIFiles(run Run) []File {
	file := func(name string, write func(io.Writer, Run) error) File {
		return File{name, func(w io.Writer) error { return write(w, run) }}
	}
	return []File{file("summary.md", Markdown), file("junit.xml", writeJUnit), file("findings.sarif", writeSARIF), file("badge.svg", writeBadge)}
}
