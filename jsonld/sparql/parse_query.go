package sparql

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/turtle/syntax"
)

// Predeclared holds each prefix that a query may use undeclared, and its namespace.
var Predeclared = [][2]string{
	{"schema", rdf.Schema}, {"rdf", rdf.RDF}, {"rdfs", rdf.RDFS}, {"xsd", rdf.XSD},
	{"owl", "http://www.w3.org/2002/07/owl#"}, {"sh", "http://www.w3.org/ns/shacl#"},
	{"skos", "http://www.w3.org/2004/02/skos/core#"}, {"dcterms", "http://purl.org/dc/terms/"},
	{"foaf", "http://xmlns.com/foaf/0.1/"}, {"prov", "http://www.w3.org/ns/prov#"},
}

var updates = []string{"INSERT", "DELETE", "LOAD", "CLEAR", "CREATE", "DROP", "COPY", "MOVE", "ADD", "WITH"}

type parser struct {
	*syntax.Reader
	query *Query
	// variables are keyed by "?name", or by "_:label" for blank nodes.
	variables map[string]variable
	// aggregating collects aggregates, and is nil where they are not allowed.
	aggregating *selection
	patterns    int
}

func (p *parser) parse() {
	for _, known := range Predeclared {
		p.Prefixes[known[0]] = known[1]
	}
	for declared := true; declared; {
		declared = p.Token.Kind == syntax.Word && p.Declare(p.Token.Text)
	}
	q := p.query
	q.base = p.Base
	switch {
	case p.Is("SELECT"):
		q.form, q.selection = Select, p.selectQuery()
	case p.Accept("ASK"):
		q.form, q.selection = Ask, p.rest(&selection{where: p.where()})
		if q.selection.limit != 0 {
			q.selection.limit = 1
		}
	case p.Accept("CONSTRUCT"):
		q.form, q.selection = Construct, p.constructQuery()
	case p.Accept("DESCRIBE"):
		q.form, q.selection = Describe, p.describeQuery()
	case slices.ContainsFunc(updates, p.Is):
		p.Fail("%s is not supported: queries are read-only", strings.ToUpper(p.Token.Text))
	default:
		p.Unexpected("SELECT, ASK, CONSTRUCT or DESCRIBE")
	}
	if p.Token.Kind != syntax.End {
		p.Unexpected("the end of the query")
	}
}

// newVariable makes a variable, which only the parser can refer to if it has no name.
func (p *parser) newVariable(name string) variable {
	if len(p.query.names) > maxVariables {
		p.Fail("the query needs more than the limit of %d variables", maxVariables)
	}
	p.query.names = append(p.query.names, name)
	return variable(len(p.query.names) - 1)
}

func (p *parser) variable() variable {
	if p.Token.Kind != syntax.Variable {
		p.Unexpected("a variable")
	}
	key := "?" + p.Token.Text
	if p.variables[key] == 0 {
		p.variables[key] = p.newVariable(p.Token.Text)
	}
	p.Next()
	return p.variables[key]
}

// named lists the variables of a set that the query's author named.
func (q *Query) named(set variables) []variable {
	return slices.DeleteFunc(set.list(), func(v variable) bool { return q.names[v] == "" })
}

func (p *parser) where() *pattern {
	if p.Is("FROM") {
		p.Fail("FROM is not supported: the default graph is the whole site, and GRAPH picks a page")
	}
	p.Accept("WHERE")
	return p.group()
}

func (p *parser) selectQuery() *selection {
	type column struct {
		binding
		offset int
	}
	start := p.Next().Offset
	s := &selection{distinct: p.Accept("DISTINCT") || p.Accept("REDUCED")}
	var columns []column
	for all := p.Accept("*"); !all && (len(columns) == 0 || p.Is("(") || p.Token.Kind == syntax.Variable); {
		c := column{offset: p.Token.Offset}
		switch {
		case p.Is("("):
			p.aggregating = s
			c.binding = p.binding()
			p.aggregating = nil
		case p.Token.Kind == syntax.Variable:
			c.target = p.variable()
		default:
			p.Unexpected("*, a variable or (an expression AS ?name)")
		}
		columns = append(columns, c)
	}
	s.where = p.where()
	p.rest(s)

	inScope := s.where.possible
	if s.grouped() {
		if inScope = (variables{}); columns == nil {
			p.FailAt(start, "SELECT * cannot be used with grouping; name the variables")
		}
		for _, key := range s.groupBy {
			inScope.add(key.target)
		}
		for _, aggregate := range s.aggregates {
			inScope.add(aggregate.target)
		}
	}
	if s.values != nil {
		inScope = inScope.plus(s.values.possible)
	}
	if columns == nil {
		s.columns = p.query.named(inScope)
	}
	for _, c := range columns {
		used := setOf(c.target)
		if slices.Contains(s.columns, c.target) || c.expression != nil && inScope.has(c.target) {
			p.FailAt(c.offset, "?%s is already in use; choose another name", p.query.names[c.target])
		}
		if c.expression != nil {
			used = c.expression.reads()
			s.computed = append(s.computed, c.binding)
		}
		if loose := used.minus(inScope).list(); s.grouped() && loose != nil {
			p.FailAt(c.offset, "?%s must be in GROUP BY or inside an aggregate such as SAMPLE", p.query.names[loose[0]])
		}
		if c.expression != nil {
			inScope.add(c.target)
		}
		s.columns = append(s.columns, c.target)
	}
	return s
}

