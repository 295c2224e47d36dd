package tally

import (
	"strings"
	"sync"

	"kgaudit/explore/ask/entities"
	"kgaudit/explore/walk"
	"kgaudit/jsonld/vocab"
)

// A role is the part that a phrase plays in a question.
type role uint8

const (
	unknown role = iota
	// Words that change nothing where they stand alone.
	filler
	be
	has
	of
	by
	about
	in
	from
	which
	who
	where
	count
	howMany
	all
	common
	times
	and
	// Words that must be accounted for.
	most
	least
	rare
	ordinal
	more
	less
	than
	thanAny
	same
	versus
	compare
	or
	not
	absent
	over
	under
	atLeast
	atMost
	orMore
	orLess
	between
	to
	before
	after
	since
	until
	onwards
	orEarlier
	each
	average
	share
	contains
	period
	currency
	minutes
	number
	date
	subject
	otherType
	noun
	verb
	value
)

// A meaning is what the lexicon knows of a phrase.
type meaning struct {
	role role
	// amount is a number's or ordinal's value, a unit's size in minutes, or the length of a period's key.
	amount float64
	// implies is a noun that the phrase stands for too, as "cheapest" does for "price".
	implies string
}

// grammar holds English that is the same on every site. Plurals need no entry.
var grammar = []struct {
	meaning
	phrases string
}{
	{meaning{role: filler}, `a, an, the, any, some, that, those, these, this, it, its, they, them, their, there, here, we, us, our, ours, i, me, my, you, your,
		he, she, his, her, whose, whom, as, so, then, also, too, please, kindly, thanks, hey, hi, ok, can, could, would, will, should, like, want, need, wonder, wondering,
		curious, let, know, present in, available in total, available on, tell, give, get, got, find, find out, found, see, check, say, return, report, calculate, compute, work out, figure out, determine, identify,
		exactly, precisely, just, only, solely, equal, equal to, equal exactly, =, overall, altogether, in all, all told, at all, combined, ever, all time, so far, to date, currently, now, right now,
		actually, really, different, distinct, unique, separate, individual, various, single, inclusive, exist, existing, listed, included,
		site, website, web site, graph, knowledge graph, audit, audited, crawl, crawled, data, dataset, data set, database, markup, marked up, structured data, schema, json ld,
		catalog, store, shop, blog, archive, collection, library, inventory, calendar, corpus, whole, entire, record, entry, entity, item, thing, the ones, anything, something,
		information, info, field, property, attribute, value, set, specified, given, provided, defined, assigned, stated, filled in, attached, recorded, declared, named, called, labelled, labeled, marked,
		consider, considering, look at, looking at, looking, restrict, restricted to, limited to, limit to, focus on, focusing on, regarding only, subset, comes to, when it comes to, in terms of, measured by, ranked by, based on, going by,
		rank, ranked, come, came, go, went, fall, fell, sit, belong, belonging, belonged, account, accounted, responsible, associated, credited, attributed, contribute, contributed,
		appear, appeared, appearing, occur, occurred, occurring, show up, shows up, showed up, come up, comes up, came up, turn up, turns up, represented, use, used, using, seen, shown, up, if, whether, both, either, quick question`},
	{meaning{role: be}, "is, are, was, were, be, been, being, do, does, did, isn, aren, wasn, weren, don, doesn, didn"},
	{meaning{role: has}, "has, have, had, having, hasn, haven, hadn, with, carry, carrying, include, including, specify, feature, featuring, provide, declare, define, come with, comes with"},
	{meaning{role: of}, "of, for, among, amongst, across, out of, within, throughout"},
	{meaning{role: by}, "by, credited to, attributed to"},
	{meaning{role: about}, "about, regarding, concerning, related to, relating to, relate to, on the subject of, on the topic of, to do with"},
	{meaning{role: in}, "in, at, on, during, inside, into"},
	{meaning{role: from}, "from"},
	{meaning{role: which}, "which, what, whats, which one, list, show, enumerate, display"},
	{meaning{role: who}, "who"},
	{meaning{role: where}, "where"},
	{meaning{role: count}, "count, counting, number, amount, total, tally, quantity, volume, sum, #, no of, num, frequency"},
	{meaning{role: howMany}, "how many, how often, how frequently"},
	{meaning{role: all}, "all"},
	{meaning{role: common}, "common, commonly, frequent, frequently, often, popular, prolific, active, productive, prevalent, numerous, widely, widespread"},
	{meaning{role: times}, "times, occurrence, appearance, occasion"},
	{meaning{role: and}, "and, but, yet, while"},
	{meaning{role: most}, "most, highest, largest, biggest, greatest, top, maximum, max, leading, lead, led, leader, dominant, dominate, commonest, busiest, main, number one, ranks first, comes first, first place"},
	{meaning{role: least}, "least, fewest, lowest, smallest, minimum, bottom, rarest, quietest, ranks last, comes last, last place"},
	{meaning{role: most, implies: "price"}, "most expensive, priciest, dearest, costliest"},
	{meaning{role: least, implies: "price"}, "cheapest, least expensive"},
	{meaning{role: most, implies: "date"}, "newest, latest, most recent"},
	{meaning{role: least, implies: "date"}, "oldest, earliest"},
	{meaning{role: most, implies: "rating"}, "best rated, top rated, highest rated, best rating"},
	{meaning{role: least, implies: "rating"}, "worst rated, lowest rated, worst rating"},
	{meaning{role: rare}, "rare, uncommon, infrequent, rarely"},
	{meaning{role: ordinal, amount: 2}, "second, 2nd, runner up, number two, number 2, second place, 2nd place, # 2"},
	{meaning{role: ordinal, amount: 3}, "third, 3rd, number three, third place"},
	{meaning{role: ordinal, amount: 4}, "fourth, 4th"},
	{meaning{role: ordinal, amount: 5}, "fifth, 5th"},
	{meaning{role: more}, "more, greater, higher, larger, bigger, commoner"},
	{meaning{role: less}, "less, fewer, lower, smaller, rarer"},
	{meaning{role: more, implies: "price"}, "more expensive, pricier, dearer"},
	{meaning{role: less, implies: "price"}, "cheaper, less expensive"},
	{meaning{role: than}, "than"},
	{meaning{role: thanAny}, "than any other, than anyone else, than anyone, than anybody else, than all other, than all the other, than the rest, than every other"},
	{meaning{role: same}, "same, as many, as common, as often, as frequent, equally, equal number"},
	{meaning{role: versus}, "vs, versus, against, compared to, compared with, as opposed to"},
	{meaning{role: compare}, "compare, comparison"},
	{meaning{role: or}, "or, nor"},
	{meaning{role: not}, "not, no, never, neither, non, without, lack, lacking, lacked, omit, fail to, except, except for, excluding, other than, apart from, ! =, dont, doesnt, arent, isnt, didnt, werent, havent"},
	{meaning{role: absent}, "missing, miss, absent, empty, blank, unset, unspecified, undefined"},
	{meaning{role: absent, implies: "brand"}, "unbranded"},
	{meaning{role: absent, implies: "rating"}, "unrated"},
	{meaning{role: absent, implies: "review"}, "unreviewed"},
	{meaning{role: absent, implies: "date"}, "undated"},
	{meaning{role: absent, implies: "price"}, "unpriced"},
	{meaning{role: absent, implies: "tag"}, "untagged"},
	{meaning{role: absent, implies: "category"}, "uncategorised, unclassified"},
	{meaning{role: absent, implies: "answer"}, "unanswered"},
	{meaning{role: absent, implies: "title"}, "untitled, unnamed, nameless"},
	{meaning{role: absent, implies: "author"}, "anonymous, unattributed, authorless"},
	{meaning{role: absent, implies: "description"}, "undescribed"},
	{meaning{role: over}, "over, above, exceed, exceeding, outnumber, in excess of, >"},
	{meaning{role: under}, "under, below, beneath, <"},
	{meaning{role: atLeast}, "at least, no less than, no fewer than, not less than, a minimum of, > =, ≥"},
	{meaning{role: atMost}, "at most, up to, no more than, not more than, a maximum of, < =, ≤"},
	{meaning{role: orMore}, "or more, or higher, or above, or over, or better, or greater, and up, and above, and over, +, plus"},
	{meaning{role: orLess}, "or less, or fewer, or lower, or below, or under, and under, and below"},
	{meaning{role: between}, "between"},
	{meaning{role: to}, "to"},
	{meaning{role: before}, "before, prior to, earlier than, older than, pre, predate"},
	{meaning{role: after}, "after, later than, newer than, more recent than"},
	{meaning{role: since}, "since, on or after, in or after, no earlier than, starting from"},
	{meaning{role: until}, "until, till, through, thru, up until, on or before, in or before, no later than, by the end of, up to and including"},
	{meaning{role: onwards}, "onward, or later, or after, and later, and after"},
	{meaning{role: orEarlier}, "or earlier, or before, and earlier"},
	{meaning{role: each}, "each, per, every, apiece, breakdown, break down, broken down, grouped, group by, distribution"},
	{meaning{role: average}, "average, mean, avg, on average"},
	{meaning{role: share}, "percentage, percent, proportion, fraction, %, what share, the share of"},
	{meaning{role: contains}, "contain, containing, the word, the phrase"},
	{meaning{role: period, amount: 4}, "year, calendar year"},
	{meaning{role: period, amount: 7}, "month, calendar month"},
	{meaning{role: period, amount: 10}, "day"},
	{meaning{role: minutes, amount: 1}, "minute, mins"},
	{meaning{role: minutes, amount: 60}, "hour, hr, hrs"},
	{meaning{role: number, amount: 1, implies: "times"}, "once"},
	{meaning{role: number, amount: 2, implies: "times"}, "twice"},
	{meaning{role: number, amount: 3, implies: "times"}, "thrice"},
	{meaning{role: number, amount: 1}, "a single"},
	{meaning{role: number, implies: "price"}, "free, free of charge"},
}

