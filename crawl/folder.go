package crawl

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"

	"kgaudit/crawl/fetch"
	"kgaudit/crawl/page"
	"kgaudit/crawl/robots"
	"kgaudit/crawl/sitemap"
	"kgaudit/crawl/snapshot"
)

// placeholderOrigin is the origin of a folder that names none.
const placeholderOrigin = "https://site.invalid"

// A folder is crawled as a site at folderSource, so that it gives the same
// result as over HTTP. Its responses name their file in fileHeader.
const (
	folderHost   = "folder.invalid"
	folderSource = "http://" + folderHost
	fileHeader   = "File"
)

// Folder reads a folder of built HTML as a static host would serve it, and
// leaves the snapshot in the store. It always starts afresh, as files change.
func Folder(ctx context.Context, dir string, store *snapshot.Store, options Options) (*snapshot.Snapshot, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	defer root.Close()
	site := folder{root}
	paths, err := site.pagePaths(".")
	if err != nil {
		return nil, fmt.Errorf("%w: in %s: %w", ErrUnreachable, dir, err)
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%w: %s has no .html file. Build the site, and give the folder that the build writes", ErrEmptyFolder, dir)
	}
	slices.Sort(paths)
	options.Options = fetch.Options{Transport: site, Rate: new(0.0), Concurrency: cmp.Or(options.Concurrency, runtime.GOMAXPROCS(0)+1)}
	c, err := newCrawler(snapshot.Folder, dir, &url.URL{Scheme: "http", Host: folderHost}, store, options)
	if err != nil {
		return nil, err
	}
	if err := store.Reset(); err != nil {
		return nil, err
	}
	return c.crawl(ctx, func() error { return c.startFolder(ctx, paths) })
}

func (c *crawler) startFolder(ctx context.Context, paths []string) error {
	c.scope = newScope(folderSource+"/", placeholderOrigin+"/")
	rules, err := c.readRobots(ctx)
	if err != nil {
		return err
	}
	root := c.options.Origin
	if root == "" {
		root = c.namedRoot(ctx, paths, rules)
	}
	if root == "" {
		c.note("The folder names no public address, so its pages are reported under %s. Pass --origin to set one.", placeholderOrigin)
	} else {
		c.scope = newScope(folderSource+"/", root)
	}
	if !slices.ContainsFunc(paths, func(path string) bool { allowed, _ := c.policy.Allows(path); return allowed }) {
		c.note("The folder's robots.txt forbids every page. They were read all the same, but no crawler will read them if it is published.")
		c.policy = new(robots.Policy)
	}
	// The home page goes first, so that every sample has it.
	if paths[0] == "/" && !c.listed() {
		c.discover(c.scope.root, 0)
	}
	if err := c.seed(ctx, rules); err != nil || c.listed() {
		return err
	}
	for _, path := range paths {
		if url, ok := page.Resolve(c.scope.root, "."+path); ok {
			c.discover(url, 1)
		}
	}
	return nil
}

// namedRoot returns the public address that the folder's canonical links agree
// on, or else the one that its sitemap has, or else "".
func (c *crawler) namedRoot(ctx context.Context, paths []string, rules *robots.File) string {
	votes := map[string]int{}
	const sample = 12
	for i := 0; i < len(paths); i += 1 + len(paths)/sample {
		a, response := c.get(ctx, fetch.Request{URL: folderSource + paths[i], Limit: 256 << 10, Truncate: true})
		if a.Visit.Outcome != snapshot.Read {
			continue
		}
		canonical := page.Scan(folderSource+paths[i], nil, response.Body).Canonical
		// What precedes the page's own path is the root, base path included.
		root, own := strings.CutSuffix(family(canonical), family(paths[i]))
		if paths[i] == "/" {
			root, _ = split(canonical)
		}
		if own && root != "" && root != folderSource {
			votes[root+"/"]++
		}
	}
	if len(votes) > 0 {
		return slices.MaxFunc(slices.Sorted(maps.Keys(votes)), func(a, b string) int { return votes[a] - votes[b] })
	}
	var named []string
	if a, response := c.get(ctx, fetch.Request{URL: folderSource + "/sitemap.xml", Limit: sitemap.MaxSize}); a.Visit.Outcome == snapshot.Read {
		if file, err := sitemap.Parse(response.Body); err == nil {
			named = append(file.Pages, file.Sitemaps...)
		}
	}
	for _, name := range append(named, rules.Sitemaps...) {
		if absolute, ok := page.Resolve("", name); ok {
			origin, _ := split(absolute)
			return origin + "/"
		}
	}
	return ""
}

// folder serves files, and nothing outside its root, as an http.RoundTripper.
type folder struct{ root *os.Root }

func isHTMLFile(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".html" || extension == ".htm"
}

// pagePaths returns the URL path of every page in and below a folder. It skips
// what no site publishes: hidden files, packages, and kgaudit's own reports.
func (f folder) pagePaths(dir string) (paths []string, err error) {
	entries, err := fs.ReadDir(f.root.FS(), dir)
	if dir != "." && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == snapshot.FileName }) {
		return nil, nil
	}
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case strings.HasPrefix(entry.Name(), "."), entry.Name() == "node_modules":
		case entry.IsDir():
			below, err := f.pagePaths(name)
			if err != nil {
				return nil, err
			}
			paths = append(paths, below...)
		case isHTMLFile(name):
			paths = append(paths, withoutIndex((&url.URL{Path: "/" + name}).EscapedPath()))
		}
	}
	return paths, err
}

// RoundTrip answers /a from a, a.html or a/index.html, and /a/ from a/index.html.
func (f folder) RoundTrip(request *http.Request) (*http.Response, error) {
	base := path.Join(".", request.URL.Path)
	names := []string{base, base + ".html", path.Join(base, "index.html"), path.Join(base, "index.htm")}
	if strings.HasSuffix(request.URL.Path, "/") {
		names = []string{names[2], names[3], names[1]}
	}
	for _, name := range names {
		// Opening anything else, such as a pipe, could block for ever.
		info, err := f.root.Stat(name)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		file, err := f.root.Open(name)
		if err != nil {
			return nil, err
		}
		header := http.Header{fileHeader: {name}, "Content-Type": {contentTypeOf(name)}}
		return &http.Response{StatusCode: http.StatusOK, Header: header, Body: file, ContentLength: info.Size()}, nil
	}
	return &http.Response{StatusCode: http.StatusNotFound, Body: http.NoBody}, nil
}

// contentTypeOf gives HTML no charset, which leaves that to the page.
func contentTypeOf(name string) string {
	switch extension := path.Ext(name); {
	case isHTMLFile(name):
		return "text/html"
	case extension == ".txt", extension == ".xml":
		// These are asked for in every audit, and spare it the system's tables.
		return "text/plain"
	default:
		return mime.TypeByExtension(extension)
	}
}
