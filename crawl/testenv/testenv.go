// Package testenv finds what some tests need from outside the repository.
// A test skips where that is missing, except in CI, where it fails.
package testenv

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// Site is one of the real websites in the test data.
type Site struct{ Name, Origin string }

// Sites lists the real websites. Their links name the live hosts, so a crawl
// of one must be given its origin.
var Sites = []Site{
	{"curtismethod", "https://curtismethod.com"},
	{"interpretive-governance", "https://interpretive-governance.org"},
	{"jekyllrb", "https://jekyllrb.com"},
	{"nagoya-bites", "https://nagoya-bites.com"},
	{"purecane", "https://purecane.com"},
	{"rmit-learninglab", "https://learninglab.rmit.edu.au"},
}

// Folder returns the site's document root, which tests must not change.
func (s Site) Folder(t testing.TB) string {
	t.Helper()
	return Unpacked(t, "sites/"+s.Name+".tar.zst")
}

// Missing skips the test for want of something, or fails it where
// KGAUDIT_NO_SKIP is set.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("KGAUDIT_NO_SKIP") != "" {
		t.Fatalf("this test needs %s", what)
	}
	t.Skipf("skipped: this test needs %s", what)
}

// Data returns the path of a file or folder in the test data.
func Data(t testing.TB, name string) string {
	t.Helper()
	root := os.Getenv("KGAUDIT_TESTDATA")
	if root == "" {
		Missing(t, "KGAUDIT_TESTDATA set to the test data folder")
	}
	return filepath.Join(root, name)
}

// Program returns the path of a program on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" on PATH")
	}
	return path
}

// Unpacked returns the folder that an archive in the test data holds.
func Unpacked(t testing.TB, archive string) string {
	t.Helper()
	folder, err := Unpack(Data(t, archive))
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

// Unpack returns the one folder in a .tar.zst archive. It is unpacked once
// into the user's cache and shared between processes.
func Unpack(archive string) (string, error) {
	info, err := os.Stat(archive)
	if err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	cache = filepath.Join(cache, "kgaudit-testdata")
	name := strings.TrimSuffix(filepath.Base(archive), ".tar.zst")
	home := filepath.Join(cache, fmt.Sprintf("%s-%d", name, info.Size()))
	folder := filepath.Join(home, name)
	if _, err := os.Stat(folder); err == nil {
		return folder, nil
	}
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return "", err
	}
	aside, err := os.MkdirTemp(cache, "unpacking")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(aside)
	if err := extract(archive, aside); err != nil {
		return "", err
	}
	// The rename fails when another process got there first, which is as good.
	_ = os.Rename(aside, home)
	_, err = os.Stat(folder)
	return folder, err
}

func extract(archive, into string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	stream, err := zstd.NewReader(file)
	if err != nil {
		return err
	}
	defer stream.Close()
	entries := tar.NewReader(stream)
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if header.Typeflag != tar.TypeReg || !filepath.IsLocal(header.Name) {
			continue
		}
		content, err := io.ReadAll(entries)
		if err != nil {
			return err
		}
		path := filepath.Join(into, header.Name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
}
