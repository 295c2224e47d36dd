package jsonld

import (
	"encoding/json/jsontext"
	"errors"
	"io"
	"strings"

	"kgaudit/crawl/parallel"
)

// pieceSize is about how much of a large block is read at a time. Reading in
// pieces uses every core, and keeps the tree of a whole file out of memory.
const pieceSize = 256 << 10

// span is a range of bytes in a text.
type span struct{ start, end int }

// readInPieces reads a large text as the pieces that split finds in it, each
// between the text that stands before the first and after the last. If any is
// faulty it reads the whole instead, so that faults are told as for a small text.
func readInPieces(text string, split func(string) []span, read func(piece string, number int) *reading) *reading {
	if len(text) < 2*pieceSize {
		return read(text, 0)
	}
	spans := split(text)
	if len(spans) < 2 {
		return read(text, 0)
	}
	opening, closing := text[:spans[0].start], text[spans[len(spans)-1].end:]
	pieces := make([]*reading, len(spans))
	parallel.For(len(spans), func(i int) { pieces[i] = read(opening+text[spans[i].start:spans[i].end]+closing, i) })
	whole := &reading{}
	for i, piece := range pieces {
		if piece.status != Valid {
			return read(text, 0)
		}
		for _, f := range piece.faults {
			inSpan := f.offset >= len(opening) && f.offset < len(opening)+spans[i].end-spans[i].start
			if !inSpan && i > 0 {
				continue
			}
			if inSpan {
				f.offset += spans[i].start - len(opening)
			} else if f.offset >= len(opening) {
				f.offset += spans[len(spans)-1].end - spans[0].end
			}
			whole.faults.merge(f)
		}
		whole.parts = append(whole.parts, piece.parts...)
		whole.base = max(whole.base, piece.base)
	}
	return whole
}

func splitLines(text string) (spans []span) {
	for start := 0; start < len(text); {
		_, rest, _ := strings.Cut(text[min(start+pieceSize, len(text)):], "\n")
		spans = append(spans, span{start, len(text) - len(rest)})
		start = len(text) - len(rest)
	}
	return spans
}

// splitGraph splits the members of a top-level array or @graph into runs.
// It returns nothing for any other JSON.
func splitGraph(text string) (spans []span) {
	d := jsontext.NewDecoder(strings.NewReader(text), tolerant)
	if d.PeekKind() == '[' {
		spans = splitArray(d)
	} else if _, err := d.ReadToken(); err == nil {
		for d.PeekKind() == '"' {
			token, _ := d.ReadToken()
			key := token.String()
			if key == "@graph" && spans == nil && d.PeekKind() == '[' {
				spans = splitArray(d)
			} else if key != "@context" && key != "@id" || d.SkipValue() != nil {
				return nil
			}
		}
		if _, err := d.ReadToken(); err != nil {
			return nil
		}
	}
	if _, err := d.ReadToken(); !errors.Is(err, io.EOF) {
		return nil
	}
	return spans
}

func splitArray(d *jsontext.Decoder) (spans []span) {
	_, _ = d.ReadToken()
	for d.PeekKind() != ']' {
		member, err := d.ReadValue()
		if err != nil {
			return nil
		}
		end := int(d.InputOffset())
		if last := len(spans) - 1; last >= 0 && end-spans[last].start < pieceSize {
			spans[last].end = end
		} else {
			spans = append(spans, span{end - len(member), end})
		}
	}
	_, _ = d.ReadToken()
	return spans
}
