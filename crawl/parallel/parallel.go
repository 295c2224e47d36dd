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

// Batches is For over runs of up to size indexes, for work too small to share one by one.
func Batches(n, size int, work func(from, to int)) {
	For((n+size-1)/size, func(i int) { work(i*size, min(n, (i+1)*size)) })
}
