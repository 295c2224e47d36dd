package memory

import (
	"fmt"
	"slices"
	"strings"

	"kgaudit/explore/search"
	"kgaudit/explore/views"
)

// Origin says where a strategy came from.
type Origin string

// The origins.
const (
	BuiltIn     Origin = "built-in"
	FromSuccess Origin = "success"
	FromFailure Origin = "failure"
)

// Strategy is a way to answer a kind of question.
type Strategy struct {
	Title string `json:"title"`
	// When describes the questions that it suits, in the words that they use.
	When   string `json:"when"`
	Steps  string `json:"steps"`
	Origin Origin `json:"origin"`
	// Question is the one that it was learnt from, and Merged counts the times that it was learnt again.
	Question string `json:"question,omitempty"`
	Merged   int    `json:"merged,omitempty"`
	// Uses counts the judged runs that were shown it, and Successes those that succeeded.
	Uses      int `json:"uses"`
	Successes int `json:"successes"`
}

func startingStrategies() []*Strategy {
	var strategies []*Strategy
	for _, s := range [][3]string{
		{"Look one thing up", "what or who something is; its price, author, date, definition or other fact",
			`print(describe(search("its name")[0]))`},
		{"Count or rank", "how many, number, most, least, commonest, without, total",
			`print(query("SELECT (COUNT(DISTINCT ?x) AS ?n) { ?x a schema:TYPE }")); to rank, group(result, "column")`},
		{"Find what points at it", "subclasses, kinds, members, parts; products of a brand, articles written by an author",
			`print(relationships("its name")["incoming"])`},
		{"Climb upwards", "superclass, parent, hierarchy, ancestors, broader; what it belongs to",
			`print(relationships("its name")["outgoing"]), then the same for each parent`},
		{"Learn a type's properties", "properties, attributes, fields, domain or range of a type or class",
			`print(predicate_counts("TYPE")); for a class, relationships("its name", "rdfs:domain")`},
		{"Connect two things", "how two are related, connected or linked; path between; share in common",
			`print(path("first name", "second name"))`},
		{"Search, then read", "find, list or mention a topic; why, explain, summarise; whether something exists",
			`print(search("topic")); for long text, llm_query("the question: " + read(hit)["text"])`},
	} {
		strategies = append(strategies, &Strategy{Title: s[0], When: s[1], Steps: s[2], Origin: BuiltIn})
	}
	return strategies
}

// String is the strategy as a model is shown it.
func (s *Strategy) String() string {
	if s.Uses == 0 {
		return s.Title + ": " + s.Steps
	}
	return fmt.Sprintf("%s (worked %d of %d times): %s", s.Title, s.Successes, s.Uses, s.Steps)
}

// discredited lessons have been tried enough to show that they do not help.
func (s *Strategy) discredited() bool {
	return s.Origin != BuiltIn && s.Uses >= 5 && s.Successes*5 < s.Uses
}

// Retrieve returns up to three strategies that share words with a question, best first by BM25. Where none does,
// it returns the most general.
func (m *Memory) Retrieve(question string) []*Strategy {
	usable := slices.DeleteFunc(slices.Clone(m.Strategies), (*Strategy).discredited)
	texts := make([][2]string, len(usable))
	for i, s := range usable {
		texts[i] = [2]string{s.Title, s.When}
	}
	var found []*Strategy
	for _, i := range views.Rank(question, texts, 3) {
		found = append(found, usable[i])
	}
	if len(found) == 0 {
		return usable[:min(len(usable), 1)]
	}
	return found
}

const (
	maxStrategies = 200
	// Two texts say the same if they share this much of their words.
	sameShare = 0.7
)

// add keeps a lesson, or merges it into a strategy that has much the same title or steps. It reports which.
func (m *Memory) add(lesson *Strategy) (merged bool) {
	for _, known := range m.Strategies {
		if alike(known.Title, lesson.Title) || alike(known.Steps, lesson.Steps) {
			known.Merged++
			// What worked replaces what was only thought to.
			if known.Origin == FromFailure && lesson.Origin == FromSuccess {
				lesson.Merged = known.Merged
				*known = *lesson
			}
			return true
		}
	}
	if len(m.Strategies) >= maxStrategies {
		worst := -1
		for i, s := range m.Strategies {
			if s.Origin != BuiltIn && (worst < 0 || s.promise() < m.Strategies[worst].promise()) {
				worst = i
			}
		}
		if worst >= 0 {
			m.Strategies = slices.Delete(m.Strategies, worst, worst+1)
		}
	}
	m.Strategies = append(m.Strategies, lesson)
	return false
}

// promise is the success rate, drawn towards a half while there are few uses.
func (s *Strategy) promise() float64 { return float64(s.Successes+1) / float64(s.Uses+2) }

func alike(a, b string) bool {
	distinct := func(text string) int { return len(slices.Compact(slices.Sorted(slices.Values(search.Terms(text))))) }
	either := distinct(a + " " + b)
	return strings.EqualFold(a, b) || either > 0 && float64(distinct(a)+distinct(b)-either) >= sameShare*float64(either)
}
