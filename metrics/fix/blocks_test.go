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

func FuzzReadBlocks(f *testing.F) {
	f.Add(`{"fix":"f","page":"https://example.com/","jsonld":{"name":"</script>"},"replaces":0}` + "\n[]")
	f.Add(`<script type="application/ld+json">[{"name": "Café"}] 1</script>`)
	f.Fuzz(func(t *testing.T, text string) {
		blocks, err := ReadBlocks([]byte(text))
		if err != nil {
			return
		}
		var written bytes.Buffer
		if err := WriteBlocks(&written, blocks); err != nil || strings.Contains(written.String(), "<") {
			t.Fatalf("wrote %s: %v", &written, err)
		}
		if again, err := ReadBlocks(written.Bytes()); err != nil || len(again) != len(blocks) {
			t.Errorf("%d blocks came back as %d: %v", len(blocks), len(again), err)
		}
	})
}
