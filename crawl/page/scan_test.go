package page

import (
	"bytes"
	"fmt"
	"net/http"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"kgaudit/crawl/testenv"
)

func scan(source string) *Page { return Scan(testURL, nil, []byte(source)) }

func scanCase(t *testing.T, name, file string) *Page {
	t.Helper()
	return Scan(testenv.CaseOrigin+"/"+file, nil, readFile(t, filepath.Join(testenv.Case(name), file)))
}

func expect[T any](t *testing.T, about string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%.300s\n got %.600v\nwant %.600v", about, got, want)
	}
}

func blockTexts(page *Page) string {
	var texts []string
	for _, block := range page.Blocks {
		texts = append(texts, block.Text)
	}
	return strings.Join(texts, "|")
}

func TestAwkwardSites(t *testing.T) {
	lamps := scanCase(t, "type-attribute-spelling", "index.html")
	expect(t, "every spelling of the type", len(lamps.Blocks), 5)

	shop := scanCase(t, "base-href", "index.html")
	expect(t, "base", shop.Base, "https://example.com/store/")
	expect(t, "links under a base", shop.Links, []string{"https://example.com/store/anchor.html"})

	canoes := scanCase(t, "js-injected", "index.html")
	expect(t, "raw blocks", len(canoes.Blocks), 1)
	expect(t, "hint of scripts", []bool{canoes.ScriptsAddMarkup, lamps.ScriptsAddMarkup}, []bool{true, false})

	expect(t, "wrapped blocks", len(scanCase(t, "comment-cdata-wrapper", "index.html").Blocks), 3)
	expect(t, "empty and broken blocks", len(scanCase(t, "broken-block-beside-good", "index.html").Blocks), 5)

	for _, c := range []struct{ name, file, text string }{
		{"legacy-charset", "index.html", "Crêperie du Marché"},
		{"legacy-charset", "index.html", "€€"},
		{"legacy-charset", "index.html", "L’été à table"},
		{"legacy-charset", "ru.html", "Блины с мёдом"},
		{"html-entities", "index.html", "Salt &amp; Smoke"},
	} {
		if blocks := blockTexts(scanCase(t, c.name, c.file)); !strings.Contains(blocks, c.text) {
			t.Errorf("%s: no %q in %s", c.name, c.text, blocks)
		}
	}
}

const script = `<script type="application/ld+json">`

var blockCases = map[string]string{
	script + `1</SCRIPT >` + script + `2`:                                "1|2",
	script + `"</scripts>"</script>`:                                     `"</scripts>"`,
	script + `<!--<script></script>--></script>`:                         "<!--<script></script>-->",
	script + `<!--<script>--></script>x`:                                 "<!--<script>-->",
	script + `<!--1</script>`:                                            "<!--1",
	`<!-- ` + script + `1</script> -->`:                                  "",
	`<!-->` + script + `1</script>`:                                      "1",
	`<!-- a --!>` + script + `1</script>`:                                "1",
	`<![CDATA[ >` + script + `1</script>`:                                "1",
	`<svg/>` + script + `1</script>`:                                     "1",
	`<xml>` + script + `1</script>`:                                      "1",
	`<svg><text>5"</text></svg>` + script + `1</script>`:                 "1",
	`<noscript>` + script + `1</script></noscript>`:                      "",
	`<textarea>` + script + `1</script></textarea>`:                      "",
	`<template><p>` + script + `1</script></template>` + script + `2`:    "2",
	`<nav hidden>` + script + `1</script>`:                               "1",
	`<script async/type="application/ld+json">1</script>`:                "1",
	`<script/type="application/ld+json">1</script>`:                      "1",
	`<script type="text/plain" type="application/ld+json">1</script>`:    "",
	`<script data-x=">" type='application/ld&#43;json'>&amp;</script>`:   "&amp;",
	`<script>document.write('` + script + `1<\/script>')</script><p>end`: "",
}

func TestBlocks(t *testing.T) {
	for source, want := range blockCases {
		expect(t, source, blockTexts(scan(source)), want)
		expect(t, source, differenceFromDOM([]byte(source)), "")
	}
}

func TestBlocksKnowTheirPlace(t *testing.T) {
	page := scan("<p itemscope itemtype=http://schema.org/Thing>\r\né" + script + "1</script>" + script + "\n2</script>\n  <b typeof=schema:Thing>")
	var places []string
	for _, block := range page.Blocks {
		places = append(places, fmt.Sprint(block.Syntax, " ", block.Line, ":", block.Column))
	}
	expect(t, "places", places, []string{"json-ld 2:37", "json-ld 2:82", "microdata 1:1", "rdfa 4:3"})
}

func TestLinks(t *testing.T) {
	for source, want := range map[string]string{
		`<a href=a#x><a href="a#y"><nav><area href=/b>`:           "/shop/a /b",
		`<a href=a></a><base href=/x/><base href=/y/>`:            "/x/a",
		`<a href="?a=1&amp;b=2&region=3&copy=4&lt;&#x41;">`:       "/shop/page.html?a=1&b=2&region=3&copy=4%3CA",
		"<a href=' /a\n/é b '>":                                   "/a/%C3%A9%20b",
		`<a href="mailto:a@b.c"><a href="JavaScript:f()"><a id>`:  "",
		`<svg><a href=/icon></a></svg><template><a href=/unused>`: "/icon",
	} {
		expect(t, source, strings.ReplaceAll(strings.Join(scan(source).Links, " "), testenv.CaseOrigin, ""), want)
	}
}

