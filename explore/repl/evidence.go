package repl

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"kgaudit/explore/ask"
	"kgaudit/explore/judge"
	"kgaudit/explore/views"
	"kgaudit/explore/walk"
)

const (
	doesNotTell = "The site's markup does not tell."
	noAnswer    = "I can't tell."

	maxLedgerBytes = 1 << 20
	// A reply cites so many entities, and so many facts of each.
	citedEntities = 12
	citedFacts    = 6
)

// A ledger holds what the views returned, by entity. The claim checker reads
// this and never a program's output, since a program can print anything.
type ledger struct {
	entries []ask.Evidence
	place   map[[2]string]int
	noted   map[[3]string]bool
	size    int
}

func (l *ledger) add(evidence []ask.Evidence) {
	if l.place == nil {
		l.place, l.noted = map[[2]string]int{}, map[[3]string]bool{}
	}
	for _, e := range evidence {
		for _, fact := range e.Facts {
			if l.noted[[3]string{e.IRI, e.Name, fact}] || l.size > maxLedgerBytes {
				continue
			}
			at, known := l.place[[2]string{e.IRI, e.Name}]
			if !known {
				at = len(l.entries)
				l.place[[2]string{e.IRI, e.Name}], l.entries = at, append(l.entries, ask.Evidence{IRI: e.IRI, URL: e.URL, Name: e.Name})
			}
			l.entries[at].Facts = append(l.entries[at].Facts, fact)
			l.noted[[3]string{e.IRI, e.Name, fact}], l.size = true, l.size+len(e.Name)+len(fact)
		}
	}
}

func packets(evidence []ask.Evidence) (texts []string) {
	for _, e := range evidence {
		texts = append(texts, e.Name+": "+strings.Join(e.Facts, "; "))
	}
	return texts
}

// bearingOn picks the entries and facts that share most with an answer.
func (l *ledger) bearingOn(question, answer string) (cited []ask.Evidence) {
	texts := make([][2]string, len(l.entries))
	for i, e := range l.entries {
		texts[i] = [2]string{e.Name, strings.Join(e.Facts, "\n")}
	}
	order := views.Rank(answer, texts, citedEntities)
	if len(order) == 0 {
		order = views.Rank(question, texts, citedEntities)
	}
	for _, i := range order {
		entry := l.entries[i]
		facts := make([][2]string, len(entry.Facts))
		for j, fact := range entry.Facts {
			facts[j][1] = fact
		}
		if best := views.Rank(question+" "+answer, facts, citedFacts); len(best) > 0 {
			entry.Facts = nil
			for _, j := range best {
				entry.Facts = append(entry.Facts, facts[j][1])
			}
		}
		entry.Facts = entry.Facts[:min(len(entry.Facts), citedFacts)]
		cited = append(cited, entry)
	}
	return cited
}

// conclude makes the supported part of an answer the reply. It returns an objection if any part is unsupported.
func (s *session) conclude(answer string) (objection string) {
	question := s.Reply.Question
	verdict := judge.Check(question, packets(s.ledger.entries), answer)
	s.Claims, s.fault = verdict.Claims, ""
	s.Reply = ask.Reply{Question: question, Answer: doesNotTell, Stop: walk.DeadEnd}
	dropped := slices.DeleteFunc(slices.Clone(verdict.Claims), func(c judge.Claim) bool { return c.Supported })
	if kept := verdict.Kept(); kept != "" {
		s.Reply.Answer, s.Reply.Stop, s.Reply.Evidence = kept, walk.Answered, s.ledger.bearingOn(question, kept)
		s.Reply.Confidence = math.Round(100-100*float64(len(dropped))/float64(len(verdict.Claims))) / 100
	} else if len(dropped) > 0 {
		s.Reply.Answer = noAnswer
	}
	if len(dropped) == 0 {
		return ""
	}
	var reasons []string
	for _, claim := range dropped[:min(len(dropped), 5)] {
		reasons = append(reasons, fmt.Sprintf("%.100q: %s", claim.Text, cmp.Or(claim.Reason, "unsupported")))
	}
	s.Reply.Note = fmt.Sprintf("Left out, as the evidence does not support it: %d of the model's %d claims.", len(dropped), len(verdict.Claims))
	s.fault = "it claimed what the evidence does not support"
	return "The answer goes beyond what the functions returned:\n" + strings.Join(reasons, "\n") + "\nFind the evidence, or leave that out."
}
