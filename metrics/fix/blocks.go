package fix

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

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

// ReadBlocks reads fixes.jsonl, or the user's own JSON-LD, which belongs to no page.
func ReadBlocks(text []byte) ([]Block, error) {
	var blocks []Block
	decoder := json.NewDecoder(bytes.NewReader(text))
	for {
		var value json.RawMessage
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return blocks, nil
		} else if err != nil {
			return nil, fmt.Errorf("not valid JSON after line %d: %w", 1+bytes.Count(text[:decoder.InputOffset()], []byte("\n")), err)
		}
		var block Block
		var several []Block
		if json.Unmarshal(value, &several) == nil && len(several) > 0 && several[0].JSONLD != nil {
			blocks = append(blocks, several...)
			continue
		}
		if json.Unmarshal(value, &block) != nil || block.JSONLD == nil {
			block = Block{JSONLD: value}
		}
		blocks = append(blocks, block)
	}
}

// Patches returns the blocks in the form that a site takes them.
func Patches(blocks []Block) []jsonld.Patch {
	patches := make([]jsonld.Patch, len(blocks))
	for i, block := range blocks {
		patches[i] = jsonld.Patch{Page: block.Page, Replaces: -1, JSONLD: string(block.JSONLD)}
		if block.Replaces != nil {
			patches[i].Replaces = *block.Replaces
		}
	}
	return patches
}
