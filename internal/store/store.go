// Package store keeps files safe from crashes and from other processes: atomic
// writes, locks, versioned and checksummed files, and the cache folder.
package store

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	partialSuffix = ".partial"
	bufferBytes   = 64 << 10
	lockRetry     = 50 * time.Millisecond
)

// WriteFile gives path the bytes that write produces. Whatever happens, path
// then holds all of them or what it held before. A device or a pipe is written
// directly.
func WriteFile(path string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	mode := fs.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return writeSpecial(path, write)
		}
		mode = info.Mode().Perm()
	}
	partial := filepath.Join(filepath.Dir(path), fmt.Sprintf(".%016x%s", rand.Uint64(), partialSuffix))
	f, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return writeError(path, err)
	}
	if err = buffered(f, write); err == nil {
		err = f.Sync()
	}
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		_ = os.Remove(partial) // the first error is the one to report
		if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == partial {
			return writeError(path, err)
		}
	}
	return err
}

// writeError names the user's file, not the partial one.
func writeError(path string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return &fs.PathError{Op: "cannot write", Path: path, Err: err}
}

func writeSpecial(path string, write func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return writeError(path, err)
	}
	return errors.Join(buffered(f, write), f.Close())
}

func buffered(w io.Writer, write func(io.Writer) error) error {
	b := bufio.NewWriterSize(w, bufferBytes)
	if err := write(b); err != nil {
		return err
	}
	return b.Flush()
}

// RemovePartials deletes what killed writers left in dir. The caller must hold
// a lock that keeps live writers out.
func RemovePartials(dir string) {
	entries, _ := os.ReadDir(dir) // leftovers only waste space
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), ".") && strings.HasSuffix(e.Name(), partialSuffix) {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
}

// ErrLocked is TryLock's error when another holder has the lock.
var ErrLocked = errors.New("another run is using it")

// newLock leaves the file's mode to the umask, so that a group can share a folder.
func newLock(path string) *flock.Flock { return flock.New(path, flock.SetPermissions(0o666)) }

// Lock waits for the exclusive lock that the file at path stands for. The lock
// ends with unlock, or with the process.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	lock := newLock(path)
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}

// TryLock is Lock without the wait.
func TryLock(path string) (unlock func(), err error) {
	lock := newLock(path)
	held, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !held {
		return nil, ErrLocked
	}
	return func() { _ = lock.Unlock() }, nil
}

// CacheDir returns the folder for results that can be recomputed: TSUME_CACHE,
// or "tsume" in the user's cache folder. It is empty if there is none. The
// folder may not exist yet, and may be shared, read-only or damaged.
func CacheDir() string {
	if dir := os.Getenv("TSUME_CACHE"); dir != "" {
		return dir
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "tsume")
}
