package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// SciPy counts every assignment of signs up to these numbers of pairs, zeros included.
const (
	exactPairs     = 50
	exactTiedPairs = 13
)

// Wilcoxon is the p-value of the signed-rank test on a[i] - b[i], as scipy.stats.wilcoxon gives it by
// default: zeros are dropped, ties share their mean rank, small samples are exact, and larger ones use
// the normal approximation with no continuity correction. When no pair differs it is 1, where SciPy may give NaN.
func Wilcoxon(a, b []float64) float64 {
	d := slices.DeleteFunc(differences(a, b), func(x float64) bool { return x == 0 })
	if len(d) == 0 {
		return 1
	}
	slices.SortFunc(d, func(x, y float64) int { return cmp.Compare(math.Abs(x), math.Abs(y)) })

	// Ranks are doubled, which makes a tie's mean rank a whole number.
	ranks := make([]int, len(d))
	positive, total := 0, 0
	tied := len(d) < len(a)
	for start, end := 0, 0; start < len(d); start = end {
		for end = start + 1; end < len(d) && math.Abs(d[end]) == math.Abs(d[start]); end++ {
			tied = true
		}
		for i := start; i < end; i++ {
			ranks[i] = start + end + 1
			total += ranks[i]
			if d[i] > 0 {
				positive += ranks[i]
			}
		}
	}
	smaller := min(positive, total-positive)
	if len(a) <= exactTiedPairs || len(a) <= exactPairs && !tied {
		return min(1, 2*chanceOfAtMost(smaller, ranks))
	}
	variance := 0.0
	for _, rank := range ranks {
		variance += float64(rank) * float64(rank) / 4
	}
	return 2 * distuv.Normal{Mu: float64(total) / 2, Sigma: math.Sqrt(variance)}.CDF(float64(smaller))
}

// chanceOfAtMost is the chance that ranks, each kept on the toss of a coin, add up to limit or less.
func chanceOfAtMost(limit int, ranks []int) float64 {
	ways := make([]float64, limit+1)
	ways[0] = 1
	for _, rank := range ranks {
		for sum := limit; sum >= rank; sum-- {
			ways[sum] += ways[sum-rank]
		}
	}
	return math.Ldexp(floats.Sum(ways), -len(ranks))
}
