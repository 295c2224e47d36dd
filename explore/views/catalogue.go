package views

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"kgaudit/explore/ask"
	"kgaudit/explore/search"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/store"
	"kgaudit/jsonld/vocab"
)

// Rank orders texts by BM25 against a query, and leaves out those that share no word with it. Of each pair, the
// first is a title, which counts for more.
func Rank(query string, texts [][2]string, limit int) []int {
	entities := make([]graph.Entity, len(texts))
	for i, text := range texts {
		entities[i] = graph.Entity{Name: text[0], Facts: []graph.Fact{{Text: text[1]}}}
	}
	var order []int
	for _, hit := range search.NewIndex(graph.New(entities, nil), nil).Search(query, limit) {
		order = append(order, int(hit.Entity))
	}
	return order
}

// A resource is a node of the statements.
type resource struct {
	data *store.Store
	id   rdf.ID
}

func (r resource) name() string { return show(r.data.Term(r.id)) }

func (r resource) objects(properties ...string) (objects []resource) {
	for _, property := range properties {
		for _, q := range match(r.data, r.id, property, rdf.Term{}) {
			objects = append(objects, resource{r.data, q.Object})
		}
	}
	return objects
}

func (r resource) texts(properties ...string) (texts []string) {
	for _, object := range r.objects(properties...) {
		texts = append(texts, clip(object.name()))
	}
	return Page(texts, 0, 0, 20)
}

func (r resource) text(properties ...string) string { return cmp.Or(r.texts(properties...)...) }

// withAny lists the named nodes that have one of the SHACL properties.
func (v *Views) withAny(properties ...string) (found []resource) {
	data := v.statements()
	seen := map[rdf.ID]bool{}
	for _, property := range properties {
		for _, q := range match(data, 0, shacl+property, rdf.Term{}) {
			if !seen[q.Subject] && data.Term(q.Subject).Kind == rdf.IRI {
				found, seen[q.Subject] = append(found, resource{data, q.Subject}), true
			}
		}
	}
	return found
}

// catalogueTools are offered only where a mounted file may hold shapes or queries, and does.
func (v *Views) catalogueTools() (tools []Tool) {
	if len(v.mounted) == 0 {
		return nil
	}
	if shapes := v.withAny("targetClass", "property", "targetNode", "targetSubjectsOf", "targetObjectsOf"); len(shapes) > 0 {
		tools = append(tools,
			NewTool("search_shapes", "Find mounted SHACL shapes by words.", searchAmong(shapes, summariseShape)),
			NewTool("describe_shape", "A shape's targets and constraints.", describeAmong(shapes, describeShape)))
	}
	if queries := v.withAny("select", "construct", "ask"); len(queries) > 0 {
		tools = append(tools,
			NewTool("search_queries", "Find mounted example queries by words.", searchAmong(queries, summariseQuery)),
			NewTool("describe_query", "An example query's text, to adapt and pass to query.", describeAmong(queries, describeQuery)))
	}
	return tools
}

// entry is a shape or a stored query in brief.
type entry struct {
	IRI      string   `json:"iri"`
	Title    string   `json:"title"`
	Targets  []string `json:"targets,omitempty"`
	Keywords []string `json:"keywords,omitempty"`
}

func (e entry) says(facts ...string) ask.Evidence {
	for _, target := range e.Targets {
		facts = append(facts, stated("target", local(target)))
	}
	for _, keyword := range e.Keywords {
		facts = append(facts, stated("keyword", keyword))
	}
	return ask.Evidence{IRI: e.IRI, Name: local(e.IRI), Facts: append(facts, stated("title", e.Title))}
}

type entries struct {
	Matches []entry `json:"matches"`
	Total   int     `json:"total"`
}

func (e entries) evidence() []ask.Evidence {
	evidence := []ask.Evidence{{Name: "Search result", Facts: []string{counted("matches", e.Total)}}}
	for _, found := range e.Matches {
		evidence = append(evidence, found.says())
	}
	return evidence
}