func TestDirectives(t *testing.T) {
	header := http.Header{"X-Robots-Tag": {"gptbot: noindex"}, "Link": {`</a,b>; rel=preload; title="x, canonical", </c>; rel="Canonical"`}}
	page := Scan(testURL+"#top", header, []byte(`<html lang=fr-CA><svg><title>Icon</title></svg><title> A &amp;
		B </title><title>Later</title><meta name=Description content="One &amp; two"><meta name=description content=Later>
		<meta property="OG:title" content=T><meta name=viewport content=w>
		<meta name=ROBOTS content=nofollow><meta name=googlebot content=nosnippet>
		<meta http-equiv=Refresh content="0; URL='next'"><script async src="https://cloud.wordlift.io/app/bootstrap.js"></script>`))
	expect(t, "page", *page, Page{
		URL: testURL, Base: testURL, Language: "fr-CA", Title: "A & B", IsShell: true, LoadsWordLift: true,
		Canonical: "https://example.com/c", Refresh: "https://example.com/shop/next",
		Meta:   Meta{{"description", "One & two"}, {"og:title", "T"}},
		Robots: []string{"nofollow", "googlebot:nosnippet", "gptbot: noindex"},
	})
	expect(t, "a slow refresh", scan(`<meta http-equiv=refresh content="05;url=/x">`).Refresh, "")
	for element, adds := range map[string]bool{"script": false, "$L5": true} {
		copied := `<script>self.__next_f.push([1,"5:[\"$\",\"` + element + `\",null,{\"type\":\"application/ld+json\"}]"])</script>`
		expect(t, "Next.js's "+element, scan(copied).ScriptsAddMarkup, adds)
	}
	expect(t, "a script that reads blocks", scan(`<script>$('script[type="application/ld+json"]')</script>`).ScriptsAddMarkup, false)
}

func TestCanonicalCountsOnlyInTheHead(t *testing.T) {
	const link = `<link rel=canonical href=/c>`
	for source, counts := range map[string]bool{
		`<title>T</title><noscript><img></noscript>` + link: true,
		`<head></head>` + link:                              true,
		`<head><img>` + link:                                false,
		`<head>stray` + link:                                false,
		`<body>` + link:                                     false,
		`<link rel=canonical hreflang=fr href=/c>`:          false,
	} {
		expect(t, source, scan(source).Canonical == "https://example.com/c", counts)
	}
}

func TestCharsets(t *testing.T) {
	shiftJIS, _ := japanese.ShiftJIS.NewEncoder().String("<title>表示</title><meta charset=shift_jis>")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("<title>é</title>")
	for _, c := range []struct{ contentType, body, title string }{
		{"", "<title>é</title>", "é"},
		{"text/html", "<title>\xe9</title>", "\uFFFD"},
		{"text/html; charset=ISO-8859-1", "<meta charset=utf-8><title>\x80</title>", "€"},
		{"text/html; charset=utf-8", "<meta charset=latin1><title>é</title>", "é"},
		{"text/html; charset=nonsense", "<meta charset=latin1><title>\xe9</title>", "é"},
		{"text/html; charset=latin1", "\uFEFF<title>é</title>", "é"},
		{"", "<meta charset=utf-16><title>é</title>", "é"},
		{"", "<title>é</title>" + strings.Repeat("<p>text", 200) + "<meta charset=latin1>", "é"},
		{"", shiftJIS, "表示"},
		{"", utf16, "é"},
	} {
		expect(t, c.contentType+c.body, Scan(testURL, http.Header{"Content-Type": {c.contentType}}, []byte(c.body)).Title, c.title)
	}
}

func TestPageKeepsNothingOfTheBodyOrTheNextScan(t *testing.T) {
	const source = `<html lang=en><title>T</title><meta name=author content=A>` + script + `{}</script><p>Text <a href=/x>link</a>`
	buffer := []byte(source + "!")
	page := Scan(testURL, nil, buffer[:len(source)])
	expect(t, "the byte after the body", buffer[len(source)], '!')
	before := fmt.Sprint(*page)
	copy(buffer, bytes.Repeat([]byte("x"), len(buffer)))
	scan(strings.ToUpper(source))
	expect(t, "page", fmt.Sprint(*page), before)
}

func TestLimitsCostOnlyWhatPassedThem(t *testing.T) {
	const item = `<div itemscope itemtype="https://schema.org/Thing" itemref=big>`
	for reason, source := range map[string]string{
		"parser refused":   item + strings.Repeat("<div>", 2000),
		"they expand":      `<p id=big itemprop=name>` + strings.Repeat("word ", 20000) + "</p>" + strings.Repeat(item+"</div>", 200),
		"addresses add up": `<base href="/` + strings.Repeat("a", 1<<20) + `/">` + strings.Repeat("<a href=x>", 100),
	} {
		page := scan(source + script + "{}</script><h1>End</h1>")
		if !strings.Contains(page.Unread, reason) {
			t.Errorf("Unread is %q, want %q", page.Unread, reason)
		}
		expect(t, reason, blockTexts(page), "{}")
		expect(t, reason, page.Passages[len(page.Passages)-1].Text, "End")
	}
}

// BenchmarkHostile shows whether time grows in step with size.
func BenchmarkHostile(b *testing.B) {
	for name, unit := range map[string]string{
		"nesting": "<div><span></x></li>", "script-comments": "<script><!--</script>", "comment": "<!-- >", "menus": "<ul class=menu>a</ul>",
		"items": "<p itemscope itemtype=a:b itemprop=c id=d itemref=d>e", "rdfa": "<p typeof=schema:A property=schema:b>c",
	} {
		for _, size := range []int{1 << 18, 10 << 18} {
			body := []byte(strings.Repeat(unit, size/len(unit)))
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					Scan(testURL, nil, body)
				}
			})
		}
	}
}
