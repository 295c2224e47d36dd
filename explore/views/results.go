package views

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"kgaudit/explore/ask"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/sparql"
	"kgaudit/jsonld/store"
	"kgaudit/jsonld/vocab"
	"kgaudit/jsonld/xsd"
)

const (
	queryTime = 10 * time.Second
	// The oldest results are let go beyond these, though never the newest.
	maxResults = 64
	maxCells   = 2_000_000
)

// result is all the rows of a query.
type result struct {
	handle  string
	columns []string
	rows    [][]rdf.Term
	query   string
	// data is what was queried, unless that is set aside. Rows from anywhere but the graph are no evidence.
	data *store.Store
}

type results struct {
	mutex  sync.Mutex
	kept   []*result
	issued int
}

func (r *results) keep(fresh *result) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.issued++
	fresh.handle = "r" + strconv.Itoa(r.issued)
	r.kept = append(r.kept, fresh)
	cells := 0
	for i, older := range slices.Backward(r.kept) {
		if cells += len(older.rows) * len(older.columns); older != fresh && (cells > maxCells || len(r.kept)-i > maxResults) {
			r.kept = slices.Delete(r.kept, 0, i+1)
			return
		}
	}
}

func (r *results) find(handle string) (*result, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, kept := range r.kept {
		if kept.handle == handle {
			return kept, nil
		}
	}
	return nil, fmt.Errorf("there is no result %q: run the query again, and give the handle that it returns", clip(handle))
}

func (r *results) findColumn(handle, name string) (*result, int, error) {
	found, err := r.find(handle)
	if err != nil {
		return nil, 0, err
	}
	column := slices.Index(found.columns, strings.TrimPrefix(name, "?"))
	if column < 0 {
		return nil, 0, fmt.Errorf("%s has no column %q: it has %s", handle, clip(name), clip(strings.Join(found.columns, ", ")))
	}
	return found, column, nil
}

// Table is some rows of a result. Total counts them all.
type Table struct {
	Handle  string              `json:"handle"`
	Columns []string            `json:"columns"`
	Total   int                 `json:"total"`
	Rows    []map[string]string `json:"rows"`

	shown []ask.Evidence
}

func (t Table) evidence() []ask.Evidence { return t.shown }

// table spells out the first rows of some.
func (v *Views) table(r *result, some [][]rdf.Term, limit int) Table {
	t := Table{Handle: r.handle, Columns: r.columns, Total: len(r.rows)}
	t.Rows = pageOf(some, 0, limit, 10, func(row []rdf.Term) map[string]string {
		cells := map[string]string{}
		for i, cell := range row {
			cells[r.columns[i]] = showCell(cell)
		}
		return cells
	})
	t.shown = v.rowEvidence(r, r.columns, some[:len(t.Rows)], counted("rows", t.Total))
	return t
}

func showCell(cell rdf.Term) string {
	if cell.Kind == rdf.Literal {
		return clip(show(cell))
	}
	return show(cell)
}

var termPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w:(\pL+)|[/#](\pL+)>`) })

// basisOf names the types and properties in a query. They say what its numbers are of, which a column's name need not.
func basisOf(query string) string {
	var names []string
	for _, found := range termPattern().FindAllStringSubmatch(query, 10) {
		if name := vocab.Words(found[1] + found[2]); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return " (from " + strings.Join(names, ", ") + ")"
}

// rowEvidence takes each row to be about its first entity or, failing that, its first text.
func (v *Views) rowEvidence(r *result, columns []string, rows [][]rdf.Term, total string) []ask.Evidence {
	if r.data == nil {
		return nil
	}
	const unnamed = "Query result"
	basis := basisOf(r.query)
	evidence := []ask.Evidence{{Name: unnamed, Facts: []string{total + basis}}}
	for _, row := range rows {
		var about ask.Evidence
		var facts []string
		for i, cell := range row {
			text := showCell(cell)
			isValue := cell.Datatype != "" && (xsd.Typed(cell.Value, cell.Datatype).IsNumber() || cell.Datatype == rdf.XSD+"boolean")
			// Text that the query itself supplied proves nothing.
			if cell.Kind == 0 || !isValue && r.data.Lookup(cell) == 0 && strings.Contains(r.query, cell.Value) {
				continue
			}
			if places, err := v.resolve(text); err == nil && !isValue {
				text = places[0].mention().Name
				if about.IRI == "" {
					about = places[0].mention().says()
				}
			} else if cell.Kind == rdf.IRI && text != cell.Value {
				text = local(text)
			}
			if isValue {
				text += basis
			} else {
				about.Name = cmp.Or(about.Name, text)
			}
			facts = append(facts, stated(strings.ToLower(columns[i]), text))
		}
		about.Name, about.Facts = cmp.Or(about.Name, unnamed), facts
		evidence = append(evidence, about)
	}
	return evidence
}

// QueryArguments are a query, and how many of its rows to show.
type QueryArguments struct {
	SPARQL string `json:"sparql"`
	Limit  int    `json:"limit,omitempty"`
}

type graphQueryArguments struct {
	SPARQL   string `json:"sparql" jsonschema:"SELECT, ASK, CONSTRUCT or DESCRIBE. Each page is a named graph; schema:, rdf:, rdfs:, xsd:, owl: and sh: are predeclared"`
	Limit    int    `json:"limit,omitempty" jsonschema:"how many rows to show: 10 unless given, at most 100"`
	Entities bool   `json:"entities,omitempty" jsonschema:"query the merged entities, as the SPARQL that ask returns does, and not the statements as published"`
}

func (v *Views) query(ctx context.Context, in graphQueryArguments) (Table, error) {
	data := v.statements
	if in.Entities {
		data = v.merged
	}
	return v.run(ctx, QueryArguments{in.SPARQL, in.Limit}, data(), false)
}

// QueryAside queries statements that are not the graph's. The result has a handle like any other, but is no evidence.
func (v *Views) QueryAside(ctx context.Context, in QueryArguments, data *store.Store) (Table, error) {
	return v.run(ctx, in, data, true)
}

func (v *Views) run(ctx context.Context, in QueryArguments, data *store.Store, aside bool) (Table, error) {
	query, err := sparql.Parse(in.SPARQL)
	if err != nil {
		return Table{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, queryTime)
	defer cancel()
	solved, err := query.Run(ctx, data)
	if err != nil {
		return Table{}, err
	}
	r := &result{columns: solved.Variables, rows: solved.Rows, query: in.SPARQL}
	if !aside {
		r.data = data
	}
	if solved.Form == sparql.Ask {
		r.columns = []string{"answer"}
		r.rows = [][]rdf.Term{{{Kind: rdf.Literal, Value: strconv.FormatBool(solved.Boolean), Datatype: rdf.XSD + "boolean"}}}
	}
	v.results.keep(r)
	return v.table(r, r.rows, in.Limit), nil
}

type headArguments struct {
	Handle string `json:"handle"`
	Limit  int    `json:"limit,omitempty" jsonschema:"10 unless given, at most 100"`
	Offset int    `json:"offset,omitempty"`
}

func (v *Views) head(_ context.Context, in headArguments) (Table, error) {
	r, err := v.results.find(in.Handle)
	if err != nil {
		return Table{}, err
	}
	return v.table(r, r.rows[min(max(in.Offset, 0), len(r.rows)):], in.Limit), nil
}

type sampleArguments struct {
	Handle string `json:"handle"`
	Limit  int    `json:"limit,omitempty" jsonschema:"10 unless given, at most 100"`
	Seed   uint64 `json:"seed,omitempty"`
}

func (v *Views) sample(_ context.Context, in sampleArguments) (Table, error) {
	r, err := v.results.find(in.Handle)
	if err != nil {
		return Table{}, err
	}
	order := rand.New(rand.NewPCG(in.Seed, 0)).Perm(len(r.rows))
	var picked [][]rdf.Term
	for _, i := range order[:min(len(order), maxItems)] {
		picked = append(picked, r.rows[i])
	}
	return v.table(r, picked, in.Limit), nil
}

type whereArguments struct {
	Handle  string  `json:"handle"`
	Column  string  `json:"column"`
	Value   *string `json:"value,omitempty" jsonschema:"the text that the column must equal; empty for unbound"`
	Pattern string  `json:"pattern,omitempty" jsonschema:"a regular expression that it must match"`
}

func (v *Views) where(_ context.Context, in whereArguments) (Table, error) {
	r, column, err := v.results.findColumn(in.Handle, in.Column)
	if err != nil {
		return Table{}, err
	}
	if in.Value == nil && in.Pattern == "" {
		return Table{}, errors.New("give a value or a pattern")
	}
	if len(in.Pattern) > maxTextBytes {
		return Table{}, fmt.Errorf("the pattern is over the limit of %d bytes", maxTextBytes)
	}
	pattern, err := regexp.Compile(in.Pattern)
	if err != nil {
		return Table{}, err
	}
	narrowed := &result{columns: r.columns, query: r.query, data: r.data}
	for _, row := range r.rows {
		text := show(row[column])
		if (in.Value == nil || *in.Value == text || *in.Value == row[column].Value) && pattern.MatchString(text) {
			narrowed.rows = append(narrowed.rows, row)
		}
	}
	v.results.keep(narrowed)
	return v.table(narrowed, narrowed.rows, 0), nil
}

type columnArguments struct {
	Handle string `json:"handle"`
	Column string `json:"column"`
	Limit  int    `json:"limit,omitempty" jsonschema:"at most 100"`
}

// tally counts a column's values as they are shown, and gives a term for each.
func (r *result) tally(column int) (map[string]int, map[string]rdf.Term) {
	tally, terms := map[string]int{}, map[string]rdf.Term{}
	for _, row := range r.rows {
		text := show(row[column])
		tally[text]++
		terms[text] = row[column]
	}
	return tally, terms
}

type groups struct {
	Groups []count `json:"groups"`
	Total  int     `json:"total"`

	shown []ask.Evidence
}

func (g groups) evidence() []ask.Evidence { return g.shown }

// group counts unbound cells under the empty text.
func (v *Views) group(_ context.Context, in columnArguments) (groups, error) {
	r, column, err := v.results.findColumn(in.Handle, in.Column)
	if err != nil {
		return groups{}, err
	}
	tally, terms := r.tally(column)
	var rows [][]rdf.Term
	page := pageOf(mostFirst(tally), 0, in.Limit, 20, func(c count) count {
		rows = append(rows, []rdf.Term{terms[c.Value], {Kind: rdf.Literal, Value: strconv.Itoa(c.Count), Datatype: rdf.XSD + "integer"}})
		return count{showCell(terms[c.Value]), c.Count}
	})
	return groups{page, len(tally), v.rowEvidence(r, []string{r.columns[column], "count"}, rows[:len(page)], counted("groups", len(tally)))}, nil
}

type values struct {
	Values []string `json:"values"`
	Total  int      `json:"total"`

	shown []ask.Evidence
}

func (d values) evidence() []ask.Evidence { return d.shown }

// distinct leaves unbound cells out.
func (v *Views) distinct(_ context.Context, in columnArguments) (values, error) {
	r, column, err := v.results.findColumn(in.Handle, in.Column)
	if err != nil {
		return values{}, err
	}
	tally, terms := r.tally(column)
	delete(tally, "")
	var rows [][]rdf.Term
	page := pageOf(mostFirst(tally), 0, in.Limit, 50, func(c count) string {
		rows = append(rows, []rdf.Term{terms[c.Value]})
		return showCell(terms[c.Value])
	})
	return values{page, len(tally), v.rowEvidence(r, r.columns[column:], rows[:len(page)], counted("distinct values", len(tally)))}, nil
}
