package workspace

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/preflight/preflight/internal/glob"
	"github.com/preflight/preflight/internal/tree"
)

// A scope is the part of the tree that is scanned. Facts come from all of it.
type scope struct {
	named    map[string]bool // nil for everything
	excluded *glob.Set
}

func (w *Workspace) newScope() (*scope, error) {
	excluded, err := glob.Compile(slices.Concat(w.Config.Exclude, w.options.Exclude))
	if err != nil {
		return nil, fmt.Errorf("--exclude: %w", err)
	}
	s := &scope{excluded: excluded}
	for _, typed := range w.options.Paths {
		name, err := w.Locate(typed)
		if err != nil {
			return nil, err
		}
		if s.named == nil {
			s.named = map[string]bool{}
		}
		s.named[name] = true
	}
	return s, nil
}

func (s *scope) holds(name string) bool {
	if s.named != nil {
		for dir := name; !s.named[dir]; dir = path.Dir(dir) {
			if dir == "." {
				return false
			}
		}
	}
	return !s.excluded.Match(name)
}

// Locate turns a path that a user typed into a path from the root. It is read
// from the current directory, or failing that from the root, as reports print it.
func (w *Workspace) Locate(typed string) (string, error) {
	attempts := []string{typed}
	if !filepath.IsAbs(typed) {
		attempts = []string{filepath.Join(w.cwd, typed), filepath.Join(w.Root, typed)}
	}
	outside := false
	for _, absolute := range attempts {
		_, statErr := os.Lstat(absolute)
		name, inside := w.relative(absolute)
		if inside && (name == "." || w.Tree.Kind(name) != tree.Missing && !w.Tree.IsWorking() || statErr == nil) {
			return name, nil
		}
		outside = outside || !inside && statErr == nil
	}
	if outside {
		return "", fmt.Errorf("%s is outside the root, %s; to check another directory, give it to --root", typed, w.Root)
	}
	return "", fmt.Errorf("%s: no such file or directory; check the spelling, or see `--help` for the commands", typed)
}

// relative returns an absolute path from the root, if it is inside.
func (w *Workspace) relative(absolute string) (string, bool) {
	name, err := filepath.Rel(w.Root, absolute)
	if err != nil || !filepath.IsLocal(name) {
		// The same directory may be reached through a symlink, as /tmp is on macOS.
		root, rootErr := filepath.EvalSymlinks(w.Root)
		resolved, resolveErr := filepath.EvalSymlinks(absolute)
		if rootErr != nil || resolveErr != nil {
			return "", false
		}
		name, err = filepath.Rel(root, resolved)
	}
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

// InScope reports whether the paths and exclusions that were given hold a file.
func (w *Workspace) InScope(name string) bool { return w.scope.holds(name) }

// IsNarrowed reports whether paths were named.
func (w *Workspace) IsNarrowed() bool { return w.scope.named != nil }

// Files returns the sorted files in scope for which wanted is true.
func (w *Workspace) Files(wanted func(name string) bool) ([]string, error) {
	for _, problem := range w.Tree.Unreadable() {
		if w.scope.holds(problem.Path) {
			return nil, fmt.Errorf("cannot list %s: %w; make it readable, or leave it out with --exclude", problem.Path, problem.Err)
		}
	}
	var files []string
	for _, name := range w.Tree.Files() {
		if wanted(name) && w.scope.holds(name) {
			files = append(files, name)
		}
	}
	return files, nil
}
