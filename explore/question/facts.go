package question

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"kgaudit/crawl/page"
	"kgaudit/explore/content"
	"kgaudit/jsonld/graph"
)

// A fact is something that people ask, and where markup may hold the answer.
type fact struct {
	// wording has %s for the subject.
	wording string
	// paths are accepted beside the one that the fact is listed under.
	paths   []string
	chained bool
	// cue matches lower-case text that states the fact to a reader.
	cue func() *regexp.Regexp
}

func cue(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	bylineCue  = cue(`(?m)^(written |posted |recipe )?by |author|auteur|著者|執筆`)
	dateCue    = cue(`\b(19|20)\d\d\b`)
	addressCue = cue(`address|adresse|street|\b\d{5}\b|住所|〒`)
	priceCue   = cue(`[$€£¥]\s?\d|\d\s?(€|円|usd|eur)|price|prix`)
)

// facts is keyed by the property that a question's gold names.
var facts = map[string]fact{
	"author":          {wording: "Who wrote %s?", paths: []string{"creator"}, cue: bylineCue},
	"datePublished":   {wording: "When was %s published?", paths: []string{"dateCreated", "uploadDate", "datePosted"}, cue: dateCue},
	"editor":          {wording: "Who edited %s?", cue: cue(`edit(ed|or)|編集`)},
	"author.worksFor": {wording: "Which organisation does the author of %s work for?", paths: []string{"author.affiliation", "author.memberOf"}, chained: true},
	"offers.price": {wording: "How much does %s cost?", cue: priceCue, paths: []string{
		"offers.lowPrice", "offers.priceSpecification.price", "offers.offers.price", "hasVariant.offers.price", "price",
	}},
	"brand":               {wording: "Who makes %s?", paths: []string{"manufacturer", "isVariantOf.brand", "hasVariant.brand"}, cue: cue(`brand|made by|manufactur|marque`)},
	"offers.availability": {wording: "Is %s in stock?", paths: []string{"offers.offers.availability", "hasVariant.offers.availability"}, cue: cue(`stock|sold out|available|在庫`)},
	"aggregateRating":     {wording: "How is %s rated?", paths: []string{"review.reviewRating", "starRating"}, cue: cue(`rated|rating|stars|reviews|avis|評価|★`)},
	"recipeIngredient":    {wording: "What are the ingredients of %s?", paths: []string{"ingredients"}, cue: cue(`ingr[eé]dient|材料`)},
	"totalTime":           {wording: "How long does %s take to make?", paths: []string{"cookTime", "prepTime"}, cue: cue(`\d\s?(min|hour|hr|heure|分)`)},
	"recipeYield":         {wording: "How many servings does %s make?", paths: []string{"yield"}, cue: cue(`serv(es|ing)|yield|makes \d|portions|人分`)},
	"startDate":           {wording: "When does %s start?", paths: []string{"eventSchedule.startDate"}, cue: dateCue},
	"location":            {wording: "Where does %s take place?", cue: cue(`venue|location|lieu|会場`)},
	"organizer":           {wording: "Who organises %s?", cue: cue(`organi[sz]|hosted by|主催`)},
	"location.address":    {wording: "What is the address of the venue of %s?", chained: true, cue: addressCue},
	"address":             {wording: "What is the address of %s?", paths: []string{"location.address"}, cue: addressCue},
	"telephone":           {wording: "What is the phone number of %s?", paths: []string{"contactPoint.telephone"}, cue: cue(`phone|\btel\b|電話`)},
	"openingHours":        {wording: "When is %s open?", paths: []string{"openingHoursSpecification"}, cue: cue(`hours|horaires|営業時間`)},
	"servesCuisine":       {wording: "What cuisine does %s serve?", cue: cue(`cuisine|ジャンル`)},
	"inDefinedTermSet":    {wording: "Which glossary does %s belong to?", paths: []string{"^hasDefinedTerm"}, cue: cue(`glossa|用語`)},
	"worksFor":            {wording: "Which organisation does %s work for?", paths: []string{"affiliation", "memberOf", "^employee", "^founder"}},
	"jobTitle":            {wording: "What is the job title of %s?", paths: []string{"hasOccupation"}},
	"provider":            {wording: "Who is the provider of %s?", paths: []string{"brand"}},
	"hiringOrganization":  {wording: "Which organisation is hiring for %s?"},
	"jobLocation":         {wording: "What is the job location of %s?", paths: []string{"jobLocationType"}},
	"baseSalary":          {wording: "What is the salary of %s?", paths: []string{"estimatedSalary"}, cue: priceCue},
	"operatingSystem":     {wording: "Which operating system does %s run on?"},
	"director":            {wording: "Who is the director of %s?"},
	"duration":            {wording: "What is the duration of %s?"},
}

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

// shows reports whether the page seems to state the fact to a reader.
func shows(p *content.Page, property string) bool {
	switch {
	case facts[property].cue == nil:
		return false
	case property == "author" && (p.Meta.Get("author") != "" || p.Byline() != ""), property == "datePublished" && p.Published() != "":
		return true
	}
	// Such facts stand in short lines; a year in a paragraph dates nothing.
	const maxLine = 120
	return slices.ContainsFunc(p.Passages, func(passage page.Passage) bool {
		return len(passage.Text) <= maxLine && facts[property].cue().MatchString(strings.ToLower(passage.Text))
	})
}

// A route leads from a subject to a value: the entities on the way, and the value.
type route struct {
	entities []graph.EntityID
	text     string
}

// routesOn finds a fact of a page's subject or, failing that, of the one thing
// that the subject is about, such as the product in a review.
func (v *View) routesOn(page int32, property string) []route {
	subject := v.subjects[page]
	if routes := routesTo(v.Graph, subject, property); len(routes) > 0 || slices.Contains(article.asked, property) {
		return routes
	}
	for _, path := range []string{"itemReviewed", "mainEntity", "about"} {
		if topics := follow(v.Graph, subject, path); len(topics) == 1 {
			if topic := topics[0].entities[len(topics[0].entities)-1]; !v.Graph.Entities[topic].Hub {
				return routesTo(v.Graph, topic, property)
			}
		}
	}
	return nil
}

// routesTo finds every value that the graph has for a fact.
func routesTo(g *graph.Graph, subject graph.EntityID, property string) []route {
	routes := follow(g, subject, property)
	for _, path := range facts[property].paths {
		routes = append(routes, follow(g, subject, path)...)
	}
	return routes
}

// follow finds the values at a path, which may cross links. A path that starts
// with ^ is one link walked backwards.
func follow(g *graph.Graph, from graph.EntityID, path string) []route {
	var routes []route
	for _, f := range g.Entities[from].Facts {
		if within(f.Path, path) && !strings.HasSuffix(f.Path, ".url") {
			routes = append(routes, route{[]graph.EntityID{from}, f.Text})
		}
	}
	forward, backward := strings.CutPrefix(path, "^")
	for _, edge := range g.Edges(from) {
		link := g.Links[edge.Link]
		if (link.From != from) != backward {
			continue
		}
		if name := g.Entities[edge.To].Name; link.Path == forward && name != "" {
			routes = append(routes, route{[]graph.EntityID{from, edge.To}, name})
		} else if link.Path != forward && within(forward, link.Path) {
			for _, rest := range follow(g, edge.To, forward[len(link.Path)+1:]) {
				routes = append(routes, route{append([]graph.EntityID{from}, rest.entities...), rest.text})
			}
		}
	}
	return routes
}

// within reports whether a path is the given one, or goes on from it.
func within(path, start string) bool {
	return strings.HasPrefix(path, start) && (len(path) == len(start) || path[len(start)] == '.')
}
