package tree

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

// disk is the source of the working tree. It follows no symlink in any part of
// a path, even one that was put there after the walk.
type disk struct {
	root string // absolute, free of symlinks, and ending in a separator
}

func newDisk(root string) (disk, error) {
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return disk{}, err
	}
	if !os.IsPathSeparator(root[len(root)-1]) {
		root += string(filepath.Separator)
	}
	return disk{root: root}, nil
}

// lstat describes a path. One that lies below a file or a symlink does not exist.
func (d disk) lstat(name string) (fs.FileInfo, error) {
	// On Windows, a name from the index could hold a backslash or be a device.
	if !filepath.IsLocal(name) {
		return nil, fs.ErrNotExist
	}
	if dir := parent(name); dir != "" {
		info, err := d.lstat(dir[:len(dir)-1])
		if err != nil {
			return nil, err
		}
		if !info.IsDir() {
			return nil, fs.ErrNotExist
		}
	}
	return os.Lstat(d.root + name)
}

func (d disk) exists(name string) bool {
	_, err := d.lstat(name)
	return err == nil
}

// trackedKind says what has become of a tracked file. If that cannot be told it
// is still a File, so that reading it reports the reason.
func (d disk) trackedKind(name string) Kind {
	info, err := d.lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Missing
	case err != nil:
		return File
	default:
		return kindOfType(info.Mode())
	}
}

// kindOfType gives Missing for all that git cannot track, such as a FIFO.
func kindOfType(mode fs.FileMode) Kind {
	switch mode.Type() {
	case 0:
		return File
	case fs.ModeSymlink:
		return Symlink
	default:
		return Missing
	}
}

func (d disk) open(e entry) (fs.File, error) {
	file, _, err := d.openPortably(e.path)
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (d disk) openPortably(name string) (*os.File, int64, error) {
	info, err := d.lstat(name)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, ErrNotRegular
	}
	// The path may change before it is opened: os.Root keeps it in the root,
	// and O_NONBLOCK keeps a FIFO from hanging.
	root, err := os.OpenRoot(d.root)
	if err != nil {
		return nil, 0, err
	}
	defer root.Close()
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, err
	}
	if info, err = file.Stat(); err == nil && !info.Mode().IsRegular() {
		err = ErrNotRegular
	}
	if err != nil {
		file.Close()
		return nil, 0, err
	}
	return file, info.Size(), nil
}

func (d disk) readPortably(name string, buf []byte, n int64) ([]byte, int64, error) {
	file, size, err := d.openPortably(name)
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	buf, err = readUpTo(file.Read, buf, size, n)
	return buf, size, err
}

// readUpTo reads at most n bytes of a file that was size bytes long when it was
// opened. It asks for more than size, so one call can show where the file ends.
func readUpTo(read func([]byte) (int, error), buf []byte, size, n int64) ([]byte, error) {
	buf = slices.Grow(buf[:0], int(min(size+1, n)))
	for int64(len(buf)) < n {
		buf = slices.Grow(buf, 1)
		room := buf[len(buf):min(int64(cap(buf)), n)]
		got, err := read(room)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		buf = buf[:len(buf)+got]
		if got == 0 || got < len(room) && int64(len(buf)) == size {
			break
		}
	}
	return buf, nil
}
