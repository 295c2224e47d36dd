package page

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzScan(f *testing.F) {
	for _, cases := range []map[string]string{blockCases, textCases} {
		for source := range cases {
			f.Add(source)
		}
	}
	for _, c := range itemCases {
		f.Add(c.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		page := scan(source)
		for _, block := range page.Blocks {
			if block.Line < 1 || block.Column < 1 || block.Syntax != JSONLD && !json.Valid([]byte(block.Text)) {
				t.Errorf("bad block %+v", block)
			}
		}
		for _, passage := range page.Passages {
			text := passage.Text
			if text == "" || !utf8.ValidString(text) || strings.Trim(text, " ") != text || strings.Contains(text, "  ") {
				t.Errorf("bad passage %q", text)
			}
			for _, link := range passage.Links {
				if link.Start >= link.End || !utf8.ValidString(text[link.Start:link.End]) {
					t.Errorf("bad link %+v in %q", link, text)
				}
			}
		}
	})
}

// unfollowed matches what the scan is known to parse otherwise than a DOM.
var unfollowed = lazyRegexp(`(?i)\x00|<(?:svg|math|select|table|template|frameset)`)

func FuzzBlocksAndLinksEqualDOM(f *testing.F) {
	for source := range blockCases {
		if !unfollowed().MatchString(source) {
			f.Add(source + "<a href=a>b</a>")
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		if unfollowed().MatchString(source) {
			t.Skip("a known difference")
		}
		if difference := differenceFromDOM([]byte(source)); strings.HasPrefix(difference, "block") || strings.HasPrefix(difference, "link") {
			t.Error(difference)
		}
	})
}

func FuzzDecodeAttribute(f *testing.F) {
	for _, value := range []string{"a&amp;b", "&copy=1&copy", "&notit;&not", "&#x41g&#66;&#", "&semi;&;&&amp"} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		if strings.ContainsAny(value, "\"\x00") {
			t.Skip("not one attribute value")
		}
		expect(t, value, differenceFromDOM([]byte(`<a href="/?`+value+`">`)), "")
	})
}

// FuzzResolve holds the shortcut for plain references equal to the full parser.
func FuzzResolve(f *testing.F) {
	for _, base := range []string{"", testURL, "https://example.com/a/b/?q#f", "http://EXAMPLE.com:80", "https://example.com//"} {
		for ref := range strings.SplitSeq("|#x|?|?a=b|a|./a|../../a|a/../b|.//a|/a/%2e/b|//other.example|/a?b/./'|a:b|https://a.example?x|"+
			"https://1.2/|http://xn--a.example|HTTP://a.example:80/|https:///a|\\a|é|tel:1|ftp://a.example/", "|") {
			f.Add(base, ref)
		}
	}
	f.Fuzz(func(t *testing.T, base, ref string) {
		got, ok := Resolve(base, ref)
		want, wantOK := parseURL(base, ref)
		if got != want || ok != wantOK {
			t.Errorf("Resolve(%q, %q) = %q, %v; the full parser gives %q, %v", base, ref, got, ok, want, wantOK)
		}
	})
}
