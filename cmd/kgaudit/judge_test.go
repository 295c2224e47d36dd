package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"kgaudit/explore/judge"
	"kgaudit/explore/llm/llmtest"
	"kgaudit/metrics/study"
)

type judgedLine struct {
	ID          json.RawMessage
	Supported   *bool
	Claims      []judge.Claim
	Scores      *study.Scores
	NotMeasured string `json:"not_measured"`
	Evidence    []judge.Source
}

func judgedLines(t *testing.T, r ran) (lines []judgedLine) {
	t.Helper()
	for text := range strings.Lines(r.want(t, 0).stdout) {
		var line judgedLine
		if err := json.Unmarshal([]byte(text), &line); err != nil {
			t.Fatal(err)
		}
		lines = append(lines, line)
	}
	return lines
}

func casesFile(t *testing.T, lines ...string) string {
	t.Helper()
	return filepath.Join(writeFiles(t, map[string]string{"cases.jsonl": strings.Join(lines, "\r\n")}), "cases.jsonl")
}

const stools = `"question": "What does the Oak Stool cost?", "evidence": ["Oak Stool: price 40", "Pine Stool: price 55"]`

func TestJudgeChecksEachLineInOrder(t *testing.T) {
	lines := judgedLines(t, run(t, "judge", casesFile(t,
		`{"id": "right", `+stools+`, "answer": "It costs 40."}`,
		`{"id": 9007199254740993, `+stools+`, "answer": "It costs 55."}`,
		`{`+stools+`, "answer": "The site does not tell."}`)))
	if len(lines) != 3 || !*lines[0].Supported || *lines[1].Supported || string(lines[1].ID) != "9007199254740993" ||
		!strings.Contains(lines[1].Claims[0].Reason, "Pine Stool") || !*lines[2].Supported || lines[2].Claims == nil {
		t.Errorf("%+v", lines)
	}
	run(t, "judge", casesFile(t, `{`+stools+`, "answer": "40"}`, `{"answer": "40"}`)).want(t, 2, "line 2", "--audit")
	run(t, "judge", "absent.jsonl").want(t, 2, "absent.jsonl")
}

func TestJudgeTakesEvidenceFromAnAudit(t *testing.T) {
	product := func(name, price string) string {
		return `{"@type": "Product", "@id": "https://shop.example/` + price + `", "name": "` + name + ` Stool", "color": "green",
			"offers": {"@type": "Offer", "price": "` + price + `"}, "brand": {"@type": "Organization", "name": "` + name + `wood Joinery"}}`
	}
	shop := writeFiles(t, map[string]string{"shop.jsonld": `{"@context": "https://schema.org", "@graph": [` + product("Oak", "40") + "," + product("Pine", "55") + `]}`})
	a := audit(t, filepath.Join(shop, "shop.jsonld"))
	lines := judgedLines(t, run(t, "judge", "--audit", a.dir, casesFile(t,
		`{"answer": "The Oak Stool costs 40. It is green. It is made by Oakwood Joinery."}`,
		`{"question": "What does the Oak Stool cost?", "evidence": ["Oak Stool: price 55"], "answer": "It costs 55."}`,
		`{"answer": "The Pine Stool is made by Oakwood Joinery."}`)))
	if !*lines[0].Supported || len(lines[0].Claims) != 3 || len(lines[0].Evidence) == 0 || *lines[1].Supported || *lines[2].Supported {
		t.Errorf("%+v", lines)
	}
}

func TestJudgeWithAModel(t *testing.T) {
	server := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		if strings.Contains(call.User, "costs 55") {
			return llmtest.Say("No comment.")
		}
		return boaster(call)
	})
	file := casesFile(t, `{`+stools+`, "answer": "It costs 40 [1]. `+invention+`"}`, `{`+stools+`, "answer": "It costs 55."}`)
	cache := t.TempDir()
	judge := func(flags ...string) ran {
		cmd := command(t, append([]string{"judge", file, "--model", "scripted", "--model-url", server.URL}, flags...)...)
		cmd.Env = append(cmd.Env, "XDG_CACHE_HOME="+cache, "HOME="+cache, "LocalAppData="+cache)
		return finish(t, cmd)
	}
	if judge("--dry-run").want(t, 0, "2 calls"); len(server.Calls()) > 0 {
		t.Fatal("a dry run called the model")
	}
	for range 2 {
		lines := judgedLines(t, judge())
		if *lines[0].Supported || lines[0].Claims[1].Supported || lines[0].Scores.CitationPrecision != 10 ||
			lines[1].Supported != nil || lines[1].NotMeasured != "unparsable" || len(server.Calls()) != 2 {
			t.Errorf("%d calls: %+v", len(server.Calls()), lines)
		}
	}
}
