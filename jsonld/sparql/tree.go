package sparql

import (
	"math/bits"

	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/store"
)

// variable is a place in a row. Place 0 is no variable, and always holds 0.
type variable uint16

// variables is a set of them.
type variables [maxVariables/64 + 1]uint64

func (s *variables) add(v variable) {
	if v != 0 {
		s[v/64] |= 1 << (v % 64)
	}
}

func (s *variables) has(v variable) bool { return s[v/64]&(1<<(v%64)) != 0 }

func (s variables) plus(other variables) variables {
	for i := range s {
		s[i] |= other[i]
	}
	return s
}

func (s variables) minus(other variables) variables {
	for i := range s {
		s[i] &^= other[i]
	}
	return s
}

func (s variables) among(other variables) variables { return s.minus(s.minus(other)) }

func (s variables) empty() bool { return s == variables{} }

func (s variables) list() (members []variable) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			members = append(members, variable(i*64+bits.TrailingZeros64(word)))
		}
	}
	return members
}

func setOf(members ...variable) (s variables) {
	for _, v := range members {
		s.add(v)
	}
	return s
}

// operand is a variable or a constant.
type operand struct {
	variable variable
	term     rdf.Term
}

// triple is a triple pattern, with either a predicate or a path.
type triple struct {
	subject, predicate, object operand
	path                       *store.Path
}

func (t *triple) variables() variables {
	return setOf(t.subject.variable, t.predicate.variable, t.object.variable)
}

type patternKind uint8

const (
	triplesPattern patternKind = iota
	groupPattern
	unionPattern
	optionalPattern
	minusPattern
	bindPattern
	valuesPattern
	graphPattern
	subqueryPattern
)

// pattern is one part of a WHERE clause.
type pattern struct {
	kind patternKind
	// certain variables are bound in every solution, possible ones in some, and
	// mentioned ones appear anywhere inside.
	certain, possible, mentioned variables
	// private holds the variables of a group whose values from outside the group
	// would change what one of its parts means.
	private variables
	triples []triple
	// parts holds a group's members, a union's branches, or the one inner group.
	parts []*pattern
	// filters belong to a group, or are the condition of an OPTIONAL.
	filters []*expression
	bind    binding
	// graph is the name after GRAPH, and active holds the graph being matched.
	graph  operand
	active variable
	// columns and cells are the table of VALUES, row after row.
	columns  []variable
	cells    []rdf.Term
	rowCount int
	subquery *selection
}

// expression is an operand, an EXISTS, or an operator or function with arguments.
type expression struct {
	operand
	// name is a symbol, a function's name in capitals, or a datatype to cast to.
	name      string
	arguments []*expression
	exists    *pattern
	mentioned variables
}

// binding gives a variable the value of an expression.
type binding struct {
	expression *expression
	target     variable
}

// aggregate binds its target to a function of a group. COUNT(*) has no expression.
type aggregate struct {
	binding
	name      string
	distinct  bool
	separator string
}

type sortKey struct {
	binding
	descending bool
}

// selection is a WHERE clause and all that shapes its solutions into rows.
type selection struct {
	where      *pattern
	groupBy    []binding
	aggregates []aggregate
	having     []*expression
	values     *pattern
	computed   []binding
	orderBy    []sortKey
	columns    []variable
	distinct   bool
	// limit is negative where there is none.
	offset, limit int
}

func (s *selection) grouped() bool { return len(s.groupBy)+len(s.aggregates)+len(s.having) > 0 }
