package walk

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"kgaudit/explore/search"
	"kgaudit/jsonld/graph"
)

const (
	// maxTopicTerms is the length beyond which a question is no search query.
	maxTopicTerms = 24
	// leastCover is how much of a name a query must hold. A FAQ entry answers
	// one narrow question, and a fact belongs to one thing, so they need narrowCover.
	leastCover, narrowCover = 0.35, 0.6
	// nearly is how far a described entity may fit worse than one with only a
	// name, and still be taken for the same topic rather than a sibling.
	nearly = 0.2
	// shortText is the most terms of a text that is about all that it mentions.
	shortText = 120
	// topicConfidence is that of an answer found by its topic.
	topicConfidence = 0.75
)

// match is an entity that a search query may be about.
type match struct {
	entity graph.EntityID
	// cover is the share of its name that the query holds, and score ranks it.
	cover, score float32
	// byName is set if its name holds all that the query needs.
	byName bool
}

// findTopic reads a question as a search query, unless it names a subject that
// can answer it. It returns the entity whose description answers, or the one that
// would if it had any, or graph.None. It may also settle whose fact is asked for.
func (s *state) findTopic() graph.EntityID {
	if s.quoted || len(s.whole.terms) == 0 || len(s.whole.terms) > maxTopicTerms {
		return graph.None
	}
	words := search.Words(s.question)
	language, detail := languageOf(words), detailWord(words)
	if native := slices.DeleteFunc(slices.Clone(s.subjects), func(e graph.EntityID) bool {
		return isForeign(&s.graph.Entities[e], language)
	}); len(native) > 0 {
		s.subjects = native
	}
	asksFact := slices.ContainsFunc(s.asks, func(p *attribute) bool { return p != about() })
	if !asksFact && s.fit == 1 && (len(s.subjects) == 1 && s.isDescribed(s.subjects[0]) || s.graph.Entities[s.subjects[0]].IsA("Question")) {
		return graph.None
	}
	if asksFact && s.fit < confident {
		s.settleSubject(language)
	}
	matches := slices.DeleteFunc(s.matches(s.question, language), func(m match) bool {
		// The words that seemed to ask for a fact may be a title's: "how to prepare for exams".
		return asksFact && (!m.byName || s.fit >= confident && m.cover < 0.9) ||
			detail != "" && !slices.Contains(search.Words(s.graph.Entities[m.entity].Name), detail)
	})
	var least float32
	for _, m := range matches {
		if m.score >= least && s.isDescribed(m.entity) {
			return m.entity
		}
		// A tag or a listing only points at the pages on its topic.
		if entity := &s.graph.Entities[m.entity]; !entity.IsA("CollectionPage") && entity.Type() != "Thing" {
			least = max(least, m.score-nearly)
		}
	}
	if len(matches) == 0 || asksFact {
		return graph.None
	}
	return matches[0].entity
}

// settleSubject takes for the subject the one entity that its words can mean.
func (s *state) settleSubject(language string) {
	matches := s.matches(s.subject.text, language)
	if len(matches) == 0 || len(matches) > 1 && matches[1].score > matches[0].score-nearly {
		return
	}
	if m := matches[0]; m.byName && m.cover >= narrowCover {
		s.subjects, s.fit = []graph.EntityID{m.entity}, topicConfidence
	}
}

