package judge

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "kgaudit/crawl/testenv/seeded"
)

var shop = []string{
	"Oak Stool: price 40; priceCurrency EUR; brand Elm Joinery; weight 3 kg; material oak; isRelatedTo Pine Stool; foldable false",
	"Pine Stool: price 55; brand Ash Works; height 60 cm; color green; foldable true; availability https://schema.org/OutOfStock",
	"Oak Stool: availability InStock",
	"Elm Joinery: founder Ada Birch; foundingDate 1990-04-02; ratingValue 4.8",
	"Ash Works: founder Bo Larch",
	"Care and Repair (Article): author Cy Rowan; editor Di Hazel; datePublished 2021-03-05; dateModified 2023-06-01",
}

// expect checks answers, each with the part of the reason that it must get, or with none if it is supported.
func expect(t *testing.T, question string, evidence []string, answers map[string]string) {
	t.Helper()
	for answer, want := range answers {
		v := Check(question, evidence, answer)
		reasons := ""
		for _, c := range v.Claims {
			reasons += c.Reason
		}
		if len(v.Claims) == 0 || v.Supported != (want == "") || !strings.Contains(reasons, want) {
			t.Errorf("%q: want %q, got %+v", answer, want, v)
		}
	}
}

func TestThinPackets(t *testing.T) {
	expect(t, "How much does the Oak Stool cost?", shop, map[string]string{
		"40":                          "",
		"The Oak Stool costs 40 [1].": "",
		"It retails for €40.00 (https://shop.test/p/77).":               "",
		"According to the site, the Oak Stool's price is 40 EUR.":       "",
		"The Oak Stool costs 40 and the Pine Stool costs 55.":           "",
		"The Oak Stool and the Pine Stool cost 40 and 55 respectively.": "",
		"It costs 40, weighs 3,000 g and is made of oak.":               "",
		"It is in stock and is not foldable.":                           "",
		"The Pine Stool is foldable. It is out of stock.":               "",
		"55":                       "for Pine Stool, not for Oak Stool",
		"The Oak Stool costs 55.":  "for Pine Stool, not for Oak Stool",
		"The Pine Stool costs 40.": "for Oak Stool, not for Pine Stool",
		"The Oak Stool costs 55 and the Pine Stool costs 40.": "for Pine Stool",
		"<strong>It costs 40.</strong>":                       "",
		"It costs 45.":                                        "does not give 45",
		"It costs $40.":                                       "currency as EUR",
		"It costs 3.":                                         "another property",
		"It weighs 3 lb.":                                     "does not give 3 lb",
		"It is 60 cm tall.":                                   "for Pine Stool",
		"The Oak Stool is green.":                             "for Pine Stool",
		"The Oak Stool is rated 4.8.":                         "for Elm Joinery",
		"It is made of walnut.":                               "walnut",
		"It costs 40 and is waterproof.":                      "waterproof",
		"It is very popular.":                                 "popular",
		"It is foldable.":                                     "as false",
		"It is not in stock.":                                 "opposite",
		"The Pine Stool is in stock.":                         "opposite",
		"The Birch Stool costs 40.":                           "Birch Stool",
		"The site does not say, but it is probably 70.":       "70",
	})
	expect(t, "Who makes the Oak Stool?", shop, map[string]string{
		"Elm Joinery":                      "",
		"Elm Joinery makes the Oak Stool.": "",
		"It is made by Elm Joinery.":       "",
		"It is manufactured by Elm Joinery, which was founded by Ada Birch.": "",
		"Ash Works":                             "does not link",
		"It is made by Ash Works.":              "Ash Works",
		"The Oak Stool is made by Ash Works.":   "does not link",
		"The Oak Stool is made by Maple Mills.": "Maple",
	})
	expect(t, "Who founded the maker of the Oak Stool, and when?", shop, map[string]string{
		"Ada Birch, in 1990.":                       "",
		"Elm Joinery was founded on April 2, 1990.": "",
		"Bo Larch.":                          "for Ash Works",
		"It was founded on 4 February 1990.": "does not give",
	})
	expect(t, "Who wrote Care and Repair?", shop, map[string]string{
		"Cy Rowan wrote Care and Repair.": "",
		"It was published in March 2021.": "",
		"Di Hazel":                        "another property",
		"It was published in 2023.":       "another property",
	})
	expect(t, "What does the Teak Bench cost?", shop, map[string]string{"It costs 40.": "not about the question's subject"})
	expect(t, "Is the Oak Stool foldable?", shop, map[string]string{"No.": "", "No, it isn't.": "", "Yes.": "as false", "Yes, it is.": "as false"})
	expect(t, "Is the Oak Stool waterproof?", shop, map[string]string{"Yes": "waterproof", "No, it is not waterproof.": "waterproof"})
	guides := []string{"Guide: inLanguage en; keywords doctrine 3; isFree true", "Doctrine: version 2", "Leitfaden: inLanguage de"}
	expect(t, "What language is the Guide in?", guides, map[string]string{"en": "", "de": "not in the evidence", "doctrine 3": ""})
	expect(t, "Is the Guide free?", guides, map[string]string{"true": "", "false": "as true"})
	expect(t, "What does it cost?", nil, map[string]string{"It is cheap.": "no evidence"})
}

