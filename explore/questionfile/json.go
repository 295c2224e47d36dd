package questionfile

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

func isJSON(extension, text string) bool {
	if extension == ".json" || extension == ".jsonl" || extension == ".ndjson" {
		return true
	}
	rest, ok := strings.CutPrefix(strings.TrimLeft(text, "[ \t\n"), "{")
	return ok && strings.HasPrefix(strings.TrimSpace(rest), `"`)
}

// parseJSON reads objects or strings that follow one another, alone or in a list.
func parseJSON(text string) (*File, error) {
	var c collector
	line := 1
	for rows := 0; ; rows++ {
		rest := strings.TrimLeft(text, "[], \t\n")
		line += strings.Count(text[:len(text)-len(rest)], "\n")
		if rest == "" {
			return c.finish()
		}
		if rows == maxRows {
			return nil, errTooManyRows
		}
		decoder := json.NewDecoder(strings.NewReader(rest))
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return nil, fmt.Errorf(`line %d is not valid JSON (%w): write each question as {"question": "..."}`, line, err)
		}
		row, err := jsonCells(value)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		if err := c.add(line, row); err != nil {
			return nil, err
		}
		line += strings.Count(rest[:len(value)], "\n")
		text = rest[len(value):]
	}
}

func jsonCells(value json.RawMessage) (cells, error) {
	var row cells
	if json.Unmarshal(value, &row[question]) == nil {
		return row, nil
	}
	var object map[string]json.RawMessage
	if json.Unmarshal(value, &object) != nil {
		return row, fmt.Errorf(`%.40q is not a question: write {"question": "..."}`, value)
	}
	keys := slices.Sorted(maps.Keys(object))
	found, _ := nameColumns(keys)
	for f, i := range found {
		if i < 0 {
			continue
		}
		raw := object[keys[i]]
		var number float64
		switch {
		case json.Unmarshal(raw, &row[f]) == nil:
		case raw[0] == '[' || raw[0] == '{':
			return row, fmt.Errorf("%.40q holds a list or an object: give it one value, and each question an object of its own", keys[i])
		case field(f) == impressions && json.Unmarshal(raw, &number) == nil:
			// A JSON number has no thousands mark, and this form cannot seem to.
			row[f] = strconv.FormatFloat(number, 'e', -1, 64)
		default:
			row[f] = string(raw)
		}
	}
	return row, nil
}
