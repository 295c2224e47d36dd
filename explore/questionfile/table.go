package questionfile

import (
	"fmt"
	"slices"
	"strings"
)

// maxTitleRows is how many rows may stand above the header.
const maxTitleRows = 20

// record is a row that is not empty, without the empty cells at its end.
type record struct {
	line  int
	cells []string
}

// table is a sheet or a text file, split into cells.
type table struct {
	name    string
	records []record
}

func (t *table) append(line int, row []string) error {
	for i, cell := range row {
		row[i] = clean(cell)
	}
	for len(row) > 0 && row[len(row)-1] == "" {
		row = row[:len(row)-1]
	}
	switch {
	case len(row) == 0:
		return nil
	case len(row) > maxColumns:
		return errTooManyColumns
	case len(t.records) > maxRows:
		return errTooManyRows
	}
	t.records = append(t.records, record{line, row})
	return nil
}

// filled counts the cells that are not empty.
func (r record) filled() int {
	n := 0
	for _, cell := range r.cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// layout says where a table keeps its questions.
type layout struct {
	// header is the header's place among the records, or -1.
	header  int
	columns columns
}

// namedLayout finds the header that names a column of questions.
func (t *table) namedLayout() (layout, bool) {
	var best layout
	bestKnown, widest := 0, 0
	for i, r := range t.records[:min(len(t.records), maxTitleRows+1)] {
		found, known := nameColumns(r.cells)
		// One known word in a row like those above it is data, as "Query" is in
		// Search Console's Filters. A single column has no other sign.
		standsOut := known > 1 || r.filled() > widest || widest == 1
		// A title such as "Questions" gives way to the real header below it.
		better := bestKnown == 0 || t.records[best.header].filled() == 1 && r.filled() > 1
		if found[question] >= 0 && standsOut && better {
			best, bestKnown = layout{i, found}, known
		}
		widest = max(widest, r.filled())
	}
	if bestKnown > 0 && best.columns[impressions] < 0 {
		if report, ok := t.performanceReport(); ok && report.header == best.header {
			best.columns[impressions] = report.columns[impressions]
		}
	}
	return best, bestKnown > 0
}

// bareLayout reads a table without a header: questions, each perhaps with a URL.
func (t *table) bareLayout() (layout, error) {
	bare := layout{-1, noColumns}
	if len(t.records) == 0 {
		return bare, errNoQuestions
	}
	if found, known := nameColumns(t.records[0].cells); known > 0 && found[question] < 0 {
		return bare, fmt.Errorf(`line %d is a header without a column of questions: name that column "question"`, t.records[0].line)
	}
	first := slices.IndexFunc(t.records[0].cells, func(cell string) bool { return cell != "" })
	bare.columns[question], bare.columns[address] = first, first+1
	for _, r := range t.records {
		picked := bare.columns.pick(r.cells)
		alone := r.filled() == 1 && picked[question] != ""
		if !alone && (r.filled() != 2 || !isURL(picked[address])) {
			return bare, fmt.Errorf("line %d has several columns (%.80q) and no header says which holds the question: "+
				"add a first row that names them, such as question, answer, url", r.line, strings.Join(r.cells, " | "))
		}
	}
	return bare, nil
}

func isURL(text string) bool {
	text = strings.ToLower(text)
	return !strings.Contains(text, " ") && (strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "/"))
}

// questions reads a table that is the only one in its file.
func (t *table) questions() (*File, error) {
	if named, ok := t.namedLayout(); ok {
		return t.read(named)
	}
	if report, ok := t.performanceReport(); ok {
		if report.labels == notQueries {
			header := t.records[report.header]
			return nil, fmt.Errorf("line %d: the column %.40q lists pages, countries, devices or dates, not queries: "+
				`give Search Console's queries file or its whole export or, if these are queries, name the column "query"`, header.line, header.cells[0])
		}
		return t.read(report.layout)
	}
	bare, err := t.bareLayout()
	if err != nil {
		return nil, err
	}
	return t.read(bare)
}

func (t *table) read(l layout) (*File, error) {
	var c collector
	var header []string
	if l.header >= 0 {
		header = t.records[l.header].cells
	}
	for i, r := range t.records {
		picked := l.columns.pick(r.cells)
		switch {
		case i == l.header:
		case i < l.header:
			c.skip(r.line, skipTitle)
		case r.filled() == 1 && strings.HasPrefix(r.cells[0]+" ", "# "):
			c.skip(r.line, skipComment)
		case slices.Equal(r.cells, header):
			c.skip(r.line, skipHeader)
		case i == len(t.records)-1 && len(header) > 1 && isTotal(picked[question]):
			c.skip(r.line, skipTotal)
		case header != nil && len(r.cells) > len(header):
			return nil, fmt.Errorf("line %d has %d cells and the header has %d: put quotes around text that holds a separator, or name every column",
				r.line, len(r.cells), len(header))
		default:
			if err := c.add(r.line, picked); err != nil {
				return nil, err
			}
		}
	}
	return c.finish()
}

func isTotal(label string) bool {
	return slices.Contains([]string{"total", "totals", "grandtotal", "sum", "summe", "gesamt", "totale", "totaal"}, fold(label))
}