const numberWords = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty"

// currencies gives the codes that a sign or word may stand for.
var currencies = map[string]string{
	"$": dollars, "dollar": dollars, "buck": dollars, "usd": "USD", "cad": "CAD", "aud": "AUD", "€": "EUR", "euro": "EUR", "eur": "EUR",
	"£": "GBP", "pound": "GBP", "gbp": "GBP", "¥": "JPY CNY", "yen": "JPY", "jpy": "JPY", "chf": "CHF", "inr": "INR",
}

const dollars = "USD CAD AUD NZD SGD HKD MXN"

// Where to look for a value that a preposition introduces, best first.
const (
	agents = "author creator brand manufacturer organizer performer byArtist director provider hiringOrganization publisher offers.seller"
	topics = "about keywords articleSection category recipeCategory genre knowsAbout"
	cities = "address.addressLocality location.address.addressLocality jobLocation.address.addressLocality"
	places = "location jobLocation contentLocation " + cities
	groups = walk.CategoryPaths
	issued = "datePublished datePosted uploadDate releaseDate dateCreated"
	// dates holds where to find the date of a thing, if a question names none.
	dates = "startDate " + issued + " foundingDate"
)

// senses holds the everyday words for properties. A property's own name needs
// no entry. A verb that ends in "*" holds for every thing of its type, so that
// "articles written" says no more than "articles".
var senses = []struct{ nouns, verbs, paths string }{
	{"writer, byline, contributor, journalist, blogger", "write*, wrote*, written*, writing*, authored*, penned*", "author creator " + issued},
	{"author", "", "author creator"},
	{"", "publish*, publishes*, published*, publishing*, posted*, put out*, issued*", "publisher author creator " + issued},
	{"", "release*, released*, launch*, launched*, came out*, come out*, went live*, go live*", "releaseDate " + issued + " " + agents},
	{"", "create*, created*, added*, uploaded*", "creator author dateCreated " + issued},
	{"editor", "edit, edited", "editor"},
	{"update date, modification date, modified date, last modified date, last update", "update, updated, last updated, modified, last modified, changed, revised", "dateModified"},
	{"publication date, publish date, published date, publishing date, date of publication, publication", "", issued},
	{"date", "dated, dating", dates},
	{"brand, maker, vendor", "make*, made*, produce*, produced*, manufacture*, manufactured*", "brand manufacturer author creator productionDate releaseDate"},
	{"manufacturer", "", "manufacturer brand"},
	{"", "branded", "brand"},
	{"seller, merchant, retailer", "sold", "offers.seller seller"},
	{"", "sell*, selling*, offered*, stocked*", "offers.seller seller provider brand price"},
	{"price, pricing", "cost, costing, priced, sell for, go for", "price"},
	{"currency", "", "priceCurrency"},
	{"stock status, stock", "", "availability"},
	{"barcode, ean, upc", "", "gtin"},
	{"rating, star, star rating, score", "rated", "aggregateRating.ratingValue reviewRating.ratingValue starRating.ratingValue"},
	{"review", "reviewed", "aggregateRating.reviewCount review aggregateRating.ratingCount"},
	{"topic, subject, theme", "cover, covered, covering, discuss, discussed, discussing, deal with, dealing with, dealt with, talk about, concern", topics},
	{"tag, keyword", "tagged", "keywords about"},
	{"category, department", "categorised, classified, filed", groups},
	{"section", "", "articleSection " + groups},
	{"", "mention, mentioned, mentioning", "mentions"},
	{"", "cite, cited, citing", "citation"},
	{"organiser, host", "organise*, organised*, organising*, run*, ran*, running*, put on*, arranged*", "organizer provider startDate"},
	{"", "hosted*, hosting*, hold*, held*", "organizer " + places + " startDate"},
	{"", "take place*, took place*, taking place*, taken place*, happen*, happened*, happening*, scheduled*, planned for*", "startDate " + places},
	{"", "start*, started*, starting*, begin*, began*", "startDate"},
	{"", "end, ended, ending, finish, finished", "endDate"},
	{"venue, location", "located, based, situated", places},
	{"city, town", "", cities},
	{"country", "", "address.addressCountry location.address.addressCountry countryOfOrigin"},
	{"region, state, province", "", "address.addressRegion location.address.addressRegion"},
	{"performer, speaker, artist", "perform, performed, performing", "performer byArtist"},
	{"", "direct, directed", "director"},
	{"instructor, teacher", "teach, taught", "instructor hasCourseInstance.instructor provider"},
	{"employer", "work for, work at, working for, working at, employ, employed, hiring", "worksFor hiringOrganization affiliation"},
	{"", "founded, established", "founder foundingDate"},
	{"", "born", "birthDate birthPlace"},
	{"cuisine", "serve, serving", walk.CuisinePaths},
	{"ingredient", "call for, require", "recipeIngredient ingredients"},
	{"instruction, direction", "", "recipeInstructions step"},
	{"serving, portion, yield", "", "recipeYield"},
	{"duration, cooking time", "take, taking, ready", "totalTime duration timeRequired"},
	{"language", "", "inLanguage"},
	{"colour", "coloured", "color"},
	{"material", "made of, made from", "material"},
	{"description, definition", "", "description"},
	{"title", "titled", "name"},
	{"picture, photo, featured image", "", "image"},
	{"phone, phone number, telephone number", "", walk.PhonePaths},
	{"email address, e mail", "", walk.EmailPaths},
	{"opening hours", "", walk.HoursPaths},
	{"coordinate", "", "geo"},
	{"answer", "answered", "acceptedAnswer suggestedAnswer"},
	{"glossary", "", "inDefinedTermSet"},
	{"type, schema type, entity type", "", entities.OwnType},
}

