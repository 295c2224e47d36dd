package vocab

import (
	"strings"
	"unicode"

	"kgaudit/jsonld/rdf"
)

// cutAddress returns what follows schema.org's address, in any of its spellings.
func cutAddress(iri string) (rest string, found bool) {
	rest, found = cutPrefixFold(iri, "https://")
	if !found {
		if rest, found = cutPrefixFold(iri, "http://"); !found {
			return "", false
		}
	}
	rest, _ = cutPrefixFold(rest, "www.")
	return cutPrefixFold(rest, "schema.org/")
}

func cutPrefixFold(text, prefix string) (string, bool) {
	if len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix) {
		return text[len(prefix):], true
	}
	return text, false
}

// Short returns the short name for a schema.org IRI, and any other IRI as it is.
func Short(iri string) string {
	if name, found := cutAddress(iri); found && name != "" {
		return name
	}
	return iri
}

// Fold rewrites any spelling of a schema.org IRI to start with rdf.Schema.
func Fold(iri string) string {
	if strings.HasPrefix(iri, rdf.Schema) {
		return iri
	}
	if name, found := cutAddress(iri); found {
		return rdf.Schema + name
	}
	return iri
}

// Words spells a term as words: "datePublished" is "date published", and
// "FAQPage" is "FAQ page".
func Words(name string) string {
	letters := []rune(name)
	var words []string
	start := 0
	for end := 1; end <= len(letters); end++ {
		if end < len(letters) && !startsWord(letters, end) {
			continue
		}
		word := string(letters[start:end])
		if end-start == 1 || word != strings.ToUpper(word) {
			word = strings.ToLower(word)
		}
		words, start = append(words, word), end
	}
	return strings.Join(words, " ")
}

func startsWord(letters []rune, at int) bool {
	beforeLower := at+1 < len(letters) && unicode.IsLower(letters[at+1])
	return unicode.IsUpper(letters[at]) && (unicode.IsLower(letters[at-1]) || beforeLower)
}

// Nearest returns the term that a misspelt one likely stands for, or "".
// It prefers terms in use, and those that start in the same case.
func Nearest(name string) string {
	wanted := strings.Map(func(r rune) rune {
		if r == ' ' || r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
	if wanted == "" {
		return ""
	}
	// Two edits turn one short word into another, so only long names get two.
	allowed := 0
	if len(wanted) >= 12 {
		allowed = 2
	} else if len(wanted) >= 4 {
		allowed = 1
	}
	if IsTerm(name) {
		allowed = 0
	}
	const costOfEdit = 4
	nearest, lowest := "", (allowed+1)*costOfEdit
	for _, candidate := range loaded().names {
		if candidate == name || max(len(candidate)-len(wanted), len(wanted)-len(candidate)) > allowed {
			continue
		}
		cost := costOfEdit * edits(wanted, strings.ToLower(candidate), allowed)
		if unicode.IsUpper(rune(candidate[0])) != unicode.IsUpper(rune(name[0])) {
			cost += 2
		}
		if lookup(candidate).retired {
			cost++
		}
		if cost < lowest {
			nearest, lowest = candidate, cost
		}
	}
	return nearest
}

// edits counts the insertions, deletions, changes and swaps that turn a into b.
// It returns limit+1 where more than limit are needed.
func edits(a, b string, limit int) int {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" {
		return min(len(a)+len(b), limit+1)
	}
	if limit == 0 {
		return 1
	}
	rest := min(edits(a[1:], b, limit-1), edits(a, b[1:], limit-1), edits(a[1:], b[1:], limit-1))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		rest = min(rest, edits(a[2:], b[2:], limit-1))
	}
	return 1 + rest
}