func TestOtherLanguages(t *testing.T) {
	expect(t, "Combien coûte le Tabouret Chêne ?", []string{"Tabouret Chêne: price 40,50", "Tabouret Pin: price 55"}, map[string]string{
		"Le Tabouret Chêne coûte 40.5.": "", "Il coûte 55.": "for Tabouret Pin",
	})
	expect(t, "味噌煮込みの価格はいくらですか？", []string{"味噌煮込み: price 1,200円", "天むす: price 800円"}, map[string]string{
		"味噌煮込みの価格は１２００円です。": "", "味噌煮込みの価格は800円です。": "for 天むす",
	})
}

var prose = []string{
	"The Quay Museum of Art opened on 3 May 1998 and cost $2.47 million. Dr. Ines Moor directs it. It has four galleries.",
	"The museum does not allow photography. Its café serves soup, bread and cake. Tours last 90 minutes.",
	`{"hours": {"Monday": "9:0-17:0", "Tuesday": "9:0-17:0", "Wednesday": "9:0-20:30"}, "WiFi": false, "ValetParking": null, "lockers": true}`,
}

func TestProseAndRecords(t *testing.T) {
	expect(t, "", prose, map[string]string{
		"The QMA opened in May 1998, at a cost of about $2.5 million.":                         "",
		"Here is a summary:\n1. Dr. Moor is the director (passage 1).\n2. It has 4 galleries.": "",
		"Tours take 1.5 hours. Photography is not allowed.":                                    "",
		"It is open from 9 am to 5 p.m. on Monday and Tuesday.":                                "",
		"There is no Wi-Fi, but there are lockers.":                                            "",
		"It opened on May 4, 1998.":                                                            "May 4, 1998",
		"It cost €2.47 million.":                                                               "2.47 million",
		"It has five galleries.":                                                               "five",
		"Tours last 90 hours.":                                                                 "90 hours",
		"It is directed by Ines Marsh.":                                                        "Marsh",
		"The museum allows photography.":                                                       "opposite",
		"The café does not serve soup.":                                                        "opposite",
		"It is open Monday to Wednesday from 9 am to 5 pm.":                                    "5 pm for Wednesday",
		"It is closed on Tuesdays.":                                                            "hours for Tuesday",
		"It is open seven days a week.":                                                        "no opening hours for Thursday",
		"It has Wi-Fi.":                                                                        "as false",
		"Valet parking is not available.":                                                      "as unknown",
		"The café serves food such as soup, waffles and smoked eel.":                           "waffles",
		"Critics admire its daring roof, which floats above tidal marshland.":                  "roof",
	})
}

func TestAnAbstentionHasNoClaims(t *testing.T) {
	for _, answer := range []string{
		"", "The site does not tell.", "I don't know.", "Unknown", "The evidence does not mention the Oak Stool's height.",
		"I'm sorry, but there is no information on delivery within 3 days.", "Its colour is not specified [2].", "Sure! Which stool do you mean?",
	} {
		if v := Check("How tall is the Oak Stool?", shop, answer); len(v.Claims) > 0 || !v.Supported {
			t.Errorf("%q: %+v", answer, v)
		}
	}
}

