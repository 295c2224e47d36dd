package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"kgaudit/metrics"
	"kgaudit/metrics/fix"
)

// fixList is the fixes: five for the first page, and the rest.
type fixList struct {
	Top, Rest []shownFix
	// Outlook says what all of them together would do.
	Outlook string
	// ByImpressions is set if the user's own questions decided the order.
	ByImpressions bool
}

type shownFix struct {
	*fix.Fix
	Rank int
	// Before is the score with only the fixes above this one, and Rise what this one adds to it.
	Before, Rise int
	// Unlocks holds a few of the questions gained.
	Unlocks        []string
	Shown          []shownTicket
	TicketsLeftOut int
}

type shownTicket struct {
	fix.Ticket
	Action string
	// Markup is empty if it is too long to show, as a part of it would not be valid.
	Markup string
}

func newFixList(r *metrics.Result, ticketRoom int) fixList {
	const onFirstPage, mostUnlocks, longestMarkup = 5, 3, 20_000
	questions := questionsByID(r)
	var all []shownFix
	score := r.Score
	for i := range r.Fixes {
		f := shownFix{Fix: &r.Fixes[i], Rank: i + 1, TicketsLeftOut: max(0, len(r.Fixes[i].Tickets)-ticketRoom)}
		if score != nil && f.After.Score != nil {
			f.Before, f.Rise, score = *score, *f.After.Score-*score, f.After.Score
		}
		for _, id := range first(f.Gained, mostUnlocks) {
			if q := questions[id]; q != nil {
				f.Unlocks = append(f.Unlocks, q.Text)
			}
		}
		for _, ticket := range first(f.Tickets, ticketRoom) {
			shown := shownTicket{Ticket: ticket, Action: ticketAction(ticket)}
			if len(ticket.JSONLD) <= longestMarkup {
				shown.Markup = scriptElement(ticket.JSONLD)
			}
			f.Shown = append(f.Shown, shown)
		}
		all = append(all, f)
	}
	top := first(all, onFirstPage)
	return fixList{Top: top, Rest: all[len(top):], Outlook: outlook(r), ByImpressions: slices.ContainsFunc(r.Fixes, func(f fix.Fix) bool { return f.Impressions > 0 })}
}

func outlook(r *metrics.Result) string {
	before, after := r.Metrics.Answerability, r.WithAllFixes.Answerability
	if len(r.Fixes) == 0 || before == nil || after == nil || hits(after) <= hits(before) {
		return ""
	}
	return fmt.Sprintf("With the fixes applied to a copy, it found %s.", number(hits(after)))
}

// fixesChangeFigures reports whether the fixes move the score or the number of answers.
func fixesChangeFigures(r *metrics.Result) bool {
	before, after := r.Metrics.Answerability, r.WithAllFixes.Answerability
	return scoreText(r.Score) != scoreText(r.WithAllFixes.Score) || tally(before) != tally(after)
}

func ticketAction(t fix.Ticket) string {
	if t.Replaces == nil {
		return "add this block"
	}
	return fmt.Sprintf("replace JSON-LD script %d (counting from 1) with this block", *t.Replaces+1)
}

// scriptElement wraps JSON-LD for pasting. In JSON a "<" can stand only in a
// string, where its escape means the same and cannot end the element.
func scriptElement(jsonld string) string {
	if jsonld == "" {
		return ""
	}
	return "<script type=\"application/ld+json\">\n" + strings.ReplaceAll(strings.TrimSpace(jsonld), "<", `\u003c`) + "\n</script>"
}

// gainWords states a fix's measured gain, or why it claims none.
func gainWords(f *fix.Fix) string {
	scored, own := signed(f.Gain)+" questions", ownGain(f)
	if f.Gain == 1 || f.Gain == -1 {
		scored = signed(f.Gain) + " question"
	}
	switch {
	case f.NeedsPerson != "":
		return "needs a person, no gain claimed"
	case f.Gain == 0:
		return cmp.Or(own, "no gain on the questions asked")
	case own != "":
		return scored + ", " + own
	}
	return scored
}

// ownGain states what a fix does for the user's own questions, if they have impressions.
func ownGain(f *fix.Fix) string {
	if impressions := int(math.Round(f.Impressions)); impressions != 0 {
		return signed(impressions) + " in the impressions of your questions"
	}
	return ""
}

// OwnGain is the fix's gain on the user's own questions, in words.
func (f shownFix) OwnGain() string { return ownGain(f.Fix) }

// VariantWords says what another version of the site would gain.
func (a *audit) VariantWords(v *metrics.Variant) string {
	answers := "no more of the questions asked"
	if v.Gain > 0 {
		answers = plural(v.Gain, "more question")
	} else if v.Gain < 0 {
		answers = plural(-v.Gain, "question") + " fewer"
	}
	before, after := scoreText(a.Score), scoreText(v.Score)
	score := "take the score from " + before + " to " + after
	if before == after {
		score = "leave the score at " + before
	}
	return fmt.Sprintf("That would answer %s and %s, with %s (now %s).", answers, score, plural(v.Entities, "entity"), number(a.Metrics.Entities))
}
