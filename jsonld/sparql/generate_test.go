package sparql

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"

	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/store"
)

// siteTemplates are filled from one node of a site: $T is its type, $P a property
// with the text $V, $L a link to a node that has the property $Q, $R any other
// property, $W a piece of $V, $S the node or any named one, and $G its page.
var siteTemplates = strings.Split(strings.TrimSpace(`
SELECT ?s ?v { ?s a $T ; $P ?v }
SELECT * { ?s $P $V ; ?p ?o }
SELECT DISTINCT ?p { [] a $T ; ?p [] }
SELECT ?s ?x { ?s a $T ; $L [ $Q ?x ] }
SELECT ?s ?v ?r { ?s a $T OPTIONAL { ?s $P ?v } OPTIONAL { ?s $R ?r FILTER(isLiteral(?r)) } }
SELECT ?s { ?s $P ?v OPTIONAL { ?s $R ?r } FILTER(!BOUND(?r)) }
SELECT ?s ?v { { ?s $P ?v } UNION { ?s $R ?v } UNION { ?s a $T } }
SELECT ?s { ?s a ?t MINUS { ?s $P ?v } }
SELECT (COUNT(*) AS ?n) { ?s a $T FILTER NOT EXISTS { ?s $R [] } }
SELECT ?s { ?s a ?t FILTER EXISTS { ?s $L ?o . ?o $Q ?x FILTER(!isBlank(?x)) } }
SELECT ?s ?v { ?s $P ?v FILTER(CONTAINS(LCASE(STR(?v)), LCASE($W))) }
SELECT ?s ?p { ?s ?p ?v FILTER(isLiteral(?v) && REGEX(STR(?v), $W, "iq")) }
SELECT ?s { ?s $P ?v FILTER(?v >= $V || STRLEN(?v) < 8) }
SELECT ?s ?n ?u { ?s $P ?v BIND(STRLEN(?v) * 2 + 1 AS ?n) BIND(CONCAT(UCASE(SUBSTR(?v, 1, 3)), "/", STRAFTER(?v, " ")) AS ?u) }
SELECT ?p (COUNT(?o) AS ?n) { VALUES ?p { $P $L $R :absent } OPTIONAL { ?s ?p ?o } } GROUP BY ?p
SELECT ?s ?p ?o { ?s a $T ; ?p ?o } VALUES (?p ?o) { ($P $V) ($L UNDEF) }
SELECT ?g ?s { GRAPH ?g { ?s a $T ; $P ?v } }
SELECT ?s ?p ?o { GRAPH $G { ?s ?p ?o } }
SELECT ?g (COUNT(DISTINCT ?t) AS ?n) { GRAPH ?g { ?s a ?t } } GROUP BY ?g HAVING (COUNT(*) > 1)
SELECT DISTINCT ?g { GRAPH ?g { ?s a ?t FILTER NOT EXISTS { ?other $R [] } } }
SELECT ?s (COUNT(?g) AS ?pages) { ?s $P $V GRAPH ?g { ?s a ?t } } GROUP BY ?s
SELECT ?s ?x { ?s $L/$Q ?x }
SELECT DISTINCT ?x { ?s $P $V ; ($L|^$L)* ?x }
SELECT ?s ?x { ?s $L+ ?x }
SELECT DISTINCT ?s ?x { ?s a $T ; $L?/($Q|$P) ?x }
SELECT DISTINCT ?x { $S (!(a|$P))+ ?x }
SELECT ?t (COUNT(DISTINCT ?s) AS ?n) { ?s a ?t } GROUP BY ?t ORDER BY DESC(?n) ?t LIMIT 5 OFFSET 1
SELECT ?v (COUNT(*) AS ?n) { ?s $P ?v FILTER(DATATYPE(?v) = xsd:string) } GROUP BY ?v ORDER BY DESC(?n) ?v LIMIT 10
SELECT ?t (AVG(STRLEN(?v)) AS ?mean) (MIN(STR(?v)) AS ?first) (MAX(STRLEN(?v)) AS ?most) (SUM(STRLEN(?v)) AS ?sum) { ?s a ?t ; $P ?v FILTER(DATATYPE(?v) = xsd:string) } GROUP BY ?t
SELECT ?n (COUNT(*) AS ?values) { { SELECT ?v (COUNT(?s) AS ?n) { ?s $P ?v } GROUP BY ?v } } GROUP BY ?n ORDER BY ?n
SELECT ?o ?x ?n { ?o $Q ?x { SELECT ?o (COUNT(*) AS ?n) { ?s $L ?o } GROUP BY ?o } }
SELECT ?s (STRLEN(GROUP_CONCAT(DISTINCT STR(?p); SEPARATOR=", ")) AS ?n) { ?s a $T ; ?p [] } GROUP BY ?s
SELECT ?y (COUNT(*) AS ?n) { { ?s schema:datePublished ?d } UNION { ?s schema:dateModified ?d } } GROUP BY (YEAR(xsd:date(SUBSTR(STR(?d), 1, 10))) AS ?y)
SELECT (SUM(?x) AS ?sum) (MAX(?x) AS ?most) { VALUES ?p { schema:price schema:position schema:ratingValue } ?s ?p ?v BIND(xsd:decimal(?v) AS ?x) FILTER(?x > 1) }
SELECT ?kind (COUNT(*) AS ?n) { ?s a $T ; ?p ?o BIND(IF(isIRI(?o), "iri", COALESCE(DATATYPE(?o), "blank")) AS ?kind) FILTER(?p NOT IN ($P, rdf:type)) } GROUP BY ?kind
ASK { ?s a $T ; $R ?r }
CONSTRUCT { ?o :from ?s . ?s :says ?x } { ?s $L ?o OPTIONAL { ?o $Q ?x } }
CONSTRUCT WHERE { ?s a $T ; $P ?v }
DESCRIBE $S
DESCRIBE ?s { ?s $P $V }`), "\n")

