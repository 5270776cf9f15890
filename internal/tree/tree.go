// Package tree decides which files a repository has, and reads them. The
// working tree, the index and a commit all look the same through it.
//
// Paths are relative to the root, use "/", and are case-sensitive everywhere.
package tree

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// Kind is what a tree holds at a path.
type Kind uint8

// The kinds.
const (
	// Missing is anything that git would not list, so also an ignored file
	// and an empty directory: the answer is the same in every clone.
	Missing Kind = iota
	File
	Dir
	Symlink
	// Opaque means that we cannot know: the path is at or in a submodule, a
	// nested repository or a directory that was not walked, below a symlink,
	// outside a sparse checkout, or outside the root.
	Opaque
)

func (k Kind) String() string {
	return [...]string{"missing", "file", "directory", "symlink", "opaque"}[k]
}

// Problem is a directory or an ignore file that could not be read.
type Problem struct {
	Path string
	Err  error
}

// Tree is one view of a repository's files. It implements fs.FS, and is safe
// for concurrent use. Callers must not change the slices that it returns.
type Tree struct {
	root    string
	entries []entry // sorted by path; directories are implied
	files   []string
	dirs    func() []string
	sparse  []string
	source  source
	ignore  *ignoreRules

	mu       sync.Mutex
	problems []Problem
}

type entry struct {
	path string
	blob string // "" in the working tree
	kind Kind   // File, Symlink or Opaque
	// leftOut keeps a file out of Files.
	leftOut bool
	// unseen marks a tracked file in a directory that was not walked. Whether
	// it is on disk is found out only if someone asks.
	unseen bool
}

func byPath(a, b entry) int { return strings.Compare(a.path, b.path) }

// setEntries completes a tree.
func (t *Tree) setEntries(entries []entry) {
	t.entries = entries
	t.files = make([]string, 0, len(entries))
	for _, e := range entries {
		if e.kind == File && !e.leftOut {
			t.files = append(t.files, e.path)
		}
	}
	t.dirs = sync.OnceValue(func() []string { return parentsOf(t.files) })
}

// parentsOf returns every directory above the sorted files, sorted.
func parentsOf(files []string) []string {
	var dirs []string
	previous := ""
	for _, file := range files {
		for dir := parent(file); dir != "" && !strings.HasPrefix(previous, dir); dir = parent(dir) {
			dirs = append(dirs, dir[:len(dir)-1])
		}
		previous = file
	}
	slices.Sort(dirs)
	return dirs
}

// parent returns the directory of a path with its final slash, or "" for the
// root. The path may itself end in a slash.
func parent(name string) string {
	return name[:strings.LastIndexByte(strings.TrimSuffix(name, "/"), '/')+1]
}

// Root returns the absolute directory that paths are relative to.
func (t *Tree) Root() string { return t.root }

// IsWorking reports whether the files are read from disk.
func (t *Tree) IsWorking() bool {
	_, onDisk := t.source.(disk)
	return onDisk
}

// Files returns the regular files, sorted, less those in left-out directories.
func (t *Tree) Files() []string { return slices.Clip(t.files) }

// Dirs returns the directories that hold any of Files at any depth, sorted.
// The root is not one of them.
func (t *Tree) Dirs() []string { return slices.Clip(t.dirs()) }

// Sparse returns, sorted, the tracked files that a sparse checkout keeps off
// the disk. A count over Files is too low if it should have held any of them.
func (t *Tree) Sparse() []string { return slices.Clip(t.sparse) }

// Unreadable returns, sorted, what could not be read while the tree was listed.
// The index and commits read ignore files lazily, so there Ignored may add to it.
func (t *Tree) Unreadable() []Problem {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.SortedFunc(slices.Values(t.problems), func(a, b Problem) int { return strings.Compare(a.Path, b.Path) })
}

func (t *Tree) addProblem(name string, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.problems = append(t.problems, Problem{Path: name, Err: err})
}

// BlobID returns the id of a file or symlink in the index or a commit.
func (t *Tree) BlobID(name string) (string, bool) {
	e, _ := t.find(name)
	return e.blob, e.blob != ""
}

// Kind says what is at a path, which need not be clean. It also answers for
// tracked files in left-out directories.
func (t *Tree) Kind(name string) Kind {
	name, inside := clean(name)
	if !inside {
		return Opaque
	}
	if name == "." {
		return Dir
	}
	if slices.ContainsFunc(t.under(name+"/"), func(e entry) bool { return t.kindOf(e) != Missing }) {
		return Dir
	}
	if e, found := t.find(name); found {
		return t.kindOf(e)
	}
	for dir := parent(name); dir != ""; dir = parent(dir) {
		if e, found := t.find(dir[:len(dir)-1]); found && e.kind != File {
			return Opaque
		}
	}
	if strings.Contains("/"+name+"/", "/.git/") {
		return Opaque
	}
	return Missing
}

// Ignored reports whether the ignore rules match a path or a directory above
// it, whether or not it exists or is tracked.
func (t *Tree) Ignored(name string, isDir bool) bool {
	name, inside := clean(name)
	return inside && name != "." && t.ignore.ignored(name, isDir)
}

func clean(name string) (cleaned string, insideRoot bool) {
	name = path.Clean(name)
	return name, name != ".." && !strings.HasPrefix(name, "../") && !path.IsAbs(name)
}

func (t *Tree) kindOf(e entry) Kind {
	if d, onDisk := t.source.(disk); onDisk && e.unseen {
		return d.trackedKind(e.path)
	}
	return e.kind
}

func (t *Tree) search(name string) (int, bool) {
	return slices.BinarySearchFunc(t.entries, name, func(e entry, name string) int { return strings.Compare(e.path, name) })
}

func (t *Tree) find(name string) (entry, bool) {
	if i, found := t.search(name); found {
		return t.entries[i], true
	}
	return entry{}, false
}

// under returns the entries in dir, which ends in a slash or is "" for the root.
func (t *Tree) under(dir string) []entry {
	if dir == "" {
		return t.entries
	}
	start, _ := t.search(dir)
	end, _ := t.search(dir[:len(dir)-1] + string('/'+1))
	return t.entries[start:end]
}

// Listed is Files together with Sparse: what the repository holds, whether or
// not it can be read here.
func (t *Tree) Listed() []string {
	if len(t.sparse) == 0 {
		return t.Files()
	}
	return slices.Sorted(slices.Values(slices.Concat(t.Files(), t.sparse)))
}

// Symlinks returns, sorted, the symlinks at any depth in dir, which ends in a
// slash or is "" for the root.
func (t *Tree) Symlinks(dir string) []string {
	var links []string
	for _, e := range t.under(dir) {
		if t.kindOf(e) == Symlink {
			links = append(links, e.path)
		}
	}
	return links
}
