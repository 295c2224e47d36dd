package diff

import (
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/rdf"
	"kgaudit/metrics/check"
)

// findOrphanedIDs finds the ids that were described and now are only pointed at.
// It reads statements, as the entity view leaves out those of scaffolding.
func (l *ledger) findOrphanedIDs() {
	orphans := l.orphans()
	if len(orphans) == 0 {
		return
	}
	for place, there := range l.places {
		if there == graph.NoPage {
			continue
		}
		for document := range l.new.documentsOf(there) {
			for quad := range l.new.quads(document) {
				if o, found := orphans[quad.Object]; found && !addressProperties[l.new.short(quad.Predicate)] {
					l.recordOrphan(int32(place), l.new.short(quad.Predicate), o)
				}
			}
		}
	}
}

// addressProperties hold a plain address, which needs no description.
var addressProperties = map[string]bool{"url": true, "contentUrl": true, "thumbnailUrl": true, "sameAs": true, "item": true, "target": true}

// An orphan is an old node with an @id that the new version does not describe.
type orphan struct {
	iri, kind string
	// place is the first that described it.
	place int32
}

// orphans is keyed by the new version's terms.
func (l *ledger) orphans() map[rdf.ID]orphan {
	described := map[rdf.ID]bool{}
	for document := range l.new.Dataset.Documents {
		for quad := range l.new.quads(int32(document)) {
			described[quad.Subject] = true
		}
	}
	orphans, typeID := map[rdf.ID]orphan{}, l.old.typeID()
	for document := range l.old.Dataset.Documents {
		for quad := range l.old.quads(int32(document)) {
			if quad.Predicate != typeID || l.old.Dataset.Terms.Term(quad.Subject).Kind != rdf.IRI {
				continue
			}
			term := l.old.Dataset.Terms.Term(quad.Subject)
			id := l.new.Dataset.Terms.Lookup(term)
			if _, seen := orphans[id]; id == 0 || described[id] || seen {
				continue
			}
			// The address of a page or of a picture leads somewhere by itself.
			kind := l.old.short(quad.Object)
			isPlain := l.new.hasPages() && l.new.whole.find(term.Value) != graph.NoPage || kind == "ImageObject" && term.Value == pageOf(term.Value)
			if !isPlain && !l.hasMoved(term.Value) {
				orphans[id] = orphan{term.Value, kind, l.old.place(int32(document))}
			}
		}
	}
	return orphans
}

func (l *ledger) recordOrphan(place int32, property string, o orphan) {
	// References to a page that lost its markup are that change's doing.
	if l.ofPage[l.old.url(o.place)] != nil {
		return
	}
	message := property + " points to " + o.iri + ", which nothing describes any more."
	e := l.old.Graph.Find(o.iri)
	if e != graph.None && l.entities[e] != graph.None {
		message = property + " points to " + o.iri + ", but " + quoted(l.old.entity(e).Label()) + " has no @id now."
		if now := l.new.entity(l.entities[e]); now.HasID() {
			message = property + " points to " + o.iri + ", but the @id of " + quoted(l.old.entity(e).Label()) + " is now " + now.IRI + "."
		}
	}
	change := l.record(IDChanged, place, o.kind, message, check.Occurrence{})
	if change.certain = true; e != graph.None {
		l.charge(change, e)
	}
}
