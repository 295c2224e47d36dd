package walk

import (
	"slices"
	"strings"
	"sync"

	"kgaudit/explore/search"
	"kgaudit/jsonld/vocab"
)

// An attribute is something that a question can ask of an entity.
type attribute struct {
	// label names it in plain words: "price".
	label string
	// paths holds where its value may stand, best first. A path may run across
	// links, and a leading "^" means a link that points at the entity.
	paths []string
}

// cue is one way to ask for a property.
type cue struct {
	slots    []slot
	property *attribute
}

type slot struct {
	words    []string
	optional bool
}

var commonCues = sync.OnceValue(func() []cue {
	var cues []cue
	for _, entry := range lexicon {
		property := &attribute{entry.label, strings.Fields(entry.paths)}
		for wording := range strings.SplitSeq(entry.cues, ",") {
			c := cue{property: property}
			for field := range strings.FieldsSeq(wording) {
				words, optional := strings.CutSuffix(field, "?")
				c.slots = append(c.slots, slot{strings.Split(words, "|"), optional})
			}
			cues = append(cues, c)
		}
	}
	return cues
})

// about is the first property of the lexicon.
func about() *attribute { return commonCues()[0].property }

// ownCues lets each property in the paths be asked for by its own words.
func ownCues(paths []string) []cue {
	slices.SortStableFunc(paths, func(a, b string) int { return strings.Count(a, ".") - strings.Count(b, ".") })
	var cues []cue
	known := map[string]*attribute{}
	for _, path := range paths {
		for end := 0; end < len(path); end++ {
			name, _, _ := strings.Cut(path[end:], ".")
			end += len(name)
			if known[name] == nil {
				known[name] = &attribute{label: vocab.Words(name)}
				if c := ownCue(known[name]); len(c.slots) > 0 {
					cues = append(cues, c)
				}
			}
			if p := known[name]; len(p.paths) < maxOwnPaths && !slices.Contains(p.paths, path[:end]) {
				p.paths = append(p.paths, path[:end])
			}
		}
	}
	return cues
}

// maxOwnPaths is how many places a property's own words can stand for.
const maxOwnPaths = 4

func ownCue(property *attribute) cue {
	c := cue{property: property}
	if terms := search.Terms(property.label); len(terms) == 0 || len(terms) == 1 && fillers()[terms[0]] {
		return c
	}
	for _, word := range search.Words(property.label) {
		c.slots = append(c.slots, slot{words: []string{word, word + "s", strings.TrimSuffix(word, "s")}})
	}
	return c
}

// ask is a property that a question asks for.
type ask struct {
	*attribute
	// at is the place of the cue's last word.
	at int
}

// findAsks matches cues against the words not yet used, the longest cue first,
// and marks the words that it uses.
func (w *Walker) findAsks(words []string, used []bool) []ask {
	var asks []ask
	var places []int
	for {
		var best *attribute
		var bestPlaces []int
		for _, cues := range [][]cue{commonCues(), w.outline.cues} {
			for _, c := range cues {
				if places = c.match(words, used, places[:0]); len(places) > len(bestPlaces) {
					best, bestPlaces = c.property, slices.Clone(places)
				}
			}
		}
		if best == nil {
			slices.SortFunc(asks, func(a, b ask) int { return a.at - b.at })
			return asks
		}
		for _, i := range bestPlaces {
			used[i] = true
		}
		if !slices.ContainsFunc(asks, func(a ask) bool { return a.attribute == best }) {
			asks = append(asks, ask{best, slices.Max(bestPlaces)})
		}
	}
}

// match appends the places of the cue's words, or none if one is missing.
func (c cue) match(words []string, used []bool, places []int) []int {
next:
	for _, s := range c.slots {
		for i, word := range words {
			if !used[i] && slices.Contains(s.words, word) {
				places = append(places, i)
				continue next
			}
		}
		if !s.optional {
			return places[:0]
		}
	}
	return places
}
