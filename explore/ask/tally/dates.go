package tally

import (
	"strconv"
	"strings"
	"time"

	"kgaudit/explore/ask/entities"
)

// asDate makes the chunk a date if one starts there. A year alone stays a number for now.
func (r *reading) asDate(c *chunk) bool {
	word := func(i int) string {
		if i >= len(r.tokens) {
			return ""
		}
		return r.tokens[i].word
	}
	i := c.from
	if r.asRecent(c) {
		return true
	}
	if first := word(i); first == "this" || first == "last" || first == "next" {
		now, step := r.site.Snapshot.Taken, map[string]int{"last": -1, "next": 1}[first]
		if word(i+1) == "year" {
			c.text = strconv.Itoa(now.Year() + step)
		} else if word(i+1) == "month" {
			c.text = time.Date(now.Year(), now.Month()+time.Month(step), 1, 0, 0, 0, 0, time.UTC).Format("2006-01")
		}
		if c.text != "" {
			c.role, c.to = date, i+2
		}
		return c.text != ""
	}
	if first := word(i); strings.ContainsAny(first, "-/") || strings.Count(first, ".") == 2 {
		// A year alone comes back where day and month cannot be told apart.
		if text := entities.ReadDate(first, 0); len(text) > yearLength {
			c.role, c.text = date, text
		}
		return c.role == date
	}
	isDay := func(i int) bool {
		day, err := strconv.Atoi(strings.TrimRight(word(i), "stndrh"))
		return err == nil && day >= 1 && day <= 31
	}
	skipOf := func(i int) int {
		if word(i) == "of" {
			return i + 1
		}
		return i
	}
	hasDay := isDay(i)
	if hasDay {
		i = skipOf(i + 1)
	}
	month := entities.Month(word(i))
	if month == 0 {
		return false
	}
	if i++; !hasDay && isDay(i) {
		i, hasDay = i+1, true
	}
	if year := skipOf(i); isYear(word(year)) {
		c.text, c.to = entities.ReadDate(r.textOf(c.from, year+1), 0), year+1
	} else if word(c.from) != "may" || c.from > 0 && r.english.meanings[word(c.from-1)].role > filler {
		// The year may come from the other end of a range.
		c.text, c.to = strconv.Itoa(100 + month)[1:], i
		if hasDay {
			c.amount = -1
		}
	}
	if c.text != "" {
		c.role = date
	}
	return c.role == date
}

func isYear(word string) bool {
	year, err := strconv.Atoi(word)
	return err == nil && len(word) == yearLength && year >= 1500 && year < 2200
}

// asRecent reads "last 6 months" as the days up to that of the audit.
func (r *reading) asRecent(c *chunk) bool {
	i := c.from
	if i+2 >= len(r.tokens) || r.tokens[i].word != "last" && r.tokens[i].word != "past" {
		return false
	}
	n, err := strconv.Atoi(r.tokens[i+1].word)
	if m := r.english.meanings[r.tokens[i+1].word]; err != nil && m.role == number {
		n = int(m.amount)
	}
	unit, ok := map[string][3]int{"year": {n, 0, 0}, "month": {0, n, 0}, "week": {0, 0, 7 * n}, "day": {0, 0, n}}[r.keyOf(i+2, i+3)]
	if !ok || n < 1 || n > 1000 {
		return false
	}
	now := r.site.Snapshot.Taken
	c.role, c.to = date, i+3
	c.text, c.through = now.AddDate(-unit[0], -unit[1], -unit[2]).Format(time.DateOnly), now.Format(time.DateOnly)
	return true
}
