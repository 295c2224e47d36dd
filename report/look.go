package report

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"encoding/xml"
	"errors"
	"fmt"
	"html/template"
	"math"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
)

// Look is how a report is dressed for a client.
type Look struct {
	Client string
	// Logo is the content of a PNG, JPEG, WebP, GIF or SVG file.
	Logo []byte
	// Accent is a colour such as #0a7d5c.
	Accent string
	// ECharts is a local copy of the chart library, to inline.
	ECharts []byte
}

const (
	maxLogo       = 1 << 20
	maxECharts    = 4 << 20
	defaultAccent = "#3451d1"
)

// Check reports what is wrong with the look, before any work is done.
func (l Look) Check() error {
	if _, err := parseColour(cmp.Or(l.Accent, defaultAccent)); err != nil {
		return err
	}
	switch {
	case len(l.Logo) > maxLogo:
		return errors.New("the logo is over 1 MiB: use a smaller picture, as the report shows it 48 pixels high")
	case l.Logo != nil && imageType(l.Logo) == "":
		return errors.New("the logo is not a PNG, JPEG, WebP, GIF or SVG picture")
	case len(l.ECharts) > maxECharts:
		return errors.New("the ECharts file is over 4 MiB: use dist/echarts.min.js")
	case l.ECharts != nil && !bytes.Contains(l.ECharts, []byte("setOption")):
		return errors.New("the ECharts file is not the library: use dist/echarts.min.js from the echarts package")
	}
	return nil
}

// imageType returns a picture's media type, or nothing if a browser would not show it.
func imageType(picture []byte) string {
	if sniffed := http.DetectContentType(picture); slices.Contains([]string{"image/png", "image/jpeg", "image/webp", "image/gif"}, sniffed) {
		return sniffed
	}
	decoder := xml.NewDecoder(bytes.NewReader(picture))
	// Drawing programs declare entities of their own, which strict mode refuses.
	decoder.Strict, decoder.CharsetReader = false, charset.NewReaderLabel
	var root struct {
		XMLName xml.Name `xml:"svg"`
	}
	if decoder.Decode(&root) != nil || root.XMLName.Space == "" {
		return ""
	}
	return "image/svg+xml"
}

// logoURL is for an img element, in which an SVG's scripts and links do nothing.
func (l Look) logoURL() template.URL {
	if len(l.Logo) == 0 {
		return ""
	}
	return template.URL("data:" + imageType(l.Logo) + ";base64," + base64.StdEncoding.EncodeToString(l.Logo))
}

// colour is red, green and blue, each from 0 to 255.
type colour [3]float64

// Of the backgrounds in report.css that carry accent text, these give it the least contrast.
var (
	lightGround = colour{0xee, 0xf0, 0xf4}
	darkGround  = colour{0x26, 0x2b, 0x35}
)

func parseColour(text string) (colour, error) {
	digits := strings.TrimPrefix(strings.TrimSpace(text), "#")
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	rgb, err := hex.DecodeString(digits)
	if err != nil || len(rgb) != 3 {
		return colour{}, fmt.Errorf("the accent %q is not a colour: give three or six hex digits, such as #0a7d5c", text)
	}
	return colour{float64(rgb[0]), float64(rgb[1]), float64(rgb[2])}, nil
}

func (c colour) String() string {
	return fmt.Sprintf("#%02x%02x%02x", int(c[0]), int(c[1]), int(c[2]))
}

// luminance and contrast are as WCAG 2 defines them.
func (c colour) luminance() (sum float64) {
	for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
		if v := c[i] / 255; v <= 0.04045 {
			sum += weight * v / 12.92
		} else {
			sum += weight * math.Pow((v+0.055)/1.055, 2.4)
		}
	}
	return sum
}

func contrast(a, b colour) float64 {
	x, y := a.luminance()+0.05, b.luminance()+0.05
	return max(x, y) / min(x, y)
}

// legibleOn moves a colour towards black or white until it reads as text on the ground.
func (c colour) legibleOn(ground colour) colour {
	const leastContrast = 4.6
	limit := 255.0
	if ground.luminance() > 0.5 {
		limit = 0
	}
	shade := c
	for share := 0.02; contrast(shade, ground) < leastContrast; share += 0.02 {
		for i := range shade {
			shade[i] = math.Round(c[i] + share*(limit-c[i]))
		}
	}
	return shade
}

// style gives the accent as it is for decoration, and a legible shade of it for each theme.
func (l Look) style() (string, error) {
	accent, err := parseColour(cmp.Or(l.Accent, defaultAccent))
	return fmt.Sprintf(":root{--brand:%s;--accent-on-light:%s;--accent-on-dark:%s}\n",
		accent, accent.legibleOn(lightGround), accent.legibleOn(darkGround)), err
}
