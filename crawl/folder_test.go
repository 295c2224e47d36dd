package crawl_test

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"kgaudit/crawl"
	"kgaudit/crawl/page"
	"kgaudit/crawl/snapshot"
	"kgaudit/crawl/testenv"
)

func TestFolder(t *testing.T) {
	dir := files{
		"index.html": html("Home", "/b", "/gone", "/leak.html", "/%2e%2e/outside.html"), "a/index.html": html("A"),
		"b.html": withCanonical("/b", html("B")), "c d#é.html": html("C"), "private/x.html": html("X"),
		"robots.txt": "User-agent: *\nDisallow: /private/", ".git/y.html": html("Y"),
		"audit/report.html": html("Report"), "audit/" + snapshot.FileName: "",
	}.folder(t)
	outside := files{"outside.html": html("Outside")}.folder(t)
	if err := os.Symlink(filepath.Join(outside, "outside.html"), filepath.Join(dir, "leak.html")); err != nil {
		t.Log("no symbolic links here:", err)
	}
	result := mustGather(t, crawl.Folder, dir, crawl.Options{})
	wantPages(t, result, "/", "/a/", "/b", "/c%20d%23%C3%A9.html")
	wantVisit(t, result, "/gone", snapshot.Gone, "")
	wantVisit(t, result, "/private/x.html", snapshot.Disallowed, "line 2")
	if file := visitOf(result, "/b").File; file != "b.html" || result.Origin != "https://site.invalid" {
		t.Errorf("got file %q under %s", file, result.Origin)
	}
}

func TestFolderFindsItsOrigin(t *testing.T) {
	for want, site := range map[string]files{
		"https://a.test/x/":      {"x/index.html": withCanonical("https://a.test/x/", html("X"))},
		"https://b.test/base/x/": {"x/index.html": withCanonical("https://b.test/base/x/", html("X", "/base/x/", "/other/"))},
		"https://c.test/x/":      {"x/index.html": withCanonical("https://magazine.test/story", html("X")), "sitemap.xml": urlset("https://c.test/x/")},
		"https://d.test/x/":      {"x/index.html": html("X"), "robots.txt": "User-agent: *\nDisallow: /\nSitemap: https://d.test/map.xml"},
	} {
		if result := mustGather(t, crawl.Folder, site.folder(t), crawl.Options{}); len(result.Visits) != 1 || result.Pages[0].URL != want {
			t.Errorf("got %+v, want only %s", result.Visits, want)
		}
	}
}

func TestFolderWithoutPages(t *testing.T) {
	wantFailure(t, crawl.Folder, files{"notes.md": "# Notes"}.folder(t), crawl.Options{}, crawl.ErrEmptyFolder, "Build the site")
}

func TestRealSitesReadTheSameBothWays(t *testing.T) {
	for _, site := range testenv.Sites {
		t.Run(site.Name, func(t *testing.T) {
			dir, options := site.Folder(t), crawl.Options{Origin: site.Origin}
			inFolder := map[string]*page.Page{}
			for _, p := range mustGather(t, crawl.Folder, dir, options).Pages {
				inFolder[p.URL] = p
			}
			inBoth := 0
			for _, p := range mustGather(t, crawl.Site, serve(t, staticHost(dir)).URL, options).Pages {
				if inFolder[p.URL] == nil {
					continue
				}
				if inBoth++; !reflect.DeepEqual(p, inFolder[p.URL]) {
					t.Errorf("%s differs", p.URL)
				}
			}
			// Over HTTP, pages that nothing leads to stay unseen.
			if inBoth < len(inFolder)*3/4 {
				t.Errorf("reached %d of the folder's %d pages over HTTP", inBoth, len(inFolder))
			}
		})
	}
}
