package ask_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"kgaudit/crawl/page"
	"kgaudit/crawl/snapshot"
	"kgaudit/explore"
	"kgaudit/explore/ask"
	"kgaudit/explore/walk"
)

// pages holds one page a line, with " | " between its blocks.
const pages = `"@type":"Article","headline":"First Flush","author":{"@type":"Person","name":"Ada Frost","worksFor":{"@type":"Organization","name":"Leaf Guild"}},"editor":"Bo Lund","about":"tea","datePublished":"2024-03-05T23:00:00-08:00"
"@type":"BlogPosting","headline":"Second Steep","author":"ada frost","about":["tea","coffee"],"datePublished":"June 1, 2024","keywords":"Brewing, water"
"@type":"NewsArticle","headline":"Bean Prices","author":{"@type":"Person","name":"Bo Lund"},"about":"coffee","datePublished":"25/12/2023","keywords":["brewing"]
"@type":"Article","headline":"Cocoa Notes","author":[{"@type":"Person","name":"Cy Moss"},{"@type":"Person","name":"Bo Lund"}],"about":"tea","datePublished":"03/04/2023"
"@type":"Product","name":"Kettle","sku":"k","brand":"Luma","offers":{"@type":"Offer","price":"1,200.00","priceCurrency":"USD","availability":"https://schema.org/InStock"} | "@type":"Product","name":"Kettle","sku":"k","offers":{"@type":"Offer","price":1100}
"@type":"Product","name":"Cup","brand":{"name":"LUMA"},"offers":{"@type":"Offer","price":8,"priceCurrency":"USD","availability":"https://schema.org/OutOfStock"}
"@type":"Product","name":"Tray","offers":{"@type":"Offer","price":"19.50","priceCurrency":"USD"}
"@type":"Recipe","name":"Chai","totalTime":"PT1H5M","recipeIngredient":["tea","milk"]
"@type":"Recipe","name":"Iced Tea","totalTime":"PT10M","recipeIngredient":["tea"]`

func newAsker() *ask.Asker {
	snap := &snapshot.Snapshot{Kind: snapshot.Site, Origin: "https://example.com", Taken: time.Date(2025, 2, 1, 0, 0, 0, 0, time.UTC)}
	for i, line := range strings.Split(pages, "\n") {
		address := fmt.Sprintf("https://example.com/%d", i)
		p := &page.Page{URL: address, Base: address}
		for block := range strings.SplitSeq(line, " | ") {
			p.Blocks = append(p.Blocks, page.Block{Syntax: page.JSONLD, Text: `{"@context":"https://schema.org",` + block + "}"})
		}
		snap.Pages = append(snap.Pages, p)
	}
	snap.Pages = append(snap.Pages, &page.Page{URL: "https://example.com/bare"})
	return ask.New(explore.Open(snap))
}

// cases gives each question's values, or "?" and what the refusal must name.
const cases = `How many articles are there? = 4
How many blog posts are there? = 1
How many products are there? = 3
How many pages are there? = 10
How many events are there? = 0
How many authors are there? = 3
How many brands are there? = 1
HOW MANY PRODUCTS HAVE NO BRAND = 1
How many articles did Ada Frost write? = 2
How many articles did Ada Frost edit? = 0
How many articles did Bo Lund edit? = 1
How many articles weren’t written by Bo Lund? = 2
How many articles are about tea and coffee? = 1
How many articles are about tea or coffee? = 4
How many articles are about tea but not about coffee? = 2
How many articles are tagged brewing? = 2
How many articles were published on 5 March 2024? = 1
How many articles were published in April 2023? = 1
How many articles were published last year? = 2
How many articles have more than one author? = 1
How many authors did not publish an article in 2024? = 2
How many authors wrote exactly two articles? = 2
Which author wrote the most articles? = Ada Frost; Bo Lund
Which author wrote the most articles in 2024? = Ada Frost
Which author wrote the fewest articles in 2023? = Ada Frost
Who has the second most articles? = Cy Moss
Which year had the most articles about coffee? = 2023; 2024
Are there more articles about tea than about coffee? = yes
Are there more articles about tea than coffee in 2023? = no
Are there more products with a brand than without? = yes
Are there more recipes than articles? = no
Is tea more or less common than coffee as a topic? = tea
How many more articles are about tea than coffee? = 1
Which products cost less than $20? = Cup; Tray
How many products cost between 10 and 2000 dollars? = 2
How many products are out of stock? = 1
How many products are available? = 1
Which product is the cheapest? = Cup
What percentage of articles by Bo Lund are about tea? = 50%
Do all products have a brand? = no
How many recipes take under 1 hour? = 1
Which recipe has the most ingredients? = Chai
How many ingredients does Chai have? = 2
How many articles have "bean" in the title? = 1
How many products are unbranded? = 1
List the unbranded products = Tray
How many unbranded products cost less than $10? = 0
How many articles are untagged? = 2
When was the last article published? = 2024-06-01
What was the last article? = Second Steep
How many articles were published in the last 10 months? = 1
How many articles were published over the past two years? = 4
How many pages have structured data? = 9
Which pages have no schema markup? = https://example.com/bare
How many pages use JSON-LD? = 9
How many pages have Product schema? = 3
How many pages have no markup for an author? = 6
How many products are not unbranded? ? not
How many articles were published before the last 10 months? ? last
How many organic products are there? ? organic
How many featured products are there? ? featured
How many products cost less than €20? ? USD
How many products were sold in 2024? ? date
How many articles were updated in 2024? ? updated
How many articles were published before 03/04/2024? ? 03/04/2024
How many articles have no headline? ? headline
How many offers are there? ? offers
How many authors wrote about tea and coffee? ? And
How many articles are by Ada Frost or about coffee? ? or
Which author wrote the longest articles most often? ? longest
How many angels can dance on Kettle? ? angels
What do First Flush and Second Steep have in common? = author: Ada Frost; about: tea
Are there any contradictions? = Kettle: offers.price is both 1,200.00 and 1100`

