package page

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// microdata reads items by the HTML standard's rules.
type microdata struct {
	doc    *document
	scopes []*html.Node
	items  map[*html.Node]*item
	byID   map[string]*html.Node
	// pending lists the items whose vocabulary is known, each once.
	pending    []*html.Node
	vocabulary map[*html.Node]string
}

func readMicrodata(doc *document) []*item {
	m := microdata{doc: doc, items: map[*html.Node]*item{}, byID: map[string]*html.Node{}, vocabulary: map[*html.Node]string{}}
	m.index(doc.root)
	for i := 0; i < len(m.pending); i++ {
		m.readProperties(m.pending[i])
	}
	items := make([]*item, len(m.scopes))
	for i, node := range m.scopes {
		items[i] = m.items[node]
	}
	return items
}

func (m *microdata) index(parent *html.Node) {
	for node := range children(parent) {
		if id, ok := attr(node, "id"); ok && m.byID[id] == nil {
			m.byID[id] = node
		}
		if hasAttr(node, "itemscope") {
			m.addItem(node)
		}
		m.index(node)
	}
}

func (m *microdata) addItem(node *html.Node) {
	it := &item{at: m.doc.position(node)}
	m.scopes, m.items[node] = append(m.scopes, node), it
	if id, _ := attr(node, "itemid"); strings.TrimSpace(id) != "" {
		it.id = m.doc.iri(id)
	}
	for _, name := range attrWords(node, "itemtype") {
		if name = foldSchemaOrg(name); isAbsolute(name) {
			it.types = append(it.types, name)
		}
	}
	if len(it.types) > 0 {
		m.enqueue(node, vocabularyOf(it.types[0]))
	} else if !hasAttr(node, "itemprop") {
		m.enqueue(node, "")
	}
}

func vocabularyOf(itemType string) string {
	if strings.HasPrefix(itemType, schemaOrg) {
		return schemaOrg
	}
	return itemType[:1+strings.LastIndexAny(itemType, "/#:")]
}

func (m *microdata) enqueue(node *html.Node, vocabulary string) {
	if _, queued := m.vocabulary[node]; !queued {
		m.pending, m.vocabulary[node] = append(m.pending, node), vocabulary
	}
}

func (m *microdata) readProperties(scope *html.Node) {
	seen := map[*html.Node]bool{scope: true}
	var visit func(*html.Node)
	visit = func(node *html.Node) {
		if node == nil || seen[node] || !m.doc.spend(visitCost*(1+len(node.Attr))) {
			return
		}
		seen[node] = true
		m.readProperty(scope, node)
		if m.items[node] == nil {
			for child := range children(node) {
				visit(child)
			}
		}
	}
	for child := range children(scope) {
		visit(child)
	}
	for _, id := range attrWords(scope, "itemref") {
		visit(m.byID[id])
	}
}

func (m *microdata) readProperty(scope, node *html.Node) {
	written, _ := attr(node, "itemprop")
	names, vocabulary := strings.Fields(written), m.vocabulary[scope]
	if !m.doc.spend(len(written)) || len(names) == 0 {
		return
	}
	if m.items[node] != nil {
		m.enqueue(node, vocabulary)
	}
	text, isURL := m.valueOf(node)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if !m.doc.spend(visitCost + len(vocabulary) + len(name) + len(text)) {
			return
		}
		if !isAbsolute(name) {
			if vocabulary == "" {
				continue
			}
			name = vocabulary + name
		}
		v := value{item: m.items[node], text: text}
		if isURL {
			v.item = &item{id: text}
		}
		m.items[scope].add(foldSchemaOrg(name), v)
	}
}

// valueOf reads a property's value. Like search engines, and unlike the HTML
// standard, it takes a content attribute on any element.
func (m *microdata) valueOf(node *html.Node) (text string, isURL bool) {
	if nested := m.items[node]; nested != nil {
		return nested.id, false
	}
	source := "content"
	switch node.DataAtom {
	case atom.A, atom.Area, atom.Link:
		source, isURL = "href", true
	case atom.Audio, atom.Embed, atom.Iframe, atom.Img, atom.Source, atom.Track, atom.Video:
		source, isURL = "src", true
	case atom.Object:
		source, isURL = "data", true
	case atom.Data, atom.Meter:
		source = "value"
	case atom.Input:
		if name, _ := attr(node, "itemprop"); strings.HasSuffix(name, "-input") {
			return inputSpecification(node), false
		}
	case atom.Time:
		source = "datetime"
	}
	written, present := attr(node, source)
	if content, hasContent := attr(node, "content"); hasContent && !present {
		return content, false
	}
	switch {
	case isURL && strings.TrimSpace(written) != "":
		return m.doc.iri(written), true
	case isURL || present:
		return strings.TrimSpace(written), false
	}
	return m.doc.text(node), false
}

// inputSpecification puts a form field into schema.org's short form for an
// action's input, such as "required name=q".
func inputSpecification(input *html.Node) string {
	name, _ := attr(input, "name")
	if hasAttr(input, "required") {
		return "required name=" + name
	}
	return "name=" + name
}
