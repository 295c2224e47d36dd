package walk

import (
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"kgaudit/explore/search"
	"kgaudit/jsonld/graph"
)

// padding holds words that searchers add to any topic, and that a page on the
// topic need not hold. They are not stemmed: "learning" and "comments" are topics.
var padding = sync.OnceValue(func() []string {
	return search.Words(`best guide tutorial tips explained explain introduction overview basics learn buy info
		definition define meaning describe tell please
		signifie veut dire comment meilleur meilleure expliquer
		おすすめ オススメ 人気 教えて ください について 知りたい`)
})

// paddingAfter holds words that add nothing after an opening word: "how do
// hooks work", "what does it mean".
var paddingAfter = map[string][]string{
	"how":  {"use", "work", "works", "write", "create"},
	"what": {"mean", "means"},
}

// paddingIn returns the terms of the words that are padding.
func paddingIn(words []string) (terms []string) {
	for _, word := range words {
		if slices.Contains(padding(), word) || slices.Contains(paddingAfter[words[0]], word) && len(words) > 2 {
			terms = append(terms, search.Terms(word)...)
		}
	}
	return terms
}

// particles join Japanese words, and so fall into pairs of characters with them.
const particles = "のはをにがとでもへやか"

// keywords is a search query, with the terms that an answer must hold told
// from those that it may.
type keywords struct {
	phrase
	// spelt is parallel to the phrase's terms.
	spelt []string
	// needed marks the terms that are neither padding nor the site's name.
	needed uint64
	// namesSite is set if the site's name is among the words.
	namesSite bool
}

func (w *Walker) newKeywords(text string) *keywords {
	k, words := &keywords{phrase: w.newPhrase(text)}, search.Words(text)
	_, spelt := w.index.Tokens(text)
	optional := search.Terms(w.outline.siteNameIn(words))
	k.namesSite = len(optional) > 0
	optional = append(optional, paddingIn(words)...)
	if indexOf(words, []string{"c", "est"}) >= 0 {
		optional = append(optional, "c")
	}
	for _, term := range spelt {
		if slices.Contains(k.spelt, term) || len(k.spelt) == len(k.terms) {
			continue
		}
		if !slices.Contains(optional, term) {
			k.needed |= 1 << len(k.spelt)
		}
		k.spelt = append(k.spelt, term)
	}
	return k
}

// missing returns the needed terms that are not among those held. A pair of
// Japanese characters that only straddles two held words is not missing.
func (k *keywords) missing(held uint64, name string) uint64 {
	missing, known := k.needed&^held, particles
	for i, term := range k.spelt {
		if missing&(1<<i) == 0 && isPair(term) {
			known += term
		}
	}
	for i, term := range k.spelt {
		if isPair(term) && (strings.Trim(term, known) == "" || strings.Contains(name, strings.Trim(term, particles))) {
			missing &^= 1 << i
		}
	}
	return missing
}

// isPair reports whether a term is cut from Japanese or Chinese text.
func isPair(term string) bool {
	first, _ := utf8.DecodeRuneInString(term)
	return 0x3040 <= first && first <= 0x9fff
}

// siteNames returns what searchers call a site, in lower case and without
// spaces: its owner's name, and the parts of its host.
func siteNames(g *graph.Graph, owners []graph.EntityID) (names []string) {
	for _, e := range owners {
		owner := &g.Entities[e]
		names = append(names, strings.Join(search.Words(owner.Name), ""))
		address, err := url.Parse(owner.URL)
		if err != nil {
			continue
		}
		labels := strings.Split(strings.ReplaceAll(address.Hostname(), "-", ""), ".")
		for _, label := range labels[:len(labels)-1] {
			// A host often adds two letters to the name: "vuejs", "basecamphq".
			if names = append(names, label); len(label) >= 7 {
				names = append(names, label[:len(label)-2])
			}
		}
	}
	return names
}

// siteNameIn returns the words that spell a name of the site.
func (o *outline) siteNameIn(words []string) string {
	const longest = 8
	var found []string
	for from := range words {
		for to := from + 1; to <= min(len(words), from+longest); to++ {
			if slices.Contains(o.siteNames, strings.Join(words[from:to], "")) {
				found = append(found, words[from:to]...)
			}
		}
	}
	return strings.Join(found, " ")
}

// languageOf returns the language that a question's small words give away, if any.
func languageOf(words []string) string {
	for _, word := range words {
		switch word {
		case "what", "how", "who", "when", "where", "why", "is", "are", "does", "the", "of", "define", "meaning", "explained":
			return "en"
		case "qu", "que", "quoi", "quel", "quelle", "qui", "est", "le", "la", "les", "l", "de", "du", "des", "une", "signifie":
			return "fr"
		}
	}
	return ""
}

// isForeign reports whether an entity says that it is in other languages only.
func isForeign(entity *graph.Entity, language string) (foreign bool) {
	for _, fact := range entity.Facts {
		if fact.Path == "inLanguage" {
			if strings.HasPrefix(strings.ToLower(fact.Text), language) {
				return false
			}
			foreign = true
		}
	}
	return foreign
}

// detailWord returns the word by which a question asks for more than a
// description gives, if it opens with one.
func detailWord(words []string) string {
	switch {
	case len(words) < 2:
	case slices.Contains([]string{"when", "where", "why", "quand", "ou", "pourquoi", "combien"}, words[0]),
		words[0] == "who" && words[1] != "is", words[0] == "qui" && words[1] != "est":
		return words[0]
	case words[0] == "how" && slices.Contains([]string{"much", "many", "long"}, words[1]):
		return words[1]
	}
	return ""
}

// holdsVersions reports whether a name has each number of a question, whole or
// as the start of a version: "3.9" is in "3.9.1", and "9.1" is not.
func holdsVersions(name, question string) bool {
	held := versions(name)
	return !slices.ContainsFunc(versions(question), func(wanted string) bool {
		return !slices.ContainsFunc(held, func(v string) bool { return strings.HasPrefix(v+".", wanted+".") })
	})
}

func versions(text string) (found []string) {
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '.' && (r < '0' || r > '9') }) {
		if field = strings.Trim(field, "."); field != "" {
			found = append(found, field)
		}
	}
	return found
}
