package tally

import (
	"slices"
	"strings"
)

// A demand is how surely a question asks for an aggregate.
type demand uint8

const (
	none demand = iota
	// perhaps leaves the question to others if it is not wholly understood.
	perhaps
	surely
)

// A glance is what a question's everyday words show, before the graph is read.
type glance struct {
	demand demand
	// classes holds the types that it may be about, likeliest first.
	classes []string
}

func (c *Counter) glanceAt(s *sentence) (g glance) {
	var roles []role
	var present, doubtful, missing []string
	plural, names := false, 0
	for i := 0; i < len(s.tokens); {
		if end := c.nameEnd(s, i); end > i && c.typeNamed(s.keyOf(i, end)) == "" {
			// A name may hide the type's noun, as a page named "Vegan recipes" would.
			if name := c.typeNamed(s.keyOf(end-1, end)); c.types[name] && !s.tokens[end-1].capital && !s.tokens[i].quoted {
				end--
			}
			roles, names, i = append(roles, value), names+1, end
			continue
		}
		end, found := min(i+maxPhrase, len(s.tokens)), unknown
		for ; end > i && found == unknown && !s.tokens[i].quoted; end-- {
			key := s.keyOf(i, end)
			name, isProperty := c.typeNamed(key), c.english.senses[key].paths != nil
			switch found = c.english.meanings[key].role; {
			case name != "" && c.types[name] && !isProperty && found <= filler:
				present, found = append(present, name), subject
				// "News" may end a value, as in "World News articles".
				if wider := c.typeNamed(s.keyOf(end-1, end)); c.types[wider] {
					present = append(present, wider)
				}
			case found != unknown:
			case name != "" && c.types[name]:
				doubtful, found = append(doubtful, name), noun
			case isProperty && c.english.senses[key].verb:
				found = verb
			case isProperty:
				found = noun
			case name != "":
				missing, found = append(missing, name), otherType
			}
			if found == subject && strings.HasSuffix(s.tokens[end-1].word, "s") && !slices.ContainsFunc(roles, func(r role) bool { return r == noun || r == verb || r == subject }) {
				plural = true
			}
		}
		if roles = append(roles, found); found == unknown {
			i++
		} else {
			i = end + 1
		}
	}
	for _, name := range slices.Concat(present, []string{"Thing"}, doubtful, missing) {
		if !slices.Contains(g.classes, name) {
			g.classes = append(g.classes, name)
		}
	}
	g.demand = demandOf(roles, plural, names)
	return g
}

func demandOf(roles []role, plural bool, names int) demand {
	says := func(wanted ...role) bool {
		return slices.ContainsFunc(roles, func(r role) bool { return slices.Contains(wanted, r) })
	}
	counts := false
	for i, r := range roles {
		// "Number" asks for a count in "number of", and not in "model number".
		counts = counts || r == count && (i == 0 || roles[i-1] == subject || i+1 < len(roles) && (roles[i+1] == subject || roles[i+1] == of && roles[i-1] != unknown))
	}
	opens := len(roles) > 0 && (roles[0] == be || roles[0] == which)
	switch {
	case counts || says(howMany, share) || says(most, least) && (says(subject) || names < 2 && says(noun, otherType, who, period)):
		return surely
	case says(subject, common) && says(more, less, same, versus, compare, over, ordinal, average, each), plural && opens:
		return surely
	case says(subject, noun, otherType) && (names == 0 || says(subject)), says(count):
		return perhaps
	}
	return none
}
