package walk_test

import (
	"testing"

	"kgaudit/explore/walk"
	"kgaudit/jsonld/graph"
)

func teaSchool() *graph.Graph {
	school := entity("Organization", "Leaf House", "description", "A school for tea drinkers.")
	school.Hub, school.Owner, school.URL = true, true, "https://learn.camellia.example/"
	french := entity("DefinedTerm", "Infusion", "description", "Des feuilles dans l'eau chaude.", "inLanguage", "fr-CA")
	french.URL += "-fr"
	return join([]graph.Entity{
		school,
		entity("CollectionPage", "Tasting note - Leaf House"),
		entity("WebPage", "Tasting notes - Leaf House", "description", "Put flavours into words."),
		entity("WebPage", "Preparing for ceremonies - Leaf House", "description", "Lay out the bowls early."),
		entity("WebPage", "Kettles - Leaf House", "description", "Ours are iron. Descale them monthly."),
		entity("WebPage", "Strainers - Leaf House", "description", "Overview"),
		entity("DefinedTerm", "Infusion", "description", "Leaves in hot water.", "inLanguage", "en"),
		french,
		entity("Recipe", "Chai"),
		entity("Recipe", "Iced chai", "description", "A drink for summer."),
		entity("Product", "Bamboo whisk", "description", "Cut from one piece.", "offers.price", "9"),
		entity("Product", "Steel whisk", "description", "It never splits."),
		entity("Article", "Timer 3.5.0 Released", "description", "It now rings twice."),
		entity("Question", "京都でほうじ茶のおすすめ店は？", "acceptedAnswer.text", "駅前の茶舗です。"),
	})
}

func TestGuidedAnswersSearchQueries(t *testing.T) {
	w := walk.New(teaSchool(), nil)
	for query, want := range map[string]string{
		"tasting note":                  "Put flavours into words.",
		"camellia tasting notes guide":  "Put flavours into words.",
		"how to prepare for a ceremony": "Lay out the bowls early.",
		"how do I descale a kettle":     "Descale them monthly.",
		"what is an infusion":           "Leaves in hot water.",
		"Qu'est-ce que l'infusion ?":    "Des feuilles dans l'eau chaude.",
		"what is camellia":              "A school for tea drinkers.",
		"leaf house bamboo whisk price": "9",
		"京都でほうじ茶のおすすめは？":                "駅前の茶舗です。",
	} {
		if p := w.Run(query, walk.Guided, 0); p.Answer.Text != want {
			t.Errorf("%s\ngot %q (%s, %.2f), want %q", query, p.Answer.Text, p.Stop, p.Confidence, want)
		}
	}
}

func TestGuidedDeclinesNearMisses(t *testing.T) {
	w := walk.New(teaSchool(), nil)
	for _, query := range []string{
		"camellia parking fees", "tasting notes template", "how to repair a kettle", "why kettles", "strainers",
		"chai recipe", "steel whisk price", "leaf house steel whisk price", "timer 5.0", "奈良でほうじ茶のおすすめは？",
	} {
		if p := w.Run(query, walk.Guided, 0); p.Stop == walk.Answered {
			t.Errorf("%s\nanswered %q", query, p.Answer.Text)
		}
	}
}
