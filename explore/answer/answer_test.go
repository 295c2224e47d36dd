package answer

import (
	"strings"
	"testing"

	"kgaudit/explore/llm"
	"kgaudit/explore/llm/llmtest"
	"kgaudit/explore/walk"
	"kgaudit/jsonld/graph"
)

func scripted(t *testing.T, script llmtest.Script) *llm.Client {
	t.Helper()
	client, err := llm.New(llm.Config{Model: "scripted", URL: llmtest.New(t, script).URL})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestRewordingMustKeepTheSubject(t *testing.T) {
	const asked = "Who makes “Oak Stool”?"
	for reply, want := range map[string]string{"Qui fabrique\n« Oak Stool » ?": "Qui fabrique « Oak Stool » ?", "Qui fabrique le tabouret ?": asked, "": asked} {
		if got, err := Reword(t.Context(), scripted(t, llmtest.InTurn(llmtest.Say(reply))), asked, "fr"); err != nil || got != want {
			t.Errorf("%q: got %q, %v", reply, got, err)
		}
	}
}

func TestTheModelsHopIsTaken(t *testing.T) {
	var entities []graph.Entity
	for _, name := range []string{"Ash", "Birch", "Cedar"} {
		entities = append(entities, graph.Entity{IRI: name, Name: name, Facts: []graph.Fact{{Path: "description", Text: "Pale timber."}}})
	}
	g := graph.New(entities, nil)
	for reply, want := range map[string]string{`{"next": 1}`: "Ash", `{"next": 2}`: "Birch", `{"next": 7}`: "Ash", "Birch": "Ash"} {
		agent := Agent{Graph: g, Walker: walk.New(g, nil), Model: scripted(t, llmtest.InTurn(llmtest.Say(reply))), Hops: 1, HopChoice: WhenUnsure}
		a, err := agent.Gather(t.Context(), "timber for boats", walk.Guided)
		if err != nil || a.Outcome != llm.OK || !strings.HasPrefix(a.Evidence[0].Text, want) {
			t.Errorf("%s: %+v, %v", reply, a, err)
		}
	}
}

func TestGuidedDoesNotGuessFromAName(t *testing.T) {
	g := graph.New([]graph.Entity{{IRI: "a", Name: "Steam Bending - Elm Joinery", Types: []string{"WebPage"}}}, nil)
	const guess = "Steam Bending is about Elm Joinery [1]."
	for mode, want := range map[walk.Mode]string{walk.RAG: guess, walk.Guided: Untold} {
		agent := Agent{Graph: g, Walker: walk.New(g, nil), Model: scripted(t, llmtest.InTurn(llmtest.Say(guess))), Hops: 1}
		a, err := agent.Gather(t.Context(), "What is “Steam Bending” about?", mode)
		if err == nil {
			err = agent.Write(t.Context(), a)
		}
		if err != nil || a.Text != want {
			t.Errorf("%s: %+v, %v", mode, a, err)
		}
	}
}
