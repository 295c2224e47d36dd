package report

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"kgaudit/crawl"
	"kgaudit/crawl/snapshot"
	"kgaudit/explore"
	"kgaudit/explore/question"
	"kgaudit/explore/walk"
	"kgaudit/metrics"
	"kgaudit/metrics/check"
	"kgaudit/metrics/fix"
	"kgaudit/metrics/score"
	"kgaudit/metrics/shape"
	"kgaudit/metrics/stats"
)

// awkward is text that would end an element, a string or a template if it were let.
const awkward = `</script></title><img src=x onerror="window.ran=1"><!-- "q" 'q' {{.Score}} ${1} __f__ &amp; 名古屋`

var allModes = []walk.Mode{walk.RAG, walk.RLM, walk.Guided}

// sample is a result with something in every part, and the given text wherever
// a site, or the user, supplies some.
func sample(text string, questions, entities int) *metrics.Result {
	const origin = "https://orchard.example"
	rate := stats.Proportion
	r := &metrics.Result{
		Format: metrics.Format, Version: "1.0.0", Score: new(41), Source: metrics.Source{Kind: snapshot.Site, Name: origin, Origin: origin},
		Settings: metrics.Settings{Count: questions, Hops: 5, Seed: 1, Modes: allModes, Vocabulary: "30.0"},
		Scoring: score.Score{Value: new(41), Penalty: 1, Parts: []score.Part{
			{Kind: question.Page, Weight: 30, Rate: rate(18, 20), Points: 27}, {Kind: question.Fact, Weight: 30, Rate: rate(10, 20), Points: 15}, {Kind: question.Bridge, Weight: 40},
		}},
		Coverage: metrics.Coverage{Pages: 12, Blocks: 14, InvalidBlocks: 2, RecoveredBlocks: 1, RenderedBlocks: 3, NotChecked: 7, Truncated: true,
			Outcomes: map[snapshot.Outcome]int{snapshot.Read: 12, snapshot.Unvisited: 7}, Notes: []string{text}},
		Metrics: metrics.Metrics{
			Entities: entities, Links: entities - 1, Hubs: []metrics.Hub{{Name: text, Type: text}}, Connectivity: stats.Exact(6, 10), Islands: 1, Isolated: 2,
			Degrees: []metrics.Count{{Label: "0", Count: 2}, {Label: "1", Count: 8}}, DeadEnds: stats.Exact(4, 10), DeadEndCauses: []metrics.Count{{Label: "leaf", Count: 4}},
			ProbesAtDeadEnds: rate(5, 40), HopReach: []*stats.Rate{stats.Exact(1, 10)}, AnswerabilityByHop: []*stats.Rate{rate(28, 40), nil},
			Answerability: rate(28, 40), Overreach: rate(1, 44), FailureCauses: []metrics.Count{{Label: "no_link", Count: 12}},
		},
		Mended:       &metrics.Variant{Score: new(47), Entities: 13, Gain: 3},
		Rendered:     &metrics.Variant{Score: new(41), Entities: 12},
		WithAllFixes: fix.Projection{Score: new(58), Answerability: rate(35, 40)},
		Checks:       []check.Status{{Title: "Ids are absolute", Outcome: "passed"}, {Title: "Shapes hold", Outcome: "not_applicable"}},
		Access: &check.Access{Listed: "2026-07", Signals: []string{text}, Crawlers: []check.Crawler{
			{Token: "FindBot", Purpose: "search", Blocked: 3, Line: 4, Rule: text}, {Token: "LearnBot", Purpose: "training", Blocked: 12}, {Token: "AskBot", Purpose: "user fetch"},
		}},
		Atlas: metrics.Atlas{
			Types: []metrics.Count{{Label: text, Count: 8}, {Label: "Person", Count: 2}}, Clusters: []metrics.Cluster{{Name: text, Size: 5, Members: []string{text}}, {Name: "Pears", Size: 3}},
			TypeLinks: []metrics.TypeLink{{From: text, Property: text, To: "Person", Count: 3}, {From: "Person", Property: "knows", To: "Person", Count: 1}},
		},
	}
	examples := []check.Occurrence{{Page: origin + "/a", Block: new(0), Line: 3, Column: 9, Excerpt: text, Message: text}, {Page: "javascript:window.ran=1"}}
	r.Findings = []check.Finding{
		{ID: "n", Check: "anchor", Severity: check.Note, Title: "No outside anchor", Message: text, Count: 1},
		{ID: "i", Check: "island", Severity: check.Error, Title: "Set aside", Ignored: "Agreed with the client: " + text},
		{ID: "w", Check: "dangling", Severity: check.Warning, Title: "References lead nowhere", Message: text, Template: text, Count: 9, Pages: 9, Examples: examples},
		{ID: "e", Check: "syntax", Severity: check.Error, Title: "Invalid JSON", Message: text, Template: text, Count: 2, Pages: 2, Examples: examples},
	}
	for i := range 6 {
		r.Fixes = append(r.Fixes, fix.Fix{ID: fmt.Sprint("fix", i), Title: "Link " + text, Why: text, How: text, Gain: 5 - i, Gained: []string{"q1"}, Pages: 5, After: r.WithAllFixes,
			Tickets: []fix.Ticket{
				{Template: text, Pages: 4, Example: origin + "/a", JSONLD: fmt.Sprintf("{\n  \"name\": %q\n}", text)},
				{Template: "/b/*", Pages: 1, Example: origin + "/b/c", JSONLD: "{}", Replaces: new(0)},
			}})
	}
	r.Fixes[5].NeedsPerson, r.Fixes[5].Tickets = text, nil
	addProbes(r, text, questions)
	for i := range entities {
		r.Atlas.Entities = append(r.Atlas.Entities, metrics.AtlasEntity{Name: fmt.Sprint("Café ", i), Type: "Place", URL: fmt.Sprint(origin, "/", i), Facts: i, Links: 1, DeadEnd: shape.Leaf})
		if i > 0 {
			r.Atlas.Links = append(r.Atlas.Links, metrics.AtlasLink{From: 0, To: i, Property: text})
		}
	}
	r.Atlas.Entities[0] = metrics.AtlasEntity{IRI: text, Name: text, Type: text, URL: "javascript:window.ran=1", Links: entities - 1, Hub: true}
	return r
}

