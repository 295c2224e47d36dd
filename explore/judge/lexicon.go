package judge

import (
	"strings"
	"sync"

	"kgaudit/explore/search"
)

// lexicon is what the checker knows of English. Its keys are terms, except where it says words.
type lexicon struct {
	// sense maps a term to the first of its synonyms.
	sense map[string]string
	// light terms frame or join a statement and assert nothing that can be looked up.
	light, opinions map[string]bool
	// measures are the properties whose values are easily taken for one another.
	measures map[string]bool
	// peers are the labels of links that lead to a look-alike, not to a part of the subject's story.
	peers map[string]bool
	// sources are the words by which an answer speaks of its evidence.
	sources map[string]bool

	// These are keyed by word.
	// absences deny what went before them, as in "parking is not available".
	negators, absences, turns, joins, restarts, hedges, listOpeners map[string]bool
	units                                                           map[string]unit
	numerals, scales                                                map[string]float64
	months, weekdays                                                map[string]int
	// leadIns are participles that tell of the way to an answer. Other words in -ing, such as "Shipping", may be a claim's subject.
	leadIns map[string]bool
}

// unit is a multiple of its dimension's base. Each currency is a dimension of its own.
type unit struct {
	dimension string
	size      float64
}

const measureSynonyms = `price cost sell sold charge fee; weight weigh; height tall; width wide; depth deep;
	length long; rating rated star score; duration last; warranty guarantee; phone telephone call; calorie; sku; age old;
	brand maker manufacturer made producer; author written wrote write writer creator; editor edited;
	founder founded founding; publish publisher released; modified updated`

const otherSynonyms = `job role occupation;
	affiliation affiliated employer work; location located address based situated; color colour; start begin began;
	reservation reserve booking; outdoor patio outside; takeout takeaway; ambience ambiance atmosphere vibe;
	buy bought purchase; big large huge; small little tiny; child children kid; die died death dead; born birth;
	win won winner; film movie; show shown display; quick fast rapid; man men; woman women; foot feet; tooth teeth;
	choose chose chosen; leave left; lead led; hold held; build built; teach taught; speak spoke; grow grew grown;
	meet met; run ran; sing sang; pay paid; eat ate eaten; lose lost loss; marry married marriage wife husband;
	delicious tasty yummy; expensive pricey overpriced; cheap affordable inexpensive; doctor physician; staff server waiter employee`

const lightWords = `
	above according across actually additional additionally after again against ago all allow almost along already
	although always among another answer anyone anything appear approximately area around aspect available away back
	became because become before behind below besides between beyond brief briefly called came certain come common
	commonly conclusion consequently company consider contain continue currently date depend describe despite detail did different
	done down due during each either else end enough ensure especially essentially etc even eventually ever every
	example exactly experience express fact factor feature few finally find first follow further furthermore gave
	general generally get give given go going got hence help highlight hope however important include indeed indicate
	instance instead involve itself just keep kind know known last lastly later least less let like likely list look
	lot main mainly make many may mean meanwhile mention method might more moreover most mostly much must name namely near
	need next note now number occur off offer often okay once one ones only onto option other otherwise out over
	overall overview own part particular particularly per perhaps place please plus point possible possibly
	potential present previously primarily process product provide put question quite range rather really receive refer
	regard relate remain report require respectively result said same say second see seem serve several similar
	simply since somewhat specific specifically state step still suggest summary sure take taken term themselves
	therefore thing third though through throughout thus time together too took total toward try type typically
	ultimately under unless until up upon us use usually variety various very via want way well went whereas within
	yes yet`

// opinionWords sum up or pass on a view. A fair summary of prose uses them freely.
const opinionWords = `
	ability able accurate alike amazing ambience appreciate attractive aware bad base benefit best better certainly
	challenge choice comment complain complaint concern consistent convenient criticize crucial customer decent
	delicious delightful desire destination difficult disappoint dissatisfaction diverse easy effective enjoy
	environment excellent exceptional expect fantastic favorite feedback feel found frustration good great high ideal
	impress improve individual issue item level local love low minor mixed negative nice notable noteworthy
	opinion patron people perfect person pleasant poor popular positive praise prefer problem proper quality rave
	recent recommend reputation review room satisfy seek selection significant solid special spot strong suitable top
	unique useful value visit visitor welcoming wonderful worth`

