package tree

import (
	"errors"
	"io"
	"io/fs"
	"math"
	"path"
	"slices"
	"strings"
	"time"
)

// ErrNotRegular is the error for reading anything but a regular file: a
// directory, a symlink, a FIFO, or a path whose Kind is Opaque.
var ErrNotRegular = errors.New("not a regular file of this tree (symlinks and submodules are not followed)")

// source holds the content of a tree's files.
type source interface {
	// read puts at most n bytes into buf[:0], and also gives the full size.
	read(e entry, buf []byte, n int64) (content []byte, size int64, err error)
	open(e entry) (fs.File, error)
}

// ReadFile returns the content of a file. The error matches fs.ErrNotExist if
// its Kind is Missing.
func (t *Tree) ReadFile(name string) ([]byte, error) {
	return t.ReadInto(name, nil, math.MaxInt64)
}

// ReadInto reads a file into buf[:0], which it grows as needed. It stops after
// limit+1 bytes, so a result longer than limit means that the file is too.
func (t *Tree) ReadInto(name string, buf []byte, limit int64) ([]byte, error) {
	e, err := t.regularFile(name)
	if err == nil {
		buf, _, err = t.source.read(e, buf, min(max(limit, 0), math.MaxInt64-1)+1)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: name, Err: cause(err)}
	}
	return buf, nil
}

// Open opens a file or a directory. Walking the directories gives Files; a
// left-out one is not listed by its parent, but can be opened by name.
func (t *Tree) Open(name string) (fs.File, error) {
	if isCanonical(name) && t.Kind(name) == Dir {
		return &openDir{tree: t, path: name}, nil
	}
	var file fs.File
	e, err := t.regularFile(name)
	if err == nil {
		file, err = t.source.open(e)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: cause(err)}
	}
	return file, nil
}

func (t *Tree) regularFile(name string) (entry, error) {
	switch e, _ := t.find(name); {
	case e.kind == File:
		return e, nil
	case !isCanonical(name):
		return entry{}, fs.ErrInvalid
	case t.Kind(name) == Missing:
		return entry{}, fs.ErrNotExist
	default:
		return entry{}, ErrNotRegular
	}
}

// isCanonical is fs.ValidPath for names that need not be UTF-8.
func isCanonical(name string) bool {
	cleaned, inside := clean(name)
	return inside && cleaned == name
}

// cause strips the operation and the absolute path from an error.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// children lists a directory, sorted by name.
func (t *Tree) children(dir string) []fs.DirEntry {
	prefix := ""
	if dir != "." {
		prefix = dir + "/"
	}
	wantLeftOut := inLeftOutDir(prefix)
	children := []fs.DirEntry{}
	previous := ""
	for _, e := range t.under(prefix) {
		name, _, isDir := strings.Cut(e.path[len(prefix):], "/")
		if name != previous && e.leftOut == wantLeftOut && t.kindOf(e) == File {
			children = append(children, dirEntry{tree: t, path: e.path[:len(prefix)+len(name)], isDir: isDir})
			previous = name
		}
	}
	slices.SortFunc(children, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return children
}

type openDir struct {
	tree   *Tree
	path   string
	unread []fs.DirEntry // nil until the first ReadDir
}

func (d *openDir) Stat() (fs.FileInfo, error) {
	return fileInfo{name: path.Base(d.path), mode: fs.ModeDir | 0o555}, nil
}

func (d *openDir) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: d.path, Err: ErrNotRegular}
}

func (d *openDir) Close() error { return nil }

func (d *openDir) ReadDir(n int) ([]fs.DirEntry, error) {
	if d.unread == nil {
		d.unread = d.tree.children(d.path)
	}
	if n > 0 && len(d.unread) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(d.unread) {
		n = len(d.unread)
	}
	batch := d.unread[:n:n]
	d.unread = d.unread[n:]
	return batch, nil
}

type dirEntry struct {
	tree  *Tree
	path  string
	isDir bool
}

func (e dirEntry) Name() string               { return path.Base(e.path) }
func (e dirEntry) IsDir() bool                { return e.isDir }
func (e dirEntry) Info() (fs.FileInfo, error) { return fs.Stat(e.tree, e.path) }

func (e dirEntry) Type() fs.FileMode {
	if e.isDir {
		return fs.ModeDir
	}
	return 0
}

type fileInfo struct {
	name string
	size int64
	mode fs.FileMode
}

func (i fileInfo) Name() string       { return i.name }
func (i fileInfo) Size() int64        { return i.size }
func (i fileInfo) Mode() fs.FileMode  { return i.mode }
func (i fileInfo) ModTime() time.Time { return time.Time{} }
func (i fileInfo) IsDir() bool        { return i.mode.IsDir() }
func (i fileInfo) Sys() any           { return nil }
