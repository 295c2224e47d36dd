package jsonld

import (
	"encoding/json/jsontext"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"kgaudit/crawl/page"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/vocab"
)

// The blocks that one template writes differ only in values which expansion
// passes through unchanged. So a block's values are swapped for placeholders,
// the text that is left is expanded once, and each block fills its own values in.

const (
	// A placeholder is this private-use character and the number of its value.
	placeholder = "\uf8ff"
	// An address stays one, since expansion leaves only absolute IRIs as they are.
	addressPlaceholder = "https://" + placeholder
)

// A filling is a value that a placeholder stands for.
type filling struct {
	text                string
	isNumber, isAddress bool
}

// templates reads each template once. It is safe for concurrent use.
type templates struct {
	expander *expander
	mutex    sync.Mutex
	byText   map[string]func() *statements
}

// read returns what expander.read would, or nil for a block that needs that.
func (t *templates) read(block page.Block) *reading {
	if block.Syntax == page.Turtle || block.Syntax == page.NQuads || len(block.Text) > pieceSize || !utf8.ValidString(block.Text) {
		return nil
	}
	c := cutters.Get().(*cutter)
	defer cutters.Put(c)
	if !c.cut(block.Text) {
		return nil
	}
	found := t.find(c.rest, len(c.fillings))
	if found == nil {
		return nil
	}
	filled := *found
	filled.fillings = slices.Clone(c.fillings)
	return &reading{parts: []*statements{&filled}}
}

func (t *templates) find(rest []byte, placeholders int) *statements {
	t.mutex.Lock()
	read := t.byText[string(rest)]
	if read == nil {
		text := string(rest)
		read = sync.OnceValue(func() *statements { return newTemplate(t.expander.readJSONLD(text, ""), placeholders) })
		t.byText[text] = read
	}
	t.mutex.Unlock()
	return read()
}

// newTemplate returns nil unless the reading has no fault, needs no base, and
// has every placeholder where any value of its kind would have gone.
func newTemplate(read *reading, placeholders int) *statements {
	if read.status != Valid || len(read.faults) > 0 || len(read.parts) != 1 || read.parts[0].resolved {
		return nil
	}
	t := read.parts[0]
	t.fillingOf, t.fixed = make([]int32, t.terms.Len()), make([]rdf.ID, t.terms.Len())
	for id := range t.fillingOf {
		term := t.terms.Term(rdf.ID(id))
		digits, found := strings.CutPrefix(term.Value, addressPlaceholder)
		if !found && term.Kind == rdf.Literal {
			digits, found = strings.CutPrefix(term.Value, placeholder)
		}
		if number, err := strconv.ParseInt(digits, 10, 32); found && err == nil {
			t.fillingOf[id] = int32(number) + 1
			placeholders--
		}
	}
	if placeholders != 0 {
		return nil
	}
	return t
}

// fill returns the term that the value makes in the place of a placeholder's.
func (f filling) fill(term rdf.Term) rdf.Term {
	switch {
	case f.isNumber:
		return numberLiteral(parseNumber(f.text), term.Datatype)
	case term.Kind == rdf.IRI:
		return rdf.NewIRI(vocab.Fold(f.text))
	}
	term.Value = f.text
	return term
}

// A cutter takes the values out of a block.
type cutter struct {
	tokens   jsontext.Decoder
	rest     []byte
	fillings []filling
}

var cutters = sync.Pool{New: func() any { return new(cutter) }}

// cut reports false for a text that is not JSON, or that defines terms of its own.
func (c *cutter) cut(text string) bool {
	c.tokens.Reset(strings.NewReader(text), tolerant)
	c.rest, c.fillings = c.rest[:0], c.fillings[:0]
	// keys holds the key in force at each depth. An array's items have the array's.
	var keys [32]string
	copied := 0
	for {
		kind, depth := c.tokens.PeekKind(), c.tokens.StackDepth()
		if depth+1 == len(keys) {
			return false
		}
		if kind != '"' && kind != '0' {
			if _, err := c.tokens.ReadToken(); err != nil {
				c.rest = append(c.rest, text[copied:]...)
				return errors.Is(err, io.EOF)
			}
			if keys[depth+1] = keys[depth]; keys[depth] == "@context" && kind != '}' {
				return false
			}
			continue
		}
		holder, members := c.tokens.StackIndex(depth)
		raw, offset, err := readScalar(&c.tokens, text)
		if err != nil {
			return false
		}
		value := filling{text: raw, isNumber: kind == '0'}
		if !value.isNumber {
			value.text = unquote(raw)
			value.isAddress = strings.HasPrefix(value.text, "https://") || strings.HasPrefix(value.text, "http://")
		}
		switch isKey := holder == '{' && members%2 == 0; {
		case !isKey && value.passesThrough(keys[depth]):
			c.rest = append(c.rest, text[copied:offset]...)
			c.addPlaceholder(value)
			copied = offset + len(raw)
		case strings.Contains(value.text, placeholder):
			return false
		case isKey:
			keys[depth] = value.text
		}
	}
}

func (c *cutter) addPlaceholder(value filling) {
	prefix := placeholder
	if value.isAddress {
		prefix = addressPlaceholder
	}
	c.rest = append(append(c.rest, '"'), prefix...)
	c.rest = append(strconv.AppendInt(c.rest, int64(len(c.fillings)), 10), '"')
	c.fillings = append(c.fillings, value)
}

// passesThrough reports whether a value, under a key, is one that neither
// decoding nor expansion looks into.
func (f filling) passesThrough(key string) bool {
	isID := key == "@id" || key == "id"
	switch {
	case key == "type", strings.HasPrefix(key, "@") && !isID, escapedTwice(f.text) != "":
		return false
	case f.isAddress:
		return true
	}
	return !isID && strings.TrimSpace(f.text) != "" && f.text[0] != '@' && vocab.Coercion(key) != "@id"
}
