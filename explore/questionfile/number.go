package questionfile

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/width"
)

var (
	// groupedNumbers match, for each thousands mark, a whole part in groups (of
	// two as well, as in India) and then perhaps a fraction.
	groupedNumbers = sync.OnceValue(func() map[string]*regexp.Regexp {
		patterns := map[string]*regexp.Regexp{}
		for group, decimal := range map[string]string{",": ".", ".": ",", " ": ".,", "'": ".,", "’": ".,"} {
			patterns[group] = regexp.MustCompile(fmt.Sprintf(`^([1-9]\d{0,2}(?:[%[1]s]\d{2,3})*[%[1]s]\d{3})(?:[%[2]s](\d+))?$`, group, decimal))
		}
		return patterns
	})
	plainNumber = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\+?\d+(?:[.,]\d+)?(?:[eE][+-]?\d{1,2})?$`)
	})
)

// parseNumber reads a number that is not negative, as any locale writes it.
// It takes 1.234 and 1,234 for thousands, and returns that mark as doubtful.
func parseNumber(text string) (value float64, doubtful string, ok bool) {
	text = width.Narrow.String(text)
	for mark, pattern := range groupedNumbers() {
		// Only the first mark in the text can match, so the order is of no account.
		if m := pattern.FindStringSubmatch(text); m != nil {
			whole, fraction := m[1], m[2]
			if fraction == "" && strings.Count(whole, mark) == 1 {
				doubtful = mark
			}
			value, err := strconv.ParseFloat(strings.ReplaceAll(whole, mark, "")+"."+fraction, 64)
			return value, doubtful, err == nil
		}
	}
	if !plainNumber().MatchString(text) {
		return 0, "", false
	}
	value, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return value, "", err == nil
}

// countReader reads a column of impressions. These are counts, so 1.234 is a
// thousand and more, unless the column also holds a fraction such as 1.5.
type countReader struct {
	// asThousands and asFraction hold an example of each use of "." and ",".
	asThousands, asFraction [2]string
}

func (c *countReader) read(text string) (float64, error) {
	switch strings.ToLower(text) {
	case "", "-", "–", "—", "n/a", "#n/a", "na", "null":
		return 0, nil
	}
	value, doubtful, ok := parseNumber(text)
	if !ok {
		return 0, fmt.Errorf("%.40q is not a number of impressions: write it in digits, such as 2400, or leave it empty", text)
	}
	for i, mark := range []string{".", ","} {
		if doubtful == mark {
			c.asThousands[i] = text
		} else if value != math.Trunc(value) && strings.HasSuffix(strings.TrimRight(text, "0123456789"), mark) {
			c.asFraction[i] = text
		}
		if c.asThousands[i] != "" && c.asFraction[i] != "" {
			return 0, fmt.Errorf("beside %q, the impressions %q could be thousands or a fraction: write whole numbers without separators",
				c.asFraction[i], c.asThousands[i])
		}
	}
	return value, nil
}
