// Package fix drafts markup from what a site's pages already say, and measures
// what each change gains by applying it and asking the questions again.
package fix

import "kgaudit/metrics/stats"

// Fix is one change to make across the site.
type Fix struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Why   string `json:"why"`
	// How tells a developer what to change in the template.
	How string `json:"how"`
	// Gain is the number of headline questions gained less those lost, on top
	// of the fixes before this one.
	Gain int `json:"gain"`
	// Gained and Lost hold question ids, the user's own included.
	Gained []string `json:"gained"`
	Lost   []string `json:"lost"`
	// Impressions sums those of the user's questions gained, less those lost.
	Impressions float64 `json:"impressions,omitempty"`
	// After is the site with this fix and all before it.
	After Projection `json:"after"`
	// Needs holds the ids of earlier fixes without which this one's markup is incomplete.
	Needs []string `json:"needs,omitempty"`
	// NeedsPerson says what someone must supply. Such a fix claims no gain.
	NeedsPerson string   `json:"needs_person,omitempty"`
	Pages       int      `json:"pages"`
	Tickets     []Ticket `json:"tickets"`
}

// Ticket is one fix's work in one template.
type Ticket struct {
	Template string `json:"template"`
	Pages    int    `json:"pages"`
	// Example is a page of the template, and JSONLD the indented markup for it,
	// which is empty for a fix that needs a person.
	Example string `json:"example"`
	JSONLD  string `json:"jsonld"`
	// Replaces is the example page's script to replace, counted from 0, or nil to add one.
	Replaces *int `json:"replaces,omitempty"`
}

// Projection is how a changed site would measure on the same questions.
type Projection struct {
	Score         *int        `json:"score"`
	Answerability *stats.Rate `json:"answerability"`
}
