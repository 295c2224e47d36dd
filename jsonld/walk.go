package jsonld

import (
	"cmp"
	"encoding/json"
	"encoding/json/jsontext"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/piprate/json-gold/ld"

	"kgaudit/jsonld/rdf"
)

const (
	rdfType   = rdf.RDF + "type"
	xsdDouble = rdf.XSD + "double"
)

// walker turns expanded JSON-LD into quads in one pass, with no node map.
type walker struct {
	*statements
	// anonymous starts the label of each node that has no id; issued counts them.
	anonymous string
	issued    int
	// ignoreEmpty is set where an empty id is what expansion left of one such as
	// "@handle", and not a reference to the base.
	ignoreEmpty bool
}

func (w *walker) topLevel(nodes []any) {
	for _, item := range nodes {
		if node, isNode := item.(map[string]any); isNode {
			w.node(node, w.subject(node), 0, true)
		}
	}
}

func (w *walker) newBlank() rdf.ID {
	w.issued++
	return w.terms.Intern(rdf.Term{Kind: rdf.Blank, Value: w.anonymous + strconv.Itoa(w.issued)})
}

// reference returns 0 for a keyword-like id, which JSON-LD ignores.
func (w *walker) reference(id string) rdf.ID {
	if label, isBlank := strings.CutPrefix(id, "_:"); isBlank {
		return w.intern(rdf.Term{Kind: rdf.Blank, Value: label})
	}
	if id == "" && w.ignoreEmpty || strings.HasPrefix(id, "@") && ld.IsKeyword(id) {
		return 0
	}
	return w.intern(rdf.NewIRI(id))
}

func (w *walker) subject(node map[string]any) rdf.ID {
	if id, found := node["@id"].(string); found {
		return w.reference(id)
	}
	return w.newBlank()
}

func (w *walker) node(node map[string]any, subject, graph rdf.ID, isRoot bool) {
	var space [16]string
	keys := sortedKeys(node, space[:0])
	// An object that only holds a graph describes nothing itself.
	if isRoot && subject != 0 && slices.ContainsFunc(keys, func(key string) bool { return key != "@id" && key != "@graph" }) {
		w.roots = append(w.roots, subject)
	}
	for _, typ := range asArray(node["@type"]) {
		if name, _ := typ.(string); name != "" {
			w.add(subject, w.reference(rdfType), w.reference(name), graph)
		}
	}
	holdsNodes := false
	for _, key := range keys {
		if key[0] == '@' {
			holdsNodes = holdsNodes || key != "@id" && key != "@type"
			continue
		}
		predicate := w.reference(key)
		for _, value := range asArray(node[key]) {
			w.value(subject, predicate, value, graph)
		}
	}
	if holdsNodes {
		w.heldNodes(node, subject, graph, isRoot)
	}
}

// heldNodes walks the nodes that stand under keywords.
func (w *walker) heldNodes(node map[string]any, subject, graph rdf.ID, isRoot bool) {
	reversed, _ := node["@reverse"].(map[string]any)
	for _, key := range sortedKeys(reversed, nil) {
		w.each(reversed[key], func(other map[string]any, id rdf.ID) {
			w.add(id, w.reference(key), subject, graph)
			w.node(other, id, graph, false)
		})
	}
	w.each(node["@included"], func(other map[string]any, id rdf.ID) { w.node(other, id, graph, isRoot) })
	w.each(node["@graph"], func(other map[string]any, id rdf.ID) { w.node(other, id, subject, isRoot) })
}

func (w *walker) each(nodes any, visit func(node map[string]any, id rdf.ID)) {
	for _, item := range asArray(nodes) {
		if node, isNode := item.(map[string]any); isNode {
			visit(node, w.subject(node))
		}
	}
}

func sortedKeys(object map[string]any, keys []string) []string {
	for key := range object {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}

func (w *walker) value(subject, predicate rdf.ID, item any, graph rdf.ID) {
	object, isObject := item.(map[string]any)
	if !isObject {
		return
	}
	if _, isLiteral := object["@value"]; isLiteral {
		w.add(subject, predicate, w.intern(literal(object)), graph)
	} else if list, isList := object["@list"]; isList {
		for _, element := range asArray(list) {
			cell := w.newBlank()
			w.add(subject, predicate, cell, graph)
			w.value(cell, w.reference(rdf.RDF+"first"), element, graph)
			subject, predicate = cell, w.reference(rdf.RDF+"rest")
		}
		w.add(subject, predicate, w.reference(rdf.RDF+"nil"), graph)
	} else {
		id := w.subject(object)
		w.add(subject, predicate, id, graph)
		w.node(object, id, graph, false)
	}
}

// literal follows JSON-LD's "Object to RDF Conversion".
func literal(object map[string]any) rdf.Term {
	term := rdf.Term{Kind: rdf.Literal}
	term.Datatype, _ = object["@type"].(string)
	if term.Datatype == "@json" {
		text, _ := json.Marshal(object["@value"])
		canonical := jsontext.Value(text)
		_ = canonical.Canonicalize()
		term.Value, term.Datatype = string(canonical), rdf.RDF+"JSON"
		return term
	}
	switch value := object["@value"].(type) {
	case string:
		term.Value = value
		term.Language, _ = object["@language"].(string)
	case bool:
		term.Value, term.Datatype = strconv.FormatBool(value), cmp.Or(term.Datatype, rdf.XSD+"boolean")
	case float64:
		return numberLiteral(value, term.Datatype)
	}
	return term
}

func numberLiteral(value float64, datatype string) rdf.Term {
	term, implied := rdf.Term{Kind: rdf.Literal}, ""
	switch {
	case math.IsInf(value, 0):
		term.Value, implied = strings.ToUpper(strings.TrimPrefix(strconv.FormatFloat(value, 'f', 0, 64), "+")), xsdDouble
	case value != math.Trunc(value) || math.Abs(value) >= 1e21 || datatype == xsdDouble:
		term.Value, implied = ld.GetCanonicalDouble(value), xsdDouble
	default:
		// Adding zero turns -0 into 0.
		term.Value, implied = strconv.FormatFloat(value+0, 'f', 0, 64), rdf.XSD+"integer"
	}
	term.Datatype = cmp.Or(datatype, implied)
	return term
}
