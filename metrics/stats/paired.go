package stats

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const resamples = 10000

// differences returns a[i] - b[i]. Series of unequal length are a caller's bug, and panic.
func differences(a, b []float64) []float64 {
	return floats.SubTo(make([]float64, len(a)), a, b)
}

// Bootstrap is a statistic of n items with its percentile interval over seeded resamples.
// The statistic is given the indexes of the items drawn, and must not keep them. It is nil when n is 0.
func Bootstrap(n int, seed uint64, statistic func(drawn []int) float64) *Rate {
	if n == 0 {
		return nil
	}
	drawn := make([]int, n)
	for i := range drawn {
		drawn[i] = i
	}
	value := statistic(drawn)
	random := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // a seeded resample, not a secret
	values := make([]float64, resamples)
	for k := range values {
		for i := range drawn {
			drawn[i] = random.IntN(n)
		}
		values[k] = statistic(drawn)
	}
	slices.Sort(values)
	return &Rate{
		Value: value, N: n,
		Low:  stat.Quantile(tail, stat.Empirical, values, nil),
		High: stat.Quantile(1-tail, stat.Empirical, values, nil),
	}
}

// PairedBootstrap is the mean of a[i] - b[i] with a bootstrap interval. It is nil for no pairs.
func PairedBootstrap(a, b []float64, seed uint64) *Rate {
	d := differences(a, b)
	return Bootstrap(len(d), seed, func(drawn []int) float64 {
		sum := 0.0
		for _, i := range drawn {
			sum += d[i]
		}
		return sum / float64(len(d))
	})
}

// pairCounts is the two-by-two table of two yes/no series.
type pairCounts struct{ both, onlyA, onlyB, neither int }

func countPairs(a, b []bool) (c pairCounts) {
	if len(a) != len(b) {
		panic("stats: paired series differ in length")
	}
	for i := range a {
		switch {
		case a[i] && b[i]:
			c.both++
		case a[i]:
			c.onlyA++
		case b[i]:
			c.onlyB++
		default:
			c.neither++
		}
	}
	return c
}

// PairedProportions is the share of yes in a less that in b, for answers to the same questions.
// The interval is Newcombe's for paired data (1998, method 10), which stays sound for small samples
// and for shares near 0 or 1. It is nil for no pairs.
func PairedProportions(a, b []bool) *Rate {
	c, n := countPairs(a, b), len(a)
	if n == 0 {
		return nil
	}
	yesA, yesB := c.both+c.onlyA, c.both+c.onlyB
	correlation := 0.0
	if margins := float64(yesA*(n-yesA)) * float64(yesB*(n-yesB)); margins > 0 {
		cross := float64(c.both*c.neither - c.onlyA*c.onlyB)
		if cross > 0 {
			cross = max(cross-float64(n)/2, 0)
		}
		correlation = cross / math.Sqrt(margins)
	}
	combine := func(x, y float64) float64 { return math.Sqrt(x*x - 2*correlation*x*y + y*y) }
	ra, rb := Proportion(yesA, n), Proportion(yesB, n)
	change := float64(yesA-yesB) / float64(n)
	return &Rate{
		Value: change, N: n,
		Low:  change - combine(ra.Value-ra.Low, rb.High-rb.Value),
		High: change + combine(ra.High-ra.Value, rb.Value-rb.Low),
	}
}

// McNemar is the exact p-value for two yes/no series having the same share of yes.
func McNemar(a, b []bool) float64 {
	c := countPairs(a, b)
	if c.onlyA == c.onlyB {
		return 1
	}
	// The upper tail of the larger count keeps its precision when p is tiny.
	larger, smaller := max(c.onlyA, c.onlyB), min(c.onlyA, c.onlyB)
	return min(1, 2*distuv.Beta{Alpha: float64(larger), Beta: float64(smaller + 1)}.CDF(0.5))
}

// CliffsDelta is the chance that a value of a exceeds a value of b, less the chance of the reverse,
// over all pairs of one from each. It is 0 if either is empty.
func CliffsDelta(a, b []float64) float64 {
	if len(a) == 0 || len(b) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(b))
	balance := 0
	for _, x := range a {
		below, _ := slices.BinarySearch(sorted, x)
		notAbove, _ := slices.BinarySearch(sorted, math.Nextafter(x, math.Inf(1)))
		balance += below - (len(b) - notAbove)
	}
	return float64(balance) / float64(len(a)*len(b))
}
