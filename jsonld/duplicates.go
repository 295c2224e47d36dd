package jsonld

import (
	"bytes"
	"encoding/json/jsontext"
	"strings"
)

// mergeDuplicateKeys rewrites well-formed JSON so that a repeated key stands
// once, where it first stood, with all of its values.
func mergeDuplicateKeys(text string) string {
	return string(mergeValue(jsontext.NewDecoder(strings.NewReader(text), tolerant), false))
}

func mergeValue(d *jsontext.Decoder, inContext bool) []byte {
	kind := d.PeekKind()
	if kind != '{' && kind != '[' {
		scalar, _ := d.ReadValue()
		return bytes.Clone(scalar)
	}
	_, _ = d.ReadToken()
	var keys []string
	var members [][]byte
	values := map[string][][]byte{}
	for next := d.PeekKind(); next != '}' && next != ']' && next != 0; next = d.PeekKind() {
		member := mergeValue(d, inContext)
		if kind == '[' {
			members = append(members, member)
			continue
		}
		key := unquote(string(member))
		if values[key] == nil {
			keys, members = append(keys, key), append(members, member)
		}
		values[key] = append(values[key], mergeValue(d, inContext || key == "@context"))
	}
	closing, _ := d.ReadToken()
	for i, key := range keys {
		members[i] = append(append(members[i], ": "...), combine(key, values[key], inContext)...)
	}
	return append(append([]byte{byte(kind)}, bytes.Join(members, []byte(", "))...), byte(closing.Kind()))
}

// combine returns an array of the distinct values, or the last value where the
// key can have only one.
func combine(key string, values [][]byte, inContext bool) []byte {
	takesMany := key == "@type" || key == "@graph" || key == "@context" || key != "id" && !strings.HasPrefix(key, "@")
	if len(values) == 1 || inContext || !takesMany {
		return values[len(values)-1]
	}
	var distinct [][]byte
	seen := map[string]bool{}
	for _, value := range values {
		if !seen[string(value)] {
			seen[string(value)] = true
			distinct = append(distinct, value)
		}
	}
	return joinValues(distinct, ", ")
}
