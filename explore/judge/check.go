// Package judge tests an answer against its evidence, by rules or with a model.
package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Verdict is the checker's view of an answer. An answer with no claims, such as an abstention, is supported.
type Verdict struct {
	Supported bool    `json:"supported"`
	Claims    []Claim `json:"claims"`
}

// Claim is one sentence of an answer, as written. Reason says why it is not supported.
type Claim struct {
	Text      string `json:"text"`
	Supported bool   `json:"supported"`
	Reason    string `json:"reason,omitempty"`
}

// Setting weighs the signs that a claim goes beyond its evidence. A claim's doubt is the share of its words that
// the evidence lacks, plus the two weighted signs; at Limit it is unsupported. No sign depends on the answer's length.
type Setting struct {
	// Example is added for each word of a listed example that the evidence lacks.
	Example float64
	// Apart weighs the share of neighbouring words that no sentence of the evidence holds together.
	Apart float64
	Limit float64
}

// Standard is the setting that Check uses. "go run ./cmd/bench judge" fits it.
var Standard = Setting{Example: 0.1, Apart: 0.5, Limit: 0.85}

// Check splits an answer into claims and tests each against the evidence. An item of evidence is prose,
// a JSON object, or a packet of the form "Oak Stool: price 40; brand Elm Joinery".
func Check(question string, evidence []string, answer string) Verdict {
	return Examine(question, evidence, answer).Verdict(Standard)
}

// Findings are what was seen in each claim, before any setting is applied.
type Findings []finding

type finding struct {
	text string
	// fault is a wrong or unfounded name, figure, negation or owner, which no setting excuses.
	fault string
	coverage
}

// Examine is the costly half of Check, for a caller that tries many settings.
func Examine(question string, evidence []string, answer string) Findings {
	k := learn(evidence)
	topic := k.newTopic(question)
	var findings Findings
	for _, c := range splitClaims(question, answer) {
		facts, names, misplaced := topic.follow(c)
		fault := cmp.Or(k.unknownName(c.statement, topic.given()), k.unknownFigure(c, topic.question), k.miscounted(c), misplaced,
			wrongHours(c, facts), k.wrongFlag(c, facts), unquoted(c, facts), reversed(c, facts, names))
		if len(k.facts) == 0 {
			fault = "there is no evidence"
		}
		findings = append(findings, finding{c.text, fault, k.cover(c, topic.asked)})
	}
	return findings
}

// Verdict applies a setting.
func (findings Findings) Verdict(s Setting) Verdict {
	v := Verdict{Supported: true, Claims: make([]Claim, len(findings))}
	for i, f := range findings {
		reason := f.fault
		if reason == "" && len(f.missing) > 0 && f.missingShare+s.Example*float64(f.examples)+s.Apart*f.apartShare >= s.Limit {
			reason = notInEvidence(f.missing...)
		}
		v.Claims[i] = Claim{Text: f.text, Supported: reason == "", Reason: reason}
		v.Supported = v.Supported && reason == ""
	}
	return v
}

// Kept is the answer with only its supported claims. It is empty if there are none.
func (v Verdict) Kept() string {
	var kept []string
	for _, c := range v.Claims {
		if c.Supported {
			kept = append(kept, c.Text)
		}
	}
	return strings.Join(kept, " ")
}

// Unsupported lists the claims that are not supported.
func (v Verdict) Unsupported() []Claim {
	return slices.DeleteFunc(slices.Clone(v.Claims), func(c Claim) bool { return c.Supported })
}

func notInEvidence(words ...string) string {
	return "not in the evidence: " + strings.Join(slices.Compact(words), ", ")
}

// unquoted tests a claim that has no telling word or figure, and so can only be looked for as it stands.
func unquoted(c claim, facts []*fact) string {
	if c.asserts() {
		return ""
	}
	wanted, _ := spell(c.tokens)
	for _, f := range facts {
		if spelling, _ := spell(f.tokens); strings.Contains(" "+spelling, " "+wanted) {
			return ""
		}
	}
	return notInEvidence(c.text)
}

// unknownName finds a name that the evidence lacks, or one pieced together from the parts of others.
func (k *knowledge) unknownName(s statement, given map[string]bool) string {
	for i, w := range s.words {
		if !w.name || !w.weighty() || given[w.term] {
			continue
		}
		if !k.has(s, i) {
			return fmt.Sprintf("the name %s is not in the evidence", w.text)
		}
		if i == 0 {
			continue
		}
		before := s.words[i-1]
		if before.name && before.weighty() && before.at+1 == w.at && k.where[before.term] != nil && k.where[w.term] != nil && !k.together(before, w) {
			return fmt.Sprintf("the name %s %s is not in the evidence", before.text, w.text)
		}
	}
	return ""
}

