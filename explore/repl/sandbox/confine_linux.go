package sandbox

import (
	"fmt"
	"os"
	"syscall"
)

// confine has the kernel refuse this process more than so many further bytes.
// It limits address space, since RLIMIT_DATA lets through what Go has reserved first.
func confine(room uint64) {
	status, _ := os.ReadFile("/proc/self/statm")
	var pages uint64
	if _, err := fmt.Sscan(string(status), &pages); err != nil {
		return
	}
	// The heap is reserved in steps of this size.
	const arena = 64 << 20
	limit := pages*uint64(os.Getpagesize()) + room + arena
	// This fails only where a lower limit already holds.
	_ = syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: limit, Max: limit})
}