func TestKeptDropsOnlyWhatIsUnsupported(t *testing.T) {
	got := Check("Oak Stool?", shop, "It costs 40 [1]. It has a 10-year warranty [1]. It weighs 3 kg. [2]").Kept()
	if want := "It costs 40 [1]. It weighs 3 kg. [2]"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestLengthIsNotEvidence(t *testing.T) {
	good := rapid.SampledFrom([]string{"Ines Moor directs it.", "Its café serves bread and cake.", "Tours last 90 minutes."})
	rapid.Check(t, func(t *rapid.T) {
		answer := strings.Join(rapid.SliceOfN(good, 0, 40).Draw(t, "claims"), " ")
		if !Check("", prose, answer).Supported || Check("", prose, answer+" It has six galleries.").Supported {
			t.Fatal("the verdict moved with the number of true claims")
		}
	})
}

func TestEachSiblingKeepsItsOwnPrice(t *testing.T) {
	names := []string{"Oak Stool", "Oak Stool XL", "Salt and Pepper Mill", "Model 3", "Model 5", "Café Table"}
	rapid.Check(t, func(t *rapid.T) {
		prices := rapid.SliceOfNDistinct(rapid.IntRange(10, 99999), len(names), len(names), rapid.ID).Draw(t, "prices")
		var evidence []string
		for i, name := range names {
			evidence = append(evidence, fmt.Sprintf("%s: price %d; brand Elm Joinery", name, prices[i]))
		}
		pick := rapid.IntRange(0, len(names)-1)
		asked, told := pick.Draw(t, "asked"), pick.Draw(t, "told")
		form := rapid.SampledFrom([]string{"%.0s%d", "The %s costs %d.", "The price of the %s is %d."}).Draw(t, "form")
		v := Check("What does the "+names[asked]+" cost?", evidence, fmt.Sprintf(form, names[asked], prices[told]))
		if v.Supported != (asked == told) {
			t.Fatalf("%+v", v)
		}
	})
}

func checkAnyText(t interface{ Errorf(string, ...any) }, question, evidence, answer string) {
	for _, c := range Check(question, []string{evidence, shop[0]}, answer).Claims {
		if !strings.Contains(answer, c.Text) || c.Supported != (c.Reason == "") {
			t.Errorf("%+v", c)
		}
	}
}

func TestClaimsAreQuotedFromAnyText(t *testing.T) {
	pieces := rapid.SampledFrom(strings.Split("Oak Stool|Oak Stool: price |: a |; |, | | |.|. |\n|-|:|?|5|0|12:30|2020-01-31|1.2.3|May|in |pm|Monday| to |closed|"+
		"open |no|not |and |by |€|kg|%|'s|É|Éa|İİ|ß|味噌|。|[1]|\xff|\u0301|{|}|\"name\"|null|twenty|million|respectively|CA|ﬁ", "|"))
	text := rapid.Map(rapid.SliceOfN(pieces, 0, 20), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		checkAnyText(t, text.Draw(t, "question"), text.Draw(t, "evidence"), text.Draw(t, "answer"))
	})
}

func FuzzCheck(f *testing.F) {
	f.Add("Is the Oak Stool foldable?", shop[1], "No, but it costs €40.")
	f.Add("", prose[2], "Open Mon-Wed, 9 a.m. until noon, since 3rd of May, 1998.Then.")
	f.Fuzz(func(t *testing.T, question, evidence, answer string) { checkAnyText(t, question, evidence, answer) })
}

func BenchmarkCheck(b *testing.B) {
	for b.Loop() {
		Check("How much does the Oak Stool cost?", shop, "The Oak Stool costs 40. It is made by Elm Joinery.")
	}
}

func TestWhatTheQuestionSaysIsNotHeldAgainstTheAnswer(t *testing.T) {
	evidence := []string{
		"Oak Stool: price 40; brand Elm Joinery",
		"Beeswax Polish: price 6; description A soft wax that feeds dry timber and hides small scratches.",
		"Pine Stool: price 55; description A light seat.",
	}
	expect(t, "“Oak Stool” refers to something described as “A soft wax that feeds dry timber and hides…”. What is it?", evidence, map[string]string{
		"Oak Stool refers to Beeswax Polish [2].": "",
		"Oak Stool refers to Pine Stool [3].":     "does not link",
		"The Oak Stool costs 6.":                  "for Beeswax Polish",
	})
	expect(t, "“Birch Bench” refers to something described as “A soft wax that feeds dry timber and hides…”. What is it?", evidence, map[string]string{
		"Birch Bench refers to Beeswax Polish [2].":   "",
		"Birch Bench refers to Pine Stool [3].":       "does not link",
		"Birch Bench refers to Beeswax from Norland.": "Norland",
	})
	expect(t, "Starting from “Mortise”, follow “in defined term set”, then “in defined term set” backwards to something described as “A wedge of hard timber, cut to fit one hole”. Where does that lead?", []string{
		"Tenon: type DefinedTerm; inDefinedTermSet Joints; description A wedge of hard timber, cut to fit one hole.",
		"Mortise: type DefinedTerm; inDefinedTermSet Joints; description A square hole.",
		"Joints: type DefinedTermSet",
	}, map[string]string{
		`Starting from "Mortise", following "in defined term set" and then "in defined term set" backwards leads to "Tenon", which describes "A wedge of hard timber, cut to fit one hole."`: "",
	})
	expect(t, "Is shipping free for the Oak Stool?", evidence, map[string]string{"Shipping is free, and the Oak Stool costs 40.": "free"})
	expect(t, "What does “Oak Stool” refer to?", evidence, map[string]string{"Oak Stool refers to Beeswax Polish [2].": "does not link"})
	expect(t, "Starting from “Oak Stool”, follow “brand”. Where does that lead?", evidence, map[string]string{
		"Starting from Oak Stool, the brand is Elm Joinery.": "",
		"Starting from Oak Stool, the brand is Pine Stool.":  "does not link",
		"Following walnut and teak, you reach Elm Joinery.":  "walnut",
		"Then, following the brand, it is Elm Joinery.":      "",
	})
}

func TestACountBelongsToWhatItCounts(t *testing.T) {
	expect(t, "How many products are there?", []string{"The site has 8 products and 3 articles."}, map[string]string{
		"There are 8 products.":                "",
		"There are 3 articles and 8 products.": "",
		"There are 3 products.":                "counts 8, not 3",
	})
}
