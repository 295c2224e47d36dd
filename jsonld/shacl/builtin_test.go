package shacl

import (
	"slices"
	"strings"
	"testing"

	"kgaudit/jsonld/rdf"
)

func TestBuiltInRules(t *testing.T) {
	// Each case describes :it, and lists the rules that it breaks.
	for data, want := range map[string]string{
		`a s:Product`: "Product.name Product.offers",
		`a s:Car; s:name " "; s:offers [ a s:Offer; s:price "" ]`:                                                     "Product.image Product.name Product.offers.price Product.offers.priceCurrency",
		`a s:Product; s:name "n"; s:image :i; s:offers [ s:priceSpecification [ s:price 0; s:priceCurrency "EUR" ] ]`: "",
		`a s:Product; s:name "n"; s:offers [ a s:AggregateOffer; s:lowPrice 1 ]`:                                      "Product.offers.lowPrice",
		`a s:Product; s:name "n"; s:offers :describedElsewhere`:                                                       "",
		`a s:Product; s:name "n"; s:review [ a s:Review; s:author "A" ]`:                                              "Review.reviewRating",
		`a s:Product; s:name "n"; s:aggregateRating [ a s:AggregateRating; s:ratingValue 4 ]`:                         "AggregateRating.ratingCount",
		`a s:ProductGroup; s:name "n"`:                                                                                "",
		`a s:Article; s:mentions [ a s:Product ]`:                                                                     "",
		`a s:Review; s:author "A"; s:reviewRating [ s:ratingValue 5 ]`:                                                "Review.itemReviewed.name",
		`a s:Review; s:author "A"; s:reviewRating [ s:ratingValue 5 ] . :book s:review :it`:                           "",
		`a s:ClaimReview`:                        "",
		`a s:BlogPosting`:                        "",
		`a s:DiscussionForumPosting; s:text "t"`: "SocialMediaPosting.author.name SocialMediaPosting.datePublished",
		`a s:BreadcrumbList; s:itemListElement [ s:position 1; s:item [ s:name "a" ] ], [ s:position 2; s:name "b" ]`: "",
		`a s:BreadcrumbList; s:itemListElement [ s:position 1; s:name "a" ], [ s:position 2; s:name "" ]`:             "BreadcrumbList.item BreadcrumbList.name",
		`a s:ItemList; s:itemListElement [ s:name "a" ], [ s:name "b" ]`:                                              "",
		`a s:ItemList; s:itemListElement [ s:url :a; s:item [ a s:Recipe ] ], [ s:url :b; s:item [ a s:Recipe ] ]`:    "ItemList.position",
		`a s:MusicEvent; s:name "n"; s:startDate "2027"; s:location [ s:name "Hall" ]`:                                "Event.location.address",
		`a s:Event; s:name "n"; s:startDate "2027"`:                                                                   "Event.location",
		`a s:Event; s:location [ a s:VirtualLocation ]`:                                                               "",
		`a s:BroadcastEvent`:                "",
		`a s:ImageObject`:                   "",
		`a s:ImageObject; s:license :terms`: "ImageObject.contentUrl",
		`a s:Restaurant; s:name "n"`:        "LocalBusiness.address",
		`a s:Organization`:                  "",
		`a s:OnlineStore; s:hasMerchantReturnPolicy [ s:applicableCountry "DE"; s:returnPolicyCategory s:MerchantReturnFiniteReturnWindow ]`:                                "MerchantReturnPolicy.merchantReturnDays",
		`a s:JobPosting; s:title "t"; s:description "d"; s:datePosted "2027"; s:hiringOrganization :o; s:jobLocationType "TELECOMMUTE"; s:applicantLocationRequirements []`: "",
		`a s:Recipe; s:name "n"; s:image :i; s:recipeInstructions "Stir.", [ a s:HowToStep; s:name "Bake" ]`:                                                                "Recipe.recipeInstructions.text",
		`a s:QAPage; s:mainEntity [ s:name "Why?"; s:answerCount 0 ]`:                                                                                                       "",
		`a s:Product; s:name "n" . :review a s:Review; s:itemReviewed :it`:                                                                                                  "",
		`a s:MobileApplication; s:name "n"; s:offers [ s:price 0 ] . :rating s:itemReviewed :it`:                                                                            "",
		`a s:ProductGroup; s:name "n"; s:hasVariant [ s:offers [ s:price 1 ] ], [ s:offers [ s:url :a ] ]`:                                                                  "ProductGroup.hasVariant.offers.price",
		`a s:ProfilePage . :ann s:mainEntityOfPage :it`:                                                                                                                     "",
		`a s:ProfilePage`:                                 "ProfilePage.mainEntity",
		`a s:VacationRental; s:name "n"`:                  "VacationRental.containsPlace.occupancy.value VacationRental.geo VacationRental.identifier VacationRental.image",
		`a s:VideoGame`:                                   "",
		`a s:VideoObject; s:name "n"`:                     "VideoObject.thumbnailUrl VideoObject.uploadDate",
		`a s:Dataset; s:name "n"; s:description "Short."`: "Dataset.description",
		`a s:FAQPage, s:HowTo, s:WebSite`:                 "",
	} {
		if got := brokenRules(t, RichResults(), data); got != want {
			t.Errorf("%s\n got %q\nwant %q", data, got, want)
		}
	}
	if got := brokenRules(t, HomePage(), `a s:WebSite; s:url :home`); got != "WebSite.name" {
		t.Errorf("the home page broke %q", got)
	}
}

func brokenRules(t *testing.T, shapes *Shapes, description string) string {
	data := load(t, ":it "+description+" .")
	results, err := shapes.ValidateNodes(t.Context(), data, []rdf.ID{data.Lookup(rdf.NewIRI("http://e/it"))})
	if err != nil {
		t.Fatal(err)
	}
	var rules []string
	for _, result := range results {
		rules = append(rules, strings.TrimPrefix(result.Rule.Value, rulePrefix))
	}
	slices.Sort(rules)
	return strings.Join(rules, " ")
}

func TestBuiltInRulesAreDatedAndWorded(t *testing.T) {
	if !strings.Contains(richResultRules, RichResultsDate) {
		t.Error("the rules carry another date")
	}
	for _, rule := range slices.Concat(RichResults().targeted, HomePage().targeted) {
		if !strings.HasPrefix(rule.node.Value, rulePrefix) || !strings.HasSuffix(rule.message, ".") || len(rule.constraints) != 1 {
			t.Errorf("%s needs a name, a sentence and one constraint", rule.node)
		}
	}
}

// rulePrefix starts the IRI of each built-in rule. The rest, such as
// "Product.name", is the type and what it lacks, and does not change.
const rulePrefix = "urn:kgaudit:rule:"
