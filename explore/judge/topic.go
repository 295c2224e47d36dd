package judge

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"kgaudit/explore/search"
)

// mention is an entity's name in a statement, from one token up to another.
type mention struct {
	entity   *entity
	from, to int
}

// spell joins the words of some tokens for matching, and gives where each token starts in the result.
func spell(tokens []token) (spelling string, starts []int) {
	var text strings.Builder
	for _, t := range tokens {
		starts = append(starts, text.Len())
		if key := search.Key(strings.TrimSuffix(t.lower, "'s")); key != "" {
			text.WriteString(key + " ")
		}
	}
	return text.String(), starts
}

// mentions finds the entities that a statement names, in order. Of two names that overlap, the longer counts.
func (k *knowledge) mentions(s statement) []mention {
	if len(k.entities) == 0 {
		return nil
	}
	spelling, starts := spell(s.tokens)
	var found []mention
	for at := 0; at < len(spelling); {
		var longest *entity
		length := strings.IndexByte(spelling[at:], ' ') + 1
		for end := at + length; end <= min(len(spelling), at+k.longestSpelling); end++ {
			if e := k.bySpelling[spelling[at:end]]; e != nil {
				longest, length = e, end-at
			}
		}
		if longest != nil {
			from, _ := slices.BinarySearch(starts, at+1)
			to, _ := slices.BinarySearch(starts, at+length)
			found = append(found, mention{longest, from - 1, to})
		}
		at += length
	}
	return found
}

// topic follows which entities an answer is speaking of, from the question on.
type topic struct {
	k        *knowledge
	question statement
	asked    map[string]bool
	// subjects are those that the question names, and current those that the last clause was about.
	subjects, current []*entity
	// described are those whose text the question quotes. It is the question that ties them to its subjects.
	described []*entity
}

func (k *knowledge) newTopic(question string) *topic {
	t := &topic{k: k, question: read(question), asked: english().termSet(question)}
	t.subjects = entitiesOf(k.mentions(t.question))
	if t.described = k.quotedIn(question); len(t.subjects) == 0 {
		t.subjects = t.described
	}
	t.current = t.subjects
	return t
}

// given holds the terms that need no evidence. A question that describes what it
// asks for may start from a thing that the evidence lacks.
func (t *topic) given() map[string]bool {
	if len(t.described) == 0 {
		return nil
	}
	return t.asked
}

var quotationPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`“[^”]+”|"[^"]+"`) })

// quotedIn finds the entities of which a question quotes a passage, too long to be there by chance.
func (k *knowledge) quotedIn(question string) (entities []*entity) {
	const leastWords = 5
	for _, quotation := range quotationPattern().FindAllString(question, -1) {
		words := read(quotation).words
		for _, e := range k.entities {
			lacks := func(w word) bool {
				return !slices.ContainsFunc(e.facts, func(f *fact) bool { return f.terms[w.term] })
			}
			if len(words) >= leastWords && !slices.ContainsFunc(words, lacks) {
				entities = append(entities, e)
			}
		}
	}
	return entities
}

func entitiesOf(mentions []mention) (entities []*entity) {
	for _, m := range mentions {
		entities = append(entities, m.entity)
	}
	return entities
}

// clause is a part of a claim, with the names of entities set apart from what is said of them.
type clause struct {
	claim   *claim
	named   []*entity
	words   []int // indexes of the claim's words
	figures []figure
}

// frames reports whether a clause only leads up to another, as "Starting from the home page," does.
func (part clause) frames() bool {
	if len(part.words) == 0 {
		return false
	}
	return part.claim.words[part.words[0]].at < part.claim.mainClauseAt()
}

// mainClauseAt returns the token that follows a sentence's opening participles, or 0.
func (s *statement) mainClauseAt() int {
	afterThen := func(at int) int { return s.skip(s.skip(at, "then"), ",") }
	isParticiple := func(at int) bool { return english().leadIns[s.lowerAt(afterThen(at))] }
	if !isParticiple(0) {
		return 0
	}
	for i := afterThen(0); i < len(s.tokens); i++ {
		if s.lowerAt(i) == "," && !isParticiple(i+1) {
			return i + 1
		}
	}
	// The last participle is the subject, as in "Starting from A, following B leads to C".
	last := slices.IndexFunc(s.words, func(w word) bool { return w.clause == s.words[len(s.words)-1].clause })
	return s.words[last].at
}

