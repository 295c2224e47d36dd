package report

import (
	jsonv1 "encoding/json"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"
)

// JSON writes a result, or a comparison, as indented JSON with sorted keys.
func JSON[T any](w io.Writer, value *T) error {
	return json.MarshalWrite(w, value, json.Deterministic(true), jsontext.WithIndent(" "), jsontext.AllowInvalidUTF8(true),
		jsonv1.OmitEmptyWithLegacySemantics(true))
}
