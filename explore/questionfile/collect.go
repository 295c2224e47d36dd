package questionfile

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/acarl005/stripansi"
	"golang.org/x/text/unicode/norm"
)

// The reasons for skipping a row.
const (
	skipTitle      = "above the header"
	skipComment    = "a comment"
	skipHeader     = "the header again"
	skipTotal      = "a total"
	skipNoQuestion = "no question"
	skipTooLong    = "too long for a question"
	skipRepeat     = "the same as an earlier row"
)

// cells is the text of one row, by the field that it fills.
type cells [fieldCount]string

// collector turns the rows of any format into a File.
type collector struct {
	file File
	// seen gives the place in file.Rows of each distinct question.
	seen   map[[3]string]int
	counts countReader
}

func (c *collector) skip(line int, reason string) {
	at := slices.IndexFunc(c.file.Skipped, func(s Skip) bool { return s.Reason == reason })
	if at < 0 {
		at = len(c.file.Skipped)
		c.file.Skipped = append(c.file.Skipped, Skip{Reason: reason, FirstLine: line})
	}
	c.file.Skipped[at].Count++
}

func (c *collector) add(line int, text cells) error {
	row := Row{Question: clean(text[question]), Answer: clean(text[answer]), URL: clean(text[address])}
	switch {
	case !strings.ContainsFunc(row.Question, isWordRune):
		c.skip(line, skipNoQuestion)
		return nil
	case utf8.RuneCountInString(row.Question) > maxQuestionRunes:
		c.skip(line, skipTooLong)
		return nil
	}
	var err error
	if row.Impressions, err = c.counts.read(clean(text[impressions])); err != nil {
		return fmt.Errorf("line %d: %w", line, err)
	}
	if row.Pinned, err = parseYes(clean(text[pinned])); err != nil {
		return fmt.Errorf("line %d: %w", line, err)
	}
	key := [3]string{strings.ToLower(row.Question), strings.ToLower(row.Answer), row.URL}
	if at, repeated := c.seen[key]; repeated {
		first := &c.file.Rows[at]
		first.Impressions += row.Impressions
		first.Pinned = first.Pinned || row.Pinned
		c.skip(line, skipRepeat)
		return nil
	}
	if c.seen == nil {
		c.seen = map[[3]string]int{}
	}
	c.seen[key] = len(c.file.Rows)
	c.file.Rows = append(c.file.Rows, row)
	return nil
}

func (c *collector) finish() (*File, error) {
	if len(c.file.Rows) > 0 {
		return &c.file, nil
	}
	if len(c.file.Skipped) == 0 {
		return nil, errNoQuestions
	}
	last := c.file.Skipped[len(c.file.Skipped)-1]
	return nil, fmt.Errorf("%w (line %d was skipped: %s)", errNoQuestions, last.FirstLine, last.Reason)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// clean collapses white space and drops what cannot be seen.
func clean(text string) string {
	if strings.Contains(text, "\x1b") {
		text = stripansi.Strip(text)
	}
	visible := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && !unicode.IsSpace(r) || strings.ContainsRune("\u200b\u200e\u200f\u2060\ufeff\u00ad", r) {
			return -1
		}
		return r
	}, text)
	return norm.NFC.String(strings.Join(strings.Fields(visible), " "))
}

func parseYes(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "yes", "y", "true", "1", "x", "✓", "pinned", "ja", "oui", "sí", "sì", "si", "sim", "wahr", "vrai", "vero", "verdadero":
		return true, nil
	case "", "-", "no", "n", "false", "0", "nein", "nee", "non", "não", "falsch", "faux", "falso":
		return false, nil
	}
	return false, fmt.Errorf("%.40q does not say whether the question is pinned: write yes or no", text)
}
