// Package templates holds the HTML, style sheet and script of the reports.
package templates

import "embed"

// HTML holds frame.html, which every report shares, and a folder for each kind of report.
//
//go:embed frame.html */*.html
var HTML embed.FS

// Style is the style sheet of every report.
//
//go:embed report.css
var Style string

// Script adds search, sorting and interactive charts. Every report reads well without it.
//
//go:embed report.js
var Script string
