package walk

import (
	"sync"

	"kgaudit/explore/search"
)

// Where markup states some common facts, best first. Exact counts look there too.
const (
	PhonePaths    = "telephone contactPoint.telephone"
	CategoryPaths = "category articleSection recipeCategory genre applicationCategory"
	CuisinePaths  = "servesCuisine recipeCuisine"
	EmailPaths    = "email contactPoint.email"
	HoursPaths    = "openingHours openingHoursSpecification hoursAvailable"
)

// lexicon says which words ask for which property. Cues are parted by commas.
// A cue needs each of its words, in any order; "|" parts alternatives and "?"
// marks a word that may be missing. The first path that an entity has gives
// the answer. A path may run across links, and "^" walks one backwards.
var lexicon = []struct{ label, cues, paths string }{
	{aboutLabel, "description|describe|summary|summarise|summarize|definition|define|meaning|mean|means, decris|signifie, 意味|概要",
		"acceptedAnswer.text description abstract text articleBody reviewBody suggestedAnswer.text disambiguatingDescription"},
	{"author", "author|authors|writer|creator, who|whom wrote|written|authored|created|writes, auteur|autrice, qui ecrit, 著者|筆者|作者",
		"author creator"},
	{"editor", "editor, who|whom edited|edits", "editor"},
	{"provider", "provider, who|whom provides|offers|teaches", "provider brand"},
	{"hiring organisation", "hiring|recruiting|recruits|hires for?", "hiringOrganization"},
	{"job location", "job location", "jobLocation jobLocationType"},
	{"salary", "salary|wage|salaire, how much pay|pays, 給与", "baseSalary estimatedSalary"},
	{"operating system", "operating system|systems run|runs?, platform|platforms run|runs", "operatingSystem"},
	{"publisher", "publisher|editeur, who|whom published|publishes", "publisher"},
	{"date of publication", "when|date|year published|posted|released|written|publication|release|created, when come|came out, quand|date publie|publiee|publication, 公開 日|いつ|開日",
		"datePublished dateCreated releaseDate uploadDate datePosted"},
	{"date of change", "last? when|date updated|modified|changed|revised, quand mis|mise jour, 更新", "dateModified"},
	{"maker", "brand|maker|manufacturer|marque|fabricant, who|whom|company makes|made|make|manufactures|produces, qui fabrique",
		"brand manufacturer isVariantOf.brand hasVariant.brand"},
	{"seller", "seller|vendor, who sells|sold", "offers.seller seller offers.offeredBy"},
	{"price", "how? much? price|prices|priced|cost|costs|fee, how much is|are, cheapest|cheaper|expensive|dearest, combien? prix|coute|coutent|tarif, 値段|価格|料金|予算",
		"offers.price offers.lowPrice offers.priceSpecification.price offers.offers.price price priceRange hasVariant.offers.price"},
	{"availability", "in? stock, available|availability|disponible|disponibilite, sold out, 在庫",
		"offers.availability offers.offers.availability availability hasVariant.offers.availability"},
	{"rating", "how? well? rated|rating|ratings|stars, 評価",
		"aggregateRating.ratingValue reviewRating.ratingValue review.reviewRating.ratingValue starRating.ratingValue ^itemReviewed.reviewRating.ratingValue"},
	{"number of reviews", "many|number reviews|ratings", "aggregateRating.reviewCount aggregateRating.ratingCount"},
	{"ingredients", "ingredient|ingredients, 材料", "recipeIngredient ingredients supply"},
	{"instructions", "instructions|directions|steps, how do|to make|cook|prepare|bake", "recipeInstructions.text recipeInstructions step.text step"},
	{"time needed", "how long take|takes? make|cook|prepare|bake|last|lasts?, duration|duree, combien temps",
		"totalTime duration timeRequired cookTime prepTime performTime"},
	{"yield", "how? many? servings|portions|yield make|makes?, how many people? serve|serves|feed|feeds", "recipeYield yield"},
	{"calories", "how? many? calories", "nutrition.calories"},
	{"start", "when|date|time start|starts|begin|begins|held|happen|happens, when take|takes place, quand commence|debute, 開始",
		"startDate startTime eventSchedule.startDate"},
	{"end", "when|date|time end|ends|finish|finishes, quand finit|termine, 終了", "endDate endTime"},
	{"venue", "venue|location|lieu, where take|takes|took place, where held|happen|happens, 会場", "location contentLocation jobLocation"},
	{"whereabouts", "where is|are located|based|situated?, ou trouve, どこ|場所", "address location"},
	{"organiser", "organiser|organizer|organisateur|host, who|whom|qui organises|organizes|organised|organized|hosts|runs|organise, 主催", "organizer"},
	{"performer", "performer|performers, who performs|performing|plays", "performer byArtist actor"},
	{"director", "director|realisateur, who directed|directs", "director"},
	{"address", "postal|street? address|adresse, 住所", "address location.address"},
	{"phone number", "phone|telephone number|numero?, 電話 話番? 番号?", PhonePaths},
	{"email address", "email|courriel address|adresse?, e mail address?", EmailPaths},
	{"opening hours", "when|time|hours open|opens|opening|close|closes, horaires, quand ouvert|ouverte, 営業 業時? 時間?",
		HoursPaths},
	{"cuisine", "cuisine serve|serves?, kind|type|sort food serve|serves?", CuisinePaths},
	{"category", "category|categorie|section|genre belong|belongs?", CategoryPaths},
	{"glossary", "glossary|glossaire|vocabulary belong|belongs?", "inDefinedTermSet ^hasDefinedTerm"},
	{"whole", "belong|belongs to, part of is", "isPartOf inDefinedTermSet ^hasPart ^hasDefinedTerm memberOf"},
	{"employer", "employer|employeur|affiliation|affiliated, work|works|working for|at|where, who employs, travaille",
		"worksFor affiliation memberOf ^employee ^member ^founder"},
	{"job title", "job title?, occupation|profession|metier", "jobTitle hasOccupation"},
	{"founder", "founder|founders|fondateur, who founded", "founder"},
	{"date of founding", "when|year|date founded|established", "foundingDate"},
	{"date of birth", "when|year|date born|birth", "birthDate"},
	{"place of birth", "where|place born|birth, birthplace", "birthPlace"},
	{"language", "language|langue written?", "inLanguage"},
	{"licence", "licence|license|licensed", "license"},
	{"weight", "how? much? weigh|weighs|weight|heavy", "weight"},
	{"colour", "colour|color|couleur", "color"},
	{"material", "material, made of|from", "material"},
}

// aboutLabel is the property that a question asks for if it names no other.
const aboutLabel = "description"

// fillers holds terms that neither name a subject nor ask for a property.
var fillers = termSet(`tell give show list know find please name called page exactly currently now get text url value
	item thing kind type post article product need want`)

// linkWords holds terms by which a question says that its quotations are linked.
var linkWords = termSet("refer follow link lead mention point cite connect related")

func termSet(words string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for _, term := range search.Terms(words) {
			set[term] = true
		}
		return set
	})
}
