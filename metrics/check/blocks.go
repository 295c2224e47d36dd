package check

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"kgaudit/crawl/page"
	"kgaudit/jsonld"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/vocab"
)

var blockChecks = []Check{{
	ID: "invalid-json", Category: ofValidity, Severity: Error,
	Pass: "Every block can be parsed", Fail: "A block cannot be parsed",
	When:    "A block is empty, cut short or not one plain JSON value: it has a raw line break in a string, a stray comma, a comment or CDATA wrapper, a bad escape or escaped quotes. A Turtle or N-Quads file with a syntax error counts too.",
	Why:     "A strict consumer drops the whole block, and every fact in it.",
	Advice:  "Have the template write the block with a JSON encoder, not by joining strings, and leave the script out when there is nothing to say.",
	applies: hasBlocks,
	page: brokenBlocks(jsonld.Wrapper, jsonld.ControlCharacter, jsonld.BadEscape, jsonld.TrailingComma, jsonld.MissingComma,
		jsonld.SeveralValues, jsonld.EscapedQuotes, jsonld.EmptyBlock, jsonld.Unparsable),
}, {
	ID: "duplicate-key", Category: ofValidity, Severity: Error,
	Pass: "No object repeats a key", Fail: "An object repeats a key",
	When:    "One JSON object has the same key twice.",
	Why:     "JSON-LD forbids it. Some consumers reject the block, and many keep only the last value.",
	Advice:  "Give the key once, with an array of its values.",
	applies: hasBlocks, page: brokenBlocks(jsonld.DuplicateKey),
}, {
	ID: "invalid-json-ld", Category: ofValidity, Severity: Error,
	Pass: "Every block follows the rules of JSON-LD", Fail: "A block is JSON but not JSON-LD",
	When:    "A block has no `@context`, or breaks a rule of JSON-LD, such as by an `@id` that is not a string.",
	Why:     "A consumer gets no statement from it.",
	Advice:  `Start each block with "@context": "https://schema.org", and give @id and @type as strings.`,
	applies: hasBlocks, page: brokenBlocks(jsonld.NotJSONLD, jsonld.MissingContext),
}, {
	ID: "unknown-context", Category: ofValidity, Severity: Note,
	Pass: "Every context is known", Fail: "A context was not checked",
	When:    "A block names a remote context other than schema.org's. The audit never fetches one.",
	Why:     "The terms that it defines were not checked, and a consumer that does not fetch it misses them too.",
	Advice:  "Use schema.org's context, and write any terms of your own in the block.",
	applies: hasBlocks, page: notedProblems(jsonld.UnknownContext),
}, {
	ID: "context-spelling", Category: ofValidity, Severity: Note,
	Pass: "Contexts give schema.org's own address", Fail: "A context misspells schema.org's address",
	When:    "The context is schema.org's with no scheme, or on a subdomain such as `www`. Both `http` and `https` are fine.",
	Why:     "This audit accepts it, but another consumer may not.",
	Advice:  `Write "@context": "https://schema.org".`,
	applies: hasBlocks, page: notedProblems(jsonld.ContextSpelling),
}, {
	ID: "repeated-block", Category: ofValidity, Severity: Note,
	Pass: "No page repeats a block", Fail: "A page has the same block twice",
	When:    "Two JSON-LD scripts on a page have the same text.",
	Why:     "Where its items have no @id, a consumer sees two of each.",
	Advice:  "Find the theme and the plugin, or the two includes, that both write it, and turn one off.",
	applies: hasMarkedUpPages, page: findRepeatedBlocks,
}}

// problems calls visit for each of a page's problems of the given kinds.
func (m *markup) problems(visit func(graph.Source, jsonld.Problem), kinds ...jsonld.ProblemKind) {
	for b := range m.Blocks {
		for _, problem := range m.Blocks[b].Problems {
			if slices.Contains(kinds, problem.Kind) {
				visit(graph.Source{Document: m.document, Block: int32(b)}, problem)
			}
		}
	}
}

func occurrenceOf(problem jsonld.Problem) Occurrence {
	return Occurrence{Line: problem.Line, Column: problem.Column, Excerpt: problem.Excerpt, Message: problem.Message}
}

