package wordlifttest

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/piprate/json-gold/ld"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/validator"
)

var prefixes = map[string]string{"schema": schemaOrg, "rdf": ld.RDFSyntaxNS, "rdfs": ld.RDFSchemaNS}

type request struct {
	Query         string
	OperationName string
	Variables     map[string]any
}

type response struct {
	Data   map[string]any `json:"data,omitempty"`
	Errors gqlerror.List  `json:"errors,omitempty"`
}

// arguments holds the arguments of any root field.
type arguments struct {
	IRI        string
	Page, Rows *int
	Query      struct {
		Search         struct{ String string }
		TypeConstraint struct {
			Eq     *string
			Exists *struct{ Exists bool }
		}
	}
}

// execution is the running of one query.
type execution struct {
	*Server
	variables map[string]any
	scores    map[string]float64
	errors    gqlerror.List
}

func (s *Server) execute(q request) response {
	refuse := func(err error) response { return response{Errors: gqlerror.List{gqlerror.WrapIfUnwrapped(err)}} }
	if strings.Contains(q.Query, "StandIn") {
		return refuse(gqlerror.Errorf("the live service has other type names"))
	}
	document, invalid := gqlparser.LoadQueryWithRules(s.schema, q.Query, nil)
	if invalid != nil {
		return response{Errors: invalid}
	}
	operation := document.Operations.ForName(q.OperationName)
	if operation == nil {
		return refuse(gqlerror.Errorf("no operation is named %q", q.OperationName))
	}
	variables, err := validator.VariableValues(s.schema, operation, q.Variables)
	if err != nil {
		return refuse(err)
	}
	e := &execution{Server: s, variables: variables, scores: map[string]float64{}}
	data := e.each(operation.SelectionSet, nil, e.root)
	return response{data, e.errors}
}

// each resolves the fields of a selection. One that fails is null beside the rest.
func (e *execution) each(set ast.SelectionSet, path ast.Path, resolve func(*ast.Field, ast.Path) (any, error)) map[string]any {
	result := make(map[string]any, len(set))
	for _, selection := range set {
		field, ok := selection.(*ast.Field)
		if !ok {
			e.errors = append(e.errors, gqlerror.ErrorPathf(path, "fragments are not supported"))
			continue
		}
		here := append(slices.Clip(path), ast.PathName(field.Alias))
		value, err := resolve(field, here)
		if err != nil {
			e.errors = append(e.errors, gqlerror.WrapPath(here, err))
		}
		result[field.Alias] = value
	}
	return result
}

func (e *execution) root(field *ast.Field, path ast.Path) (any, error) {
	var args arguments
	text, err := json.Marshal(field.ArgumentMap(e.variables))
	if err = cmp.Or(err, json.Unmarshal(text, &args)); err != nil {
		return nil, err
	}
	switch field.Name {
	case "resource":
		return e.node(args.IRI, field, path), nil
	case "entities":
		return e.nodes(e.page(e.matching(args), args), field, path), nil
	case "entitySearch":
		return e.nodes(e.page(e.search(args), args), field, path), nil
	}
	return nil, gqlerror.Errorf("the stand-in does not serve %s", field.Name)
}

func (e *execution) matching(args arguments) []string {
	test := args.Query.TypeConstraint
	hasType := func(o object) bool {
		return o.value == *test.Eq ||
			e.config.Subtypes && e.config.IsA != nil && e.config.IsA(strings.TrimPrefix(o.value, schemaOrg), strings.TrimPrefix(*test.Eq, schemaOrg))
	}
	var found []string
	for _, subject := range e.store.subjects {
		types := e.store.types(subject)
		switch {
		case !e.config.ListNested && (len(types) == 0 || e.store.nested[subject]):
		case test.Eq != nil && !slices.ContainsFunc(types, hasType):
		case test.Exists != nil && test.Exists.Exists != (len(types) > 0):
		default:
			found = append(found, subject)
		}
	}
	return found
}

// search ranks by shared words, in place of WordLift's embeddings.
func (e *execution) search(args arguments) []string {
	if e.config.NoEmbeddings {
		return nil
	}
	words := strings.Fields(strings.ToLower(args.Query.Search.String))
	found := slices.DeleteFunc(e.matching(args), func(subject string) bool { return strings.HasPrefix(subject, "_:") })
	for _, subject := range found {
		e.scores[subject] = e.store.overlap(subject, words)
	}
	slices.SortStableFunc(found, func(a, b string) int { return cmp.Compare(e.scores[b], e.scores[a]) })
	return found
}

// page starts where the asked size puts it, so under CapRows a client that
// keeps asking for more than the cap loses rows.
func (e *execution) page(subjects []string, args arguments) []string {
	rows, start := len(subjects), 0
	if args.Rows != nil {
		rows = max(*args.Rows, 0)
	} else if args.Page != nil {
		rows = 10
	}
	if args.Page != nil {
		start = min(max(*args.Page, 0)*rows, len(subjects))
	}
	if e.config.CapRows {
		rows = min(rows, RowCap)
	}
	return subjects[start:min(start+rows, len(subjects))]
}

func (e *execution) nodes(subjects []string, field *ast.Field, path ast.Path) []map[string]any {
	result := make([]map[string]any, len(subjects))
	for i, subject := range subjects {
		result[i] = e.node(subject, field, append(slices.Clip(path), ast.PathIndex(i)))
	}
	return result
}

func (e *execution) node(subject string, field *ast.Field, path ast.Path) map[string]any {
	if e.store.statements[subject] == nil && !e.config.BareNodes {
		return nil
	}
	return e.each(field.SelectionSet, path, func(field *ast.Field, path ast.Path) (any, error) {
		return e.accessor(subject, field, path)
	})
}

func (e *execution) hides(subject string) bool {
	return strings.HasPrefix(subject, "_:") && !e.config.BlankLabels
}

func (e *execution) accessor(subject string, field *ast.Field, path ast.Path) (any, error) {
	if field.Name == "iri" {
		if e.hides(subject) {
			return nil, nil
		}
		return subject, nil
	}
	name, _ := field.ArgumentMap(e.variables)["name"].(string)
	if field.Name == "float" && name == "_:score" {
		return e.scores[subject], nil
	}
	prefix, local, _ := strings.Cut(name, ":")
	namespace, defined := prefixes[prefix]
	if !defined && e.config.StrictPrefixes {
		return nil, gqlerror.Errorf("the prefix %q is not defined", prefix)
	}
	objects := e.store.statements[subject][namespace+local]
	if name == e.config.FailingProperty && len(objects) > 0 {
		return nil, gqlerror.Errorf("reading %s timed out", name)
	}
	values := []string{}
	wantsText := strings.HasPrefix(field.Name, "string")
	for _, o := range objects {
		if field.Name == "resources" {
			if !o.literal {
				values = append(values, o.value)
			}
		} else if (o.literal == wantsText || e.config.Coerce) && (o.literal || !e.hides(o.value)) {
			values = append(values, o.value)
		}
	}
	switch field.Name {
	case "strings", "refs":
		return values, nil
	case "resources":
		return e.nodes(values, field, path), nil
	case "string":
		if len(values) == 0 {
			return nil, nil
		}
		return values[0], nil
	}
	return nil, gqlerror.Errorf("the stand-in does not serve %s", field.Name)
}