func addProbes(r *metrics.Result, text string, questions int) {
	grades := []question.Grade{{Passed: true}, {Cause: question.NoLink, BrokenHop: 2, Why: text}, {Cause: question.NoValue, BrokenHop: 1, Why: text, SiteSilent: true, Overreach: true}}
	kinds := []question.Kind{question.Page, question.Bridge, question.Fact}
	for i := range questions {
		q := question.Question{ID: fmt.Sprint("q", i), Kind: kinds[i%3], Text: fmt.Sprint(text, " number ", i, "?"), Gold: question.Gold{Page: r.Source.Origin + "/a", Property: "author"}}
		if q.Kind == question.Bridge {
			q.Gold.Route = []question.Waypoint{{Name: text}, {Page: r.Source.Origin + "/second"}, {Page: r.Source.Origin + "/third"}}
		}
		r.Questions = append(r.Questions, q)
	}
	for _, mode := range allModes {
		m := &r.Metrics
		r.Modes = append(r.Modes, metrics.Mode{Mode: mode, Answerability: m.Answerability, Overreach: m.Overreach, Abstentions: stats.Proportion(15, 44),
			ByKind: map[question.Kind]*stats.Rate{question.Page: stats.Proportion(18, 20)}})
		for i, q := range r.Questions {
			r.Probes = append(r.Probes, metrics.Probe{ID: q.ID, Question: q.Text, Kind: q.Kind, Mode: mode, Stop: walk.Answered, Grade: grades[i%3], Answer: text, Note: text,
				Path: []metrics.Step{{Name: text, Type: text, By: "search"}, {Name: "Ann", Type: "Person", By: "link", Property: text, Backwards: true}}})
		}
	}
}

// audited runs the real audit on a folder of pages.
func audited(t testing.TB, folder, origin string) *metrics.Result {
	t.Helper()
	store, err := snapshot.Open(t.TempDir())
	must(t, err)
	defer store.Close()
	snap, err := crawl.Folder(t.Context(), folder, store, crawl.Options{Origin: origin})
	must(t, err)
	audit, err := metrics.Run(explore.Open(snap), metrics.Options{Count: 150, Hops: walk.DefaultHops, Seed: 1, Modes: allModes})
	must(t, err)
	return audit.Result
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// written returns one of the files of an audit folder.
func written(t testing.TB, name string, r *metrics.Result, look Look) []byte {
	t.Helper()
	for _, file := range Files(r, look) {
		if file.Name == name {
			var content bytes.Buffer
			must(t, file.Write(&content))
			return content.Bytes()
		}
	}
	t.Fatalf("there is no %s", name)
	return nil
}

func parsed(t testing.TB, r *metrics.Result) *goquery.Document {
	t.Helper()
	page, err := goquery.NewDocumentFromReader(bytes.NewReader(written(t, "report.html", r, Look{})))
	must(t, err)
	return page
}

func wantText(t testing.TB, got string, wanted ...string) {
	t.Helper()
	got = strings.Join(strings.Fields(got), " ")
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in: %s", want, clip(1500, got))
		}
	}
}
