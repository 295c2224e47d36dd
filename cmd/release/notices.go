package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const noticesHead = `kgaudit includes the works below, each under its own terms. They are unchanged, and the source of each
is the Go module of that path and version: see https://pkg.go.dev, or run "go mod download PATH@VERSION".

Its table of schema.org terms is derived from the schema.org vocabulary (https://schema.org), and is licensed
CC BY-SA 3.0 (https://creativecommons.org/licenses/by-sa/3.0/). It keeps the terms and their relations, without their descriptions.
`

// notices gathers the licences of all that is compiled into the program for a
// target. Most of them allow a binary to be passed on only with their text.
func notices(system, processor string) (entry, error) {
	const format = "{{if .Standard}}Go\t{{.Root}}{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Version}}\t{{.Module.Dir}}{{end}}\t{{.Dir}}"
	listing, err := goFor(system, processor, "list", "-deps", "-f", format, "./cmd/kgaudit").Output()
	if err != nil {
		return entry{}, err
	}
	// A package that was copied into a module may have its own licence beside it.
	roots, folders := map[string]string{}, map[string][]string{}
	for line := range strings.Lines(string(listing)) {
		if fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t"); len(fields) == 3 {
			work, root := fields[0], fields[1]
			roots[work] = root
			for folder := fields[2]; strings.HasPrefix(folder, root); folder = filepath.Dir(folder) {
				folders[work] = append(folders[work], folder)
			}
		}
	}
	text := bytes.NewBufferString(noticesHead)
	for _, work := range slices.Sorted(maps.Keys(roots)) {
		slices.Sort(folders[work])
		if err := writeLicences(text, work, roots[work], slices.Compact(folders[work])); err != nil {
			return entry{}, err
		}
	}
	return entry{"THIRD-PARTY-NOTICES.txt", 0o644, text.Bytes()}, nil
}

var licenceName = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|notice|patents)([-_][\w.-]+|\.(md|txt|rst))?$`)

// writeLicences appends the licence files in some folders of a work. It fails if there is none.
func writeLicences(text *bytes.Buffer, work, root string, folders []string) error {
	before := text.Len()
	for _, folder := range folders {
		files, err := os.ReadDir(folder)
		if err != nil {
			return err
		}
		for _, file := range files {
			if file.IsDir() || !licenceName.MatchString(file.Name()) || filepath.Ext(file.Name()) == ".go" {
				continue
			}
			name := filepath.Join(folder, file.Name())
			licence, err := os.ReadFile(name)
			if err != nil {
				return err
			}
			fmt.Fprintf(text, "\n======== %s: %s\n\n%s\n", work, filepath.ToSlash(name[len(root)+1:]), bytes.TrimSpace(licence))
		}
	}
	if text.Len() == before {
		return fmt.Errorf("%s has no licence file in %s, so it cannot be passed on", work, root)
	}
	return nil
}
