package sparql

import (
	"math"

	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/xsd"
)

// evaluator gives an expression's value for the current row. An error is the zero Value.
type evaluator func() xsd.Value

// identifier is evaluator for callers that need the value's id.
func (p *planner) identifier(e *expression) func() rdf.ID {
	if row, v := p.row, e.variable; v != 0 {
		return func() rdf.ID { return row[v] }
	}
	value := p.evaluator(e)
	return func() rdf.ID { return p.idOf(value()) }
}

func (p *planner) evaluator(e *expression) evaluator {
	row := p.row
	switch {
	case e.variable != 0:
		return func() xsd.Value { return p.value(row[e.variable]) }
	case e.exists != nil:
		return p.exists(e.exists)
	case e.name == "":
		constant := xsd.Of(e.term)
		return func() xsd.Value { return constant }
	case e.name == "BOUND":
		return func() xsd.Value { return xsd.NewBoolean(row[e.arguments[0].variable] != 0) }
	case e.name == "STR" && e.arguments[0].variable != 0:
		// The text of a term is there without parsing its number or date.
		return func() xsd.Value {
			term := p.terms.Term(row[e.arguments[0].variable])
			if term.Kind != rdf.IRI && term.Kind != rdf.Literal {
				return xsd.Value{}
			}
			return xsd.NewString(term.Value)
		}
	}
	arguments := make([]evaluator, len(e.arguments))
	for i, argument := range e.arguments {
		arguments[i] = p.evaluator(argument)
	}
	if operator := p.operator(e.name, arguments); operator != nil {
		return operator
	}
	apply, values := functions()[e.name].apply, make([]xsd.Value, len(arguments))
	return func() xsd.Value {
		const bytesInAStep = 32
		bytes := 0
		for i, argument := range arguments {
			if values[i] = argument(); values[i].Kind == xsd.None {
				return xsd.Value{}
			}
			bytes += len(values[i].Text)
		}
		if !p.fits(bytes) || !p.spend(1+bytes/bytesInAStep) {
			return xsd.Value{}
		}
		return apply(p.run, values)
	}
}

func (p *planner) exists(g *pattern) evaluator {
	before := p.scope
	p.outer = p.maybe
	search := p.plan(g)(func() bool { return false })
	p.scope = before
	return func() xsd.Value { return xsd.NewBoolean(!search()) }
}

// operator returns nil for the name of an ordinary function.
func (r *run) operator(name string, arguments []evaluator) evaluator {
	switch name {
	case "||", "&&":
		return func() xsd.Value {
			return r.decide(name == "||", arguments, truthOf)
		}
	case "IN":
		return func() xsd.Value {
			sought := arguments[0]()
			return r.decide(true, arguments[1:], func(member xsd.Value) (bool, bool) { return equal(sought, member) })
		}
	case "!":
		return func() xsd.Value {
			truth, ok := truthOf(arguments[0]())
			return boolean(!truth, ok)
		}
	case "=", "!=":
		wanted := name == "="
		return func() xsd.Value {
			same, ok := equal(arguments[0](), arguments[1]())
			return boolean(same == wanted, ok)
		}
	case "<", "<=", ">", ">=":
		holds := [3]bool{name[0] == '<', len(name) == 2, name[0] == '>'}
		return func() xsd.Value {
			a, b := arguments[0](), arguments[1]()
			order, ok := xsd.Compare(a, b)
			// Only NaN makes numbers unordered, and every comparison with it is false.
			return boolean(ok && holds[order+1], ok || a.IsNumber() && b.IsNumber())
		}
	case "+", "-", "*", "/":
		return func() xsd.Value { return arithmetic(name[0], arguments[0](), arguments[1]()) }
	case "IF":
		return func() xsd.Value {
			if truth, ok := truthOf(arguments[0]()); truth {
				return arguments[1]()
			} else if ok {
				return arguments[2]()
			}
			return xsd.Value{}
		}
	case "COALESCE":
		return func() (value xsd.Value) {
			for i := 0; i < len(arguments) && value.Kind == xsd.None && r.spend(1); i++ {
				value = arguments[i]()
			}
			return value
		}
	}
	return nil
}

// decide gives the decisive truth if any argument has it, even where others are in error.
func (r *run) decide(decisive bool, arguments []evaluator, test func(xsd.Value) (truth, ok bool)) xsd.Value {
	allKnown := r.spend(len(arguments))
	for _, argument := range arguments {
		truth, ok := test(argument())
		if ok && truth == decisive {
			return xsd.NewBoolean(decisive)
		}
		allKnown = allKnown && ok
	}
	return boolean(!decisive, allKnown)
}

func boolean(truth, ok bool) xsd.Value {
	if !ok {
		return xsd.Value{}
	}
	return xsd.NewBoolean(truth)
}

func integer(n int) xsd.Value { return xsd.NewNumber(xsd.Integer, float64(n)) }

// truthOf returns the effective boolean value, if there is one.
func truthOf(v xsd.Value) (truth, ok bool) {
	if v.Kind == xsd.Boolean || v.IsNumber() {
		return v.Number != 0 && !math.IsNaN(v.Number), true
	}
	return v.Kind == xsd.String && v.Text != "", v.Kind == xsd.String
}

// equal cannot tell where a literal's datatype is unknown and its text differs.
func equal(a, b xsd.Value) (same, ok bool) {
	if a.Kind == xsd.None || b.Kind == xsd.None {
		return false, false
	}
	if order, comparable := xsd.Compare(a, b); comparable || a.IsNumber() && b.IsNumber() {
		return comparable && order == 0, true
	}
	same = a.Kind == b.Kind && a.Text == b.Text && a.Tag == b.Tag
	typed := func(v xsd.Value) bool { return v.IsLiteral() && v.Kind != xsd.LanguageString }
	return same, same || !typed(a) || !typed(b) || max(a.Kind, b.Kind) < xsd.Malformed
}

func arithmetic(operator byte, a, b xsd.Value) xsd.Value {
	if !a.IsNumber() || !b.IsNumber() {
		return xsd.Value{}
	}
	kind := max(a.Kind, b.Kind)
	switch operator {
	case '*':
		return xsd.NewNumber(kind, a.Number*b.Number)
	case '/':
		return xsd.NewNumber(max(kind, xsd.Decimal), a.Number/b.Number)
	case '-':
		b.Number = -b.Number
	}
	sum := a.Number + b.Number
	if larger := max(math.Abs(a.Number), math.Abs(b.Number)); kind == xsd.Decimal && 1e-6 < larger && larger < 1e14 {
		// Digits beyond the operands' precision are noise, as in 19.99 - 19.98.
		scale := math.Pow10(14 - int(math.Floor(math.Log10(larger))))
		sum = math.Round(sum*scale) / scale
	}
	return xsd.NewNumber(kind, sum)
}
