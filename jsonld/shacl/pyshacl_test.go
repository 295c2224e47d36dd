package shacl

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"kgaudit/crawl/testenv"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/store"
	"kgaudit/jsonld/store/storetest"
	"kgaudit/jsonld/vocab"
)

// comparison is one validation, and our results for it.
type comparison struct {
	Shapes, Data string
	ours         []string
}

func newComparison(t *testing.T, shapes string, data *store.Store) comparison {
	c := comparison{Shapes: prefixes + shapes, Data: storetest.Text(data, data.Match(0, 0, 0))}
	// pySHACL has to be told schema.org's hierarchy.
	for _, name := range vocab.Types() {
		if class := rdf.NewIRI(rdf.Schema + name); data.Lookup(class) != 0 {
			c.Data += ancestry(name)
		}
	}
	for _, r := range validate(t, shapes, data) {
		if r.Shape.Kind == rdf.Blank {
			r.Shape.Value = ""
		}
		c.ours = append(c.ours, strings.Join([]string{r.Shape.Value, strings.ToLower(r.Constraint), string(r.Severity), r.Focus.Value, r.Value.Value}, " | "))
	}
	return c
}

func ancestry(name string) (text string) {
	for _, parent := range vocab.Parents(name) {
		text += fmt.Sprintf("<%s> <%s> <%s> .\n", rdf.Schema+name, rdf.RDFS+"subClassOf", rdf.Schema+parent) + ancestry(parent)
	}
	return text
}

func compareWithPySHACL(t *testing.T, python string, comparisons []comparison) {
	total := 0
	for i, theirs := range storetest.Ask[[][]string](t, python, "testdata/reference.py", comparisons) {
		c := comparisons[i]
		slices.Sort(theirs)
		slices.Sort(c.ours)
		if total += len(theirs); !slices.Equal(c.ours, theirs) {
			t.Errorf("%.900s\n%.1500s\nours:   %.1200q\ntheirs: %.1200q", c.Shapes[len(prefixes):], c.Data, c.ours, theirs)
		}
	}
	if total == 0 {
		t.Error("nothing failed, so nothing was compared")
	}
	t.Logf("%d validations, %d results", len(comparisons), total)
}

func TestEqualToPySHACLOnRealSites(t *testing.T) {
	python := storetest.Python(t, "pyshacl")
	var comparisons []comparison
	for _, site := range testenv.Sites {
		// pySHACL needs minutes for whole sites.
		const pages = 25
		dataset := storetest.Site(t, site)
		all := dataset.Documents
		dataset.Documents = nil
		for i := range pages {
			dataset.Documents = append(dataset.Documents, all[i*len(all)/pages])
		}
		rules := termRules + richResultRules + homePageRules + strings.ReplaceAll(shopShapes, "https:", "http:")
		comparisons = append(comparisons, newComparison(t, rules, store.FromDataset(dataset)))
	}
	compareWithPySHACL(t, python, comparisons)
}

func TestEqualToPySHACLOnGeneratedShapes(t *testing.T) {
	python := storetest.Python(t, "pyshacl")
	g := generator{rand.New(rand.NewPCG(3, 4))}
	var comparisons []comparison
	for range 400 {
		data := ":Sub rdfs:subClassOf :C ."
		for range 12 {
			data += g.pick(g.node()+" a "+g.pick(":C", ":Sub", "s:Car"), g.fact(), g.fact(), g.fact()) + " .\n"
		}
		target := g.pick("sh:targetClass :C", "sh:targetClass s:Product, :Sub", "sh:targetNode :x, :absent", "sh:targetSubjectsOf :p", "sh:targetObjectsOf :q")
		comparisons = append(comparisons, newComparison(t, ":S "+target+"; "+g.constraint(2)+"; sh:property "+g.property(2)+" .", load(t, data)))
	}
	compareWithPySHACL(t, python, comparisons)
}

type generator struct{ *rand.Rand }

func (g generator) pick(from ...string) string { return from[g.IntN(len(from))] }
func (g generator) node() string               { return g.pick(":x", ":y", ":z", "_:w") }
func (g generator) link() string               { return g.pick(":p", ":q") }

func (g generator) fact() string {
	return g.node() + " " + g.link() + " " + g.pick(g.node(), g.node(), g.node(), "1", "2.5", `"Ab"`, `""`, `"a"@en`, `"b"@en`, `"x"^^xsd:integer`)
}

func (g generator) path() string {
	return g.pick(g.link(), g.link(), g.link(), "(:p :q)", "[ sh:inversePath "+g.link()+" ]", "[ sh:alternativePath (:q [ sh:inversePath :p ]) ]",
		"[ sh:"+g.pick("zeroOrMore", "oneOrMore", "zeroOrOne")+"Path "+g.link()+" ]", "([ sh:oneOrMorePath :p ] :q)")
}

func (g generator) property(depth int) string {
	own := g.pick("sh:minCount 1", "sh:maxCount 1", "sh:minCount 2; sh:severity sh:Warning", "sh:uniqueLang true", "sh:deactivated true",
		"sh:qualifiedValueShape [ "+g.constraint(0)+" ]; sh:qualified"+g.pick("Min", "Max")+"Count 1")
	return "[ sh:path " + g.path() + "; " + own + "; " + g.constraint(depth) + " ]"
}

func (g generator) constraint(depth int) string {
	if depth == 0 || g.IntN(2) == 0 {
		return g.pick("sh:class :C", "sh:class s:Thing", "sh:datatype xsd:"+g.pick("string", "integer"), "sh:datatype rdf:langString",
			"sh:nodeKind sh:"+g.pick("IRI", "Literal", "BlankNodeOrIRI", "BlankNodeOrLiteral"), `sh:pattern "^a"; sh:flags "i"`, `sh:pattern "x$"`,
			`sh:in (:x 1 "Ab")`, "sh:hasValue "+g.pick(":y", "1"), "sh:"+g.pick("min", "max")+"Length 1", `sh:languageIn ("en")`,
			"sh:"+g.pick("min", "max")+g.pick("In", "Ex")+"clusive "+g.pick("1", "2.5"), "sh:"+g.pick("equals ", "disjoint ")+g.link(),
			"sh:closed true; sh:ignoredProperties (rdf:type :p)")
	}
	nested := func() string { return "[ " + g.constraint(depth-1) + " ]" }
	return g.pick("sh:node "+nested(), "sh:not "+nested(), "sh:property "+g.property(depth-1),
		"sh:"+g.pick("and", "or", "xone")+" ("+nested()+" "+g.property(depth-1)+")")
}
