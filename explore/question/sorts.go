package question

import (
	"slices"
	"strings"

	"kgaudit/explore/content"
	"kgaudit/jsonld/graph"
)

// A Sort is a sort of page, with the facts that people ask of it.
type Sort struct {
	// Type is the schema.org type for such a page's subject.
	Type string
	// asked lists a fact twice to have it asked twice as often.
	asked []string
	// rare facts make traps only.
	rare []string
}

// sorts is searched in order, so a type comes before its ancestors.
var sorts = []*Sort{
	{"Product", []string{"offers.price", "offers.price", "brand", "offers.availability"}, []string{"aggregateRating"}},
	{"Recipe", []string{"recipeIngredient", "recipeIngredient", "totalTime", "recipeYield", "author"}, []string{"aggregateRating"}},
	{"Event", []string{"startDate", "location", "organizer", "offers.price", "location.address"}, []string{"aggregateRating"}},
	{"FoodEstablishment", []string{"address", "openingHours", "telephone", "servesCuisine"}, []string{"aggregateRating"}},
	{"LocalBusiness", []string{"address", "openingHours", "telephone"}, []string{"aggregateRating"}},
	{"Place", []string{"address"}, []string{"telephone"}},
	{"Organization", []string{"address", "telephone"}, nil},
	{"Person", []string{"worksFor", "jobTitle"}, []string{"telephone"}},
	{"DefinedTerm", []string{"inDefinedTermSet"}, nil},
	{"JobPosting", []string{"hiringOrganization", "jobLocation", "baseSalary"}, nil},
	{"Course", []string{"provider", "offers.price"}, []string{"aggregateRating"}},
	{"Service", []string{"provider"}, []string{"offers.price"}},
	{"SoftwareApplication", []string{"offers.price", "operatingSystem"}, []string{"aggregateRating"}},
	{"Movie", []string{"director", "duration"}, []string{"aggregateRating"}},
	{"VideoObject", []string{"datePublished", "duration"}, nil},
	article,
}

// article is asked of any page that shows no other sort, marked up or not, so
// that dropping a page's markup cannot earn it easier questions.
var article = &Sort{"Article", []string{"author", "datePublished"}, []string{"editor"}}

func sortOf(entity *graph.Entity) *Sort {
	for _, sort := range sorts[:len(sorts)-1] {
		if entity.IsA(sort.Type) {
			return sort
		}
	}
	return nil
}

// Sorts returns the sort of each page. What a page shows decides first, then
// its markup, then the other pages of its section.
func (v *View) Sorts() []*Sort {
	found := make([]*Sort, len(v.Site.Pages))
	type group struct {
		section string
		sort    *Sort
	}
	votes, size := map[group]int{}, map[string]int{}
	for i := range v.Site.Pages {
		p := &v.Site.Pages[i]
		if !p.IsContent {
			continue
		}
		if found[i] = shownSort(p); found[i] == nil && v.subjects[i] != graph.None {
			entity := &v.Graph.Entities[v.subjects[i]]
			// Shop themes call every blog post a Recipe.
			if found[i] = sortOf(entity); entity.IsA("Recipe") && len(follow(v.Graph, v.subjects[i], "recipeIngredient")) == 0 && v.hasPages {
				found[i] = nil
			}
		}
		votes[group{p.Section, found[i]}]++
		size[p.Section]++
	}
	for i, p := range v.Site.Pages {
		if found[i] != nil {
			continue
		}
		found[i] = article
		for _, sort := range sorts {
			isTemplate := v.hasPages && p.Section != "/*" && size[p.Section] >= 5
			if isTemplate && sort.Type != "Recipe" && 10*votes[group{p.Section, sort}] >= 7*size[p.Section] {
				found[i] = sort
			}
		}
	}
	return found
}

// shownSort is the sort that a page shows itself to be, apart from its markup.
func shownSort(p *content.Page) *Sort {
	named := func(name string) *Sort {
		return sorts[slices.IndexFunc(sorts, func(s *Sort) bool { return s.Type == name })]
	}
	kind := strings.ToLower(p.Meta.Get("og:type"))
	declaresProduct := strings.Contains(kind, "product") && kind != "product.group"
	hasPriceTag := p.Meta.Get("product:price:amount") != "" || p.Meta.Get("og:price:amount") != ""
	switch {
	case declaresProduct, hasPriceTag, isInShop(p):
		return named("Product")
	case strings.HasPrefix(kind, "restaurant"):
		return named("FoodEstablishment")
	case kind == "business.business":
		return named("LocalBusiness")
	case len(p.Ingredients()) > 0:
		return named("Recipe")
	}
	return nil
}

// isInShop reports whether a page stands where shops keep their products. Other sites have a /products/ too.
func isInShop(p *content.Page) bool {
	return strings.HasSuffix(p.Section, "/product/*") || strings.HasSuffix(p.Section, "/products/*") && shows(p, "offers.price")
}
