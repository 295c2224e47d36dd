package walk_test

import (
	"slices"
	"strings"
	"testing"

	"kgaudit/explore/walk"
	"kgaudit/jsonld/graph"
)

// entity makes an entity from its type, its name, and paths and texts in turn.
func entity(kind, name string, facts ...string) graph.Entity {
	e := graph.Entity{IRI: "urn:" + name, URL: "https://tea.example/" + name, Types: []string{kind}, Name: name}
	for pair := range slices.Chunk(facts, 2) {
		e.Facts = append(e.Facts, graph.Fact{Path: pair[0], Text: pair[1]})
	}
	return e
}

// join makes a graph with links written as "from>path>to", by name.
func join(entities []graph.Entity, links ...string) *graph.Graph {
	id := func(name string) graph.EntityID {
		return graph.EntityID(slices.IndexFunc(entities, func(e graph.Entity) bool { return e.Name == name }))
	}
	var made []graph.Link
	for _, link := range links {
		parts := strings.Split(link, ">")
		made = append(made, graph.Link{From: id(parts[0]), Path: parts[1], To: id(parts[2])})
	}
	return graph.New(entities, made)
}

func teaShop() *graph.Graph {
	shop := entity("Organization", "Leaf House", "telephone", "+44 20 7946 0000")
	shop.Hub, shop.Owner = true, true
	return join([]graph.Entity{
		shop,
		entity("Article", "Oolong basics", "description", "A first look at partly oxidised leaves.", "datePublished", "2024-03-01", "wordCount", "900"),
		entity("Article", "Water for brewing", "description", "Soft spring water brings out sweetness. Never boil it twice."),
		entity("Article", "Clay pots", "description", "Unglazed vessels soak up flavour over the years."),
		entity("Article", "Storing leaves", "description", "Keep tins airtight, dark and cool."),
		entity("Article", "Price of patience"),
		entity("Person", "Mei Lin", "jobTitle", "Taster"),
		entity("Organization", "Tasters' Guild", "description", "A society of professional cuppers."),
		entity("Product", "Green tea 100 g", "offers.price", "7.50", "offers.priceCurrency", "GBP",
			"offers.availability", "https://schema.org/InStock", "aggregateRating.ratingValue", "4.6", "brand.name", "Hillside"),
		entity("Product", "Green tea 200 g", "description", "The larger tin. It contains no nuts."),
		entity("Product", "Smoked Lapsang Souchong caddy", "offers.price", "12"),
		entity("Recipe", "Matcha cake", "recipeIngredient", "flour", "recipeIngredient", "matcha", "totalTime", "PT1H", "recipeYield", "8"),
		entity("Event", "Spring tasting", "startDate", "2025-04-05"),
		entity("Event", "Harvest fair", "location.name", "The Green", "location.address.streetAddress", "1 Green Lane"),
		entity("Place", "Old Mill", "address.streetAddress", "3 Weir Road", "address.addressLocality", "Bath"),
		entity("Restaurant", "喫茶みどり", "servesCuisine", "和菓子", "openingHours", "Mo-Fr 09:00-17:00", "address.streetAddress", "栄3丁目"),
		entity("Question", "How long does delivery take?", "acceptedAnswer.text", "Two working days."),
		entity("Question", "駐車場はありますか？", "acceptedAnswer.text", "店の裏に三台分あります。"),
		entity("WebPage", "Aide", "text", "Bienvenue. Peut-on retourner un thé ouvert ? Non, pour des raisons d'hygiène."),
		entity("WebPage", "Story: April – Leaf House", "description", "How April came to love sencha."),
		entity("Article", "夜の茶会を楽しむ技術【保存版】", "datePublished", "2026-01-02"),
		entity("Article", "Timer 3.9.0 Released", "datePublished", "2020-08-05", "description", "A new version."),
		entity("DefinedTerm", "Théière", "description", "Un récipient."),
		entity("DefinedTerm", "Theiere", "description", "A loan word."),
		entity("DefinedTerm", "Thé", "description", "Une boisson."),
		entity("DefinedTerm", "The", "description", "An article."),
		entity("DefinedTerm", "Flush", "description", "One period of picking."),
		entity("DefinedTermSet", "Words of the trade"),
	},
		"Oolong basics>author>Mei Lin", "Mei Lin>worksFor>Tasters' Guild", "Oolong basics>publisher>Leaf House",
		"Water for brewing>publisher>Leaf House", "Storing leaves>publisher>Leaf House",
		"Oolong basics>mentions>Water for brewing", "Water for brewing>mentions>Clay pots", "Clay pots>author>Mei Lin",
		"Spring tasting>location>Old Mill", "Spring tasting>organizer>Leaf House", "Words of the trade>hasDefinedTerm>Flush")
}

