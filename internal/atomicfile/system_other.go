//go:build !unix

package atomicfile

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// directoryLock uses a lock file outside the repository, named after the
// directory, because Windows cannot lock a directory.
func directoryLock(dir string) *flock.Flock {
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	sum := sha256.Sum256([]byte(strings.ToLower(dir)))
	return flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("preflight-%x.lock", sum[:8])))
}

// keepOwner has nothing to do: access is inherited from the directory.
func keepOwner(*os.File, fs.FileInfo) {}
