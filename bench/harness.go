package main

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"
)

var errSkipped = errors.New("skipped")

// The harness measures, and prints what the cases find.
type harness struct {
	peers map[string]string
	dir   string // scratch, removed at the end
	built string // our own binary, once it is needed
}

// peer returns the path given for a peer, or the error that skips the case.
func (h *harness) peer(name string) (string, error) {
	if h.peers[name] == "" {
		return "", fmt.Errorf("%w: it needs -peer %s=PATH", errSkipped, name)
	}
	return filepath.Abs(h.peers[name])
}

// A cost is what one run took.
type cost struct {
	cpu, wall time.Duration
	peakBytes int64 // of a child process; zero in process
}

func (c cost) String() string {
	text := fmt.Sprintf("%.3g s CPU", c.cpu.Seconds())
	if c.peakBytes > 0 {
		text += fmt.Sprintf(", %d MiB", c.peakBytes>>20)
	}
	return text
}

// measure runs f in this process, and returns the cheapest of the runs.
func measure(runs int, f func() error) (best cost, err error) {
	for i := range runs {
		runtime.GC()
		cpu, start := processCPU(), time.Now()
		if err := f(); err != nil {
			return cost{}, err
		}
		if c := (cost{cpu: processCPU() - cpu, wall: time.Since(start)}); i == 0 || c.wall < best.wall {
			best = c
		}
	}
	return best, nil
}

// measureCommand runs a child process, and returns its cost and its output.
func measureCommand(cmd *exec.Cmd) (cost, []byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	start := time.Now()
	out, err := cmd.Output()
	c := cost{wall: time.Since(start)}
	if state := cmd.ProcessState; state != nil {
		c.cpu, c.peakBytes = state.UserTime()+state.SystemTime(), peakBytes(state)
	}
	if err != nil {
		err = fmt.Errorf("%s: %w: %.500s", filepath.Base(cmd.Path), err, stderr.Bytes())
	}
	return c, out, err
}

// tsume measures our own command, built from this checkout.
func (h *harness) tsume(args ...string) (cost, []byte, error) {
	if h.built == "" {
		path := filepath.Join(h.dir, "tsume.exe")
		if _, _, err := measureCommand(exec.Command("go", "build", "-o", path, "github.com/tsume/tsume/cmd/tsume")); err != nil {
			return cost{}, nil, err
		}
		h.built = path
	}
	return measureCommand(exec.Command(h.built, args...))
}

func (h *harness) note(format string, args ...any) { fmt.Printf("    "+format+"\n", args...) }

// atLeast reports a ratio that should reach a goal.
func (h *harness) atLeast(what string, ratio, goal float64) {
	h.note("%s: %.2fx (goal: at least %gx) %s", what, ratio, goal, met(ratio >= goal))
}

// atMost reports a ratio that should stay within a goal.
func (h *harness) atMost(what string, ratio, goal float64) {
	h.note("%s: %.3gx (goal: at most %gx) %s", what, ratio, goal, met(ratio <= goal))
}

func met(ok bool) string {
	if ok {
		return "met"
	}
	return "MISSED"
}

func ratio[T time.Duration | int64](a, b T) float64 { return float64(a) / float64(b) }
