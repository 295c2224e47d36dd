// Package storetest gives the tests of SHACL and SPARQL their data, and runs
// the Python implementations that they are compared with.
package storetest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"testing"

	"kgaudit/crawl/page"
	"kgaudit/crawl/testenv"
	"kgaudit/jsonld"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/store"
	"kgaudit/jsonld/turtle"
)

// Turtle returns a store with one named graph for each text: urn:graph:a, urn:graph:b and so on.
func Turtle(t testing.TB, texts ...string) *store.Store {
	t.Helper()
	terms := rdf.NewDictionary()
	var quads []rdf.Quad
	for i, text := range texts {
		graph := terms.Intern(rdf.NewIRI("urn:graph:" + string(rune('a'+i))))
		err := turtle.Parse(text, "", func(s rdf.Statement) {
			quads = append(quads, rdf.Quad{Subject: terms.Intern(s.Subject), Predicate: terms.Intern(s.Predicate), Object: terms.Intern(s.Object), Graph: graph})
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return store.New(terms, quads)
}

// Site returns the statements of a real site.
func Site(t testing.TB, site testenv.Site) *jsonld.Dataset {
	t.Helper()
	folder := os.DirFS(site.Folder(t))
	var pages []*page.Page
	err := fs.WalkDir(folder, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".html") {
			return err
		}
		body, err := fs.ReadFile(folder, path)
		pages = append(pages, page.Scan(site.Origin+"/"+strings.TrimSuffix(path, "index.html"), nil, body))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return jsonld.Extract(pages)
}

// Text writes some of a store's quads as N-Quads.
func Text(data *store.Store, quads []rdf.Quad) string {
	terms := data.Scratch()
	var text []byte
	for _, quad := range quads {
		text = append(terms.Statement(quad).Append(text), '\n')
	}
	return string(text)
}

// Python returns the interpreter named by KGAUDIT_PYTHON, or else python3, if it has the module.
func Python(t testing.TB, module string) string {
	t.Helper()
	python := cmp.Or(os.Getenv("KGAUDIT_PYTHON"), "python3")
	if exec.Command(python, "-c", "import "+module).Run() != nil {
		testenv.Missing(t, "KGAUDIT_PYTHON set to a Python with "+module+" (see .ci/requirements.txt)")
	}
	return python
}

// Ask runs a script that reads a request and writes its reply, both as JSON.
func Ask[Reply, Request any](t testing.TB, python, script string, request Request) (reply Reply) {
	t.Helper()
	input, err := json.Marshal(request)
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), python, script)
	command.Stdin, command.Stderr = bytes.NewReader(input), t.Output()
	output, err := command.Output()
	if err == nil {
		err = json.Unmarshal(output, &reply)
	}
	if err != nil {
		t.Fatalf("%s: %v", script, err)
	}
	return reply
}
