// Package parallel spreads independent pieces of work over all processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls work for every index below n, and returns when all calls have.
func For(n int, work func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
}