type generator struct{ *rand.Rand }

func newGenerator(seed uint64) generator { return generator{rand.New(rand.NewPCG(seed, 7))} }

func pick[T any](g generator, from ...T) T { return from[g.IntN(len(from))] }

func siteQueries(data *store.Store, seed uint64) (queries []string) {
	g := newGenerator(seed)
	all := data.MatchNamed(0, 0, 0, 0)
	typeID := data.Lookup(rdf.NewIRI(rdf.RDF + "type"))
	// draw prefers the subject's own statements. Where a site has none that fits, it gives one that matches nothing.
	draw := func(subject rdf.ID, fits func(rdf.Quad) bool) rdf.Quad {
		for from, tries := data.MatchNamed(subject, 0, 0, 0), 0; ; tries++ {
			if tries == 100 || len(from) == 0 {
				from = all
			}
			if quad := pick(g, from...); fits(quad) {
				return quad
			} else if tries == 1000 {
				return rdf.Quad{Subject: typeID, Predicate: typeID, Object: typeID, Graph: typeID}
			}
		}
	}
	for _, template := range append(siteTemplates, siteTemplates...) {
		link := draw(0, func(q rdf.Quad) bool { return len(data.Match(q.Object, 0, 0)) > 0 })
		text := draw(link.Subject, func(q rdf.Quad) bool { return data.Term(q.Object) == rdf.NewString(data.Term(q.Object).Value) })
		letters := []rune(data.Term(text.Object).Value)
		written := func(id rdf.ID) string { return data.Term(id).String() }
		queries = append(queries, strings.NewReplacer(
			"$T", written(draw(link.Subject, func(q rdf.Quad) bool { return q.Predicate == typeID }).Object),
			"$S", written(draw(link.Subject, func(q rdf.Quad) bool { return data.Term(q.Subject).Kind == rdf.IRI }).Subject),
			"$P", written(text.Predicate), "$V", written(text.Object), "$W", rdf.NewString(string(letters[:min(4, len(letters))])).String(),
			"$L", written(link.Predicate), "$Q", written(draw(link.Object, func(rdf.Quad) bool { return true }).Predicate),
			"$R", written(pick(g, all...).Predicate), "$G", written(link.Graph),
		).Replace(template))
	}
	return queries
}

// graph returns a few triples over so few terms that most patterns match.
func (g generator) graph() string {
	text := prefixes
	for range 5 {
		text += fmt.Sprintf("%s %s %s .\n", g.node(), g.link(), pick(g, g.node(), g.node(), "1"))
	}
	return text
}

func (g generator) node() string     { return pick(g, ":x", ":y", ":z", ":w") }
func (g generator) link() string     { return pick(g, ":p", ":q") }
func (g generator) variable() string { return pick(g, "?a", "?b", "?c", "?d") }

func (g generator) triple() string {
	end := func() string { return pick(g, g.variable(), g.variable(), g.variable(), g.node()) }
	path := pick(g, g.link(), g.link(), g.link(), g.link(), "^"+g.link(), g.link()+"+", g.link()+"/"+g.link())
	return fmt.Sprintf("%s %s %s . ", g.variable(), path, end())
}