func (k *knowledge) together(a, b word) bool {
	return slices.ContainsFunc(k.where[a.term], func(at int) bool { return k.facts[at].terms[b.term] })
}

func (k *knowledge) unknownFigure(c claim, question statement) string {
	for _, f := range c.figures {
		// A number that is part of a name in the question, as in "Windows 10", is no claim.
		restated := func(asked figure) bool {
			return f.at > 0 && capitalised(c.tokens[f.at-1].text) && asked.text == f.text && question.lowerAt(asked.at-1) == c.lowerAt(f.at-1)
		}
		if c.figurative(f) || len(k.entities) == 0 && slices.ContainsFunc(question.figures, restated) {
			continue
		}
		year := figure{kind: amount, value: float64(f.year)}
		if !gives(k.facts, f) || f.year > 0 && !gives(k.facts, year) {
			return fmt.Sprintf("the evidence does not give %s", f.text)
		}
	}
	return ""
}

// miscounted finds a number that the evidence gives only as the count of something else, while it counts the claim's thing too.
func (k *knowledge) miscounted(c claim) string {
	for _, f := range c.figures {
		thing, count, elsewhere := c.counted(f), "", false
		if thing == "" || c.figurative(f) {
			continue
		}
		borne := slices.ContainsFunc(k.facts, func(known *fact) bool {
			return slices.ContainsFunc(known.figures, func(given figure) bool {
				counted := known.counted(given)
				if counted == thing {
					count = given.text
				}
				elsewhere = elsewhere || f.agrees(given)
				return f.agrees(given) && (counted == thing || counted == "")
			})
		})
		if !borne && elsewhere && count != "" {
			return fmt.Sprintf("the evidence counts %s, not %s", count, f.text)
		}
	}
	return ""
}

// counted returns the term of the word that directly follows a plain number, or "".
func (s *statement) counted(f figure) string {
	at := slices.IndexFunc(s.words, func(w word) bool { return w.at == f.at+1 && !w.name })
	if at < 0 || f.kind != amount || f.unit != (unit{}) {
		return ""
	}
	return s.words[at].term
}

// figurative reports whether a number is a turn of speech: "one of them", "seven days a week".
func (s *statement) figurative(f figure) bool {
	return f.spelled && f.value == 1 && f.unit == unit{} || s.daysAt(f.at+1) != nil && f.value == 7
}

func gives(facts []*fact, f figure) bool {
	return slices.ContainsFunc(facts, func(known *fact) bool { return known.gives(f) })
}

func (known *fact) gives(f figure) bool { return slices.ContainsFunc(known.figures, f.agrees) }

// coverage is how much of a claim's wording the evidence holds.
type coverage struct {
	missing []string
	// examples counts the missing words that stand alone in a list after "such as" or the like.
	examples                 int
	missingShare, apartShare float64
}

// cover does not hold the question's own words against a claim.
func (k *knowledge) cover(c claim, asked map[string]bool) coverage {
	var cov coverage
	seen := map[string]bool{}
	founded := map[int]bool{} // by clause
	var missing []word
	pairs, apart := 0, 0
	for i, w := range c.words {
		if !w.weighty() {
			continue
		}
		if asked[w.term] || k.has(c.statement, i) {
			founded[w.clause] = true
		} else if !seen[w.term] {
			missing = append(missing, w)
		}
		seen[w.term] = true
		if i > 0 && c.words[i-1].weighty() && w.at-c.words[i-1].at <= 2 {
			if pairs++; !k.together(c.words[i-1], w) {
				apart++
			}
		}
	}
	list := slices.IndexFunc(c.tokens, func(t token) bool { return english().listOpeners[t.lower] })
	for _, w := range missing {
		cov.missing = append(cov.missing, w.text)
		if list >= 0 && w.at > list && !founded[w.clause] {
			cov.examples++
		}
	}
	// The added counts keep a word or two from deciding a very short claim.
	cov.missingShare = float64(len(missing)) / float64(len(seen)+len(c.figures)+1)
	cov.apartShare = float64(apart) / float64(pairs+2)
	return cov
}
