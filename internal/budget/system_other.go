//go:build !linux

package budget

import (
	"math"
	"unsafe"
)

func adviseHugePages(unsafe.Pointer, int64) {}

func addressSpace() uint64 { return math.MaxUint64 }
