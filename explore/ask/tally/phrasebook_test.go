package tally

import (
	"slices"
	"testing"
)

func FuzzPhrasebookFindsATextByItsKey(f *testing.F) {
	for _, text := range []string{"", "Ties", "People's Tea", "The Times", "the", "Thé vert", "名古屋 うなぎ", "$5 & up", "'Tis", "1,299.00", "\u0301 tea", "The The The"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var book phrasebook[int]
		for _, thing := range []int{1, 1, 2} {
			book.add(text, thing)
		}
		if got := book.find(nameKey(text)); !slices.Equal(got, []int{1, 2}) {
			t.Errorf("%q gives %v", text, got)
		}
	})
}
