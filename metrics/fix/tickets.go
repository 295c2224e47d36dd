package fix

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"kgaudit/jsonld"
	"kgaudit/jsonld/vocab"
)

func (k *kind) bit() selection { return 1 << slices.Index(kinds, k) }

// gather joins the pages' edits into one candidate for each kind that has any.
func (b *bench) gather(d *drafter) {
	for _, k := range kinds {
		c := &candidate{ID: k.id, Title: k.title, Why: k.why, How: k.how, kind: k, bit: k.bit()}
		work, start := tickets{}, len(b.patches)
		for i := range d.sheets {
			s, first := &d.sheets[i], len(b.patches)
			for _, e := range s.edits {
				if e.kind != k {
					continue
				}
				b.patches, b.kinds = append(b.patches, e.Patch), append(b.kinds, k)
				if e.needs != nil && c.needs&e.needs.bit() == 0 {
					c.needs, c.Needs = c.needs|e.needs.bit(), append(c.Needs, e.needs.id)
					c.How += fmt.Sprintf(" Do “%s” first: some of these blocks extend nodes that it writes.", e.needs.title)
				}
			}
			if len(b.patches) > first {
				work.add(s, b.patches[first])
			}
		}
		if slices.ContainsFunc(b.patches[start:], func(p jsonld.Patch) bool { return p.Replaces != added }) {
			c.How += " A block that replaces a script also gives its subject and your organisation an @id, drops empty values and corrects a type that was wrong."
		}
		if c.Tickets, c.Pages = work.sorted(); c.Pages > 0 {
			b.candidates = append(b.candidates, c)
		}
	}
}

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
