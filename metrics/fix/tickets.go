package fix

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"kgaudit/jsonld"
	"kgaudit/jsonld/vocab"
)

// requests are the fixes that wait for a person, the most widespread first.
func (d *drafter) requests() []Fix {
	var fixes []Fix
	for _, g := range gaps {
		work := tickets{}
		for i := range d.sheets {
			if slices.Contains(d.sheets[i].gaps, g) {
				work.add(&d.sheets[i], jsonld.Patch{Replaces: added})
			}
		}
		request := Fix{
			ID:          "supply-" + strings.ReplaceAll(vocab.Words(g.properties[0]), " ", "-"),
			Title:       "Supply the " + g.ask + " where pages lack it",
			Why:         "People ask for the " + g.ask + ". The markup of these pages does not give it, and it could not be read from their text beyond doubt.",
			How:         "Where there is one to give, show it on the page and write it as " + g.properties[0] + ".",
			NeedsPerson: "The " + g.ask + " for each page.",
			Gained:      []string{}, Lost: []string{},
		}
		if request.Tickets, request.Pages = work.sorted(); request.Pages > 0 {
			fixes = append(fixes, request)
		}
	}
	slices.SortStableFunc(fixes, func(x, y Fix) int { return cmp.Compare(y.Pages, x.Pages) })
	return fixes
}

// tickets holds one fix's work by template.
type tickets map[string]*Ticket

func (t tickets) add(s *sheet, block jsonld.Patch) {
	// A fuller block makes a better example, up to a point.
	const longEnough = 400
	template := cmp.Or(s.Section, s.typ)
	if t[template] == nil {
		t[template] = &Ticket{Template: template}
	}
	ticket := t[template]
	if ticket.Pages++; ticket.Pages == 1 || s.IsContent && len(ticket.JSONLD) < min(len(block.JSONLD), longEnough) {
		ticket.Example, ticket.JSONLD, ticket.Replaces = s.URL, block.JSONLD, replaced(block)
	}
}

// sorted returns the tickets, largest first, and the number of their pages.
func (t tickets) sorted() (all []Ticket, pages int) {
	for _, ticket := range t {
		var indented bytes.Buffer
		if json.Indent(&indented, []byte(ticket.JSONLD), "", "  ") == nil {
			// A page's text must not be able to close the script that it is pasted into.
			ticket.JSONLD = strings.ReplaceAll(indented.String(), "<", `\u003c`)
		}
		all, pages = append(all, *ticket), pages+ticket.Pages
	}
	slices.SortFunc(all, func(x, y Ticket) int {
		return cmp.Or(cmp.Compare(y.Pages, x.Pages), cmp.Compare(x.Template, y.Template))
	})
	return all, pages
}
