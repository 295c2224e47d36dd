package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"kgaudit/metrics"
	"kgaudit/metrics/fix"
)

// ticket is one fix in one template.
type ticket struct {
	fix.Ticket
	fix  *fix.Fix
	rank int
}

func tickets(r *metrics.Result) []ticket {
	var all []ticket
	for i := range r.Fixes {
		f := &r.Fixes[i]
		for _, t := range f.Tickets {
			all = append(all, ticket{t, f, i + 1})
		}
		// A fix that waits for a person may have no markup yet, but is still work.
		if len(f.Tickets) == 0 {
			all = append(all, ticket{fix.Ticket{Pages: f.Pages}, f, i + 1})
		}
	}
	return all
}

func (t ticket) summary() string {
	if t.Template == "" {
		return t.fix.Title
	}
	return t.fix.Title + ": " + t.Template
}

func ticketsCSV(w io.Writer, r *metrics.Result) error {
	header := []string{"summary", "description", "rank", "fix", "template", "pages", "gain_of_whole_fix", "needs_person", "example_page", "action", "markup"}
	return CSV(w, header, func(yield func([]string) bool) {
		for _, t := range tickets(r) {
			var action string
			if t.JSONLD != "" {
				action = ticketAction(t.Ticket)
			}
			if !yield([]string{t.summary(), strings.TrimSpace(t.fix.Why + "\n\n" + t.fix.How), strconv.Itoa(t.rank), t.fix.ID, t.Template, strconv.Itoa(t.Pages),
				strconv.Itoa(t.fix.Gain), t.fix.NeedsPerson, t.Example, action, scriptElement(t.JSONLD)}) {
				return
			}
		}
	})
}

func ticketsMarkdown(w io.Writer, r *metrics.Result) error {
	var doc strings.Builder
	fmt.Fprintf(&doc, "# Tickets for %s\n\n", markdownCode(siteName(r.Source)))
	if len(r.Fixes) == 0 {
		doc.WriteString("The audit has no fix to propose.\n")
	} else {
		doc.WriteString("There is one ticket for each fix and page template, best fix first. A gain counts questions that became answerable in this audit, " +
			"on top of the fixes before it. `fixes.jsonl` has the markup for every page.\n")
	}
	for i, t := range tickets(r) {
		fmt.Fprintf(&doc, "\n## %d. %s\n\n%s\n\n", i+1, markdownText(t.summary()), markdownText(t.fix.Why))
		fmt.Fprintf(&doc, "- Fix: %s\n- Pages: %s\n- Whole fix, across templates: %s\n", markdownCode(t.fix.ID), number(t.Pages), gainWords(t.fix))
		if t.fix.NeedsPerson != "" {
			fmt.Fprintf(&doc, "- Someone must supply: %s\n", markdownText(t.fix.NeedsPerson))
		}
		fmt.Fprintf(&doc, "\n%s\n", markdownText(t.fix.How))
		if markup := scriptElement(t.JSONLD); markup != "" {
			fence := backticks(markup, 3)
			fmt.Fprintf(&doc, "\nOn %s, for example, %s:\n\n%shtml\n%s\n%s\n", markdownCode(t.Example), ticketAction(t.Ticket), fence, markup, fence)
		}
	}
	_, err := io.WriteString(w, doc.String())
	return err
}
