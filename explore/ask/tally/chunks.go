package tally

import (
	"slices"
	"strings"

	"kgaudit/explore/ask/entities"
	"kgaudit/jsonld/graph"
)

// A chunk is a run of tokens with one meaning.
type chunk struct {
	meaning
	// from and to are its tokens.
	from, to int
	// columns holds what a noun or verb may stand for, best first.
	columns []*column
	sense   sense
	// held and named are a value's places in the class, and the entities of that name.
	held  []holding
	named []graph.EntityID
	// text is a date as YYYY-MM-DD, YYYY-MM, YYYY or MM, or the name of a type.
	text string
	// through is the last day of a date that is a stretch of time.
	through string
	used    bool
}

// A reading is one attempt to understand a question as being about a class.
type reading struct {
	*Counter
	*sentence
	class      *class
	chunks     []chunk
	conditions []condition
	// limit holds a bound on how often something occurs, if the question gives one.
	limit *limit
	// head is the noun that the question asks for, or -1.
	head int
	// obstacle says why the question cannot be answered, if more is known than which words were missed.
	obstacle string
	notes    []string
}

// maxValueTokens is the most tokens of a value that a question can name.
const maxValueTokens = 24

// cut parts the question into chunks, the longest first.
func (r *reading) cut() {
	plain := make([]chunk, len(r.tokens))
	covered := make([]role, len(r.tokens))
	for i := range r.tokens {
		plain[i] = r.phraseAt(i)
		for j := i; j < plain[i].to; j++ {
			if covered[j] == unknown || plain[i].role == subject {
				covered[j] = plain[i].role
			}
		}
	}
	r.chunks = make([]chunk, 0, len(r.tokens)+2)
	for i := 0; i < len(r.tokens); {
		c := plain[i]
		if v, ok := r.valueAt(i, c, covered); ok {
			c = v
		}
		// "The last post" is the newest, and "the first two posts" are the oldest.
		if degree, ok := ends[r.keyOf(c.from, c.to)]; ok && c.role == unknown && opensWithSubject(plain[c.to:]) {
			c.meaning = meaning{role: degree, implies: "date"}
		}
		// After its subject, "hosts" is a verb.
		if c.role == noun && r.keyOf(c.from, c.to) == "host" && r.is(len(r.chunks)-1, noun, who, value, otherType) {
			c.columns = nil
			r.asProperty(&c, "hosted")
		}
		switch implied := (chunk{role: times, from: c.from, to: c.to}); c.implies {
		case "":
			r.chunks = append(r.chunks, c)
		case "times":
			r.chunks = append(r.chunks, c, implied)
		default:
			r.asProperty(&implied, c.implies)
			implied.role = noun
			if c.role == absent {
				r.chunks = append(r.chunks, c, implied)
			} else {
				r.chunks = append(r.chunks, implied, c)
			}
		}
		i = c.to
	}
}

var ends = map[string]role{"last": most, "first": least}

// opensWithSubject reports whether the chunks start with the things asked about, or a number of them.
func opensWithSubject(chunks []chunk) bool {
	if len(chunks) > 0 && chunks[0].role == number {
		chunks = chunks[1:]
	}
	return len(chunks) > 0 && chunks[0].role == subject
}

// phraseAt returns the longest phrase that starts at a token, values aside.
func (r *reading) phraseAt(i int) chunk {
	c := chunk{from: i, to: i + 1}
	if r.tokens[i].quoted {
		return c
	}
	if r.asDate(&c) {
		return c
	}
	for c.to = min(i+maxPhrase, len(r.tokens)); c.to > i; c.to-- {
		if slices.ContainsFunc(r.tokens[i+1:c.to], func(t token) bool { return t.afterBreak || t.quoted }) {
			continue
		}
		key := r.keyOf(i, c.to)
		// "Article section" names the things as well as their property.
		if c.to == i+2 && r.typeNamed(r.keyOf(i, i+1)) == r.class.name && r.english.senses[r.keyOf(i+1, c.to)].paths != nil {
			continue
		}
		m, isGrammar := r.english.meanings[key]
		c.text = r.typeNamed(key)
		switch {
		case c.text == r.class.name && (!isGrammar || m.role == filler):
			c.role = subject
		case isGrammar && (m.role != filler || !r.hasOwn(key)):
			c.meaning = m
		case r.asProperty(&c, key):
		case c.text != "":
			c.role = otherType
		default:
			continue
		}
		return c
	}
	c.to = i + 1
	if word := r.tokens[i].word; word != "" && word[0] <= '9' && !strings.ContainsAny(word, "-/e") {
		if amount, ok := entities.ReadNumber(word); ok {
			c.meaning = meaning{role: number, amount: amount}
		}
	}
	return c
}

// hasOwn reports whether things of the class have a property of this name themselves.
func (r *reading) hasOwn(key string) bool {
	columns := r.class.nouns[key]
	return len(columns) > 0 && columns[0].distance == 0 && !columns[0].empty() && r.class.name != "Thing"
}

