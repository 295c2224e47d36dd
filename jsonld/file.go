package jsonld

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"kgaudit/crawl/page"
)

// maxFileSize is the most bytes that a graph file may hold once unpacked.
const maxFileSize = 1 << 30

const fileScheme = "file:///"

func fileSyntax(path string) (syntax page.Syntax, packed bool) {
	name, packed := strings.CutSuffix(strings.ToLower(path), ".gz")
	switch filepath.Ext(name) {
	case ".jsonld", ".json":
		return page.JSONLD, packed
	case ".ttl", ".nt":
		return page.Turtle, packed
	case ".nq":
		return page.NQuads, packed
	}
	return "", packed
}

// IsGraphFile reports whether ReadFile knows the extension of a path.
func IsGraphFile(path string) bool {
	syntax, _ := fileSyntax(path)
	return syntax != ""
}

// IsFile reports whether a page stands for a graph file, and is on no site.
func IsFile(p *page.Page) bool { return strings.HasPrefix(p.URL, fileScheme) }

// ReadFile returns the one page that stands for a graph file. Its URL names the
// file and not its folder. Faults in the content are left for Extract to report.
func ReadFile(path string) (*page.Page, error) {
	syntax, packed := fileSyntax(path)
	if syntax == "" {
		return nil, fmt.Errorf("%s is not named as a graph file: use .jsonld, .json, .nq, .nt or .ttl, with .gz after it if it is packed", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	name, content := filepath.Base(path), io.Reader(file)
	var size int64
	if packed {
		name = name[:len(name)-len(".gz")]
		if content, size, err = unpack(file); errors.Is(err, gzip.ErrHeader) {
			return nil, fmt.Errorf("%s is named .gz but is not gzip: rename it", path)
		} else if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", path, err)
		}
	} else if info, err := file.Stat(); err == nil {
		size = info.Size()
	}
	if size > maxFileSize {
		return nil, tooLarge(path)
	}
	var text strings.Builder
	text.Grow(int(size))
	content = transform.NewReader(content, unicode.BOMOverride(transform.Nop))
	if _, err := io.Copy(&text, io.LimitReader(content, maxFileSize+1)); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	if text.Len() > maxFileSize {
		return nil, tooLarge(path)
	}
	if strings.TrimSpace(text.String()) == "" {
		return nil, fmt.Errorf("%s is empty: check the export that wrote it", path)
	}
	if !utf8.ValidString(text.String()) {
		return nil, fmt.Errorf("%s is not UTF-8, as graph files must be: save it again as UTF-8", path)
	}
	p := filePage(name, syntax, text.String())
	if syntax == page.JSONLD {
		p.Blocks[0].Text = joinLines(text.String())
	}
	if saysNothing(p) {
		return nil, fmt.Errorf("%s holds no statements: check the export that wrote it", path)
	}
	return p, nil
}

// unpack first reads a gzip file through for its size, so that one over the
// limit takes no memory, and any other only what it needs.
func unpack(file *os.File) (content io.Reader, size int64, err error) {
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return nil, 0, err
	}
	if size, err = io.Copy(io.Discard, io.LimitReader(unpacked, maxFileSize+1)); err != nil {
		return nil, 0, err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, 0, err
	}
	return unpacked, size, unpacked.Reset(file)
}

// joinLines makes one array of JSON Lines, each on the line that it had. Any other text stays as it is.
func joinLines(text string) string {
	trimmed := strings.TrimSpace(text)
	if !strings.Contains(trimmed, "\n") {
		return text
	}
	for line := range strings.Lines(trimmed) {
		if line = strings.TrimSpace(line); line != "" && (line[0] != '{' || !json.Valid([]byte(line))) {
			return text
		}
	}
	var joined strings.Builder
	joined.Grow(len(text) + strings.Count(text, "\n") + len("[]"))
	separator := "["
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" {
			joined.WriteString(separator)
			separator = ","
		}
		joined.WriteString(line)
	}
	joined.WriteString("]")
	return joined.String()
}

// saysNothing reports whether a file is valid and yet an empty export, such as
// [] or a list of prefixes. Those are small, so a large file is not read twice.
func saysNothing(p *page.Page) bool {
	if len(p.Blocks[0].Text) > 16<<10 {
		return false
	}
	block := Extract([]*page.Page{p}).Documents[0].Blocks[0]
	return block.Status == Valid && len(block.Quads) == 0 && len(block.Problems) == 0
}

func tooLarge(path string) error {
	return fmt.Errorf("%s is over the limit of %d GiB for a graph file: audit a part of it", path, maxFileSize>>30)
}

func filePage(name string, syntax page.Syntax, text string) *page.Page {
	address := fileScheme + url.PathEscape(name)
	return &page.Page{URL: address, Base: address, Blocks: []page.Block{{Syntax: syntax, Text: text, Line: 1, Column: 1}}}
}
