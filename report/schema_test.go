package report

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"kgaudit/metrics"
)

var update = flag.Bool("update", false, "rewrite generated files")

const schemaFile = "../docs/result.schema.json"

// allowAddedFields lets a reader's copy of the schema accept the results of later releases.
func allowAddedFields(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if schema.Properties != nil {
		schema.AdditionalProperties = nil
	}
	for _, property := range schema.Properties {
		allowAddedFields(property)
	}
	allowAddedFields(schema.Items)
	allowAddedFields(schema.AdditionalProperties)
}

func TestSchemaIsCurrent(t *testing.T) {
	schema, err := jsonschema.For[metrics.Result](nil)
	must(t, err)
	allowAddedFields(schema)
	schema.Schema, schema.Title = "https://json-schema.org/draft/2020-12/schema", "kgaudit result.json"
	schema.Description = "Generated from the Go type metrics.Result. Later releases may add fields. A measure that does not apply is null."
	want, err := json.MarshalIndent(schema, "", " ")
	must(t, err)
	if *update {
		must(t, os.WriteFile(schemaFile, append(want, '\n'), 0o644))
	}
	got, err := os.ReadFile(schemaFile)
	must(t, err)
	if !bytes.Equal(bytes.Join(bytes.Fields(got), nil), bytes.Join(bytes.Fields(want), nil)) {
		t.Error("docs/result.schema.json is out of date. Run: go test ./report -run SchemaIsCurrent -update")
	}
}

func resultAsJSON(t *testing.T, r *metrics.Result) (document map[string]any) {
	t.Helper()
	var content bytes.Buffer
	must(t, JSON(&content, r))
	must(t, json.Unmarshal(content.Bytes(), &document))
	return document
}

func validate(t *testing.T, document map[string]any) error {
	t.Helper()
	content, err := os.ReadFile(schemaFile)
	must(t, err)
	var schema jsonschema.Schema
	must(t, json.Unmarshal(content, &schema))
	resolved, err := schema.Resolve(nil)
	must(t, err)
	return resolved.Validate(document)
}

func TestSchemaTakesAddedFieldsButNotWrongOnes(t *testing.T) {
	must(t, validate(t, resultAsJSON(t, &metrics.Result{})))
	document := resultAsJSON(t, sample("Cider", 3, 3))
	document["later"] = 1
	document["probes"].([]any)[0].(map[string]any)["later"] = 1
	must(t, validate(t, document))
	if document["score"] = "high"; validate(t, document) == nil {
		t.Error("a score in words is valid")
	}
	if delete(document, "score"); validate(t, document) == nil {
		t.Error("a result with no score field is valid")
	}
}
