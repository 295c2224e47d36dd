package question

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"kgaudit/crawl/page"
	"kgaudit/explore/content"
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
