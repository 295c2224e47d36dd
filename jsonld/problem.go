package jsonld

import (
	"fmt"
	"strconv"
	"unicode/utf8"
)

// The faults that make a block Recovered, where it has no worse one.
const (
	// Wrapper is a comment or a CDATA marker around or inside the JSON.
	Wrapper ProblemKind = "wrapper"
	// ControlCharacter is a raw line break, tab or the like in a string, or an
	// invisible character between values.
	ControlCharacter ProblemKind = "control-character"
	// BadEscape is a backslash before a character that JSON does not escape.
	BadEscape ProblemKind = "bad-escape"
	// TrailingComma is a comma with no value after it.
	TrailingComma ProblemKind = "trailing-comma"
	// MissingComma is two members with no comma between them.
	MissingComma ProblemKind = "missing-comma"
	// SeveralValues is a second value, or stray punctuation, after the first.
	SeveralValues ProblemKind = "several-values"
	// EscapedQuotes is a block whose quotes are all written as HTML entities.
	EscapedQuotes ProblemKind = "escaped-quotes"
	// DuplicateKey is a key given twice in one object.
	DuplicateKey ProblemKind = "duplicate-key"
)

// The faults that make a block Invalid.
const (
	// EmptyBlock is a block with nothing in it.
	EmptyBlock ProblemKind = "empty-block"
	// Unparsable is text that is cut short or that no safe mending makes readable.
	Unparsable ProblemKind = "unparsable"
	// NotJSONLD is JSON that breaks a rule of JSON-LD.
	NotJSONLD ProblemKind = "not-json-ld"
	// MissingContext is an object with no @context. Where another object in the
	// block has one, the block stays Valid and only this object is lost.
	MissingContext ProblemKind = "missing-context"
	// OverLimit is a block that nests too deep or makes too many statements.
	OverLimit ProblemKind = "over-limit"
)

// The faults that leave a block's status alone.
const (
	// UnknownContext is a remote context other than schema.org's. It is not
	// fetched, so the terms that it defines were not checked.
	UnknownContext ProblemKind = "unknown-context"
	// ContextSpelling is schema.org's context under an address that we accept
	// and others may not: on a subdomain such as www, or with no scheme.
	ContextSpelling ProblemKind = "context-spelling"
	// RelativeID is an @id that resolves against each page that holds it.
	RelativeID ProblemKind = "relative-id"
	// EmptyID is an empty @id, which stands for the page itself.
	EmptyID ProblemKind = "empty-id"
	// EmptyURL is an empty value of a property such as url or sameAs, which
	// stands for the page itself. There is one Problem for each property.
	EmptyURL ProblemKind = "empty-url"
	// EscapedTwice is a value that still holds an HTML entity once it is decoded.
	EscapedTwice ProblemKind = "escaped-twice"
)

// fault is a Problem placed by its byte offset in a block, on any page.
type fault struct {
	kind              ProblemKind
	message, property string
	offset, count     int
}

// faults keeps the first fault of each kind, and counts the rest.
type faults []fault

// note records a fault. Its message is a format in which each %s takes a quoted value.
func (fs *faults) note(kind ProblemKind, offset int, property, message string, values ...string) {
	if known := fs.find(kind, property); known != nil {
		known.count++
		return
	}
	if len(values) > 0 {
		quoted := make([]any, len(values))
		for i, value := range values {
			quoted[i] = strconv.Quote(shorten(value, 100))
		}
		message = fmt.Sprintf(message, quoted...)
	}
	*fs = append(*fs, fault{kind, message, property, offset, 1})
}

func (fs *faults) merge(f fault) {
	if known := fs.find(f.kind, f.property); known != nil {
		known.count += f.count
	} else {
		*fs = append(*fs, f)
	}
}

func (fs *faults) find(kind ProblemKind, property string) *fault {
	for i, f := range *fs {
		if f.kind == kind && (kind != EmptyURL || f.property == property) {
			return &(*fs)[i]
		}
	}
	return nil
}

func (fs *faults) has(kind ProblemKind) bool { return fs.find(kind, "") != nil }

// shorten cuts text to at most limit bytes, between characters, and marks the cut.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:runeStart(text, limit)] + "…"
}

// runeStart moves an offset back to the start of the character that it is in.
func runeStart(text string, offset int) int {
	for offset > 0 && offset < len(text) && !utf8.RuneStart(text[offset]) {
		offset--
	}
	return offset
}
