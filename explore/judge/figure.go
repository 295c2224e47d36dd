package judge

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

type figureKind int

const (
	amount figureKind = iota
	clock
	date
)

// figure is a number, a time of day or a date.
type figure struct {
	kind       figureKind
	text       string
	at, clause int
	// value is an amount, or minutes after midnight.
	value float64
	// step is the place of an amount's last digit: 0.1 for 2.5, and 100,000 for 2.5 million.
	step float64
	unit unit
	// rough amounts follow a word such as "about"; spelled ones are written in letters.
	rough, spelled bool
	// halfDay times have no am or pm, and may mean either.
	halfDay bool
	// A date's parts are 0 where it does not give them.
	year, month, day int
}

const (
	noon    = 12 * 60
	fullDay = 24 * 60
)

// figureAt reads the figure that starts at token i, and returns the index after it, or i if there is none.
func (s *statement) figureAt(i int) (figure, int) {
	for _, reader := range []func(int) (figure, int){s.dateAt, s.clockAt, s.amountAt} {
		if f, next := reader(i); next > i {
			return f, next
		}
	}
	return figure{}, i
}

// wholeAt is the whole number at token i if it is from low to high, or else 0.
func (s *statement) wholeAt(i, low, high int) int {
	text := s.lowerAt(i)
	if !startsWithDigit(text) {
		return 0
	}
	if n, err := strconv.Atoi(text); err == nil && low <= n && n <= high {
		return n
	}
	return 0
}

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

// skip passes over token i if it is one of the given ones.
func (s *statement) skip(i int, texts ...string) int {
	for _, text := range texts {
		if s.lowerAt(i) == text {
			return i + 1
		}
	}
	return i
}

func (s *statement) skipOrdinal(i int) int { return s.skip(i, "st", "nd", "rd", "th", "er") }

func (s *statement) dateAt(i int) (figure, int) {
	f := figure{kind: date}
	if text := s.lowerAt(i); len(text) == len("2006-01-02") && text[4] == '-' {
		f.year, _ = strconv.Atoi(text[:4])
		f.month, _ = strconv.Atoi(text[5:7])
		f.day, _ = strconv.Atoi(text[8:])
		return f, s.skip(i+1, "t")
	}
	next := i
	if f.day = s.wholeAt(i, 1, 31); f.day > 0 {
		next = s.skip(s.skipOrdinal(i+1), "of")
	}
	if f.month = english().months[s.lowerAt(next)]; f.month == 0 || s.tokens[next].text == "may" {
		return f, i
	}
	next++
	if day := s.wholeAt(s.skip(next, "."), 1, 31); f.day == 0 && day > 0 {
		f.day, next = day, s.skipOrdinal(s.skip(next, ".")+1)
	}
	if at := s.skip(next, ",", "of", "."); s.wholeAt(at, 1000, 2999) > 0 {
		f.year, next = s.wholeAt(at, 1000, 2999), at+1
	}
	// A month with no day or year could be a person, or a verb.
	if f.day == 0 && f.year == 0 && s.skip(i-1, "in", "since", "until", "during") < i {
		return f, i
	}
	return f, next
}

func (s *statement) clockAt(i int) (figure, int) {
	text := s.lowerAt(i)
	switch {
	case text == "noon":
		return figure{kind: clock, value: noon}, i + 1
	case text == "midnight":
		return figure{kind: clock}, i + 1
	case !startsWithDigit(text):
		return figure{}, i
	}
	half := strings.ReplaceAll(s.lowerAt(i+1), ".", "")
	marked := half == "am" || half == "pm"
	if marked {
		text = strings.ReplaceAll(text, ".", ":")
	}
	parts := strings.Split(text+":0", ":")
	hour, err := strconv.Atoi(parts[0])
	minute, _ := strconv.Atoi(parts[1])
	if err != nil || hour > 24 || minute > 59 || !marked && len(parts) == 2 {
		return figure{}, i
	}
	f := figure{kind: clock, value: float64((hour*60 + minute) % fullDay), halfDay: !marked && hour <= 12}
	if !marked {
		return f, i + 1
	}
	f.value = math.Mod(f.value, noon)
	if half == "pm" {
		f.value += noon
	}
	return f, i + 2
}

