package main

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/joshdk/go-junit"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"kgaudit/crawl/render"
	"kgaudit/crawl/testenv"
)

func TestGates(t *testing.T) {
	before := auditFiles(t, blog{}.files())
	strung, repriced := auditFiles(t, blog{author: `"NAME"`}.files()).dir, auditFiles(t, blog{price: "45"}.files()).dir
	inputs := writeFiles(t, map[string]string{
		"pins.csv":    "question,answer,pinned\nHow much does the Split Leg Apron cost?,42,yes\n",
		"budget.yaml": "fail-on-regression: yes\nbudget:\n  links: 9000\n  dead-ends: <= 100%\n",
		"ignore.yaml": "ignore:\n- check: invalid-json\n  reason: known\n",
	})
	pins := filepath.Join(inputs, "pins.csv")
	pinned := audit(t, before.dir, "--questions", pins).dir
	withJunk := writeFiles(t, replacing(blog{}.files(), "apron", "<main>", `<script type="application/ld+json">{,}</script><main>`))
	for _, c := range []struct {
		args []string
		code int
		says []string
	}{
		{[]string{before.dir, "--fail-under", "10", "--budget", "errors=0,dead_ends<=100%"}, 0, []string{"Gate passed: score >= 10", "Gate passed: errors <= 0"}},
		{[]string{strung, "--fail-under", "99", "--baseline", before.dir}, 1, []string{"Gate failed: score >= 99", ", and was ", "author went from", "posts/0.html:"}},
		{[]string{strung, "--baseline", before.dir}, 0, []string{"Verdict: worse"}},
		{[]string{strung, "--baseline", before.dir, "--fail-on-new", "error"}, 0, nil},
		{[]string{strung, "--baseline", before.dir, "--fail-on-new", "warning"}, 1, []string{"New warning:"}},
		{[]string{withJunk, "--origin", blogOrigin, "--baseline", before.dir, "--fail-on-regression"}, 1, []string{"New error:", "apron.html:"}},
		{[]string{withJunk, "--origin", blogOrigin, "--baseline", before.dir, "--fail-on-regression", "--config", filepath.Join(inputs, "ignore.yaml")}, 0, nil},
		{[]string{repriced, "--questions", pins}, 1, []string{"Gate failed: pinned: How much"}},
		{[]string{repriced, "--baseline", pinned}, 1, []string{"went from “42” to “45”", "/apron"}},
		{[]string{withJunk, "--origin", blogOrigin, "--baseline", pinned, "--exclude", "/apron"}, 3, []string{"Gate undecided: pinned"}},
		{[]string{before.dir, "--config", filepath.Join(inputs, "budget.yaml")}, 1, []string{"no --baseline", "Gate failed: links >= 9000", "Gate passed: dead_ends <= 100%"}},
		{[]string{before.dir, "--budget", "own_answerability=50%"}, 3, []string{"nothing to measure"}},
		{[]string{before.dir, "--fail-on-regression"}, 2, []string{"--baseline"}},
		{[]string{before.dir, "--fail-under", "101"}, 2, nil},
		{[]string{before.dir, "--budget", "speed=1"}, 2, []string{"no measure is called"}},
	} {
		dir := filepath.Join(t.TempDir(), "audit")
		run(t, append([]string{"audit", "-o", dir}, c.args...)...).want(t, c.code, c.says...)
		if finished := exists(dir, "result.json") && exists(dir, "report.html"); finished != (c.code != 2) {
			t.Errorf("%v: finished is %t", c.args, finished)
		}
	}
	run(t, "diff", pinned, repriced).want(t, 1, "Gate failed: pinned")
}

func TestOutputsForCI(t *testing.T) {
	before := auditFiles(t, blog{}.files())
	const awkward = "@team <b>[x](y) \x1b[31m | www.evil.example"
	files := blog{author: `"NAME ` + strings.ReplaceAll(awkward, "\x1b", `\u001b`) + `"`}.files()
	files["apron.html"] = withBrokenScripts(files["apron.html"])
	cmd := command(t, "audit", "built site", "--origin", blogOrigin, "-o", "out", "--baseline", before.dir, "--fail-on-regression", "--fail-under", "1")
	for name, text := range files {
		writeFile(t, filepath.Join(cmd.Dir, "built site", name), []byte(text))
	}
	steps := filepath.Join(cmd.Dir, "steps.md")
	writeFile(t, steps, []byte("earlier step\n"))
	cmd.Env = append(cmd.Env, "GITHUB_STEP_SUMMARY="+steps)
	if strings.Contains(finish(t, cmd).want(t, 1).stdout, "\x1b") {
		t.Error("the site's text steers the terminal")
	}
	out := filepath.Join(cmd.Dir, "out")

	summary := string(readFile(t, out, "summary.md"))
	if string(readFile(t, steps)) != "earlier step\n"+summary {
		t.Error("the summary was not appended")
	}
	for _, want := range []string{"worse than before", "**failed** `no regression`", "`apron.html:3`", "`@team` \\<b\\>\\[x\\]"} {
		if !strings.Contains(summary, want) {
			t.Errorf("the summary lacks %s:\n%s", want, summary)
		}
	}

	log, err := sarif.FromBytes(readFile(t, out, "findings.sarif"))
	if err != nil {
		t.Fatal(err)
	}
	// The library validates what it would write back, without filling in the standard's defaults.
	log.Runs[0].Language, log.Runs[0].Tool.Driver.Language, log.Runs[0].NewlineSequences = "en-US", "en-US", []string{"\r\n", "\n"}
	if err := log.Validate(); err != nil {
		t.Error(err)
	}
	for _, rule := range []string{"regression", "invalid-json"} {
		if !slices.ContainsFunc(log.Runs[0].Results, func(r *sarif.Result) bool {
			at := r.Locations[0].PhysicalLocation
			return *r.RuleID == rule && *at.ArtifactLocation.URI == "built%20site/apron.html" && *at.Region.StartLine == 3
		}) {
			t.Errorf("no %s at line 3 of built site/apron.html", rule)
		}
	}

	suites, err := junit.IngestFile(filepath.Join(out, "junit.xml"))
	if err != nil || len(suites) != 2 {
		t.Fatal(len(suites), err)
	}
	if gates, checks := suites[0].Totals, suites[1].Totals; gates.Failed != 1 || gates.Passed != 1 || checks.Failed != 1 || checks.Skipped == 0 {
		t.Errorf("gates %+v, checks %+v", gates, checks)
	}
	if !bytes.Contains(readFile(t, out, "badge.svg"), []byte("/100</text>")) {
		t.Error("the badge has no score")
	}
}

func TestPDF(t *testing.T) {
	root := writeFiles(t, blog{}.files())
	cmd := command(t, "audit", root, "-o", "out", "--pdf")
	cmd.Env = append(cmd.Env, "KGAUDIT_CHROMIUM="+filepath.Join(root, "no-browser"))
	if finish(t, cmd).want(t, 3, "--pdf"); exists(cmd.Dir, "out") {
		t.Error("the audit began without a browser")
	}
	if _, err := render.Find(); err != nil {
		testenv.Missing(t, "Chromium")
	}
	if !bytes.HasPrefix(readFile(t, audit(t, root, "--pdf").dir, "report.pdf"), []byte("%PDF")) {
		t.Error("report.pdf is no PDF")
	}
}
