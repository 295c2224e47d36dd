package sitemap_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"slices"
	"strings"
	"testing"

	"kgaudit/crawl/sitemap"
)

const url, escaped = "https://example.com/?a=1&copy=2", "https://example.com/?a=1&amp;copy=2"

// readable maps sitemaps that each list only url to a word of their problem.
var readable = map[string]string{
	`<urlset><url><loc>https://example.com/?a=1&amp;copy=2</loc><image:image><image:loc>/i.png</image:loc></image:image></url></urlset>`: "",
	"\uFEFF<urlset><url><loc>\n <![CDATA[" + url + "]]> </loc></url><url><loc/></url></urlset><!-- cached --":                            "",
	`<s:urlset xmlns:s="x"><s:url><s:loc>` + escaped + `</s:loc></s:url></s:urlset>`:                                                     "",
	`<?xml version="1.0" encoding="ISO-8859-1"?><urlset><url><loc>` + escaped + `</loc></url></urlset>`:                                  "",
	`<rss><channel><link>/</link><image><url>/i.png</url></image><item><link>` + escaped + `</link></item></channel></rss>`:              "",
	`<feed><link href="/"/><entry><link rel="edit" href="/e"/><link href="` + escaped + `"/></entry></feed>`:                             "",
	"<urlset><url>\n<loc>" + url + "</loc></url></urlset>":                                                                               "line 2",
	"\r\n" + url + "\r\n\r\n": "",
	"\n<?xml version=\"1.0\"?><urlset><url><loc>" + escaped + "</loc></url></urlset>": "declaration",
	"<urlset><url><loc>" + escaped + "</loc></url><url><loc>https://example.com/cut":  "ends before",
	"<urlset><url><loc>" + escaped + "</loc></url><":                                  "syntax error",
}

func gzipped(data []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(data)
	w.Close()
	return packed.Bytes()
}

func TestFormats(t *testing.T) {
	for text, problem := range readable {
		for _, data := range [][]byte{[]byte(text), gzipped([]byte(text))} {
			file, err := sitemap.Parse(data)
			if err != nil || !slices.Equal(file.Pages, []string{url}) || !strings.Contains(file.Problem, problem) || problem == "" && file.Problem != "" {
				t.Errorf("%q: got %+v, %v", text, file, err)
			}
		}
	}
}

func TestIndex(t *testing.T) {
	file, err := sitemap.Parse([]byte("<sitemapindex><sitemap><loc>/a.xml</loc><lastmod>2020</lastmod></sitemap></sitemapindex>"))
	if err != nil || len(file.Pages) > 0 || !slices.Equal(file.Sitemaps, []string{"/a.xml"}) || !strings.Contains(file.Problem, "/a.xml") {
		t.Errorf("got %+v, %v", file, err)
	}
}

func TestRefusals(t *testing.T) {
	for _, text := range []string{"", "Not found", "<!doctype html><html><a>" + url, `{"error": 1}`} {
		if _, err := sitemap.Parse([]byte(text)); !errors.Is(err, sitemap.ErrNotSitemap) {
			t.Errorf("%q: got %v", text, err)
		}
	}
	if _, err := sitemap.Parse(bytes.Repeat(gzipped(make([]byte, 1<<20)), 1000)); !errors.Is(err, sitemap.ErrTooLarge) {
		t.Errorf("a gigabyte gave %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for text := range readable {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := sitemap.Parse(data)
		if err != nil {
			return
		}
		for _, entry := range append(file.Pages, file.Sitemaps...) {
			if entry == "" || entry != strings.TrimSpace(entry) {
				t.Errorf("got the entry %q", entry)
			}
		}
	})
}
