package snapshot

import (
	"slices"
	"strings"
	"time"

	"kgaudit/crawl/page"
)

// Each type's field numbers stand twice: in its encoder and, directly below,
// in its decoder. They are part of the file format.

func (e *encoder) page(p *page.Page) {
	e.text(1, p.URL)
	e.text(2, p.Base)
	e.text(3, p.Canonical)
	e.text(4, p.Refresh)
	e.text(5, p.Language)
	e.text(6, p.Title)
	for _, tag := range p.Meta {
		e.item(7, tag.Name)
		e.item(8, tag.Content)
	}
	e.items(9, p.Robots)
	for _, block := range p.Blocks {
		e.group(10, func() { e.block(block) })
	}
	e.int(11, len(p.Passages))
	for _, passage := range p.Passages {
		e.group(12, func() { e.passage(passage) })
	}
	e.flag(13, p.ScriptsAddMarkup)
	e.flag(14, p.LoadsWordLift)
	e.text(15, p.Unread)
	e.flag(16, p.IsShell)
}

func (d *decoder) page(data string) *page.Page {
	p := new(page.Page)
	var metaName string
	for id, v := range d.fields(data) {
		switch id {
		case 1:
			p.URL = v.text
		case 2:
			p.Base = v.text
		case 3:
			p.Canonical = v.text
		case 4:
			p.Refresh = v.text
		case 5:
			p.Language = v.text
		case 6:
			p.Title = v.text
		case 7:
			metaName = v.text
		case 8:
			p.Meta = append(p.Meta, page.Tag{Name: metaName, Content: v.text})
		case 9:
			p.Robots = append(p.Robots, v.text)
		case 10:
			p.Blocks = append(p.Blocks, d.block(v.text))
		case 11:
			p.Passages = slices.Grow(p.Passages, int(min(v.number, uint64(len(data)))))
		case 12:
			p.Passages = append(p.Passages, d.passage(v.text))
		case 13:
			p.ScriptsAddMarkup = v.flag()
		case 14:
			p.LoadsWordLift = v.flag()
		case 15:
			p.Unread = v.text
		case 16:
			p.IsShell = v.flag()
		}
	}
	return p
}

func (e *encoder) block(b page.Block) {
	e.text(1, string(b.Syntax))
	e.text(2, b.Text)
	e.int(3, b.Line)
	e.int(4, b.Column)
	e.flag(5, b.Rendered)
}

func (d *decoder) block(data string) (b page.Block) {
	for id, v := range d.fields(data) {
		switch id {
		case 1:
			b.Syntax = page.Syntax(v.text)
		case 2:
			b.Text = v.text
		case 3:
			b.Line = v.int()
		case 4:
			b.Column = v.int()
		case 5:
			b.Rendered = v.flag()
		}
	}
	return b
}

func (e *encoder) passage(p page.Passage) {
	e.int(1, int(p.Role))
	e.flag(2, p.InMain)
	e.text(3, p.Text)
	for _, link := range p.Links {
		e.int(4, link.Start)
		e.int(5, link.End)
		e.item(6, link.URL)
	}
}

func (d *decoder) passage(data string) (p page.Passage) {
	var link page.Link
	for id, v := range d.fields(data) {
		switch id {
		case 1:
			p.Role = page.Role(v.number)
		case 2:
			p.InMain = v.flag()
		case 3:
			p.Text = v.text
		case 4:
			link.Start = v.int()
		case 5:
			link.End = v.int()
		case 6:
			link.URL = v.text
			p.Links, link = append(p.Links, link), page.Link{}
		}
	}
	for _, link := range p.Links {
		if link.Start < 0 || link.End < link.Start || link.End > len(p.Text) {
			d.damaged = true
		}
	}
	return p
}

func (e *encoder) visit(v *Visit) {
	e.text(1, v.URL)
	e.text(2, string(v.Outcome))
	e.int(3, v.Status)
	e.flag(4, v.HTML)
	e.text(5, v.Target)
	e.text(6, v.Detail)
	e.flag(7, v.InSitemap)
	e.text(8, v.File)
	e.text(9, v.ETag)
	e.text(10, v.LastModified)
}

