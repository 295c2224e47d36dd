// Package turtle parses Turtle, N-Triples and N-Quads.
package turtle

import (
	"strconv"

	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/turtle/syntax"
)

// Parse emits the triples of a Turtle or N-Triples text. Relative IRIs resolve
// against base, or stay as written if it is empty. Blank nodes are relabelled
// b0, b1 and so on. An error is a *syntax.Error.
func Parse(text, base string, emit func(rdf.Statement)) error {
	return syntax.Read(text, base, func(r *syntax.Reader) {
		p := parser{Reader: r, emit: emit, labelled: map[string]rdf.Term{}}
		for p.Token.Kind != syntax.End {
			p.statement()
		}
	})
}

// ParseNQuads emits the statements of an N-Quads text. Blank nodes keep their
// labels. An error is a *syntax.Error.
func ParseNQuads(text string, emit func(rdf.Statement)) error {
	return syntax.Read(text, "", func(r *syntax.Reader) {
		node := func() rdf.Term {
			if r.Token.Kind == syntax.BlankLabel {
				return rdf.Term{Kind: rdf.Blank, Value: r.Next().Text}
			}
			return rdf.NewIRI(r.BracketedIRI())
		}
		for r.Token.Kind != syntax.End {
			statement := rdf.Statement{Subject: node(), Predicate: rdf.NewIRI(r.BracketedIRI())}
			if r.Token.Kind == syntax.String {
				statement.Object = r.Constant()
			} else {
				statement.Object = node()
			}
			if r.Token.Kind == syntax.IRI || r.Token.Kind == syntax.BlankLabel {
				statement.Graph = node()
			}
			r.Expect(".")
			emit(statement)
		}
	})
}

type parser struct {
	*syntax.Reader
	emit     func(rdf.Statement)
	labelled map[string]rdf.Term
	blanks   int
}

func (p *parser) statement() {
	switch kind := p.Token.Kind; {
	case kind == syntax.Word && p.Declare(p.Token.Text):
		return
	case kind == syntax.AtWord && p.Declare(p.Token.Text):
	case p.Is("["):
		if subject, described := p.bracketed(); !described || !p.Is(".") {
			p.properties(subject)
		}
	case p.AtIRI() || kind == syntax.BlankLabel || p.Is("("):
		p.properties(p.node())
	default:
		p.Unexpected("a subject or a prefix declaration")
	}
	p.Expect(".")
}

func (p *parser) properties(subject rdf.Term) {
	for {
		predicate := p.Predicate()
		for more := true; more; more = p.Accept(",") {
			p.add(subject, predicate, p.node())
		}
		if !p.Is(";") {
			return
		}
		for p.Is(";") {
			p.Next()
		}
		if p.Is(".") || p.Is("]") {
			return
		}
	}
}

func (p *parser) node() rdf.Term {
	switch {
	case p.Token.Kind == syntax.BlankLabel:
		label := p.Next().Text
		if _, seen := p.labelled[label]; !seen {
			p.labelled[label] = p.newBlank()
		}
		return p.labelled[label]
	case p.Is("["):
		node, _ := p.bracketed()
		return node
	case p.Is("("):
		return p.collection()
	}
	return p.Constant()
}

// bracketed reads [ ... ], and reports whether it held any properties.
func (p *parser) bracketed() (node rdf.Term, described bool) {
	p.Enter()
	defer p.Leave()
	p.Next()
	node = p.newBlank()
	if described = !p.Is("]"); described {
		p.properties(node)
	}
	p.Expect("]")
	return node, described
}

func (p *parser) collection() rdf.Term {
	p.Enter()
	defer p.Leave()
	p.Next()
	empty := rdf.NewIRI(rdf.RDF + "nil")
	nextCell := func() rdf.Term {
		if p.Accept(")") {
			return empty
		}
		return p.newBlank()
	}
	head := nextCell()
	for cell := head; cell != empty; {
		p.add(cell, rdf.RDF+"first", p.node())
		next := nextCell()
		p.add(cell, rdf.RDF+"rest", next)
		cell = next
	}
	return head
}

func (p *parser) newBlank() rdf.Term {
	p.blanks++
	return rdf.Term{Kind: rdf.Blank, Value: "b" + strconv.Itoa(p.blanks-1)}
}

func (p *parser) add(subject rdf.Term, predicate string, object rdf.Term) {
	p.emit(rdf.Statement{Subject: subject, Predicate: rdf.NewIRI(predicate), Object: object})
}
