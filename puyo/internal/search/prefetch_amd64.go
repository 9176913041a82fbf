//go:build !purego

package search

import "unsafe"

// prefetch starts to bring the cache line of p here, ready to be written.
//
//go:noescape
func prefetch(p unsafe.Pointer)
