package rdf

import (
	"testing"

	"pgregory.net/rapid"

	_ "kgaudit/crawl/testenv/seeded"
)

func TestDictionaryActsAsAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d, ids := NewDictionary(), map[Term]ID{{}: 0}
		for range 200 {
			if rapid.IntRange(0, 60).Draw(t, "extend") == 30 {
				d = d.Extend()
			}
			term := Term{Kind: Kind(rapid.IntRange(1, 3).Draw(t, "kind")), Value: rapid.StringMatching(`[a-e]{0,3}`).Draw(t, "value")}
			if term.Kind == Literal {
				term.Language = rapid.SampledFrom([]string{"", "en"}).Draw(t, "language")
			}
			if got := d.Lookup(term); got != ids[term] {
				t.Fatalf("%v has id %d, want %d", term, got, ids[term])
			}
			if ids[term] == 0 {
				ids[term] = ID(len(ids))
			}
			if got := d.Intern(term); got != ids[term] || d.Len() != len(ids) {
				t.Fatalf("%v was given id %d, want %d", term, got, ids[term])
			}
		}
		for term, id := range ids {
			if d.Term(id) != term {
				t.Fatalf("id %d is %v, want %v", id, d.Term(id), term)
			}
		}
	})
}

func TestTerms(t *testing.T) {
	for _, test := range []struct {
		term       Term
		text       string
		wellFormed bool
	}{
		{NewIRI("https://example.com/é%20#a"), "<https://example.com/é%20#a>", true},
		{NewIRI("x:a b>"), `<x:a\u0020b\u003E>`, false},
		{NewIRI("x:50%"), "<x:50%>", false},
		{NewIRI("x:a#b#c"), "<x:a#b#c>", false},
		{NewIRI("/a:b"), "</a:b>", false},
		{Term{Kind: Blank, Value: "b1"}, "_:b1", true},
		{NewString("a\"\\\n\x1b"), `"a\"\\\n\u001B"`, true},
		{Term{Kind: Literal, Value: "a", Language: "en_US"}, `"a"@en_US`, false},
		{Term{Kind: Literal, Value: "1", Datatype: XSD + "integer"}, `"1"^^<` + XSD + `integer>`, true},
	} {
		if test.term.String() != test.text || test.term.WellFormed() != test.wellFormed {
			t.Errorf("%s (well formed: %t), want %s (%t)", test.term, test.term.WellFormed(), test.text, test.wellFormed)
		}
	}
}
