package tree

import "golang.org/x/sys/unix"

// openWithoutSymlinks applies O_NOFOLLOW to every part of a path.
func openWithoutSymlinks(path string) (int, error) {
	return unix.Open(path, openFlags|unix.O_NOFOLLOW_ANY, 0)
}
