package judge

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"kgaudit/explore/search"
)

// Declines reports whether an answer claims nothing.
func Declines(question, answer string) bool { return len(splitClaims(question, answer)) == 0 }

var (
	timeOfDay    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d{4}-\d\d-\d\d)[T ].*`) })
	duration     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^PT(\d+H)?(\d+M)?$`) })
	availability = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:https?://schema\.org/)?(?:(InStock)|OutOfStock|SoldOut|Discontinued)$`)
	})
	unavailable = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:no|not|out ?of ?stock|sold ?out|unavailable|discontinued)\b|n['’]t\b`)
	})
)

// States reports whether an answer gives a value as markup writes it: each of its figures, however they
// are spelt, and three in four of its other terms. A date's time of day is not asked for.
func States(answer, value string) bool {
	if stock := availability().FindStringSubmatch(value); stock != nil {
		return unavailable().MatchString(answer) == (stock[1] == "")
	}
	value = timeOfDay().ReplaceAllString(strings.TrimPrefix(value, "https://schema.org/"), "$1")
	if duration().MatchString(value) && !strings.Contains(answer, value) {
		value = strings.NewReplacer("PT", "", "H", " hours ", "M", " minutes ").Replace(value)
	}
	said, wanted := read(citationPattern().ReplaceAllString(answer, " ")), read(value)
	for _, f := range wanted.figures {
		if !slices.ContainsFunc(said.figures, f.agrees) {
			return false
		}
	}
	terms, held := search.Terms(answer), 0
	words := slices.DeleteFunc(search.Terms(value), func(term string) bool { return len(wanted.figures) > 0 && strings.ContainsAny(term, "0123456789") })
	for _, term := range words {
		if slices.Contains(terms, term) {
			held++
		}
	}
	return len(words)+len(wanted.figures) > 0 && 4*held >= 3*len(words)
}
