package page

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const rdfNamespace = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"

// rdfa follows the processing sequence of RDFa Core 1.1, section 7.5, with the
// additions of HTML+RDFa.
type rdfa struct {
	doc   *document
	items []*item
	named map[string]*item
	// prefixes holds each prefix's declarations in scope, the innermost last.
	prefixes map[string][]string
}

// rdfaContext is what an element passes on to its children.
type rdfaContext struct {
	vocabulary      string
	subject, object *item
	// forward and backward are the rel and rev properties that wait for a child to name their other end.
	forward, backward []string
}

// rdfaElement is an element with its attributes resolved.
type rdfaElement struct {
	*html.Node
	vocabulary        string
	about, resource   *item
	forward, backward []string
	links, typed      bool
	hasProperty       bool
	// literal is set when attributes make the property's value a literal.
	literal bool
}

func readRDFa(doc *document) []*item {
	r := rdfa{doc: doc, named: map[string]*item{}, prefixes: map[string][]string{}}
	page := r.itemNamed(doc.base, doc.root)
	for node := range children(doc.root) {
		r.visit(node, rdfaContext{subject: page, object: page})
	}
	return r.items
}

func (r *rdfa) visit(node *html.Node, outer rdfaContext) {
	declared := r.declarePrefixes(node)
	if vocabulary, ok := attr(node, "vocab"); ok {
		if outer.vocabulary = foldSchemaOrg(strings.TrimSpace(vocabulary)); outer.vocabulary != "" {
			outer.vocabulary = r.doc.iri(outer.vocabulary)
		}
	}
	inner := r.process(r.resolve(node, outer.vocabulary), outer)
	for child := range children(node) {
		r.visit(child, inner)
	}
	for _, prefix := range declared {
		r.prefixes[prefix] = r.prefixes[prefix][:len(r.prefixes[prefix])-1]
	}
}

func (r *rdfa) resolve(node *html.Node, vocabulary string) rdfaElement {
	e := rdfaElement{
		Node: node, vocabulary: vocabulary, typed: hasAttr(node, "typeof"), hasProperty: hasAttr(node, "property"),
		literal: hasAttr(node, "content") || hasAttr(node, "datatype"),
		about:   r.itemAt(node, "about"), resource: r.itemAt(node, "resource"),
	}
	e.forward, e.backward = r.relations(e, "rel"), r.relations(e, "rev")
	e.links = len(e.forward)+len(e.backward) > 0
	for _, name := range []string{"href", "src"} {
		if ref, ok := attr(node, name); ok && e.resource == nil {
			e.resource = r.itemNamed(r.doc.iri(ref), node)
		}
	}
	isRoot := node.DataAtom == atom.Html || node.DataAtom == atom.Head || node.DataAtom == atom.Body
	if isRoot && e.about == nil && e.resource == nil {
		e.about = r.standsFor(node)
	}
	return e
}

// standsFor returns the subject of an html, head or body element that names
// none: the page, unless the html element names another.
func (r *rdfa) standsFor(node *html.Node) *item {
	for _, name := range []string{"about", "resource"} {
		if it := r.itemAt(node.Parent, name); it != nil {
			return it
		}
	}
	return r.items[0]
}

// subjectOf carries out steps 5 and 6. It returns the element's subject, the
// item that its typeof applies to, and the object that its children describe.
func (r *rdfa) subjectOf(e rdfaElement, outer rdfaContext) (subject, typed, object *item) {
	pointsOn := e.links || e.hasProperty && !e.literal
	switch {
	case e.about != nil:
		subject, typed = e.about, e.about
	case pointsOn:
		subject = outer.object
		if e.typed {
			typed = r.orNew(e.resource, e.Node)
			object = typed
		}
	case e.typed || e.resource != nil:
		subject = r.orNew(e.resource, e.Node)
		typed = subject
	case e.hasProperty:
		subject = outer.object
	}
	if e.links && object == nil {
		object = e.resource
	}
	return subject, typed, object
}

