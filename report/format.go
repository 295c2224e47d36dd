package report

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"kgaudit/metrics"
	"kgaudit/metrics/stats"
)

// notApplicable stands for a measure that is null.
const notApplicable = "n/a"

// number writes 12345 as 12,345.
func number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// plural writes "1 entity" or "2 entities".
func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if stem, ok := strings.CutSuffix(noun, "y"); ok {
		noun = stem + "ie"
	}
	return number(n) + " " + noun + "s"
}

// signed writes +3, 0 or −3.
func signed(n int) string {
	switch {
	case n > 0:
		return "+" + number(n)
	case n < 0:
		return "−" + number(-n)
	}
	return "0"
}

// percent never rounds some to none, nor nearly all to all.
func percent(value float64) string {
	switch rounded := math.Round(100 * value); {
	case rounded == 0 && value > 0:
		return "<1%"
	case rounded == 100 && value < 1:
		return ">99%"
	default:
		return strconv.Itoa(int(rounded)) + "%"
	}
}

// share writes a rate as "62%".
func share(r *stats.Rate) string {
	if r == nil {
		return notApplicable
	}
	return percent(r.Value)
}

// hits is the count behind a rate that is a proportion.
func hits(r *stats.Rate) int { return int(math.Round(r.Value * float64(r.N))) }

// tally writes a proportion as "31 of 50".
func tally(r *stats.Rate) string {
	if r == nil {
		return notApplicable
	}
	return number(hits(r)) + " of " + number(r.N)
}

// interval writes a sampled rate's 95% interval as "48–74%", and nothing for an exact one.
func interval(r *stats.Rate) string {
	if r == nil || r.Low == r.High {
		return ""
	}
	return fmt.Sprintf("%.0f–%.0f%%", 100*r.Low, 100*r.High)
}

// clip cuts text to so many characters, marking the cut.
func clip(most int, text string) string {
	if len(text) <= most {
		return text
	}
	end := 0
	for range most {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	if end == len(text) {
		return text
	}
	// The end of a word is the better place, if there is one near.
	if space := strings.LastIndexByte(text[:end+1], ' '); space > max(end-12, end/2) {
		end = space
	}
	return text[:end] + "…"
}

// first returns no more than so many items.
func first[T any](items []T, most int) []T { return items[:min(len(items), most)] }

// some lists no more than so many names, and counts the rest.
func some(names []string, most int) string {
	list := strings.Join(first(names, most), ", ")
	if len(names) > most {
		list += " and " + number(len(names)-most) + " more"
	}
	return list
}

// webURL parses an address that is safe and short enough to link to, or returns nil.
func webURL(address string) *url.URL {
	const longest = 2000
	if len(address) > longest {
		return nil
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil
	}
	return parsed
}

// pageLink links to a page by its path. An address that is not on the web stays text.
func pageLink(address string) template.HTML {
	const longest = 120
	parsed := webURL(address)
	if parsed == nil {
		return template.HTML(template.HTMLEscapeString(clip(longest, address)))
	}
	label := parsed.Path
	if label == "" || label == "/" {
		label = parsed.Host + "/"
	}
	if parsed.RawQuery != "" {
		label += "?" + parsed.RawQuery
	}
	label = clip(longest, strings.ToValidUTF8(label, "\ufffd"))
	return template.HTML(`<a href="` + template.HTMLEscapeString(address) + `">` + template.HTMLEscapeString(label) + `</a>`)
}

// siteName is the host or, without one, the source's name less any folders above it.
func siteName(source metrics.Source) string {
	if parsed := webURL(cmp.Or(source.Origin, source.Name)); parsed != nil {
		return parsed.Host + strings.TrimSuffix(parsed.Path, "/")
	}
	name := strings.TrimRight(source.Name, `/\`)
	return cmp.Or(name[strings.LastIndexAny(name, `/\`)+1:], "this site")
}
