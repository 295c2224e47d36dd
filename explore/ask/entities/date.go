package entities

import (
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Order says which of day and month comes first in a date such as 03/04/2024.
type Order uint8

// The orders. Neither, or both, means that it is not known.
const (
	DayFirst Order = 1 << iota
	MonthFirst
)

// Month returns the month that an English name or its abbreviation stands for, or 0.
func Month(word string) int {
	for month := time.January; month <= time.December && len(word) >= 3; month++ {
		if name := month.String(); len(word) <= len(name) && strings.EqualFold(word, name[:len(word)]) && (len(word) == 3 || len(word) == len(name) || month == time.September) {
			return int(month)
		}
	}
	return 0
}

// ReadDate returns the day that a text names, in the text's own time zone, as
// YYYY-MM-DD. It returns only YYYY-MM or YYYY if no more is certain, and "" for
// a text that is no date.
func ReadDate(text string, order Order) string {
	numbers, month := dateFields(text)
	if len(numbers) > 0 && len(numbers[0]) == len("YYYYMMDD") {
		numbers = []string{numbers[0][:4], numbers[0][4:6], numbers[0][6:]}
	}
	year, yearFirst, rest := 0, false, make([]int, 0, 2)
	for i, digits := range numbers {
		number, _ := strconv.Atoi(digits)
		if len(digits) == 4 && year == 0 {
			year, yearFirst = number, i == 0
		} else if len(digits) > 2 {
			return ""
		} else {
			rest = append(rest, number)
		}
	}
	if month != 0 {
		rest = append([]int{month}, rest...)
	}
	switch {
	case len(rest) == 0:
		return formatDate(year, 1, 1, len("YYYY"))
	case len(rest) == 1:
		return formatDate(year, rest[0], 1, len("YYYY-MM"))
	}
	monthFirst, dayFirst := formatDate(year, rest[0], rest[1], len(time.DateOnly)), formatDate(year, rest[1], rest[0], len(time.DateOnly))
	switch {
	case month != 0 || yearFirst || order == MonthFirst:
		return monthFirst
	case order == DayFirst:
		return dayFirst
	case monthFirst != "" && dayFirst != "" && monthFirst != dayFirst:
		return monthFirst[:len("YYYY")]
	}
	return max(monthFirst, dayFirst)
}

// dateFields returns a date's numbers and its named month, without the time of day.
func dateFields(text string) (numbers []string, month int) {
	numbers = make([]string, 0, 3)
	for text != "" && len(numbers) < 3 && (month == 0 || len(numbers) < 2) {
		isDigit, class := '0' <= text[0] && text[0] <= '9', unicode.IsLetter
		if isDigit {
			class = unicode.IsDigit
		}
		end := len(text) - len(strings.TrimLeftFunc(text, class))
		field := text[:end]
		switch text = text[max(end, 1):]; {
		case isDigit && strings.HasPrefix(text, ":"):
			text = strings.TrimLeft(text, ":0123456789")
		case isDigit:
			numbers = append(numbers, field)
		case month == 0:
			month = Month(field)
		}
	}
	return numbers, month
}

func formatDate(year, month, day, length int) string {
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if year < 1000 || int(date.Month()) != month || date.Day() != day {
		return ""
	}
	return date.Format(time.DateOnly)[:length]
}
