// Package sitemap reads the URLs of a sitemap: XML, an index, an RSS or Atom
// feed or plain text, gzipped or not, tidy or not.
package sitemap

import (
	"bytes"
	"compress/gzip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
)

// The limits of one file, from the sitemap protocol. The size is uncompressed.
const (
	MaxSize    = 50 << 20
	maxEntries = 50_000
)

var (
	// ErrNotSitemap is returned for other content, such as a page of HTML.
	ErrNotSitemap = errors.New("it is not a sitemap")
	// ErrTooLarge is returned for a file that unpacks to over MaxSize.
	ErrTooLarge = fmt.Errorf("it is over the limit of %d MB for a sitemap", MaxSize>>20)
)

// File is the content of a sitemap. Its URLs are as written.
type File struct {
	Pages []string
	// Sitemaps holds the children of an index.
	Sitemaps []string
	// Problem names a fault in spite of which the file was read.
	Problem string
}

// Parse reads a sitemap. It judges the format by the content alone.
func Parse(data []byte) (*File, error) {
	data, err := unpack(data)
	if err != nil {
		return nil, err
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	content := bytes.TrimSpace(data)
	file := new(File)
	if bytes.HasPrefix(content, []byte("<")) {
		if bytes.HasPrefix(content, []byte("<?xml ")) && data[0] != '<' {
			file.Problem = "white space comes before its XML declaration, so strict readers reject it"
		}
		err = file.readLeniently(content)
	} else {
		err = file.readText(string(content))
	}
	if err != nil {
		return nil, err
	}
	for _, entries := range [][]string{file.Pages, file.Sitemaps} {
		if i := slices.IndexFunc(entries, isRelative); i >= 0 && file.Problem == "" {
			file.Problem = fmt.Sprintf("it lists %.80q, and search engines accept only full addresses", entries[i])
		}
	}
	if entries := len(file.Pages) + len(file.Sitemaps); entries > maxEntries {
		file.Problem = fmt.Sprintf("it has %d entries, and search engines accept %d", entries, maxEntries)
	}
	return file, nil
}

func isRelative(url string) bool { return !strings.Contains(url, "://") }

func unpack(data []byte) ([]byte, error) {
	if bytes.HasPrefix(data, []byte{0x1f, 0x8b}) {
		stream, err := gzip.NewReader(bytes.NewReader(data))
		if err == nil {
			data, err = io.ReadAll(io.LimitReader(stream, MaxSize+1))
		}
		if err != nil {
			return nil, fmt.Errorf("it cannot be unpacked: %w", err)
		}
	}
	if len(data) > MaxSize {
		return nil, ErrTooLarge
	}
	return data, nil
}

func (f *File) readText(text string) error {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "http://") || strings.HasPrefix(line, "https://") {
			f.Pages = append(f.Pages, line)
		}
	}
	if len(f.Pages) == 0 {
		return ErrNotSitemap
	}
	return nil
}

// readLeniently reads a faulty document a second time, as far as it makes sense.
// A bare & in a URL is the commonest fault of a sitemap.
func (f *File) readLeniently(data []byte) error {
	fault := f.readXML(data, true)
	if fault == nil || errors.Is(fault, ErrNotSitemap) {
		return fault
	}
	f.Pages, f.Sitemaps = nil, nil
	switch err := f.readXML(data, false); {
	case err == nil:
		f.Problem = "strict readers reject it for an " + fault.Error()
	case errors.Is(err, ErrNotSitemap):
		return ErrNotSitemap
	case errors.Is(err, io.EOF):
		f.Problem = "it ends before its XML closes"
	default:
		f.Problem = "it was read only up to an " + err.Error()
	}
	return nil
}

// readXML keeps what it has read when the document breaks off.
func (f *File) readXML(data []byte, strict bool) error {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.Strict = strict
	decoder.CharsetReader = charset.NewReaderLabel
	var root xml.Name
	// entry is the open url, sitemap, item or entry element.
	var entry string
	var text []byte
	for {
		token, err := decoder.RawToken()
		if err != nil && root.Local == "" && !strict {
			return ErrNotSitemap
		} else if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if root.Local == "" {
				if root = token.Name; !isRoot(root.Local) {
					return ErrNotSitemap
				}
			}
			text = text[:0]
			switch name := ownName(token.Name, root); {
			case name == "url" && root.Local == "urlset", name == "sitemap", name == "item", name == "entry":
				entry = name
			case name == "link" && entry == "entry":
				add(&f.Pages, alternate(token))
			}
		case xml.CharData:
			text = append(text, token...)
		case xml.EndElement:
			switch name := ownName(token.Name, root); {
			case name == entry:
				entry = ""
			case name == "loc" && entry == "sitemap":
				add(&f.Sitemaps, string(text))
			case name == "loc" && entry == "url", name == "link" && entry == "item":
				add(&f.Pages, string(text))
			case name == root.Local:
				return nil
			}
		}
	}
}

func isRoot(name string) bool {
	return name == "urlset" || name == "sitemapindex" || name == "rss" || name == "feed"
}

// ownName returns an element's name, or "-" for an extension such as image:loc.
func ownName(name, root xml.Name) string {
	if name.Space != root.Space {
		return "-"
	}
	return name.Local
}

// alternate returns the page that an Atom link stands for, if it does.
func alternate(link xml.StartElement) (href string) {
	for _, attribute := range link.Attr {
		switch {
		case attribute.Name.Local == "href":
			href = attribute.Value
		case attribute.Name.Local == "rel" && attribute.Value != "alternate":
			return ""
		}
	}
	return href
}

func add(list *[]string, url string) {
	if url = strings.TrimSpace(url); url != "" {
		*list = append(*list, url)
	}
}
