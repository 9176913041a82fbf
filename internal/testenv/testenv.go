// Package testenv decides which tests run on this machine.
package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// IsLong reports whether the long checks were asked for, with TSUME_LONG=1.
func IsLong() bool { return os.Getenv("TSUME_LONG") != "" }

// Long skips a test unless the long checks were asked for.
func Long(t testing.TB) {
	t.Helper()
	if !IsLong() {
		t.Skip("a long check; set TSUME_LONG=1 to run it")
	}
}

// Program returns the path of an outside program. Without the program the test
// is skipped, or fails if CI is set.
func Program(t testing.TB, name string) string {
	t.Helper()
	// Debian puts games and daemons where the PATH may not lead.
	for _, dir := range []string{"", "/usr/games/", "/usr/sbin/"} {
		if path, err := exec.LookPath(dir + name); err == nil {
			return path
		}
	}
	Missing(t, name)
	return ""
}

// Missing skips a test for want of something, or fails it if CI is set.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed, and CI is set", what)
	}
	t.Skipf("%s is not installed", what)
}
