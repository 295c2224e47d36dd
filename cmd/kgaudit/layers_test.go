package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestImportsRunAgainstTheFlow(t *testing.T) {
	layers := []string{"templates", "crawl", "jsonld", "explore", "metrics", "report", "cmd"}
	layerOf := func(path string) int { return slices.Index(layers, strings.Split(path, "/")[0]) }
	root := filepath.Join("..", "..")
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasPrefix(name, ".") {
			return err
		}
		if layerOf(name) < 0 {
			t.Errorf("%s is outside %v", name, layers)
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			if imported, ours := strings.CutPrefix(spec.Path.Value, `"kgaudit/`); ours && !strings.HasSuffix(name, "_test.go") &&
				layerOf(strings.TrimSuffix(imported, `"`)) > layerOf(name) {
				t.Errorf("%s imports %s", name, spec.Path.Value)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
