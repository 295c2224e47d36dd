package walk_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"kgaudit/explore/search"
	"kgaudit/explore/walk"
	"kgaudit/jsonld/graph"
)

var modes = walk.Modes

func route(g *graph.Graph, p walk.Probe) string {
	var steps []string
	for _, step := range p.Steps {
		by := "search"
		if step.Link >= 0 {
			by = g.Links[step.Link].Path
		}
		steps = append(steps, by+":"+g.Entities[step.Entity].Name)
	}
	return strings.Join(steps, ", ")
}

func TestRoutesAndStops(t *testing.T) {
	g := teaShop()
	w := walk.New(g, nil)
	const employer = "Which organisation does the author of “Oolong basics” work for?"
	for _, c := range []struct {
		question string
		mode     walk.Mode
		hops     int
		route    string
		stop     walk.Stop
	}{
		{employer, walk.Guided, 0, "search:Oolong basics, author:Mei Lin, worksFor:Tasters' Guild", walk.Answered},
		{employer, walk.Guided, 1, "search:Oolong basics, author:Mei Lin", walk.Budget},
		{employer, walk.RAG, 0, "search:Oolong basics", walk.Budget},
		{employer, walk.RLM, 0, "search:Oolong basics, mentions:Water for brewing, mentions:Clay pots", walk.DeadEnd},
		{employer, walk.Vanilla, 0, "", walk.NoSeed},
		{"How much does “Green tea 200 g” cost?", walk.Guided, 0, "search:Green tea 200 g", walk.DeadEnd},
		{"Who wrote “Zymurgy”?", walk.Guided, 0, "", walk.NoSeed},
		{"“Green tea 100 g” refers to “Keep tins airtight”.", walk.Guided, 0, "search:Green tea 100 g, search:Storing leaves", walk.DeadEnd},
	} {
		if p := w.Run(c.question, c.mode, c.hops); route(g, p) != c.route || p.Stop != c.stop {
			t.Errorf("%s, %s\ngot  %s (%s)\nwant %s (%s)", c.mode, c.question, route(g, p), p.Stop, c.route, c.stop)
		}
	}
}

func TestPublishedModesQuoteALookAlike(t *testing.T) {
	w := walk.New(join([]graph.Entity{
		entity("Product", "Kettle Mini"),
		entity("Product", "Kettle Maxi", "offers.price", "40"),
	}, "Kettle Mini>isSimilarTo>Kettle Maxi"), nil)
	for mode, want := range map[walk.Mode]string{walk.RAG: "", walk.GraphRAG: "40", walk.RLM: "40", walk.Guided: ""} {
		if p := w.Run("How much does “Kettle Mini” cost?", mode, 0); p.Answer.Text != want || want != "" && p.Answer.Subject != 1 {
			t.Errorf("%s answered %+v, want %q", mode, p.Answer, want)
		}
	}
}

func TestNamesakesThatDisagreeGiveNoAnswer(t *testing.T) {
	spring, autumn := entity("Event", "Open day", "startDate", "2025-04-01"), entity("Event", "Open day", "startDate", "2025-10-01")
	autumn.URL += "-2"
	if p := walk.New(join([]graph.Entity{spring, autumn}), nil).Run("When does “Open day” start?", walk.Guided, 0); p.Stop == walk.Answered || len(p.Steps) != 2 {
		t.Errorf("got %+v", p)
	}
}

