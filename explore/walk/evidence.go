package walk

import (
	"cmp"
	"slices"

	"kgaudit/explore/search"
	"kgaudit/jsonld/graph"
)

const (
	// excerptSize is the length in bytes after which no sentence is added to an excerpt.
	excerptSize = 160
	// packetSize is how many facts a packet holds, unless the answer needs more.
	packetSize = 3
)

// passage is the sentence of a fact that holds most of the question.
type passage struct {
	fact, sentence int
	// held marks the question's terms that it holds.
	held  uint64
	share float32
}

// passages returns the passages of an entity that hold any of the question,
// best first. Terms that the entity's name holds count for little.
func (s *state) passages(e graph.EntityID) []passage {
	entity := &s.graph.Entities[e]
	named := s.whole.held(s.index.NameTexts(e)[0].Tokens)
	var found []passage
	for i, text := range s.index.FactTexts(e) {
		best := passage{fact: i}
		for j := range text.Sentences() {
			held := s.whole.held(text.Sentence(j))
			if share := s.whole.share(held&^named) + s.whole.share(held&named)/10; share > best.share {
				best = passage{i, j, held, share}
			}
		}
		if fact := entity.Facts[i]; best.share > 0 && fact.Text != entity.Name && fact.Path != "headline" {
			found = append(found, best)
		}
	}
	slices.SortStableFunc(found, func(a, b passage) int { return cmp.Compare(b.share, a.share) })
	return found
}

// quote returns a fact cut down to a passage.
func (s *state) quote(e graph.EntityID, p passage) graph.Fact {
	fact := s.graph.Entities[e].Facts[p.fact]
	fact.Text = excerpt(fact.Text, s.index.FactTexts(e)[p.fact], p.sentence)
	return fact
}

// excerpt returns whole sentences from the given one on, about 200 bytes of
// them. It does not end on a question if the answer follows.
func excerpt(source string, text *search.Text, from int) string {
	if text.Sentences() == 1 {
		return source
	}
	for to := from + 1; ; to++ {
		quote := text.Quote(source, from, to)
		asks := to == from+1 && isQuestion(quote)
		if to == text.Sentences() || len(quote) >= excerptSize && !asks {
			return quote
		}
	}
}

// evidence returns a packet for each visited entity: those of a confident
// answer first, and the others in the order of their visits.
func (s *state) evidence(end conclusion) []Packet {
	packets := make([]Packet, 0, len(s.visited))
	for _, e := range s.visited {
		packets = append(packets, s.packet(e, end))
	}
	if end.confidence >= confident {
		for _, e := range []graph.EntityID{end.Subject, end.Entity} {
			if i := slices.IndexFunc(packets, func(p Packet) bool { return p.Entity == e }); i > 0 {
				p := packets[i]
				packets = slices.Insert(slices.Delete(packets, i, i+1), 0, p)
			}
		}
	}
	return packets
}

// packet holds what the answer quotes, the entity's own value of the property
// asked for, its passages that match the question, and else its description.
func (s *state) packet(e graph.EntityID, end conclusion) Packet {
	var facts []graph.Fact
	if e == end.Entity {
		facts = slices.Clone(end.facts)
	}
	add := func(more ...graph.Fact) {
		for _, fact := range more {
			if len(facts) < packetSize && !slices.ContainsFunc(facts, func(f graph.Fact) bool { return f.Text == fact.Text }) {
				facts = append(facts, fact)
			}
		}
	}
	addValue := func(property *attribute) {
		for _, path := range property.paths {
			if c := s.factsAt(e, path); c.Text != "" {
				add(c.facts...)
				return
			}
		}
	}
	for _, property := range s.asks {
		addValue(property)
	}
	passages := s.passages(e)
	for _, p := range passages[:min(len(passages), packetSize)] {
		add(s.quote(e, p))
	}
	if len(facts) == 0 {
		addValue(about())
	}
	return Packet{e, facts}
}
