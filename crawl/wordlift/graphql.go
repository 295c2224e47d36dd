package wordlift

import (
	"context"
	"errors"
	"fmt"

	"github.com/Khan/genqlient/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

// errQuery is wrapped when GraphQL answers with errors, beside data or not.
var errQuery = errors.New("GraphQL reported an error, so its data may be incomplete and was not used")

// variables holds all that a query takes from a graph or a user, so that no
// such text is ever part of the query itself.
type variables struct {
	Page *int   `json:"page,omitempty"`
	Rows int    `json:"rows,omitempty"`
	Type string `json:"type,omitempty"`
	IRI  string `json:"iri,omitempty"`
	Text string `json:"text,omitempty"`
}

// queryFields runs a query named Read, and decodes each of its root fields.
func queryFields[T any, V variables | map[string]string](ctx context.Context, a *api, text string, values V) (map[string]T, error) {
	var data map[string]T
	request := &graphql.Request{Query: text, Variables: values, OpName: "Read"}
	err := graphql.NewClient(a.base+"/graphql", a).MakeRequest(ctx, request, &graphql.Response{Data: &data})
	if reported, ok := errors.AsType[gqlerror.List](err); ok && reported[0] != nil {
		return nil, fmt.Errorf("%w: %s", errQuery, a.quote(reported[0].Message))
	}
	if failed, ok := errors.AsType[requestError](err); ok {
		return nil, failed
	}
	if err != nil || len(data) == 0 {
		return nil, fmt.Errorf("%s/graphql did not answer with GraphQL data: check that this is the base of WordLift's API", a.base)
	}
	return data, nil
}

// query runs a query whose one root field has the alias "found".
func query[T any](ctx context.Context, a *api, text string, values variables) (T, error) {
	data, err := queryFields[T](ctx, a, text, values)
	return data["found"], err
}
