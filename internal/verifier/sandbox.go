package verifier

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// A sandbox decides which paths a verifier may name and which programs it gets.
type sandbox struct {
	root     *os.Root
	dir      string // absolute, as the caller spelled it
	resolved string // dir without symlinks
	self     string
	path     []string // the trusted entries of PATH
}

func openSandbox(r Runner) (*sandbox, error) {
	s := &sandbox{self: r.Self}
	var err error
	if s.dir, err = filepath.Abs(r.Root); err == nil {
		s.resolved, err = filepath.EvalSymlinks(s.dir)
	}
	if err == nil {
		s.root, err = os.OpenRoot(s.resolved)
	}
	if err != nil {
		return nil, refuse("the root %q cannot be opened: %v", r.Root, err)
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(dir) && s.isOutside(dir) {
			s.path = append(s.path, dir)
		}
	}
	return s, nil
}

// isOutside reports whether path exists, and not under the root. It compares
// files, since names can differ in case.
func (s *sandbox) isOutside(path string) bool {
	root, err := s.root.Stat(".")
	if err != nil {
		return false
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return false
	}
	for below := ""; path != below; below, path = path, filepath.Dir(path) {
		if info, err := os.Stat(path); err != nil || os.SameFile(info, root) {
			return false
		}
	}
	return true
}

// checkPaths refuses all but files and directories inside the root. A path that
// does not exist is left for the program to report.
func (s *sandbox) checkPaths(paths ...string) error {
	for _, path := range paths {
		info, err := s.stat(path)
		if err != nil {
			return err
		}
		if info != nil && !info.IsDir() && !info.Mode().IsRegular() {
			return refuse("%q is a pipe, socket or device; name a file or a directory", path)
		}
	}
	return nil
}

// stat returns nil for a path inside the root that does not exist.
func (s *sandbox) stat(path string) (fs.FileInfo, error) {
	if slices.Contains(strings.Split(filepath.ToSlash(path), "/"), "..") {
		return nil, refuse("%q holds .., which is not allowed; use a path from the root", path)
	}
	local := path
	for _, root := range []string{s.dir, s.resolved} {
		if rest, ok := strings.CutPrefix(filepath.ToSlash(path)+"/", filepath.ToSlash(root)+"/"); ok {
			local = "./" + strings.TrimSuffix(rest, "/")
		}
	}
	if !filepath.IsLocal(local) {
		return nil, refuse("%q is not inside the root; use a path from the root", path)
	}
	info, err := s.root.Stat(local)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	if err != nil {
		return nil, refuse("%q cannot be reached inside the root (%v); a symlink must be relative and stay inside", path, errors.Unwrap(err))
	}
	return info, nil
}
