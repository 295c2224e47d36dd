// Package demo serves a small invented tea shop, with the faults that real
// sites have and some good markup beside them.
package demo

import (
	"bytes"
	_ "embed"
	"fmt"
	"net"
	"net/http"
	"strings"
	"text/template"
	"time"

	"go.yaml.in/yaml/v3"
)

// Origin is the shop's public address, under a name reserved for examples.
const Origin = "https://harrowlane.example"

var (
	//go:embed pages.yaml
	pagesYAML []byte
	//go:embed layout.html
	layout string
)

// A page fills one of the layout's templates. Its text is HTML, and trusted.
type page struct {
	Path, Template, Title, Summary, Body string
	Price, Date, Byline                  string
	// Fault names what this page does differently from its template.
	Fault string
}

const robots = `User-agent: GPTBot
User-agent: OAI-SearchBot
Disallow: /

User-agent: *
Disallow: /basket

Sitemap: ` + Origin + `/sitemap.xml
`

// Files returns the content of each path of the site.
func Files() (map[string][]byte, error) {
	var pages []page
	if err := yaml.Unmarshal(pagesYAML, &pages); err != nil {
		return nil, err
	}
	templates, err := template.New("layout").Funcs(template.FuncMap{
		"origin": func() string { return Origin },
		"pages":  func() []page { return pages },
	}).Parse(layout)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{"/robots.txt": []byte(robots)}
	var sitemap strings.Builder
	for _, p := range pages {
		var html bytes.Buffer
		if err := templates.Execute(&html, p); err != nil {
			return nil, err
		}
		files[p.Path] = html.Bytes()
		fmt.Fprintf(&sitemap, "<url><loc>%s%s</loc></url>\n", Origin, p.Path)
	}
	files["/sitemap.xml"] = []byte(`<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">` + "\n" + sitemap.String() + "</urlset>\n")
	return files, nil
}

// Serve hosts the site on a free loopback port until stop is called.
func Serve() (address string, stop func(), err error) {
	files, err := Files()
	if err != nil {
		return "", nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if content, found := files[r.URL.Path]; found {
			http.ServeContent(w, r, r.URL.Path, time.Time{}, bytes.NewReader(content))
		} else {
			http.NotFound(w, r)
		}
	})}
	go func() { _ = server.Serve(listener) }()
	return "http://" + listener.Addr().String(), func() { _ = server.Close() }, nil
}
