package cli

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector gives a small heap a fixed amount of room between collections,
// where Go's default would collect a small audit dozens of times. It keeps the
// process within 1 GiB for as long as the live data allows, and beyond that lets
// the heap grow by a quarter, so that half of the memory does not stand idle.
func paceCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const (
		headroom, leastPercent, leastHeap = 96 << 20, 25, 4 << 20
		limit, mostUnderLimit             = 950 << 20, 860 << 20
	)
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := sample[0].Value.Uint64()
	if live < mostUnderLimit {
		debug.SetGCPercent(max(100, int(100*headroom/max(leastHeap, live))))
		debug.SetMemoryLimit(limit)
	} else {
		debug.SetGCPercent(leastPercent)
		debug.SetMemoryLimit(math.MaxInt64)
	}
	// The cleanup of an unreachable object runs after the next collection.
	runtime.AddCleanup(new([64]byte), func(struct{}) { paceCollector() }, struct{}{})
}
