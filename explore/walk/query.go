package walk

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"kgaudit/explore/search"
	"kgaudit/jsonld/graph"
)

// Limits on the work that one question can cause.
const (
	maxQuestion = 4000 // bytes
	maxTerms    = 64
	maxAsks     = 3
)

// query is a question, taken apart.
type query struct {
	question string
	// whole holds all of the question's terms.
	whole phrase
	// quoted is set if the question names its subject in quotation marks.
	quoted bool
	// subjects holds the entities that fit the subject best, and equally well.
	subjects []graph.EntityID
	// subject is the wording that they were sought by, and fit how well they fit.
	subject phrase
	fit     float32
	// asks leads from the subject to the answer, a property at a time.
	asks []*Property
	// rest holds the terms that are neither subject nor property.
	rest []search.Token
	// legs describes the entities of a chain after the subject.
	legs []leg
	// anchors holds the names that occur in the question.
	anchors []anchor
}

// phrase is a text to be found.
type phrase struct {
	text   string
	tokens []search.Token
	// terms holds its distinct terms, each weighted by its share of their rarity.
	terms  []search.Weighted
	rarity float32
	// sieve has a bit for the low byte of each term, to pass over most tokens quickly.
	sieve [4]uint64
}

func (w *Walker) newPhrase(text string) phrase {
	tokens, terms := w.index.Tokens(text)
	p := phrase{text: text, tokens: tokens, terms: make([]search.Weighted, 0, len(tokens))}
	for i, token := range tokens {
		if slices.Contains(terms[:i], terms[i]) {
			continue
		}
		term := token.Term()
		weight := w.index.All.Rarity(term)
		// In Japanese, such a pair most likely straddles a word and a particle.
		if term == search.Unknown && strings.ContainsFunc(terms[i], func(r rune) bool { return unicode.Is(unicode.Hiragana, r) }) {
			weight /= 10
		}
		p.terms = append(p.terms, search.Weighted{Term: term, Weight: weight})
	}
	if len(p.terms) > maxTerms {
		slices.SortStableFunc(p.terms, func(a, b search.Weighted) int { return cmp.Compare(b.Weight, a.Weight) })
		p.terms = p.terms[:maxTerms]
	}
	for _, t := range p.terms {
		p.rarity += t.Weight
	}
	for i, t := range p.terms {
		p.terms[i].Weight /= p.rarity
		p.sieve[t.Term>>6&3] |= 1 << (t.Term & 63)
	}
	return p
}

// top returns the entities that best match the phrase in a field.
func (p *phrase) top(field *search.Field, limit int) []search.Hit {
	query := make([]search.Weighted, len(p.terms))
	for i, t := range p.terms {
		query[i] = search.Weighted{Term: t.Term, Weight: 1}
	}
	return field.Top(query, limit)
}

// in returns the share of the phrase that an entity holds in a field, and its
// BM25 score on the same scale.
func (p *phrase) in(field *search.Field, e graph.EntityID) (share, score float32) {
	for _, t := range p.terms {
		if strength := field.Strength(t.Term, e); strength > 0 {
			share += t.Weight
			score += t.Weight * strength
		}
	}
	return share, score
}

// held returns a bit for each of the phrase's terms that is among the tokens.
func (p *phrase) held(tokens []search.Token) (bits uint64) {
	for _, token := range tokens {
		bits |= p.bit(token)
	}
	return bits
}

func (p *phrase) bit(token search.Token) uint64 {
	if term := token.Term(); term != search.Unknown && p.sieve[term>>6&3]&(1<<(term&63)) != 0 {
		for i := range p.terms {
			if p.terms[i].Term == term {
				return 1 << i
			}
		}
	}
	return 0
}

func (p *phrase) weights() []float32 {
	weights := make([]float32, len(p.terms))
	for i, t := range p.terms {
		weights[i] = t.Weight
	}
	return weights
}

// share returns the weight of the terms that held marked.
func (p *phrase) share(bits uint64) (share float32) {
	for i := 0; bits != 0; i, bits = i+1, bits>>1 {
		if bits&1 != 0 {
			share += p.terms[i].Weight
		}
	}
	return share
}

