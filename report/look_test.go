package report

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "kgaudit/crawl/testenv/seeded"
	"kgaudit/templates"
)

const svgLogo = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4" cy="4" r="4"/></svg>`

func TestLookCheck(t *testing.T) {
	for _, look := range []Look{
		{}, {Accent: "#0A7D5C"}, {Accent: " fc0 "}, {Logo: []byte("\x89PNG\r\n\x1a\n")}, {Logo: []byte(svgLogo)},
		{Logo: []byte("\ufeff<?xml version=\"1.0\" encoding=\"iso-8859-1\"?>\r\n<!-- drawn --><!DOCTYPE svg>" + svgLogo)},
	} {
		if err := look.Check(); err != nil {
			t.Errorf("%q: %v", look, err)
		}
	}
	for i, c := range []struct {
		look Look
		want string
	}{
		{Look{Accent: "teal"}, "hex digits"}, {Look{Accent: "#fff;}body{display:none"}, "hex digits"},
		{Look{Logo: []byte{}}, "not a PNG"}, {Look{Logo: []byte("<html>" + svgLogo + "</html>")}, "not a PNG"}, {Look{Logo: make([]byte, maxLogo+1)}, "over 1 MiB"},
		{Look{ECharts: []byte("Not found")}, "not the library"}, {Look{ECharts: make([]byte, maxECharts+1)}, "over 4 MiB"},
	} {
		if err := c.look.Check(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("look %d: got %v, want %q", i, err, c.want)
		}
	}
}

func TestAnyAccentIsLegible(t *testing.T) {
	wantText(t, templates.Style, fmt.Sprintf("--sunk: %s;", lightGround), fmt.Sprintf("--sunk: %s;", darkGround))
	if got := contrast(colour{0x76, 0x76, 0x76}, colour{255, 255, 255}); got < 4.53 || got > 4.55 {
		t.Errorf("#767676 on white has a contrast of 4.54, got %v", got)
	}
	rapid.Check(t, func(t *rapid.T) {
		accent, _ := parseColour(fmt.Sprintf("%06x", rapid.IntRange(0, 0xffffff).Draw(t, "accent")))
		for _, ground := range []colour{lightGround, darkGround} {
			shade, err := parseColour(accent.legibleOn(ground).String())
			if err != nil || contrast(shade, ground) < 4.5 || contrast(accent, ground) > 5 && shade != accent {
				t.Fatalf("%s on %s became %s (%v)", accent, ground, shade, err)
			}
		}
	})
}
