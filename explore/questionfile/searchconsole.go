package questionfile

import (
	"slices"
	"strings"
	"unicode"
)

// comparedFigures is how many figures a report on two periods has.
const comparedFigures = 8

// labelKind is what the first column of a performance report appears to list.
type labelKind int

const (
	notQueries labelKind = iota
	queries
	// caseless labels are in a script without capitals, and could be either.
	caseless
)

// report is a table shaped like those of Search Console: a label, clicks and
// impressions, then perhaps CTR and position. When two periods are compared,
// each figure has two columns.
type report struct {
	layout
	labels labelKind
	total  float64
}

// performanceReport recognises a report by its shape, whatever its language.
func (t *table) performanceReport() (report, bool) {
	for i := range min(len(t.records)-1, maxTitleRows+1) {
		header := t.records[i].cells
		if len(header) < 3 || header[1] == "" || isFigure(header[1]) {
			continue
		}
		// Several rows are tried, so that one odd cell does not hide the shape.
		figures := 0
		for _, row := range t.records[i+1 : min(len(t.records), i+4)] {
			figures = max(figures, leadingFigures(row.cells[1:]))
		}
		if figures >= 2 && figures < len(header) && slices.ContainsFunc(t.records[i+1].cells, isFigure) {
			return t.reportUnder(i, figures)
		}
	}
	return report{}, false
}

func (t *table) reportUnder(header, figures int) (report, bool) {
	names, rows := t.records[header].cells, t.records[header+1:]
	r := report{layout: layout{header, noColumns}}
	r.columns[question], r.columns[impressions] = 0, 2
	if figures >= comparedFigures {
		r.columns[impressions] = 3
	}
	for _, row := range rows {
		if len(row.cells) <= r.columns[impressions] {
			continue
		}
		clicks, _, _ := parseNumber(row.cells[1])
		shown, _, ok := parseNumber(row.cells[r.columns[impressions]])
		if ok && clicks > shown || strings.Contains(row.cells[r.columns[impressions]], "%") {
			return r, false
		}
		r.total += shown
	}
	if !namesOtherReport(names[0]) {
		r.labels = classify(rows)
	}
	return r, true
}

// classify relies on Search Console writing queries in lower case, and
// countries, devices and kinds of result with a capital.
func classify(rows []record) labelKind {
	var others, lower int
	for _, row := range rows {
		label := row.cells[0]
		switch {
		case isURL(label), !strings.ContainsFunc(label, unicode.IsLetter), strings.ContainsFunc(label, unicode.IsUpper):
			others++
		case strings.ContainsFunc(label, unicode.IsLower):
			lower++
		}
	}
	switch {
	case 2*others > len(rows):
		return notQueries
	case lower > 0:
		return queries
	}
	return caseless
}

func isFigure(cell string) bool {
	_, _, ok := parseNumber(strings.Trim(cell, "% "))
	return ok
}

func leadingFigures(row []string) int {
	n := 0
	for n < len(row) && isFigure(row[n]) {
		n++
	}
	return n
}

// candidate is a table that may hold the questions.
type candidate struct {
	table  *table
	layout layout
}

// queryReports returns the tables of an export that list queries.
func queryReports(tables []*table) []candidate {
	reports := map[*table]report{}
	withTotal := map[float64]int{}
	for _, t := range tables {
		if r, ok := t.performanceReport(); ok {
			reports[t] = r
			withTotal[r.total]++
		}
	}
	var found []candidate
	for _, t := range tables {
		// Countries, devices and dates each add up to the site's total. Queries
		// fall short of it, because the rare ones are withheld.
		if r := reports[t]; r.labels == queries || r.labels == caseless && withTotal[r.total] == 1 {
			found = append(found, candidate{t, r.layout})
		}
	}
	return found
}
