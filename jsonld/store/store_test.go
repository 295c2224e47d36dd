package store

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"kgaudit/crawl/page"
	"kgaudit/jsonld"
	"kgaudit/jsonld/rdf"
)

func numbered(count int) *rdf.Dictionary {
	terms := rdf.NewDictionary()
	for i := 1; i <= count; i++ {
		terms.Intern(rdf.NewIRI(strconv.Itoa(i)))
	}
	return terms
}

func TestMatchEqualsAScan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	id := func(low int) rdf.ID { return rdf.ID(low + random.IntN(7-low)) }
	// The larger dictionary makes the store sparse, which it indexes another way.
	for _, size := range []int{6, 5000} {
		var quads []rdf.Quad
		for range 300 {
			quads = append(quads, rdf.Quad{Subject: id(1), Predicate: id(1), Object: id(1), Graph: id(0)})
		}
		s := New(numbered(size), quads)
		for range 2000 {
			p := rdf.Quad{Subject: id(0), Predicate: id(0), Object: id(0), Graph: id(0)}
			triples, named := map[rdf.Quad]bool{}, map[rdf.Quad]bool{}
			for _, q := range quads {
				fits := func(at place) bool { return at.of(&p) == 0 || at.of(&p) == at.of(&q) }
				if fits(subject) && fits(predicate) && fits(object) {
					if q.Graph != 0 && fits(graph) {
						named[q] = true
					}
					q.Graph = 0
					triples[q] = true
				}
			}
			check := func(got []rdf.Quad, want map[rdf.Quad]bool) {
				if len(got) != len(want) || slices.ContainsFunc(got, func(q rdf.Quad) bool { return !want[q] }) {
					t.Fatalf("%v: got %v, want %v", p, got, want)
				}
			}
			check(s.Match(p.Subject, p.Predicate, p.Object), triples)
			check(s.MatchNamed(p.Subject, p.Predicate, p.Object, p.Graph), named)
		}
	}
}

func TestDatasetGivesEachPageAGraphOfItsValidBlocks(t *testing.T) {
	shared, broken := []rdf.Quad{{Subject: 1, Predicate: 2, Object: 3}}, []rdf.Quad{{Subject: 3, Predicate: 2, Object: 1}}
	dataset := &jsonld.Dataset{Terms: numbered(3), Documents: []jsonld.Document{
		{Page: &page.Page{URL: "1", Blocks: make([]page.Block, 2)}, Blocks: []jsonld.Block{{Quads: shared}, {Status: jsonld.Recovered, Quads: broken}}},
		{Page: &page.Page{URL: "new", Blocks: []page.Block{{}, {Rendered: true}}}, Blocks: []jsonld.Block{{Quads: shared}, {Quads: broken}}},
	}}
	s := FromDataset(dataset)
	if got := s.Match(0, 0, 0); !slices.Equal(got, shared) {
		t.Errorf("the default graph is %v", got)
	}
	if got := s.Graphs(); !slices.Equal(got, []rdf.ID{1, 4}) || s.Term(4).Value != "new" || len(s.MatchNamed(1, 0, 0, 4)) != 1 {
		t.Errorf("the graphs are %v", got)
	}
	if dataset.Terms.Len() != 4 || shared[0].Graph != 0 {
		t.Error("the dataset was changed")
	}
	later := rdf.NewIRI("later")
	dataset.Terms.Intern(later)
	if scratch := s.Scratch(); scratch.Intern(later) != 5 || scratch.Term(5) != later || s.Lookup(later) != 0 {
		t.Error("a term added to the dataset later was confused with a page's name")
	}
}

func BenchmarkIndex(b *testing.B) {
	for _, size := range []int{500_000, 5_000_000} {
		random, terms := rand.New(rand.NewPCG(1, 2)), numbered(size/5)
		quads := make([]rdf.Quad, size)
		for i := range quads {
			quads[i] = rdf.Quad{Subject: rdf.ID(1 + i/10), Predicate: rdf.ID(1 + random.IntN(40)), Object: rdf.ID(1 + random.IntN(size/5))}
		}
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			for b.Loop() {
				New(terms, quads).Match(0, 1, 0)
			}
		})
	}
}