func (d *decoder) visit(data string) (visit Visit) {
	for id, v := range d.fields(data) {
		switch id {
		case 1:
			visit.URL = v.text
		case 2:
			visit.Outcome = Outcome(v.text)
		case 3:
			visit.Status = v.int()
		case 4:
			visit.HTML = v.flag()
		case 5:
			visit.Target = v.text
		case 6:
			visit.Detail = v.text
		case 7:
			visit.InSitemap = v.flag()
		case 8:
			visit.File = v.text
		case 9:
			visit.ETag = v.text
		case 10:
			visit.LastModified = v.text
		}
	}
	return visit
}

// entryPage is the field of an entry that Load reads.
const entryPage = 4

func (e *encoder) entry(entry *Entry) {
	e.text(1, entry.Key)
	e.group(2, func() { e.visit(&entry.Visit) })
	e.number(3, entry.Digest)
	if entry.Page != nil {
		e.group(entryPage, func() { e.page(entry.Page) })
	}
	// Neighbouring links mostly begin alike, so each keeps only what differs.
	previous := ""
	for _, link := range entry.Links {
		shared := 0
		for shared < len(link) && shared < len(previous) && link[shared] == previous[shared] {
			shared++
		}
		e.int(5, shared)
		e.item(6, link[shared:])
		previous = link
	}
	e.items(7, entry.Sitemaps)
}

func (d *decoder) entry(data string) *Entry {
	entry := new(Entry)
	previous, shared := "", uint64(0)
	// Pages and visits are copied, or each would keep the links in memory.
	for id, v := range d.fields(data) {
		switch id {
		case 1:
			entry.Key = strings.Clone(v.text)
		case 2:
			entry.Visit = d.visit(strings.Clone(v.text))
		case 3:
			entry.Digest = v.number
		case entryPage:
			entry.Page = d.page(strings.Clone(v.text))
		case 5:
			shared = v.number
		case 6:
			if shared > uint64(len(previous)) {
				d.damaged = true
				return entry
			}
			previous, shared = previous[:shared]+v.text, 0
			entry.Links = append(entry.Links, previous)
		case 7:
			entry.Sitemaps = append(entry.Sitemaps, v.text)
		}
	}
	return entry
}

func (e *encoder) settings(s Settings) {
	e.text(1, s.Reading)
	e.text(2, s.Selection)
}

func (d *decoder) settings(data string) (s Settings) {
	for id, v := range d.fields(data) {
		switch id {
		case 1:
			s.Reading = v.text
		case 2:
			s.Selection = v.text
		}
	}
	return s
}

// summary writes all of a snapshot but its pages, which it points to.
func (e *encoder) summary(s *Snapshot, pageOffsets []int64) {
	e.text(1, string(s.Kind))
	e.text(2, s.Source)
	e.text(3, s.Origin)
	if !s.Taken.IsZero() {
		e.number(4, uint64(s.Taken.UnixNano()))
	}
	for _, offset := range pageOffsets {
		e.number(5, uint64(offset))
	}
	for i := range s.Visits {
		e.group(6, func() { e.visit(&s.Visits[i]) })
	}
	e.int(7, s.Robots.Status)
	e.text(8, s.Robots.Text)
	for _, sitemap := range s.Sitemaps {
		e.int(9, sitemap.Entries)
		e.text(10, sitemap.Problem)
		e.item(11, sitemap.URL)
	}
	e.flag(12, s.LLMsTxt)
	e.flag(13, s.Rendered)
	e.items(14, s.Notes)
}

func (d *decoder) summary(data string) (s *Snapshot, pageOffsets []int64) {
	s = new(Snapshot)
	var sitemap Sitemap
	for id, v := range d.fields(data) {
		switch id {
		case 1:
			s.Kind = Kind(v.text)
		case 2:
			s.Source = v.text
		case 3:
			s.Origin = v.text
		case 4:
			s.Taken = time.Unix(0, int64(v.number)).UTC()
		case 5:
			pageOffsets = append(pageOffsets, int64(v.number))
		case 6:
			s.Visits = append(s.Visits, d.visit(v.text))
		case 7:
			s.Robots.Status = v.int()
		case 8:
			s.Robots.Text = v.text
		case 9:
			sitemap.Entries = v.int()
		case 10:
			sitemap.Problem = v.text
		case 11:
			sitemap.URL = v.text
			s.Sitemaps, sitemap = append(s.Sitemaps, sitemap), Sitemap{}
		case 12:
			s.LLMsTxt = v.flag()
		case 13:
			s.Rendered = v.flag()
		case 14:
			s.Notes = append(s.Notes, v.text)
		}
	}
	return s, pageOffsets
}
