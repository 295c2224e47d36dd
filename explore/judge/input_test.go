package judge

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestCasesAsPeopleSaveThem(t *testing.T) {
	const first, second = `{"id": "a", "question": "Où?", "evidence": ["x"], "answer": "40"}`, `{"id": 2, "evidence": [], "answer": ""}`
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(first + "\r\n" + second)
	for _, file := range []string{
		first + "\n" + second + "\n",
		"\uFEFF" + first + "\r\n\r\n\uFEFF" + second,
		"[\n" + strings.ReplaceAll(first, ", ", ",\n") + ",\n" + second + "\n]",
		`{"ID": "a", "Question": "Où?", "Evidence": "x", "Answer": 40, "note": 1}{"question": null, "evidence": [], "answer": ""}`,
		wide,
	} {
		cases, err := ReadCases(strings.NewReader(file))
		got := ""
		for _, c := range cases {
			got += fmt.Sprintf("%s %q %#v %q;", c.ID, c.Question, c.Evidence, c.Answer)
		}
		if want := `"a" "Où?" []string{"x"} "40";2 "" []string{} "";`; got != want {
			t.Errorf("%q: got %s, %v", file, got, err)
		}
	}
}

func TestABadCaseNamesItsLine(t *testing.T) {
	const good = "{\n\"answer\": \"x\"}\n"
	for file, want := range map[string]string{
		"\n":                            "nothing to judge",
		good + `{"answer": "cut`:        "line 3 is not JSON",
		good + `{"response": "x"}`:      `line 3: "answer" must be given`,
		good + `"text"`:                 "line 3: expected an object",
		good + "{\"answer\": \"\xe9\"}": "line 3: the text is not UTF-8",
		`{"answer": "` + strings.Repeat("x", maxAnswerSize) + `"}`: "over 64 KiB",
	} {
		if _, err := ReadCases(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func FuzzReadCases(f *testing.F) {
	f.Add(`[{"id": 1, "evidence": [{"a": null}], "answer": "x"}]`)
	f.Fuzz(func(t *testing.T, file string) {
		cases, _ := ReadCases(strings.NewReader(file))
		for _, c := range cases {
			if !json.Valid(c.ID) {
				t.Errorf("id %q", c.ID)
			}
		}
	})
}
