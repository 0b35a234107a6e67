//go:build linux && !race

package scale

import "syscall"

// The kernel ends these tests if a compile runs away. The race detector needs more than the caps allow.
func init() {
	for resource, most := range map[int]uint64{syscall.RLIMIT_DATA: 4 << 30, syscall.RLIMIT_CPU: 20 * 60} {
		_ = syscall.Setrlimit(resource, &syscall.Rlimit{Cur: most, Max: most}) // it fails only if the cap is lower already
	}
}
