package memory

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"kgaudit/crawl/snapshot"
	_ "kgaudit/crawl/testenv/seeded"
	"kgaudit/explore/llm"
	"kgaudit/explore/llm/llmtest"
	"kgaudit/jsonld/rdf"
)

func TestStrategiesFitTheQuestion(t *testing.T) {
	for question, want := range map[string]string{
		"What are the subclasses of Activity?": "Find what points at it",
		"How many products have no brand?":     "Count or rank",
		"How is Ida connected to Elm Joinery?": "Connect two things",
		"Zebra?":                               "Look one thing up",
	} {
		found := New().Retrieve(question)
		if len(found) > 3 || !slices.ContainsFunc(found, func(s *Strategy) bool { return s.Title == want }) {
			t.Errorf("%s: %v", question, found)
		}
	}
}

func learn(t *testing.T, m *Memory, fault string, replies ...string) Learning {
	t.Helper()
	var responses []llmtest.Response
	for _, reply := range replies {
		responses = append(responses, llmtest.Say(reply))
	}
	client, err := llm.New(llm.Config{Model: "scripted", URL: llmtest.New(t, llmtest.InTurn(responses...)).URL})
	if err != nil {
		t.Fatal(err)
	}
	learning, err := m.Learn(t.Context(), client, Run{Fault: fault, Shown: m.Retrieve("shipping")})
	if err != nil {
		t.Fatal(err)
	}
	return learning
}

func TestLessonsAreJudgedMergedAndRated(t *testing.T) {
	lesson := func(title, steps string) string {
		return fmt.Sprintf(`{"lessons": [{"title": %q, "when": "shipping", "steps": %q}]}`, title, steps)
	}
	m := New()
	if l := learn(t, m, "", "It went well, I think."); l.Judged || m.Strategies[0].Uses != 0 || len(m.Strategies) != 7 {
		t.Errorf("an unreadable verdict was counted: %+v", l)
	}
	learn(t, m, "it ran out of turns", lesson("Shipping is in offers", "guess"))
	l := learn(t, m, "", `{"reason": "fine", "success": true}`, lesson("Shipping in the offer", "describe the product"))
	if got := m.Retrieve("shipping")[0]; len(l.Merged) != 1 || len(m.Strategies) != 8 || got.Steps != "describe the product" {
		t.Errorf("%+v gave %+v", l, got)
	}
	for range 5 {
		learn(t, m, "", `{"reason": "off topic", "success": false}`, `{"lessons": []}`)
	}
	if got := m.Retrieve("shipping")[0]; got.Origin != BuiltIn {
		t.Errorf("a lesson that never worked is still shown: %+v", got)
	}
	for i := range 2 * maxStrategies {
		m.add(&Strategy{Title: fmt.Sprint("t", i), Steps: fmt.Sprint("s", i), Origin: FromSuccess})
	}
	if len(m.Strategies) != maxStrategies || m.Strategies[6].Origin != BuiltIn {
		t.Errorf("%d strategies", len(m.Strategies))
	}
}

func note(text string) rdf.Statement {
	return rdf.Statement{Subject: rdf.NewIRI("urn:a"), Predicate: rdf.NewIRI("urn:says"), Object: rdf.NewString(text)}
}

func TestTheLogAccountsForEveryKeptFactAfterRestoring(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d, texts := newDataset(), rapid.SliceOfN(rapid.StringN(1, -1, -1), 3, 3).Draw(t, "texts")
		for _, action := range rapid.SliceOf(rapid.IntRange(0, 5)).Draw(t, "actions") {
			fact, cause := note(rapid.SampledFrom(texts).Draw(t, "text")), Cause{Reason: texts[0]}
			var err error
			switch action {
			case 0:
				_, err = d.Add(fact, "", cause)
			case 1:
				_, err = d.Add(fact, "a <b>", cause)
			case 2:
				d.Retract(fact, cause)
			case 3:
				_, err = d.Promote("a <b>", cause)
			case 4:
				d.Discard("a <b>")
			case 5:
				saved := d
				if d = newDataset(); d.read(saved.text()) != nil || !slices.Equal(d.statements, saved.statements) {
					t.Fatalf("not restored:\n%s", saved.text())
				}
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		logged := map[string]int{}
		for _, s := range d.statements {
			if s.Graph == logGraph && s.Predicate.Value == rdf.RDF+"type" {
				logged[s.Object.Value]++
			}
		}
		if logged[Namespace+"Addition"]-logged[Namespace+"Retraction"] != d.Kept() {
			t.Fatalf("%d facts, but the log has %v", d.Kept(), logged)
		}
	})
	if _, err := newDataset().Add(rdf.Statement{Subject: rdf.NewIRI("two words")}, "", Cause{}); err == nil {
		t.Error("a fact that cannot be saved was taken")
	}
}

func TestClientsAreToldApart(t *testing.T) {
	for _, c := range []struct {
		a, b   snapshot.Snapshot
		shared bool
	}{
		{snapshot.Snapshot{Source: "https://a.example/", Origin: "https://a.example"}, snapshot.Snapshot{Source: "dist", Origin: "https://a.example"}, true},
		{snapshot.Snapshot{Origin: "https://a.example"}, snapshot.Snapshot{Origin: "https://b.example"}, false},
		{snapshot.Snapshot{Source: "https://a.example/x", Origin: "https://a.example"}, snapshot.Snapshot{Source: "https://a.example/y", Origin: "https://a.example"}, false},
		{snapshot.Snapshot{Origin: "http://localhost:3000"}, snapshot.Snapshot{Origin: "http://localhost:3000"}, false},
		{snapshot.Snapshot{Origin: "https://site.invalid"}, snapshot.Snapshot{Origin: "https://site.invalid"}, false},
		{snapshot.Snapshot{Source: "graph.ttl"}, snapshot.Snapshot{Source: "graph.ttl"}, false},
	} {
		c.a.Kind, c.b.Kind, c.b.Taken = "folder", "folder", time.Unix(1, 0)
		if (folderOf(&c.a) == folderOf(&c.b)) != c.shared {
			t.Errorf("%s %s and %s %s", c.a.Source, c.a.Origin, c.b.Source, c.b.Origin)
		}
	}
}

func TestOneRunHasAMemoryAtATimeAndDamageIsNamed(t *testing.T) {
	root, snap := t.TempDir(), &snapshot.Snapshot{}
	m, err := Open(t.Context(), root, snap)
	if err != nil {
		t.Fatal(err)
	}
	soon, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := Open(soon, root, snap); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a second run got %v", err)
	}
	if err := errors.Join(m.Close(), os.WriteFile(filepath.Join(m.dir, strategiesFile), []byte("[{"), 0o644)); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), root, snap); err == nil || !strings.Contains(err.Error(), "strategies.json is damaged") {
		t.Errorf("got %v", err)
	}
}
