package memory

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/store"
	"kgaudit/jsonld/turtle"
)

const (
	// Namespace starts the names of the graphs: mem, prov and work/NAME.
	Namespace = "urn:kgaudit:"
	prov      = "http://www.w3.org/ns/prov#"

	maxStatements = 100_000
	maxTermBytes  = 2000
)

var (
	keptGraph = rdf.NewIRI(Namespace + "mem")
	logGraph  = rdf.NewIRI(Namespace + "prov")
)

// Dataset holds facts that were kept, scratch graphs, and a log in PROV-O of each change to the kept facts.
type Dataset struct {
	statements []rdf.Statement
	held       map[rdf.Statement]bool
	events     int
}

func newDataset() *Dataset { return &Dataset{held: map[rdf.Statement]bool{}} }

// Cause is what the log says of a change.
type Cause struct{ Question, Reason string }

// graphOf is a scratch graph or, for no name, the kept one.
func graphOf(scratch string) rdf.Term {
	if scratch == "" {
		return keptGraph
	}
	return rdf.NewIRI(Namespace + "work/" + url.PathEscape(scratch))
}

func (d *Dataset) put(s rdf.Statement) {
	if !d.held[s] {
		d.held[s], d.statements = true, append(d.statements, s)
		if s.Graph == logGraph && s.Predicate.Value == rdf.RDF+"type" {
			d.events++
		}
	}
}

// Add states a fact in a scratch graph or, for no name, among the kept facts. It reports whether the fact is new there.
func (d *Dataset) Add(fact rdf.Statement, scratch string, cause Cause) (bool, error) {
	fact.Graph = graphOf(scratch)
	for _, term := range []rdf.Term{fact.Subject, fact.Predicate, fact.Object, fact.Graph} {
		if len(term.Value) > maxTermBytes {
			return false, fmt.Errorf("a term is over the limit of %d bytes", maxTermBytes)
		}
	}
	// What cannot be read back must not be saved.
	if turtle.ParseNQuads(fact.String(), func(rdf.Statement) {}) != nil || !fact.Subject.WellFormed() || !fact.Predicate.WellFormed() {
		return false, errors.New("the subject and the predicate must be IRIs, such as search returns or schema:name")
	}
	if d.held[fact] {
		return false, nil
	}
	if len(d.statements) >= maxStatements {
		return false, fmt.Errorf("the memory is full, at %d statements", maxStatements)
	}
	d.put(fact)
	if scratch == "" {
		d.log("Addition", fact, cause)
	}
	return true, nil
}

// Retract removes the kept facts that fit a pattern, in which the zero Term stands for anything, and counts them.
func (d *Dataset) Retract(pattern rdf.Statement, cause Cause) int {
	fits := func(want, have rdf.Term) bool { return want.Kind == 0 || want == have }
	removed := d.remove(func(s rdf.Statement) bool {
		return s.Graph == keptGraph && fits(pattern.Subject, s.Subject) && fits(pattern.Predicate, s.Predicate) && fits(pattern.Object, s.Object)
	})
	for _, fact := range removed {
		d.log("Retraction", fact, cause)
	}
	return len(removed)
}

// Promote moves a scratch graph's facts to the kept ones, and counts those that are new there.
func (d *Dataset) Promote(scratch string, cause Cause) (int, error) {
	graph, promoted := graphOf(scratch), 0
	for _, fact := range slices.Clone(d.statements) {
		if fact.Graph != graph {
			continue
		}
		if added, err := d.Add(fact, "", cause); err != nil {
			return promoted, err
		} else if added {
			promoted++
		}
	}
	d.Discard(scratch)
	return promoted, nil
}

// Discard drops a scratch graph, and counts its facts.
func (d *Dataset) Discard(scratch string) int {
	graph := graphOf(scratch)
	return len(d.remove(func(s rdf.Statement) bool { return scratch != "" && s.Graph == graph }))
}

func (d *Dataset) remove(unwanted func(rdf.Statement) bool) (removed []rdf.Statement) {
	d.statements = slices.DeleteFunc(d.statements, func(s rdf.Statement) bool {
		if unwanted(s) {
			delete(d.held, s)
			removed = append(removed, s)
		}
		return !d.held[s]
	})
	return removed
}

func (d *Dataset) log(kind string, fact rdf.Statement, cause Cause) {
	event := rdf.NewIRI(Namespace + "event/" + strconv.Itoa(d.events+1))
	say := func(property string, value rdf.Term) {
		if value != rdf.NewString("") {
			d.put(rdf.Statement{Subject: event, Predicate: rdf.NewIRI(property), Object: value, Graph: logGraph})
		}
	}
	say(rdf.RDF+"type", rdf.NewIRI(Namespace+kind))
	say(rdf.RDF+"subject", fact.Subject)
	say(rdf.RDF+"predicate", fact.Predicate)
	say(rdf.RDF+"object", fact.Object)
	say(prov+"atTime", rdf.Term{Kind: rdf.Literal, Value: time.Now().UTC().Format(time.RFC3339), Datatype: rdf.XSD + "dateTime"})
	say(Namespace+"question", rdf.NewString(oneLine(cause.Question, 300)))
	say(rdf.RDFS+"comment", rdf.NewString(oneLine(cause.Reason, 300)))
}

// Kept counts the kept facts.
func (d *Dataset) Kept() (facts int) {
	for _, s := range d.statements {
		if s.Graph == keptGraph {
			facts++
		}
	}
	return facts
}

// Store returns the graphs as they are now, for SPARQL.
func (d *Dataset) Store() *store.Store {
	terms := rdf.NewDictionary()
	quads := make([]rdf.Quad, len(d.statements))
	for i, s := range d.statements {
		quads[i] = rdf.Quad{Subject: terms.Intern(s.Subject), Predicate: terms.Intern(s.Predicate), Object: terms.Intern(s.Object), Graph: terms.Intern(s.Graph)}
	}
	return store.New(terms, quads)
}

func (d *Dataset) text() (text []byte) {
	for _, s := range d.statements {
		text = append(s.Append(text), '\n')
	}
	return text
}

func (d *Dataset) read(text []byte) error {
	return turtle.ParseNQuads(strings.ToValidUTF8(string(text), "\ufffd"), d.put)
}
