package main

import (
	"strconv"
	"strings"
	"testing"

	"kgaudit/crawl/testenv"
)

func TestGuidedRecall(t *testing.T) {
	testenv.Data(t, "eval/multihop")
	for set, least := range map[string]float64{"2wiki": 95, "hotpotqa": 95, "musique": 65} {
		var table strings.Builder
		if err := reportRecall(&table, set, t.TempDir()); err != nil {
			t.Fatal(err)
		}
		// The last cell is guided's, over all rows.
		cells := strings.Fields(table.String())
		if got, err := strconv.ParseFloat(cells[len(cells)-2], 64); err != nil || got < least {
			t.Errorf("want recall of at least %v:\n%s", least, &table)
		}
	}
}
