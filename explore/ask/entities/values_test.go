package entities

import (
	"testing"
	"time"
)

func TestReadsDates(t *testing.T) {
	for text, want := range map[string]string{
		"2024-03-05T23:00:00-08:00": "2024-03-05", "Tue, 05 Mar 2024 10:00:00 GMT": "2024-03-05", "March 5th, 2024": "2024-03-05", "2024年3月5日": "2024-03-05",
		"20240305": "2024-03-05", "Sept 2024": "2024-09", "25.12.2023": "2023-12-25", "03/04/2024": "2024", "2024-02-30": "", "soon": "",
	} {
		if got := ReadDate(text, 0); got != want {
			t.Errorf("%q is read as %q, want %q", text, got, want)
		}
	}
}

func TestReadsNumbers(t *testing.T) {
	for text, want := range map[string]float64{"$1,299.50": 1299.5, "1.299,50 €": 1299.5, "12,5": 12.5, "1,000": 1000, "USD 7": 7} {
		if got, ok := ReadNumber(text); !ok || got != want {
			t.Errorf("%q is read as %v, want %v", text, got, want)
		}
	}
}

func FuzzReadDate(f *testing.F) {
	f.Add("5 Mar 2024 10:00")
	f.Fuzz(func(t *testing.T, text string) {
		date := ReadDate(text, 0)
		if _, err := time.Parse(time.DateOnly[:len(date)], date); err != nil || ReadDate(date, 0) != date {
			t.Errorf("%q is read as %q", text, date)
		}
	})
}
