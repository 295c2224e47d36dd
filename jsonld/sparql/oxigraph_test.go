package sparql

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"kgaudit/crawl/testenv"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/store"
	"kgaudit/jsonld/store/storetest"
	"kgaudit/jsonld/xsd"
)

func TestEqualToOxigraphOnRealSites(t *testing.T) {
	python := storetest.Python(t, "pyoxigraph")
	for i, site := range testenv.Sites {
		t.Run(site.Name, func(t *testing.T) {
			data := store.FromDataset(storetest.Site(t, site))
			compareWithOxigraph(t, python, data, siteQueries(data, uint64(i)))
		})
	}
}

func TestEqualToOxigraphOnNestedPatterns(t *testing.T) {
	python := storetest.Python(t, "pyoxigraph")
	g := newGenerator(1)
	data := storetest.Turtle(t, g.graph(), g.graph(), g.graph())
	var queries []string
	for range 2000 {
		queries = append(queries, "SELECT ?a ?b ?c ?d ?g "+g.group(3))
	}
	compareWithOxigraph(t, python, data, queries)
}

func TestEqualToOxigraphOnFunctions(t *testing.T) {
	compareWithOxigraph(t, storetest.Python(t, "pyoxigraph"), shop(t), functionQueries())
}

func compareWithOxigraph(t *testing.T, python string, data *store.Store, queries []string) {
	type request struct {
		NQuads  string
		Queries []string
	}
	type reply struct {
		Result
		Seconds float64
		Error   string
	}
	// The union is given as the default graph, since Oxigraph's own union repeats a triple for each graph.
	asked := request{NQuads: storetest.Text(data, slices.Concat(data.Match(0, 0, 0), data.MatchNamed(0, 0, 0, 0)))}
	for _, query := range queries {
		asked.Queries = append(asked.Queries, prefixes+query)
	}
	var ourSeconds, theirSeconds []float64
	answered := 0
	for i, theirs := range storetest.Ask[[]reply](t, python, "testdata/oxigraph.py", asked) {
		start := time.Now()
		ours, err := answer(t.Context(), data, asked.Queries[i])
		ourSeconds, theirSeconds = append(ourSeconds, time.Since(start).Seconds()), append(theirSeconds, theirs.Seconds)
		if err != nil || theirs.Error != "" {
			t.Errorf("%s\nours: %v\ntheirs: %s", queries[i], err, theirs.Error)
			continue
		}
		ordered := strings.Contains(queries[i][strings.LastIndex(queries[i], "}")+1:], "ORDER BY")
		got, want := lines(ours, ordered), lines(&theirs.Result, ordered)
		if !slices.Equal(got, want) {
			t.Errorf("%s\n%d rows against %d\nonly ours:   %.400q\nonly theirs: %.400q", queries[i], len(got), len(want), lacking(got, want), lacking(want, got))
		}
		if len(ours.Rows) > 0 || ours.Boolean {
			answered++
		}
	}
	if answered < len(queries)/3 {
		t.Errorf("only %d of %d queries matched anything", answered, len(queries))
	}
	t.Logf("%d triples, %d queries, %d with results; ours %s; Oxigraph %s",
		len(data.Match(0, 0, 0)), len(queries), answered, summary(ourSeconds), summary(theirSeconds))
}

func summary(seconds []float64) string {
	slices.Sort(seconds)
	total := 0.0
	for _, s := range seconds {
		total += s
	}
	return fmt.Sprintf("median %.3f ms, total %.0f ms", 1000*seconds[len(seconds)/2], 1000*total)
}

// lacking returns the first few of these lines that are not among those.
func lacking(these, those []string) (missing []string) {
	for _, line := range these {
		if len(missing) < 4 && !slices.Contains(those, line) {
			missing = append(missing, line)
		}
	}
	return missing
}

// lines writes a result so that equal values are equal text: Oxigraph respells
// numbers and moments, and keeps more digits of a quotient.
func lines(result *Result, ordered bool) []string {
	var rows []string
	for _, row := range result.Rows {
		var cells []string
		for i, term := range row {
			value := xsd.Of(term)
			switch {
			case term.Kind == 0:
				continue
			case value.IsNumber():
				term.Value = fmt.Sprintf("%.12g", value.Number)
			case value.Kind == xsd.Boolean || isMoment(value):
				term.Value = fmt.Sprint(value.Number)
			}
			cells = append(cells, result.Variables[i]+"="+strings.ReplaceAll(term.String(), rdf.XSD, ""))
		}
		slices.Sort(cells)
		rows = append(rows, strings.Join(cells, " "))
	}
	if !ordered {
		slices.Sort(rows)
	}
	return append(rows, fmt.Sprint(result.Boolean, slices.Sorted(slices.Values(result.Variables))))
}