func TestAnswersExactlyOrSaysWhatItMissed(t *testing.T) {
	asker := newAsker()
	for line := range strings.SplitSeq(cases, "\n") {
		question, want, answerable := strings.Cut(line, " = ")
		if !answerable {
			question, want, _ = strings.Cut(line, " ? ")
		}
		reply := asker.Ask(t.Context(), question)
		if answerable && strings.Join(reply.Values, "; ") != want || !answerable && (reply.Stop != ask.NotUnderstood || !strings.Contains(reply.Answer, want)) {
			t.Errorf("%s\n got %q: %s", line, reply.Values, reply.Answer)
		}
	}
}

func TestFollowsLinks(t *testing.T) {
	asker := newAsker()
	for question, want := range map[string]string{
		"Who wrote Bean Prices?":                      "Bo Lund",
		"Where does the author of First Flush work?":  "Leaf Guild",
		"How is Cy Moss connected to Bean Prices?":    "Cy Moss <-author- Cocoa Notes -author-> Bo Lund <-author- Bean Prices",
		"What is the connection between Cup and Chai": "No chain of links",
		"What are the hubs?":                          "Bo Lund (2)",
		"Is tea served in Paris?":                     "or not in these words",
		"What is the weight of Tray?":                 "does not tell",
	} {
		if reply := asker.Ask(t.Context(), question); !strings.Contains(reply.Answer, want) {
			t.Errorf("%s\n got %q, want %q", question, reply.Answer, want)
		}
	}
}

func checkReply(t *testing.T, asker *ask.Asker, question string) {
	t.Helper()
	defer func() {
		if failure := recover(); failure != nil {
			t.Errorf("%q: %v", question, failure)
		}
	}()
	reply := asker.Ask(t.Context(), question)
	if reply.Answer == "" || reply.Stop == walk.Budget && reply.SPARQL != "" {
		t.Errorf("%q: %+v", question, reply)
	}
	if strings.HasPrefix(question, "How many ") && len(reply.Path) > 0 {
		t.Errorf("%q was left to a walk", question)
	}
}

func TestShuffledQuestionsGetAReply(t *testing.T) {
	asker, random := newAsker(), rand.New(rand.NewPCG(1, 2))
	lines, words := strings.Split(cases, "\n"), strings.Fields(cases)
	for range 4000 {
		question, _, _ := strings.Cut(lines[random.IntN(len(lines))], "?")
		parts := strings.Fields(question)
		for range 1 + random.IntN(3) {
			at := random.IntN(len(parts))
			parts = slices.Replace(parts, at, min(at+random.IntN(4), len(parts)), words[random.IntN(len(words))])
		}
		checkReply(t, asker, strings.Join(parts, " "))
	}
}

func FuzzAsk(f *testing.F) {
	for line := range strings.SplitSeq(cases, "\n") {
		f.Add(line)
	}
	asker := newAsker()
	f.Fuzz(func(t *testing.T, question string) { checkReply(t, asker, question) })
}