// clauses also gives the terms of the names that it set apart.
func (t *topic) clauses(c *claim) ([]clause, map[string]bool) {
	// An entity called Doctrine is not meant by every "doctrine".
	mentions := slices.DeleteFunc(t.k.mentions(c.statement), func(m mention) bool {
		return !strings.Contains(m.entity.name, " ") && capitalised(m.entity.name) && !capitalised(c.tokens[m.from].text)
	})
	byNumber := map[int]*clause{}
	names := map[string]bool{}
	place := func(at, number int) (part *clause, inName bool) {
		// "A and B cost 40 and 55 respectively" cannot be taken apart.
		if slices.ContainsFunc(c.tokens, func(t token) bool { return t.lower == "respectively" }) {
			number = 0
		}
		if byNumber[number] == nil {
			byNumber[number] = &clause{claim: c}
		}
		part = byNumber[number]
		for _, m := range mentions {
			if m.from <= at && at < m.to {
				if !slices.Contains(part.named, m.entity) {
					part.named = append(part.named, m.entity)
				}
				return part, true
			}
		}
		return part, false
	}
	for i, w := range c.words {
		if part, inName := place(w.at, w.clause); inName {
			names[w.term] = true
		} else if w.asserts() {
			part.words = append(part.words, i)
		}
	}
	for _, f := range c.figures {
		if part, inName := place(f.at, f.clause); !inName && !c.figurative(f) {
			part.figures = append(part.figures, f)
		}
	}
	var ordered []clause
	for _, number := range slices.Sorted(maps.Keys(byNumber)) {
		ordered = append(ordered, *byNumber[number])
	}
	return ordered, names
}

// follow moves the topic through a claim. It gives the facts about what the claim spoke of,
// the terms of the names in it, and the first fact that it gave to the wrong entity or property.
func (t *topic) follow(c claim) (facts []*fact, names map[string]bool, fault string) {
	if len(t.k.entities) == 0 {
		return t.k.facts, nil, ""
	}
	parts, names := t.clauses(&c)
	if len(parts) == 0 {
		parts = []clause{{claim: &c}}
	}
	spokenOf := map[*entity]bool{}
	for _, part := range parts {
		fault = cmp.Or(fault, t.settle(part))
		maps.Copy(spokenOf, t.reach(part, t.current, false))
	}
	for _, f := range t.k.facts {
		if f.owner == nil || spokenOf[f.owner] {
			facts = append(facts, f)
		}
	}
	return facts, names, fault
}

// settle decides whom a clause is about, and tests it on that reading.
func (t *topic) settle(part clause) string {
	if len(part.named) == 0 {
		if len(t.current) == 0 && t.k.entities[0].packet {
			if reason := t.k.unknownName(t.question, nil); reason != "" {
				return "the evidence is not about the question's subject: " + reason
			}
		}
		return t.test(part, t.current)
	}
	// A name that only the question gives stands for the question's subject.
	if slices.ContainsFunc(part.words, func(i int) bool { return part.claim.words[i].name && t.given()[part.claim.words[i].term] }) {
		return t.test(part, t.subjects)
	}
	// A name that stands alone is an answer about the subject, as is one in "It is made by Elm Joinery".
	asValue := ""
	if len(t.subjects) > 0 && len(part.figures) == 0 {
		if asValue = t.test(part, t.current); asValue == "" && !slices.Contains(t.subjects, part.named[0]) {
			return ""
		}
		if len(part.words) == 0 && len(part.named) == 1 && t.test(part, t.subjects) != "" {
			return asValue
		}
	}
	t.current = part.named[:1]
	if len(part.figures) > 1 {
		t.current = part.named
	}
	if reason := t.test(part, t.current); reason != "" {
		return cmp.Or(asValue, reason)
	}
	// With no question, an answer about one of several entities says whom it is about.
	if len(t.question.tokens) == 0 && len(t.subjects) == 0 && len(t.k.entities) > 1 {
		t.subjects = t.current
	}
	return ""
}

// reach gives the entities whose facts may be told of the owners: those that they link to, and those that the
// clause names and that link to them. With spokenOnly, a link counts only if the clause or the question names it.
func (t *topic) reach(part clause, owners []*entity, spokenOnly bool) map[*entity]bool {
	reached := map[*entity]bool{}
	if len(owners) == 0 {
		owners = t.k.entities
	}
	spoken := func(term string) bool {
		return t.asked[term] || slices.ContainsFunc(part.claim.words, func(w word) bool { return w.term == term })
	}
	peer := func(term string) bool { return english().peers[term] }
	queue := slices.Clone(owners)
	if !spokenOnly && slices.ContainsFunc(owners, func(e *entity) bool { return slices.Contains(t.subjects, e) }) {
		queue = append(queue, t.described...)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if reached[queue[0]] {
			continue
		}
		reached[queue[0]] = true
		for _, f := range queue[0].facts {
			if slices.ContainsFunc(f.label, spoken) || !spokenOnly && !slices.ContainsFunc(f.label, peer) {
				queue = append(queue, f.links...)
			}
		}
	}
	for _, e := range part.named {
		linksBack := func(f *fact) bool {
			return slices.ContainsFunc(f.links, func(to *entity) bool { return to != e && reached[to] })
		}
		if !spokenOnly && slices.ContainsFunc(e.facts, linksBack) {
			reached[e] = true
		}
	}
	return reached
}
