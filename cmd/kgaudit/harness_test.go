package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"kgaudit/cmd/internal/cli"
	"kgaudit/cmd/internal/demo"
	"kgaudit/metrics"
)

// TestMain lets the test binary stand in for the command, so that tests run it
// as a process of its own.
func TestMain(m *testing.M) {
	if os.Getenv("KGAUDIT_TEST_AS_COMMAND") != "" {
		os.Exit(cli.Main())
	}
	os.Exit(m.Run())
}

// ran is how a run of the command ended.
type ran struct {
	code           int
	stdout, stderr string
}

// command prepares a run in an empty folder, with none of the user's keys or settings.
func command(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(self, args...)
	cmd.Dir = t.TempDir()
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if name == "KGAUDIT_CHROMIUM" || !strings.HasPrefix(name, "KGAUDIT_") && !strings.HasPrefix(name, "GITHUB_") && !strings.HasSuffix(name, "_KEY") {
			cmd.Env = append(cmd.Env, variable)
		}
	}
	cmd.Env = append(cmd.Env, "KGAUDIT_TEST_AS_COMMAND=1")
	return cmd
}

func finish(t *testing.T, cmd *exec.Cmd) ran {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return ran{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func run(t *testing.T, args ...string) ran {
	t.Helper()
	return finish(t, command(t, args...))
}

// want fails the test unless the run ended with the code and printed each text.
func (r ran) want(t *testing.T, code int, texts ...string) ran {
	t.Helper()
	if r.code != code {
		t.Fatalf("exit code %d, want %d\n%s%s", r.code, code, r.stdout, r.stderr)
	}
	for _, text := range texts {
		if !strings.Contains(r.stdout+r.stderr, text) {
			t.Fatalf("output lacks %q:\n%s%s", text, r.stdout, r.stderr)
		}
	}
	return r
}

// audited is a finished audit.
type audited struct {
	*metrics.Result
	dir string
}

// audit runs an audit that must succeed.
func audit(t *testing.T, source string, flags ...string) audited {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "audit")
	run(t, append([]string{"audit", source, "-o", dir}, flags...)...).want(t, 0)
	return readAudit(t, dir)
}

func readAudit(t *testing.T, dir string) audited {
	t.Helper()
	a := audited{dir: dir}
	if err := json.Unmarshal(readFile(t, dir, "result.json"), &a.Result); err != nil {
		t.Fatal(err)
	}
	return a
}

func readFile(t *testing.T, parts ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(parts...))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// writeFiles makes a folder from slash-separated names and their content.
func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		writeFile(t, filepath.Join(dir, name), []byte(content))
	}
	return dir
}

func writeFile(t *testing.T, name string, content []byte) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, content, 0o644)); err != nil {
		t.Fatal(err)
	}
}

// demoFolder writes the demo's site as a folder of HTML.
func demoFolder(t *testing.T) string {
	t.Helper()
	served, err := demo.Files()
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for name, content := range served {
		if name == "/" {
			name = "/index"
		}
		if path.Ext(name) == "" {
			name += ".html"
		}
		files[name] = string(content)
	}
	return writeFiles(t, files)
}

// edited copies a site, passing each page through edit with its slash-separated
// name. A page for which edit returns nil is left out.
func edited(t *testing.T, root string, edit func(name string, html []byte) []byte) string {
	t.Helper()
	dir := t.TempDir()
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content := readFile(t, root, name)
		if strings.HasSuffix(name, ".html") {
			content = edit(name, content)
		}
		if content != nil {
			writeFile(t, filepath.Join(dir, name), content)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// staticHost serves a folder as a static host would: /a from a/index.html or
// a.html, with Last-Modified, and HTML without a charset.
func staticHost(root string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		base := filepath.Join(root, path.Clean("/"+r.URL.Path))
		for _, name := range []string{base, filepath.Join(base, "index.html"), base + ".html"} {
			info, err := os.Stat(name)
			if err != nil || info.IsDir() {
				continue
			}
			if content, err := os.ReadFile(name); err == nil {
				if strings.HasSuffix(name, ".html") {
					w.Header().Set("Content-Type", "text/html")
				}
				// A date within the second of the answer is no validator, and the file may be just written.
				http.ServeContent(w, r, name, info.ModTime().Add(-time.Hour), bytes.NewReader(content))
				return
			}
		}
		http.NotFound(w, r)
	}
}

func serve(t *testing.T, handler http.Handler) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func exists(parts ...string) bool {
	_, err := os.Stat(filepath.Join(parts...))
	return err == nil
}
