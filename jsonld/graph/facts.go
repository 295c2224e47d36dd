package graph

import (
	"cmp"
	"slices"
)

// chooseName picks the entity's name: its own before its WebPage's, one from its
// own page before others, and then the one given most often. The first own of
// the facts are the entity's, and the rest were said on its behalf.
func chooseName(entity *Entity, facts []Fact, own int) {
	type candidate struct {
		text          string
		rank, repeats int
	}
	names := make([]candidate, 0, 8)
	for i, fact := range facts {
		rank := slices.Index(nameProperties, fact.Path)
		if fact.Path == "alternateName" {
			rank = 1000
		} else if rank < 0 {
			continue
		}
		if i >= own {
			rank += 100
		}
		if fact.Source.Document != entity.Page {
			rank += 10
		}
		names = append(names, candidate{text: fact.Text, rank: rank})
	}
	slices.SortFunc(names, func(x, y candidate) int { return cmp.Or(cmp.Compare(x.text, y.text), cmp.Compare(x.rank, y.rank)) })
	kept := names[:0]
	for _, name := range names {
		if len(kept) > 0 && kept[len(kept)-1].text == name.text {
			kept[len(kept)-1].repeats++
		} else {
			kept = append(kept, name)
		}
	}
	slices.SortStableFunc(kept, func(x, y candidate) int {
		return cmp.Or(cmp.Compare(x.rank, y.rank), cmp.Compare(y.repeats, x.repeats))
	})
	for i, name := range kept {
		if i == 0 {
			entity.Name = name.text
		} else {
			entity.Aliases = append(entity.Aliases, name.text)
		}
	}
}

// settleFacts drops names, repeats, and what was said on an entity's behalf
// where it has an answer of its own. It returns a copy, ordered by path.
func settleFacts(facts []Fact, own int) []Fact {
	var ownPaths set[string]
	var seen set[[2]string]
	kept := facts[:0]
	for i, fact := range facts {
		if i < own {
			ownPaths.add(fact.Path)
		} else if fact.Path != "description" && ownPaths.has(fact.Path) {
			continue
		}
		if fact.Path != "name" && fact.Path != "headline" && fact.Path != "alternateName" && seen.add([2]string{fact.Path, fact.Text}) {
			kept = append(kept, fact)
		}
	}
	slices.SortStableFunc(kept, func(x, y Fact) int { return cmp.Compare(x.Path, y.Path) })
	return append(make([]Fact, 0, len(kept)), kept...)
}