func TestGuidedCrossesASharedName(t *testing.T) {
	g := join([]graph.Entity{
		entity("Article", "Night Ferry", "description", "Night Ferry is a film directed by Orla Venn."),
		entity("Article", "Harbour Town", "description", "A famous director was born in the town, which has a film school."),
		entity("Article", "Skerry", "description", "Orla Venn was born on this island."),
		entity("Article", "Tides", "description", "They rise and fall."),
	})
	p := walk.New(g, nil).Run("Where was the director of the film Night Ferry born?", walk.Guided, 1)
	if got, want := route(g, p), "search:Night Ferry, search:Skerry"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestGuidedKnowsANameInAnotherOrder(t *testing.T) {
	g := join([]graph.Entity{
		entity("Article", "Dike builders", "description", "Builders mended each dike in Holland after the floods of 1953, and later rebuilt the harbours."),
		entity("Article", "1953 Holland floods", "description", "A storm tide broke through at night."),
	})
	p := walk.New(g, nil).Run("Which builders mended and rebuilt harbours after the Holland floods of 1953?", walk.Guided, 0)
	if got := route(g, p); !strings.HasPrefix(got, "search:1953 Holland floods") {
		t.Errorf("went %s", got)
	}
}

func TestAids(t *testing.T) {
	g := teaShop()
	w := walk.New(g, nil)
	var shown walk.Choice
	p := w.RunWith("tins and leaves in spring", walk.Guided, 1, walk.Aids{Choose: func(c walk.Choice) int {
		if len(c.Steps) == 0 {
			shown = c
		}
		return 1
	}})
	if p.Steps[0] != shown.Candidates[1] {
		t.Errorf("took %v, not the second of %v", p.Steps[0], shown.Candidates)
	}
	for _, mode := range []walk.Mode{walk.RAG, walk.Guided} {
		p = w.RunWith("earthenware", mode, 0, walk.Aids{Rank: func(string) []graph.EntityID { return []graph.EntityID{3} }})
		if !strings.HasPrefix(route(g, p), "search:Clay pots") {
			t.Errorf("%s ignored the extra ranker: %s", mode, route(g, p))
		}
	}
}

// keyhole shows a graph as a remote one: a hit has only its name until it is read.
type keyhole struct {
	whole *graph.Graph
	read  []graph.EntityID
	fail  error
}

func (k *keyhole) Search(context.Context, string) (*graph.Graph, error) { return k.known(), nil }

func (k *keyhole) Read(_ context.Context, iri string) (*graph.Graph, error) {
	k.read = append(k.read, graph.EntityID(slices.IndexFunc(k.whole.Entities, func(e graph.Entity) bool { return e.IRI == iri })))
	return k.known(), k.fail
}

func (k *keyhole) known() *graph.Graph {
	entities := slices.Clone(k.whole.Entities)
	for e := range entities {
		if !slices.Contains(k.read, graph.EntityID(e)) {
			entities[e].Facts = nil
		}
	}
	return graph.New(entities, slices.DeleteFunc(slices.Clone(k.whole.Links), func(l graph.Link) bool { return !slices.Contains(k.read, l.From) }))
}

func TestRunRemote(t *testing.T) {
	const question = "What is the address of the venue of “Spring tasting”?"
	remote := &keyhole{whole: teaShop()}
	p, _, err := walk.RunRemote(t.Context(), remote, question, walk.Guided, 0)
	if err != nil || p.Answer.Text != "3 Weir Road, Bath" || len(remote.read) != 2 {
		t.Errorf("got %q after reading %v, error %v", p.Answer.Text, remote.read, err)
	}
	remote = &keyhole{whole: teaShop(), fail: errors.New("refused")}
	if _, _, err := walk.RunRemote(t.Context(), remote, question, walk.Guided, 0); !errors.Is(err, remote.fail) {
		t.Errorf("got error %v", err)
	}
}

// randomSite makes articles with three random links each and one publisher.
// With namesakes, half of them share a name.
func randomSite(size int, namesakes bool) *graph.Graph {
	random := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(random, 1.05, 3, uint64(20*size))
	words := func(n int) string {
		var text strings.Builder
		for range n {
			fmt.Fprintf(&text, " %c%d", "wwwW"[random.IntN(4)], zipf.Uint64())
		}
		return text.String()[1:]
	}
	entities := []graph.Entity{{Name: "Publisher", Hub: true}}
	var links []graph.Link
	for e := graph.EntityID(1); int(e) < size; e++ {
		name := fmt.Sprintf("%s n%d", words(3), e)
		if namesakes && e%2 == 0 {
			name = "Same Name"
		}
		entities = append(entities, entity("Article", name, "description", words(14)+". "+words(14), "datePublished", fmt.Sprint(2000+e%25)))
		links = append(links, graph.Link{From: e, To: 0, Path: "publisher"})
		for range 3 {
			links = append(links, graph.Link{From: e, To: graph.EntityID(1 + random.IntN(size-1)), Path: "mentions"})
		}
	}
	return graph.New(entities, links)
}

// pathQuestion describes a random chain of links, and returns its entities.
func pathQuestion(g *graph.Graph, random *rand.Rand, length int) (string, []graph.EntityID) {
	chain := []graph.EntityID{graph.EntityID(1 + random.IntN(len(g.Entities)-1))}
	question := fmt.Sprintf("Starting from “%s”", g.Entities[chain[0]].Name)
	for tries := 0; len(chain) <= length && tries < 100; tries++ {
		edges := g.Edges(chain[len(chain)-1])
		if edge := edges[random.IntN(len(edges))]; !slices.Contains(chain, edge.To) {
			chain = append(chain, edge.To)
			next := g.Entities[edge.To]
			clue := next.Name
			if len(next.Facts) > 0 {
				clue, _, _ = strings.Cut(next.Facts[0].Text, ".")
			}
			link, way := g.Links[edge.Link], ""
			if link.From == edge.To {
				way = " backwards"
			}
			question += fmt.Sprintf(", follow “%s”%s to “%s”", link.Path, way, clue)
		}
	}
	return question + ". Where does that lead?", chain
}

func TestGuidedCoversChainsThroughALargeHub(t *testing.T) {
	g := randomSite(1000, false)
	w, random := walk.New(g, nil), rand.New(rand.NewPCG(3, 4))
	for i := range 200 {
		question, chain := pathQuestion(g, random, 1+i%5)
		p := w.Run(question, walk.Guided, 0)
		if len(p.Steps) < len(chain) || !slices.EqualFunc(p.Steps[:len(chain)], chain, func(s walk.Step, e graph.EntityID) bool { return s.Entity == e }) {
			t.Errorf("%s\nwant %v, got %v", question, chain, p.Steps)
		}
	}
}

func sampleQuestions(g *graph.Graph) map[string][]string {
	random := rand.New(rand.NewPCG(5, 6))
	questions := map[string][]string{}
	for i := range 30 {
		path, chain := pathQuestion(g, random, 1+i%5)
		e := g.Entities[chain[0]]
		questions["path"] = append(questions["path"], path)
		questions["fact"] = append(questions["fact"], "When was “"+e.Name+"” published?")
		questions["open"] = append(questions["open"], "What has "+e.Name+" to do with w3, w40 and w500?")
	}
	return questions
}

// checkProbe holds a probe to what is true of all.
func checkProbe(t *testing.T, g *graph.Graph, question string, p walk.Probe) {
	t.Helper()
	if len(p.Steps) > walk.DefaultHops+1 || (p.Stop == walk.Answered) != (p.Answer.Text != "") || !(0 <= p.Confidence && p.Confidence <= 1) {
		t.Errorf("%q: %+v", question, p)
	}
	for i, step := range p.Steps {
		if step.Link < 0 {
			continue
		}
		link := g.Links[step.Link]
		joins := link.From == step.From && link.To == step.Entity || link.To == step.From && link.From == step.Entity
		if !joins || !slices.ContainsFunc(p.Steps[:i], func(s walk.Step) bool { return s.Entity == step.From }) {
			t.Errorf("%q: step %d of %v is by no link from a visited entity", question, i, p.Steps)
		}
	}
}

func TestProbesAreSoundAndRepeatable(t *testing.T) {
	g := randomSite(300, true)
	// The second walker shares a cache with another graph, and runs in parallel.
	cache := &search.Cache{}
	walk.New(randomSite(200, false), cache)
	first, second := walk.New(g, nil), walk.New(g, cache)
	var group sync.WaitGroup
	for _, questions := range sampleQuestions(g) {
		for _, mode := range modes {
			group.Go(func() {
				for _, question := range questions {
					p := first.Run(question, mode, 0)
					checkProbe(t, g, question, p)
					if again := second.Run(question, mode, 0); !reflect.DeepEqual(p, again) {
						t.Errorf("%s, %s\nfirst %+v\nthen  %+v", mode, question, p, again)
					}
				}
			})
		}
	}
	group.Wait()
}

func FuzzRun(f *testing.F) {
	for _, question := range []string{"", "“", "“”", "“a “b” c” links “” “author” “x”", "Who wrote \"Oolong basics\"?", "「喫茶みどり」の住所", "\xff?", "who is it"} {
		f.Add(question)
	}
	g := teaShop()
	w, empty := walk.New(g, nil), walk.New(graph.New(nil, nil), nil)
	f.Fuzz(func(t *testing.T, question string) {
		for _, mode := range modes {
			checkProbe(t, g, question, w.Run(question, mode, 0))
			if p := empty.Run(question, mode, 0); p.Stop != walk.NoSeed {
				t.Errorf("an empty graph gave %+v", p)
			}
		}
	})
}

func BenchmarkWalk(b *testing.B) {
	for _, size := range []int{1000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			g, cache := randomSite(size, size > 1000), &search.Cache{}
			w, questions := walk.New(g, cache), sampleQuestions(g)
			for _, kind := range []string{"fact", "path", "open"} {
				b.Run(kind, func(b *testing.B) {
					for i := 0; b.Loop(); i++ {
						w.Run(questions[kind][i%len(questions[kind])], walk.Guided, 0)
					}
				})
			}
			b.Run("index", func(b *testing.B) {
				for b.Loop() {
					walk.New(g, nil)
				}
			})
			b.Run("reindex", func(b *testing.B) {
				for b.Loop() {
					walk.New(g, cache)
				}
			})
			b.Run("communities", func(b *testing.B) {
				for b.Loop() {
					walk.New(g, cache).Run(questions["fact"][0], walk.GraphRAG, 0)
				}
			})
		})
	}
}

func TestCommunities(t *testing.T) {
	var entities []graph.Entity
	for name := range strings.SplitSeq("abcdefg", "") {
		entities = append(entities, entity("Article", name))
	}
	g := join(entities, "a>about>b", "b>about>c", "c>about>a", "c>about>d", "d>about>e", "e>about>f", "f>about>d")
	if got, want := walk.New(g, nil).Communities([]graph.EntityID{0, 1, 2, 3, 4, 5}, 10), [][]graph.EntityID{{0, 1, 2}, {3, 4, 5}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
