package main

import (
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kgaudit/explore/question"
	"kgaudit/metrics/fix"
)

func TestEachMistakeSaysWhatToDoNext(t *testing.T) {
	t.Parallel()
	site := demoFolder(t)
	locked := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }))
	work := writeFiles(t, map[string]string{"export/Queries.csv": "question\nWhat is tea?\n", "notes.md": "# Notes\n"})
	in := func(t *testing.T, line string, env ...string) ran {
		t.Helper()
		cmd := command(t, strings.Fields(line)...)
		cmd.Dir, cmd.Env = work, append(cmd.Env, env...)
		return finish(t, cmd)
	}
	done := filepath.Join("reports", "shop", "2027-01-04")
	run(t, "audit", site, "-o", filepath.Join(work, done)).want(t, 0)

	for line, advice := range map[string]string{
		"https://me:hunter2@example.com":       "the command comes first",
		"version":                              "kgaudit --version",
		"audti":                                "Did you mean this?",
		"audit ./publik":                       "check the path",
		"audit a https://me:hunter2@b":         "audit takes only SOURCE",
		"audit a --client Acme Ltd":            "quotes around a value with spaces",
		"audit a --maxpages 5":                 "did you mean --max-pages?",
		"audit a -output=b":                    "write --output, with two dashes",
		"audit a --max-pages 10,000":           "--max-pages takes a whole number",
		"audit a --basic-auth=me:hunter2":      "set KGAUDIT_BASIC_AUTH",
		"audit a -o report.html":               "-o names a folder",
		"audit a --questions export":           "export is a folder: name the file in it",
		"audit a --logo logo.png":              "there is no file logo.png",
		"audit a --with notes.md":              "Give an audit's fixes.jsonl",
		"audit a --baseline reports":           "name one, such as " + done,
		"audit " + done + "/result.json":       "a file in one: give " + done,
		"diff " + done:                         "diff needs BEFORE and AFTER, as in: kgaudit diff",
		"diff " + done + " reports/shop":       "name one, such as " + done,
		"diff " + done + "/report.html b":      "a file in one: give " + done,
		"diff " + done + " export":             "make one with kgaudit audit",
		"ask":                                  "ask needs DIR",
		"ask Who?":                             "name the folder that kgaudit audit wrote",
		"ask https://me:hunter2@example.com x": "audit it with kgaudit audit URL",
		"query " + done + " products.rq":       "give - < FILE",
		"judge answers.jsonl":                  "there is no file answers.jsonl",
		"portfolio sites.yaml":                 "there is no file sites.yaml",
		"worker postgres://me:hunter2@db/a":    "as in: kgaudit worker --queue",
	} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			if got := in(t, line).want(t, 2, advice); strings.Contains(got.stderr, "hunter2") {
				t.Errorf("the password is in the message: %s", got.stderr)
			}
		})
	}
	// The scheme may be left out for a server on this machine.
	in(t, "audit "+strings.TrimPrefix(locked, "http://"), "KGAUDIT_BASIC_AUTH=me:wrong").want(t, 3, "HTTP 401", "A user and password were given")
}

func TestTerminalTellsOfOwnQuestionsAndWhatIfs(t *testing.T) {
	t.Parallel()
	before := audit(t, demoFolder(t))
	// A question that only a fix makes answerable.
	describe := before.Fixes[slices.IndexFunc(before.Fixes, func(f fix.Fix) bool { return f.ID == "describe-pages" })]
	gained := before.Questions[slices.IndexFunc(before.Questions, func(q question.Question) bool { return q.ID == describe.Gained[0] })].Text
	files := writeFiles(t, map[string]string{"own.tsv": "question\timpressions\n" + gained + "\t2400\n"})
	own := filepath.Join(files, "own.tsv")
	run(t, "audit", before.dir, "--questions", own).want(t, 0, "Your questions: 0 of 1 answered, or 0% by impressions", "+2,400 in the impressions of your questions")

	whatIf := filepath.Join(files, "what-if")
	fixed := run(t, "audit", before.dir, "--questions", own, "--with", filepath.Join(before.dir, "fixes.jsonl"), "-o", whatIf)
	if fixed.want(t, 0, "Your questions: 1 of 1", "any answer counts"); strings.Contains(fixed.stdout, "With all fixes") {
		t.Errorf("fixes that change no figure are given an outlook:\n%s", fixed.stdout)
	}
	run(t, "diff", before.dir, whatIf, "-o", files).want(t, 0, "What if: The later side has markup that is not published")
	if summary := string(readFile(t, files, "summary.md")); !strings.Contains(summary, "not published") {
		t.Errorf("summary.md passes a what-if off as published:\n%s", summary)
	}
}

func TestASettingsFileSaysWhatIsWrongWithIt(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"max-pages: 10,000\n":          "it takes a whole number",
		"```yaml\ncount: 5\n```\n":     "Line 1 is a Markdown fence",
		"exclude:\n\t- /basket\n":      "Line 2 is indented with a tab",
		"client:\u00a0Elm\ncount: 5\n": "Line 1 has a no-break space",
	} {
		dir := writeFiles(t, map[string]string{"kgaudit.yaml": text})
		run(t, "audit", dir, "--config", filepath.Join(dir, "kgaudit.yaml")).want(t, 2, want)
	}
}
