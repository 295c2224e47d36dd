package fix

import (
	"slices"
	"strings"

	"kgaudit/explore/question"
	"kgaudit/jsonld/vocab"
)

// A gap is a fact that people ask of a type of thing, and that markup may lack.
type gap struct {
	types []string
	// properties holds the one to write, then others that would do as well.
	properties []string
	// read returns the fact where the page states it beyond doubt.
	read func(*sheet) value
	// ask names the fact for the person who must supply it. It is empty for a
	// fact that nobody need be troubled for.
	ask string
}

var (
	writings   = []string{"Article", "Recipe", "WebPage"}
	recipes    = []string{"Recipe"}
	products   = []string{"Product"}
	businesses = []string{"LocalBusiness"}
)

// noDescription applies to no type, since describePages decides where it is felt.
var noDescription = &gap{properties: []string{"description"}, ask: "description"}

var gaps = []*gap{
	noDescription,
	{writings, []string{"author", "creator"}, (*sheet).author, "author"},
	{writings, []string{"datePublished", "dateCreated"}, func(s *sheet) value { return text(s.Published()) }, "date of publication"},
	{recipes, []string{"recipeIngredient", "ingredients"}, func(s *sheet) value { return list(s.Ingredients(), text) }, "ingredients"},
	{recipes, []string{"prepTime"}, func(s *sheet) value { return text(s.Timing().Prep) }, ""},
	{recipes, []string{"cookTime"}, func(s *sheet) value { return text(s.Timing().Cook) }, ""},
	{recipes, []string{"totalTime"}, func(s *sheet) value { return text(s.Timing().Total) }, "total time"},
	{recipes, []string{"recipeYield", "yield"}, func(s *sheet) value { return text(s.Timing().Yield) }, "number of servings"},
	{products, []string{"offers", "hasVariant"}, (*sheet).offer, "price"},
	{products, []string{"brand", "manufacturer", "isVariantOf", "hasVariant"}, (*sheet).brand, "brand"},
	{[]string{"Place"}, []string{"address", "location"}, func(s *sheet) value { return text(s.Address()) }, "address"},
	{businesses, []string{"telephone", "contactPoint"}, func(s *sheet) value { return text(s.Telephone()) }, "phone number"},
	// openingHours has a strict format, into which free text cannot be put safely.
	{businesses, []string{"openingHoursSpecification", "openingHours"}, func(s *sheet) value {
		return typed("OpeningHoursSpecification", property{"description", text(s.Hours())})
	}, "opening hours"},
	{[]string{"FoodEstablishment"}, []string{"servesCuisine"}, func(s *sheet) value { return text(s.Labelled("cuisine", "ジャンル")) }, ""},
}

var stateFacts = &kind{
	id:    "state-facts",
	title: "Mark up the facts that your pages already state",
	why:   "These pages state facts that people ask for, such as an author, a date, a price or ingredients, and their markup leaves them out.",
	how:   "Write each property from the same field that the template prints on the page.",
	mends: func(q question.Question, _ question.Cause) bool { return q.Kind == question.Fact },
	draft: func(s *sheet) {
		typ := s.trueType()
		if s.isPage() {
			// A page about a product or a place has no author worth asking for.
			if sort := s.sorts[s.index].Type; s.IsUnsigned() || sort != "Article" && sort != "Recipe" {
				return
			}
			typ = "WebPage"
		}
		if !s.IsContent || s.givenBy == describePages || s.isGuest() {
			return
		}
		facts := s.shownFacts(typ, func(g *gap) bool { return !s.has(g.properties...) })
		if len(facts) == 0 || s.extendSubject(facts) {
			return
		}
		// The subject is in Microdata, say. The page can still have an author and a date.
		if facts = slices.DeleteFunc(facts, func(p property) bool { return !slices.Contains(vocab.Domain(p.name), "CreativeWork") }); len(facts) > 0 {
			s.extendPage(facts...)
		}
	},
}

// shownFacts reads the wanted facts of a type from the page, and notes those
// that it does not find there.
func (s *sheet) shownFacts(typ string, wanted func(*gap) bool) []property {
	var facts []property
	for _, g := range gaps {
		if !slices.ContainsFunc(g.types, func(t string) bool { return vocab.IsA(typ, t) }) || !wanted(g) {
			continue
		}
		if fact := g.read(s); fact != "" {
			facts = append(facts, property{g.properties[0], fact})
		} else if g.ask != "" && (typ != "WebPage" || s.Meta.Get("og:type") == "article") {
			s.gaps = append(s.gaps, g)
		}
	}
	return facts
}

func (s *sheet) author() value {
	if name := s.Byline(); name != "" {
		return s.named(name, s.Handle())
	}
	// A meta tag's single word is an account, or the maker of the theme.
	if name := s.Meta.Get("author"); s.agents.byName(name) != nil && strings.Contains(name, " ") || isFullName(name) {
		return s.named(name, "")
	}
	return ""
}

func (s *sheet) offer() value {
	amount, currency := s.Price()
	availability := map[string]string{
		"instock": "https://schema.org/InStock", "in stock": "https://schema.org/InStock",
		"oos": "https://schema.org/OutOfStock", "out of stock": "https://schema.org/OutOfStock",
	}[strings.ToLower(s.Meta.Get("product:availability")+s.Meta.Get("og:availability"))]
	return typed("Offer", property{"price", text(amount)}, property{"priceCurrency", text(currency)}, property{"availability", text(availability)})
}

func (s *sheet) brand() value {
	const maxName = 40
	name := s.Meta.Get("product:brand")
	if name == "" {
		name = s.Labelled("brand", "marque", "marke", "ブランド")
	}
	if len(name) > maxName {
		return ""
	}
	return typed("Brand", property{"name", text(name)})
}
