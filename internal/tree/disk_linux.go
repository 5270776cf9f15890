package tree

import "golang.org/x/sys/unix"

// openWithoutSymlinks applies O_NOFOLLOW to every part of a path.
func openWithoutSymlinks(path string) (int, error) {
	return unix.Openat2(unix.AT_FDCWD, path, &unix.OpenHow{Flags: openFlags, Resolve: unix.RESOLVE_NO_SYMLINKS})
}
