package question

import (
	"slices"

	"kgaudit/explore/walk"
)

// Kind says what a question was made from.
type Kind string

// The kinds of question. docs/measures.md describes each.
const (
	Page   Kind = "page"
	Fact   Kind = "fact"
	Bridge Kind = "bridge"
	Path   Kind = "path"
	Trap   Kind = "trap"
	Own    Kind = "own"
)

// Traits are what the score, the gates, the comparison and the reports know of a kind.
type Traits struct {
	Kind Kind
	// Weight is the most points that the kind can earn. The headline is the kinds that have one.
	Weight float64
	// Title and Meaning name the kind to a reader. Topic follows the word "questions".
	Title, Meaning, Topic string

	grade grader
}

type grader func(*View, Question, *walk.Probe) Grade

var traits = []Traits{{
	Kind: Page, Weight: 30, grade: fromPage((*View).gradePage),
	Title: "What pages say", Meaning: "a page’s subject, or a question that it answers", Topic: "on what pages say",
}, {
	Kind: Fact, Weight: 30, grade: fromPage((*View).gradeFact),
	Title: "Key facts", Meaning: "such as a price or an author", Topic: "on key facts",
}, {
	Kind: Bridge, Weight: 40, grade: fromPage((*View).gradeChain),
	Title: "Cross-references", Meaning: "from one page to another that it cites", Topic: "that span pages",
}, {
	Kind: Path, grade: fromPage((*View).gradeChain),
	Title: "Existing paths", Meaning: "chains that the markup has; not scored",
}, {
	Kind: Trap, grade: fromPage((*View).gradeTrap),
	Title: "Traps", Meaning: "passed by declining; not scored",
}, {
	Kind: Own, grade: (*View).gradeOwn,
	Title: "Your questions", Meaning: "not scored",
}}

// drawAll shares count questions out among the kinds.
func (g *generator) drawAll(count int) []Question {
	// A tenth each goes to paths and traps. What those cannot use stays unused,
	// or the headline's sample would depend on the markup.
	aside := count / 10
	headline := count - 2*aside
	bridges := g.bridges(headline * 3 / 8)
	// Bridges run out first, then page questions; each hands its share on.
	pages := g.draw(Page, g.pageQuestions, (headline-len(bridges))/2, nil)
	facts := g.draw(Fact, g.factQuestions, headline-len(bridges)-len(pages), nil)
	return slices.Concat(pages, facts, bridges, g.draw(Path, g.pathQuestions, aside, nil), g.draw(Trap, g.traps(), aside, nil))
}

// Kinds lists every kind, those of the headline first.
var Kinds = func() (kinds []Kind) {
	for _, t := range traits {
		kinds = append(kinds, t.Kind)
	}
	return kinds
}()

// Traits describes the kind. One from a later version's result is known only by its name.
func (k Kind) Traits() Traits {
	if at := slices.Index(Kinds, k); at >= 0 {
		return traits[at]
	}
	return Traits{Kind: k, Title: string(k), grade: fromPage((*View).gradeChain)}
}

// InHeadline reports whether questions of this kind count towards the score.
func (k Kind) InHeadline() bool { return k.Traits().Weight > 0 }

// HasAnswer reports whether questions of this kind pass by being answered, and so have an answerability.
func (k Kind) HasAnswer() bool { return k != Trap }

// CanOverreach reports whether questions of this kind count towards overreach.
func (k Kind) CanOverreach() bool { return k.InHeadline() || !k.HasAnswer() }
