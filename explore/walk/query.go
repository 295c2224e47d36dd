package walk

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"kgaudit/explore/search"
	"kgaudit/jsonld/graph"
)

// Limits on the work that one question can cause.
const (
	maxQuestion = 4000 // bytes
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
	asks []*attribute
	// rest holds the terms that are neither subject nor property.
	rest []search.Token
	// legs describes the entities of a chain after the subject.
	legs []leg
	// anchors returns the names that occur in the question. Most quoted questions never need them.
	anchors func() []anchor
}

func (w *Walker) parse(question string) *query {
	question = strings.ToValidUTF8(question[:min(len(question), maxQuestion)], "")
	q := &query{question: question, whole: w.newPhrase(question), anchors: func() []anchor { return nil }}
	// A question may be an entity's name, as in a FAQ.
	if named := w.named(question, question); len(named) > 0 {
		q.subjects, q.subject, q.fit = named, q.whole, 1
		q.asks = []*attribute{about()}
		return q
	}
	quotes, around := splitQuotes(question)
	if len(quotes) > 1 && slices.ContainsFunc(search.Terms(strings.Join(around, " ")), func(t string) bool { return linkWords()[t] }) {
		q.quoted, q.subject, q.legs = true, w.newPhrase(quotes[0]), w.findLegs(quotes[1:], around[1:])
		q.subjects, q.fit = w.findSubjects(q)
		return q
	}
	q.anchors = sync.OnceValue(func() []anchor { return w.findAnchors(q) })
	if len(quotes) == 1 {
		w.parseQuoted(q, quotes[0], around[0], around[1])
	} else {
		w.parsePlain(q)
	}
	if len(q.asks) == 0 && len(q.rest) == 0 && !q.wantsDetail() {
		q.asks = []*attribute{about()}
	}
	return q
}

// wantsDetail reports whether the question opens with a word that a description
// does not answer.
func (q *query) wantsDetail() bool {
	opening, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(q.question)), " ")
	return slices.Contains([]string{"when", "where", "how", "why", "quand", "où", "comment", "pourquoi"}, opening)
}

func (w *Walker) parseQuoted(q *query, name, before, after string) {
	q.quoted, q.subject = true, w.newPhrase(name)
	q.subjects, q.fit = w.findSubjects(q)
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
	if anchors := q.anchors(); len(anchors) > 0 {
		name := search.Words(w.graph.Entities[anchors[0].entities[0]].Name)
		if at := indexOf(words, name); at >= 0 && len(name) > 1 {
			from, to = at, at+len(name)
		}
	}
	for i := from; i < to; i++ {
		used[i] = true
	}
	asks := w.findAsks(words, used)
	clear(used[from:to])
	if len(asks) == 0 && q.wantsDetail() {
		// A word may serve twice: "When was Timer 4 released?" of "Timer 4 Released".
		asks = w.findAsks(words, used)
		clear(used[from:to])
	}
	for i, word := range words {
		// Outside a name, hiragana is the grammar of the question.
		used[i] = used[i] || len(asks) > 0 && (i < from || i >= to) && hasHiragana(word)
	}
	subject, at := unused(words, used, len(asks) > 0)
	q.asks, q.subject = outward(asks, at), w.newPhrase(subject)
	if len(q.subject.terms) == 0 && len(asks) > 0 {
		// "What is your address?"
		q.subjects, q.fit = w.outline.owners, 0.8
		return
	}
	q.subjects, q.fit = w.findSubjects(q)
}

// outward orders properties from the subject at a place to the answer: in
// "where does the author of X work", author and then work.
func outward(asks []ask, subjectAt int) []*attribute {
	var ordered []*attribute
	for _, a := range asks {
		if a.at < subjectAt {
			ordered = slices.Insert(ordered, 0, a.attribute)
		} else {
			ordered = append(ordered, a.attribute)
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
