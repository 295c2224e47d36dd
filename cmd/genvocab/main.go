// Command genvocab writes the table that package vocab embeds, from the
// JSON-LD file of a schema.org release that includes retired terms:
//
//	go run ./cmd/genvocab releases/30.0/schemaorg-all-https.jsonld > jsonld/vocab/schemaorg.tsv
//
// The file does not name its release, so the name of its folder must.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const header = `# Facts from the schema.org vocabulary (https://schema.org), licensed CC BY-SA 3.0.
# Written by cmd/genvocab. Do not edit.
# term, name, role, parents or domain, range, enumerations, successor ("-" if retired without one)
`

// names is one or more references, as strings or as {"@id": ...} objects.
// It keeps the short names of those in schema.org, sorted.
type names []string

var reference = regexp.MustCompile(`"schema:([^"]+)"`)

func namesIn(text []byte) (found names) {
	for _, match := range reference.FindAllSubmatch(text, -1) {
		found = append(found, string(match[1]))
	}
	slices.Sort(found)
	return found
}

func (n *names) UnmarshalJSON(text []byte) error { //nolint:unparam // json.Unmarshaler fixes the signature.
	*n = namesIn(text)
	return nil
}

func (n names) String() string { return strings.Join(n, " ") }

type definition struct {
	ID         string          `json:"@id"`
	Types      json.RawMessage `json:"@type"`
	Parents    names           `json:"rdfs:subClassOf"`
	Domain     names           `json:"schema:domainIncludes"`
	Range      names           `json:"schema:rangeIncludes"`
	Successors names           `json:"schema:supersededBy"`
	Section    json.RawMessage `json:"schema:isPartOf"`
}

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: genvocab RELEASE/schemaorg-all-https.jsonld")
		os.Exit(2)
	}
	table, err := generate(os.Args[1])
	if err == nil {
		_, err = os.Stdout.WriteString(table)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "genvocab:", err)
		os.Exit(1)
	}
}

func generate(path string) (string, error) {
	version := regexp.MustCompile(`\d+(\.\d+)+`).FindString(filepath.Base(filepath.Dir(path)))
	if version == "" {
		return "", errors.New("put the file in a folder named for its release, such as 30.0")
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	var release struct {
		Prefixes map[string]string `json:"@context"`
		Graph    []definition      `json:"@graph"`
	}
	if err := json.Unmarshal(text, &release); err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	var table strings.Builder
	fmt.Fprintf(&table, "%srelease\t%s\n", header, version)
	delete(release.Prefixes, "schema")
	for _, prefix := range slices.Sorted(maps.Keys(release.Prefixes)) {
		fmt.Fprintf(&table, "prefix\t%s\t%s\n", prefix, release.Prefixes[prefix])
	}
	slices.SortFunc(release.Graph, func(a, b definition) int { return strings.Compare(a.ID, b.ID) })
	for _, term := range release.Graph {
		if name, ours := strings.CutPrefix(term.ID, "schema:"); ours {
			fmt.Fprintln(&table, strings.TrimRight("term\t"+name+"\t"+term.columns(), "\t"))
		}
	}
	return table.String(), nil
}

func (d definition) columns() string {
	enumerations := namesIn(d.Types)
	role, above := "member", d.Parents
	switch {
	case bytes.Contains(d.Types, []byte("rdf:Property")):
		role, above = "property", d.Domain
	case slices.Contains(enumerations, "DataType"):
		role, above, enumerations = "type", names{"DataType"}, nil
	case bytes.Contains(d.Types, []byte("rdfs:Class")) || len(d.Parents) > 0:
		role = "type"
	}
	successor := ""
	if len(d.Successors) > 0 {
		successor = d.Successors[0]
	} else if bytes.Contains(d.Section, []byte("attic.schema.org")) {
		successor = "-"
	}
	return strings.Join([]string{role, above.String(), d.Range.String(), enumerations.String(), successor}, "\t")
}
