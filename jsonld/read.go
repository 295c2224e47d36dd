package jsonld

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/piprate/json-gold/ld"

	"kgaudit/crawl/page"
	"kgaudit/jsonld/turtle"
	"kgaudit/jsonld/turtle/syntax"
)

// The limits on one block. A block past one is Invalid.
const (
	// MaxDepth is how deep JSON objects and arrays may nest.
	MaxDepth = 200
	// maxStatements is the most that a block in a page may make.
	maxStatements = 200_000
	// maxFileStatements is the most that a graph file may make.
	maxFileStatements = 20_000_000
)

var tooDeep = fmt.Sprintf("The block nests deeper than the limit of %d levels.", MaxDepth)

// reading is what a block's text says, apart from the page that it is on.
type reading struct {
	status Status
	mended string
	faults faults
	parts  []*statements
	// base is set if references were resolved against it during expansion.
	// Otherwise they are as written, and the reading holds for any page.
	base string
}

func invalid(found faults, kind ProblemKind, offset int, message string, values ...string) *reading {
	found.note(kind, offset, "", message, values...)
	return &reading{status: Invalid, faults: found}
}

// read reads one block, in parallel pieces if it is large.
func (e *expander) read(block page.Block, base string) *reading {
	text := block.Text
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "\ufffd")
	}
	switch block.Syntax {
	case page.Turtle:
		part := newStatements(text)
		return graphReading(text, base, part, turtle.Parse(text, base, part.addStatement))
	case page.NQuads:
		return readInPieces(text, splitLines, func(piece string, _ int) *reading {
			part := newStatements(piece)
			return graphReading(piece, base, part, turtle.ParseNQuads(piece, part.addStatement))
		})
	}
	return e.readJSONLD(text, base)
}

func (e *expander) readJSONLD(text, base string) *reading {
	return readInPieces(text, splitGraph, func(piece string, number int) *reading {
		return e.readJSON(piece, base, fmt.Sprintf("p%dn", number))
	})
}

func graphReading(text, base string, part *statements, err error) *reading {
	if err == nil {
		return &reading{parts: []*statements{part}, base: base}
	}
	failure := &syntax.Error{Message: err.Error()}
	errors.As(err, &failure)
	return invalid(nil, Unparsable, offsetOf(text, failure.Line, failure.Column), "The file cannot be read: "+Display(failure.Message)+".")
}

func offsetOf(text string, line, column int) int {
	rest := text
	for range line - 1 {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	for range column - 1 {
		_, size := utf8.DecodeRuneInString(rest)
		rest = rest[size:]
	}
	return len(text) - len(rest)
}

func (e *expander) readJSON(source, base, anonymous string) *reading {
	text := source
	var repairs faults
	block, err := decode(text)
	if err != nil {
		var ok bool
		if text, repairs, ok = mend(source); !ok {
			// The earlier faults may be echoes of this one, as an open string takes in line breaks.
			return &reading{status: Invalid, faults: repairs[len(repairs)-1:]}
		}
		// Joining several values in an array can take them one level too deep.
		if block, err = decode(text); err != nil {
			return invalid(repairs, OverLimit, contentStart(source), tooDeep)
		}
	}
	if repeated := block.faults.find(DuplicateKey, ""); repeated != nil {
		repeated.offset = sourceOffset(source, text, repeated.offset)
		repairs.merge(*repeated)
		text = mergeDuplicateKeys(text)
		if block, err = decode(text); err != nil {
			return invalid(repairs, OverLimit, contentStart(source), tooDeep)
		}
	}
	result := e.readTree(block, text, base, anonymous)
	if len(repairs) == 0 {
		return result
	}
	for _, f := range result.faults {
		f.offset = sourceOffset(source, text, f.offset)
		repairs.merge(f)
	}
	result.faults = repairs
	if result.status == Valid {
		result.status, result.mended = Recovered, text
	}
	return result
}

// sourceOffset finds in the source the string that starts at an offset in
// mended text, or else the start of the source.
func sourceOffset(source, mended string, offset int) int {
	if source == mended {
		return offset
	}
	found := contentStart(source)
	rest, isString := strings.CutPrefix(mended[offset:], `"`)
	if !isString {
		return found
	}
	content, _, _ := strings.Cut(rest, `"`)
	needle, from := `"`+content+`"`, 0
	for range strings.Count(mended[:offset], needle) + 1 {
		at := strings.Index(source[from:], needle)
		if at < 0 {
			break
		}
		found, from = from+at, from+at+len(needle)
	}
	return found
}

func (e *expander) readTree(block *decoded, text, base, anonymous string) *reading {
	start := contentStart(text)
	if start == len(text) || text[start] != '{' && text[start] != '[' {
		return invalid(nil, NotJSONLD, start, "The block holds %s, where JSON-LD needs an object or an array.", strings.TrimSpace(text))
	}
	// Expansion takes many times a block's size, so one in a web page that is
	// far over the limit is refused before it. No statement takes more than three values.
	if block.values > 3*maxStatements && strings.HasPrefix(base, "http") {
		return invalid(nil, OverLimit, start, fmt.Sprintf("The block is over the limit of %d statements.", maxStatements))
	}
	var bareType string
	if block.tree, bareType = dropWithoutContext(block.tree); bareType != "" {
		block.faults.note(MissingContext, max(findNeedle(text, bareType), start), "", "No @context says what the type %s means, so a consumer reads nothing from that object.", bareType)
	}
	if block.bases > 0 {
		block.faults = slices.DeleteFunc(block.faults, func(f fault) bool { return f.kind == RelativeID })
	}
	// Where it can, expansion leaves references as written. The reading then holds
	// for any page, and they are resolved by RFC 3986, without net/url's encoding.
	w := walker{statements: newStatements(text), anonymous: anonymous}
	w.resolved = block.needsBase || block.hasEmpty && block.hasKeywordLike
	if block.bases > 0 && !w.resolved {
		w.ownBase = takeBase(block)
		w.resolved = w.ownBase == ""
	}
	w.ignoreEmpty = w.resolved || !block.hasEmpty
	result := &reading{}
	if w.resolved {
		result.base = base
	}
	nodes, err := e.expand(block, result.base)
	if cause, found := errors.AsType[*ld.JsonLdError](err); found && !w.resolved && cause.Code == ld.InvalidTypedValue {
		// A datatype may be relative too, but expansion does not leave one so.
		block, _ = decode(text)
		block.needsBase = true
		return e.readTree(block, text, base, anonymous)
	}
	if err != nil {
		return invalid(nil, NotJSONLD, max(block.wrongKeyword, start), explain(err))
	}
	w.topLevel(nodes)
	if block.contexts == 0 && len(w.quads) == 0 && strings.Contains(text, `"`) {
		if missing := block.faults.find(MissingContext, ""); missing != nil {
			return &reading{status: Invalid, faults: faults{*missing}}
		}
		return invalid(nil, MissingContext, start, "The block has no @context, so a consumer reads nothing from it.")
	}
	// Without its context, a type would pass for a path on the page's own site.
	if !block.faults.has(UnknownContext) || !w.onlyTypes() {
		result.parts = []*statements{w.statements}
	}
	result.faults = block.faults
	return result
}
