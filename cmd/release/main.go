// Release builds kgaudit's archives for Linux, macOS and Windows, with their
// checksums. Run it from the root of a checkout:
//
//	go run ./cmd/release -version 1.0.0
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

const allTargets = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"

func main() {
	version := flag.String("version", "dev", "the release's `VERSION`")
	dir := flag.String("o", "dist", "write the archives to this `DIR`")
	targets := flag.String("targets", allTargets, "build for these `SYSTEMS`")
	flag.Parse()
	if err := release(strings.TrimPrefix(*version, "v"), *dir, strings.Split(*targets, ",")); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

// entry is a file in an archive.
type entry struct {
	name    string
	mode    fs.FileMode
	content []byte
}

func release(version, dir string, targets []string) error {
	if !regexp.MustCompile(`^\w[\w.+-]*$`).MatchString(version) {
		return fmt.Errorf("-version is written like 1.2.0, not %q", version)
	}
	documents, err := readDocuments()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	var checksums bytes.Buffer
	for _, target := range targets {
		system, processor, _ := strings.Cut(target, "/")
		program, err := build(version, system, processor)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		licences, err := notices(system, processor)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		root, ending, write := fmt.Sprintf("kgaudit_%s_%s_%s", version, system, processor), ".tar.gz", writeTar
		if system == "windows" {
			program.name, ending, write = program.name+".exe", ".zip", writeZip
		}
		var archive bytes.Buffer
		if err := write(&archive, root, append([]entry{program, licences}, documents...)); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, root+ending), archive.Bytes(), 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(archive.Bytes()), root+ending)
		fmt.Println(filepath.Join(dir, root+ending))
	}
	return os.WriteFile(filepath.Join(dir, "checksums.txt"), checksums.Bytes(), 0o644)
}

// readDocuments reads the licence and the manual.
func readDocuments() ([]entry, error) {
	if _, err := os.Stat("cmd/kgaudit"); err != nil {
		return nil, errors.New("run this from the root of kgaudit's checkout")
	}
	var documents []entry
	for _, pattern := range []string{"LICENSE*", "*.md", "docs/*.*", "docs/*/*.*"} {
		names, _ := fs.Glob(os.DirFS("."), pattern)
		for _, name := range names {
			content, err := os.ReadFile(name)
			if err != nil {
				return nil, err
			}
			documents = append(documents, entry{name, 0o644, content})
		}
	}
	return documents, nil
}

// goFor returns a go command for a target.
func goFor(system, processor string, args ...string) *exec.Cmd {
	command := exec.Command("go", args...)
	command.Env, command.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor), os.Stderr
	return command
}

func build(version, system, processor string) (entry, error) {
	work, err := os.MkdirTemp("", "kgaudit-release-")
	if err != nil {
		return entry{}, err
	}
	defer os.RemoveAll(work)
	program := filepath.Join(work, "kgaudit")
	compile := goFor(system, processor, "build", "-trimpath", "-ldflags=-s -w -X kgaudit/cmd/internal/cli.version="+version, "-o", program, "./cmd/kgaudit")
	if err := compile.Run(); err != nil {
		return entry{}, err
	}
	content, err := os.ReadFile(program)
	return entry{"kgaudit", 0o755, content}, err
}

// fileTime is fixed, so that one commit always gives the same archives.
var fileTime = time.Date(2020, time.January, 1, 0, 0, 0, 0, time.UTC)

func writeTar(w io.Writer, root string, entries []entry) error {
	zipped := gzip.NewWriter(w)
	archive := tar.NewWriter(zipped)
	for _, e := range entries {
		if err := archive.WriteHeader(&tar.Header{Name: path.Join(root, e.name), Mode: int64(e.mode), Size: int64(len(e.content)), ModTime: fileTime}); err != nil {
			return err
		}
		if _, err := archive.Write(e.content); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), zipped.Close())
}

func writeZip(w io.Writer, root string, entries []entry) error {
	archive := zip.NewWriter(w)
	for _, e := range entries {
		header := &zip.FileHeader{Name: path.Join(root, e.name), Method: zip.Deflate, Modified: fileTime}
		header.SetMode(e.mode)
		file, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := file.Write(e.content); err != nil {
			return err
		}
	}
	return archive.Close()
}
