package wordlift

import (
	"slices"
	"strings"
)

const (
	schemaNamespace = "http://schema.org/"
	rdfsNamespace   = "http://www.w3.org/2000/01/rdf-schema#"
	dctNamespace    = "http://purl.org/dc/terms/"
)

// usualProperties are asked of a node of any type, beside those of Thing,
// because WordLift keeps its content and its links in them.
var usualProperties = []string{"about", "headline", "mainEntity", "mentions", "text"}

// outsideProperties are those from other vocabularies that WordLift uses. A
// graph need not define their prefixes.
var outsideProperties = []*property{
	{name: "rdfs:label", iri: rdfsNamespace + "label"},
	{name: "dct:references", iri: dctNamespace + "references", holdsURLs: true},
	{name: "dct:relation", iri: dctNamespace + "relation", holdsURLs: true},
}

// catalogue says which properties to ask of a node.
type catalogue struct {
	Vocabulary
	// outside holds the outsideProperties that the graph accepts.
	outside []*property
	byTypes map[string][]*property
}

// of returns the properties of a node's types or, if it has none, of the types
// expected by the property that led to it. That property is nil for a root.
func (c *catalogue) of(typeIRIs []string, via *property) []*property {
	var types []string
	for _, iri := range typeIRIs {
		if name, ok := schemaName(iri); ok {
			types = append(types, name)
		}
	}
	if len(types) == 0 && via != nil {
		types = via.expects
	}
	key := strings.Join(types, " ")
	if known, ok := c.byTypes[key]; ok {
		return known
	}
	names := slices.Concat(usualProperties, c.PropertiesOf("Thing"))
	for _, typ := range types {
		names = append(names, c.PropertiesOf(typ)...)
	}
	slices.Sort(names)
	properties := slices.Clone(c.outside)
	for _, name := range slices.Compact(names) {
		properties = append(properties, c.schemaProperty(name))
	}
	if c.byTypes == nil {
		c.byTypes = map[string][]*property{}
	}
	c.byTypes[key] = properties
	return properties
}

func (c *catalogue) schemaProperty(name string) *property {
	expects := c.Range(name)
	return &property{
		name:    "schema:" + name,
		iri:     schemaNamespace + name,
		expects: expects,
		// Data types, such as Text and Date, have no properties.
		holdsNodes: slices.ContainsFunc(expects, func(typ string) bool { return len(c.PropertiesOf(typ)) > 0 }),
		holdsURLs:  slices.Contains(expects, "URL"),
	}
}

func schemaName(iri string) (string, bool) {
	if name, ok := strings.CutPrefix(iri, schemaNamespace); ok {
		return name, true
	}
	return strings.CutPrefix(iri, "https://schema.org/")
}
