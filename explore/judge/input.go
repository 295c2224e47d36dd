package judge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Checking takes time in proportion to the answer times the evidence, so both are bounded.
const (
	maxInputSize  = 256 << 20
	maxCaseSize   = 2 << 20
	maxAnswerSize = 64 << 10
)

// Case is an answer to judge.
type Case struct {
	// ID is the JSON value that the file gave, or else the case's place in the file, from 1.
	ID       json.RawMessage
	Line     int
	Question string
	// Evidence is nil if the file gave none, and empty if it gave an empty list.
	Evidence []string
	Answer   string
}

// ReadCases reads JSON Lines of {id, question, evidence, answer}. It also takes objects that span lines,
// and one array of them. An error names the line.
func ReadCases(r io.Reader) ([]Case, error) {
	content, err := io.ReadAll(transform.NewReader(io.LimitReader(r, maxInputSize+1), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	if len(content) > maxInputSize {
		return nil, fmt.Errorf("the file is over %d MiB: split it", maxInputSize>>20)
	}
	// Files that were joined end to end have a byte order mark at each join.
	content = bytes.ReplaceAll(content, []byte("\n\uFEFF"), []byte("\n"))
	var cases []Case
	line := 1
	for {
		// Taking an array's punctuation for space lets one loop read both forms.
		rest := bytes.TrimLeft(content, " \t\r\n,[]")
		line += bytes.Count(content[:len(content)-len(rest)], []byte("\n"))
		if len(rest) == 0 {
			break
		}
		var object json.RawMessage
		if err := json.NewDecoder(bytes.NewReader(rest)).Decode(&object); err != nil {
			return nil, fmt.Errorf("line %d is not JSON (%w): write one object a line, in UTF-8", line, err)
		}
		c, err := readCase(object)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		if c.Line = line; c.ID == nil {
			c.ID = json.RawMessage(strconv.Itoa(len(cases) + 1))
		}
		cases = append(cases, c)
		content, line = rest[len(object):], line+bytes.Count(object, []byte("\n"))
	}
	if len(cases) == 0 {
		return nil, errors.New(`there is nothing to judge: write one {"id", "evidence", "answer"} object a line`)
	}
	return cases, nil
}

func readCase(object []byte) (Case, error) {
	var fields struct{ ID, Question, Evidence, Answer json.RawMessage }
	switch {
	case len(object) > maxCaseSize:
		return Case{}, fmt.Errorf("the case is over %d MiB: give only the evidence that bears on the answer", maxCaseSize>>20)
	case !utf8.Valid(object):
		return Case{}, errors.New("the text is not UTF-8: save the file as UTF-8")
	case json.Unmarshal(object, &fields) != nil:
		return Case{}, errors.New(`expected an object with "id", "evidence" and "answer"`)
	case absent(fields.Answer) || fields.Answer[0] == '{' || fields.Answer[0] == '[':
		return Case{}, errors.New(`"answer" must be given, as text`)
	case len(fields.Answer) > maxAnswerSize || len(fields.Question) > maxAnswerSize:
		return Case{}, fmt.Errorf("the answer or the question is over %d KiB: split it", maxAnswerSize>>10)
	}
	c := Case{Question: asText(fields.Question), Answer: asText(fields.Answer)}
	if !absent(fields.ID) {
		c.ID = fields.ID
	}
	if absent(fields.Evidence) {
		return c, nil
	}
	var items []json.RawMessage
	if json.Unmarshal(fields.Evidence, &items) != nil {
		items = []json.RawMessage{fields.Evidence}
	}
	c.Evidence = make([]string, len(items))
	for i, item := range items {
		c.Evidence[i] = asText(item)
	}
	return c, nil
}

func absent(value json.RawMessage) bool { return value == nil || string(value) == "null" }

// asText is a string's content, or any other value as it was written: Check reads a record as JSON.
func asText(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}
