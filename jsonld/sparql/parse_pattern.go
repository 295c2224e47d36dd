package sparql

import (
	"slices"
	"strings"

	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/store"
	"kgaudit/jsonld/turtle/syntax"
)

func newGroup(parts []*pattern, filters []*expression) *pattern {
	g := &pattern{kind: groupPattern, parts: parts, filters: filters}
	for _, part := range parts {
		if part.kind == optionalPattern || part.kind == minusPattern || part.kind == bindPattern {
			g.private = g.private.plus(part.mentioned.minus(g.certain))
		}
		g.certain = g.certain.plus(part.certain)
		g.possible = g.possible.plus(part.possible)
		g.mentioned = g.mentioned.plus(part.mentioned)
	}
	for _, filter := range filters {
		g.private = g.private.plus(filter.mentioned.minus(g.certain))
		g.mentioned = g.mentioned.plus(filter.mentioned)
	}
	return g
}

func (p *parser) countPattern() {
	if p.patterns++; p.patterns > maxPatterns {
		p.Fail("the query has more than the limit of %d patterns and operators", maxPatterns)
	}
}

func (p *parser) group() *pattern {
	p.Enter()
	p.countPattern()
	p.Expect("{")
	outer := p.aggregating
	p.aggregating = nil
	var g *pattern
	if p.Is("SELECT") {
		s := p.selectQuery()
		part := &pattern{kind: subqueryPattern, subquery: s, possible: setOf(s.columns...), mentioned: setOf(s.columns...)}
		part.certain = s.where.certain.among(part.possible).minus(s.assigned())
		g = newGroup([]*pattern{part}, nil)
	} else {
		g = p.groupBody()
	}
	p.aggregating = outer
	p.Expect("}")
	p.Leave()
	return g
}

// assigned returns the variables that get the value of an expression, which may fail.
func (s *selection) assigned() (set variables) {
	for _, b := range slices.Concat(s.groupBy, s.computed) {
		if b.expression != nil {
			set.add(b.target)
		}
	}
	return set
}

func (p *parser) groupBody() *pattern {
	var parts []*pattern
	var filters []*expression
	for afterTriples := false; !p.Is("}"); {
		if p.Token.Kind == syntax.End {
			p.Unexpected(`"}"`)
		}
		wantsDot := afterTriples
		afterTriples = false
		if p.Accept("FILTER") {
			p.countPattern()
			filters = append(filters, p.constraint())
		} else if part := p.compound(parts); part != nil {
			p.countPattern()
			parts = append(parts, part)
		} else {
			if wantsDot {
				p.Unexpected(`"." or "}"`)
			}
			if len(parts) == 0 || parts[len(parts)-1].kind != triplesPattern {
				parts = append(parts, &pattern{kind: triplesPattern})
			}
			p.triples(parts[len(parts)-1], true)
			afterTriples = !p.Is(".")
		}
		p.Accept(".")
	}
	return newGroup(parts, filters)
}

// compound reads any part of a group but triples and filters, or returns nil.
func (p *parser) compound(before []*pattern) *pattern {
	switch start := p.Token.Offset; {
	case p.Is("{"):
		return p.union()
	case p.Accept("OPTIONAL"):
		g := p.group()
		return &pattern{
			kind: optionalPattern, parts: []*pattern{newGroup(g.parts, nil)}, filters: g.filters,
			possible: g.possible, mentioned: g.mentioned,
		}
	case p.Accept("MINUS"):
		g := p.group()
		return &pattern{kind: minusPattern, parts: []*pattern{g}, mentioned: g.mentioned}
	case p.Accept("GRAPH"):
		name := p.variableOrIRI()
		g, own := p.group(), setOf(name.variable)
		return &pattern{
			kind: graphPattern, parts: []*pattern{g}, graph: name, active: p.newVariable(""),
			certain: g.certain.plus(own), possible: g.possible.plus(own), mentioned: g.mentioned.plus(own),
		}
	case p.Accept("BIND"):
		b := p.binding()
		if slices.ContainsFunc(before, func(part *pattern) bool { return part.possible.has(b.target) }) {
			p.FailAt(start, "?%s is already in use; BIND needs a new name", p.query.names[b.target])
		}
		return &pattern{kind: bindPattern, bind: b, possible: setOf(b.target), mentioned: setOf(b.target).plus(b.expression.mentioned)}
	case p.Accept("VALUES"):
		return p.values()
	case p.Is("SERVICE") || p.Is("LATERAL"):
		p.Fail("%s is not supported", strings.ToUpper(p.Token.Text))
	}
	return nil
}

