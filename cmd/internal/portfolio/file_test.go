package portfolio

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kgaudit/cmd/internal/folder"
)

func FuzzEverySiteGetsAFolderOfItsOwn(f *testing.F) {
	f.Add("defaults: {count: 20}\nsites:\n  - https://a.example\n  - {name: Elm, source: https://b.example}\n")
	f.Add("sites:\n  - &first {name: ../elm, source: ./public}\n  - {<<: *first, name: oak}\n")
	path := filepath.Join(f.TempDir(), "sites.yaml")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		sites, _ := Read(path)
		taken := map[string]bool{}
		for _, site := range sites {
			name := strings.ToLower(folder.Slug(site.Name))
			if taken[name] || name == "." || !filepath.IsLocal(name) || name != filepath.Base(name) {
				t.Errorf("%q gives the folder %q", text, name)
			}
			taken[name] = true
		}
	})
}
