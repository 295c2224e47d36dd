package diff

import (
	"cmp"
	"slices"
	"strings"

	"kgaudit/jsonld/graph"
	"kgaudit/metrics/check"
)

func isAddress(text string) bool { return strings.Contains(text, "://") }

func pageOf(address string) string {
	address, _, _ = strings.Cut(address, "#")
	return address
}

// values returns what an entity has at a path besides links: texts, and
// addresses that nothing describes.
func (v *version) values(e graph.EntityID, path string) []string {
	var values []string
	facts := v.entity(e).Facts
	first, _ := slices.BinarySearchFunc(facts, path, func(f graph.Fact, path string) int { return cmp.Compare(f.Path, path) })
	for ; first < len(facts) && facts[first].Path == path; first++ {
		values = append(values, facts[first].Text)
	}
	for _, r := range v.references[e] {
		if r.Path == path {
			values = append(values, r.Target)
		}
	}
	return values
}

// newValues returns the values that a link's property has gained.
func (l *ledger) newValues(link graph.Link) []string {
	from := l.on(l.old.place(link.Source.Document), link.From)
	if from == graph.None {
		return nil
	}
	values := l.new.values(from, link.Path)
	if len(values) == 0 {
		return nil
	}
	had := map[string]bool{}
	for _, value := range l.old.values(link.From, link.Path) {
		had[value] = true
	}
	return slices.DeleteFunc(values, func(value string) bool { return had[value] })
}

// asText returns the string that now names a link's target, or "".
func (l *ledger) asText(link graph.Link) string {
	for _, value := range l.newValues(link) {
		if !isAddress(value) && similarNames(value, l.old.entity(link.To).Name) {
			return value
		}
	}
	return ""
}

func (v *visit) findLostLinks(links []graph.Link) {
	// replacements counts what each property has gained in place of what it lost.
	replacements := map[graph.Link]int{}
	for _, link := range links {
		change := v.explainLink(link, replacements)
		if change == nil {
			continue
		}
		change.Links++
		v.ofLink[[2]string{v.old.entity(link.From).IRI, link.Path}] = change
		if v.on(v.place, link.To) == graph.None {
			v.charge(change, link.To)
		}
	}
}

// explainLink returns the change that cost a link, or nil for ordinary editing.
func (v *visit) explainLink(link graph.Link, replacements map[graph.Link]int) *entry {
	if whole := v.ofPage[v.old.url(v.place)]; whole != nil {
		return whole
	}
	from, target := v.on(v.place, link.From), v.old.entity(link.To)
	if from == graph.None || v.old.describes(v.place, link.From) && !v.stays(v.place, link.From) {
		return v.ofEntity[v.old.entity(link.From).IRI]
	}
	certain := func(change *entry) *entry {
		change.certain = true
		return change
	}
	// Microdata may keep a link that the JSON-LD has lost, but a string beside an entity loses nothing.
	if text := v.asText(link); text != "" && (!v.keeps(link) || v.was != nil && v.is.nodes < v.was.nodes) {
		return certain(v.record(BecameText, v.place, link.Path, quoted(text), check.Occurrence{}))
	} else if v.keeps(link) {
		return nil
	}
	// A page that spelt the target out has lost it for a reason of its own.
	if change := v.ofEntity[target.IRI]; change != nil {
		lostWithTarget := v.on(v.place, link.To) == graph.None && (change.places[v.place] || !v.old.describes(v.place, link.To))
		if change.Kind == IDChanged || lostWithTarget {
			return change
		}
	}
	if v.old.hasPages() && (v.was == nil || v.hasMoved(target.IRI)) {
		return nil
	}
	values := v.newValues(link)
	slot := graph.Link{From: link.From, Path: link.Path}
	if _, counted := replacements[slot]; !counted {
		replacements[slot] = len(v.newTargets(link, from)) + len(slices.DeleteFunc(slices.Clone(values), func(value string) bool { return !v.leadsToOtherPage(value) }))
	}
	if replacements[slot]--; replacements[slot] >= 0 && !v.isMisattributed(link, from) {
		return nil
	}
	for _, r := range v.new.references[from] {
		if r.Path == link.Path && (r.Dangling || !v.new.hasPages()) && slices.Contains(values, r.Target) {
			return certain(v.record(IDChanged, v.place, target.Type(), link.Path+" points to "+r.Target+", which nothing describes.", check.Occurrence{}))
		}
	}
	seen := v.visibility(link.To)
	emptied := len(v.new.targets(from, link.Path)) == 0
	switch {
	case seen == withdrawn:
		return nil
	case emptied && len(values) > 0 && !slices.ContainsFunc(values, v.leadsToOtherPage):
		return certain(v.record(BecameText, v.place, link.Path, quoted(values[0]), check.Occurrence{}))
	case !v.old.hasPages():
		// Only a property that is emptied while its target lives on is surely no editing.
		if !emptied || v.on(v.place, link.To) == graph.None {
			return nil
		}
	case link.Path == "breadcrumb" && v.is.types["BreadcrumbList"] > 0,
		seen == unseen && !emptied,
		!v.was.exceeds(v.is) && replacements[slot] < 0:
		return nil
	}
	change := v.record(LinkRemoved, v.place, link.Path, quoted(target.Label()), check.Occurrence{})
	change.certain = change.certain || seen == shown
	return change
}

// newTargets returns the entities that a link's property has gained.
func (v *visit) newTargets(link graph.Link, from graph.EntityID) []graph.EntityID {
	had := map[graph.EntityID]bool{}
	for _, e := range v.old.targets(link.From, link.Path) {
		had[v.on(v.place, e)] = true
	}
	return slices.DeleteFunc(v.new.targets(from, link.Path), func(e graph.EntityID) bool { return had[e] })
}

// leadsToOtherPage reports whether a value is the address of a page that exists,
// which makes no link here if the page is new or has no markup.
func (v *visit) leadsToOtherPage(value string) bool {
	i := v.new.whole.find(pageOf(value))
	return isAddress(value) && i != graph.NoPage && (v.new.whole.fates[i] != shared || value == pageOf(value))
}

// isMisattributed reports whether the one person or organisation that a page
// still names has been swapped in its markup for one that it does not name.
func (v *visit) isMisattributed(link graph.Link, from graph.EntityID) bool {
	old, now := v.old.entity(link.To), v.new.targets(from, link.Path)
	if !v.old.hasPages() || len(now) != 1 || !old.IsA("Person") || old.Hub {
		return false
	}
	was, is := v.bothDisplays()
	name := v.new.entity(now[0]).Name
	return visibilityOf(was, is, old.Name, "", "") == shown && is.names(name) == 0 && !similarNames(old.Name, name)
}

// hasMoved reports whether an IRI belongs to a page whose address changed.
func (l *ledger) hasMoved(iri string) bool {
	old := l.old.whole
	i := old.find(pageOf(iri))
	return l.old.hasPages() && i != graph.NoPage && old.other[i] != graph.NoPage && l.new.whole.pages[old.other[i]].URL != old.pages[i].URL
}