func (p *parser) union() *pattern {
	first := p.group()
	if !p.Is("UNION") {
		return first
	}
	u := &pattern{kind: unionPattern, parts: []*pattern{first}, certain: first.certain, possible: first.possible, mentioned: first.mentioned}
	for p.Accept("UNION") {
		branch := p.group()
		u.parts = append(u.parts, branch)
		u.certain, u.possible, u.mentioned = u.certain.among(branch.certain), u.possible.plus(branch.possible), u.mentioned.plus(branch.mentioned)
	}
	return u
}

func (p *parser) values() *pattern {
	v := &pattern{kind: valuesPattern}
	bracketed := p.Accept("(")
	if !bracketed {
		v.columns = []variable{p.variable()}
	}
	for bracketed && !p.Accept(")") {
		v.columns = append(v.columns, p.variable())
	}
	v.possible = setOf(v.columns...)
	var undefined variables
	for p.Expect("{"); !p.Accept("}"); v.rowCount++ {
		if bracketed {
			p.Expect("(")
		}
		for _, column := range v.columns {
			if p.Accept("UNDEF") {
				undefined.add(column)
				v.cells = append(v.cells, rdf.Term{})
			} else {
				v.cells = append(v.cells, store.Fold(p.Constant()))
			}
		}
		if bracketed {
			p.Expect(")")
		}
	}
	v.certain, v.mentioned = v.possible.minus(undefined), v.possible
	return v
}

func (p *parser) variableOrIRI() operand {
	if p.Token.Kind == syntax.Variable {
		return operand{variable: p.variable()}
	}
	return operand{term: store.Fold(rdf.NewIRI(p.IRI()))}
}

// triples reads a subject and its properties into a block.
func (p *parser) triples(block *pattern, pathsAllowed bool) {
	before := len(block.triples)
	subject := p.node(block, pathsAllowed)
	if len(block.triples) == before || p.atVerb() {
		p.properties(block, subject, pathsAllowed)
	}
}

func (p *parser) atVerb() bool {
	return p.Token.Kind == syntax.Variable || p.AtIRI() || p.Is("a") || p.Is("^") || p.Is("!") || p.Is("(")
}

func (p *parser) properties(block *pattern, subject operand, pathsAllowed bool) {
	for more := true; more; {
		t := triple{subject: subject}
		switch {
		case p.Token.Kind == syntax.Variable:
			t.predicate.variable = p.variable()
		case pathsAllowed:
			t.path = new(p.path())
		default:
			t.path = new(p.link())
		}
		for more := true; more; more = p.Accept(",") {
			t.object = p.node(block, pathsAllowed)
			p.add(block, t)
		}
		for more = false; p.Accept(";"); {
			more = p.atVerb()
		}
	}
}

// add turns what it can of a path into plain triples, which can be joined in any order.
func (p *parser) add(block *pattern, t triple) {
	switch path := t.path; {
	case path == nil:
	case path.Kind == store.Link:
		t.predicate.term, t.path = rdf.NewIRI(path.Property), nil
	case path.Kind == store.Inverse:
		p.add(block, triple{subject: t.object, path: &path.Parts[0], object: t.subject})
		return
	case path.Kind == store.Sequence:
		for i := range len(path.Parts) - 1 {
			via := operand{variable: p.newVariable("")}
			p.add(block, triple{subject: t.subject, path: &path.Parts[i], object: via})
			t.subject = via
		}
		t.path = &path.Parts[len(path.Parts)-1]
		p.add(block, t)
		return
	}
	p.countPattern()
	block.triples = append(block.triples, t)
	block.certain = block.certain.plus(t.variables())
	block.possible, block.mentioned = block.certain, block.certain
}

