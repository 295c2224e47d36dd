package walk

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"kgaudit/explore/search"
	"kgaudit/jsonld/graph"
)

// maxTerms lets a phrase's terms be marked in one machine word.
const maxTerms = 64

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
		if term == search.Unknown && hasHiragana(terms[i]) {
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

func hasHiragana(word string) bool {
	return strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Hiragana, r) })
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

// steepWeights returns the terms' weights to the power 1.5, again as shares. By plain
// rarity, a long text that holds many middling words outweighs the one with the telling word.
func (p *phrase) steepWeights() []float32 {
	weights := make([]float32, len(p.terms))
	var sum float32
	for i, t := range p.terms {
		weights[i] = t.Weight * float32(math.Sqrt(float64(t.Weight)))
		sum += weights[i]
	}
	for i := range weights {
		weights[i] /= sum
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
