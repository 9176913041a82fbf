//go:build !purego

package table

import (
	"math/bits"

	"golang.org/x/sys/cpu"
)

func bestKernel() kernel {
	if cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 {
		return kernel{pullVector, settleVector}
	}
	return plainKernel
}

type vector [4]uint64

// A swapper swaps two bits of the index within a vector x. With y as x, or as x
// with its words exchanged if the high bit chooses a word, the result is
// x&keep | y<<shift&up | y>>shift&down.
type swapper struct{ keep, up, down, shift vector }

// vectorTables are the constants of the assembly.
type vectorTables struct {
	swappers [vectorBits << 3]swapper // by a plan's pair of bits
	zeroAt   [vectorBits + 1]vector   // the last is all ones
	// The byte shuffles that reverse a half of a vector, and a byte by nibbles.
	reverseBytes, reverseLow, reverseHigh, nibble [32]byte
}

var tables = newVectorTables()

func newVectorTables() *vectorTables {
	t := new(vectorTables)
	for bit := range t.zeroAt {
		for i := range 4 {
			if bit < wordBits {
				t.zeroAt[bit][i] = zeroAt[bit]
			} else {
				t.zeroAt[bit][i] = uint64(i>>(bit-wordBits)&1 - 1)
			}
		}
	}
	for high := range vectorBits {
		for low := range min(high, wordBits) {
			s := &t.swappers[low|high<<3]
			for i := range 4 {
				l, h := t.zeroAt[low][i], t.zeroAt[high][i]
				s.keep[i], s.up[i], s.down[i], s.shift[i] = ^(l ^ h), h&^l, l&^h, 1<<low
				if high < wordBits {
					s.up[i], s.down[i], s.shift[i] = l&^h, h&^l, 1<<high-1<<low
				}
			}
		}
	}
	for i := range 32 {
		t.reverseBytes[i], t.nibble[i] = byte(15-i%16), 15
		t.reverseLow[i] = bits.Reverse8(byte(i % 16))
		t.reverseHigh[i] = t.reverseLow[i] >> 4
	}
	return t
}

func pullVector(acc, plane, scratch []uint64, plans []plan, blockWords int) {
	if len(plans) > 0 {
		pullAVX2(&acc[0], &plane[0], &scratch[0], &plans[0], len(plans), 8*blockWords, tables)
	}
}

func settleVector(fresh, target, acc, in, out []uint64, flip uint64) bool {
	return settleAVX2(&fresh[0], &target[0], &acc[0], &in[0], &out[0], 8*len(fresh), flip, tables)
}

//go:noescape
func pullAVX2(acc, plane, scratch *uint64, plans *plan, count, blockBytes int, t *vectorTables)

//go:noescape
func settleAVX2(fresh, target, acc, in, out *uint64, bytes int, flip uint64, t *vectorTables) bool
