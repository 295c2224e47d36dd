package content

import (
	"html"
	"slices"
	"strings"
	"unicode/utf8"

	"kgaudit/crawl/page"
)

// Blurb is a description of the page that is fit to publish, or "". Plugins cut
// a meta description off in mid-word, so the page's opening stands in for such a one.
func (p *Page) Blurb() string {
	const maxTyped, enough = 170, 80
	size := Size(p.Summary)
	isDescription := p.Summary == p.Meta.Get("description") && size > 0 && size < summaryLength && isWords(p.Summary)
	if isDescription && (endsWithStop(p.Summary) || size <= maxTyped && !p.runsOn(p.Summary)) {
		return html.UnescapeString(p.Summary)
	}
	// A greeting or a teaser says too little by itself.
	opening, last := "", 0
	for i, passage := range p.paragraphs {
		if opening != "" && (i != last+1 || Size(opening) >= enough) || opening == "" && !p.isAboutWhole(i) {
			break
		}
		opening, last = strings.TrimSpace(opening+" "+passage.Text), i
	}
	opening = Clip(opening, summaryLength)
	// A sentence that ends in a colon leans on the list below it.
	if sentences := slices.Collect(Sentences(opening)); len(sentences) > 1 && strings.HasSuffix(opening, ":") {
		opening = strings.TrimSpace(strings.TrimSuffix(opening, sentences[len(sentences)-1]))
	}
	return strings.TrimSuffix(opening, ":")
}

// isAboutWhole reports whether a paragraph speaks for the page, and not only for
// the first of its sections.
func (p *Page) isAboutWhole(paragraph int) bool {
	const stem = 5
	heading := ""
	for _, passage := range p.Passages[p.headingIndex()+1 : paragraph] {
		if passage.Role.IsHeading() && passage.Text != p.Subject && !isCredit(passage.Text) {
			heading = strings.ToLower(passage.Text)
		}
	}
	text := strings.ToLower(p.Passages[paragraph].Text)
	isNamed := slices.ContainsFunc(strings.Fields(strings.ToLower(p.Subject)), func(word string) bool {
		return len(word) >= stem && strings.Contains(text, word[:max(stem, len(word)-2)])
	})
	inRecipe := isHeadingOf(heading, methodHeadings) || isHeadingOf(heading, ingredientHeadings)
	introduces := ContainsAny(heading, "introduction", "overview", "description", "about", "summary", "definition", "welcome", "概要", "はじめに")
	return !inRecipe && (heading == "" || isNamed || introduces)
}

func endsWithStop(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, `"”’)」`))
	return strings.ContainsRune(".!?。！？", last) && !strings.HasSuffix(text, "...")
}

// runsOn reports whether a text is a passage that was cut short.
func (p *Page) runsOn(text string) bool {
	tail := text[max(0, len(text)-30):]
	return strings.HasSuffix(text, "…") || strings.HasSuffix(text, "...") || slices.ContainsFunc(p.Passages, func(passage page.Passage) bool {
		_, rest, found := strings.Cut(passage.Text, tail)
		return found && len(rest) > 1
	})
}
