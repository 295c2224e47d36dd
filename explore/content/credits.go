package content

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"kgaudit/crawl/page"
)

const maxCreditLine = 120

// masthead returns the passages around the page's heading. Credits further
// down may belong to a comment, a quotation or another article's card.
func (p *Page) masthead() []page.Passage {
	const before, after = 2, 6
	at := p.headingIndex()
	if at < 0 {
		return nil
	}
	end := at + 1
	for end < min(len(p.Passages), at+1+after) && (!p.Passages[end].Role.IsHeading() || isCredit(p.Passages[end].Text) || p.Passages[end].Text == p.Subject) {
		end++
	}
	return p.Passages[max(0, at-before):end]
}

// Byline returns the name in a line such as "By Ann Lee", or "".
func (p *Page) Byline() string {
	var names agreed
	for _, passage := range p.masthead() {
		if passage.Text != p.Subject {
			names.add(bylineIn(passage.Text))
		}
	}
	return names.value()
}

// Handle returns the account in a byline such as "By Ann of @annbakes", or "".
func (p *Page) Handle() string {
	for _, passage := range p.masthead() {
		if _, rest, found := strings.Cut(passage.Text, " @"); found && bylineIn(passage.Text) != "" {
			handle, _, _ := strings.Cut(rest, " ")
			return "@" + handle
		}
	}
	return ""
}

// isCredit reports whether a line names a writer or a photographer.
func isCredit(text string) bool {
	return bylineIn(text) != "" || len(text) < 2*maxCreditLine &&
		hasAnyPrefix(text, "Photo by ", "Photo: ", "Photo credit", "Image by ", "Image: ", "Image credit", "Image generated ", "Source: ", "©")
}

func bylineIn(line string) string {
	if len(line) > maxCreditLine {
		return ""
	}
	for _, lead := range []string{"By ", "by ", "Written by ", "Posted by ", "Recipe by ", "Words by ", "Author: ", "Par "} {
		name, found := strings.CutPrefix(line, lead)
		if !found {
			continue
		}
		// What follows a name is a title, an employer or a date.
		rest := ""
		for _, separator := range []string{",", " | ", " · ", " • ", " - ", " – ", " on ", " of @", " of http", " @", " ("} {
			if at := strings.Index(name, separator); at >= 0 {
				name, rest = name[:at], name[at:]+rest
			}
		}
		words := strings.Fields(name)
		// "By Monday, ..." and "By Christmas Eve, it was over." open sentences.
		isName := len(words) >= 2 && len(words) <= 4 || len(words) == 1 && (strings.Contains(rest, "@") || len(lead) > len("Par "))
		isShared := hasAnyPrefix(rest, ", and ", ", & ") || strings.HasPrefix(rest, ",") && strings.Contains(rest, " and ")
		if isName && !isShared && !endsWithStop(line) && !slices.ContainsFunc(words, func(word string) bool { return !isNamePart(word) }) {
			return name
		}
	}
	return ""
}

func isNamePart(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first) && !strings.ContainsAny(word, "0123456789|:")
}

// Published returns the day or moment of publication in ISO 8601, or "".
func (p *Page) Published() string {
	stated := p.Meta.Get("article:published_time")
	if _, err := time.Parse(time.RFC3339, stated); err == nil {
		return stated
	}
	if day := parseDay(stated[:min(len(stated), len(time.DateOnly))]); day != "" {
		return day
	}
	var days agreed
	lines := p.masthead()
	for i, passage := range lines {
		if len(passage.Text) > maxCreditLine {
			continue
		}
		// A date with no label is an event's or a revision's unless the page is an article.
		if p.Meta.Get("og:type") == "article" && (i == 0 || !strings.HasSuffix(lines[i-1].Text, ":") && !strings.Contains(strings.ToLower(lines[i-1].Text), "updated")) {
			days.add(parseDay(passage.Text))
		}
		for _, lead := range []string{"Published", "Posted", "Publié le", "公開日", "投稿日"} {
			if _, rest, found := strings.Cut(passage.Text, lead); found {
				days.add(leadingDay(strings.TrimPrefix(strings.TrimLeft(rest, " :："), "on ")))
			}
		}
		if _, rest, found := strings.Cut(passage.Text, " on "); found && bylineIn(passage.Text) != "" && !strings.Contains(strings.ToLower(passage.Text), "updated") {
			days.add(leadingDay(rest))
		}
	}
	return days.value()
}

func leadingDay(text string) string {
	words := strings.Fields(text)
	for n := 1; n <= min(3, len(words)); n++ {
		if day := parseDay(strings.TrimRight(strings.Join(words[:n], " "), ".,")); day != "" {
			return day
		}
	}
	return ""
}

// parseDay leaves out 3/4/2025, which is two different days.
func parseDay(text string) string {
	if len(text) > len("September 30, 2025") || !strings.ContainsAny(text, "12") {
		return ""
	}
	for _, layout := range []string{time.DateOnly, "January 2, 2006", "Jan 2, 2006", "2 January 2006", "2 Jan 2006", "2006年1月2日", "2006/1/2", "2006.1.2"} {
		if day, err := time.Parse(layout, text); err == nil {
			return day.Format(time.DateOnly)
		}
	}
	return ""
}
