package judge

import (
	"fmt"
	"slices"
	"time"
)

// week holds the times of day that are given for each weekday, from Monday.
type week [7][]figure

// exceptions open a part of a sentence that sets some days apart, in too many ways to pair them with times.
var exceptions = map[string]bool{"closed": true, "except": true, "exception": true, "extended": true, "early": true}

var openings = map[string]bool{"open": true, "opens": true, "operates": true}

// schedule pairs each run of weekdays in a statement with the run of times beside it.
// A day that is named again takes the later times, as in "daily until 9, and Friday until 10".
func (s *statement) schedule() week {
	var dayRuns [][]int
	var timeRuns [][]figure
	clocks := slices.DeleteFunc(slices.Clone(s.figures), func(f figure) bool { return f.kind != clock })
	if len(clocks) == 0 {
		return week{}
	}
	inDays, inTimes := false, false
	var excepted []int
	excepting := false
	for i, t := range s.tokens {
		if excepting = excepting || exceptions[t.lower]; excepting {
			excepted = append(excepted, s.daysAt(i)...)
		} else if len(clocks) > 0 && clocks[0].at == i {
			if !inTimes {
				timeRuns = append(timeRuns, nil)
			}
			timeRuns[len(timeRuns)-1] = append(timeRuns[len(timeRuns)-1], clocks[0])
			clocks, inDays, inTimes = clocks[1:], false, true
		} else if days := s.daysAt(i); days != nil {
			if !inDays {
				dayRuns = append(dayRuns, nil)
			}
			dayRuns[len(dayRuns)-1] = append(dayRuns[len(dayRuns)-1], days...)
			inDays, inTimes = true, false
		}
	}
	var w week
	for run := range min(len(dayRuns), len(timeRuns)) {
		for _, day := range dayRuns[run] {
			if !slices.Contains(excepted, day) {
				w[day] = timeRuns[run]
			}
		}
	}
	return w
}

// daysAt gives the weekdays that token i stands for. The end of a range stands for all of it.
func (s *statement) daysAt(i int) []int {
	switch lower := s.lowerAt(i); {
	case lower == "weekdays":
		return []int{0, 1, 2, 3, 4}
	case lower == "weekends", lower == "weekend":
		return []int{5, 6}
	case lower == "daily", lower == "everyday", lower == "day" && s.lowerAt(i-1) == "every",
		lower == "days" && (s.lowerAt(i-1) == "seven" || s.lowerAt(i-1) == "7"):
		return []int{0, 1, 2, 3, 4, 5, 6}
	}
	last, ok := english().weekdays[s.lowerAt(i)]
	if !ok {
		return nil
	}
	days := []int{last}
	if first, ok := english().weekdays[s.lowerAt(i-2)]; ok && s.skip(i-1, "to", "through", "-", "–") == i {
		for day := first; day != last; day = (day + 1) % 7 {
			days = append(days, day)
		}
	}
	return days
}

// timetable gathers the opening hours in the facts. Times for fewer than three days are taken to be in passing.
func timetable(facts []*fact) (known week, found bool) {
	const fewestDays = 3
	listed := 0
	for _, f := range facts {
		for day, times := range f.hours {
			if known[day] == nil && times != nil {
				listed++
			}
			known[day] = append(known[day], times...)
		}
	}
	return known, listed >= fewestDays
}

// wrongHours tests the days and times that a claim gives against a timetable.
func wrongHours(c claim, facts []*fact) string {
	known, found := timetable(facts)
	if !found {
		return ""
	}
	name := func(day int) time.Weekday { return time.Weekday((day + 1) % 7) }
	for day, times := range c.schedule() {
		for _, t := range times {
			if !slices.ContainsFunc(known[day], t.agrees) {
				return fmt.Sprintf("the evidence does not give %s for %s", t.text, name(day))
			}
		}
	}
	says := func(words map[string]bool) bool {
		return slices.ContainsFunc(c.tokens, func(t token) bool { return words[t.lower] })
	}
	saysOpen := says(openings) && !says(exceptions) && !c.denies
	for i, t := range c.tokens {
		for _, day := range c.daysAt(i) {
			if saysOpen && known[day] == nil {
				return fmt.Sprintf("the evidence gives no opening hours for %s", name(day))
			}
		}
		if t.lower != "closed" {
			continue
		}
		for _, day := range c.daysAt(c.skip(i+1, "on")) {
			// Opening and closing at the same time is a way to write "closed".
			if times := known[day]; len(times) > 1 && times[0].value != times[1].value {
				return fmt.Sprintf("the evidence gives opening hours for %s", name(day))
			}
		}
	}
	return ""
}
