//go:build !linux

package sandbox

// confine does nothing here, which leaves the limit to the watch on memory.
func confine(uint64) {}
