package check

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"kgaudit/crawl/snapshot"
	"kgaudit/jsonld/graph"
)

const (
	maxExamples = 10
	// maxValues is how many offending values a finding's message lists.
	maxValues = 5
	noBlock   = -1
)

// A fault is one occurrence, before it is put into words.
type fault struct {
	// key tells one finding of a check from another, and makes its id. It holds
	// only what the faulty markup itself shows, such as a type and a property:
	// an address, a position or a count would change between audits.
	key string
	at  graph.Source
	// value is the offending value or thing, for the finding's summary.
	value string
	// quoted is set when the value is the site's own words.
	quoted bool
	// severity, if set, replaces the check's.
	severity Severity
}

// nowhere is the place of a fault that is on no page that was read.
var nowhere = graph.Source{Document: graph.NoPage, Block: noBlock}

func onPage(document int32) graph.Source { return graph.Source{Document: document, Block: noBlock} }

type groupKey struct {
	check *Check
	key   string
	// aside is the reason for which the user ignores a template's share of the finding.
	aside string
}

// A group gathers the occurrences of one finding.
type group struct {
	id       string
	severity Severity
	count    int
	// documents holds the page of each occurrence that has one.
	documents []int32
	values    []string
	quoted    bool
	templates []string
	// varied holds examples that bring a new value or template, and alike the others.
	varied, alike []Occurrence
}

// report records a fault. It calls describe only for the few that become examples.
func (p *pass) report(f fault, describe func() Occurrence) {
	key, template := groupKey{check: p.current, key: f.key}, p.template(f.at.Document)
	for _, ignore := range p.options.Ignore {
		if template != "" && ignore.Template == template && ignore.covers(findingID(key)) {
			key.aside = ignore.Reason
			break
		}
	}
	g := p.groups[key]
	if g == nil {
		g = &group{id: findingID(key), severity: Note}
		p.groups[key] = g
	}
	if severity := cmp.Or(f.severity, p.current.Severity); severity.Rank() < g.severity.Rank() {
		g.severity = severity
	}
	if g.count++; f.at.Document != graph.NoPage {
		g.documents = append(g.documents, f.at.Document)
	}
	g.quoted = g.quoted || f.quoted
	newValue := (f.value != "" || g.count == 1) && addNew(&g.values, f.value, maxValues+1)
	newTemplate := addNew(&g.templates, template, maxValues)
	examples := &g.alike
	if newValue || newTemplate {
		examples = &g.varied
	}
	if len(g.varied)+len(g.alike) < p.options.examples || examples == &g.varied {
		*examples = append(*examples, p.place(f.at, describe()))
	}
}

func addNew(list *[]string, text string, limit int) bool {
	if len(*list) == limit || slices.Contains(*list, text) {
		return false
	}
	*list = append(*list, text)
	return true
}

func findingID(key groupKey) string {
	sum := sha256.Sum256([]byte(key.check.ID + " " + key.key))
	return fmt.Sprintf("%s:%x", key.check.ID, sum[:4])
}

func checkOf(id string) string {
	check, _, _ := strings.Cut(id, ":")
	return check
}

// covers reports whether the entry's id and check fit a finding.
func (i Ignore) covers(id string) bool {
	return (i.ID == "" || i.ID == id) && (i.Check == "" || i.Check == checkOf(id))
}

func (p *pass) template(document int32) string {
	if p.pages == nil || document == graph.NoPage {
		return ""
	}
	return p.pages[document].Section
}

// place adds the page, file and block to an occurrence that names no other address.
func (p *pass) place(at graph.Source, o Occurrence) Occurrence {
	if at.Document == graph.NoPage || o.Page != "" {
		return o
	}
	o.Page = p.Dataset.Documents[at.Document].Page.URL
	visits := p.Snapshot.Visits
	if i, found := slices.BinarySearchFunc(visits, o.Page, func(v snapshot.Visit, url string) int { return cmp.Compare(v.URL, url) }); found {
		o.File = visits[i].File
	}
	if at.Block != noBlock {
		o.Block = new(int(at.Block))
	}
	return o
}

// locate returns an occurrence at the last of the needles, each sought after the one before.
func (p *pass) locate(at graph.Source, message string, needles ...string) Occurrence {
	o := Occurrence{Message: message}
	needles = slices.DeleteFunc(needles, func(needle string) bool { return needle == "" })
	o.Line, o.Column, o.Excerpt = p.Dataset.Documents[at.Document].Locate(int(at.Block), needles...)
	return o
}

// findings returns the groups as findings: worst first, then widest, and ignored ones last.
func (p *pass) findings(checks []Check) []Finding {
	findings := make([]Finding, 0, len(p.groups))
	for key, g := range p.groups {
		c := key.check
		f := Finding{
			ID: g.id, Check: c.ID, Severity: g.severity, Category: c.Category, Title: c.Fail, Why: c.Why, Advice: c.Advice,
			Count: g.count, Examples: slices.Concat(g.varied, g.alike), Ignored: key.aside,
		}
		f.Examples = f.Examples[:min(len(f.Examples), p.options.examples)]
		f.Message = f.Examples[0].Message + g.otherValues()
		p.countPages(&f, g.documents)
		if key.aside != "" {
			f.ID += fmt.Sprintf("-%.2x", sha256.Sum256([]byte(key.aside)))
		}
		for _, ignore := range p.options.Ignore {
			if ignore.covers(g.id) && (ignore.Template == "" || ignore.Template == f.Template) {
				f.Ignored = cmp.Or(f.Ignored, ignore.Reason)
			}
		}
		findings = append(findings, f)
	}
	order := func(f Finding) int { return slices.IndexFunc(checks, func(c Check) bool { return c.ID == f.Check }) }
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(min(len(a.Ignored), 1), min(len(b.Ignored), 1)), cmp.Compare(a.Severity.Rank(), b.Severity.Rank()),
			cmp.Compare(b.Pages, a.Pages), cmp.Compare(order(a), order(b)), cmp.Compare(a.ID, b.ID))
	})
	return findings
}

// otherValues is a sentence on the offending values after the first, if there are any.
func (g *group) otherValues() string {
	if len(g.values) < 2 {
		return ""
	}
	values, limit := g.values[1:], maxValues-1
	if g.quoted {
		// Names are long, and the examples give more of them.
		values, limit = slices.Clone(values), 2
		for i := range values {
			values[i] = quote(values[i])
		}
	}
	return " The same goes for " + listOf(values, limit) + "."
}

// countPages says how many pages have a finding, and of which URL shapes.
func (p *pass) countPages(f *Finding, documents []int32) {
	const maxNamed, maxCounted = 3, 50
	if p.pages == nil {
		return
	}
	slices.Sort(documents)
	counts := map[string]int{}
	for _, document := range slices.Compact(documents) {
		f.Pages++
		counts[p.template(document)]++
	}
	for template, pages := range counts {
		f.Templates = append(f.Templates, TemplateCount{template, pages})
	}
	slices.SortFunc(f.Templates, func(a, b TemplateCount) int {
		return cmp.Or(cmp.Compare(b.Pages, a.Pages), cmp.Compare(a.Template, b.Template))
	})
	f.Templates = f.Templates[:min(len(f.Templates), maxCounted)]
	var names []string
	for _, t := range f.Templates {
		names = append(names, t.Template)
	}
	if f.Template = listOf(names, maxNamed); len(names) > 1 && 10*f.Pages >= 9*len(p.pages) {
		f.Template = WholeSite
	}
}
