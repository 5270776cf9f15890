package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func open(t testing.TB, dir string) *Repo {
	t.Helper()
	repo, err := Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(repo.Close)
	return repo
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error is %v, want it to say %q", err, part)
		}
	}
}

func wantTracked(t *testing.T, repo *Repo, want ...string) {
	t.Helper()
	entries, err := repo.ListTracked(t.Context())
	if got := pathsOf(entries); err != nil || !slices.Equal(got, want) {
		t.Errorf("tracked in %s: %q, %v; want %q", repo.Dir, got, err, want)
	}
}

func pathsOf(entries []Entry) (paths []string) {
	for _, e := range entries {
		paths = append(paths, e.Path)
	}
	return paths
}

func TestOpenFindsTheLayout(t *testing.T) {
	r := gittest.New(t)
	r.Write("docs/api/a.md", "a")
	r.Commit("one")
	linked := filepath.Join(gittest.TempDir(t), "linked")
	r.Git("worktree", "add", "--quiet", linked)
	bare := filepath.Join(gittest.TempDir(t), "bare.git")
	r.Git("clone", "--quiet", "--bare", ".", bare)

	for _, tt := range []struct{ name, dir, top, gitDir, common, prefix string }{
		{"top", r.Dir, r.Dir, r.Path(".git"), r.Path(".git"), ""},
		{"subdirectory", r.Path("docs/api"), r.Dir, r.Path(".git"), r.Path(".git"), "docs/api/"},
		{"linked worktree", linked, linked, r.Path(".git/worktrees/linked"), r.Path(".git"), ""},
		{"bare", bare, "", bare, bare, ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			repo := open(t, tt.dir)
			got := []string{repo.Dir, repo.TopLevel, repo.GitDir, repo.CommonDir, repo.Prefix()}
			if want := []string{tt.dir, tt.top, tt.gitDir, tt.common, tt.prefix}; !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
	wantTracked(t, open(t, r.Dir).At("docs"), "api/a.md")
}

func TestOpenThroughSymlinks(t *testing.T) {
	r := gittest.New(t)
	r.Write("a/b/c.md", "")
	links := r.At(gittest.TempDir(t))
	links.Symlink("top", r.Dir)
	links.Symlink("deep", r.Path("a/b"))
	if repo := open(t, links.Path("top/a")); repo.TopLevel != links.Path("top") || repo.Prefix() != "a/" {
		t.Errorf("below a link to the top: %s, %q", repo.TopLevel, repo.Prefix())
	}
	if repo := open(t, links.Path("deep")); repo.TopLevel != r.Dir || repo.Prefix() != "a/b/" {
		t.Errorf("at a link into the tree: %s, %q", repo.TopLevel, repo.Prefix())
	}
}

func TestOpenDirectoryWithNewline(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such names")
	}
	r := gittest.New(t)
	r.Git("init", "--quiet", "a\nb")
	if repo := open(t, r.Path("a\nb")); repo.GitDir != r.Path("a\nb/.git") || repo.TopLevel != r.Path("a\nb") {
		t.Errorf("got %q and %q", repo.GitDir, repo.TopLevel)
	}
}

func TestOpenFailures(t *testing.T) {
	for _, tt := range []struct {
		name  string
		spoil func(*testing.T, *gittest.Repo)
		want  string // "" for ErrNoRepository
	}{
		{"no repository", func(_ *testing.T, r *gittest.Repo) { r.Remove(".git") }, ""},
		{"stray .git directory", func(_ *testing.T, r *gittest.Repo) { r.Remove(".git"); r.Write(".git/note", "") }, ""},
		{"git not installed", func(t *testing.T, _ *gittest.Repo) { t.Setenv("PATH", t.TempDir()) }, ""},
		{"lost HEAD", func(_ *testing.T, r *gittest.Repo) { r.Remove(".git/HEAD") }, "is damaged"},
		{"bad config", func(_ *testing.T, r *gittest.Repo) { r.Write(".git/config", "[core") }, "bad config"},
		{"orphaned worktree", func(_ *testing.T, r *gittest.Repo) { r.Remove(".git"); r.Write(".git", "gitdir: gone\n") }, "repair"},
		{"other owner", func(t *testing.T, _ *gittest.Repo) { t.Setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1") }, "safe.directory"},
		{"work tree widened", func(_ *testing.T, r *gittest.Repo) { r.Git("config", "core.worktree", "../..") }, "core.worktree"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			r := gittest.New(t)
			tt.spoil(t, r)
			_, err := Open(t.Context(), r.Dir)
			if errors.Is(err, ErrNoRepository) != (tt.want == "") {
				t.Errorf("error is %v", err)
			}
			wantError(t, err, tt.want)
		})
	}
}

func TestHookEnvironment(t *testing.T) {
	r := gittest.New(t)
	r.Write("docs/a.md", "a")
	r.Commit("one")
	linked := r.At(filepath.Join(gittest.TempDir(t), "linked"))
	r.Git("worktree", "add", "--quiet", linked.Dir)
	linked.Write("docs/linked.md", "")
	linked.Commit("two")
	other := gittest.New(t)
	other.Write("other.md", "")
	other.Commit("one")

	r.Write("docs/b.md", "b")
	r.Git("add", "docs/b.md")
	if err := os.Rename(r.Path(".git/index"), r.Path(".git/next-index.lock")); err != nil {
		t.Fatal(err)
	}
	r.Git("read-tree", "HEAD")

	t.Run("relative index", func(t *testing.T) {
		t.Chdir(r.Dir)
		t.Setenv("GIT_INDEX_FILE", ".git/next-index.lock")
		wantTracked(t, open(t, r.Path("docs")), "a.md", "b.md")
		wantTracked(t, open(t, other.Dir), "other.md")
		t.Chdir(r.Path("docs"))
		wantTracked(t, open(t, "."), "a.md", "b.md")
	})
	t.Run("linked worktree", func(t *testing.T) {
		t.Chdir(linked.Dir)
		t.Setenv("GIT_DIR", r.Path(".git/worktrees/linked"))
		t.Setenv("GIT_INDEX_FILE", r.Path(".git/worktrees/linked/index"))
		wantTracked(t, open(t, "docs"), "a.md", "linked.md")
		wantTracked(t, open(t, r.Dir), "docs/a.md")
		wantTracked(t, open(t, other.Dir), "other.md")
	})
	t.Run("git directory kept apart", func(t *testing.T) {
		plain := gittest.TempDir(t)
		t.Setenv("GIT_DIR", other.Path(".git"))
		t.Setenv("GIT_WORK_TREE", plain)
		wantTracked(t, open(t, plain), "other.md")
		wantTracked(t, open(t, r.Dir), "docs/a.md")
	})
}

func TestCleanEnv(t *testing.T) {
	kept := []string{"PATH=/bin", "GIT_AUTHOR_NAME=a", "GIT_SSH_COMMAND=ssh", "GIT_DIRECTORY=x"}
	env := slices.Clone(kept)
	for name := range strings.FieldsSeq(gittest.New(t).Git("rev-parse", "--local-env-vars")) {
		env = append(env, name+"=x")
	}
	if got := CleanEnv(env); !slices.Equal(got, kept) {
		t.Errorf("got %q, want %q", got, kept)
	}
	if CleanEnv([]string{"GIT_DIR=x"}) == nil {
		t.Error("a nil environment would make a child inherit everything")
	}
}

func TestCancelledContext(t *testing.T) {
	r := gittest.New(t)
	head := r.Commit("one")
	ctx, cancel := context.WithCancel(t.Context())
	repo, err := Open(ctx, r.Dir)
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	if _, err := repo.ReadObject(head); err != nil {
		t.Fatal(err)
	}
	process := repo.objects.idle[0]
	cancel()
	if _, err := process.replies.ReadByte(); err == nil {
		t.Error("cat-file outlived its context")
	}
	_, readErr := repo.ReadObject(head)
	_, resolveErr := repo.Resolve(ctx, "HEAD")
	_, openErr := Open(ctx, r.Dir)
	for _, err := range []error{readErr, resolveErr, openErr, repo.FirstParentLog(ctx, head, nil, nil)} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("error is %v, want context.Canceled", err)
		}
	}
}
