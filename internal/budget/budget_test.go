package budget

import (
	"errors"
	"math"
	"testing"

	"github.com/tsume/tsume"
)

func TestGrowCountsOldAndNewStorage(t *testing.T) {
	m := New(tsume.Options{Memory: 1000})
	s, err := Make[byte](m, 450, "a table")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Grow(m, s, 1, "a table"); !errors.Is(err, tsume.ErrLimit) {
		t.Errorf("growing 450 bytes by half within 1000: error %v, want ErrLimit", err)
	}
	Free(m, s)
	if m.Left() != 1000 {
		t.Errorf("%d bytes left after freeing everything, want 1000", m.Left())
	}
	if _, err := Make[uint64](m, math.MaxInt, "a table"); !errors.Is(err, tsume.ErrLimit) {
		t.Errorf("a size that overflows: error %v, want ErrLimit", err)
	}
}

func TestParseSize(t *testing.T) {
	for text, want := range map[string]int64{
		"4GiB": 4 << 30, "4g": 4 << 30, "1.5 GB": 15e8, "100B": 100,
		"4": 0, "0MiB": 0, "-1GiB": 0, "GiB": 0, "9999999999TiB": 0,
	} {
		if got, err := ParseSize(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("ParseSize(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
}
