package xsd

import (
	"math"
	"strings"
	"time"
)

// Zone returns the time zone of a date or time as written, or "" if it has none.
func (v Value) Zone() string {
	text := v.Text
	switch n := len(text); {
	case strings.HasSuffix(text, "Z"):
		return "Z"
	case n > len(time.DateOnly) && text[n-3] == ':' && (text[n-6] == '+' || text[n-6] == '-'):
		return text[n-6:]
	}
	return ""
}

// Time returns what a calendar and clock show, to the second, in a moment's own zone.
func (v Value) Time() time.Time {
	return time.Unix(int64(math.Floor(v.Number))+int64(v.zoneSeconds), 0).UTC()
}

// parseMoment takes a moment without a zone to be in UTC.
func (v Value) parseMoment() (time.Time, error) {
	layout := time.RFC3339
	switch zoned := v.Zone() != ""; {
	case v.Kind == Date && zoned:
		layout = time.DateOnly + "Z07:00"
	case v.Kind == Date:
		// RFC 3339 is the one layout that the time package reads quickly.
		return time.ParseInLocation(layout, v.Text+"T00:00:00Z", time.UTC)
	case !zoned:
		layout = "2006-01-02T15:04:05"
	}
	return time.ParseInLocation(layout, v.Text, time.UTC)
}

func (v *Value) readMoment(kind Kind) bool {
	v.Kind = kind
	moment, err := v.parseMoment()
	_, offset := moment.Zone()
	v.zoneSeconds = int32(offset)
	v.Number = float64(moment.Unix()) + float64(moment.Nanosecond())/1e9
	// The time package also takes a one-digit hour and a decimal comma.
	return err == nil && (kind == Date || v.Text[13] == ':' && !strings.Contains(v.Text, ","))
}
