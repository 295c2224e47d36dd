package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"kgaudit/crawl/testenv"
)

func run(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, output)
	}
	return string(output)
}

func runDemo(t *testing.T, program string) {
	t.Helper()
	elsewhere := t.TempDir()
	run(t, elsewhere, program, "demo", "-o", "demo")
	if page, err := os.ReadFile(filepath.Join(elsewhere, "demo", "report.html")); !bytes.Contains(page, []byte("</html>")) {
		t.Fatalf("the demo wrote no report: %v", err)
	}
}

// compilesEverything skips outside CI: a release's flags share nothing with the
// build cache, so such a test takes minutes.
func compilesEverything(t *testing.T) {
	t.Helper()
	if os.Getenv("KGAUDIT_NO_SKIP") == "" {
		t.Skip("skipped: this test compiles a release from scratch; set KGAUDIT_NO_SKIP=1 to run it")
	}
}

func TestArchiveRunsTheDemo(t *testing.T) {
	compilesEverything(t)
	t.Chdir("../..")
	dist := t.TempDir()
	if err := release("1.2.3", dist, []string{runtime.GOOS + "/" + runtime.GOARCH}); err != nil {
		t.Fatal(err)
	}
	root := "kgaudit_1.2.3_" + runtime.GOOS + "_" + runtime.GOARCH
	archives, _ := filepath.Glob(filepath.Join(dist, root+".*"))
	if len(archives) != 1 {
		t.Fatalf("archives: %v", archives)
	}
	archive, _ := os.ReadFile(archives[0])
	checksums, _ := os.ReadFile(filepath.Join(dist, "checksums.txt"))
	if want := fmt.Sprintf("%x  %s\n", sha256.Sum256(archive), filepath.Base(archives[0])); string(checksums) != want {
		t.Errorf("checksums.txt is %q, want %q", checksums, want)
	}
	run(t, dist, testenv.Program(t, "tar"), "-xf", archives[0])
	for _, name := range []string{"LICENSE", "THIRD-PARTY-NOTICES.txt"} {
		if _, err := os.Stat(filepath.Join(dist, root, name)); err != nil {
			t.Error(err)
		}
	}
	program := filepath.Join(dist, root, "kgaudit")
	if version := run(t, dist, program, "--version"); version != "kgaudit version 1.2.3\n" {
		t.Errorf("--version prints %q", version)
	}
	runDemo(t, program)
}

func TestInstallFromGitRunsTheDemo(t *testing.T) {
	compilesEverything(t)
	git := testenv.Program(t, "git")
	checkout, _ := filepath.Abs("../..")
	if _, err := os.Stat(filepath.Join(checkout, ".git")); err != nil {
		testenv.Missing(t, "a git checkout")
	}
	clone, bin := t.TempDir(), t.TempDir()
	t.Setenv("GOBIN", bin)
	// With the flags of a release, the two tests compile each package once between them.
	t.Setenv("CGO_ENABLED", "0")
	run(t, clone, git, "clone", "--quiet", "--depth=1", "file://"+filepath.ToSlash(checkout), ".")
	run(t, clone, "go", "install", "-trimpath", "./cmd/kgaudit")
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
	runDemo(t, filepath.Join(bin, "kgaudit"))
}

func TestNoticesHoldEveryLicence(t *testing.T) {
	if _, err := os.Stat(filepath.Join(strings.TrimSpace(run(t, ".", "go", "env", "GOROOT")), "LICENSE")); err != nil {
		testenv.Missing(t, "a Go installation that has its licence")
	}
	t.Chdir("../..")
	file, err := notices(runtime.GOOS, runtime.GOARCH)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"CC BY-SA", "Go: LICENSE", "github.com/piprate/json-gold v", "Apache License", "Mozilla Public License", ": NOTICE"} {
		if !bytes.Contains(file.content, []byte(want)) {
			t.Errorf("the notices lack %q", want)
		}
	}
	if bytes.Contains(file.content, []byte("pgregory.net/rapid")) {
		t.Error("the notices name a library that only tests use")
	}
	bare := t.TempDir()
	if err := writeLicences(new(bytes.Buffer), "bare", bare, []string{bare}); err == nil {
		t.Error("a work without a licence passed")
	}
}

func TestZipHoldsTheFiles(t *testing.T) {
	var archive bytes.Buffer
	if err := writeZip(&archive, "root", []entry{{"kgaudit.exe", 0o755, []byte("MZ")}, {"docs/a.md", 0o644, []byte("text")}}); err != nil {
		t.Fatal(err)
	}
	files, err := zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len()))
	if err != nil {
		t.Fatal(err)
	}
	if text, err := fs.ReadFile(files, "root/docs/a.md"); string(text) != "text" || len(files.File) != 2 {
		t.Errorf("read %q of %d files: %v", text, len(files.File), err)
	}
}

func TestVersionMustBeOneWord(t *testing.T) {
	if err := release("1.0 beta", t.TempDir(), nil); err == nil || !strings.Contains(err.Error(), "-version") {
		t.Errorf("error: %v", err)
	}
}
