package budget

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	hugePageBytes = 2 << 20
	// runtimeAddressBytes is about what Go maps for itself before any work.
	runtimeAddressBytes = 1536 << 20
)

// adviseHugePages asks for huge pages under the whole ones that lie in a block.
func adviseHugePages(p unsafe.Pointer, size int64) {
	skip := int64(-uintptr(p) % hugePageBytes)
	if whole := (size - skip) / hugePageBytes; whole > 0 {
		block := unsafe.Slice((*byte)(unsafe.Add(p, skip)), whole*hugePageBytes)
		_ = unix.Madvise(block, unix.MADV_HUGEPAGE) // only advice
	}
}

// addressSpace returns how much the heap may hold under "ulimit -v". Freed
// blocks stay mapped, so only half of the room counts.
func addressSpace() uint64 {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &limit) != nil {
		return unix.RLIM_INFINITY
	}
	return max(limit.Cur-min(limit.Cur, runtimeAddressBytes), limit.Cur/8) / 2
}
