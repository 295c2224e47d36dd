package sparql

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"kgaudit/jsonld/inert"
	"kgaudit/jsonld/rdf"
)

// cell is a term as the W3C CSV format writes it: its text, without type or language.
func cell(term rdf.Term) string {
	if term.Kind == rdf.Blank {
		return term.String()
	}
	return term.Value
}

// WriteTable writes aligned columns for a terminal. Characters that a terminal
// would obey are spelt out, and nothing is cut short.
func (r *Result) WriteTable(w io.Writer) error {
	if r.Form == Ask {
		_, err := fmt.Fprintln(w, r.Boolean)
		return err
	}
	// One long text should not push every other row apart.
	const widestColumn = 80
	widths, rule := make([]int, len(r.Variables)), make([]string, len(r.Variables))
	for i, name := range r.Variables {
		widths[i] = runewidth.StringWidth(name)
		for _, row := range r.Rows {
			if widths[i] < widestColumn {
				widths[i] = max(widths[i], min(widestColumn, runewidth.StringWidth(tableCell(row[i]))))
			}
		}
		rule[i] = strings.Repeat("-", widths[i])
	}
	out := bufio.NewWriter(w)
	line := make([]string, len(widths))
	writeLine := func(text func(column int) string) {
		for i := range line {
			if line[i] = text(i); i < len(line)-1 {
				line[i] = runewidth.FillRight(line[i], widths[i])
			}
		}
		fmt.Fprintln(out, strings.TrimRight(strings.Join(line, "  "), " "))
	}
	writeLine(func(i int) string { return r.Variables[i] })
	writeLine(func(i int) string { return rule[i] })
	for _, row := range r.Rows {
		writeLine(func(i int) string { return tableCell(row[i]) })
	}
	return out.Flush()
}

func tableCell(term rdf.Term) string {
	if name, ok := strings.CutPrefix(term.Value, rdf.Schema); ok && term.Kind == rdf.IRI {
		term.Value = "schema:" + name
	}
	return inert.Line(cell(term))
}

// WriteCSV writes the W3C CSV format, with an apostrophe before any text that a
// spreadsheet would run as a formula.
func (r *Result) WriteCSV(w io.Writer) error {
	if r.Form == Ask {
		return inert.CSV(w, []string{"boolean"}, slices.Values([][]string{{strconv.FormatBool(r.Boolean)}}))
	}
	record := make([]string, len(r.Variables))
	return inert.CSV(w, r.Variables, func(yield func([]string) bool) {
		for _, row := range r.Rows {
			for i, term := range row {
				record[i] = cell(term)
			}
			if !yield(record) {
				return
			}
		}
	})
}

// WriteJSON writes the W3C SPARQL 1.1 results format, one row a line.
func (r *Result) WriteJSON(w io.Writer) error {
	if r.Form == Ask {
		_, err := fmt.Fprintf(w, `{"head":{},"boolean":%t}`+"\n", r.Boolean)
		return err
	}
	type jsonTerm struct {
		Type     string `json:"type"`
		Value    string `json:"value"`
		Datatype string `json:"datatype,omitempty"`
		Language string `json:"xml:lang,omitempty"`
	}
	types := [...]string{rdf.IRI: "uri", rdf.Blank: "bnode", rdf.Literal: "literal"}
	names, err := json.Marshal(r.Variables)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, `{"head":{"vars":%s},"results":{"bindings":[`, names)
	separator, bindings := "", map[string]jsonTerm{}
	for _, row := range r.Rows {
		clear(bindings)
		for i, term := range row {
			if term.Kind != 0 {
				bindings[r.Variables[i]] = jsonTerm{types[term.Kind], term.Value, term.Datatype, term.Language}
			}
		}
		line, err := json.Marshal(bindings)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%s\n%s", separator, line)
		separator = ","
	}
	fmt.Fprint(out, "\n]}}\n")
	return out.Flush()
}
