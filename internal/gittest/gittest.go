// Package gittest makes real git repositories for tests.
package gittest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Repo is a repository in a temporary directory, on the branch "main". Its
// commands see none of the user's configuration, and its commits are one day
// apart from a fixed date, so the same steps give the same ids.
type Repo struct {
	Dir string

	t       testing.TB
	home    string
	commits int
}

// New makes an empty repository; initArgs are passed to `git init`. It changes
// no process state, so parallel tests may use it.
func New(t testing.TB, initArgs ...string) *Repo {
	t.Helper()
	r := &Repo{Dir: TempDir(t), t: t, home: t.TempDir()}
	r.Git(append([]string{"init", "--quiet", "--template=", "--initial-branch=main"}, initArgs...)...)
	return r
}

// TempDir returns a temporary directory with no symlink in its path, which is
// how git reports one.
func TempDir(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// Main is a TestMain that hides the user's git configuration, and any hook
// that the tests run under, from the code being tested.
func Main(m *testing.M) {
	home, err := os.MkdirTemp("", "gittest")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	env := isolated(home)
	os.Clearenv()
	for _, pair := range env {
		if name, value, _ := strings.Cut(pair, "="); name != "" {
			if err := os.Setenv(name, value); err != nil {
				panic(err)
			}
		}
	}
	m.Run()
}

func isolated(home string) []string {
	var env []string
	for _, pair := range os.Environ() {
		if !strings.HasPrefix(pair, "GIT_") {
			env = append(env, pair)
		}
	}
	return append(env, "XDG_CONFIG_HOME="+home, "GIT_CONFIG_GLOBAL="+filepath.Join(home, "config"), "GIT_CONFIG_NOSYSTEM=1")
}

// At returns a Repo that works in dir, such as a linked worktree or a clone.
// dir is absolute or relative to Dir.
func (r *Repo) At(dir string) *Repo {
	other := *r
	if other.Dir = dir; !filepath.IsAbs(dir) {
		other.Dir = r.Path(dir)
	}
	return &other
}

// Path returns the absolute form of a path in the repository.
func (r *Repo) Path(path string) string {
	return filepath.Join(r.Dir, filepath.FromSlash(path))
}

// Write creates or replaces a file, and the directories above it.
func (r *Repo) Write(path, text string) {
	r.t.Helper()
	r.check(os.MkdirAll(filepath.Dir(r.Path(path)), 0o777))
	r.check(os.WriteFile(r.Path(path), []byte(text), 0o666))
}

// Symlink makes path a link to target, or skips the test where it cannot.
func (r *Repo) Symlink(path, target string) {
	r.t.Helper()
	r.check(os.MkdirAll(filepath.Dir(r.Path(path)), 0o777))
	if err := os.Symlink(target, r.Path(path)); err != nil {
		r.t.Skipf("cannot make a symlink here: %v", err)
	}
}

// Remove deletes a file or a whole directory, which must exist.
func (r *Repo) Remove(path string) {
	r.t.Helper()
	_, err := os.Lstat(r.Path(path))
	r.check(err)
	r.check(os.RemoveAll(r.Path(path)))
}

// Commit commits everything that is not ignored, and returns the commit's id.
func (r *Repo) Commit(message string) string {
	r.t.Helper()
	r.commits++
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", message)
	return r.Git("rev-parse", "HEAD")
}

// Git runs git in Dir and returns its output without the final newline. It
// fails the test if git fails.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	var stderr strings.Builder
	cmd := r.Command(args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("git %q: %v\n%s", args, err, &stderr)
	}
	return strings.TrimSuffix(string(out), "\n")
}

// Command prepares git, for a test that feeds it input or expects it to fail.
func (r *Repo) Command(args ...string) *exec.Cmd {
	const firstDate, day = 1_700_000_000, 24 * 60 * 60
	date := fmt.Sprintf("%d +0000", firstDate+r.commits*day)
	cmd := exec.Command("git", append([]string{"-c", "gc.auto=0", "-c", "maintenance.auto=false"}, args...)...)
	cmd.Dir = r.Dir
	cmd.Env = isolated(r.home)
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		cmd.Env = append(cmd.Env, role+"_NAME=Test", role+"_EMAIL=test@example.com", role+"_DATE="+date)
	}
	return cmd
}

func (r *Repo) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}
