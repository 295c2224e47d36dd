package report

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// JSON writes a result, or a comparison, as indented JSON with sorted keys.
func JSON[T any](w io.Writer, value *T) error {
	return json.MarshalWrite(w, value, json.Deterministic(true), jsontext.WithIndent(" "), jsontext.AllowInvalidUTF8(true),
		jsonv1.OmitEmptyWithLegacySemantics(true))
}
