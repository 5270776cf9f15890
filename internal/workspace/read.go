package workspace

import (
	"errors"
	"io/fs"
	"os"
)

// A disk is an [os.Root], or wholeDisk.
type disk interface {
	Stat(name string) (fs.FileInfo, error)
	Lstat(name string) (fs.FileInfo, error)
	ReadFile(name string) ([]byte, error)
}

// wholeDisk reads the files that the user names, which may be anywhere.
type wholeDisk struct{}

func (wholeDisk) Stat(name string) (fs.FileInfo, error)  { return os.Stat(name) }
func (wholeDisk) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(name) }
func (wholeDisk) ReadFile(name string) ([]byte, error)   { return os.ReadFile(name) }

// readRegular looks before it opens, since opening a FIFO would block. Its
// error is [fs.ErrNotExist] only if nothing at all has that name.
func readRegular(d disk, name string) ([]byte, error) {
	info, err := d.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		// Another run may have made the file just now, and that is no link.
		if link, linkErr := d.Lstat(name); linkErr == nil && link.Mode()&fs.ModeSymlink != 0 {
			return nil, errors.New("it is a symlink that leads nowhere")
		}
	}
	if err != nil {
		return nil, cause(err)
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	data, err := d.ReadFile(name)
	return data, cause(err)
}

// cause strips the system call and its path from an error.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
