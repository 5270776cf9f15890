//go:build linux || darwin

package tree

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"
)

// openFlags include O_NONBLOCK so that a FIFO put in a file's place cannot hang.
const openFlags = unix.O_RDONLY | unix.O_CLOEXEC | unix.O_NONBLOCK | unix.O_NOCTTY

// read takes four system calls: open, fstat, read and close.
func (d disk) read(e entry, buf []byte, n int64) ([]byte, int64, error) {
	fd, err := openWithoutSymlinks(d.root + e.path)
	if errors.Is(err, unix.ENOENT) {
		return nil, 0, fs.ErrNotExist
	}
	if err != nil {
		// Either the kernel lacks the call, or the slow way will say what is wrong.
		return d.readPortably(e.path, buf, n)
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return nil, 0, err
	}
	if stat.Mode&unix.S_IFMT != unix.S_IFREG {
		return nil, 0, ErrNotRegular
	}
	buf, err = readUpTo(func(p []byte) (int, error) {
		for {
			if got, err := unix.Read(fd, p); !errors.Is(err, unix.EINTR) {
				return got, err
			}
		}
	}, buf, stat.Size, n)
	return buf, stat.Size, err
}
