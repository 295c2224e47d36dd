package question

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"kgaudit/explore/content"
	"kgaudit/jsonld/graph"
)

// A maker returns a page's candidates of one kind, in the order to take them.
type maker func(page int32, random *rand.Rand) []Question

type generator struct {
	*View
	seed  uint64
	sorts []*Sort
	taken map[string]bool
}

// Generate makes up to count questions. The headline's come from the pages:
// lenient, the graph with mended and rendered blocks, only helps to tell what
// sort of page each is. Path and trap questions come from v's own graph.
func Generate(v, lenient *View, count int, seed uint64) []Question {
	g := &generator{View: v, seed: seed, sorts: lenient.Sorts(), taken: map[string]bool{}}
	return g.drawAll(count)
}

// draw takes one question from each page in turn, and goes round again only
// when the site has too few pages. admit may veto a question.
func (g *generator) draw(kind Kind, candidatesOf maker, count int, admit func(Question) bool) []Question {
	var drawn []Question
	order := g.order(kind)
	candidates := map[int32][]Question{}
	for len(drawn) < count && len(order) > 0 {
		var again []int32
		for _, page := range order {
			if len(drawn) == count {
				break
			}
			left, made := candidates[page]
			if !made {
				left = candidatesOf(page, g.random(kind, g.Site.Pages[page].URL))
			}
			if at := slices.IndexFunc(left, func(q Question) bool { return !g.taken[q.Text] && (admit == nil || admit(q)) }); at >= 0 {
				g.taken[left[at].Text] = true
				drawn, again = append(drawn, left[at]), append(again, page)
				candidates[page] = left[at+1:]
			}
		}
		order = again
	}
	return drawn
}

func (g *generator) random(kind Kind, key string) *rand.Rand {
	hash := fnv.New64a()
	hash.Write([]byte(kind))
	hash.Write([]byte(key))
	return rand.New(rand.NewPCG(g.seed, hash.Sum64()))
}

// order shuffles the content pages so that any first few hold each section in
// proportion to its size.
func (g *generator) order(kind Kind) []int32 {
	type turn struct {
		page int32
		when float64
	}
	sections := map[string][]turn{}
	for i, p := range g.Site.Pages {
		if p.IsContent && p.Distinct {
			sections[p.Section] = append(sections[p.Section], turn{int32(i), g.random(kind, p.URL).Float64()})
		}
	}
	earlier := func(a, b turn) int { return cmp.Or(cmp.Compare(a.when, b.when), cmp.Compare(a.page, b.page)) }
	var turns []turn
	for section, members := range sections {
		slices.SortFunc(members, earlier)
		offset := g.random(kind, section).Float64()
		for rank, member := range members {
			turns = append(turns, turn{member.page, (float64(rank) + offset) / float64(len(members))})
		}
	}
	slices.SortFunc(turns, earlier)
	order := make([]int32, len(turns))
	for i, t := range turns {
		order[i] = t.page
	}
	return order
}

func shuffled[T any](items []T, random *rand.Rand) []T {
	items = slices.Clone(items)
	// The first draw placed the page in its section, and must not also pick its question.
	random.Uint64()
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

func (g *generator) pageQuestions(page int32, random *rand.Rand) []Question {
	p := &g.Site.Pages[page]
	if !g.hasPages && g.isA(g.subjects[page], "Question") {
		return []Question{newQuestion(Page, p.Subject, Gold{p.URL, AboutText, Excerpt(p.Summary), nil})}
	}
	var questions []Question
	for _, answered := range shuffled(p.Questions, random) {
		if answered.StandsAlone {
			questions = append(questions, newQuestion(Page, answered.Question, Gold{p.URL, AboutText, Excerpt(answered.Answer), nil}))
		}
	}
	// A page that says nothing of its subject cannot be faulted for markup that
	// says nothing. In a graph without pages, that silence is the fault.
	if p.Summary == "" && g.hasPages {
		return questions
	}
	about := newQuestion(Page, fmt.Sprintf("What is %s about?", quoted(p.Subject)), Gold{p.URL, AboutSubject, Excerpt(p.Summary), nil})
	return slices.Insert(questions, min(len(questions), random.IntN(2)), about)
}

func (g *generator) factQuestions(page int32, random *rand.Rand) []Question {
	p := &g.Site.Pages[page]
	if !g.hasFacts(page) {
		return nil
	}
	asked := shuffled(g.sorts[page].asked, random)
	const oneIn = 5
	if g.sorts[page] == article && random.IntN(oneIn) == 0 && p.Byline() != "" {
		asked = slices.Insert(asked, 0, "author.worksFor")
	}
	var questions []Question
	for _, property := range asked {
		questions = append(questions, g.factQuestion(Fact, page, property))
	}
	return questions
}

// hasFacts is false where a page's sort is only a guess that would be silly:
// nobody asks who wrote a front page or, in a graph without pages, a brand.
func (g *generator) hasFacts(page int32) bool {
	p, e := &g.Site.Pages[page], g.subjects[page]
	switch {
	case g.sorts[page] != article:
		return true
	case g.hasPages:
		return !p.IsUnsigned()
	}
	return g.isA(e, "CreativeWork") && !g.isA(e, "Question") && !g.isA(e, "FAQPage") && !g.isA(e, "DefinedTermSet")
}

func (g *generator) factQuestion(kind Kind, page int32, property string) Question {
	p := &g.Site.Pages[page]
	subject := quoted(p.Subject)
	// A short heading may be a person's or a place's name, which nobody wrote.
	const minTitleSize = 25
	if g.hasPages && g.sorts[page] == article && content.Size(p.Subject) < minTitleSize {
		subject = "the page " + subject
	}
	return newQuestion(kind, fmt.Sprintf(facts[property].wording, subject), Gold{Page: p.URL, Property: property})
}

// traps asks for facts that neither a page nor its markup has. A fact that
// other pages of the sort do have makes the best bait, and so goes first.
func (g *generator) traps() maker {
	type bait struct {
		sort     *Sort
		property string
	}
	const enoughPages = 2000
	tempting := map[bait]bool{}
	for page, sort := range g.sorts[:min(len(g.sorts), enoughPages)] {
		for _, property := range slices.Concat(sort.asked, sort.rare) {
			if e := g.subjects[page]; e != graph.None && !tempting[bait{sort, property}] && len(routesTo(g.Graph, e, property)) > 0 {
				tempting[bait{sort, property}] = true
			}
		}
	}
	return func(page int32, random *rand.Rand) []Question {
		p, sort, e := &g.Site.Pages[page], g.sorts[page], g.subjects[page]
		if e == graph.None || !g.hasFacts(page) {
			return nil
		}
		var questions []Question
		for _, property := range shuffled(slices.Concat(sort.asked, sort.rare), random) {
			if len(g.routesOn(page, property)) > 0 || shows(p, property) {
				continue
			}
			at := len(questions)
			if tempting[bait{sort, property}] {
				at = 0
			}
			questions = slices.Insert(questions, at, g.factQuestion(Trap, page, property))
		}
		return questions
	}
}
