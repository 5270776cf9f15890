package tree

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/preflight/preflight/internal/git"
)

// walker finds what is on disk and not ignored. It lists a directory before it
// judges it, since the listing spares a failed look for .git and for .gitignore.
type walker struct {
	ctx      context.Context
	disk     disk
	rules    *ignoreRules
	settings git.Settings
	// tracksIn may have to wait for git, so it is asked about few directories.
	tracksIn func(dir string) bool
	report   func(path string, err error)

	helpers chan struct{} // one token for each goroutine beside the caller's
	group   sync.WaitGroup
}

// A node is a file, or a directory and what it holds. Sorting each directory
// alone is linear in the size of the tree, where sorting all the paths is not.
type node struct {
	path     string // a walked directory's has its final slash, which sorts it as git does
	kind     Kind
	children []node
}

// walk returns the entries, sorted.
func (w *walker) walk() ([]entry, error) {
	listing, err := os.ReadDir(w.disk.root)
	if err != nil {
		return nil, err
	}
	w.helpers = make(chan struct{}, 2*runtime.GOMAXPROCS(0))
	var root node
	w.fill(&root, listing, w.rules.scopeOf(w.rules.prefix))
	w.group.Wait()
	return root.appendTo(make([]entry, 0, root.size())), w.ctx.Err()
}

// fill gives a directory its children, and has those that are directories
// visited. The scope is nil in the state directory, where no rule applies.
func (w *walker) fill(dir *node, listing []fs.DirEntry, rules *scope) {
	dir.children = make([]node, 0, len(listing))
	for _, d := range listing {
		name, kind := d.Name(), kindOfType(d.Type())
		if d.IsDir() {
			kind = Dir
		}
		if w.settings.PrecomposeUnicode {
			name = norm.NFC.String(name)
		}
		path := dir.path + name
		ignored := rules != nil && path != stateDir && rules.ignores(w.rules.prefix+path, d.IsDir())
		if kind != Missing && name != ".git" && !ignored {
			dir.children = append(dir.children, node{path: path, kind: kind})
		}
	}
	for i := range dir.children {
		if child := &dir.children[i]; child.kind == Dir && w.ctx.Err() == nil {
			w.share(func() { w.visit(child, rules) })
		}
	}
}

// share runs a job on another goroutine if one is free, and else on this one.
func (w *walker) share(job func()) {
	select {
	case w.helpers <- struct{}{}:
		w.group.Go(func() {
			job()
			<-w.helpers
		})
	default:
		job()
	}
}

// visit walks a directory, or makes it Opaque.
func (w *walker) visit(dir *node, rules *scope) {
	name, fullPath, prefix := dir.path[len(parent(dir.path)):], w.disk.root+dir.path, dir.path+"/"
	if dir.path == stateDir {
		rules = nil
	}
	if rules != nil && (alwaysLeftOut(name) || leftOutUnlessTracked(name) && !w.tracksIn(prefix)) {
		dir.kind = Opaque
		return
	}
	listing, err := os.ReadDir(fullPath)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return // removed during the walk
	case rules != nil && (err != nil || mayHold(listing, ".git")) && git.IsCheckout(fullPath) && !w.tracksIn(prefix):
		dir.kind = Opaque
		return
	case err != nil:
		if dir.kind = Opaque; !inLeftOutDir(prefix) {
			w.report(dir.path, cause(err))
		}
		return
	}
	// In a sparse checkout the index may hold an ignore file that the disk lacks.
	if rules != nil && (w.settings.SparseCheckout || mayHold(listing, ignoreFileName)) {
		rules = rules.with(w.rules.prefix+prefix, w.rules.load(w.rules.prefix+prefix))
	}
	dir.path = prefix
	w.fill(dir, listing, rules)
}

// mayHold disregards case, as the file system may.
func mayHold(listing []fs.DirEntry, name string) bool {
	return slices.ContainsFunc(listing, func(d fs.DirEntry) bool { return strings.EqualFold(d.Name(), name) })
}

func (n *node) size() int {
	size := len(n.children)
	for i := range n.children {
		size += n.children[i].size()
	}
	return size
}

func (n *node) appendTo(entries []entry) []entry {
	slices.SortFunc(n.children, func(a, b node) int { return strings.Compare(a.path, b.path) })
	inStateDir := strings.HasPrefix(n.path, stateDir+"/")
	for i := range n.children {
		if c := &n.children[i]; c.kind == Dir {
			entries = c.appendTo(entries)
		} else {
			entries = append(entries, entry{path: c.path, kind: c.kind, leftOut: inStateDir})
		}
	}
	return entries
}
