package git

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/gittest"
)

func clone(t *testing.T, r *gittest.Repo, options ...string) *gittest.Repo {
	t.Helper()
	dir := filepath.Join(gittest.TempDir(t), "clone")
	r.Git(append([]string{"clone", "--quiet", "--no-local", r.Dir, dir}, options...)...)
	return r.At(dir)
}

func TestResolve(t *testing.T) {
	r := gittest.New(t)
	r.Write("a", "a")
	first := r.Commit("first")
	r.Git("tag", "--annotate", "--message=v1", "v1")
	second := r.Commit("second")
	repo := open(t, r.Dir)
	for rev, want := range map[string]string{"HEAD": second, "main~1": first, "v1": first, first[:8]: first, ":/first": first} {
		if got, err := repo.Resolve(t.Context(), rev); got != want || err != nil {
			t.Errorf("Resolve(%q) = %q, %v; want %q", rev, got, err, want)
		}
	}
	for _, rev := range []string{"nope", "", "--all", "^HEAD", "v1..main", "HEAD:a", "HEAD^{tree}", strings.Repeat("1", 40)} {
		_, err := repo.Resolve(t.Context(), rev)
		wantError(t, err, `"`+rev+`"`, "git fetch")
	}
	_, err := open(t, clone(t, r, "--depth=1").Dir).Resolve(t.Context(), "HEAD~1")
	wantError(t, err, "HEAD~1", "fetch-depth: 0")
}

func TestHead(t *testing.T) {
	r := gittest.New(t)
	repo := open(t, r.Dir)
	if id, ok, err := repo.Head(t.Context()); id != "" || ok || err != nil {
		t.Errorf("unborn: %q, %v, %v", id, ok, err)
	}
	want := r.Commit("one")
	if id, ok, err := repo.Head(t.Context()); id != want || !ok || err != nil {
		t.Errorf("born: %q, %v, %v", id, ok, err)
	}
	for _, damage := range []string{strings.Repeat("1", 40), "garbage"} {
		r.Write(".git/refs/heads/main", damage+"\n")
		_, _, err := repo.Head(t.Context())
		wantError(t, err, "git fsck")
	}
}

func TestMergeBase(t *testing.T) {
	r := gittest.New(t)
	base := r.Commit("base")
	r.Commit("on main")
	r.Git("switch", "--quiet", "--create", "topic", base)
	r.Commit("on topic")
	r.Git("switch", "--quiet", "--orphan", "apart")
	r.Commit("apart")
	repo := open(t, r.Dir)
	if got, err := repo.MergeBase(t.Context(), "main", "topic"); got != base || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, base)
	}
	_, err := repo.MergeBase(t.Context(), "main", "apart")
	wantError(t, err, "no common ancestor")
	_, err = repo.MergeBase(t.Context(), "main", "--all")
	wantError(t, err, `unknown git ref "--all"`)
	_, err = open(t, clone(t, r, "--depth=1", "--no-single-branch").Dir).MergeBase(t.Context(), "origin/main", "origin/topic")
	wantError(t, err, "fetch-depth: 0")
}

func TestDefaultBranch(t *testing.T) {
	r := gittest.New(t, "--initial-branch=main/work")
	r.Commit("one")
	repo := open(t, r.Dir)
	_, err := repo.DefaultBranch(t.Context())
	wantError(t, err, "no default branch")
	for _, step := range []struct{ command, want string }{
		{"branch master", "master"},
		{"update-ref refs/remotes/origin/master HEAD", "origin/master"},
		{"update-ref refs/remotes/origin/main HEAD", "origin/main"},
		{"symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/stable", "origin/main"},
		{"update-ref refs/remotes/origin/stable HEAD", "origin/stable"},
	} {
		r.Git(strings.Fields(step.command)...)
		if got, err := repo.DefaultBranch(t.Context()); got != step.want || err != nil {
			t.Errorf("after %s: %q, %v; want %q", step.command, got, err, step.want)
		}
	}
}

func TestTags(t *testing.T) {
	r := gittest.New(t)
	first := r.Commit("first")
	r.Git("tag", "--annotate", "--message=m", "api/v1")
	r.Git("tag", "--annotate", "--message=m", "nested", "api/v1")
	r.Git("tag", "tree", "HEAD^{tree}")
	second := r.Commit("second")
	r.Git("tag", "light")
	repo := open(t, r.Dir)
	for mergedInto, want := range map[string][]Tag{
		"":    {{"api/v1", first}, {"light", second}, {"nested", first}},
		first: {{"api/v1", first}, {"nested", first}},
	} {
		if got, err := repo.Tags(t.Context(), mergedInto); !slices.Equal(got, want) || err != nil {
			t.Errorf("Tags(%q) = %v, %v; want %v", mergedInto, got, err, want)
		}
	}
}
