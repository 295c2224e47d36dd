package search_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"kgaudit/explore/search"
	"kgaudit/jsonld/graph"
)

func TestSpellingsOfOneThingShareTerms(t *testing.T) {
	for _, pair := range [][2]string{
		{"Brewing the teas", "brewed tea"},
		{"CAFÉ crème", "cafe\u0301 creme"},
		{"l’œuvre des châteaux", "oeuvres château"},
		{"les journaux", "journal"},
		{"director", "directed"},
		{"ＡＢＣ１２ ｶﾞｲﾄﾞ", "abc12 ガイド"},
		{"co\u00adoperate", "cooperate"},
	} {
		if a, b := search.Terms(pair[0]), search.Terms(pair[1]); len(a) == 0 || !slices.Equal(a, b) {
			t.Errorf("%q gives %q, but %q gives %q", pair[0], a, pair[1], b)
		}
	}
}

func TestKey(t *testing.T) {
	for name, want := range map[string]string{"Café™ No. 5!": "cafe no 5", "栄の 店10選": "栄 の 店 10 選", "栄の店 10選": "栄 の 店 10 選"} {
		if got := search.Key(name); got != want {
			t.Errorf("%q gives %q, want %q", name, got, want)
		}
	}
}

func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"What is it?": "",
		"un thé":      "the",
		"名古屋のカフェ2軒":   "名古 古屋 屋の のカ カフ フェ 2 軒",
		"v3.1 (beta)": "v3 1 beta",
	} {
		if got := strings.Join(search.Terms(text), " "); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func described(name, text string) graph.Entity {
	return graph.Entity{Name: name, Facts: []graph.Fact{{Path: "description", Text: text}}}
}

func TestSearch(t *testing.T) {
	index := search.NewIndex(graph.New([]graph.Entity{
		described("Kettles", "They boil water for oolong."),
		described("Oolong", "Partly oxidised leaves."),
		described("Théières", "Des récipients en argile."),
		described("味噌カツ", "名古屋の名物料理です。"),
		{Name: "About us", Aliases: []string{"Our story"}, Types: []string{"Organization"}},
	}, nil), nil)
	for text, want := range map[string]graph.EntityID{"oolong": 1, "boiling": 0, "une theiere": 2, "名物は何": 3, "story": 4, "organization": 4} {
		if hits := index.Search(text, 1); len(hits) != 1 || hits[0].Entity != want {
			t.Errorf("%q finds %v, want %d", text, hits, want)
		}
	}
	if got := index.Named("ABOUT US!"); !slices.Equal(got, []graph.EntityID{4}) {
		t.Errorf("a name of stop words finds %v", got)
	}
}

func TestCommonTermsStillRank(t *testing.T) {
	entities := make([]graph.Entity, 5000)
	for i := range entities {
		entities[i] = described("Gift card", fmt.Sprint("A voucher for the shop, number ", i))
	}
	entities[4000] = described("Gift card", "Gift")
	entities[4500] = described("Other", "A ribbon for the shop, number one")
	entities[4600] = described("Other", "A ribbon for the gift, number one")
	index := search.NewIndex(graph.New(entities, nil), nil)
	for text, want := range map[string]graph.EntityID{"gift card": 4000, "gift ribbon": 4600} {
		if hits := index.Search(text, 3); hits[0].Entity != want {
			t.Errorf("%q finds %v, want %d first", text, hits, want)
		}
	}
}

// FuzzAnalysis checks that sentences lose no text, and that an indexed text is
// found by its own words.
func FuzzAnalysis(f *testing.F) {
	for _, text := range []string{"One here. Two? J. R. Three!", "一つ。二つ", strings.Repeat("long ", 200), "\xff\n", ""} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, source string) {
		index := search.NewIndex(graph.New([]graph.Entity{described("", source)}, nil), nil)
		text := index.FactTexts(0)[0]
		var joined strings.Builder
		for i := range text.Sentences() {
			sentence := text.Quote(source, i, i+1)
			joined.WriteString(sentence)
			if len(text.Sentence(i)) > 0 && len(index.Search(sentence, 1)) == 0 {
				t.Errorf("%q is not found", sentence)
			}
		}
		if got, want := strings.Join(strings.Fields(joined.String()), ""), strings.Join(strings.Fields(source), ""); got != want {
			t.Errorf("the sentences of %q make %q", source, got)
		}
	})
}