func (p *parser) node(block *pattern, pathsAllowed bool) operand {
	p.Enter()
	defer p.Leave()
	switch {
	case p.Token.Kind == syntax.Variable:
		return operand{variable: p.variable()}
	case p.Token.Kind == syntax.BlankLabel:
		key := "_:" + p.Next().Text
		if p.variables[key] == 0 {
			p.variables[key] = p.newVariable("")
		}
		return operand{variable: p.variables[key]}
	case p.Accept("["):
		blank := operand{variable: p.newVariable("")}
		if !p.Is("]") {
			p.properties(block, blank, pathsAllowed)
		}
		p.Expect("]")
		return blank
	case p.Accept("("):
		return p.collection(block, pathsAllowed)
	}
	return operand{term: store.Fold(p.Constant())}
}

// collection reads the members of a list, and its closing bracket.
func (p *parser) collection(block *pattern, pathsAllowed bool) operand {
	named := func(name string) operand { return operand{term: rdf.NewIRI(rdf.RDF + name)} }
	if p.Accept(")") {
		return named("nil")
	}
	cell := operand{variable: p.newVariable("")}
	p.add(block, triple{subject: cell, predicate: named("first"), object: p.node(block, pathsAllowed)})
	p.add(block, triple{subject: cell, predicate: named("rest"), object: p.collection(block, pathsAllowed)})
	return cell
}

func (p *parser) path() store.Path {
	p.Enter()
	defer p.Leave()
	return p.joined(store.Alternative, "|", func() store.Path { return p.joined(store.Sequence, "/", p.pathStep) })
}

func (p *parser) joined(kind store.PathKind, separator string, part func() store.Path) store.Path {
	parts := []store.Path{part()}
	for p.Accept(separator) {
		p.countPattern()
		parts = append(parts, part())
	}
	return combine(kind, parts)
}

func combine(kind store.PathKind, parts []store.Path) store.Path {
	if len(parts) == 1 {
		return parts[0]
	}
	return store.Path{Kind: kind, Parts: parts}
}

func wrap(kind store.PathKind, parts ...store.Path) store.Path {
	return store.Path{Kind: kind, Parts: parts}
}

func (p *parser) link() store.Path {
	return store.Path{Kind: store.Link, Property: store.Fold(rdf.NewIRI(p.Predicate())).Value}
}

func (p *parser) pathStep() (path store.Path) {
	inverse := p.Accept("^")
	switch {
	case p.Accept("("):
		path = p.path()
		p.Expect(")")
	case p.Accept("!"):
		path = p.otherLinks()
	default:
		path = p.link()
	}
	switch {
	case p.Accept("?"):
		path = wrap(store.ZeroOrOne, path)
	case p.Accept("*"):
		path = wrap(store.ZeroOrMore, path)
	case p.Accept("+"):
		path = wrap(store.OneOrMore, path)
	}
	if inverse {
		return wrap(store.Inverse, path)
	}
	return path
}

// otherLinks reads the properties after !, which bar steps forward or, with ^, backward.
func (p *parser) otherLinks() store.Path {
	var forward, backward, ways []store.Path
	bracketed := p.Accept("(")
	for more := !bracketed || !p.Is(")"); more; more = bracketed && p.Accept("|") {
		if p.countPattern(); p.Accept("^") {
			backward = append(backward, p.link())
		} else {
			forward = append(forward, p.link())
		}
	}
	if bracketed {
		p.Expect(")")
	}
	if forward != nil || backward == nil {
		ways = append(ways, wrap(store.OtherLink, forward...))
	}
	if backward != nil {
		ways = append(ways, wrap(store.Inverse, wrap(store.OtherLink, backward...)))
	}
	return combine(store.Alternative, ways)
}
