package search

import (
	"cmp"
	"slices"
	"sort"
	"sync"

	"kgaudit/jsonld/graph"
)

// nameBoost is how many times a word of a name counts.
const nameBoost = 3

// Index finds the entities of one graph. It is safe for concurrent use.
type Index struct {
	// All ranks entities by their names, types and facts; Names by names alone.
	All, Names *Field

	cache *Cache
	// named holds entities by the hashes of their names, which keys holds in order.
	named []graph.EntityID
	keys  []uint64
	// The texts of entity e start at texts[firstText[e]]: facts, then names.
	texts     []*Text
	firstText []int32
	graph     *graph.Graph
}

// NewIndex indexes a graph. The cache may be nil.
func NewIndex(g *graph.Graph, cache *Cache) *Index {
	if cache == nil {
		cache = &Cache{}
	}
	x := &Index{cache: cache, graph: g}
	types, names, terms := x.analyse()
	var byName sync.WaitGroup
	defer byName.Wait()
	byName.Go(func() {
		x.sortNames(names)
		x.Names = newField(len(g.Entities), terms, func(e graph.EntityID, add func(*Text, float32)) {
			for _, name := range x.NameTexts(e) {
				add(name, 1)
			}
		})
	})
	x.All = newField(len(g.Entities), terms, func(e graph.EntityID, add func(*Text, float32)) {
		for _, name := range x.NameTexts(e) {
			add(name, nameBoost)
		}
		entity := &g.Entities[e]
		for i, text := range x.FactTexts(e) {
			if entity.Facts[i].Text != entity.Name {
				add(text, 1)
			}
		}
		for _, name := range entity.Types {
			add(types[name], 1)
		}
	})
	return x
}

// analyse reads every text of the graph, and returns those of its types, its
// names and the number of terms known.
func (x *Index) analyse() (types map[string]*Text, names []name, terms int) {
	c := x.cache
	c.lock()
	defer c.mutex.Unlock()
	types = map[string]*Text{}
	count := 0
	for e := range x.graph.Entities {
		count += len(x.graph.Entities[e].Facts) + 1 + len(x.graph.Entities[e].Aliases)
	}
	x.texts, x.firstText = make([]*Text, 0, count), make([]int32, 1, len(x.graph.Entities)+1)
	names = make([]name, 0, len(x.graph.Entities))
	for e := range x.graph.Entities {
		entity := &x.graph.Entities[e]
		for _, fact := range entity.Facts {
			x.texts = append(x.texts, c.analyse(fact.Text))
		}
		names = x.addName(names, graph.EntityID(e), entity.Name)
		for _, alias := range entity.Aliases {
			names = x.addName(names, graph.EntityID(e), alias)
		}
		x.firstText = append(x.firstText, int32(len(x.texts)))
		for _, name := range entity.Types {
			if types[name] == nil {
				types[name] = c.analyse(name)
			}
		}
	}
	return types, names, len(c.terms)
}

// A name is the hash of what an entity is called.
type name struct {
	key    uint64
	entity graph.EntityID
}

func (x *Index) addName(names []name, e graph.EntityID, source string) []name {
	text := x.cache.analyse(source)
	x.texts = append(x.texts, text)
	if key := x.cache.key(source, text); key != 0 {
		return append(names, name{key, e})
	}
	return names
}

func (x *Index) sortNames(names []name) {
	slices.SortFunc(names, func(a, b name) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.entity, b.entity)) })
	names = slices.Compact(names)
	x.keys, x.named = make([]uint64, len(names)), make([]graph.EntityID, len(names))
	for i, n := range names {
		x.keys[i], x.named[i] = n.key, n.entity
	}
}

// FactTexts returns the analysed text of each of an entity's facts.
func (x *Index) FactTexts(e graph.EntityID) []*Text {
	return x.texts[x.firstText[e]:][:len(x.graph.Entities[e].Facts)]
}

// NameTexts returns an entity's analysed name, then its aliases.
func (x *Index) NameTexts(e graph.EntityID) []*Text {
	return x.texts[x.firstText[e]:x.firstText[e+1]][len(x.graph.Entities[e].Facts):]
}

// Named returns the entities with a name or alias, whatever its case, accents
// and punctuation.
func (x *Index) Named(name string) []graph.EntityID {
	key := hashKey(name)
	from, found := slices.BinarySearch(x.keys, key)
	if !found {
		return nil
	}
	to := from + sort.Search(len(x.keys)-from, func(i int) bool { return x.keys[from+i] > key })
	return x.named[from:to:to]
}

// Tokens analyses a text that is not in the graph, such as a question. It also
// returns each token's term as Terms spells it, which tells unknown ones apart.
func (x *Index) Tokens(text string) (tokens []Token, spelt []string) {
	x.cache.mutex.RLock()
	defer x.cache.mutex.RUnlock()
	var gap shape
	scan(text, func(word []byte, written shape) {
		term := termOf(word)
		if term == "" {
			gap = afterMark
			return
		}
		number, ok := x.cache.terms[term]
		// The cache also knows the terms of other graphs.
		if !ok || x.All.Count(number) == 0 {
			number = Unknown
		}
		tokens, spelt, gap = append(tokens, newToken(number, written|gap)), append(spelt, term), 0
	})
	return tokens, spelt
}

// Search returns the entities that best match a text, best first.
func (x *Index) Search(text string, limit int) []Hit {
	tokens, _ := x.Tokens(text)
	var query []Weighted
	for _, token := range tokens {
		if q := (Weighted{token.Term(), 1}); !slices.Contains(query, q) {
			query = append(query, q)
		}
	}
	return x.All.Top(query, limit)
}
