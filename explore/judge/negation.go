package judge

import (
	"encoding/json/jsontext"
	"fmt"
	"slices"
)

var flagNames = map[jsontext.Kind]string{'t': "true", 'f': "false", 'n': "unknown"}

// wrongFlag tests a claim against the fields that are true, false or null. Null supports neither yes nor no.
func (k *knowledge) wrongFlag(c claim, facts []*fact) string {
	for _, f := range facts {
		if f.flag == 0 {
			continue
		}
		w, mentioned := k.mentionOf(c, f)
		bearsOut := func(other *fact) bool {
			if other.flag != 0 {
				return slices.Equal(other.label, f.label) && other.flag != 'n' && w.negated == (other.flag == 'f')
			}
			return slices.ContainsFunc(other.words, func(v word) bool { return v.term == w.term && v.negated == w.negated })
		}
		if mentioned && !slices.ContainsFunc(facts, bearsOut) {
			return fmt.Sprintf("the evidence gives %q as %s", f.text(), flagNames[f.flag])
		}
	}
	return ""
}

// mentionOf finds the word by which a claim speaks of a field: one of its label that no other label shares.
func (k *knowledge) mentionOf(c claim, f *fact) (word, bool) {
	for i, w := range c.words {
		if compound := c.compound(i); f.terms[compound] {
			w.term = compound
		}
		inOtherLabel := func(at int) bool {
			return slices.Contains(k.facts[at].label, w.term) && !slices.Equal(k.facts[at].label, f.label)
		}
		if f.terms[w.term] && w.weighty() && !slices.ContainsFunc(k.where[w.term], inOtherLabel) {
			return w, true
		}
	}
	return word{}, false
}

// reversed finds a fact that says what the claim says but for a negation, unless another agrees with the claim.
// skip holds the terms that say only whom the claim is about.
func reversed(c claim, facts []*fact, skip map[string]bool) string {
	const closeShare, spareTerms = 0.7, 3
	terms, denied := c.polarity()
	terms = slices.DeleteFunc(terms, func(term string) bool { return skip[term] })
	reason := ""
	for _, f := range facts {
		shared := 0
		for _, term := range terms {
			if f.terms[term] {
				shared++
			}
		}
		if f.flag != 0 || shared == 0 || float64(shared) < closeShare*float64(len(terms)) {
			continue
		}
		factTerms, factDenied := f.polarity()
		if len(factTerms) > 2*shared+spareTerms {
			continue // It says much else, and its negation may belong to that.
		}
		// The whole of the negated phrase must recur, or it is some other thing that is denied.
		if !f.denies && within(denied, factTerms) || !c.denies && within(factDenied, terms) {
			reason = fmt.Sprintf("the evidence says the opposite: %q", f.text())
		} else {
			return ""
		}
	}
	return reason
}

// polarity gives a statement's weighty terms, and those of them that are negated.
func (s *statement) polarity() (terms, denied []string) {
	for _, w := range s.words {
		if w.weighty() {
			terms = append(terms, w.term)
			if w.negated {
				denied = append(denied, w.term)
			}
		}
	}
	return terms, denied
}

func within(some, all []string) bool {
	return len(some) > 0 && !slices.ContainsFunc(some, func(term string) bool { return !slices.Contains(all, term) })
}
