// Package sitegen makes sites of any size, in shapes that strain different
// parts of an audit. A page depends only on its shape, number and the site's size.
package sitegen

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Origin is the public address of every generated site.
const Origin = "https://generated.example"

// Shape is a sort of site.
type Shape string

// The shapes.
const (
	// Shop is dense with markup: product groups with variants, offers and reviews.
	Shop Shape = "shop"
	// Newsroom has articles that nearly all mention one giant hub.
	Newsroom Shape = "newsroom"
	// Chain has lessons, each linked only to the next.
	Chain Shape = "chain"
	// Anonymous is a newsroom without a single @id.
	Anonymous Shape = "anonymous"
	// Namesakes has a different product of the same name on every page.
	Namesakes Shape = "namesakes"
)

// Shapes lists every shape.
var Shapes = []Shape{Shop, Newsroom, Chain, Anonymous, Namesakes}

// Site is a generated site. It serves its pages without storing them.
type Site struct {
	Shape Shape
	Pages int
}

const urlsPerSitemap = 50_000

func (s Site) path(page int) string {
	if page == 0 {
		return "/"
	}
	return fmt.Sprintf("/%s/%d.html", []string{"north", "south", "east", "west"}[page%4], page)
}

// file returns the content at a path, or "".
func (s Site) file(path string) string {
	var out strings.Builder
	name := path[strings.LastIndexByte(path, '/')+1:]
	number, _ := strconv.Atoi(strings.TrimSuffix(strings.TrimSuffix(name, ".html"), ".xml"))
	switch {
	case path == "/robots.txt":
		for first := 0; first < s.Pages; first += urlsPerSitemap {
			fmt.Fprintf(&out, "Sitemap: %s/sitemaps/%d.xml\n", Origin, first)
		}
	case strings.HasPrefix(path, "/sitemaps/"):
		out.WriteString(`<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`)
		for page := number; page < min(s.Pages, number+urlsPerSitemap); page++ {
			fmt.Fprintf(&out, "<url><loc>%s%s</loc></url>\n", Origin, s.path(page))
		}
		out.WriteString("</urlset>")
	case number >= 0 && number < s.Pages && path == s.path(number):
		s.writePage(&out, number)
	}
	return out.String()
}

func (s Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	content := s.file(r.URL.Path)
	if content == "" {
		http.NotFound(w, r)
		return
	}
	_, _ = w.Write([]byte(content))
}

// Write writes the site into a folder.
func (s Site) Write(dir string) error {
	write := func(path string) error {
		name := filepath.Join(dir, path)
		if path == "/" {
			name = filepath.Join(dir, "index.html")
		}
		return errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(s.file(path)), 0o644))
	}
	err := write("/robots.txt")
	for page := 0; page < s.Pages && err == nil; page++ {
		if err = write(s.path(page)); page%urlsPerSitemap == 0 {
			err = errors.Join(err, write(fmt.Sprintf("/sitemaps/%d.xml", page)))
		}
	}
	return err
}

// word returns the nth word of an invented language.
func word(n int) string {
	const consonants, vowels = "bdfgklmnprtvz", "aeiou"
	var letters []byte
	for n += len(consonants) * len(vowels); n > 0; n /= len(consonants) * len(vowels) {
		letters = append(letters, consonants[n%len(consonants)], vowels[n/len(consonants)%len(vowels)])
	}
	return string(letters) + "k"
}

// sentence draws words about as unevenly as a real language does.
func sentence(random *rand.Rand, length int) string {
	words := make([]string, length)
	for i := range words {
		if words[i] = word(random.IntN(1 << (4 + random.IntN(12)))); i%3 == 1 {
			words[i] = []string{"the", "of", "and", "with", "in"}[random.IntN(5)]
		}
	}
	return capitalised(strings.Join(words, " ")) + "."
}

func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// Title is the heading of the nth page.
func Title(n int) string { return capitalised(word(n*7%4001)) + " " + capitalised(word(n)) }
