package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector lets the heap grow by a fixed amount between collections, or by
// a quarter once it is large. Go's default doubles it, which collects a small
// audit dozens of times and leaves half of a large one's memory idle.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const headroom, leastPercent, leastHeap = 96 << 20, 25, 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(leastPercent, int(100*headroom/max(leastHeap, live[0].Value.Uint64()))))
	// The cleanup of an unreachable object runs after the next collection.
	runtime.AddCleanup(new([64]byte), func(struct{}) { paceCollector() }, struct{}{})
}
