package budget

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// unitBytes maps the lower-case units of a size. A bare letter is binary, as
// it is for Slurm and Docker.
var unitBytes = map[string]float64{
	"b": 1,
	"k": 1 << 10, "kib": 1 << 10, "kb": 1e3,
	"m": 1 << 20, "mib": 1 << 20, "mb": 1e6,
	"g": 1 << 30, "gib": 1 << 30, "gb": 1e9,
	"t": 1 << 40, "tib": 1 << 40, "tb": 1e12,
}

// ParseSize reads a positive size with a unit, such as "4GiB" or "1.5 GB".
func ParseSize(s string) (int64, error) {
	text := strings.ToLower(strings.TrimSpace(s))
	unit := strings.TrimLeft(text, "0123456789.")
	n, err := strconv.ParseFloat(strings.TrimSuffix(text, unit), 64)
	n *= unitBytes[strings.TrimSpace(unit)]
	if err != nil || n < 1 || n >= math.MaxInt64 {
		return 0, fmt.Errorf("%q is not a size; write a number and a unit, such as 512MiB or 4GiB", s)
	}
	return int64(n), nil
}

// FormatSize writes a number of bytes for people, in binary units.
func FormatSize(n int64) string {
	value, unit := float64(n), "B"
	for _, larger := range []string{"KiB", "MiB", "GiB", "TiB"} {
		if value < 1024 {
			break
		}
		value, unit = value/1024, larger
	}
	return strings.TrimSuffix(strconv.FormatFloat(value, 'f', 1, 64), ".0") + " " + unit
}
