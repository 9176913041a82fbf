package tally

import (
	"math/big"
	"math/bits"
)

// A vector is a row of natural numbers of width words each, the least
// significant first. Sums wrap around at the width of their destination.
type vector struct {
	words []big.Word
	width int
	bits  int // in the largest, once narrowed
}

func (v *vector) at(i int) []big.Word { return v.words[i*v.width : (i+1)*v.width] }

// narrow drops the leading words that are zero in all the numbers.
func (v *vector) narrow() {
	width, top := v.width+1, big.Word(0)
	for top == 0 && width > 1 {
		width--
		for i := width - 1; i < len(v.words); i += v.width {
			top |= v.words[i]
		}
	}
	v.bits = (width-1)*bits.UintSize + bits.Len(uint(top))
	if width < v.width {
		n := len(v.words) / v.width
		for i := range n {
			copy(v.words[i*width:], v.at(i)[:width])
		}
		v.words, v.width = v.words[:n*width], width
	}
}

// addScaled adds y times the n numbers of x from index from to those of z from
// index to.
func addScaled(z *vector, to int, x *vector, from, n int, y []big.Word) {
	zs, xs := z.words[to*z.width:(to+n)*z.width], x.words[from*x.width:(from+n)*x.width]
	switch {
	case z.width == 1 && x.width == 1:
		factor := y[0]
		for i, w := range xs[:len(zs)] {
			zs[i] += w * factor
		}
	case z.width == 2 && x.width == 1 && len(y) == 1:
		factor := uint(y[0])
		for i, w := range xs {
			hi, lo := bits.Mul(uint(w), factor)
			lo, carry := bits.Add(lo, uint(zs[2*i]), 0)
			zs[2*i], zs[2*i+1] = big.Word(lo), zs[2*i+1]+big.Word(hi+carry)
		}
	default:
		for i := range n {
			addProduct(zs[i*z.width:(i+1)*z.width], xs[i*x.width:(i+1)*x.width], y)
		}
	}
}

// addDot adds to z the products of n numbers of x, from index i, and of y,
// from index j.
func addDot(z []big.Word, x *vector, i int, y *vector, j, n int) {
	if len(z) == 1 && x.width == 1 && y.width == 1 {
		sum, ys := z[0], y.words[j:j+n]
		for k, w := range x.words[i : i+n][:len(ys)] {
			sum += w * ys[k]
		}
		z[0] = sum
		return
	}
	for k := range n {
		addProduct(z, x.at(i+k), y.at(j+k))
	}
}

// addProduct adds x times y to z.
func addProduct(z, x, y []big.Word) {
	for shift, factor := range y[:min(len(y), len(z))] {
		if factor == 0 {
			continue
		}
		z, carry := z[shift:], uint(0)
		n := min(len(x), len(z))
		for i, w := range x[:n] {
			hi, lo := bits.Mul(uint(w), uint(factor))
			lo, c := bits.Add(lo, uint(z[i]), 0)
			hi, _ = bits.Add(hi, 0, c)
			lo, c = bits.Add(lo, carry, 0)
			carry, _ = bits.Add(hi, 0, c)
			z[i] = big.Word(lo)
		}
		for i := n; carry != 0 && i < len(z); i++ {
			var sum uint
			sum, carry = bits.Add(uint(z[i]), carry, 0)
			z[i] = big.Word(sum)
		}
	}
}
