package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"

	"kgaudit/crawl/snapshot"
	"kgaudit/metrics/check"
	"kgaudit/metrics/diff"
)

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name    string      `json:"name"`
			Version string      `json:"version,omitempty"`
			Rules   []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Automation struct {
		ID string `json:"id"`
	} `json:"automationDetails"`
	Results []sarifResult `json:"results"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID    string    `json:"id"`
	Short sarifText `json:"shortDescription"`
	Full  sarifText `json:"fullDescription"`
	Help  sarifText `json:"help"`
}

type sarifResult struct {
	Rule         string            `json:"ruleId"`
	Level        check.Severity    `json:"level"`
	Message      sarifText         `json:"message"`
	Locations    [1]sarifLocation  `json:"locations"`
	Fingerprints map[string]string `json:"partialFingerprints"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region"`
	} `json:"physicalLocation"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

// GitHub keeps 5,000 results of a run, and refuses a description over 1,024 characters.
const mostResults, longestDescription = 5000, 1000

var regressionRule = check.Finding{
	Check: "regression", Severity: check.Error, Title: "Markup was lost since the baseline",
	Why:    "Pages that both audits read have lost entities or links that they still show, so an agent can answer less from them.",
	Advice: "Restore the markup in the template that the message names. If the change was meant, take this audit as the new baseline.",
}

// writeSARIF writes a result for each example of each regression and finding.
func writeSARIF(w io.Writer, run Run) error {
	var findings []check.Finding
	var regressions []diff.Change
	if run.Comparison != nil {
		regressions = run.Comparison.Regressions
	}
	for _, change := range regressions {
		f := regressionRule
		f.ID, f.Message, f.Examples = string(change.Kind)+change.Subject, change.Summary, change.Examples
		findings = append(findings, f)
	}
	var out sarifRun
	driver := &out.Tool.Driver
	driver.Name, driver.Version = "kgaudit", run.Result.Version
	out.Automation.ID = "kgaudit/" + siteName(run.Result.Source) + "/"
	described, repeats := map[string]bool{}, map[string]int{}
	for _, f := range append(findings, worstFirst(run.Result.Findings)...) {
		if f.Ignored != "" {
			continue
		}
		if !described[f.Check] {
			described[f.Check] = true
			text := func(text string) sarifText { return sarifText{clip(longestDescription, cmp.Or(text, f.Title))} }
			driver.Rules = append(driver.Rules, sarifRule{f.Check, text(f.Title), text(f.Why), text(f.Advice)})
		}
		for _, o := range f.Examples {
			// An alert must outlive edits that shift its line.
			key := f.ID + " " + o.Page
			repeats[key]++
			out.Results = append(out.Results, sarifResult{
				Rule: f.Check, Level: f.Severity, Message: sarifMessage(f, o), Locations: [1]sarifLocation{run.locate(o)},
				Fingerprints: map[string]string{"primaryLocationLineHash": fmt.Sprintf("%.8x:%d", sha256.Sum256([]byte(key)), repeats[key])},
			})
		}
	}
	out.Results = first(out.Results, mostResults)
	return JSON(w, &sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{out}})
}

func sarifMessage(f check.Finding, o check.Occurrence) sarifText {
	parts := []string{cmp.Or(o.Message, f.Message, f.Title)}
	if f.Check == regressionRule.Check {
		parts = []string{f.Message, o.Message}
	} else if f.Pages > 1 {
		parts = append(parts, plural(f.Pages, "page")+" have this.")
	}
	if webURL(o.Page) != nil {
		parts = append(parts, "Page: "+o.Page)
	}
	// In SARIF, square brackets make a link.
	return sarifText{strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(clip(2000, strings.Join(parts, " ")))}
}

// locate gives a relative path, since GitHub refuses a web address: the file in
// an audited folder, and otherwise the page's host and path.
func (run Run) locate(o check.Occurrence) (location sarifLocation) {
	source := run.Result.Source
	name := siteName(source)
	switch page := webURL(o.Page); {
	case source.Kind == snapshot.File:
		name = cmp.Or(run.SourcePath, name)
	case source.Kind == snapshot.Folder && o.File != "":
		name = path.Join(run.SourcePath, o.File)
	case source.Kind == snapshot.Folder && page != nil && path.Ext(page.Path) != "":
		name = path.Join(run.SourcePath, strings.TrimPrefix(page.Path, "/"))
	case source.Kind == snapshot.Folder:
		name = path.Join(run.SourcePath, "index.html")
	case page != nil:
		name = path.Join(page.Hostname(), path.Clean("/"+page.Path))
	}
	location.Physical.Artifact.URI = strings.ReplaceAll((&url.URL{Path: name}).EscapedPath(), ":", "%3A")
	line, column := max(1, o.Line), max(1, o.Column)
	location.Physical.Region = sarifRegion{line, column, line, column + 1}
	return location
}
