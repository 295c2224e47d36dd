package walk

import (
	"slices"
	"strings"
	"unicode"

	"kgaudit/explore/search"
	"kgaudit/jsonld/graph"
)

const (
	// maxSubjects bounds how many entities of one name are considered.
	maxSubjects = 8
	// nameHits is how many of the closest names are compared with a question.
	nameHits = 48
)

// named returns a few of the entities with a name. Those that the question spells
// with their very accents and punctuation keep out the others.
func (w *Walker) named(name, question string) []graph.EntityID {
	all := w.index.Named(name)
	all, question = all[:min(len(all), 8*maxSubjects)], strings.ToLower(question)
	exact := slices.DeleteFunc(slices.Clone(all), func(e graph.EntityID) bool {
		return !strings.Contains(question, strings.ToLower(w.graph.Entities[e].Name))
	})
	if len(exact) > 0 {
		all = exact
	}
	return all[:min(len(all), maxSubjects)]
}

// findSubjects returns the entities whose names fit a query's subject best, and how well.
func (w *Walker) findSubjects(q *query) (subjects []graph.EntityID, fit float32) {
	p, quoted := &q.subject, q.quoted
	if named := w.named(p.text, q.question); len(named) > 0 {
		return named, 1
	}
	hits := p.top(w.index.Names, maxSubjects)
	if len(hits) == 0 {
		hits = p.top(w.index.All, 1)
	}
	typed := newSpelling(p.text)
	for _, hit := range hits {
		switch f := w.nameFit(p, typed, hit.Entity, quoted); {
		case f > fit+0.001 || len(subjects) == 0:
			subjects, fit = []graph.EntityID{hit.Entity}, f
		case f > fit-0.001:
			subjects = append(subjects, hit.Entity)
		}
	}
	if fit >= confident {
		return subjects, fit
	}
	// A shortened name is safe while only one entity could be meant.
	if hits = slices.DeleteFunc(hits, func(hit search.Hit) bool { return !w.shortens(p, typed, hit.Entity, quoted) }); len(hits) == 1 {
		return []graph.EntityID{hits[0].Entity}, 0.7
	}
	return subjects, fit
}

// spelling is a name in the forms by which two are compared.
type spelling struct {
	key string
	// heads holds the keys of what is left of a title without its tails: "oolong" of "Oolong | Tea Shop".
	heads []string
}

func newSpelling(name string) spelling {
	s := spelling{key: search.Key(name)}
	parts := cutTitle(name, tailMarks)
	for n := 1; n < len(parts); n++ {
		if head := search.Key(strings.Join(parts[:n], "")); head != "" && head != s.key {
			s.heads = append(s.heads, head)
		}
	}
	return s
}

func (s spelling) within(whole spelling) bool {
	return strings.Contains(" "+whole.key+" ", " "+s.key+" ")
}

// tailMarks open the tail of a title.
const tailMarks = "｜|—【（["

// longName is the number of terms beyond which two names hardly start alike by chance.
const longName = 5

// shortens reports whether a phrase may be short for an entity's name. People
// type any few of its words; a quotation is a part of it, or a long start.
func (w *Walker) shortens(p *phrase, typed spelling, e graph.EntityID, quoted bool) bool {
	name := w.graph.Entities[e].Name
	// Most hits lack a word of the phrase, which spares reading their names again.
	if share, _ := p.in(w.index.Names, e); share <= 0.999 {
		return false
	}
	if quoted {
		isPart := func(part string) bool { return search.Key(part) == typed.key }
		return slices.ContainsFunc(cutTitle(name, ":："+tailMarks), isPart) || len(p.terms) > longName && strings.HasPrefix(search.Key(name), typed.key+" ")
	}
	// "Model 9.0" is not short for "Model 3.9.0".
	return w.shareOfName(w.index.NameTexts(e)[0], p) > 0.15 && indexOf(numbers(name), numbers(p.text)) == 0
}

// nameFit says from 0 to 1 how surely a phrase is an entity's name, given that
// the two are not spelt alike.
func (w *Walker) nameFit(p *phrase, typed spelling, e graph.EntityID, quoted bool) (fit float32) {
	entity := &w.graph.Entities[e]
	var types []search.Token
	if !quoted {
		// "the oolong recipe" names a Recipe called Oolong.
		types, _ = w.index.Tokens(strings.Join(entity.Types, " "))
	}
	for i, text := range w.index.NameTexts(e) {
		name := entity.Name
		if i > 0 {
			name = entity.Aliases[i-1]
		}
		ofPhrase, ofName := p.share(p.held(text.Tokens)|p.held(types)), w.shareOfName(text, p)
		f := 0.9 * ofPhrase * ofPhrase * ofName
		if max(ofPhrase, ofName) < 0.7 {
			fit = max(fit, f)
			continue
		}
		switch known := newSpelling(name); {
		case slices.Contains(typed.heads, known.key) || slices.Contains(known.heads, typed.key):
			f = 0.85 + f/10
		case !sameNumbers(p.text, name):
			// "Model 3" is not "Model 4", however long the rest of the name.
			f = min(f, confident-0.1)
		case quoted && !typed.within(known) && !known.within(typed):
			f *= 0.75
		}
		fit = max(fit, f)
	}
	return fit
}

// shareOfName returns how much of a name, by rarity, is in the phrase.
func (w *Walker) shareOfName(name *search.Text, p *phrase) float32 {
	var held, total float32
	for _, token := range name.Tokens {
		rarity := w.index.All.Rarity(token.Term())
		total += rarity
		if p.bit(token) != 0 {
			held += rarity
		}
	}
	return held / max(total, 1e-6)
}

// cutTitle cuts a title before the given marks, and before dashes and the like
// that follow a space.
func cutTitle(title, marks string) (parts []string) {
	start := 0
	for i, r := range title {
		if i > 0 && (strings.ContainsRune(marks, r) || title[i-1] == ' ' && strings.ContainsRune("-–·•(»", r)) {
			parts, start = append(parts, title[start:i]), i
		}
	}
	return append(parts, title[start:])
}

func numbers(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) })
}

// sameNumbers reports whether two names hold the same numbers, or one holds none.
func sameNumbers(a, b string) bool {
	x, y := numbers(a), numbers(b)
	return len(x) == 0 || len(y) == 0 || slices.Equal(x, y)
}
