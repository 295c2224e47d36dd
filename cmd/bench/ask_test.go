package main

import (
	"strings"
	"testing"
)

func TestAskAgreesWithAnIndependentCount(t *testing.T) {
	for half := range askHalves {
		var misses strings.Builder
		score, err := scoreAsk(t.Context(), half, 2, &misses)
		if err != nil || score.wrong > 0 || score.rightlyDeclined < score.unanswerable || score.exact < askQuestions*98/100 {
			t.Errorf("%s: %v\n%s", askHalves[half], err, &misses)
		}
	}
}
