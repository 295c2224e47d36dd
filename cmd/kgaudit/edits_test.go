package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
)

// An edit changes the response for a path of a served site.
type edit func(path, html string) string

// editing serves a folder with each text that it holds passed through an edit.
func editing(root string, change edit) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		original := httptest.NewRecorder()
		r.Header.Del("If-Modified-Since")
		staticHost(root)(original, r)
		w.Header().Set("Content-Type", original.Header().Get("Content-Type"))
		w.WriteHeader(original.Code)
		_, _ = w.Write([]byte(change(pathKey(r.URL.Path), original.Body.String())))
	}
}

// pathKey is equal for the spellings of one page's path.
func pathKey(path string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(path, "index.html"), ".html"), "/")
}

// scriptSpans returns, for each JSON-LD script, the offsets of its element and of its text.
func scriptSpans(html string) (spans [][4]int) {
	for at := 0; ; {
		found := strings.Index(html[at:], "application/ld+json")
		if found < 0 {
			return spans
		}
		found += at
		start, text := strings.LastIndex(html[:found], "<"), found+strings.Index(html[found:], ">")+1
		length := strings.Index(html[text:], "</script>")
		if at = found + 1; strings.HasPrefix(html[start:], "<script") && !strings.Contains(html[start:found], ">") && length >= 0 {
			spans, at = append(spans, [4]int{start, text, text + length, text + length + len("</script>")}), text+length
		}
	}
}

// withScripts replaces the texts of a page's JSON-LD scripts. An empty text removes its script.
func withScripts(html string, change func(texts []string)) string {
	spans := scriptSpans(html)
	texts := make([]string, len(spans))
	for i, span := range spans {
		texts[i] = html[span[1]:span[2]]
	}
	change(texts)
	var out strings.Builder
	at := 0
	for i, span := range spans {
		out.WriteString(html[at:span[0]])
		if at = span[3]; texts[i] != "" {
			out.WriteString(html[span[0]:span[1]] + texts[i] + "</script>")
		}
	}
	return out.String() + html[at:]
}

type node = map[string]any

func eachNode(value any, visit func(node)) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			eachNode(item, visit)
		}
	case node:
		visit(value)
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if key != "@context" {
				eachNode(value[key], visit)
			}
		}
	}
}

// withNodes lets change alter each object in a page's valid scripts, which it writes out anew.
func withNodes(html, indent string, change func(node)) string {
	return withScripts(html, func(texts []string) {
		for i, text := range texts {
			var value any
			decoder := json.NewDecoder(strings.NewReader(text))
			decoder.UseNumber()
			if !json.Valid([]byte(text)) || decoder.Decode(&value) != nil {
				continue
			}
			eachNode(value, change)
			var out bytes.Buffer
			encoder := json.NewEncoder(&out)
			encoder.SetIndent("", indent)
			if encoder.Encode(value) == nil {
				texts[i] = out.String()
			}
		}
	})
}

// restyled says the same with other white space, order of keys and blocks, and blank node labels.
func restyled(seed uint64) edit {
	return func(path, html string) string {
		random := rand.New(rand.NewPCG(seed, uint64(len(path))))
		html = withNodes(html, strings.Repeat(" ", random.IntN(4)), func(n node) {
			if n["@type"] != nil && n["@id"] == nil && n["id"] == nil && n["@value"] == nil && random.IntN(2) == 0 {
				n["@id"] = fmt.Sprint("_:b", random.Uint64())
			}
		})
		return withScripts(html, func(texts []string) {
			random.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
		})
	}
}

var headingEnd = regexp.MustCompile(`</h1>|</title>`)

func authorsAsStrings(_, html string) string {
	return withNodes(html, "", func(n node) {
		if author, isNode := n["author"].(node); isNode {
			if n["author"] = author["name"]; author["name"] == nil {
				n["author"] = "The Editors"
			}
		}
	})
}

func withoutScripts(html string) string {
	return withScripts(html, func(texts []string) { clear(texts) })
}

func withBrokenScripts(html string) string {
	return withScripts(html, func(texts []string) {
		for i := range texts {
			texts[i] = strings.Replace(texts[i], "{", "{,", 1)
		}
	})
}
