// Package atomicfile writes files so that a reader, or a run that is
// interrupted, sees the old bytes or the new and never a part.
//
// Missing parent directories are made. A path that is itself a symlink is
// refused; symlinks among its parents are followed.
package atomicfile

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces or creates the file. An existing file keeps its mode and,
// where the system allows, its owner.
func Write(path string, data []byte) error {
	old, err := statRegular(path)
	if err == nil {
		err = publish(path, data, old, os.Rename)
	}
	return explain("write", path, err)
}

// Create writes a new file. If the path is taken, the error is [fs.ErrExist].
func Create(path string, data []byte) error {
	if _, err := os.Lstat(path); err == nil {
		return explain("create", path, fs.ErrExist)
	}
	return explain("create", path, publish(path, data, nil, linkNew))
}

// Update replaces the file's bytes by what change makes of them, and loses no
// update when several processes call it at once. change gets nil if the file
// is absent. If it returns the same bytes or an error, nothing is written, and
// its error is returned as it is.
//
// The lock covers the directory, so change must not call Update. It is called
// a second time if another process makes both directory and file meanwhile.
func Update(path string, change func(old []byte) ([]byte, error)) error {
	dir := filepath.Dir(path)

	// Ask before making a directory to lock, so that a no-op leaves no trace.
	var first []byte
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		if first, err = change(nil); err != nil || len(first) == 0 {
			return err
		}
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return explain("write", path, err)
		}
	}

	lock := directoryLock(dir)
	if err := lock.Lock(); err != nil {
		return explain("lock", path, err)
	}
	defer lock.Close()

	old, err := readRegular(path)
	if err != nil {
		return explain("update", path, err)
	}
	if old == nil && first != nil {
		return Write(path, first)
	}
	data, err := change(bytes.Clone(old))
	if err != nil || bytes.Equal(data, old) {
		return err
	}
	return Write(path, data)
}

// statRegular returns nil for a file that is absent.
func statRegular(path string) (fs.FileInfo, error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case info.Mode()&fs.ModeSymlink != 0:
		return nil, errors.New("it is a symlink; name the real file, or remove the link")
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file; choose another path")
	}
	return info, nil
}

// readRegular returns nil for a file that is absent.
func readRegular(path string) ([]byte, error) {
	if info, err := statRegular(path); info == nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// publish writes data beside path, then has move put it in place.
func publish(path string, data []byte, old fs.FileInfo, move func(temp, path string) error) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	// os.CreateTemp would ignore the umask, and make every new file private.
	perm := fs.FileMode(0o666)
	if old != nil {
		perm = 0o600
	}
	temp, err := os.OpenFile(filepath.Join(dir, ".tmp-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())

	err = fill(temp, data, old)
	if closeErr := temp.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		return err
	}
	return move(temp.Name(), path)
}

func fill(temp *os.File, data []byte, old fs.FileInfo) error {
	if _, err := temp.Write(data); err != nil {
		return err
	}
	if old != nil {
		keepOwner(temp, old)
		if err := temp.Chmod(old.Mode()); err != nil {
			return err
		}
	}
	return temp.Sync()
}

// linkNew gives temp the name path, unless that name is taken.
func linkNew(temp, path string) error {
	if err := os.Link(temp, path); err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// FAT and some shared folders have no hard links: claim the name first.
	claim, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	claim.Close()
	if err = os.Rename(temp, path); err != nil {
		os.Remove(path)
	}
	return err
}

// explain names the user's file in place of the temporary one.
func explain(verb, path string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	if errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("cannot %s %s: %w; check the permissions of the file and its directory", verb, path, err)
	}
	return fmt.Errorf("cannot %s %s: %w", verb, path, err)
}