func (r *rdfa) process(e rdfaElement, outer rdfaContext) rdfaContext {
	subject, typed, object := r.subjectOf(e, outer)
	if subject == nil {
		return outer
	}
	if e.typed {
		typed.at = r.doc.position(e.Node)
		typed.types = append(typed.types, r.terms(attrWords(e.Node, "typeof"), e.vocabulary)...)
	}
	r.state(outer.subject, outer.forward, value{item: subject})
	r.state(subject, outer.backward, value{item: outer.subject})

	inner := rdfaContext{vocabulary: e.vocabulary, subject: subject, object: subject}
	if object != nil {
		inner.object = object
		r.state(subject, e.forward, value{item: object})
		r.state(object, e.backward, value{item: subject})
	} else if e.links {
		inner.object, inner.forward, inner.backward = r.orNew(nil, e.Node), e.forward, e.backward
	}
	if names := r.terms(attrWords(e.Node, "property"), e.vocabulary); len(names) > 0 {
		r.state(subject, names, r.valueOf(e, object))
	}
	return inner
}

// valueOf carries out step 11.
func (r *rdfa) valueOf(e rdfaElement, object *item) value {
	switch {
	case e.literal:
	case e.resource != nil && !e.links:
		return value{item: e.resource}
	case e.typed && e.about == nil:
		return value{item: object}
	}
	text, given := attr(e.Node, "content")
	if !given {
		text, given = attr(e.Node, "datetime")
	}
	if !given {
		text = r.doc.text(e.Node)
	}
	literal := value{text: text}
	if datatype := r.terms(attrWords(e.Node, "datatype"), e.vocabulary); len(datatype) == 1 && !strings.HasPrefix(datatype[0], rdfNamespace) {
		literal.datatype = datatype[0]
	}
	return literal
}

func (r *rdfa) state(subject *item, names []string, v value) {
	size := visitCost + len(v.text) + len(v.datatype)
	if v.item != nil {
		size += len(v.item.id)
	}
	for _, name := range names {
		switch {
		case !r.doc.spend(size + len(name)):
			return
		case name == rdfNamespace+"type" && v.item != nil && v.item.id != "":
			subject.types = append(subject.types, foldSchemaOrg(v.item.id))
		default:
			subject.add(name, v)
		}
	}
}

// relations reads rel or rev. It leaves out HTML's own link types, or every
// rel="nofollow" under a vocab would become a property that does not exist.
func (r *rdfa) relations(e rdfaElement, attribute string) []string {
	return r.terms(slices.DeleteFunc(attrWords(e.Node, attribute), func(name string) bool {
		ofHTML := !strings.Contains(name, ":") && (e.hasProperty || slices.Contains(htmlLinkTypes, strings.ToLower(name)))
		ofWordPress := strings.Contains(name, "://api.w.org/")
		return ofHTML || ofWordPress
	}), e.vocabulary)
}

func (r *rdfa) orNew(it *item, node *html.Node) *item {
	if it == nil {
		it = &item{at: r.doc.position(node)}
		r.items = append(r.items, it)
	}
	return it
}

func (r *rdfa) itemNamed(id string, node *html.Node) *item {
	it := r.orNew(r.named[id], node)
	it.id, r.named[id] = id, it
	return it
}

// itemAt reads about or resource, which hold an IRI, a CURIE or a [CURIE].
func (r *rdfa) itemAt(node *html.Node, attribute string) *item {
	ref, present := attr(node, attribute)
	if !present {
		return nil
	}
	ref = strings.TrimSpace(ref)
	bracketed := strings.HasPrefix(ref, "[") && strings.HasSuffix(ref, "]")
	if bracketed {
		ref = ref[1 : len(ref)-1]
	}
	if label, blank := strings.CutPrefix(ref, "_:"); blank {
		return r.itemNamed("_:rdfa."+label, node)
	}
	if iri, ok := r.expand(ref); ok {
		return r.itemNamed(iri, node)
	}
	if bracketed {
		return nil
	}
	return r.itemNamed(r.doc.iri(ref), node)
}