// asProperty makes the chunk a noun or verb, if the phrase is one.
func (r *reading) asProperty(c *chunk, key string) bool {
	own := r.class.nouns[key]
	s, isCommon := r.english.senses[key]
	if len(own) == 0 && !isCommon {
		return false
	}
	c.role, c.sense = noun, s
	if s.verb {
		c.role = verb
	}
	// The thing's own property comes first, then its everyday senses, and only then the property of something else.
	if len(own) > 0 && own[0].distance == 0 && !own[0].empty() {
		c.columns = append(c.columns, own[0])
	}
	c.columns = append(c.columns, r.class.among(s.paths)...)
	switch {
	case len(c.columns) > 0:
	case len(own) > 0 && own[0].empty() && c.text != "" && !isCommon && len(r.instances(c.text)) > 0:
		return false
	case len(own) > 0:
		c.columns = own[:1]
	default:
		c.columns = []*column{emptyColumn(s.paths[0])}
	}
	return true
}

// valueAt returns the longest value that starts at a token. A value made only of
// words with another meaning needs a sign that it is meant as one.
func (r *reading) valueAt(i int, plain chunk, covered []role) (chunk, bool) {
	introduced := r.is(r.previous(len(r.chunks), filler), about, by)
	for end := min(i+maxValueTokens, len(r.tokens)); end >= plain.to; end-- {
		key := r.keyOf(i, end)
		c := chunk{role: value, from: i, to: end, held: r.class.values.find(key), named: r.names().find(key)}
		if len(c.held) == 0 && len(c.named) == 0 {
			continue
		}
		roles := covered[i:end]
		marked := r.tokens[i].quoted || r.tokens[i].capital && i > 0 && !r.tokens[i].afterBreak
		namesType := slices.Contains(roles, subject) || r.class.name == "Thing" && slices.Contains(roles, otherType)
		switch {
		case r.tokens[i].quoted:
		case plain.role == subject && end == plain.to && !r.is(r.previous(len(r.chunks), filler), about):
			continue
		case namesType && !introduced && (!marked && !r.tokens[end-1].capital || end == plain.to):
			continue
		case slices.Contains(roles, unknown):
		case len(c.held) == 0 && (!marked || end == plain.to), plain.role == date && end == plain.to, plain.role == number && end == plain.to:
			continue
		// A site may have a brand "Unbranded" or a category "Uncategorized".
		case end == plain.to && plain.role == absent && plain.implies != "":
		case end == plain.to && (plain.role == otherType || plain.role == filler && len(key) > 3 && r.isState(c.held)):
		case end > plain.to && slices.ContainsFunc(roles, func(each role) bool { return each >= number || each == not }) && plain.role > and || r.isState(c.held) && end > i+1:
		case !marked && !introduced || len(key) == 1:
			continue
		}
		return c, true
	}
	return chunk{}, false
}

func (r *reading) isState(held []holding) bool {
	return len(held) > 0 && (held[0].column.name == "availability" || held[0].column.name == "eventStatus")
}

// is reports whether there is a chunk at i with one of the roles.
func (r *reading) is(i int, roles ...role) bool {
	return i >= 0 && i < len(r.chunks) && slices.Contains(roles, r.chunks[i].role)
}

// free is like is, for a chunk that nothing has used yet.
func (r *reading) free(i int, roles ...role) bool { return r.is(i, roles...) && !r.chunks[i].used }

// previous returns the nearest chunk before i that has none of the roles.
func (r *reading) previous(i int, skipped ...role) int {
	for i--; r.is(i, skipped...); {
		i--
	}
	return i
}

// next returns the nearest chunk after i that has none of the roles.
func (r *reading) next(i int, skipped ...role) int {
	for i++; r.is(i, skipped...); {
		i++
	}
	return i
}

// find returns the first unused chunk with one of the roles, or -1.
func (r *reading) find(roles ...role) int {
	for i := range r.chunks {
		if r.free(i, roles...) {
			return i
		}
	}
	return -1
}

// take uses the chunk at i if it is unused and has one of the roles.
func (r *reading) take(i int, roles ...role) bool {
	if !r.free(i, roles...) {
		return false
	}
	r.chunks[i].used = true
	return true
}

// parted reports whether punctuation stands between two chunks.
func (r *reading) parted(i, j int) bool {
	return slices.ContainsFunc(r.chunks[i+1:j+1], func(c chunk) bool { return r.tokens[c.from].afterBreak })
}

func (r *reading) said(i int) string { return r.textOf(r.chunks[i].from, r.chunks[i].to) }

// missed returns the words that matter and that nothing used.
func (r *reading) missed() (phrases []string) {
	start, end := 0, 0
	for i, c := range r.chunks {
		harmless := c.role > unknown && c.role <= and || c.role == subject || c.role == to || c.role == verb && c.sense.plain ||
			c.role == period && r.is(r.next(i, filler, of, be), date)
		if c.used || harmless {
			continue
		}
		if len(phrases) > 0 && c.from <= end {
			phrases = phrases[:len(phrases)-1]
		} else {
			start = c.from
		}
		end = c.to
		phrases = append(phrases, r.textOf(start, end))
	}
	return phrases
}
