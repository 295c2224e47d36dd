// Package content works out what each page says to a reader: its subject, its
// own prose, the pages that it refers to and the questions that it answers.
// It never looks at a page's markup, so what it finds survives any change there.
package content

import (
	"hash/maphash"
	"slices"
	"strings"

	"kgaudit/crawl/page"
	"kgaudit/crawl/parallel"
	"kgaudit/jsonld/graph"
)

// Page is the readable content of one page.
type Page struct {
	*page.Page
	// Subject is the page's heading or title, without the site's name.
	Subject string
	// Distinct is set when no other page has the same subject.
	Distinct bool
	// Summary is the page's own meta description, else its first paragraph.
	Summary string
	// Section is the shape of the page's URL, such as /products/*.
	Section string
	// IsContent is false for listings, utility pages and pages with next to no text.
	IsContent bool
	IsHome    bool
	// References are the other pages that the prose links to or names.
	References []Reference
	Questions  []Answered
	// IsFAQ is set when Questions is a list of questions and answers, as opposed
	// to an article with some headings that end in a question mark.
	IsFAQ bool

	// repeats holds, for each passage, the number of pages that have it.
	repeats []uint16
	// ownLimit is the most pages that a passage may be on and still be this one's.
	ownLimit uint16
	// isDigest is set when most of the text is that of several shorter pages.
	isDigest bool
}

// Site is the content of all pages, in the order of the snapshot's.
type Site struct {
	Pages []Page
	// Index finds a page by any of its addresses.
	Index *graph.Pages

	// descriptions counts the pages that have each meta description.
	descriptions map[string]int
}

// IsBoilerplate reports whether a text is the description of a whole template.
func (s *Site) IsBoilerplate(text string) bool { return s.descriptions[text] > maxDescriptionRepeats }

// Read works out the content of a site's pages.
func Read(pages []*page.Page, index *graph.Pages) *Site {
	s := &Site{Pages: make([]Page, len(pages)), Index: index}
	for i, p := range pages {
		s.Pages[i] = Page{Page: p, IsHome: index.IsHome(p.URL)}
	}
	s.countRepeats()
	s.nameSections()
	s.nameSubjects()
	s.descriptions = map[string]int{}
	subjects := make(map[string]bool, len(pages))
	for _, p := range s.Pages {
		s.descriptions[p.Meta.Get("description")]++
		subjects[p.Subject] = true
	}
	parallel.For(len(pages), func(i int) {
		p := &s.Pages[i]
		p.summarise(!s.IsBoilerplate(p.Meta.Get("description")))
		p.IsContent = p.Subject != "" && !p.isUtility() && !p.isListing() && !p.isTeasers(subjects) && p.hasText()
		p.findQuestions()
	})
	s.keepSomeContent()
	s.findReferences()
	return s
}

// A description may be shared with a twin page, but not with a whole template.
const maxDescriptionRepeats = 2

// countRepeats finds the text that a template puts on many pages, and the text
// that one page quotes from others.
func (s *Site) countRepeats() {
	type tally struct {
		pages       uint16
		first, last int32
	}
	const minQuotation, minQuoted = 60, 3
	seed := maphash.MakeSeed()
	tallies := map[uint64]tally{}
	for i, p := range s.Pages {
		for _, passage := range p.Passages {
			key := maphash.String(seed, passage.Text)
			if t := tallies[key]; (t.pages == 0 || t.last != int32(i)) && t.pages < 1<<15 {
				if t.pages == 0 {
					t.first = int32(i)
				}
				tallies[key] = tally{t.pages + 1, t.first, int32(i)}
			}
		}
	}
	// Listings quote a page's opening a few times over; templates repeat far more.
	limit := uint16(min(max(3, len(s.Pages)/50), 20, max(1, len(s.Pages)-1)))
	parallel.For(len(s.Pages), func(i int) {
		p := &s.Pages[i]
		p.ownLimit, p.repeats = limit, make([]uint16, len(p.Passages))
		var quoted []int32
		borrowed, all := 0, 0
		for j, passage := range p.Passages {
			t := tallies[maphash.String(seed, passage.Text)]
			if p.repeats[j] = t.pages; len(passage.Text) < minQuotation || t.pages > limit {
				continue
			}
			all += len(passage.Text)
			for _, other := range []int32{t.first, t.last} {
				if 4*len(s.Pages[other].Passages) < 3*len(p.Passages) {
					if borrowed += len(passage.Text); len(quoted) < minQuoted && !slices.Contains(quoted, other) {
						quoted = append(quoted, other)
					}
					break
				}
			}
		}
		p.isDigest = len(quoted) == minQuoted && 3*borrowed > 2*all
	})
}

// Own yields the passages that are the page's own rather than its template's.
func (p *Page) Own(yield func(int, *page.Passage) bool) {
	for i := range p.Passages {
		if p.repeats[i] <= p.ownLimit && !yield(i, &p.Passages[i]) {
			return
		}
	}
}

// OwnText is the page's summary and own passages as one text.
func (p *Page) OwnText() string {
	var text strings.Builder
	text.WriteString(p.Summary)
	for _, passage := range p.Own {
		text.WriteByte('\n')
		text.WriteString(passage.Text)
	}
	return text.String()
}

// keepSomeContent lets a site made only of short pages still be asked about.
func (s *Site) keepSomeContent() {
	for _, p := range s.Pages {
		if p.IsContent && p.Distinct {
			return
		}
	}
	for i := range s.Pages {
		s.Pages[i].IsContent = s.Pages[i].Subject != ""
	}
}

// FromGraph gives a graph without pages the content of one page for each named
// entity, with its descriptions, bodies and answers for prose. A page's URL is
// then its entity's IRI.
func FromGraph(g *graph.Graph) *Site {
	var pages []*page.Page
	for i := range g.Entities {
		entity := &g.Entities[i]
		if entity.Name == "" {
			continue
		}
		p := &page.Page{URL: entity.IRI, Passages: []page.Passage{{Role: page.Heading1, Text: entity.Name}}}
		for fact := range entity.Prose() {
			p.Passages = append(p.Passages, page.Passage{Role: page.Paragraph, Text: fact.Text})
		}
		pages = append(pages, p)
	}
	s := &Site{Pages: make([]Page, len(pages)), Index: graph.IndexPages(pages)}
	for i, p := range pages {
		s.Pages[i] = Page{Page: p}
	}
	s.countRepeats()
	s.nameSubjects()
	for i := range s.Pages {
		p := &s.Pages[i]
		p.IsContent = p.Subject != ""
		p.summarise(false)
		if len(p.Passages) > 1 && p.Summary == "" {
			p.Summary = Clip(p.Passages[1].Text, summaryLength)
		}
		p.findQuestions()
	}
	s.findReferences()
	return s
}
