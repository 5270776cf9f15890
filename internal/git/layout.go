package git

import (
	"io"
	"os"
	"path/filepath"
	"strings"
)

// IsCheckout reports whether dir is the top of a working tree, by the test
// that git applies before it refuses to enter a nested one.
func IsCheckout(dir string) bool {
	dotGit := dir + string(filepath.Separator) + ".git"
	info, err := os.Stat(dotGit)
	if err != nil {
		return false
	}
	if info.IsDir() {
		return isGitDir(dotGit)
	}
	target, ok := strings.CutPrefix(readPointer(dotGit), "gitdir: ")
	return ok && isGitDir(absoluteFrom(resolved(dir), target))
}

func isGitDir(dir string) bool {
	head := readPointer(filepath.Join(dir, "HEAD"))
	ref, symbolic := strings.CutPrefix(head, "ref:")
	validHead := isObjectID(head) || symbolic && strings.HasPrefix(strings.TrimSpace(ref), "refs/")
	common := commonDir(dir)
	return validHead && exists(filepath.Join(common, "objects")) && exists(filepath.Join(common, "refs"))
}

// damagedGitDir returns the .git at or above dir that was once a repository
// and that git now passes over in silence, or "".
func damagedGitDir(dir string) string {
	for {
		dotGit := filepath.Join(dir, ".git")
		if (exists(filepath.Join(dotGit, "objects")) || exists(filepath.Join(dotGit, "refs"))) && !isGitDir(dotGit) {
			return dotGit
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

func commonDir(gitDir string) string {
	if common := readPointer(filepath.Join(gitDir, "commondir")); common != "" {
		return absoluteFrom(gitDir, common)
	}
	return gitDir
}

// readPointer returns the text of a one-line file such as HEAD, or "".
func readPointer(file string) string {
	const longestPath = 32 << 10
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	f, err := os.Open(file)
	if err != nil {
		return ""
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, longestPath))
	if err != nil {
		return ""
	}
	return strings.TrimRight(string(text), "\r\n")
}

// climb applies git's "../.." to dir. It keeps the caller's spelling of a path
// through a symlink whenever that names the same directory.
func climb(dir, up string) string {
	spelled, physical := filepath.Join(dir, up), filepath.Join(resolved(dir), up)
	if spelled == physical || sameFile(spelled, physical) {
		return spelled
	}
	return physical
}

// relativeTo returns the path from top to dir, if dir is at or under top.
func relativeTo(top, dir string) (string, bool) {
	rel, err := filepath.Rel(resolved(top), resolved(dir))
	return rel, err == nil && filepath.IsLocal(rel)
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func absoluteFrom(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
