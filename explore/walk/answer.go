package walk

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"kgaudit/jsonld/graph"
)

// conclusion is the best answer so far, which may not be good enough to give.
type conclusion struct {
	Answer
	confidence float32
	// facts holds the facts of Answer.Entity that the text was taken from.
	facts []graph.Fact
	// needs holds the steps that would complete the answer.
	needs []Step
	// partial marks a passage that does not hold all of the question.
	partial bool
	note    string
}

func undecided() conclusion {
	return conclusion{Subject: graph.None, Entity: graph.None}
}

// fromSubjects answers from the entities that the question names, and no others.
func (s *state) fromSubjects() conclusion {
	best := undecided()
	// A quoted name that fits in part is worth a look, though not an answer.
	if len(s.subjects) == 0 || s.fit < confident && (!s.quoted || s.fit < confident/4) {
		return best
	}
	var needs []Step
	var disputed bool
	for _, subject := range s.subjects {
		if !s.seen(subject) {
			needs = append(needs, bySearch(subject))
			continue
		}
		c := s.lookUp(subject)
		needs = append(needs, c.needs...)
		switch {
		case c.Text == "":
		case best.Text == "":
			best = c
		case c.Text != best.Text && s.graph.Entities[subject].URL != s.graph.Entities[best.Subject].URL:
			disputed = true
		}
	}
	best.confidence *= s.fit
	best.needs = needs
	if best.Text == "" {
		best.Subject = s.subjects[0]
	}
	switch {
	case s.fit < confident:
		best.Subject, best.note = graph.None, "No entity has quite this name."
	case disputed:
		best.confidence /= 2
		best.note = "Several entities have this name, and they disagree."
	case best.Text == "" && len(needs) == 0 && len(s.asks) > 0 && len(s.rest) == 0:
		best.note = fmt.Sprintf("The markup gives no %s for this subject.", s.asked())
	}
	return best
}

// asked words the properties asked for: "address of the venue".
func (q *query) asked() string {
	var labels []string
	for _, property := range slices.Backward(q.asks) {
		labels = append(labels, property.label)
	}
	return strings.Join(labels, " of the ")
}

// fromAnyone answers from the visited entity most like the subject that has
// the property, even if it is only a look-alike.
func (s *state) fromAnyone() conclusion {
	best := undecided()
	for _, e := range s.visited {
		c := s.lookUp(e)
		likeness, _ := s.subject.in(s.index.All, e)
		if s.fit >= confident && slices.Contains(s.subjects, e) {
			c.confidence *= 0.9 + s.fit/10
		} else if s.quoted {
			c.confidence *= 0.57 + likeness/4
		} else {
			c.confidence *= 0.3 + likeness/2
		}
		if c.confidence > best.confidence {
			best = c
		}
	}
	return best
}

// lookUp follows the properties asked for from a subject, through visited
// entities. Its confidence takes the subject for granted.
func (s *state) lookUp(subject graph.EntityID) conclusion {
	if len(s.asks) == 0 || len(s.asks) > maxAsks {
		return undecided()
	}
	c := s.tryPaths(subject, "", s.asks)
	c.Subject = subject
	if c.Text == "" {
		return c
	}
	c.confidence = 1
	for _, token := range s.rest {
		term := token.Term()
		// A word that nothing explains may change what is asked.
		if s.index.All.Strength(term, subject) == 0 && s.index.All.Strength(term, c.Entity) == 0 {
			c.confidence *= 0.55
		}
	}
	return c
}

// tryPaths returns the first result among all ways to spell the asks as a path.
func (s *state) tryPaths(e graph.EntityID, prefix string, asks []*attribute) conclusion {
	for _, path := range asks[0].paths {
		var c conclusion
		if len(asks) == 1 {
			c = s.follow(e, prefix+path)
		} else {
			c = s.tryPaths(e, prefix+path+".", asks[1:])
		}
		if c.Text != "" || len(c.needs) > 0 {
			return c
		}
	}
	return undecided()
}

// maxValues bounds how many linked entities make up one answer.
const maxValues = 4

// follow returns the value at a path from an entity, be it in facts or beyond links.
func (s *state) follow(e graph.EntityID, path string) conclusion {
	found := s.factsAt(e, path)
	if found.Text != "" {
		return found
	}
	path, incoming := strings.CutPrefix(path, "^")
	var targets []graph.EntityID
	for _, edge := range s.edges(e) {
		link := &s.graph.Links[edge.Link]
		rest, ok := under(path, link.Path)
		if !ok || (link.From != e) != incoming || slices.Contains(targets, edge.To) {
			continue
		}
		if targets = append(targets, edge.To); len(targets) > maxValues {
			break
		}
		c := undecided()
		switch {
		case !s.seen(edge.To):
			c.needs = []Step{{edge.To, e, edge.Link}}
		case rest == "":
			c.Text, c.Entity, c.Path = s.graph.Entities[edge.To].Name, edge.To, link.Path
		default:
			c = s.follow(edge.To, rest)
		}
		found.needs = append(found.needs, c.needs...)
		if found.Text == "" {
			found.Answer, found.facts = c.Answer, c.facts
		} else if c.Text != "" && c.Text != found.Text {
			found.Text += "; " + c.Text
		}
	}
	return found
}

