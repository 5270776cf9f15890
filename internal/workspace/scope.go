package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/glob"
	"github.com/preflight/preflight/internal/plain"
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

func (s *scope) holds(name string) bool { return s.names(name) && !s.excluded.Match(name) }

// names reports whether a path is, or is below, one that was given.
func (s *scope) names(name string) bool {
	if s.named == nil {
		return true
	}
	for !s.named[name] && name != "." {
		name = path.Dir(name)
	}
	return s.named[name]
}

// namesBelow reports whether a path that was given lies in a directory.
func (s *scope) namesBelow(dir string) bool {
	for name := range s.named {
		if strings.HasPrefix(name, dir+"/") {
			return true
		}
	}
	return false
}

// Locate turns a path that a user typed into a path from the root. It is read
// from the current directory, or failing that from the root, as reports print it.
func (w *Workspace) Locate(typed string) (string, error) {
	if typed == "" {
		return "", errors.New("a path is empty; name a file or a directory, or leave it out")
	}
	attempts := []string{typed}
	if !filepath.IsAbs(typed) {
		attempts = []string{filepath.Join(w.cwd, typed), filepath.Join(w.Root, typed)}
	}
	var failure error = &MissingPathError{typed}
	for _, absolute := range attempts {
		_, statErr := os.Lstat(absolute)
		name, inside := w.relative(absolute)
		switch stored := !w.Tree.IsWorking(); {
		case inside && stored && w.Tree.Kind(name) != tree.Missing, inside && !stored && statErr == nil:
			return name, nil
		case inside && stored && statErr == nil:
			failure = fmt.Errorf("%s is on disk, but not in %s; leave it out, or check the working tree", typed, w.treeName())
		case inside && errors.Is(statErr, fs.ErrPermission):
			return "", fmt.Errorf("cannot read %s: %w; make the directories above it readable", typed, cause(statErr))
		case statErr == nil:
			failure = fmt.Errorf("%s is outside the root, %s; to check another directory, give it to --root", typed, w.Root)
		}
	}
	return "", failure
}

// A MissingPathError says that a path which the user typed does not exist.
type MissingPathError struct{ Typed string }

func (e *MissingPathError) Error() string {
	return e.Typed + ": no such file or directory; check the spelling, or see `--help` for the commands"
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

// Unlisted reports what could not be read when the tree was listed, and is not
// excluded. In scope, that is an error. Elsewhere it gives a notice, since
// facts come from the whole tree.
func (w *Workspace) Unlisted() (notices []string, err error) {
	for _, problem := range w.Tree.Unreadable() {
		switch {
		case w.scope.excluded.Match(problem.Path + "/"):
		case w.scope.names(problem.Path), w.scope.namesBelow(problem.Path):
			return nil, fmt.Errorf("cannot read %s: %w; make it readable, or leave it out with --exclude or the config's exclude", problem.Path, problem.Err)
		default:
			notices = append(notices, fmt.Sprintf("cannot read %s: %v; a count may be wrong until it is readable", problem.Path, problem.Err))
		}
	}
	if sparse := len(w.Tree.Sparse()); sparse > 0 {
		notices = append(notices, fmt.Sprintf("this sparse checkout keeps %s off the disk; --staged reads them all", plain.Plural(sparse, "file")))
	}
	return notices, nil
}

// Files returns the sorted files in scope for which wanted is true.
func (w *Workspace) Files(wanted func(name string) bool) ([]string, error) {
	if _, err := w.Unlisted(); err != nil {
		return nil, err
	}
	var files []string
	for _, name := range w.Tree.Files() {
		if wanted(name) && w.scope.holds(name) {
			files = append(files, name)
		}
	}
	return files, nil
}

// Narrowed returns the same workspace with only one file in scope.
func (w *Workspace) Narrowed(name string) *Workspace {
	narrowed := *w
	narrowed.scope = &scope{named: map[string]bool{name: true}, excluded: w.scope.excluded}
	return &narrowed
}
