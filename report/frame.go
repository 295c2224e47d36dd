package report

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"sync"

	"kgaudit/templates"
)

// ECharts is fetched only when the reader asks, and only this very file is let in.
const (
	echartsURL       = "https://cdn.jsdelivr.net/npm/echarts@6.1.0/dist/echarts.min.js"
	echartsIntegrity = "sha384-C2iskrW/uPW46KzOjrvJIQo4YkV8lkD+QS0CrDN18IIPIpT/g2USu8bTP3nvmIAD"
)

// frame is what surrounds the body of any HTML report.
type frame struct {
	Look
	// Kind says what sort of report it is, Title of what, and Byline when and from where.
	Kind, Title, Byline string
	// Sections fill the menu.
	Sections []section
	Version  string
}

// section is a part of a report, named by the id of its element.
type section struct{ ID, Title string }

// layout is the frame with one folder of templates, which must define "body".
type layout func() (*template.Template, error)

func newLayout(folder string) layout {
	return sync.OnceValues(func() (*template.Template, error) {
		return template.New("frame.html").Funcs(templateFuncs()).ParseFS(templates.HTML, "frame.html", folder+"/*.html")
	})
}

func templateFuncs() template.FuncMap {
	return template.FuncMap{
		"number": number, "plural": plural, "signed": signed, "percent": percent, "clip": clip,
		"share": share, "tally": tally, "interval": interval, "gauge": newGauge, "link": pageLink,
	}
}

// framed is the data of frame.html.
type framed[Body any] struct {
	frame
	Body    Body
	Policy  string
	Style   template.CSS
	Script  template.JS
	LogoURL template.URL
	// EChartsCopy is in base 64, in which nothing can end its element. Without
	// one, EChartsURL and EChartsIntegrity say where to get the library.
	EChartsCopy                  template.HTML
	EChartsURL, EChartsIntegrity string
}

// writePage writes a self-contained page. Its content policy admits no style or
// script but the page's own, so templates cannot use style attributes.
func writePage[Body any](w io.Writer, l layout, f frame, body Body) error {
	parsed, err := l()
	if err != nil {
		return err
	}
	accent, err := f.style()
	if err != nil {
		return err
	}
	page := framed[Body]{frame: f, Body: body, Style: template.CSS(accent + templates.Style), Script: template.JS(templates.Script), LogoURL: f.logoURL()}
	library := echartsURL
	if len(f.ECharts) > 0 {
		library, page.EChartsCopy = policyHash(string(f.ECharts)), template.HTML(base64.StdEncoding.EncodeToString(f.ECharts))
	} else {
		page.EChartsURL, page.EChartsIntegrity = echartsURL, echartsIntegrity
	}
	page.Policy = fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src %s; script-src %s %s",
		policyHash(string(page.Style)), policyHash(templates.Script), library)
	return parsed.Execute(w, page)
}

func policyHash(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
