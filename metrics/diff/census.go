package diff

import (
	"slices"
	"strings"

	"kgaudit/crawl/page"
	"kgaudit/explore/search"
	"kgaudit/jsonld"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/rdf"
)

// A census counts what a page's markup holds, whatever the values. An edit that
// only changes words, prices or addresses leaves it as it was.
type census struct {
	// types counts the nodes of each type, and properties the statements of each property.
	types, properties map[string]int
	nodes             int
	// scripted counts the statements in JSON-LD, and inline those in attributes.
	scripted, inline int
	// invalid holds the indexes of the blocks that a strict consumer drops.
	invalid []int
	// objects holds the nodes that statements point at.
	objects map[rdf.ID]bool
}

func (v *version) census(document int32) *census {
	c := &census{types: map[string]int{}, properties: map[string]int{}, objects: map[rdf.ID]bool{}}
	d, typeID := v.Dataset.Documents[document], v.typeID()
	for i, block := range d.Blocks {
		switch {
		case block.Status != jsonld.Valid:
			c.invalid = append(c.invalid, i)
		case d.Page.Blocks[i].Syntax == page.JSONLD:
			c.scripted += len(block.Quads)
		default:
			c.inline += len(block.Quads)
		}
	}
	for quad := range v.quads(document) {
		if quad.Predicate == typeID {
			c.types[v.short(quad.Object)]++
			c.nodes++
		} else {
			c.properties[v.short(quad.Predicate)]++
			c.objects[quad.Object] = true
		}
	}
	return c
}

// exceeds reports whether some property has more statements here than in another census.
func (c *census) exceeds(other *census) bool {
	for property, count := range c.properties {
		if count > other.properties[property] {
			return true
		}
	}
	return false
}

// visibility is what a page's text does with something that its markup dropped.
type visibility uint8

const (
	// withdrawn things have left the text too, which is ordinary editing.
	withdrawn visibility = iota
	// unseen things were never in the text that the audit keeps.
	unseen
	shown
)

// A display is what a reader sees of a page.
type display struct {
	// text is normalised as names are.
	text  string
	terms map[string]bool
	// links counts the links to each address, by its key.
	links map[string]int
}

func newDisplay(p *page.Page) *display {
	d := &display{terms: map[string]bool{}, links: map[string]int{}}
	texts := []string{p.Title, p.Meta.Get("author")}
	for _, passage := range p.Passages {
		texts = append(texts, passage.Text)
		for _, link := range passage.Links {
			d.links[graph.AddressKey(link.URL)]++
		}
	}
	for i, text := range texts {
		for _, term := range search.Terms(text) {
			d.terms[term] = true
		}
		texts[i] = graph.NameKey(text)
	}
	d.text = strings.Join(texts, "\n")
	return d
}

func (d *display) names(name string) int {
	if key := graph.NameKey(name); key != "" {
		return strings.Count(d.text, key)
	}
	return 0
}

// visibilityOf compares how often two versions of a page name a thing and link
// to it. The counts matter: a post may leave a list and stay in a sentence.
func visibilityOf(was, is *display, name, oldAddress, newAddress string) visibility {
	names, links := was.names(name), was.links[graph.AddressKey(oldAddress)]
	linksNow := max(is.links[graph.AddressKey(oldAddress)], is.links[graph.AddressKey(newAddress)])
	switch {
	case is.names(name) < names || linksNow < links:
		return withdrawn
	case names+links > 0:
		return shown
	// Markup may word a thing a little differently from the text.
	case slices.ContainsFunc(search.Terms(name), func(term string) bool { return was.terms[term] && !is.terms[term] }):
		return withdrawn
	}
	return unseen
}

// similarNames reports whether one name holds the other.
func similarNames(a, b string) bool {
	a, b = graph.NameKey(a), graph.NameKey(b)
	return a != "" && b != "" && (strings.Contains(a, b) || strings.Contains(b, a))
}