var english = sync.OnceValue(func() *lexicon {
	l := &lexicon{
		sense:       map[string]string{},
		negators:    wordSet("no not never none neither nor without cannot lack lacks lacking lacked unavailable unable unlikely avoid pas aucun aucune jamais sans"),
		absences:    wordSet("unavailable available offered accepted provided allowed included"),
		turns:       wordSet("but however although though while whereas yet except because despite mais"),
		joins:       wordSet("and which who with plus et"),
		restarts:    wordSet("it they the there he she we you this their its is are has have offers provides so making"),
		hedges:      wordSet("about around approximately roughly nearly almost over than ~ environ"),
		listOpeners: wordSet("including include includes such like"),
		leadIns:     wordSet("starting beginning following going continuing moving tracing"),
		units:       map[string]unit{},
		numerals:    map[string]float64{},
		scales:      map[string]float64{"hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9, "trillion": 1e12},
		months:      map[string]int{"sept": 9},
		weekdays:    map[string]int{"tues": 1, "thur": 3, "thurs": 3},
	}
	for group := range strings.SplitSeq(measureSynonyms+";"+otherSynonyms, ";") {
		terms := search.Terms(group)
		for _, term := range terms {
			l.sense[term] = terms[0]
		}
	}
	l.measures = l.termSet(measureSynonyms)
	l.sources = l.termSet("passage evidence context text source information data document site website page markup article excerpt")
	l.light, l.opinions = l.termSet(lightWords), l.termSet(opinionWords)
	l.peers = l.termSet("related similar variant accessory alternative")
	for i, word := range strings.Fields("zero one two three four five six seven eight nine ten eleven twelve " +
		"thirteen fourteen fifteen sixteen seventeen eighteen nineteen") {
		l.numerals[word] = float64(i)
	}
	for i, word := range strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety") {
		l.numerals[word] = float64(20 + 10*i)
	}
	for i, word := range strings.Fields("january february march april may june july august september october november december") {
		l.months[word], l.months[word[:3]] = i+1, i+1
	}
	for i, word := range strings.Fields("janvier février mars avril mai juin juillet août septembre octobre novembre décembre") {
		l.months[word] = i + 1
	}
	for i, word := range strings.Fields("monday tuesday wednesday thursday friday saturday sunday") {
		l.weekdays[word], l.weekdays[word+"s"], l.weekdays[word[:3]] = i, i, i
	}
	for words, u := range map[string]unit{
		"mg milligram": {"mass", 1e-3}, "g gram gramme": {"mass", 1}, "kg kilo kilogram": {"mass", 1e3},
		"oz ounce": {"mass", 28.3495}, "lb pound": {"mass", 453.592},
		"mm millimetre millimeter": {"length", 1e-3}, "cm centimetre centimeter": {"length", 0.01},
		"m metre meter": {"length", 1}, "km kilometre kilometer": {"length", 1e3}, "inch inches": {"length", 0.0254},
		"ft foot feet": {"length", 0.3048}, "yard": {"length", 0.9144}, "mi mile": {"length", 1609.34},
		"ml millilitre milliliter": {"volume", 1e-3}, "l litre liter": {"volume", 1}, "gallon": {"volume", 3.785},
		"tsp teaspoon": {"volume", 0.00493}, "tbsp tablespoon": {"volume", 0.01479}, "cup": {"volume", 0.2366},
		"sec second": {"time", 1}, "min minute": {"time", 60}, "h hr hour": {"time", 3600}, "day": {"time", 86400},
		"week": {"time", 604800}, "month": {"time", 2629800}, "yr year": {"time", 31557600},
		"% percent": {"percent", 1}, "c celsius": {"celsius", 1}, "f fahrenheit": {"fahrenheit", 1},
		"$ usd aud cad nzd dollar": {"money: dollar", 1}, "€ eur euro": {"money: euro", 1}, "£ gbp": {"money: sterling", 1}, "¥ 円 jpy yen": {"money: yen", 1},
	} {
		for word := range strings.FieldsSeq(words) {
			l.units[word] = u
			if len(word) > 1 {
				l.units[word+"s"] = u
			}
		}
	}
	return l
})

// terms are the search terms of a text, with synonyms made equal.
func (l *lexicon) terms(text string) []string {
	terms := search.Terms(text)
	for i, term := range terms {
		if sense, ok := l.sense[term]; ok {
			terms[i] = sense
		}
	}
	return terms
}

func (l *lexicon) termSet(text string) map[string]bool {
	return wordSet(strings.Join(l.terms(text), " "))
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
