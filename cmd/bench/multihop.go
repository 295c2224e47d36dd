package main

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"
)

// passageBase is the start of each passage's address. Its id follows.
const passageBase = "https://passages.example/"

type passage struct{ ID, Title, Text string }

type multihopQuestion struct {
	Question string
	GoldIDs  []string `json:"gold_ids"`
}

// readRows reads a gzipped JSON Lines file of the test data.
func readRows[Row any](name string) ([]Row, error) {
	path, err := testData(name)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	stream, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var rows []Row
	for decoder := json.NewDecoder(stream); decoder.More(); {
		var row Row
		if err := decoder.Decode(&row); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// passagesAsJSONLD writes an Article for each passage, which mentions the
// passages whose titles it names: as whole words, in the title's own case, and
// without a closing remark in brackets.
func passagesAsJSONLD(passages []passage) ([]byte, error) {
	type reference struct {
		ID string `json:"@id"`
	}
	type article struct {
		reference
		Type        string      `json:"@type"`
		Name        string      `json:"name"`
		URL         string      `json:"url"`
		Description string      `json:"description"`
		Mentions    []reference `json:"mentions,omitempty"`
	}
	split := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	titles := make([][]string, len(passages))
	byFirstWord := map[string][]int{}
	for i, p := range passages {
		bare, _, _ := strings.Cut(p.Title, " (")
		if titles[i] = split(bare); len(titles[i]) > 0 {
			byFirstWord[titles[i][0]] = append(byFirstWord[titles[i][0]], i)
		}
	}
	articles := make([]article, len(passages))
	for i, p := range passages {
		a := article{reference{passageBase + p.ID}, "Article", p.Title, passageBase + p.ID, p.Text, nil}
		words := split(p.Text)
		for at, word := range words {
			for _, other := range byFirstWord[word] {
				title, target := titles[other], reference{passageBase + passages[other].ID}
				if other != i && slices.Equal(words[at:min(len(words), at+len(title))], title) && !slices.Contains(a.Mentions, target) {
					a.Mentions = append(a.Mentions, target)
				}
			}
		}
		articles[i] = a
	}
	return json.Marshal(struct {
		Context string    `json:"@context"`
		Graph   []article `json:"@graph"`
	}{"https://schema.org", articles})
}
