package walk

import (
	"cmp"
	"slices"

	"kgaudit/explore/search"
	"kgaudit/jsonld/graph"
)

// lead is a proper name in an entity's text that the question lacks. The next
// entity of a multi-hop question is usually found under one.
type lead struct {
	terms []search.Term
	// weight is about 1 for a name that an entity opens with.
	weight float32
}

const (
	// maxLeads is how many leads of an entity are followed.
	maxLeads = 16
	// maxNames is how many names are looked at to find them.
	maxNames = 64
	// laterSentence is the weight of a name after a text's first sentence.
	laterSentence = 0.3
	// nearness is the gain for the share of the question that stands beside a
	// name, as "director" does in "directed by Ann Lee".
	nearness = 4.5
	// wordsBefore and wordsAfter bound what counts as beside.
	wordsBefore, wordsAfter = 3, 1
	maxLeadWeight           = 1.5
)

// leads returns the weightiest leads of an entity.
func (s *state) leads(e graph.EntityID) []lead {
	name := s.index.NameTexts(e)[0].Tokens
	named := s.whole.held(name)
	var leads []lead
	collect := func(sentence []search.Token, weight float32) {
		for from, to := properName(sentence, 0); from < to; from, to = properName(sentence, to) {
			run := sentence[from:to]
			if !slices.ContainsFunc(run, func(t search.Token) bool { return s.whole.bit(t) == 0 }) {
				continue
			}
			beside := s.whole.held(sentence[max(0, from-wordsBefore):min(len(sentence), to+wordsAfter)])
			weight := min(weight+nearness*s.whole.share(beside&^named), maxLeadWeight)
			if i := slices.IndexFunc(leads, func(l lead) bool { return spells(run, l.terms) }); i >= 0 {
				leads[i].weight = max(leads[i].weight, weight)
			} else if len(leads) < maxNames || weight > 1 && len(leads) < 2*maxNames {
				leads = append(leads, lead{termsOf(run), weight})
			}
		}
	}
	collect(name, 1)
	for _, text := range s.index.FactTexts(e) {
		collect(text.Sentence(0), 1)
		for i := 1; i < text.Sentences(); i++ {
			collect(text.Sentence(i), laterSentence)
		}
	}
	slices.SortStableFunc(leads, func(a, b lead) int { return cmp.Compare(b.weight, a.weight) })
	return leads[:min(len(leads), maxLeads)]
}

// properName returns the bounds of the next run of capitalised words, which are
// equal if there is none.
func properName(tokens []search.Token, start int) (from, to int) {
	for from = start; from < len(tokens) && !tokens[from].Capital(); {
		from++
	}
	for to = from; to < len(tokens) && tokens[to].Capital() && (to == from || tokens[to].Adjoins()); {
		to++
	}
	return from, to
}

func spells(tokens []search.Token, terms []search.Term) bool {
	return slices.EqualFunc(tokens, terms, func(token search.Token, term search.Term) bool { return token.Term() == term })
}

// likeness says from 0 to 1 how nearly a lead is the given name.
func (l lead) likeness(name []search.Token) float32 {
	var shared int
	for _, token := range name {
		if slices.Contains(l.terms, token.Term()) {
			shared++
		}
	}
	return min(1, float32(shared*shared)/float32(max(1, len(name)*len(l.terms))))
}
