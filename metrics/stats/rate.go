// Package stats holds the rates, intervals and paired tests behind the audit's figures.
// Every interval is at 95%, and every test is two-sided. A figure that does not apply is nil.
package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// tail is the probability left out on each side of an interval.
	tail = 0.025
	// z is the normal quantile at 1 - tail.
	z = 1.959963984540054
)

// Rate is a share, a mean or a difference, with its sample size and 95% interval.
type Rate struct {
	Value float64 `json:"value"`
	N     int     `json:"n"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Proportion is the share of hits in a sample of n, with Wilson's interval. It is nil when n is 0.
func Proportion(hits, n int) *Rate {
	r := Exact(hits, n)
	if r == nil {
		return nil
	}
	size := float64(n)
	centre := float64(hits) + z*z/2
	half := z * math.Sqrt(size*r.Value*(1-r.Value)+z*z/4)
	// At the ends the bound is exactly 0 or 1, which rounding would miss.
	if hits > 0 {
		r.Low = (centre - half) / (size + z*z)
	}
	if hits < n {
		r.High = (centre + half) / (size + z*z)
	}
	return r
}

// Exact is the share of hits in a census of n, which has no sampling error. It is nil when n is 0.
func Exact(hits, n int) *Rate {
	if n == 0 {
		return nil
	}
	share := float64(hits) / float64(n)
	return &Rate{Value: share, N: n, Low: share, High: share}
}

// MeanDeviation returns the mean and the sample standard deviation (divisor n - 1).
// Where there are too few values for one of them it is 0, so that both can be written as JSON.
func MeanDeviation(values []float64) (mean, deviation float64) {
	if len(values) == 0 {
		return 0, 0
	}
	if len(values) == 1 {
		return values[0], 0
	}
	return stat.MeanStdDev(values, nil)
}

// Mean is the mean of a sample with Student's interval. It is nil for fewer than two values,
// which say nothing of their spread.
func Mean(values []float64) *Rate {
	n := len(values)
	if n < 2 {
		return nil
	}
	mean, deviation := MeanDeviation(values)
	student := distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}
	half := student.Quantile(1-tail) * stat.StdErr(deviation, float64(n))
	return &Rate{Value: mean, N: n, Low: mean - half, High: mean + half}
}