// matches returns the entities that a text may be about, best first.
func (s *state) matches(text, language string) (matches []match) {
	k := s.newKeywords(text)
	if k.needed == 0 && k.namesSite {
		for _, e := range s.outline.owners {
			if s.graph.Entities[e].Name != "" {
				matches = append(matches, match{entity: e, cover: 1, score: 1, byName: true})
			}
		}
	}
	if k.needed == 0 {
		k.needed = 1<<len(k.terms) - 1
	}
	wanted := slices.Clone(k.terms)
	for i := range wanted {
		wanted[i].Weight = 0.2 + 0.8*float32(k.needed>>i&1)
	}
	for _, hit := range s.index.Names.Top(wanted, nameHits) {
		m, ok := s.match(k, hit.Entity)
		if !ok {
			continue
		}
		if isForeign(&s.graph.Entities[hit.Entity], language) {
			m.score -= nearly / 2
		}
		matches = append(matches, m)
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	return matches
}

// match compares a query with an entity. Its name must hold most of the query,
// and its type, address or a short text the rest.
func (s *state) match(k *keywords, e graph.EntityID) (m match, ok bool) {
	entity := &s.graph.Entities[e]
	var named uint64
	for _, name := range s.index.NameTexts(e) {
		named |= k.held(name.Tokens)
	}
	unnamed := k.missing(named, entity.Name)
	inName := 1 - k.share(unnamed)/k.share(k.needed)
	if inName < 0.3 || !holdsVersions(entity.Name, s.question) || unnamed != 0 && k.missing(named|s.heldBeside(k, e), entity.Name) != 0 {
		return m, false
	}
	part, whole := s.coverOfTitle(k, entity.Name)
	m = match{entity: e, cover: max(part, whole), byName: unnamed == 0}
	m.score = 0.6*m.cover + 0.4*whole + inName/2 + k.share(named&^k.needed)/4
	// Of pages with one name, the one nearer the top of the site is the more general.
	m.score -= float32(min(strings.Count(strings.TrimSuffix(entity.URL, "/"), "/"), 7)) / 100
	least := float32(leastCover)
	if entity.IsA("Question") {
		least = narrowCover
	}
	// The less of the query is in the name, the more of the name must be in the query.
	return m, m.cover >= max(least, min(0.9, 1.3-inName))
}

// heldBeside marks the terms that an entity's types, address and short texts hold.
func (w *Walker) heldBeside(k *keywords, e graph.EntityID) uint64 {
	entity := &w.graph.Entities[e]
	labels := strings.Join(entity.Types, " ")
	if address, err := url.Parse(entity.URL); err == nil {
		labels += " " + address.Path
	}
	tokens, spelt := w.index.Tokens(labels)
	held := k.held(tokens)
	for i, term := range k.spelt {
		if slices.Contains(spelt, term) {
			held |= 1 << i
		}
	}
	for _, text := range w.index.FactTexts(e) {
		if len(text.Tokens) <= shortText {
			held |= k.held(text.Tokens)
		}
	}
	return held
}

// coverOfTitle returns how much, by rarity, a query holds of the best part of a
// title before its tail, and of the whole.
func (w *Walker) coverOfTitle(k *keywords, title string) (part, whole float32) {
	padded := paddingIn(search.Words(title))
	cover := func(text string) float32 {
		var held, total float32
		tokens, spelt := w.index.Tokens(text)
		for i, token := range tokens {
			rarity := w.index.All.Rarity(token.Term())
			if k.bit(token) != 0 {
				held += rarity
			} else if slices.Contains(padded, spelt[i]) || !strings.ContainsFunc(spelt[i], func(r rune) bool { return r > '9' }) {
				continue // "10 best" says nothing of the topic.
			}
			total += rarity
		}
		return held / max(total, 1e-6)
	}
	for _, text := range cutTitle(cutTitle(title, tailMarks)[0], ":：") {
		part = max(part, cover(text))
	}
	return part, cover(title)
}

// description quotes what an entity says of itself, unless that is a mere label
// or its name again.
func (s *state) description(e graph.EntityID) conclusion {
	for _, path := range about().paths {
		if c := s.factsAt(e, path); c.Text != "" && !s.isLabel(c) {
			return c
		}
	}
	return undecided()
}

func (s *state) isDescribed(e graph.EntityID) bool { return s.description(e).Text != "" }

// isLabel reports whether an answer is a description that says nothing, as when
// a template takes a page's first heading for one.
func (s *state) isLabel(c conclusion) bool {
	if c.Path != "description" {
		return false
	}
	isSentence := strings.HasSuffix(c.Text, ".") || len(search.Words(c.Text)) > minProse
	return !isSentence || search.Key(c.Text) == search.Key(s.graph.Entities[c.Entity].Name)
}

// fromTopic answers a search query from the entity that it is about.
func (s *state) fromTopic(e graph.EntityID) conclusion {
	c := undecided()
	if !s.seen(e) {
		c.needs = []Step{bySearch(e)}
		return c
	}
	if c = s.description(e); c.Text == "" {
		c.Subject, c.note = e, "The markup has no sentence that describes this subject."
		return c
	}
	// A passage with words of the query that the name lacks says more than the opening.
	named := s.whole.held(s.index.NameTexts(e)[0].Tokens)
	if p := s.passages(e); len(p) > 0 && p[0].held&^named != 0 && s.graph.Entities[e].Facts[p[0].fact].Path == c.Path && c.Path == "description" {
		fact := s.quote(e, p[0])
		c.Text, c.facts = fact.Text, []graph.Fact{fact}
	}
	c.Subject, c.confidence = e, topicConfidence
	return c
}
