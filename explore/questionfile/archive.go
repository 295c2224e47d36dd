package questionfile

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// parseZip reads an xlsx workbook, or a zip of CSV files.
func parseZip(content []byte) (*File, error) {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, damaged(err)
	}
	// archive/zip refuses an entry that outgrows the size that it declares.
	room := uint64(maxUnzippedBytes)
	for _, entry := range archive.File {
		if entry.UncompressedSize64 > room {
			return nil, fmt.Errorf("it unzips to more than %d MiB, which is the limit: keep only the sheet or file with the questions", maxUnzippedBytes>>20)
		}
		room -= entry.UncompressedSize64
	}
	var tables []*table
	if _, notWorkbook := fs.Stat(archive, "xl/workbook.xml"); notWorkbook == nil {
		tables, err = readSheets(content)
	} else {
		tables, err = readEntries(archive)
	}
	if err != nil {
		return nil, err
	}
	return choose(slices.DeleteFunc(tables, func(t *table) bool { return len(t.records) == 0 }))
}

func damaged(cause error) error {
	return fmt.Errorf("it is damaged or incomplete (%w): download or save it again", cause)
}

func readEntries(archive *zip.Reader) ([]*table, error) {
	var tables []*table
	for _, entry := range archive.File {
		extension := strings.ToLower(path.Ext(entry.Name))
		// macOS adds a hidden twin of each file.
		if extension != ".csv" && extension != ".tsv" || strings.HasPrefix(path.Base(entry.Name), ".") {
			continue
		}
		t, err := readEntry(entry)
		if err != nil {
			return nil, fmt.Errorf("%q: %w", entry.Name, err)
		}
		t.name = entry.Name
		tables = append(tables, t)
	}
	if len(tables) == 0 {
		return nil, errors.New("it is neither an .xlsx workbook nor a zip of CSV files: save the questions as .xlsx, CSV or text")
	}
	return tables, nil
}

func readEntry(entry *zip.File) (*table, error) {
	source, err := entry.Open()
	if err != nil {
		return nil, damaged(err)
	}
	defer source.Close()
	var content bytes.Buffer
	if _, err := content.ReadFrom(source); err != nil {
		return nil, damaged(err)
	}
	text, err := decode(content.Bytes())
	if err != nil {
		return nil, err
	}
	return splitText(text, true)
}

// readSheets returns the visible sheets, each cell as the spreadsheet shows it.
func readSheets(content []byte) ([]*table, error) {
	book, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{
		UnzipSizeLimit:    maxUnzippedBytes,
		UnzipXMLSizeLimit: maxUnzippedBytes,
		ShortDatePattern:  "yyyy-mm-dd",
	})
	if err != nil {
		return nil, damaged(err)
	}
	defer book.Close()
	var tables []*table
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		t, err := readSheet(book, name)
		if err != nil {
			return nil, fmt.Errorf("%q: %w", name, err)
		}
		tables = append(tables, t)
	}
	return tables, nil
}

func readSheet(book *excelize.File, name string) (*table, error) {
	rows, err := book.Rows(name)
	if err != nil {
		return nil, damaged(err)
	}
	defer rows.Close()
	t := &table{name: name}
	for line := 1; rows.Next(); line++ {
		row, err := rows.Columns()
		if err != nil {
			return nil, damaged(err)
		}
		if err := t.append(line, row); err != nil {
			return nil, err
		}
	}
	if err := rows.Error(); err != nil {
		return nil, damaged(err)
	}
	return t, nil
}

// choose reads the one table that holds the questions.
func choose(tables []*table) (*File, error) {
	switch len(tables) {
	case 0:
		return nil, errNoQuestions
	case 1:
		return tables[0].questions()
	}
	var found []candidate
	for _, t := range tables {
		if named, ok := t.namedLayout(); ok && named.header < len(t.records)-1 {
			found = append(found, candidate{t, named})
		}
	}
	if len(found) == 0 {
		found = queryReports(tables)
	}
	switch len(found) {
	case 0:
		return nil, errors.New(`none of its sheets or files lists questions or queries: name the column that holds them "question"`)
	case 1:
		file, err := found[0].table.read(found[0].layout)
		if err != nil {
			return nil, fmt.Errorf("%q: %w", found[0].table.name, err)
		}
		return file, nil
	}
	return nil, fmt.Errorf("both %q and %q could hold the questions: save the right one as a file of its own", found[0].table.name, found[1].table.name)
}