// notedProblems makes one finding of all problems of a kind.
func notedProblems(kind jsonld.ProblemKind) func(*pass, *markup) {
	return func(p *pass, m *markup) {
		m.problems(func(at graph.Source, problem jsonld.Problem) {
			p.report(fault{at: at, value: problem.Property}, func() Occurrence { return occurrenceOf(problem) })
		}, kind)
	}
}

// brokenBlocks makes one finding of each way in which an item of one type is broken.
func brokenBlocks(kinds ...jsonld.ProblemKind) func(*pass, *markup) {
	return func(p *pass, m *markup) {
		m.problems(func(at graph.Source, problem jsonld.Problem) {
			source := m.Page.Blocks[at.Block]
			offset := offsetOf(source, problem)
			kind := typeAround(source.Text, offset)
			key := string(problem.Kind) + " " + shapeOf(kind)
			// What stands around the items is the work of a layout, whatever their types.
			switch problem.Kind {
			case jsonld.Wrapper:
				// Only the kind of comment counts, as its text may differ on every page.
				key = source.Text[offset:min(offset+len("//"), len(source.Text))]
			case jsonld.SeveralValues:
				if key = problem.Message; strings.HasSuffix(strings.TrimSpace(source.Text[:offset]), ",") {
					key += ","
				}
			}
			p.report(fault{key: key, at: at}, func() Occurrence {
				o := occurrenceOf(problem)
				if kind != "" {
					o.Message = "In " + kind + " markup: " + o.Message
				}
				if m.Blocks[at.Block].Status == jsonld.Recovered {
					o.Message += " The audit recovered the block to show what mending it would gain."
				}
				return o
			})
		}, kinds...)
	}
}

// offsetOf turns a problem's place in its document back into an offset in its block.
func offsetOf(source page.Block, problem jsonld.Problem) int {
	line, column := max(source.Line, 1), max(source.Column, 1)
	for offset, r := range source.Text {
		if line == problem.Line && column == problem.Column {
			return offset
		}
		if column++; r == '\n' {
			line, column = line+1, 1
		}
	}
	return len(source.Text)
}

var typeMember = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^"@type"\s*:\s*\[?\s*"(?:[^"]*[/:])?(\w{1,60})"`) })

// typeAround returns the type of the item that holds an offset in a text that
// need not parse: an organisation or person, as templates share those, else
// the outermost item that has a type.
func typeAround(text string, offset int) string {
	var open []string
	inString := false
	for i := 0; i < len(text); i++ {
		if i > offset && slices.ContainsFunc(open, func(kind string) bool { return kind != "" }) {
			break
		}
		switch c := text[i]; {
		case inString && c == '\\':
			i++
		case c == '"':
			if inString = !inString; inString && len(open) > 0 && open[len(open)-1] == "" && strings.HasPrefix(text[i:], `"@type"`) {
				if match := typeMember().FindStringSubmatch(text[i:]); match != nil {
					open[len(open)-1] = match[1]
					i, inString = i+len(match[0])-1, false
				}
			}
		case !inString && c == '{' && len(open) < jsonld.MaxDepth:
			open = append(open, "")
		case !inString && c == '}' && len(open) > 0:
			open = open[:len(open)-1]
		}
	}
	outermost := ""
	for _, kind := range slices.Backward(open) {
		if vocab.IsA(kind, "Organization") || vocab.IsA(kind, "Person") {
			return kind
		} else if kind != "" {
			outermost = kind
		}
	}
	return outermost
}

func findRepeatedBlocks(p *pass, m *markup) {
	if len(m.Blocks) < 2 {
		return
	}
	first := map[string]int{}
	for b, source := range m.Page.Blocks {
		if source.Syntax != page.JSONLD || source.Rendered || len(m.Blocks[b].Quads) == 0 {
			continue
		}
		text := strings.TrimSpace(source.Text)
		earlier, repeated := first[text]
		if !repeated {
			first[text] = b
			continue
		}
		at, kind := graph.Source{Document: m.document, Block: int32(b)}, typeAround(text, 0)
		p.report(fault{at: at, value: kind}, func() Occurrence {
			return p.locate(at, sentence("This %s block repeats the one at line %d.", kind, m.Page.Blocks[earlier].Line), kind)
		})
	}
}
