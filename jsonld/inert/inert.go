// Package inert keeps text from a site from acting on the terminal or the
// spreadsheet that shows it.
package inert

import (
	"encoding/csv"
	"io"
	"iter"
	"strconv"
	"strings"
	"unicode"

	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/xsd"
)

// Line returns text as one line, with the characters that a terminal would obey spelt out.
func Line(text string) string {
	var line strings.Builder
	for _, char := range text {
		if unicode.In(char, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			line.WriteString(strings.Trim(strconv.QuoteRuneToASCII(char), "'"))
		} else {
			line.WriteRune(char)
		}
	}
	return line.String()
}

// CSV writes RFC 4180 records, with an apostrophe before any text that a
// spreadsheet would run as a formula. Rows may reuse one slice.
func CSV(w io.Writer, header []string, rows iter.Seq[[]string]) error {
	out := csv.NewWriter(w)
	out.UseCRLF = true
	if err := out.Write(header); err != nil {
		return err
	}
	var record []string
	for row := range rows {
		record = record[:0]
		for _, text := range row {
			record = append(record, cell(text))
		}
		if err := out.Write(record); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

func cell(text string) string {
	start := strings.TrimLeftFunc(text, unicode.IsSpace)
	if strings.IndexAny(start, "=+-@＝＋－＠") == 0 && !xsd.Typed(text, rdf.XSD+"decimal").IsNumber() {
		return "'" + text
	}
	return text
}
