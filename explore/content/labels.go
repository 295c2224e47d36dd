package content

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"kgaudit/crawl/page"
)

// agreed collects a page's statements of one fact. If they differ, the page
// speaks of several things, and none is taken.
type agreed struct {
	first     string
	ambiguous bool
}

func (a *agreed) add(value string) {
	if a.first == "" {
		a.first = value
	}
	a.ambiguous = a.ambiguous || value != "" && value != a.first
}

func (a *agreed) value() string {
	if a.ambiguous {
		return ""
	}
	return a.first
}

// Labelled returns the one value that stands after or below any of the labels,
// which are given in lower case.
func (p *Page) Labelled(labels ...string) string {
	const maxLabel, maxValue = 30, 300
	isLabel := func(text string) bool {
		return len(text) <= maxLabel && slices.Contains(labels, strings.ToLower(strings.TrimRight(text, " :：")))
	}
	var values agreed
	for i, passage := range p.Passages {
		if at := strings.IndexAny(passage.Text, ":："); at > 0 && isLabel(passage.Text[:at]) && !isLabel(passage.Text) {
			values.add(strings.TrimLeft(passage.Text[at:], " :："))
		} else if isLabel(passage.Text) && i+1 < len(p.Passages) && p.isWholeValue(i+1) {
			values.add(p.Passages[i+1].Text)
		}
	}
	if Size(values.value()) > maxValue {
		return ""
	}
	return values.value()
}

// isWholeValue reports whether the passage below a label is all of its value,
// and not the first of several lines.
func (p *Page) isWholeValue(at int) bool {
	role := p.Passages[at].Role
	if role.IsHeading() || role == page.Control || role == page.Term {
		return false
	}
	return at+1 == len(p.Passages) || p.Passages[at+1].Role != role || p.Passages[at-1].Role == page.Cell && role == page.Cell
}

// Telephone returns the page's one labelled phone number, or "".
func (p *Page) Telephone() string {
	const minDigits, maxDigits = 7, 15
	number := p.Labelled("phone", "telephone", "tel", "tel.", "phone number", "téléphone", "telefon", "電話", "電話番号")
	digits := 0
	for _, r := range number {
		if '0' <= r && r <= '9' {
			digits++
		} else if !strings.ContainsRune("+-(). ", r) {
			return ""
		}
	}
	if digits < minDigits || digits > maxDigits {
		return ""
	}
	return number
}

// Address returns the page's one labelled street address, or "".
func (p *Page) Address() string {
	address := withDigit(p.Labelled("address", "adresse", "dirección", "住所", "所在地"))
	if ContainsAny(address, "@", "://") {
		return ""
	}
	return address
}

// Hours returns the page's one labelled line of opening hours, or "".
func (p *Page) Hours() string {
	return withDigit(p.Labelled("hours", "opening hours", "opening times", "horaires", "öffnungszeiten", "営業時間"))
}

func withDigit(text string) string {
	if strings.ContainsAny(text, "0123456789０１２３４５６７８９") {
		return text
	}
	return ""
}

var (
	plainAmount = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d\d?)?$`) })
	commaAmount = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:\d+|\d{1,3}(?:\.\d{3})+),\d\d$`) })
)

// Price returns the one price of what the page sells, as a decimal number and a
// currency code, or "". A dollar or yen sign alone names no currency.
func (p *Page) Price() (amount, currency string) {
	for _, prefix := range []string{"product:price:", "og:price:"} {
		if amount, currency = decimal(p.Meta.Get(prefix+"amount")), p.Meta.Get(prefix+"currency"); amount != "" && len(currency) == len("EUR") {
			return amount, strings.ToUpper(currency)
		}
	}
	var prices agreed
	for _, passage := range p.masthead() {
		line := strings.TrimPrefix(passage.Text, "Price: ")
		for _, sign := range [][2]string{{"£", "GBP"}, {"€", "EUR"}, {"円", "JPY"}, {"US$", "USD"}, {"USD", "USD"}} {
			if number := decimal(strings.TrimSpace(strings.Replace(line, sign[0], "", 1))); number != "" && strings.Contains(line, sign[0]) {
				prices.add(number + " " + sign[1])
			} else if strings.HasPrefix(line, sign[0]) {
				// A sale or a range.
				return "", ""
			}
		}
	}
	amount, currency, _ = strings.Cut(prices.value(), " ")
	return amount, currency
}

func decimal(text string) string {
	switch {
	case text == "" || text[0] < '0' || text[0] > '9':
		return ""
	case plainAmount().MatchString(text):
		return strings.ReplaceAll(text, ",", "")
	case commaAmount().MatchString(text):
		return strings.ReplaceAll(strings.ReplaceAll(text, ".", ""), ",", ".")
	}
	return ""
}
