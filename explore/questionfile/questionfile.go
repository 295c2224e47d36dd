// Package questionfile reads a user's own questions from the files that people
// have: text, CSV, TSV, JSON Lines, xlsx and Search Console's export.
package questionfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileBytes     = 32 << 20
	maxUnzippedBytes = 128 << 20
	maxRows          = 200_000
	maxColumns       = 200
	maxQuestionRunes = 1000
)

var (
	errNoQuestions    = errors.New("it holds no questions")
	errTooManyRows    = fmt.Errorf("it has more than %d rows, which is the limit: keep the rows that matter most", maxRows)
	errTooManyColumns = fmt.Errorf("it has more than %d columns, which is the limit: delete those that are not needed", maxColumns)
)

// File is the questions of one file, in the file's order.
type File struct {
	Rows    []Row
	Skipped []Skip
}

// Row is one question.
type Row struct {
	// Answer and URL are what the question is expected to reach. Either may be
	// empty, and URL is as written, so it may be a path.
	Question, Answer, URL string
	// Impressions is 0 where the file gives none.
	Impressions float64
	// Pinned marks a question that must stay answerable.
	Pinned bool
}

// Skip counts the rows that were left out for one reason.
type Skip struct {
	// Reason completes "skipped 3 rows: ...".
	Reason string
	Count  int
	// FirstLine is the line, or the sheet's row, of the first such row.
	FirstLine int
}

// Read reads a file of questions. A file that holds none is an error.
func Read(path string) (*File, error) {
	source, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	content, err := io.ReadAll(io.LimitReader(source, maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	file, err := parse(path, content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

func parse(name string, content []byte) (*File, error) {
	switch {
	case len(content) > maxFileBytes:
		return nil, fmt.Errorf("it is larger than %d MiB, which is the limit: keep the rows that matter most", maxFileBytes>>20)
	case bytes.HasPrefix(content, []byte("PK\x03\x04")):
		return parseZip(content)
	case bytes.HasPrefix(content, []byte("\xd0\xcf\x11\xe0")):
		return nil, errors.New("it is an old .xls workbook or has a password: save it as .xlsx or CSV, without a password")
	}
	text, err := decode(content)
	if err != nil {
		return nil, err
	}
	extension := strings.ToLower(filepath.Ext(name))
	if isJSON(extension, text) {
		return parseJSON(text)
	}
	t, err := splitText(text, extension == ".csv" || extension == ".tsv")
	if err != nil {
		return nil, err
	}
	return t.questions()
}

// decode returns the file's text, with every line ending in a line feed.
func decode(content []byte) (string, error) {
	const fix = `save it as UTF-8 (in Excel, "CSV UTF-8") or as .xlsx`
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return "", fmt.Errorf("it is not text (%w): %s", err, fix)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return "", fmt.Errorf("line %d is not UTF-8 text, so the file has another encoding or is not text: %s", number, fix)
		}
	}
	return text, nil
}