func (w *Walker) parse(question string) *query {
	question = strings.ToValidUTF8(question[:min(len(question), maxQuestion)], "")
	q := &query{question: question, whole: w.newPhrase(question)}
	// A question may be an entity's name, as in a FAQ.
	if named := w.named(question); len(named) > 0 {
		q.subjects, q.subject, q.fit = named, q.whole, 1
		q.asks = []*Property{about()}
		return q
	}
	quotes, around := splitQuotes(question)
	if len(quotes) > 1 && slices.ContainsFunc(search.Terms(strings.Join(around, " ")), func(t string) bool { return linkWords()[t] }) {
		q.quoted, q.subject, q.legs = true, w.newPhrase(quotes[0]), w.findLegs(quotes[1:], around[1:])
		q.subjects, q.fit = w.findSubjects(&q.subject, true)
		return q
	}
	q.anchors = w.findAnchors(q)
	if len(quotes) == 1 {
		w.parseQuoted(q, quotes[0], around[0], around[1])
	} else {
		w.parsePlain(q)
	}
	if len(q.asks) == 0 && len(q.rest) == 0 {
		q.asks = []*Property{about()}
	}
	return q
}

func (w *Walker) parseQuoted(q *query, name, before, after string) {
	q.quoted, q.subject = true, w.newPhrase(name)
	q.subjects, q.fit = w.findSubjects(&q.subject, true)
	words := search.Words(before)
	at := len(words)
	words = append(words, search.Words(after)...)
	used := make([]bool, len(words))
	q.asks = outward(w.findAsks(words, used), at)
	rest, _ := unused(words, used, len(q.asks) > 0)
	q.rest, _ = w.index.Tokens(rest)
}

// parsePlain takes for the subject whatever does not ask for a property.
func (w *Walker) parsePlain(q *query) {
	words := search.Words(q.question)
	used := make([]bool, len(words))
	// The words of a name, such as "Price of Salt", ask for nothing.
	from, to := 0, 0
	if len(q.anchors) > 0 {
		name := search.Words(w.graph.Entities[q.anchors[0].entities[0]].Name)
		if at := indexOf(words, name); at >= 0 && len(name) > 1 {
			from, to = at, at+len(name)
		}
	}
	for i := from; i < to; i++ {
		used[i] = true
	}
	asks := w.findAsks(words, used)
	clear(used[from:to])
	subject, at := unused(words, used, len(asks) > 0)
	q.asks, q.subject = outward(asks, at), w.newPhrase(subject)
	if len(q.subject.terms) == 0 && len(asks) > 0 {
		// "What is your address?"
		q.subjects, q.fit = w.outline.owners, 0.8
		return
	}
	q.subjects, q.fit = w.findSubjects(&q.subject, false)
}

// outward orders properties from the subject at a place to the answer: in
// "where does the author of X work", author and then work.
func outward(asks []ask, subjectAt int) []*Property {
	var ordered []*Property
	for _, a := range asks {
		if a.at < subjectAt {
			ordered = slices.Insert(ordered, 0, a.Property)
		} else {
			ordered = append(ordered, a.Property)
		}
	}
	return ordered
}

// unused returns the meaningful words that no cue used, and the place of the
// first. Where a property is asked for, the noun after "which" only says what
// kind of thing the answer is.
func unused(words []string, used []bool, asked bool) (text string, at int) {
	var kept []string
	for i, word := range words {
		if used[i] || asked && i > 0 && (words[i-1] == "which" || words[i-1] == "what") {
			continue
		}
		if terms := search.Terms(word); len(terms) > 0 && !fillers()[terms[0]] {
			if kept = append(kept, word); len(kept) == 1 {
				at = i
			}
		}
	}
	return strings.Join(kept, " "), at
}

// indexOf returns where a run first occurs in a list, or -1.
func indexOf[T comparable](list, run []T) int {
	for i := 0; i+len(run) <= len(list); i++ {
		if slices.Equal(list[i:i+len(run)], run) {
			return i
		}
	}
	return -1
}

var closingQuote = map[rune]rune{'“': '”', '«': '»', '「': '」', '『': '』', '"': '"'}

// splitQuotes returns the outermost quotations of a text, and the texts
// before, between and after them.
func splitQuotes(text string) (quotes, around []string) {
	for {
		open := strings.IndexAny(text, `“«「『"`)
		if open < 0 {
			return quotes, append(around, text)
		}
		mark, size := utf8.DecodeRuneInString(text[open:])
		inside := text[open+size:]
		end := quoteEnd(inside, mark)
		if end < 0 {
			return quotes, append(around, text)
		}
		quotes, around = append(quotes, inside[:end]), append(around, text[:open])
		text = inside[end+utf8.RuneLen(closingQuote[mark]):]
	}
}

// quoteEnd returns the place of the mark that closes a quotation, or -1. Where
// the marks do not pair up, it is the first closing one.
func quoteEnd(text string, opening rune) int {
	closing, depth := closingQuote[opening], 0
	for i, r := range text {
		switch {
		case r == closing && depth == 0:
			return i
		case r == closing:
			depth--
		case r == opening:
			depth++
		}
	}
	return strings.IndexRune(text, closing)
}
