package fix

import (
	"bytes"
	"strings"
	"testing"
)

func TestReadBlocks(t *testing.T) {
	const (
		line = `{"fix":"f","page":"https://example.com/","jsonld":{"name":"Café"},"replaces":0}`
		own  = `{"fix":"","page":"","jsonld":{"name":"Café"}}`
	)
	for text, want := range map[string]string{
		line + "\r\n\r\n" + line: line + "\n" + line,
		"[" + line + "]":         line,
		`{"name": "Café"}`:       own,
		`[{"name": "Café"}]`:     `{"fix":"","page":"","jsonld":[{"name":"Café"}]}`,
		` <script type="application/ld+json">{"name": "Café"}</script>`: own,
		"<p>Café</p>":                         "it is neither JSON nor HTML",
		line + "\n" + line[1:]:                "not valid JSON from line 2 on",
		"\n" + `{"replaces":"0","jsonld":{}}`: `line 2: "fix" and "page" must be text`,
	} {
		var got bytes.Buffer
		blocks, err := ReadBlocks([]byte(text))
		if err == nil {
			err = WriteBlocks(&got, blocks)
		}
		if err != nil {
			got.WriteString(err.Error())
		}
		if !strings.HasPrefix(got.String(), want) {
			t.Errorf("%s\n got %s\nwant %s", text, &got, want)
		}
	}
}
