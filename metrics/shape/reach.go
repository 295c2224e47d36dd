package shape

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"kgaudit/crawl/parallel"
	"kgaudit/jsonld/graph"
	"kgaudit/metrics/stats"
)

// ReachHops is the farthest distance that reach is measured for.
const ReachHops = 5

// Reach is counted from every entity up to maxExact of them, and past that
// from a sample.
const (
	maxExact   = 4096
	sampleSize = 1024
)

// Reach returns, for 1 to ReachHops hops, the mean share of the other members
// that lie within that many. The rates are nil with fewer than two members.
func (s *Shape) Reach(seed uint64) []*stats.Rate {
	rates := make([]*stats.Rate, ReachHops)
	if len(s.Members) < 2 {
		return rates
	}
	starts := s.Members
	if len(starts) > maxExact {
		starts = slices.Clone(starts)
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(starts), func(i, j int) { starts[i], starts[j] = starts[j], starts[i] })
		starts = starts[:sampleSize]
	}
	reached := make([][ReachHops]int, len(starts))
	parallel.Batches(len(starts), 64, func(from, to int) { s.spread(starts[from:to], reached[from:to]) })
	shares := make([]float64, len(starts))
	for hop := range rates {
		for i := range starts {
			shares[i] = float64(reached[i][hop]) / float64(len(s.Members)-1)
		}
		rate := stats.Mean(shares)
		if rate.Low, rate.High = max(0, rate.Low), min(1, rate.High); len(starts) == len(s.Members) {
			rate.Low, rate.High = rate.Value, rate.Value
		}
		rates[hop] = rate
	}
	return rates
}

// spread searches breadth first from up to 64 entities at once, one bit each.
func (s *Shape) spread(starts []graph.EntityID, reached [][ReachHops]int) {
	seen, next := make([]uint64, len(s.neighbours)), make([]uint64, len(s.neighbours))
	for bit, e := range starts {
		seen[e] |= 1 << bit
	}
	var counts [64]int
	for hop := range ReachHops {
		for _, e := range s.Members {
			next[e] = seen[e]
			for _, neighbour := range s.neighbours[e] {
				next[e] |= seen[neighbour]
			}
			for fresh := next[e] &^ seen[e]; fresh != 0; fresh &= fresh - 1 {
				counts[bits.TrailingZeros64(fresh)]++
			}
		}
		seen, next = next, seen
		for bit := range starts {
			reached[bit][hop] = counts[bit]
		}
	}
}
