package store

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

func TestAFailedWriteLeavesTheOldFileAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f")
	if err := WriteFile(path, text("old")); err != nil {
		t.Fatal(err)
	}
	err := WriteFile(path, func(w io.Writer) error {
		return errors.Join(text(string(make([]byte, 1<<20)))(w), io.ErrShortWrite)
	})
	got, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if !errors.Is(err, io.ErrShortWrite) || string(got) != "old" || len(entries) != 1 {
		t.Errorf("error %v, %d bytes in the file, %d files", err, len(got), len(entries))
	}
}

func TestLoadNoticesEveryChangeAndCut(t *testing.T) {
	const contents = "one line of contents\n"
	format, path := Format{"tsume-test", 1}, filepath.Join(t.TempDir(), "f")
	if err := format.Save(path, text(contents)); err != nil {
		t.Fatal(err)
	}
	saved, _ := os.ReadFile(path)
	load := func(data []byte) (line string, err error) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		err = format.Load(path, func(r *bufio.Reader, _ int) (err error) {
			line, err = r.ReadString('\n')
			return err
		})
		return line, err
	}
	if line, err := load(saved); err != nil || line != contents {
		t.Fatalf("loaded %q, %v", line, err)
	}
	for i := range saved {
		if _, err := load(saved[:i]); err == nil {
			t.Errorf("the first %d bytes load", i)
		}
		changed := append([]byte(nil), saved...)
		changed[i] ^= 1
		if line, err := load(changed); err == nil && line != contents {
			t.Errorf("with byte %d changed it loads as %q", i, line)
		}
	}
	if _, err := load([]byte("tsume-test 2\n")); !errors.Is(err, ErrNewer) {
		t.Errorf("a newer version: %v", err)
	}
}

func TestALockHasOneHolder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	unlock, err := Lock(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := TryLock(path); !errors.Is(err, ErrLocked) {
		t.Errorf("a second holder got %v", err)
	}
	unlock()
	if unlock, err = TryLock(path); err != nil {
		t.Fatalf("after unlocking: %v", err)
	}
	unlock()
}