// binding reads (expression AS ?variable).
func (p *parser) binding() binding {
	p.Expect("(")
	b := binding{expression: p.expression()}
	p.Expect("AS")
	b.target = p.variable()
	p.Expect(")")
	return b
}

func (p *parser) constructQuery() *selection {
	short := !p.Is("{")
	if short && !p.Accept("WHERE") {
		p.Unexpected("a template in braces, or WHERE")
	}
	p.Expect("{")
	template := &pattern{kind: triplesPattern}
	for more := true; more && !p.Is("}"); more = p.Accept(".") {
		p.triples(template, false)
	}
	p.Expect("}")
	p.query.template = template.triples
	s := &selection{columns: p.query.named(template.possible)}
	if short {
		s.where = newGroup([]*pattern{template}, nil)
	} else {
		// A template's blank nodes have nothing to do with those of the pattern.
		for key := range p.variables {
			if key[0] == '_' {
				delete(p.variables, key)
			}
		}
		s.where = p.where()
	}
	return p.rest(s)
}

func (p *parser) describeQuery() *selection {
	s := &selection{where: newGroup(nil, nil)}
	all := p.Accept("*")
	for more := !all; more; more = p.AtIRI() || p.Token.Kind == syntax.Variable {
		if resource := p.variableOrIRI(); resource.variable != 0 {
			s.columns = append(s.columns, resource.variable)
		} else {
			p.query.described = append(p.query.described, resource.term)
		}
	}
	if p.Is("WHERE") || p.Is("{") || p.Is("FROM") {
		s.where = p.where()
	}
	if all {
		s.columns = p.query.named(s.where.possible)
	}
	return p.rest(s)
}

// rest reads all that may follow a WHERE clause.
func (p *parser) rest(s *selection) *selection {
	if p.Accept("GROUP") {
		p.Expect("BY")
		for more := true; more; more = p.atCondition() {
			s.groupBy = append(s.groupBy, p.groupKey())
		}
	}
	p.aggregating = s
	if p.Accept("HAVING") {
		for more := true; more; more = p.atCondition() {
			s.having = append(s.having, p.constraint())
		}
	}
	if p.Accept("ORDER") {
		p.Expect("BY")
		for more := true; more; more = p.atCondition() {
			key := sortKey{descending: p.Is("DESC")}
			if p.Accept("DESC") || p.Accept("ASC") || p.Token.Kind != syntax.Variable {
				key.binding = p.key(p.constraint())
			} else {
				key.binding = p.key(p.primary())
			}
			s.orderBy = append(s.orderBy, key)
		}
	}
	p.aggregating = nil
	s.limit = p.count("LIMIT", -1)
	s.offset = p.count("OFFSET", 0)
	if s.limit < 0 {
		s.limit = p.count("LIMIT", -1)
	}
	if p.Accept("VALUES") {
		s.values = p.values()
	}
	return s
}

// atCondition reports whether a list of keys or conditions goes on.
func (p *parser) atCondition() bool {
	if p.Token.Kind == syntax.Word {
		return !slices.ContainsFunc([]string{"GROUP", "HAVING", "ORDER", "LIMIT", "OFFSET", "VALUES"}, p.Is)
	}
	return p.Token.Kind == syntax.Variable || p.Is("(") || p.AtIRI()
}

func (p *parser) groupKey() binding {
	if !p.Accept("(") {
		return p.key(p.primary())
	}
	e := p.expression()
	var key binding
	if p.Accept("AS") {
		key = binding{e, p.variable()}
	} else {
		key = p.key(e)
	}
	p.Expect(")")
	return key
}

// key gives an expression a variable to be held in, unless it is one.
func (p *parser) key(e *expression) binding {
	if e.variable != 0 {
		return binding{target: e.variable}
	}
	return binding{e, p.newVariable("")}
}

func (p *parser) count(keyword string, otherwise int) int {
	if !p.Accept(keyword) {
		return otherwise
	}
	if p.Token.Kind != syntax.Number || strings.Trim(p.Token.Text, "0123456789") != "" {
		p.Unexpected("a whole number")
	}
	// Digits alone can only be out of range, which gives the greatest number.
	count, _ := strconv.Atoi(p.Next().Text)
	return min(count, math.MaxInt/2)
}
