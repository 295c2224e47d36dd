package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"kgaudit/explore"
	"kgaudit/explore/content"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/shacl"
	"kgaudit/metrics/shape"
)

// The categories of a check.
const (
	ofIdentity  = "identity"
	ofStructure = "structure"
	ofValidity  = "validity"
	ofAccess    = "access"
)

// Check is one kind of fault, with its documentation.
type Check struct {
	ID       string
	Category string
	// Severity is the worst that the check's findings have.
	Severity Severity
	// Pass and Fail are its titles.
	Pass, Fail string
	// When says exactly what draws a finding.
	When   string
	Why    string
	Advice string

	// applies reports whether the source gives the check anything to judge.
	applies func(*pass) bool
	// A check looks at each statement, at each page's markup, or once at the site.
	statement func(*pass, *statement)
	page      func(*pass, *markup)
	site      func(*pass)
}

// allChecks returns every check, in the order that reports give them.
func allChecks() []Check {
	return slices.Concat(blockChecks, termChecks, valueChecks, ruleChecks, idChecks, referenceChecks, pageChecks, graphChecks, accessChecks, crawlChecks, wordLiftChecks)
}

// Options are a client's own rules and exceptions.
type Options struct {
	Shapes *shacl.Shapes
	Ignore []Ignore
	// WordLift, if set, is the site's graph there, to compare its pages with.
	WordLift *graph.Graph

	// examples is the most occurrences that a finding keeps.
	examples int
}

// Validate rejects an entry that names a check, or a finding of a check, that does not exist.
func (i Ignore) Validate() error {
	for _, name := range []string{i.Check, checkOf(i.ID)} {
		if name != "" && !slices.ContainsFunc(allChecks(), func(c Check) bool { return c.ID == name }) {
			return fmt.Errorf("no check is called %q: docs/checks.md lists them, and a finding's id starts with one", name)
		}
	}
	return nil
}

// A pass is one run of the checks over a site.
type pass struct {
	*explore.Site
	options Options
	// shape is that of Graph, which is what a strict consumer gets.
	shape *shape.Shape
	// full includes recovered and rendered blocks. Nothing that it has is called missing.
	full  *graph.Graph
	index *graph.Pages
	// pages is parallel to the dataset's documents, and nil for a source without pages.
	pages []content.Page
	// readInFull is parallel to pages.
	readInFull []bool
	table      *termTable
	// accounts holds what has been said so far of each thing that pages share.
	accounts map[accountKey]*account
	access   *Access
	closed   []closure

	current *Check
	groups  map[groupKey]*group
}

// Run runs every check. The findings come worst first.
func Run(site *explore.Site, structure *shape.Shape, options Options) ([]Finding, []Status, *Access) {
	options.examples = cmp.Or(options.examples, maxExamples)
	p := &pass{
		Site: site, options: options, shape: structure, full: site.Lenient().Graph, index: site.Options.Pages,
		accounts: map[accountKey]*account{}, groups: map[groupKey]*group{},
	}
	p.table = newTermTable(site.Dataset, p.full)
	if site.Snapshot.Kind.HasPages() {
		p.pages = slices.Clip(site.Content().Pages)
		// A what-if's own JSON-LD is a document that no page shows.
		for _, document := range site.Dataset.Documents[len(p.pages):] {
			p.pages = append(p.pages, content.Page{Page: document.Page})
		}
		for _, document := range site.Dataset.Documents {
			p.readInFull = append(p.readInFull, p.isReadInFull(document))
		}
		p.access, p.closed = readAccess(site.Snapshot)
	}
	checks := allChecks()
	var running []*Check
	for i := range checks {
		if checks[i].applies(p) {
			running = append(running, &checks[i])
		}
	}
	p.run(running)
	findings := p.findings(checks)
	statuses := make([]Status, len(checks))
	for i, c := range checks {
		statuses[i] = Status{Check: c.ID, Title: c.Pass, Outcome: Passed, Category: c.Category}
		if at := slices.IndexFunc(findings, func(f Finding) bool { return f.Check == c.ID && f.Ignored == "" }); at >= 0 {
			statuses[i].Title, statuses[i].Outcome, statuses[i].Severity = c.Fail, Failed, findings[at].Severity
		} else if !slices.Contains(running, &checks[i]) {
			statuses[i].Outcome = NotApplicable
		}
	}
	return findings, statuses, p.access
}

// InFull gives an audit's findings all their occurrences, by checking its site
// again. Those of a client's shapes or of WordLift keep the examples they have.
func InFull(site *explore.Site, findings []Finding) {
	// Each place in a graph file is sought from the file's start.
	const maxInOneFile = 1000
	options := Options{examples: math.MaxInt}
	if !site.Snapshot.Kind.HasPages() {
		options.examples = maxInOneFile
	}
	full, _, _ := Run(site, shape.Of(site.Graph), options)
	for i := range findings {
		if at := slices.IndexFunc(full, func(f Finding) bool { return f.ID == findings[i].ID }); at >= 0 && full[at].Count == findings[i].Count {
			findings[i].Examples = full[at].Examples
		}
	}
}

func (p *pass) run(checks []*Check) {
	var m markup
	for document := range p.Dataset.Documents {
		m.read(p.table, int32(document), p.Dataset.Documents[document])
		for _, p.current = range checks {
			if p.current.page != nil {
				p.current.page(p, &m)
			}
			for i := 0; p.current.statement != nil && i < len(m.statements); i++ {
				p.current.statement(p, &m.statements[i])
			}
		}
	}
	for _, p.current = range checks {
		if p.current.site != nil {
			p.current.site(p)
		}
	}
}

func hasPages(p *pass) bool { return p.pages != nil }

func hasBlocks(p *pass) bool { return p.table.blocks > 0 }

func hasStatements(p *pass) bool { return p.table.statements > 0 }

func hasMarkedUpPages(p *pass) bool { return hasPages(p) && hasStatements(p) }