func TestGuidedAnswers(t *testing.T) {
	w := walk.New(teaShop(), nil)
	for question, want := range map[string]string{
		"What is “Oolong basics” about?":                                                        "A first look at partly oxidised leaves.",
		"What is “Oolong basics | Leaf House” about?":                                           "A first look at partly oxidised leaves.",
		"Who wrote “Oolong basics”?":                                                            "Mei Lin",
		"When was “Oolong basics” published?":                                                   "2024-03-01",
		"Who published “Oolong basics”?":                                                        "Leaf House",
		"What is the word count of “Oolong basics”?":                                            "900",
		"Which organisation does the author of “Oolong basics” work for?":                       "Tasters' Guild",
		"Who makes “Green tea 100 g”?":                                                          "Hillside",
		"How much does “Green tea 100 g” cost?":                                                 "7.50 GBP",
		"Is “Green tea 100 g” in stock?":                                                        "InStock",
		"How is “Green tea 100 g” rated?":                                                       "4.6",
		"Does “Green tea 200 g” contain nuts?":                                                  "It contains no nuts.",
		"What are the ingredients of “Matcha cake”?":                                            "flour; matcha",
		"How long does “Matcha cake” take to make?":                                             "PT1H",
		"How many servings does “Matcha cake” make?":                                            "8",
		"When does “Spring tasting” start?":                                                     "2025-04-05",
		"Where does “Spring tasting” take place?":                                               "Old Mill",
		"Who organises “Spring tasting”?":                                                       "Leaf House",
		"What is the address of the venue of “Spring tasting”?":                                 "3 Weir Road, Bath",
		"What is the address of the venue of “Harvest fair”?":                                   "1 Green Lane",
		"Where does “Harvest fair” take place?":                                                 "The Green",
		"What is the phone number of “Leaf House”?":                                             "+44 20 7946 0000",
		"When is “喫茶みどり” open?":                                                                 "Mo-Fr 09:00-17:00",
		"What cuisine does “喫茶みどり” serve?":                                                      "和菓子",
		"Which glossary does “Flush” belong to?":                                                "Words of the trade",
		"Starting from “Clay pots”, follow “author”, then “works for”. Where does that lead?":   "Tasters' Guild",
		"Starting from “Water for brewing”, follow “mentions” backwards. Where does that lead?": "Oolong basics",
		"Starting from “Water for brewing”, follow “mentions”. Where does that lead?":           "Clay pots",
		"What is “April” about?":                                                                "How April came to love sencha.",
		"What is “Thé” about?":                                                                  "Une boisson.",
		"When was “夜の茶会を 楽しむ技術” published?":                                                     "2026-01-02",
		"When was Timer 3.9.0 released?":                                                        "2020-08-05",
		"Qu'est-ce qu'une théière ?":                                                            "Un récipient.",
		"喫茶みどりの営業時間を教えてください":                                                                    "Mo-Fr 09:00-17:00",
		"How long does delivery take?":                                                          "Two working days.",
		"駐車場はありますか？":                                                                            "店の裏に三台分あります。",
		"Peut-on retourner un thé ouvert ?":                                                     "Peut-on retourner un thé ouvert ? Non, pour des raisons d'hygiène.",
		"how much is the lapsang":                                                               "12",
		"Who is the author of oolong basics?":                                                   "Mei Lin",
		"Where does Oolong basics's author work?":                                               "Tasters' Guild",
		"What is your phone number?":                                                            "+44 20 7946 0000",
		"What is a flush?":                                                                      "One period of picking.",
		"Quel est le prix du green tea 100 g ?":                                                 "7.50 GBP",
		"喫茶みどりの住所は？":                                                                            "栄3丁目",

		"“Oolong basics” refers to something described as “soft spring water brings out sweetness”. What is it?":                                                             "Water for brewing",
		"“Oolong basics” refers to something described as “Never boil it twice”, which refers to something described as “Unglazed vessels soak”. What is the last of these?": "Clay pots",
		"Starting from “Tasters' Guild”, follow “works for” to something named “Mei Lin”, then “author” to something described as “vessels soak up”. Where does that lead?":  "Clay pots",
	} {
		p := w.Run(question, walk.Guided, 0)
		if p.Answer.Text != want || p.Stop != walk.Answered || p.Evidence[0].Entity != p.Answer.Entity {
			t.Errorf("%s\ngot %q (%s, %.2f, %v), want %q", question, p.Answer.Text, p.Stop, p.Confidence, p.Steps, want)
		}
	}
}

func TestGuidedDeclines(t *testing.T) {
	w := walk.New(teaShop(), nil)
	for _, question := range []string{
		"How much does “Green tea 200 g” cost?",
		"How much does “Green tea 300 g” cost?",
		"How much does “Green tea” cost?",
		"How much does green tea 200 g cost?",
		"What is “Price of patience” about?",
		"What is “Oolong” about?",
		"Who wrote “Water for brewing”?",
		"Who wrote the sequel of “Oolong basics”?",
		"Which organisation does the author of “Storing leaves” work for?",
		"How long does a refund take?",
		"What is Leaf House?",
		"When did Timer 9.0 come out?",
		"Why “Oolong basics”?",
		"When does “All dates for Spring tasting” start?",
		"“Oolong basics” refers to something described as “Keep tins airtight”. What is it?",
	} {
		if p := w.Run(question, walk.Guided, 0); p.Stop == walk.Answered || p.Answer.Text != "" {
			t.Errorf("%s\nanswered %q with confidence %.2f", question, p.Answer.Text, p.Confidence)
		}
	}
}
