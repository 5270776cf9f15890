package schema

import (
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/preflight/preflight/internal/git"
	"github.com/preflight/preflight/internal/gittest"
	"github.com/preflight/preflight/internal/tree"
)

func TestModules(t *testing.T) {
	r := gittest.New(t)
	for _, file := range []string{"a/x", "a-b/deep/x", "vendor/x", "build/x", ".hidden/x", "file", "deleted/x.pyc", "node_modules/x/y"} {
		r.Write("src/"+file, "")
	}
	r.Write(".gitignore", "*.pyc\nnode_modules\n")
	r.Write(".gitmodules", "[submodule \"sub\"]\n\tpath = src/sub\n")
	first := r.Commit("Start")
	must(t, os.Mkdir(r.Path("src/sub"), 0o777))
	r.Git("update-index", "--add", "--cacheinfo", "160000,"+first+",src/sub")
	commit := r.Commit("Add a submodule")
	must(t, os.Mkdir(r.Path("src/unfilled"), 0o777))

	repo, err := git.Open(t.Context(), r.Dir)
	must(t, err)
	defer repo.Close()
	stored, err := tree.Commit(t.Context(), repo, commit)
	must(t, err)
	working, err := tree.Working(t.Context(), r.Dir, repo)
	must(t, err)
	for tr, want := range map[*tree.Tree][]string{
		stored:  {"a", "a-b", "build", "sub", "vendor"},
		working: {"a", "a-b", "build", "sub", "unfilled", "vendor"},
	} {
		if got, err := readModules(tr, "src"); err != nil || !slices.Equal(got, want) {
			t.Errorf("on disk %v: got %q, %v, want %q", tr.IsWorking(), got, err, want)
		}
		if got := filesUnder(tr, "src/vendor"); !slices.Equal(got, []string{"src/vendor/x"}) {
			t.Errorf("on disk %v: vendor holds %q", tr.IsWorking(), got)
		}
		for _, dir := range []string{"absent", "src/a", "src/file"} {
			if _, err := readModules(tr, dir); !errors.Is(err, ErrAbsent) {
				t.Errorf("%s: got %v, want ErrAbsent", dir, err)
			}
		}
	}
}
