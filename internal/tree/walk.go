package tree

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/charlievieth/fastwalk"
	"golang.org/x/text/unicode/norm"

	"github.com/preflight/preflight/internal/git"
)

// walker finds what is on disk and not ignored.
type walker struct {
	ctx        context.Context
	disk       disk
	rules      *ignoreRules
	precompose bool
	// tracksIn may have to wait for git, so it is asked about few directories.
	tracksIn func(dir string) bool
	report   func(path string, err error)

	nodes sync.Map // directory, with its final slash, to *dirNode
}

// dirNode collects one directory. Sorting each one alone is linear in the size
// of the tree, where sorting all the paths is not.
type dirNode struct {
	scope *scope // nil in the state directory, where no rule applies

	mu       sync.Mutex
	children []child
}

type child struct {
	path string // a directory's has its final slash, which sorts it as git does
	kind Kind
	node *dirNode
}

func (n *dirNode) add(c child) {
	n.mu.Lock()
	n.children = append(n.children, c)
	n.mu.Unlock()
}

// walk returns the entries, sorted.
func (w *walker) walk() ([]entry, error) {
	root := &dirNode{scope: w.rules.scopeOf(w.rules.prefix)}
	w.nodes.Store("", root)
	if err := fastwalk.Walk(&fastwalk.Config{}, w.disk.root, w.visit); err != nil {
		return nil, err
	}
	return root.appendTo(make([]entry, 0, root.size())), nil
}

func (w *walker) visit(fullPath string, d fs.DirEntry, err error) error {
	if len(fullPath) <= len(w.disk.root) {
		return err
	}
	path := filepath.ToSlash(fullPath[len(w.disk.root):])
	if w.precompose {
		path = norm.NFC.String(path)
	}
	dir := parent(path)
	found, _ := w.nodes.Load(dir)
	node := found.(*dirNode)

	switch kind := kindOfType(d.Type()); {
	case err != nil:
		w.couldNotList(node, path, err)
	case d.IsDir():
		return w.visitDir(node, fullPath, path)
	case kind != Missing && path[len(dir):] != ".git" && !w.ignores(node, path, false):
		node.add(child{path: path, kind: kind})
	}
	return nil
}

func (w *walker) ignores(node *dirNode, path string, isDir bool) bool {
	return node.scope != nil && path != stateDir && node.scope.ignores(w.rules.prefix+path, isDir)
}

func (w *walker) visitDir(outer *dirNode, fullPath, path string) error {
	if err := w.ctx.Err(); err != nil {
		return err
	}
	name, dir := path[len(parent(path)):], path+"/"
	node := &dirNode{}
	switch {
	case name == ".git", w.ignores(outer, path, true):
		return fs.SkipDir
	case path == stateDir, outer.scope == nil:
	case alwaysLeftOut(name), (leftOutUnlessTracked(name) || git.IsCheckout(fullPath)) && !w.tracksIn(dir):
		outer.add(child{path: path, kind: Opaque})
		return fs.SkipDir
	default:
		fromTop := w.rules.prefix + dir
		node.scope = outer.scope.with(fromTop, w.rules.load(fromTop))
	}
	w.nodes.Store(dir, node)
	outer.add(child{path: dir, kind: Dir, node: node})
	return nil
}

func (w *walker) couldNotList(outer *dirNode, path string, err error) {
	if errors.Is(err, fs.ErrNotExist) {
		return // removed during the walk
	}
	outer.add(child{path: path, kind: Opaque})
	if !inLeftOutDir(path + "/") {
		w.report(path, cause(err))
	}
}

func (n *dirNode) size() int {
	size := len(n.children)
	for _, c := range n.children {
		if c.node != nil {
			size += c.node.size()
		}
	}
	return size
}

func (n *dirNode) appendTo(entries []entry) []entry {
	slices.SortFunc(n.children, func(a, b child) int { return strings.Compare(a.path, b.path) })
	for _, c := range n.children {
		if c.node != nil {
			entries = c.node.appendTo(entries)
		} else {
			entries = append(entries, entry{path: c.path, kind: c.kind, leftOut: n.scope == nil})
		}
	}
	return entries
}