// group returns a pattern whose parts share variables in ways that test their scope.
// It avoids three cases that Oxigraph gets wrong and TestQueries covers: it lets
// outer variables into a filter under GRAPH and into an unbound GROUP BY key,
// and under GRAPH it repeats the solutions of p+ between two known nodes.
func (g generator) group(depth int) string {
	text := "{ "
	for range 1 + g.IntN(3) {
		if depth == 0 {
			return text + g.triple() + "}"
		}
		inner, a, b := g.group(depth-1), g.variable(), g.variable()
		text += pick(g,
			g.triple(), g.triple(), g.triple(), inner, "OPTIONAL "+inner, "OPTIONAL "+inner, "MINUS "+inner,
			inner+" UNION "+g.group(depth-1),
			"GRAPH "+pick(g, "?g", "<urn:graph:b>")+" { "+a+" "+g.link()+" "+b+
				pick(g, " ", " OPTIONAL { "+b+" :p ?c }", " FILTER NOT EXISTS { "+b+" :q+ "+a+" }")+"}",
			"FILTER("+pick(g, "BOUND("+a+")", "!BOUND("+a+")", a+" != "+b, a+" = :x || "+b+" != :y")+")",
			"FILTER "+pick(g, "", "NOT ")+"EXISTS "+g.group(0),
			"VALUES "+a+" { :x "+pick(g, ":y", "UNDEF")+" }",
			"{ ?a :p ?b BIND("+pick(g, "?a", "?d", ":x")+" AS ?c) }",
			"{ SELECT "+pick(g, "", "DISTINCT ")+a+" "+inner+" }",
			"{ SELECT ?a (COUNT(?b) AS ?d) { ?a "+g.link()+" [] OPTIONAL "+inner+" } GROUP BY ?a }",
		) + " "
	}
	return text + "}"
}

// functionQueries applies every operator and function to values of every kind.
func functionQueries() (queries []string) {
	const (
		common  = `"" "Straße 1" "a"@en "Straße"@de "ß" "12" "2.5" "true" "2024-03-01" "2024-03-01T10:00:00Z" 2 -3 2.5 -0.5 "1.5"^^xsd:double UNDEF `
		moments = `"2024-02-29T23:59:30.5+09:00"^^xsd:dateTime "2024-02-29T15:00:00Z"^^xsd:dateTime "2024-02-29"^^xsd:date `
		odd     = `:x true false "v"^^:unknown "x"^^xsd:integer `
		zero    = `0 `
	)
	// Oxigraph departs from SPARQL 1.1 on what these leave out: it subtracts moments,
	// fails on 0 / 2.5, and orders equal IRIs and literals of unknown type but not booleans.
	narrower := map[string]string{"?a - ?b": odd + zero, "?a / ?b": moments + odd}
	for operator := range strings.FieldsSeq("< <= > >=") {
		narrower["?a "+operator+" ?b"] = moments + zero
	}
	expressions := []string{
		"!?a", "-?a", "+?a", "?a IN (?b, 2)", "?a NOT IN (?b, 2)", "IF(?a, 1, ?b)", "SUBSTR(?a, 2, ?b)",
		`REGEX(?a, "^s\\w+", "i")`, `REPLACE(?a, "(t)(r)", "$2$1")`, `REPLACE("abc", "b", ?a)`, "LANGMATCHES(LANG(?a), \"EN\")", `STRLANG(?a, "EN")`,
	}
	for operator := range strings.FieldsSeq("|| && = != < <= > >= + - * /") {
		expressions = append(expressions, "?a "+operator+" ?b")
	}
	for name, f := range functions() {
		if strings.HasPrefix(name, rdf.XSD) {
			name = "<" + name + ">"
		}
		if f.most == 1 {
			expressions = append(expressions, name+"(?a)")
		} else if f.least <= 2 && 2 <= f.most && name != "REGEX" && name != "STRLANG" {
			expressions = append(expressions, name+"(?a, ?b)")
		}
	}
	for _, e := range expressions {
		values, second := "{ "+common+cmp.Or(narrower[e], moments+odd+zero)+"}", ""
		if strings.Contains(e, "?b") {
			second = " VALUES ?b " + values
		}
		queries = append(queries, "SELECT * { VALUES ?a "+values+second+" BIND("+e+" AS ?r) }")
	}
	return queries
}
