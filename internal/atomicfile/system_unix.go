//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"

	"github.com/gofrs/flock"
)

// directoryLock locks the directory itself: the file is replaced on each
// write, and a lock file would be left for users to commit.
func directoryLock(dir string) *flock.Flock {
	return flock.New(dir, flock.SetFlag(os.O_RDONLY))
}

// keepOwner stops a run as root, in a container say, from taking a user's
// file. Other users may not give files away, so a failure is expected.
func keepOwner(temp *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = temp.Chown(int(stat.Uid), int(stat.Gid))
	}
}
