package tree

import (
	"bytes"
	"context"
	"io/fs"
	"path"
	"strings"

	"github.com/preflight/preflight/internal/git"
)

// Index returns the tree that a commit made now would hold.
func Index(ctx context.Context, repo *git.Repo) (*Tree, error) {
	return stored(ctx, repo, func(at *git.Repo, paths ...string) ([]git.Entry, error) {
		return at.ListStaged(ctx, paths...)
	})
}

// Commit returns the tree of a commit.
func Commit(ctx context.Context, repo *git.Repo, id string) (*Tree, error) {
	return stored(ctx, repo, func(at *git.Repo, paths ...string) ([]git.Entry, error) {
		return at.ListCommit(ctx, id, paths...)
	})
}

// lister lists the given paths of the index or a commit, or all of them.
type lister func(at *git.Repo, paths ...string) ([]git.Entry, error)

func stored(ctx context.Context, repo *git.Repo, list lister) (*Tree, error) {
	listed, err := list(repo)
	if err != nil {
		return nil, err
	}
	entries := make([]entry, len(listed))
	for i, e := range listed {
		entries[i] = storedEntry(e)
	}
	t := &Tree{root: repo.Dir, source: blobs{repo}}
	t.setEntries(entries)
	t.ignore = &ignoreRules{
		prefix: repo.Prefix(),
		global: func() *scope {
			settings, err := repo.Settings(ctx)
			if err != nil {
				t.addProblem(".", err)
			}
			return globalScope(settings, t.addProblem)
		},
		load: func(dir string) string {
			text, err := t.storedIgnoreFile(repo, list, dir+ignoreFileName)
			if err != nil {
				t.addProblem(t.ignore.fromRoot(dir+ignoreFileName), err)
			}
			return text
		},
	}
	return t, nil
}

func storedEntry(e git.Entry) entry {
	switch e.Mode {
	case git.ModeSubmodule:
		return entry{path: e.Path, kind: Opaque}
	case git.ModeSymlink:
		return entry{path: e.Path, kind: Symlink, blob: e.ID}
	default:
		return entry{path: e.Path, kind: File, blob: e.ID, leftOut: inLeftOutDir(e.Path)}
	}
}

// storedIgnoreFile reads an ignore file, named from the top level, if it exists.
func (t *Tree) storedIgnoreFile(repo *git.Repo, list lister, file string) (string, error) {
	var e entry
	if name, inRoot := strings.CutPrefix(file, t.ignore.prefix); inRoot {
		e, _ = t.find(name)
	} else {
		listed, err := list(repo.At(repo.TopLevel), file)
		if err != nil {
			return "", err
		}
		if len(listed) == 1 && listed[0].Path == file {
			e = storedEntry(listed[0])
		}
	}
	if e.kind != File {
		return "", nil
	}
	return readIgnoreFile(t.source, e)
}

// blobs is the source of the index and of commits.
type blobs struct{ repo *git.Repo }

func (b blobs) read(e entry, buf []byte, n int64) ([]byte, int64, error) {
	return b.repo.ReadObjectPrefix(e.blob, buf, n)
}

func (b blobs) open(e entry) (fs.File, error) {
	return &blobFile{blobs: b, entry: e}, nil
}

// blobFile fetches its content at the first Read, so that a caller can Stat
// a huge file and leave it alone.
type blobFile struct {
	blobs
	entry   entry
	content *bytes.Reader
}

func (f *blobFile) Stat() (fs.FileInfo, error) {
	_, size, err := f.read(f.entry, nil, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "stat", Path: f.entry.path, Err: err}
	}
	return fileInfo{name: path.Base(f.entry.path), size: size, mode: 0o444}, nil
}

func (f *blobFile) Read(p []byte) (int, error) {
	if f.content == nil {
		content, err := f.repo.ReadObject(f.entry.blob)
		if err != nil {
			return 0, &fs.PathError{Op: "read", Path: f.entry.path, Err: err}
		}
		f.content = bytes.NewReader(content)
	}
	return f.content.Read(p)
}

func (f *blobFile) Close() error { return nil }
