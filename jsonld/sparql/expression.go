package sparql

import (
	"math"

	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/xsd"
)

// evaluator gives an expression's value for the current row, or the zero Value
// for an error. The value is good until the next call, and must not be changed:
// copying values took more time than computing them.
type evaluator func() *xsd.Value

// These values are shared by all evaluators.
var (
	failure = &xsd.Value{}
	yes, no = new(xsd.NewBoolean(true)), new(xsd.NewBoolean(false))
)

// identifier is evaluator for callers that need the value's id.
func (p *planner) identifier(e *expression) func() rdf.ID {
	if row, v := p.row, e.variable; v != 0 {
		return func() rdf.ID { return row[v] }
	}
	value := p.evaluator(e)
	return func() rdf.ID { return p.idOf(*value()) }
}

func (p *planner) evaluator(e *expression) evaluator {
	row, result := p.row, new(xsd.Of(e.term))
	switch {
	case e.variable != 0:
		return func() *xsd.Value {
			*result = xsd.Of(p.terms.Term(row[e.variable]))
			return result
		}
	case e.exists != nil:
		return p.exists(e.exists)
	case e.name == "":
		return func() *xsd.Value { return result }
	case e.name == "BOUND":
		return func() *xsd.Value { return boolean(row[e.arguments[0].variable] != 0, true) }
	case e.name == "STR" && e.arguments[0].variable != 0:
		// The text of a term is there without parsing its number or date.
		result.Kind = xsd.String
		return func() *xsd.Value {
			term := p.terms.Term(row[e.arguments[0].variable])
			if result.Text = term.Value; term.Kind != rdf.IRI && term.Kind != rdf.Literal {
				return failure
			}
			return result
		}
	}
	arguments := make([]evaluator, len(e.arguments))
	for i, argument := range e.arguments {
		arguments[i] = p.evaluator(argument)
	}
	if operator := p.operator(e.name, arguments, result); operator != nil {
		return operator
	}
	apply, values := functions()[e.name].apply, make([]xsd.Value, len(arguments))
	return func() *xsd.Value {
		const bytesInAStep = 32
		bytes := 0
		for i, argument := range arguments {
			value := argument()
			if value.Kind == xsd.None {
				return failure
			}
			values[i] = *value
			bytes += len(value.Text)
		}
		if !p.fits(bytes) || !p.spend(1+bytes/bytesInAStep) {
			return failure
		}
		*result = apply(p.run, values)
		return result
	}
}

func (p *planner) exists(g *pattern) evaluator {
	before := p.scope
	p.outer = p.maybe
	search := p.plan(g)(func() bool { return false })
	p.scope = before
	return func() *xsd.Value { return boolean(!search(), true) }
}

// operator returns nil for the name of an ordinary function.
func (r *run) operator(name string, arguments []evaluator, result *xsd.Value) evaluator {
	switch name {
	case "||", "&&":
		decisive := name == "||"
		return func() *xsd.Value { return r.decide(decisive, arguments, truthOf) }
	case "IN":
		return func() *xsd.Value {
			sought := arguments[0]()
			return r.decide(true, arguments[1:], func(member *xsd.Value) (bool, bool) { return equal(sought, member) })
		}
	case "!":
		return func() *xsd.Value {
			truth, ok := truthOf(arguments[0]())
			return boolean(!truth, ok)
		}
	case "=", "!=":
		wanted := name == "="
		return func() *xsd.Value {
			same, ok := equal(arguments[0](), arguments[1]())
			return boolean(same == wanted, ok)
		}
	case "<", "<=", ">", ">=":
		holds := [3]bool{name[0] == '<', len(name) == 2, name[0] == '>'}
		return func() *xsd.Value {
			a, b := arguments[0](), arguments[1]()
			order, ok := xsd.Compare(a, b)
			// Only NaN makes numbers unordered, and every comparison with it is false.
			return boolean(ok && holds[order+1], ok || a.IsNumber() && b.IsNumber())
		}
	case "+", "-", "*", "/":
		return func() *xsd.Value {
			*result = arithmetic(name[0], arguments[0](), arguments[1]())
			return result
		}
	case "IF":
		return func() *xsd.Value {
			if truth, ok := truthOf(arguments[0]()); truth {
				return arguments[1]()
			} else if ok {
				return arguments[2]()
			}
			return failure
		}
	case "COALESCE":
		return func() *xsd.Value {
			value := failure
			for i := 0; i < len(arguments) && value.Kind == xsd.None && r.spend(1); i++ {
				value = arguments[i]()
			}
			return value
		}
	}
	return nil
}

// decide gives the decisive truth if any argument has it, even where others are in error.
func (r *run) decide(decisive bool, arguments []evaluator, test func(*xsd.Value) (truth, ok bool)) *xsd.Value {
	allKnown := r.spend(len(arguments))
	for _, argument := range arguments {
		truth, ok := test(argument())
		if ok && truth == decisive {
			return boolean(decisive, true)
		}
		allKnown = allKnown && ok
	}
	return boolean(!decisive, allKnown)
}

func boolean(truth, ok bool) *xsd.Value {
	switch {
	case !ok:
		return failure
	case truth:
		return yes
	}
	return no
}

func integer(n int) xsd.Value { return xsd.NewNumber(xsd.Integer, float64(n)) }

// truthOf returns the effective boolean value, if there is one.
func truthOf(v *xsd.Value) (truth, ok bool) {
	if v.Kind == xsd.Boolean || v.IsNumber() {
		return v.Number != 0 && !math.IsNaN(v.Number), true
	}
	return v.Kind == xsd.String && v.Text != "", v.Kind == xsd.String
}

// equal cannot tell where a literal's datatype is unknown and its text differs.
func equal(a, b *xsd.Value) (same, ok bool) {
	if a.Kind == xsd.None || b.Kind == xsd.None {
		return false, false
	}
	if order, ordered := xsd.Compare(a, b); ordered || a.IsNumber() && b.IsNumber() {
		return ordered && order == 0, true
	}
	same = a.Kind == b.Kind && a.Text == b.Text && a.Tag == b.Tag
	typed := func(k xsd.Kind) bool { return k.IsLiteral() && k != xsd.LanguageString }
	return same, same || !typed(a.Kind) || !typed(b.Kind) || max(a.Kind, b.Kind) < xsd.Malformed
}

func arithmetic(operator byte, a, b *xsd.Value) xsd.Value {
	if !a.IsNumber() || !b.IsNumber() {
		return xsd.Value{}
	}
	kind := max(a.Kind, b.Kind)
	switch operator {
	case '*':
		return xsd.NewNumber(kind, a.Number*b.Number)
	case '/':
		return xsd.NewNumber(max(kind, xsd.Decimal), a.Number/b.Number)
	}
	sum := a.Number + b.Number
	if operator == '-' {
		sum = a.Number - b.Number
	}
	if larger := max(math.Abs(a.Number), math.Abs(b.Number)); kind == xsd.Decimal && 1e-6 < larger && larger < 1e14 {
		// Digits beyond the operands' precision are noise, as in 19.99 - 19.98.
		scale := math.Pow10(14 - int(math.Floor(math.Log10(larger))))
		sum = math.Round(sum*scale) / scale
	}
	return xsd.NewNumber(kind, sum)
}
