package question_test

import (
	"strings"
	"testing"

	"kgaudit/explore/question"
	"kgaudit/explore/walk"
)

func TestOwnQuestionsTellGapsFromMisses(t *testing.T) {
	site := forge(func(name string) string {
		return map[string]string{"Anvil": `"description":"It is forged steel. Smiths hammer on it."`, "Bellows": `"sku":"B1"`}[name]
	})
	view := question.NewView(site.Content(), site.Graph, true)
	for _, c := range []struct {
		text  string
		gold  question.Gold
		cause question.Cause
		why   string
	}{
		{text: "best anvils"},
		{text: "bellows", cause: question.NoText, why: "no sentence that describes"},
		{text: "anvil price", cause: question.NoText, why: "gives no price"},
		{text: "parking", cause: question.NoText, why: "shares a word"},
		{text: "anvil delivery", cause: question.NoText, why: "in other words"},
		{text: "steel smiths", cause: question.NotFound, why: "has every word"},
		{"striking surface", question.Gold{Page: "/Anvil", Expected: "forged steel"}, question.NotFound, "did not reach"},
		{"striking surface", question.Gold{Page: "/Anvil", Expected: "cast iron"}, question.NoText, "cast iron"},
		{"chisel", question.Gold{Page: "/Chisel"}, question.NoEntity, "No markup"},
	} {
		probe := site.Walker().Run(c.text, walk.Guided, 0)
		grade := view.Grade(question.Question{Kind: question.Own, Text: c.text, Gold: c.gold}, &probe)
		if grade.Passed != (c.cause == "") || grade.Cause != c.cause || !strings.Contains(grade.Why, c.why) {
			t.Errorf("%s: got %+v, want %s, %q", c.text, grade, c.cause, c.why)
		}
	}
}
