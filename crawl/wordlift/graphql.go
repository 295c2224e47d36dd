package wordlift

import (
	"context"
	"encoding/json"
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

// query runs a query named Read, whose one root field has the alias "found",
// and decodes that field.
func query[T any](ctx context.Context, a *api, text string, values variables) (T, error) {
	var found T
	var data struct {
		Found json.RawMessage `json:"found"`
	}
	request := &graphql.Request{Query: text, Variables: values, OpName: "Read"}
	err := graphql.NewClient(a.base+"/graphql", a).MakeRequest(ctx, request, &graphql.Response{Data: &data})
	if reported, ok := errors.AsType[gqlerror.List](err); ok && reported[0] != nil {
		return found, fmt.Errorf("%w: %s", errQuery, a.quote(reported[0].Message))
	}
	if failed, ok := errors.AsType[requestError](err); ok {
		return found, failed
	}
	if err != nil || json.Unmarshal(data.Found, &found) != nil {
		return found, fmt.Errorf("%s/graphql did not answer with GraphQL data: check that this is the base of WordLift's API", a.base)
	}
	return found, nil
}
