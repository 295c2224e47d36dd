// Package question makes the questions that an audit asks of a site, and
// grades a probe against what the site's pages say.
package question

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"kgaudit/explore/content"
	"kgaudit/explore/questionfile"
)

// Question is something to ask, and how to tell that it was answered.
type Question struct {
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	Text string `json:"text"`
	Gold Gold   `json:"gold"`
	// Impressions and Pinned come from the user's file.
	Impressions float64 `json:"impressions,omitempty"`
	Pinned      bool    `json:"pinned,omitempty"`
}

// Gold says where the answer is in terms that survive any change of markup.
type Gold struct {
	Page     string `json:"page,omitempty"`
	Property string `json:"property,omitempty"`
	Expected string `json:"expected,omitempty"`
	// Route holds what must be reached after Page, in order.
	Route []Waypoint `json:"route,omitempty"`
}

// Waypoint is a page or, for an entity that has none, a name and a type.
type Waypoint struct {
	Page string `json:"page,omitempty"`
	Name string `json:"name,omitempty"`
	Type string `json:"type,omitempty"`
}

// The properties of the two sorts of page question.
const (
	AboutSubject = "description"
	AboutText    = "text"
)

// Excerpt cuts a page's answer down to what a question's gold keeps of it.
func Excerpt(answer string) string {
	const size = 240
	return content.Clip(answer, size)
}

// Hops is the number of links between a question's subject and its answer.
func (q Question) Hops() int {
	if q.Kind == Fact && facts[q.Gold.Property].chained {
		return 1
	}
	return len(q.Gold.Route)
}

func newQuestion(kind Kind, text string, gold Gold) Question {
	parts := []string{gold.Page, gold.Property, gold.Expected}
	for _, waypoint := range gold.Route {
		parts = append(parts, waypoint.Page, waypoint.Name)
	}
	if kind == Own {
		parts = append(parts, text)
	}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return Question{ID: string(kind) + "-" + hex.EncodeToString(sum[:6]), Kind: kind, Text: text, Gold: gold}
}

// FromRows turns the rows of a user's file into questions.
func FromRows(rows []questionfile.Row) []Question {
	var questions []Question
	at := map[string]int{}
	for _, row := range rows {
		q := newQuestion(Own, row.Question, Gold{Page: row.URL, Expected: row.Answer})
		if _, repeated := at[q.ID]; !repeated {
			at[q.ID] = len(questions)
			questions = append(questions, q)
		}
		questions[at[q.ID]].Impressions += row.Impressions
		questions[at[q.ID]].Pinned = questions[at[q.ID]].Pinned || row.Pinned
	}
	return questions
}

// Renamed returns the question's text with a new name for its subject.
func (q Question) Renamed(old, now string) string {
	return strings.Replace(q.Text, quoted(old), quoted(now), 1)
}

// quoted puts a name in curly quotes, of which it may then hold none.
func quoted(text string) string {
	return "“" + strings.ReplaceAll(strings.ReplaceAll(text, "“", `"`), "”", `"`) + "”"
}
