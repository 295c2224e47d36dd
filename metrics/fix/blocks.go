package fix

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"kgaudit/crawl/page"
	"kgaudit/jsonld"
)

// Block is a line of fixes.jsonl: one script to add to a page, or to put in
// place of its Nth, counted from 0.
type Block struct {
	Fix      string          `json:"fix"`
	Page     string          `json:"page"`
	JSONLD   json.RawMessage `json:"jsonld"`
	Replaces *int            `json:"replaces,omitempty"`
}

// WriteBlocks writes fixes.jsonl. Angle brackets are escaped, so that a block
// can be pasted into a script element as it stands.
func WriteBlocks(w io.Writer, blocks []Block) error {
	buffered := bufio.NewWriter(w)
	encoder := json.NewEncoder(buffered)
	for _, block := range blocks {
		if err := encoder.Encode(block); err != nil {
			return err
		}
	}
	return buffered.Flush()
}

// ReadBlocks reads fixes.jsonl, or the user's own JSON-LD, which belongs to no
// page and may still stand in its script elements.
func ReadBlocks(text []byte) ([]Block, error) {
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("<")) {
		return readValues(text, 1)
	}
	var blocks []Block
	header := http.Header{"Content-Type": {"text/html; charset=utf-8"}}
	for _, script := range page.Scan("file:///", header, text).Blocks {
		if script.Syntax != page.JSONLD {
			continue
		}
		read, err := readValues([]byte(script.Text), script.Line)
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, read...)
	}
	if blocks == nil {
		return nil, errors.New(`it is neither JSON nor HTML with a <script type="application/ld+json">`)
	}
	return blocks, nil
}

func readValues(text []byte, firstLine int) ([]Block, error) {
	var blocks []Block
	decoder := json.NewDecoder(bytes.NewReader(text))
	line := func() int { return firstLine + bytes.Count(text[:decoder.InputOffset()], []byte("\n")) }
	for {
		var value json.RawMessage
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return blocks, nil
		} else if err != nil {
			return nil, fmt.Errorf("not valid JSON from line %d on: %w", line(), err)
		}
		// Tools such as jq gather the lines into one list.
		lines := make([]Block, 1)
		var err error
		if value[0] == '[' {
			err = json.Unmarshal(value, &lines)
		} else {
			err = json.Unmarshal(value, &lines[0])
		}
		switch {
		case len(lines) == 0 || lines[0].JSONLD == nil:
			blocks = append(blocks, Block{JSONLD: value})
		case err != nil:
			return nil, fmt.Errorf(`line %d: "fix" and "page" must be text, and "replaces" a whole number`, line())
		default:
			blocks = append(blocks, lines...)
		}
	}
}

// Patches returns the blocks in the form that a site takes them.
func Patches(blocks []Block) []jsonld.Patch {
	patches := make([]jsonld.Patch, len(blocks))
	for i, block := range blocks {
		patches[i] = jsonld.Patch{Page: block.Page, Replaces: added, JSONLD: string(block.JSONLD)}
		if block.Replaces != nil {
			patches[i].Replaces = *block.Replaces
		}
	}
	return patches
}
