package tree

import (
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/preflight/preflight/internal/git"
)

const (
	ignoreFileName = ".gitignore"
	// maxIgnoreFileSize is git's own limit.
	maxIgnoreFileSize = 100 << 20
)

// ignoreRules are all the ignore files that bear on a tree. They may lie above
// its root, so paths here start at the repository's top level unless a
// comment says otherwise.
type ignoreRules struct {
	prefix string // from the top level to the root
	// global gives the rules that hold everywhere.
	global func() *scope
	// load returns the text of a directory's ignore file, or "".
	load   func(dir string) string
	scopes sync.Map // directory to func() *scope
}

// scope is the rules in force in a directory: those of the nearest ignore
// file, then those further out.
type scope struct {
	file     ignoreFile
	dir      string // of file, with its final slash
	outer    *scope
	foldCase bool
	all      bool // the directory itself is ignored, so no rule can bring a file back
}

// with returns the scope in dir, given the text of its ignore file.
func (s *scope) with(dir, text string) *scope {
	if text == "" {
		return s
	}
	return &scope{file: parseIgnoreFile(text, s.foldCase), dir: dir, outer: s, foldCase: s.foldCase}
}

// ignores judges a path that lies directly in the scope's directory.
func (s *scope) ignores(path string, isDir bool) bool {
	if s.all {
		return true
	}
	name := path[len(parent(path)):]
	for ; s != nil; s = s.outer {
		if r := s.file.match(path[len(s.dir):], name, isDir); r != nil {
			return !r.negated
		}
	}
	return false
}

// ignored judges a clean path that is relative to the root.
func (r *ignoreRules) ignored(path string, isDir bool) bool {
	path = r.prefix + path
	return r.scopeOf(parent(path)).ignores(path, isDir)
}

func (r *ignoreRules) scopeOf(dir string) *scope {
	once, known := r.scopes.Load(dir)
	if !known {
		once, _ = r.scopes.LoadOrStore(dir, sync.OnceValue(func() *scope {
			if dir == "" {
				return r.global().with(dir, r.load(dir))
			}
			outer := r.scopeOf(parent(dir))
			if outer.ignores(dir[:len(dir)-1], true) {
				return &scope{all: true}
			}
			return outer.with(dir, r.load(dir))
		}))
	}
	return once.(func() *scope)()
}

// fromRoot turns a path from the top level, which is in the root or in a
// directory above it, into one from the root.
func (r *ignoreRules) fromRoot(path string) string {
	if rest, inside := strings.CutPrefix(path, r.prefix); inside {
		return rest
	}
	dir := parent(path)
	return strings.Repeat("../", strings.Count(r.prefix[len(dir):], "/")) + path[len(dir):]
}

// globalScope reads the ignore files that lie outside the tree.
func globalScope(settings git.Settings, report func(string, error)) *scope {
	s := &scope{foldCase: settings.IgnoreCase}
	for _, file := range settings.ExcludeFiles {
		// Git follows a symlink here, and people name /dev/null to mean "none".
		info, err := os.Stat(file)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		var text []byte
		if err = checkIgnoreFileSize(info.Size()); err == nil {
			text, err = os.ReadFile(file)
		}
		if err != nil {
			report(file, cause(err))
		}
		s = s.with("", string(text))
	}
	return s
}

func checkIgnoreFileSize(size int64) error {
	if size > maxIgnoreFileSize {
		return fmt.Errorf("an ignore file may hold at most %d MiB", maxIgnoreFileSize>>20)
	}
	return nil
}

// readIgnoreFile returns the text of an ignore file.
func readIgnoreFile(from source, e entry) (string, error) {
	text, size, err := from.read(e, nil, maxIgnoreFileSize)
	if err == nil {
		err = checkIgnoreFileSize(size)
	}
	if err != nil {
		return "", err
	}
	return string(text), nil
}