// typeWords holds everyday words for types: the first that a site has is meant.
var typeWords = map[string]string{
	"post": "BlogPosting Article", "blog post": "BlogPosting Article", "blog entry": "BlogPosting Article", "story": "Article", "piece": "Article",
	"news story": "NewsArticle", "page": entities.Page, "web page": entities.Page, "webpage": entities.Page, "faq": "Question", "faq question": "Question",
	"company": "Organization", "business": "LocalBusiness Organization", "job": "JobPosting", "vacancy": "JobPosting", "term": "DefinedTerm",
	"glossary term": "DefinedTerm", "term set": "DefinedTermSet", "video": "VideoObject", "film": "Movie", "app": "SoftwareApplication", "concert": "MusicEvent",
}

// A sense is the properties that a word may stand for.
type sense struct {
	paths []string
	verb  bool
	// plain is set for a verb that holds for every thing of its type.
	plain bool
}

type lexicon struct {
	meanings map[string]meaning
	senses   map[string]sense
	// types gives the names of the types that a phrase may stand for.
	types map[string][]string
}

// maxPhrase is the most tokens that a phrase of the lexicon or the vocabulary has.
const maxPhrase = 5

var english = sync.OnceValue(func() *lexicon {
	l := &lexicon{meanings: map[string]meaning{}, senses: map[string]sense{}, types: map[string][]string{}}
	for _, entry := range grammar {
		for phrase := range strings.SplitSeq(entry.phrases, ",") {
			l.meanings[keyOf(phrase)] = entry.meaning
		}
	}
	for amount, word := range strings.Fields(numberWords) {
		l.meanings[word] = meaning{role: number, amount: float64(amount)}
	}
	for word := range currencies {
		l.meanings[word] = meaning{role: currency}
	}
	for _, entry := range senses {
		for i, phrases := range []string{entry.nouns, entry.verbs} {
			for phrase := range strings.SplitSeq(phrases, ",") {
				l.senses[keyOf(phrase)] = sense{paths: strings.Fields(entry.paths), verb: i == 1, plain: strings.HasSuffix(phrase, "*")}
			}
		}
	}
	delete(l.senses, "")
	for _, name := range vocab.Types() {
		if name != "Thing" && vocab.IsA(name, "Thing") {
			l.types[keyOf(vocab.Words(name))], l.types[keyOf(name)] = []string{name}, []string{name}
		}
	}
	for phrase, names := range typeWords {
		l.types[keyOf(phrase)] = strings.Fields(names)
	}
	return l
})
