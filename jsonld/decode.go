package jsonld

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"strconv"
	"strings"
	"sync"

	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/vocab"
)

// tolerant lets through what JSON's grammar allows: repeated keys, which we
// report ourselves, and half a surrogate pair, as left by cutting an emoji.
var tolerant = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// decoded is a block as the tree that json-gold takes, with what only its text shows.
type decoded struct {
	tree   any
	faults faults
	// contexts and bases count the @context and @base keys.
	contexts, bases int
	// values counts the strings, numbers and other plain values.
	values int
	// schemaContext is set if any context names schema.org's.
	schemaContext bool
	// rivalsSchema is set if one has another @vocab, or defines a term of schema.org.
	rivalsSchema bool
	// needsBase is set where a context itself may depend on the page's base.
	needsBase bool
	// hasEmpty and hasKeywordLike note strings such as "" and "@handle".
	hasEmpty, hasKeywordLike bool
	// wrongKeyword is the offset of the first @id or @type that is no string.
	wrongKeyword int
}

type decoder struct {
	decoded
	text   string
	tokens *jsontext.Decoder
}

var (
	errNotJSON = errors.New("not one JSON value within the limit of depth")
	tokenizers = sync.Pool{New: func() any { return new(jsontext.Decoder) }}
)

// decode reads strict JSON. Most strings in the tree share the text's memory.
func decode(text string) (*decoded, error) {
	d := &decoder{text: text, tokens: tokenizers.Get().(*jsontext.Decoder)}
	defer tokenizers.Put(d.tokens)
	d.tokens.Reset(strings.NewReader(text), tolerant)
	var err error
	if d.tree, err = d.value(member{}); err != nil {
		return nil, err
	}
	if _, err := d.tokens.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errNotJSON
	}
	return &d.decoded, nil
}

// member says where a value stands. An array's items have the array's member.
type member struct {
	key       string
	offset    int
	inContext bool
	// inArray is set where a fault is better shown at the item than at the key.
	inArray bool
}

func (d *decoder) value(m member) (any, error) {
	kind := d.tokens.PeekKind()
	if (m.key == "@id" || m.key == "@type" && kind != '[') && kind != '"' && d.wrongKeyword == 0 {
		d.wrongKeyword = m.offset
	}
	if kind == '{' || kind == '[' {
		if _, err := d.tokens.ReadToken(); err != nil {
			return nil, err
		}
		if d.tokens.StackDepth() > MaxDepth {
			return nil, errNotJSON
		}
		if kind == '{' {
			return d.object(m.inContext)
		}
		return d.array(m)
	}
	d.values++
	raw, offset, err := readScalar(d.tokens, d.text)
	if m.inArray {
		m.offset = offset
	}
	switch {
	case err != nil:
		return nil, err
	case kind == '"':
		text := unquote(raw)
		d.inspect(m, text)
		return text, nil
	case kind == '0':
		return parseNumber(raw), nil
	case kind == 'n':
		return nil, nil
	}
	return kind == 't', nil
}

// readScalar returns the next token as it stands in the text that is being decoded.
func readScalar(tokens *jsontext.Decoder, text string) (raw string, offset int, err error) {
	value, err := tokens.ReadValue()
	end := int(tokens.InputOffset())
	return text[end-len(value) : end], end - len(value), err
}

// parseNumber makes an infinity of a number that is too large for a float.
func parseNumber(raw string) float64 {
	number, _ := strconv.ParseFloat(raw, 64)
	return number
}

func unquote(raw string) string {
	if !strings.Contains(raw, `\`) {
		return raw[1 : len(raw)-1]
	}
	// The only error left is half a surrogate pair, which becomes U+FFFD.
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(raw)), raw)
	return string(text)
}

func (d *decoder) array(m member) (any, error) {
	items := []any{}
	m.inArray = true
	for d.tokens.PeekKind() != ']' {
		item, err := d.value(m)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	_, err := d.tokens.ReadToken()
	return items, err
}

func (d *decoder) object(inContext bool) (any, error) {
	object := map[string]any{}
	for d.tokens.PeekKind() != '}' {
		raw, offset, err := readScalar(d.tokens, d.text)
		if err != nil {
			return nil, err
		}
		key := unquote(raw)
		d.hasEmpty = d.hasEmpty || key == ""
		switch key {
		case "@context":
			d.contexts++
		case "@base":
			d.bases++
		}
		value, err := d.value(member{key: key, offset: offset, inContext: inContext || key == "@context"})
		if err != nil {
			return nil, err
		}
		if inContext {
			address, _ := value.(string)
			d.rivalsSchema = d.rivalsSchema || vocab.IsTerm(key) || key == "@vocab" && vocab.Fold(address) != rdf.Schema
		}
		before := len(object)
		if object[key] = value; len(object) == before {
			d.faults.note(DuplicateKey, offset, key, "The key %s is given twice in one object. Many parsers keep only the last value.", key)
		}
	}
	_, err := d.tokens.ReadToken()
	return object, err
}

// inspect notes what expansion would hide about a string.
func (d *decoder) inspect(m member, text string) {
	if m.inContext {
		d.inspectContext(m, text)
		return
	}
	d.hasEmpty = d.hasEmpty || text == ""
	d.hasKeywordLike = d.hasKeywordLike || strings.HasPrefix(text, "@")
	blank := strings.TrimSpace(text) == ""
	switch isID := m.key == "@id" || m.key == "id" && d.schemaContext; {
	case isID && blank:
		d.faults.note(EmptyID, m.offset, m.key, "An empty %s stands for the page itself, so everything that has one is read as one thing.", m.key)
	case isID && isRelative(text) && !strings.HasPrefix(text, "@"):
		d.faults.note(RelativeID, m.offset, m.key, "The id %s is relative, so it resolves against each page that holds it.", text)
	case blank && d.schemaContext && vocab.Coercion(m.key) == "@id":
		d.faults.note(EmptyURL, m.offset, m.key, "An empty %s is read as the address of the page itself.", m.key)
	}
	if entity := escapedTwice(text); entity != "" {
		d.faults.note(EscapedTwice, m.offset, m.key, "The value of %s is escaped twice, so a reader sees %s in it.", m.key, entity)
	}
}

func (d *decoder) inspectContext(m member, text string) {
	switch m.key {
	case "@vocab":
		d.needsBase = d.needsBase || isRelative(text)
	case "@context", "@import":
		isSchema, exact := schemaAddress(text)
		if !isSchema {
			d.needsBase = true
			d.faults.note(UnknownContext, m.offset, m.key, "The context %s is not schema.org's and was not fetched, so its terms were not checked.", text)
			return
		}
		d.schemaContext = true
		if !exact {
			d.faults.note(ContextSpelling, m.offset, m.key, `The context %s was read as "https://schema.org". Other consumers may not accept it.`, text)
		}
	}
}

// isRelative reports whether a reference has no scheme and names no blank node.
func isRelative(reference string) bool {
	for i := range len(reference) {
		if c := reference[i]; c == ':' || c == '/' || c == '?' || c == '#' {
			return c != ':' || i == 0
		}
	}
	return true
}
