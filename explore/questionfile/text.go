package questionfile

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strings"
	"sync"
)

// separators are tried in this order.
const separators = "\t;,|"

// sampleRows is enough rows to hold the titles, the header and some data.
const sampleRows = 2 * maxTitleRows

var (
	// cellBoundary is a separator that prose would not hold: one after a
	// question mark or a quote, or one with no space after it outside a number.
	cellBoundary = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`[?？"] *([;,|])|[^\d\n]([;,|])[^ ]|\d([;,|])[^ \d]`)
	})
	listMarker = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[-*•]|\d{1,3}[.)]) +`) })
)

// splitText splits text into cells if it is a table, and else into lines.
// Where the file's name does not call it a table, only a header or tabs do.
func splitText(text string, namedAsTable bool) (*table, error) {
	// Excel reads a first line such as "sep=;" as an instruction.
	if first, rest, _ := strings.Cut(text, "\n"); len(first) == len("sep=;") && strings.HasPrefix(first, "sep=") {
		text = "\n" + rest
	}
	// A row further down may look like a header under another separator.
	best, earliest := rune(0), math.MaxInt
	for _, separator := range separators {
		if line, found := findHeader(text, separator, namedAsTable); found && line < earliest {
			best, earliest = separator, line
		}
	}
	if best != 0 {
		return splitCells(text, best)
	}
	for line := range strings.Lines(text) {
		if strings.Contains(strings.TrimSpace(line), "\t") && !listMarker().MatchString(clean(line)) {
			return splitCells(text, '\t')
		}
	}
	if namedAsTable {
		if m := cellBoundary().FindStringSubmatch(withoutQuotedText(text)); m != nil {
			return splitCells(text, rune((m[1] + m[2] + m[3])[0]))
		}
	}
	return splitLines(text, namedAsTable)
}

func withoutQuotedText(text string) string {
	parts := strings.Split(text, `"`)
	for i := 1; i < len(parts); i += 2 {
		parts[i] = ""
	}
	return strings.Join(parts, `"`)
}

// findHeader reports whether the separator reveals a header of several columns,
// and on which line. One that is known only by the table's shape ranks last.
func findHeader(text string, separator rune, namedAsTable bool) (line int, found bool) {
	const last = math.MaxInt - 1
	sample, err := readCSV(text, separator, true, sampleRows)
	if err != nil {
		return last, errors.Is(err, errTooManyColumns)
	}
	if named, ok := sample.namedLayout(); ok {
		header := sample.records[named.header]
		_, known := nameColumns(header.cells)
		asks := strings.HasSuffix(header.cells[len(header.cells)-1], "?")
		if known > 1 || header.filled() > 1 && namedAsTable && !asks {
			return header.line, true
		}
	}
	_, ok := sample.performanceReport()
	return last, ok
}

// splitCells forgives a stray quote, as in 12" pipe, unless it swallows a line.
func splitCells(text string, separator rune) (*table, error) {
	t, err := readCSV(text, separator, false, maxRows+2)
	if _, malformed := errors.AsType[*csv.ParseError](err); !malformed {
		return t, err
	}
	t = &table{}
	number := 0
	for line := range strings.Lines(text) {
		number++
		row, err := newCSVReader(line, separator, true).Read()
		if errors.Is(err, io.EOF) {
			continue
		}
		if err != nil || strings.HasSuffix(row[len(row)-1], "\n") {
			return nil, fmt.Errorf(`line %d opens a quote that does not close at the end of its cell: put quotes around the whole cell, and write "" for a quote inside it`, number)
		}
		if err := t.append(number, row); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func newCSVReader(text string, separator rune, lazyQuotes bool) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.LazyQuotes = lazyQuotes
	// Trimming would swallow the tab of an empty cell.
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

func readCSV(text string, separator rune, lazyQuotes bool, rows int) (*table, error) {
	reader := newCSVReader(text, separator, lazyQuotes)
	t := &table{}
	for len(t.records) < rows {
		row, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		line, _ := reader.FieldPos(0)
		if err := t.append(line, row); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// splitLines makes a table of one column. A spreadsheet that saves one column
// quotes some cells, which may then run over several lines.
func splitLines(text string, namedAsTable bool) (*table, error) {
	if namedAsTable {
		if t, err := readCSV(text, '\t', false, maxRows+2); err == nil {
			return t, nil
		}
	}
	t := &table{}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if err := t.append(number, []string{listMarker().ReplaceAllString(clean(line), "")}); err != nil {
			return nil, err
		}
	}
	return t, nil
}
