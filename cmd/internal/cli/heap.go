package cli

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector lets the heap grow by a fixed amount between collections, or by
// a quarter once it is large. Go's default doubles it, which collects a small
// audit dozens of times and leaves half of a large one's memory idle. For as
// long as the live data leaves room, it also keeps the process within 1 GiB.
func paceCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const (
		headroom, leastPercent, leastHeap = 96 << 20, 25, 4 << 20
		limit, mostUnderLimit             = 970 << 20, 860 << 20
	)
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := sample[0].Value.Uint64()
	debug.SetGCPercent(max(leastPercent, int(100*headroom/max(leastHeap, live))))
	if live < mostUnderLimit {
		debug.SetMemoryLimit(limit)
	} else {
		debug.SetMemoryLimit(math.MaxInt64)
	}
	// The cleanup of an unreachable object runs after the next collection.
	runtime.AddCleanup(new([64]byte), func(struct{}) { paceCollector() }, struct{}{})
}
