package graph

import (
	"net/url"
	"strings"

	"kgaudit/crawl/page"
	"kgaudit/crawl/snapshot"
)

// NoPage is the index of no document.
const NoPage int32 = -1

// Pages tells which page of a site an address leads to.
type Pages struct {
	home  string
	exact map[string]int32
	loose map[string]int32
	gone  map[string]bool
}

// NewPages indexes a snapshot. For a source without pages it finds nothing.
func NewPages(snap *snapshot.Snapshot) *Pages {
	if !snap.Kind.HasPages() {
		return &Pages{}
	}
	p := IndexPages(snap.Pages)
	p.home = AddressKey(snap.Origin)
	for _, visit := range snap.Visits {
		if index, ok := p.exact[visit.Target]; ok && visit.Outcome != snapshot.Read {
			p.add(visit.URL, index)
		} else if visit.Outcome == snapshot.Gone {
			p.gone[visit.URL] = true
		}
	}
	return p
}

// IndexPages indexes pages by their own addresses alone.
func IndexPages(pages []*page.Page) *Pages {
	p := &Pages{exact: make(map[string]int32, len(pages)), loose: make(map[string]int32, len(pages)), gone: map[string]bool{}}
	for i, page := range pages {
		p.add(page.URL, int32(i))
	}
	return p
}

func (p *Pages) add(address string, index int32) {
	p.exact[address] = index
	if _, taken := p.loose[AddressKey(address)]; !taken {
		p.loose[AddressKey(address)] = index
	}
}

// Exist reports whether the source is made of pages.
func (p *Pages) Exist() bool { return len(p.exact) > 0 }

// Find returns the index of the page that an address leads to, or NoPage. An
// address with a fragment names a part of a page, and so leads to none.
func (p *Pages) Find(address string) int32 {
	if index, ok := p.exact[address]; ok {
		return index
	}
	if index, ok := p.loose[AddressKey(address)]; ok && isWebAddress(address) {
		return index
	}
	return NoPage
}

// Gone reports whether the address was asked for and does not exist.
func (p *Pages) Gone(address string) bool { return p.gone[address] }

// IsHome reports whether the address is the site's front page.
func (p *Pages) IsHome(address string) bool { return p.home != "" && AddressKey(address) == p.home }

// OnSite reports whether the address is under the site's origin.
func (p *Pages) OnSite(address string) bool {
	rest, found := strings.CutPrefix(AddressKey(address), p.home)
	return p.home != "" && found && (rest == "" || strings.ContainsRune("/?#", rune(rest[0])))
}

// AddressKey is equal for the spellings of a URL that servers commonly take
// for one page: either scheme, with or without www, a final slash or index.html.
func AddressKey(address string) string {
	if _, rest, found := strings.Cut(address, "://"); found {
		address = strings.TrimPrefix(rest, "www.")
	}
	if strings.Contains(address, "%") {
		if decoded, err := url.PathUnescape(address); err == nil {
			address = decoded
		}
	}
	return strings.TrimSuffix(strings.TrimSuffix(address, "/index.html"), "/")
}

func isWebAddress(text string) bool {
	return (strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://")) && !strings.Contains(text, " ")
}

func withoutFragment(address string) string {
	address, _, _ = strings.Cut(address, "#")
	return address
}
