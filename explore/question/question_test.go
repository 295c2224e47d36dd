package question_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"kgaudit/crawl/page"
	"kgaudit/crawl/snapshot"
	"kgaudit/explore"
	"kgaudit/explore/question"
	"kgaudit/explore/walk"
)

const origin = "https://example.com"

var summaries = map[string]string{
	"Anvil":   "A block of forged steel on which hot metal is hammered into shape.",
	"Bellows": "A leather bag that blows air into the coals to raise their heat.",
	"Chisel":  "A hardened wedge for cutting bars while they still glow orange.",
}

// forge has three product pages, of which Anvil's prose links to Bellows.
func forge(markup func(name string) string) *explore.Site {
	snap := &snapshot.Snapshot{Kind: snapshot.Site, Origin: origin}
	for _, name := range []string{"Anvil", "Bellows", "Chisel"} {
		html := fmt.Sprintf(`<title>%s</title><meta property="og:type" content="product"><h1>%[1]s</h1><p>%s</p>`, name, summaries[name])
		if name == "Anvil" {
			html += `<p>Every smith keeps it beside <a href="/Bellows">the air pump</a> of the hearth.</p>`
		}
		if properties := markup(name); properties != "" {
			html += fmt.Sprintf(`<script type="application/ld+json">{"@context":"https://schema.org","@type":"Product","name":%q,%s}</script>`, name, properties)
		}
		snap.Pages = append(snap.Pages, page.Scan(origin+"/"+name, nil, []byte(html)))
	}
	return explore.Open(snap)
}

func described(name string) string { return fmt.Sprintf(`"description":%q`, summaries[name]) }

func headline(site *explore.Site) []question.Question {
	return slices.DeleteFunc(site.Questions(150, 1), func(q question.Question) bool { return !q.Kind.InHeadline() })
}

func TestHeadlineQuestionsDoNotDependOnMarkup(t *testing.T) {
	bare, marked := headline(forge(func(string) string { return "" })), headline(forge(described))
	if len(bare) < 10 || !slices.EqualFunc(bare, marked, func(a, b question.Question) bool { return a.ID == b.ID && a.Text == b.Text }) {
		t.Errorf("without markup: %v\nwith: %v", bare, marked)
	}
	for _, q := range bare {
		if q.Kind == question.Bridge && strings.Contains(q.Text, q.Gold.Expected) {
			t.Errorf("%q gives its answer away", q.Text)
		}
	}
}

func TestGrades(t *testing.T) {
	also := func(page, more string) func(string) string {
		return func(name string) string {
			if name == page {
				return described(name) + "," + more
			}
			return described(name)
		}
	}
	const price, bridge, about = "How much does “Anvil” cost", "“Anvil” refers to", "What is “Anvil” about"
	for _, c := range []struct {
		name, question string
		markup         func(string) string
		want           question.Cause
	}{
		{"no markup", about, func(string) string { return "" }, question.NoEntity},
		{"its own description", about, described, ""},
		{"a slogan", about, func(string) string { return `"description":"Quality tools delivered quickly worldwide."` }, question.NoText},
		{"its price", price, also("Anvil", `"offers":{"@type":"Offer","price":90}`), ""},
		{"a sibling's price", price, also("Chisel", `"offers":{"@type":"Offer","price":9}`), question.NoValue},
		{"found by search alone", bridge, described, question.NoLink},
		{"a direct link", bridge, also("Anvil", `"isRelatedTo":{"@id":"/Bellows"}`), ""},
		{"a link the other way", bridge, also("Bellows", `"isRelatedTo":{"@id":"/Anvil"}`), ""},
		{"a detour", bridge, also("Chisel", `"isRelatedTo":[{"@id":"/Anvil"},{"@id":"/Bellows"}]`), question.NoLink},
	} {
		site := forge(c.markup)
		questions := slices.DeleteFunc(headline(site), func(q question.Question) bool { return !strings.HasPrefix(q.Text, c.question) })
		if len(questions) != 1 {
			t.Fatalf("%s: %d questions start with %q", c.name, len(questions), c.question)
		}
		if got := site.Ask(questions, walk.Guided, 0)[0].Grade; got.Cause != c.want || got.Passed != (c.want == "") || got.Overreach {
			t.Errorf("%s: %+v, want %q", c.name, got, c.want)
		}
	}
}

func TestAnotherProductsPriceIsOverreach(t *testing.T) {
	site := forge(func(name string) string { return fmt.Sprintf(`"offers":{"@type":"Offer","price":%d}`, len(name)) })
	prices := slices.DeleteFunc(headline(site), func(q question.Question) bool { return q.Gold.Property != "offers.price" })
	probe := site.Ask(prices[:1], walk.Guided, 0)[0].Probe
	if right, wrong := site.View().Grade(prices[0], &probe), site.View().Grade(prices[1], &probe); right.Overreach || !wrong.Overreach || wrong.Passed {
		t.Errorf("for its own question %+v, for another's %+v", right, wrong)
	}
}

func TestAWrittenAnswerMayGiveTheFactOfWhatThePageIsAbout(t *testing.T) {
	view := forge(func(string) string {
		return `"about":{"@type":"Product","@id":"#reviewed","name":"Smithy Kit","offers":{"@type":"Offer","price":90}}`
	}).View()
	q := question.Question{Kind: question.Fact, Text: "How much does “Anvil” cost?", Gold: question.Gold{Page: origin + "/Anvil", Property: "offers.price"}}
	if grade := view.Grade(q, &walk.Probe{}); grade.Cause != question.NotFound {
		t.Fatalf("the markup should hold the price: %+v", grade)
	}
	if right, wrong := view.Mark(q, "It costs 90."), view.Mark(q, "It costs 15."); right != question.Correct || wrong != question.Wrong {
		t.Errorf("the price is marked %s, and another %s", right, wrong)
	}
}
