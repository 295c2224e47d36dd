package diff

import (
	"cmp"
	"slices"
	"strings"

	"kgaudit/jsonld/graph"
	"kgaudit/metrics/check"
)

// A wording tells of changes in one direction. Each pair of sentences is a
// template's summary and one page's example.
type wording struct {
	sentences map[ChangeKind][2]string
	// reversed is set when the old version is the later audit.
	reversed bool
}

var lossWords = wording{sentences: map[ChangeKind][2]string{
	MarkupRemoved: {"The markup is gone from {where}.", "The page had {name} in its markup, and has lost it."},
	BlockBroken:   {"A block is no longer valid on {where}, so a strict consumer drops it.", "{name}"},
	IDChanged:     {"References to {subject} dangle on {where}: the @id that they name is no longer described.", "{name}"},
	BecameText:    {"{subject} went from an entity to a plain string on {where}.", "{subject} is now the string {name}."},
	EntityRemoved: {"{subject} is gone from the markup of {where}.", "The markup no longer describes {name}."},
	LinkRemoved:   {"{subject} links are gone from the markup of {where}.", "The markup no longer links to {name} by {subject}."},
}}

var gainWords = wording{reversed: true, sentences: map[ChangeKind][2]string{
	MarkupRemoved: {"Markup was added to {where}.", "The page now has {name} in its markup."},
	BlockBroken:   {"An invalid block was mended on {where}.", "This is mended: {name}"},
	IDChanged:     {"References to {subject} now resolve on {where}.", "This is mended: {name}"},
	BecameText:    {"{subject} went from a plain string to an entity on {where}.", "{subject} was the string {name}."},
	EntityRemoved: {"{subject} was added to the markup of {where}.", "The markup now describes {name}."},
	LinkRemoved:   {"{subject} links were added to the markup of {where}.", "The markup now links to {name} by {subject}."},
}}

// An entry is a change while it is being gathered.
type entry struct {
	Change
	places   map[int32]bool
	entities map[graph.EntityID]bool
	// certain is set once a page is known to show what its markup lost.
	certain bool
}

// counts leaves out what a single page dropped and never showed: that is an
// editor's doing, where the same loss on several pages is a template's.
func (e *entry) counts() bool { return e != nil && (e.certain || len(e.places) > 1) }

// A ledger groups losses by kind and template, and remembers what each one cost.
type ledger struct {
	*matching
	words   wording
	entries map[[3]string]*entry
	// ofPage holds the changes to a whole page, by its address.
	ofPage map[string]*entry
	// ofEntity is keyed by IRI, and ofLink by the start's IRI and the path.
	ofEntity map[string]*entry
	ofLink   map[[2]string]*entry
}

// record notes a loss on an old page. name is the thing lost, for the example.
func (l *ledger) record(kind ChangeKind, place int32, subject, name string, at check.Occurrence) *entry {
	later, laterPlace := l.new, l.places[place]
	if l.words.reversed {
		later, laterPlace = l.old, place
	}
	template := ""
	if later.hasPages() {
		at.Page = later.url(laterPlace)
		template = later.whole.pages[later.whole.find(at.Page)].Section
		if visit := later.whole.visits[at.Page]; visit != nil {
			at.File = visit.File
		}
		if blocks := later.Dataset.Documents[laterPlace].Page.Blocks; at.Line == 0 && len(blocks) > 0 {
			at.Line, at.Column = blocks[0].Line, blocks[0].Column
		}
	}
	key := [3]string{string(kind), template, subject}
	e := l.entries[key]
	if e == nil {
		e = &entry{Kind: kind, Template: template, Subject: subject, places: map[int32]bool{}, entities: map[graph.EntityID]bool{}}
		l.entries[key] = e
	}
	const maxExamples = 10
	at.Message = strings.NewReplacer("{subject}", subject, "{name}", name).Replace(l.words.sentences[kind][1])
	if len(e.Examples) < maxExamples && (!e.places[place] || !later.hasPages()) {
		e.Examples = append(e.Examples, at)
	}
	e.places[place] = true
	return e
}

func (l *ledger) summary(e *entry) string {
	where := "the graph"
	if l.old.hasPages() {
		where = inTemplate(len(e.places), e.Template)
	}
	return strings.NewReplacer("{subject}", e.Subject, "{where}", where).Replace(l.words.sentences[e.Kind][0])
}

// changes returns those that count, the widest first.
func (l *ledger) changes() []Change {
	var changes []Change
	for _, e := range l.entries {
		if e.counts() {
			e.Summary, e.Entities = l.summary(e), len(e.entities)
			if l.old.hasPages() {
				e.Pages = len(e.places)
			}
			changes = append(changes, e.Change)
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Or(cmp.Compare(b.Pages, a.Pages), cmp.Compare(a.Summary, b.Summary)) })
	return changes
}
