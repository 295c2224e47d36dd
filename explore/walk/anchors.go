package walk

import (
	"cmp"
	"slices"
	"strings"

	"kgaudit/explore/search"
	"kgaudit/jsonld/graph"
)

// anchor is a name that occurs in a question.
type anchor struct {
	entities []graph.EntityID
	// from and to are its place among the question's terms.
	from, to int
	// rarity is the sum of its terms' rarities.
	rarity float32
	// sure says from 0 to 1 how unlikely the words are to be there by chance.
	sure float32
}

// findAnchors returns the names in a question that are not part of a longer
// one, the rarest first.
func (w *Walker) findAnchors(q *query) []anchor {
	terms := termsOf(q.whole.tokens)
	var found []anchor
	for _, hit := range q.whole.top(w.index.Names, nameHits) {
		name := termsOf(w.bareName(hit.Entity))
		from := placeOfName(terms, name)
		if from < 0 || len(name) == 0 {
			continue
		}
		a := anchor{entities: []graph.EntityID{hit.Entity}, from: from, to: from + len(name)}
		if i := slices.IndexFunc(found, func(b anchor) bool { return b.from == a.from && b.to == a.to }); i >= 0 {
			found[i].entities = append(found[i].entities, hit.Entity)
			continue
		}
		for _, term := range name {
			a.rarity += w.index.All.Rarity(term)
		}
		found = append(found, a)
	}
	slices.SortStableFunc(found, func(a, b anchor) int { return cmp.Compare(b.rarity, a.rarity) })
	var anchors []anchor
	for _, a := range found {
		if !slices.ContainsFunc(anchors, func(b anchor) bool { return b.from <= a.from && a.to <= b.to }) {
			a.sure = w.sureness(a, q.whole.tokens)
			anchors = append(anchors, a)
		}
	}
	return anchors
}

// placeOfName returns where a name's terms first stand together, or -1. Three or more
// may come in any order: "the Holland floods of 1953" names "1953 Holland floods".
func placeOfName(terms, name []search.Term) int {
	if at := indexOf(terms, name); at >= 0 || len(name) < 3 {
		return at
	}
	sorted := slices.Sorted(slices.Values(name))
	for at := 0; at+len(name) <= len(terms); at++ {
		run := terms[at : at+len(name)]
		if slices.Contains(name, run[0]) && slices.Equal(slices.Sorted(slices.Values(run)), sorted) {
			return at
		}
	}
	return -1
}

func (w *Walker) sureness(a anchor, question []search.Token) float32 {
	sure := min(1, a.rarity/(2*w.index.All.RarityOf(1)))
	switch first := question[a.from]; {
	case !first.Capital() && slices.ContainsFunc(question[1:], search.Token.Capital):
		// Whoever asks writes names with capitals, so this is none.
		return sure / 5
	case !first.Capital():
		return sure
	}
	sure = (1 + sure) / 2
	inLonger := func(i int) bool {
		return 0 < i && i < len(question) && question[i].Adjoins() && question[i].Capital() && question[i-1].Capital()
	}
	if a.to-a.from == 1 && (inLonger(a.from) || inLonger(a.to)) {
		return sure / 2
	}
	return sure
}

// bareName returns the terms of an entity's name without a closing remark in
// brackets, which people leave out.
func (w *Walker) bareName(e graph.EntityID) []search.Token {
	name, tokens := w.graph.Entities[e].Name, w.index.NameTexts(e)[0].Tokens
	if bare, remark, _ := strings.CutLast(name, " ("); bare != "" && strings.HasSuffix(remark, ")") {
		tokens = tokens[:max(0, len(tokens)-len(search.Terms(name[len(bare):])))]
	}
	return tokens
}

func termsOf(tokens []search.Token) []search.Term {
	terms := make([]search.Term, len(tokens))
	for i, token := range tokens {
		terms[i] = token.Term()
	}
	return terms
}
