package page

import (
	"encoding/json/jsontext"
	"strconv"
	"strings"
)

// maxItemDepth is how deep items nest in one block. A deeper one starts a
// block of its own and is referred to by id.
const maxItemDepth = 12

// item is a thing that Microdata or RDFa describes. Its types and property
// names are absolute IRIs.
type item struct {
	id         string
	at         position
	types      []string
	names      []string
	values     map[string][]value
	references int

	// owner is the item inside which this one is written, if there is one.
	owner  *item
	placed bool
	// written is set once the item's description has gone into a block.
	written bool
}

// value is an item or else a literal.
type value struct {
	item           *item
	text, datatype string
}

func (it *item) add(name string, v value) {
	if it.values == nil {
		it.values = map[string][]value{}
	}
	if it.values[name] == nil {
		it.names = append(it.names, name)
	}
	it.values[name] = append(it.values[name], v)
	if v.item != nil {
		v.item.references++
	}
}

func (it *item) described() bool { return len(it.types)+len(it.names) > 0 }

// place makes the item the owner of the items it reaches that have none yet.
func (it *item) place(depth int) {
	it.placed = true
	for _, name := range it.names {
		for _, v := range it.values[name] {
			if v.item != nil && !v.item.placed && depth < maxItemDepth {
				v.item.owner = it
				v.item.place(depth + 1)
			}
		}
	}
}

// writeBlocks writes each item once: one block for each that nothing refers
// to, then one for each that a cycle or the depth limit left over.
func writeBlocks(syntax Syntax, items []*item) []Block {
	var roots []*item
	for _, leftOver := range []bool{false, true} {
		for _, it := range items {
			if !it.placed && it.described() && (leftOver || it.references == 0) {
				it.place(1)
				roots = append(roots, it)
			}
		}
	}
	for i, it := range items {
		if it.id == "" && (it.references > 1 || it.references == 1 && it.owner == nil) {
			it.id = "_:" + string(syntax) + "-" + strconv.Itoa(i)
		}
	}
	var blocks []Block
	for _, root := range roots {
		text := root.appendMembers([]byte(`{"@context":"https://schema.org"`))
		blocks = append(blocks, Block{Syntax: syntax, Text: string(text), Line: root.at.line, Column: root.at.column})
	}
	return blocks
}

// appendMembers finishes a JSON object that is already open.
func (it *item) appendMembers(json []byte) []byte {
	it.written = true
	if it.id != "" {
		json = appendString(appendKey(json, "@id"), it.id)
	}
	if len(it.types) > 0 {
		json = appendList(appendKey(json, "@type"), it.types, func(json []byte, iri string) []byte {
			return appendString(json, term(iri))
		})
	}
	for _, name := range it.names {
		json = appendList(appendKey(json, term(name)), it.values[name], it.appendValue)
	}
	return append(json, '}')
}

func (it *item) appendValue(json []byte, v value) []byte {
	switch {
	case v.item != nil && v.item.owner == it && !v.item.written:
		return v.item.appendMembers(append(json, '{'))
	case v.item != nil:
		return append(appendString(append(json, `{"@id":`...), v.item.id), '}')
	case v.datatype != "":
		json = appendString(append(json, `{"@value":`...), v.text)
		return append(appendString(appendKey(json, "@type"), v.datatype), '}')
	}
	return appendString(json, v.text)
}

func appendList[T any](json []byte, list []T, appendOne func([]byte, T) []byte) []byte {
	if len(list) == 1 {
		return appendOne(json, list[0])
	}
	separator := byte('[')
	for _, one := range list {
		json, separator = appendOne(append(json, separator), one), ','
	}
	return append(json, ']')
}

func appendKey(json []byte, key string) []byte {
	if json[len(json)-1] != '{' {
		json = append(json, ',')
	}
	return append(appendString(json, key), ':')
}

func appendString(json []byte, text string) []byte {
	// The only error is for invalid UTF-8, which is replaced all the same.
	json, _ = jsontext.AppendQuote(json, text)
	return json
}

const schemaOrg = "http://schema.org/"

var (
	schemaOrgSpelling = lazyRegexp(`(?i)^(?:(?:https?:)?//)?(?:www\.)?schema\.org(?:/|$)`)
	plainTerm         = lazyRegexp(`^[\w-]+$`)
)

// foldSchemaOrg gives every spelling of schema.org's namespace one form.
func foldSchemaOrg(iri string) string {
	if prefix := schemaOrgSpelling().FindString(iri); prefix != "" {
		return schemaOrg + iri[len(prefix):]
	}
	return iri
}

// term shortens an IRI where schema.org's context would expand it again.
func term(iri string) string {
	name, ok := strings.CutPrefix(iri, schemaOrg)
	if ok && name != "id" && name != "type" && plainTerm().MatchString(name) {
		return name
	}
	return iri
}