var thousands = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d{1,3}(,\d{3})+(\.\d+)?$`) })

func (s *statement) amountAt(i int) (figure, int) {
	l := english()
	f := figure{kind: amount, step: 1}
	text, next := s.lowerAt(i), i+1
	if f.value, f.spelled = l.numerals[text]; f.spelled {
		if at := s.skip(next, "-"); f.value >= 20 && l.numerals[s.lowerAt(at)] > 0 && l.numerals[s.lowerAt(at)] < 10 {
			f.value, next = f.value+l.numerals[s.lowerAt(at)], at+1
		}
	} else if !startsWithDigit(strings.TrimPrefix(text, ".")) {
		return f, i
	} else {
		if thousands().MatchString(text) {
			text = strings.ReplaceAll(text, ",", "")
		}
		text = strings.ReplaceAll(text, ",", ".")
		var err error
		if f.value, err = strconv.ParseFloat(text, 64); err != nil {
			// A version such as 4.3.2 is no quantity, and equals only itself.
			return figure{kind: amount, unit: unit{dimension: text}, value: -1}, next
		}
		if _, decimals, ok := strings.Cut(text, "."); ok {
			f.step = math.Pow10(-len(decimals))
		}
		// A range of years may shorten its end, as in 2018-19.
		if from := s.wholeAt(i-2, 1000, 2999); from > 0 && len(text) == 2 && s.skip(i-1, "-", "–", "/") == i {
			f.value += float64(from - from%100)
		}
		next = s.skipOrdinal(next)
	}
	if scale, ok := l.scales[s.lowerAt(next)]; ok {
		f.value, f.step, f.rough, next = f.value*scale, f.step*scale, true, next+1
	}
	before := i - 1
	if u, ok := l.units[s.lowerAt(before)]; ok && u.money() {
		f.unit, before = u, before-1
	} else if at := s.skip(next, "-", "°", "degrees"); l.units[s.lowerAt(at)].size > 0 {
		f.unit, next = l.units[s.lowerAt(at)], at+1
	}
	f.rough = f.rough || l.hedges[s.lowerAt(before)]
	return f, next
}

func (u unit) money() bool { return strings.HasPrefix(u.dimension, "money") }

// agrees reports whether a figure of the evidence bears out the claimed one.
func (f figure) agrees(known figure) bool {
	switch {
	case f.kind == date:
		return known.kind == date && f.month == known.month && (f.day == 0 || f.day == known.day) &&
			(f.year == 0 || known.year == 0 || f.year == known.year)
	case f.kind == clock && known.kind == clock:
		return f.value == known.value || f.halfDay && f.value+noon == known.value || known.halfDay && f.value == known.value+noon
	case f.kind == clock:
		return known.kind == amount && known.unit == unit{} && math.Mod(f.value, noon) == 60*known.value
	case f.spelled && known.kind != amount:
		return false
	case known.kind == date:
		return f.unit == unit{} && f.value > 0 && (f.value == float64(known.year) || f.value == float64(known.day))
	case known.kind == clock:
		return f.unit == unit{} && f.value <= 24 && math.Mod(60*f.value, noon) == math.Mod(known.value, noon)
	}
	value, converted := known.value, false
	if f.unit != known.unit && f.unit != (unit{}) && known.unit != (unit{}) {
		// A pound may be money.
		if f.unit == english().units["pound"] && known.unit == english().units["£"] {
			return f.value == value
		}
		if f.unit.dimension != known.unit.dimension {
			return false
		}
		value, converted = value*known.unit.size/f.unit.size, true
	}
	gap := math.Abs(f.value - value)
	if f.rough || converted {
		const roughShare = 0.05
		return gap <= roughShare*value && (gap <= f.step/2 || f.step == 1 && math.Mod(f.value, 10) == 0)
	}
	return gap == 0
}
