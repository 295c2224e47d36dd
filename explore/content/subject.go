package content

import (
	"slices"
	"strings"
	"unicode"

	"kgaudit/crawl/page"
	"kgaudit/crawl/parallel"
	"kgaudit/jsonld/graph"
)

const (
	maxSubjectSize = 200
	summaryLength  = 300
	// A shorter heading, such as "NEW", is trusted only if the title has it too.
	minTrustedHeading = 8
)

// nameSubjects names each page by its heading where the title agrees with it,
// since a heading alone may be a slogan or the site's logo.
func (s *Site) nameSubjects() {
	parts := make([][]string, len(s.Pages))
	repeats := map[string]int{}
	for i, p := range s.Pages {
		parts[i] = splitTitle(p.Title)
		for j := 0; j < len(parts[i]); j += 2 {
			repeats[parts[i][j]]++
		}
	}
	keys := make([]string, len(s.Pages))
	parallel.For(len(s.Pages), func(i int) {
		p := &s.Pages[i]
		title := ownTitle(parts[i], func(part string) bool { return repeats[part] > int(p.ownLimit) })
		heading := p.heading()
		titleKey, headingKey := graph.NameKey(title), graph.NameKey(heading)
		p.Subject, keys[i] = title, titleKey
		mayBeSlogan := p.IsHome || Size(heading) < minTrustedHeading && repeats[title] == 1
		if headingKey != "" && (!mayBeSlogan || titleKey == "" || strings.Contains(titleKey, headingKey)) {
			p.Subject, keys[i] = heading, headingKey
		}
		if keys[i] == "" || Size(p.Subject) > maxSubjectSize {
			p.Subject = ""
		}
	})
	bearers := map[string]int{}
	for _, key := range keys {
		bearers[key]++
	}
	for i := range s.Pages {
		s.Pages[i].Distinct = bearers[keys[i]] == 1
	}
}

func (p *Page) heading() string {
	for _, passage := range p.Own {
		if passage.Role == page.Heading1 {
			return passage.Text
		}
	}
	return ""
}

var titleSeparators = []string{" | ", "｜", "| ", " – ", " — ", " - ", " · ", " • ", " :: ", " » "}

// splitTitle returns a title's parts at even indexes and separators at odd ones.
func splitTitle(title string) []string {
	var parts []string
	for {
		at, separator := len(title), ""
		for _, candidate := range titleSeparators {
			if i := strings.Index(title, candidate); i >= 0 && i < at {
				at, separator = i, candidate
			}
		}
		if separator == "" {
			return append(parts, title)
		}
		parts = append(parts, title[:at], separator)
		title = title[at+len(separator):]
	}
}

// ownTitle drops the site's and the section's name from either end of a title.
func ownTitle(parts []string, shared func(string) bool) string {
	first := parts[0]
	for len(parts) > 1 && shared(parts[len(parts)-1]) {
		parts = parts[:len(parts)-2]
	}
	for len(parts) > 1 && shared(parts[0]) {
		parts = parts[2:]
	}
	if len(parts) == 1 && shared(parts[0]) {
		return first
	}
	return strings.TrimSpace(strings.Join(parts, ""))
}

func (p *Page) summarise(descriptionIsOwn bool) {
	const minSize = 30
	if description := p.Meta.Get("description"); descriptionIsOwn && Size(description) >= minSize && description != p.Subject {
		p.Summary = description
		return
	}
	for paragraph := range p.Paragraphs {
		p.Summary = Clip(paragraph, summaryLength)
		return
	}
}

// headingIndex is the place of the passage that heads the page, or -1.
func (p *Page) headingIndex() int {
	return slices.IndexFunc(p.Passages, func(passage page.Passage) bool { return passage.Role.IsHeading() && passage.Text == p.Subject })
}

// Paragraphs yields the page's own running text, from its heading onwards.
func (p *Page) Paragraphs(yield func(string) bool) {
	for _, passage := range p.paragraphs {
		if !yield(passage.Text) {
			return
		}
	}
}

func (p *Page) paragraphs(yield func(int, *page.Passage) bool) {
	start := p.headingIndex()
	for i, passage := range p.Own {
		if i > start && passage.Text != p.Subject && isRunningText(passage) && !yield(i, passage) {
			return
		}
	}
}

// isRunningText tells a paragraph from a label, a row of links or a credit.
func isRunningText(passage *page.Passage) bool {
	const minSize = 50
	text := passage.Text
	isProse := passage.Role == page.Paragraph || passage.Role == page.Loose && (ContainsAny(text, ". ", "。") || strings.HasSuffix(text, "."))
	return isProse && Size(text) >= minSize && 2*linkedBytes(passage) < len(text) && isWords(text) && !isCredit(text)
}

// isWords tells running text from formulas, code and shortcodes.
func isWords(text string) bool {
	letters, all := 0, 0
	for _, r := range text {
		if all++; unicode.IsLetter(r) || unicode.IsMark(r) || r == ' ' {
			letters++
		}
	}
	return 10*letters >= 7*all && !ContainsAny(text, `\(`, `\[`, "$$", "{{", "[/", `="`)
}

func linkedBytes(passage *page.Passage) int {
	linked := 0
	for _, link := range passage.Links {
		linked += link.End - link.Start
	}
	return linked
}