// searchAmong ranks by the title, then by the further words that summarise gives.
func searchAmong(all []resource, summarise func(resource) (entry, []string)) func(context.Context, searchArguments) (entries, error) {
	return func(_ context.Context, in searchArguments) (entries, error) {
		summaries, texts := make([]entry, len(all)), make([][2]string, len(all))
		for i, r := range all {
			var words []string
			summaries[i], words = summarise(r)
			texts[i] = [2]string{summaries[i].Title, strings.Join(words, ", ")}
		}
		order := Rank(in.Text, texts, len(all))
		// A shape for the very class that was asked for goes first, however long it is.
		asked := func(target string) bool { return search.Key(inWords(target)) == search.Key(inWords(in.Text)) }
		if at := slices.IndexFunc(order, func(i int) bool { return slices.ContainsFunc(summaries[i].Targets, asked) }); at > 0 {
			order = slices.Concat(order[at:at+1], order[:at], order[at+1:])
		}
		return entries{pageOf(order, 0, in.Limit, 10, func(i int) entry { return summaries[i] }), len(order)}, nil
	}
}

type entryArguments struct {
	IRI   string `json:"iri"`
	Limit int    `json:"limit,omitempty"`
}

func describeAmong[Out any](all []resource, describe func(resource, int) Out) func(context.Context, entryArguments) (Out, error) {
	return func(_ context.Context, in entryArguments) (out Out, err error) {
		at := slices.IndexFunc(all, func(r resource) bool { return r.data.Term(r.id) == ParseNode(in.IRI) })
		if at < 0 {
			return out, fmt.Errorf("nothing mounted has the IRI %q: give one that a search returned", clip(in.IRI))
		}
		return describe(all[at], in.Limit), nil
	}
}

func inWords(iri string) string { return vocab.Words(local(iri)) }

func summariseShape(r resource) (entry, []string) {
	targets := r.texts(shacl+"targetClass", shacl+"targetNode", shacl+"targetSubjectsOf", shacl+"targetObjectsOf")
	words := []string{r.text(rdf.RDFS+"comment", shacl+"description")}
	for _, target := range targets {
		words = append(words, inWords(target))
	}
	for _, property := range r.objects(shacl + "property") {
		words = append(words, inWords(property.text(shacl+"path")))
	}
	return entry{IRI: r.name(), Title: cmp.Or(r.text(rdf.RDFS+"label", shacl+"name"), inWords(r.name())), Targets: targets}, words
}

type shape struct {
	entry
	// Properties holds each path's constraints, by their SHACL names.
	Properties []map[string]string `json:"properties"`
	Total      int                 `json:"total_properties"`
}

var constraints = []string{"minCount", "maxCount", "datatype", "class", "nodeKind", "node", "pattern", "hasValue"}

func (s shape) evidence() []ask.Evidence {
	facts := []string{counted("properties", s.Total)}
	for _, property := range s.Properties {
		var text strings.Builder
		text.WriteString(local(property["path"]))
		for _, name := range constraints {
			if value, ok := property[name]; ok {
				text.WriteString(", " + vocab.Words(name) + " " + local(value))
			}
		}
		facts = append(facts, stated("property", text.String()))
	}
	return []ask.Evidence{s.says(facts...)}
}

// describeShape joins the property shapes of one path, as some files give one for each constraint, and puts
// required properties first.
func describeShape(r resource, limit int) shape {
	var properties []map[string]string
	byPath := map[string]map[string]string{}
	for _, property := range r.objects(shacl + "property") {
		path := property.text(shacl + "path")
		if byPath[path] == nil {
			byPath[path] = map[string]string{"path": path}
			properties = append(properties, byPath[path])
		}
		for _, name := range constraints {
			if value, known := property.text(shacl+name), byPath[path][name]; known != "" && value != "" && value != known {
				byPath[path][name] = clip(known + " and " + value)
			} else if value != "" {
				byPath[path][name] = value
			}
		}
	}
	slices.SortFunc(properties, func(a, b map[string]string) int {
		return cmp.Or(strings.Compare(b["minCount"], a["minCount"]), strings.Compare(a["path"], b["path"]))
	})
	summary, _ := summariseShape(r)
	return shape{summary, Page(properties, 0, limit, 10), len(properties)}
}

func summariseQuery(r resource) (entry, []string) {
	keywords := r.texts(rdf.Schema + "keywords")
	title := cmp.Or(r.text(rdf.RDFS+"comment", rdf.RDFS+"label"), local(r.name()))
	return entry{r.name(), title, r.texts(rdf.Schema + "target"), keywords}, append([]string{local(r.name())}, keywords...)
}

type storedQuery struct {
	entry
	SPARQL string `json:"sparql"`
}

func (q storedQuery) evidence() []ask.Evidence { return []ask.Evidence{q.says()} }

func describeQuery(r resource, _ int) storedQuery {
	summary, _ := summariseQuery(r)
	return storedQuery{summary, r.data.Term(r.objects(shacl+"select", shacl+"construct", shacl+"ask")[0].id).Value}
}
