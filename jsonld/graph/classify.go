package graph

import (
	"slices"
	"strings"

	"kgaudit/jsonld/rdf"
)

// A class is the part that a node plays in the view.
type class uint8

const (
	// A value's facts and links belong to the entity that holds it.
	value class = iota
	entity
	// An attachment, such as a video or a review, is a value of whatever holds
	// it, and an entity when it stands alone.
	attachment
	image
	webPage
	list
	listItem
	breadcrumbs
	scaffolding
	// A mention gives a type or an id but says nothing, so it is only a pointer.
	mention
)

// classes is searched in order, so a type comes before its ancestors.
var classes = []struct {
	class class
	types []string
}{
	{entity, []string{"Question"}},
	{value, []string{"HowToStep", "HowToSection", "HowToDirection", "HowToTip", "HowToItem", "Answer"}},
	{breadcrumbs, []string{"BreadcrumbList"}},
	{list, []string{"ItemList"}},
	{listItem, []string{"ListItem"}},
	{webPage, []string{"WebPage"}},
	{scaffolding, []string{"WebSite", "WebPageElement", "Action", "EntryPoint", "SpeakableSpecification", "PropertyValueSpecification"}},
	{image, []string{"ImageObject"}},
	{attachment, []string{"MediaObject", "Clip", "Review", "Comment"}},
	{value, []string{
		"StructuredValue", "Offer", "Demand", "Rating", "Audience", "Language", "Role", "Schedule", "Quantity", "Enumeration",
		"MerchantReturnPolicy", "MerchantReturnPolicySeasonalOverride", "AlignmentObject", "VirtualLocation", "BedDetails",
		"ServiceChannel", "OccupationalExperienceRequirements", "EnergyConsumptionDetails", "MemberProgramTier", "Seat",
	}},
}

// nameProperties are where a node's name is found, best first.
var nameProperties = []string{
	"name", "headline", "title", rdf.RDFS + "label", "http://www.w3.org/2004/02/skos/core#prefLabel",
	"http://purl.org/dc/terms/title", "http://xmlns.com/foaf/0.1/name", "legalName",
}

func classOfType(name string) class {
	for _, row := range classes {
		if isA([]string{name}, row.types...) {
			return row.class
		}
	}
	return entity
}

func (b *builder) classify() {
	known := map[string]class{}
	for i := range b.nodes {
		n := &b.nodes[i]
		for j, name := range n.types {
			c, ok := known[name]
			if !ok {
				c = classOfType(name)
				known[name] = c
			}
			// A node typed as both a page and a product is the product.
			if j == 0 || c == entity {
				n.class = c
			}
		}
		n.class = b.classInPlace(n)
	}
	for i := range b.nodes {
		b.classifyParts(&b.nodes[i])
	}
}

// classInPlace settles the classes that depend on more than a node's type.
func (b *builder) classInPlace(n *node) class {
	iri := b.iri(n)
	switch {
	case len(n.statements) == 0 && (!n.root || n.heldBy != 0) && (n.class == entity || n.class == webPage):
		return mention
	case len(n.types) == 0 && (b.pages.Find(iri) != NoPage || n.root && b.pages.Find(b.text(n, "url")) != NoPage):
		return webPage
	case len(n.types) == 0 && (iri != "" || n.root || b.text(n, "url") != "") && b.text(n, nameProperties...) != "":
		return entity
	case n.class == attachment && (n.heldBy == 0 || slices.Contains([]string{"mainEntity", "item", "itemListElement"}, b.holder(n))):
		return entity
	case n.class == attachment:
		return value
	}
	return n.class
}

// classifyParts demotes nodes that only label a part of something else: a
// crumb's target, a country in an address, the signature on a review.
func (b *builder) classifyParts(n *node) {
	switch {
	case n.class == breadcrumbs:
		for crumb := range b.members(n) {
			target := b.child(crumb, "item")
			if target != nil && !target.root && len(target.statements) <= 2 && (len(target.types) == 0 || isVague(target.types)) {
				target.class = mention
			}
		}
	case n.class == value && isA(n.types, "PostalAddress", "DefinedRegion", "MerchantReturnPolicy", "ContactPoint", "Review", "Comment"):
		for _, s := range n.statements {
			part := b.node(s.object)
			if part != nil && part.class == entity && !part.root && b.iri(part) == "" && b.text(part, "url", "sameAs") == "" {
				part.class = value
			}
		}
	}
}

// isVague reports whether the types say no more than that something exists.
func isVague(types []string) bool {
	for _, name := range types {
		if name != "Thing" && name != "CreativeWork" && !strings.HasSuffix(name, "Page") {
			return false
		}
	}
	return true
}
