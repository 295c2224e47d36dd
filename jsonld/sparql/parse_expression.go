package sparql

import (
	"slices"
	"strings"

	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/store"
	"kgaudit/jsonld/turtle/syntax"
	"kgaudit/jsonld/xsd"
)

var aggregateNames = []string{"COUNT", "SUM", "AVG", "MIN", "MAX", "SAMPLE", "GROUP_CONCAT"}

func call(name string, arguments ...*expression) *expression {
	e := &expression{name: name, arguments: arguments}
	for _, argument := range arguments {
		e.mentioned = e.mentioned.plus(argument.mentioned)
	}
	return e
}

func reference(v variable) *expression {
	return &expression{variable: v, mentioned: setOf(v)}
}

// reads returns the variables that an expression uses outside any EXISTS.
func (e *expression) reads() variables {
	set := setOf(e.variable)
	for _, argument := range e.arguments {
		set = set.plus(argument.reads())
	}
	return set
}

// constraint reads an expression in brackets, or a call.
func (p *parser) constraint() *expression {
	if !p.Is("(") && p.Token.Kind != syntax.Word && !p.AtIRI() {
		p.Unexpected("an expression in brackets, or a function")
	}
	return p.primary()
}

func (p *parser) expression() *expression {
	p.Enter()
	defer p.Leave()
	return p.chain("||", func() *expression { return p.chain("&&", p.comparison) })
}

func (p *parser) chain(operator string, part func() *expression) *expression {
	parts := []*expression{part()}
	for p.Accept(operator) {
		parts = append(parts, part())
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return call(operator, parts...)
}

func (p *parser) comparison() *expression {
	left := p.sum()
	switch {
	case slices.ContainsFunc([]string{"=", "!=", "<", "<=", ">", ">="}, p.Is):
		return call(p.Next().Text, left, p.sum())
	case p.Is("IN") || p.Is("NOT"):
		negated := p.Accept("NOT")
		p.Expect("IN")
		in := call("IN", slices.Insert(p.arguments(), 0, left)...)
		if negated {
			return call("!", in)
		}
		return in
	}
	return left
}

func (p *parser) sum() *expression {
	left := p.product()
	for {
		switch {
		case p.Is("+") || p.Is("-"):
			left = call(p.Next().Text, left, p.product())
		case p.Token.Kind == syntax.Number && strings.ContainsAny(p.Token.Text[:1], "+-"):
			// In "?a -1" the sign was read as part of the number.
			left = call("+", left, p.product())
		default:
			return left
		}
		p.countPattern()
	}
}

func (p *parser) product() *expression {
	left := p.unary()
	for p.Is("*") || p.Is("/") {
		p.countPattern()
		left = call(p.Next().Text, left, p.unary())
	}
	return left
}

func (p *parser) unary() *expression {
	if p.Accept("!") {
		return call("!", p.primary())
	}
	if p.Is("+") || p.Is("-") {
		one := rdf.Term{Kind: rdf.Literal, Value: p.Next().Text + "1", Datatype: rdf.XSD + "integer"}
		return call("*", &expression{term: one}, p.primary())
	}
	return p.primary()
}

func (p *parser) primary() *expression {
	start := p.Token.Offset
	switch {
	case p.Accept("("):
		e := p.expression()
		p.Expect(")")
		return e
	case p.Token.Kind == syntax.Variable:
		return reference(p.variable())
	case p.Accept("EXISTS"):
		g := p.group()
		return &expression{exists: g, mentioned: g.mentioned}
	case p.Accept("NOT"):
		if !p.Is("EXISTS") {
			p.Unexpected("EXISTS")
		}
		return call("!", p.primary())
	case slices.ContainsFunc(aggregateNames, p.Is):
		return p.aggregate()
	case p.Token.Kind == syntax.Word && !p.Is("true") && !p.Is("false"):
		if word := p.Next().Text; p.Is("(") {
			return p.function(strings.ToUpper(word), start)
		}
		p.FailAt(start, "expected an expression; a variable starts with ? and text needs quotation marks")
	}
	term := store.Fold(p.Constant())
	if term.Kind == rdf.IRI && p.Is("(") {
		return p.function(term.Value, start)
	}
	return &expression{term: term}
}

func (p *parser) arguments() (arguments []*expression) {
	p.Expect("(")
	for more := !p.Is(")"); more; more = p.Accept(",") {
		arguments = append(arguments, p.expression())
	}
	p.Expect(")")
	return arguments
}

func (p *parser) function(name string, start int) *expression {
	f, ok := functions()[name]
	if !ok {
		p.FailAt(start, "the function %.100q is not supported", name)
	}
	arguments := p.arguments()
	if len(arguments) < f.least || len(arguments) > f.most {
		p.FailAt(start, "%s cannot take %d arguments", name, len(arguments))
	}
	if name == "BOUND" && arguments[0].variable == 0 {
		p.FailAt(start, "BOUND needs a variable")
	}
	if name == "REGEX" || name == "REPLACE" {
		// The flags come last. A pattern that could never work is refused, not left to match nothing.
		p.countPattern()
		var flags string
		if len(arguments) == f.most {
			flags = arguments[f.most-1].term.Value
		}
		if _, err := xsd.NewPattern(arguments[1].term.Value, flags); err != nil {
			p.FailAt(start, "%s: %v", name, err)
		}
	}
	return call(name, arguments...)
}

// aggregate adds an aggregate to the selection, and returns the variable that holds its value.
func (p *parser) aggregate() *expression {
	s := p.aggregating
	a := aggregate{name: strings.ToUpper(p.Token.Text), separator: " "}
	if s == nil {
		p.Fail("%s can only be used in SELECT, HAVING or ORDER BY, outside other aggregates", a.name)
	}
	p.Next()
	p.Expect("(")
	a.distinct = p.Accept("DISTINCT")
	if a.name != "COUNT" || !p.Accept("*") {
		p.aggregating = nil
		a.expression = p.expression()
		p.aggregating = s
	}
	if a.name == "GROUP_CONCAT" && p.Accept(";") {
		p.Expect("SEPARATOR")
		p.Expect("=")
		if p.Token.Kind != syntax.String {
			p.Unexpected("a string")
		}
		a.separator = p.Next().Text
	}
	p.Expect(")")
	a.target = p.newVariable("")
	s.aggregates = append(s.aggregates, a)
	return reference(a.target)
}
