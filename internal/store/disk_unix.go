//go:build linux || darwin || freebsd

package store

import "golang.org/x/sys/unix"

// FreeBytes returns how much this user may still write on the disk that holds dir.
func FreeBytes(dir string) (int64, error) {
	var disk unix.Statfs_t
	if err := unix.Statfs(dir, &disk); err != nil {
		return 0, err
	}
	return int64(disk.Bavail) * int64(disk.Bsize), nil //nolint:unconvert // the types differ between systems
}
