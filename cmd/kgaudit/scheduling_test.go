package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"kgaudit/cmd/internal/demo"
	"kgaudit/crawl/testenv"
)

func TestVersionAndCompletion(t *testing.T) {
	t.Parallel()
	run(t, "--version").want(t, 0, "kgaudit version ")
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		run(t, "completion", shell).want(t, 0, "__complete")
	}
	run(t, "__complete", "port").want(t, 0, "portfolio")
	run(t, "__complete", "audit", "--fail-on-r").want(t, 0, "--fail-on-regression")
}

// checkoutCopy copies the action's files into a new git repository, under a folder.
func checkoutCopy(t *testing.T, under string) string {
	t.Helper()
	files := map[string]string{".github/workflows/audit.yml": string(readFile(t, "../../docs/examples/github-scheduled.yml"))}
	for _, name := range []string{"action.yml", "action/audit.sh"} {
		files[filepath.Join(under, name)] = string(readFile(t, "../..", name))
	}
	dir := writeFiles(t, files)
	for _, args := range []string{"init -q", "add .", "-c user.name=test -c user.email=test@example.com commit -qm files"} {
		git := exec.Command(testenv.Program(t, "git"), strings.Fields(args)...)
		git.Dir = dir
		finish(t, git).want(t, 0)
	}
	return dir
}

func TestActionlintAcceptsTheWorkflow(t *testing.T) {
	t.Parallel()
	lint := exec.Command(testenv.Program(t, "actionlint"))
	lint.Dir = checkoutCopy(t, ".kgaudit")
	finish(t, lint).want(t, 0)
}

// scheduledScripts returns the shell steps of the action and of the GitLab example.
// The action's get their inputs from variables named after them, as in source and accept.
func scheduledScripts(t *testing.T) map[string]string {
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				Run string
				Env map[string]string
			}
		}
	}
	var gitlab struct{ Kgaudit struct{ Script []string } }
	if yaml.Unmarshal(readFile(t, "../../action.yml"), &action) != nil || yaml.Unmarshal(readFile(t, "../../docs/examples/gitlab-scheduled.yml"), &gitlab) != nil {
		t.Fatal("the action or the GitLab example is not YAML of the expected form")
	}
	var github []string
	for _, step := range action.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("an expression is pasted into a shell step: %s", step.Run)
		}
		for variable, expression := range step.Env {
			input := strings.TrimPrefix(strings.Trim(expression, "${} "), "inputs.")
			github = append(github, "export "+variable+`="${`+strings.ReplaceAll(input, "-", "_")+"-"+action.Inputs[input].Default+`}"`)
		}
		github = append(github, step.Run)
	}
	return map[string]string{
		"github": strings.Join(github, "\n"),
		"gitlab": "export AUDIT_SOURCE=$source AUDIT_ORIGIN=$origin AUDIT_ACCEPT=${accept-}\n" + strings.Join(gitlab.Kgaudit.Script, "\n"),
	}
}

func TestScheduledJobsKeepTheBaseline(t *testing.T) {
	t.Parallel()
	// The test binary is already built, so "go install" only links to it. cmd/release tests the real one.
	const install = `go() { mkdir -p "$GOBIN"; ln -sf "$0" "$GOBIN/kgaudit"; }` + "\n"
	bash, source := testenv.Program(t, "bash"), checkoutCopy(t, ".")
	for name, script := range scheduledScripts(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site, work := newClientSite(t), t.TempDir()
			var baseline []byte
			night := func(code int, says string, moves bool, env ...string) {
				t.Helper()
				self := command(t)
				cmd := exec.Command(bash, "-ec", install+script, self.Path)
				cmd.Dir, cmd.Env = work, append(append(self.Env, env...), "source="+site.url, "origin="+demo.Origin, "TMPDIR="+self.Dir, "RUNNER_TEMP="+self.Dir,
					"GITHUB_ACTION_PATH="+source, "GITHUB_OUTPUT="+filepath.Join(work, "outputs"), "KGAUDIT_GIT_URL=file://"+source)
				finish(t, cmd).want(t, code, says)
				now, _ := os.ReadFile(filepath.Join(work, "kgaudit-baseline", "snapshot.bin"))
				if moved := !bytes.Equal(now, baseline); moved != moves {
					t.Fatalf("after %q the baseline moved: %t", says, moved)
				}
				baseline = now
			}
			night(0, "There is no baseline", true)
			night(0, "Verdict: same", true)
			site.broken.Store(true)
			night(1, "Verdict: worse", false)
			if outputs := string(readFile(t, work, "outputs")); !strings.HasSuffix(outputs, "verdict=worse\nbaseline-updated=false\n") || strings.HasPrefix(outputs, "score=\n") {
				t.Errorf("outputs: %s", outputs)
			}
			night(0, "Verdict: worse", false, "fail_on_regression=false", "AUDIT_FAIL_ON_REGRESSION=false")
			site.down.Store(true)
			night(3, "kgaudit:", false)
			site.down.Store(false)
			night(0, "Accepting", true, "accept=true")
		})
	}
}
