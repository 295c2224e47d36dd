package page

import (
	"bytes"
	"net/http"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// scanner holds the buffers that one scan leaves to the next.
type scanner struct {
	tree   tree
	reader reader
}

var scanners = sync.Pool{New: func() any { return new(scanner) }}

// Scan reads the HTML document that was served from url. The header may be
// nil. Scan may change body, and the Page keeps no reference to it.
func Scan(url string, header http.Header, body []byte) *Page {
	s := scanners.Get().(*scanner)
	defer scanners.Put(s)

	// Given no more than a byte order mark, the library has nothing to guess from.
	declared, name, certain := charset.DetermineEncoding(body[:min(len(body), 3)], header.Get("Content-Type"))
	if !certain || name == "utf-8" {
		declared = unicode.UTF8
	}
	s.read(url, decode(body, declared), certain)
	if fromMeta := s.reader.recode; fromMeta != nil {
		s.read(url, decode(body, fromMeta), true)
	}
	page := s.reader.finish()
	readHeader(page, header)
	return page
}

func (s *scanner) read(url string, source []byte, charsetKnown bool) {
	s.reader.reset(url, source, charsetKnown)
	s.tree.read(source, &s.reader)
}

func decode(body []byte, from encoding.Encoding) []byte {
	if from != unicode.UTF8 || !utf8.Valid(body) {
		// Decoders do not fail: they replace what they cannot read.
		body, _ = from.NewDecoder().Bytes(body)
	}
	return bytes.TrimPrefix(body, []byte("\uFEFF"))
}
