package odds

import (
	"math/big"
	"testing"
)

func TestRatioNeverRoundsToCertainty(t *testing.T) {
	one := big.NewInt(1)
	whole := new(big.Int).Lsh(one, 5000)
	if p := ratio(one, whole); p <= 0 || p > 1e-300 {
		t.Errorf("one in 2^5000 is %v", p)
	}
	if p := ratio(new(big.Int).Sub(whole, one), whole); p >= 1 || p < 1-1e-15 {
		t.Errorf("all but one in 2^5000 is %v", p)
	}
}

func TestMultiplyInPieces(t *testing.T) {
	x, y := big.NewInt(1234567), new(big.Int).Lsh(big.NewInt(77), 5<<20)
	y.Sub(y, x)
	want := new(big.Int).Mul(x, y)
	if err := multiply(t.Context(), x, y); err != nil || x.Cmp(want) != 0 {
		t.Errorf("the product differs from math/big's (%v)", err)
	}
}