// under reports whether a path is the parent or lies below it, and what follows.
func under(path, parent string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(path, parent)
	if !ok || rest == "" {
		return "", ok
	}
	return strings.CutPrefix(rest, ".")
}

// maxListed bounds how many facts make up one answer.
const maxListed = 40

// factsAt quotes the facts at a path, or the name or parts of the value there.
func (s *state) factsAt(e graph.EntityID, path string) conclusion {
	var exact, names, parts []graph.Fact
	for i, fact := range s.graph.Entities[e].Facts {
		rest, ok := under(fact.Path, path)
		if !ok || len(exact)+len(names)+len(parts) == maxListed {
			continue
		}
		fact.Text = excerpt(fact.Text, s.index.FactTexts(e)[i], 0)
		switch rest {
		case "":
			exact = append(exact, fact)
		case "name":
			names = append(names, fact)
		default:
			parts = append(parts, fact)
		}
	}
	c := undecided()
	separator := "; "
	switch {
	case len(exact) > 0:
		c.facts = exact
	case len(names) > 0:
		c.facts = names
	case len(parts) > 0:
		c.facts, separator = parts, ", "
	default:
		return c
	}
	var texts []string
	for _, fact := range c.facts {
		if text := strings.TrimPrefix(strings.TrimPrefix(fact.Text, "https://schema.org/"), "http://schema.org/"); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	// Several descriptions or dates are versions of one, not a list.
	if slices.Contains(about().paths, path) || strings.Contains(strings.ToLower(path), "date") {
		texts = texts[:1]
	}
	c.Text, c.Entity, c.Path = strings.Join(texts, separator), e, c.facts[0].Path
	if currency, ok := s.currencyOf(e, c.Path); ok {
		c.Text, c.facts = c.Text+" "+currency.Text, append(c.facts, currency)
	}
	return c
}

// currencyOf returns the currency beside a price, if there is exactly one.
func (s *state) currencyOf(e graph.EntityID, path string) (currency graph.Fact, ok bool) {
	if !strings.HasSuffix(path, "price") && !strings.HasSuffix(path, "Price") {
		return currency, false
	}
	path = path[:strings.LastIndex(path, ".")+1] + "priceCurrency"
	for _, fact := range s.graph.Entities[e].Facts {
		if fact.Path == path {
			if ok && fact.Text != currency.Text {
				return currency, false
			}
			currency, ok = fact, true
		}
	}
	return currency, ok
}

// fromText quotes the passage of the given entities that holds most of the
// question. It serves questions that ask for no known property.
func (s *state) fromText(entities []graph.EntityID) conclusion {
	best := undecided()
	// A passage that holds a name, and nothing else of the question, answers nothing.
	onlyName := s.fit >= confident && len(s.asks) == 1 && s.asks[0] == about()
	if len(s.whole.terms) < 2 || (s.quoted || onlyName) && len(s.rest) == 0 {
		return best
	}
	// A few common words meet in many a sentence by chance.
	specific := min(1, s.whole.rarity/(2.5*s.index.All.RarityOf(1)))
	for _, e := range entities {
		if share, _ := s.whole.in(s.index.All, e); share < 0.5 || !s.seen(e) {
			continue
		}
		named := s.whole.held(s.index.NameTexts(e)[0].Tokens)
		for _, p := range s.passages(e) {
			// Even a common word may be the one that asks: "where was X born".
			share := s.whole.share(p.held | named)
			missing := len(s.whole.terms) - bits.OnesCount64(p.held|named)
			confidence := 0.95 * share * share / (1 + float32(missing)/2)
			text := s.index.FactTexts(e)[p.fact]
			if !isQuestion(text.Quote(s.graph.Entities[e].Facts[p.fact].Text, p.sentence, p.sentence+1)) {
				confidence *= specific
			} else if p.sentence+1 == text.Sentences() {
				continue // It asks, and does not answer.
			}
			if confidence > best.confidence && len(text.Tokens) >= minProse {
				fact := s.quote(e, p)
				best = conclusion{Answer: Answer{fact.Text, e, e, fact.Path}, confidence: confidence, facts: []graph.Fact{fact}, partial: missing > 0}
			}
		}
	}
	return best
}

// minProse is the number of terms that tells a sentence from a label.
const minProse = 3

func isQuestion(text string) bool {
	return strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？")
}

// better returns the more confident of two conclusions, the first on a tie.
func better(a, b conclusion) conclusion {
	if b.confidence > a.confidence && a.confidence < confident {
		return b
	}
	return a
}
