// Package sparql answers read-only SPARQL 1.1 queries over a store.
package sparql

import (
	"context"
	"errors"
	"fmt"
	"time"

	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/store"
	"kgaudit/jsonld/turtle/syntax"
)

// The limits of a query.
const (
	// defaultTimeout applies where the context has no deadline of its own.
	defaultTimeout = 30 * time.Second
	// maxMemory is how many bytes of rows, groups and new values a query may hold.
	maxMemory = 256 << 20

	maxQueryBytes  = 1 << 20
	maxStringBytes = 16 << 20
	maxPatterns    = 1000
	maxVariables   = 500
)

// ErrLimit is wrapped by the error of a query that ran out of time or memory.
var ErrLimit = errors.New("the query was stopped")

// Form is the kind of a query.
type Form string

// The forms of query.
const (
	Select    Form = "SELECT"
	Ask       Form = "ASK"
	Construct Form = "CONSTRUCT"
	Describe  Form = "DESCRIBE"
)

// Query is a parsed query. It may be run many times, and by many goroutines.
type Query struct {
	form      Form
	selection *selection
	template  []triple
	// described holds DESCRIBE's IRIs. Its variables are the selection's columns.
	described []rdf.Term
	// names gives each variable's name. Those that the parser made up have none.
	names []string
	base  string
}

// Result is a query's answer. The triples of CONSTRUCT and DESCRIBE come as
// rows of the variables subject, predicate and object.
type Result struct {
	Form      Form
	Variables []string
	// Rows hold the zero Term where a variable is unbound.
	Rows [][]rdf.Term
	// Boolean is the answer to ASK.
	Boolean bool
}

// Parse reads a query. A fault in it, or a feature that is refused, gives a
// *syntax.Error with its line and column.
func Parse(text string) (*Query, error) {
	if len(text) > maxQueryBytes {
		return nil, fmt.Errorf("the query is longer than the limit of %d MiB", maxQueryBytes>>20)
	}
	query := &Query{names: []string{""}}
	err := syntax.Read(text, "", func(r *syntax.Reader) {
		p := parser{Reader: r, query: query, variables: map[string]variable{}}
		p.parse()
	})
	if err != nil {
		return nil, err
	}
	return query, nil
}

// Run answers the query. Equal data gives equal rows in equal order.
func (q *Query) Run(ctx context.Context, data *store.Store) (*Result, error) {
	r := newRun(ctx, q, data)
	result := &Result{Form: q.form, Variables: []string{"subject", "predicate", "object"}}
	rows := r.selectRows(q.selection, 0)
	switch q.form {
	case Ask:
		result.Variables, result.Boolean = nil, rows.count > 0
		rows = table{}
	case Select:
		result.Variables = make([]string, len(q.selection.columns))
		for i, column := range q.selection.columns {
			result.Variables[i] = q.names[column]
		}
	case Construct:
		rows = r.construct(rows)
	case Describe:
		rows = r.describe(rows)
	}
	const termBytes, sliceBytes = 56, 24
	if !r.hold(len(rows.ids)*termBytes + rows.count*sliceBytes) {
		return nil, r.err
	}
	cells := make([]rdf.Term, len(rows.ids))
	for i, id := range rows.ids {
		cells[i] = r.terms.Term(id)
	}
	result.Rows = make([][]rdf.Term, rows.count)
	for i := range result.Rows {
		result.Rows[i], cells = cells[:rows.width:rows.width], cells[rows.width:]
	}
	return result, nil
}
