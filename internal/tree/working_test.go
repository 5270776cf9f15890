package tree

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/git"
	"github.com/preflight/preflight/internal/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// openRepo returns nil outside git.
func openRepo(t testing.TB, dir string) *git.Repo {
	t.Helper()
	repo, err := git.Open(t.Context(), dir)
	if err != nil && !errors.Is(err, git.ErrNoRepository) {
		t.Fatal(err)
	}
	t.Cleanup(repo.Close)
	return repo
}

func working(t testing.TB, dir string) *Tree {
	t.Helper()
	tree, err := Working(t.Context(), dir, openRepo(t, dir))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// touch writes files that each hold their own name.
func touch(r *gittest.Repo, paths ...string) {
	for _, path := range paths {
		r.Write(path, path)
	}
}

func wantFiles(t *testing.T, tree *Tree, want ...string) {
	t.Helper()
	if got := tree.Files(); !slices.Equal(got, want) {
		t.Errorf("files are %q, want %q", got, want)
	}
}

func wantKind(t *testing.T, tree *Tree, want Kind, paths ...string) {
	t.Helper()
	for _, path := range paths {
		if got := tree.Kind(path); got != want {
			t.Errorf("Kind(%q) = %v, want %v", path, got, want)
		}
	}
}

func wantText(t *testing.T, tree *Tree, path, want string) {
	t.Helper()
	if got, err := tree.ReadFile(path); string(got) != want || err != nil {
		t.Errorf("ReadFile(%q) = %q, %v; want %q", path, got, err, want)
	}
}

func TestLeftOutDirectories(t *testing.T) {
	r := gittest.New(t)
	touch(r, "vendor/lib/a.go", "vendor/old/b.go", "src/build/tracked.go", "bin/vendor")
	r.Commit("one")
	r.Remove("vendor/old")
	r.Write(".gitignore", ".preflight\n*.json\n/.next\n")
	touch(r, "src/build/new.go", "dist/a.js", "web/node_modules/a/b.js", ".next/a", ".preflight/tmp/exemptions.json", "tmp", "builds/a")

	tree := working(t, r.Dir)
	wantFiles(t, tree, ".gitignore", "bin/vendor", "builds/a", "src/build/new.go", "src/build/tracked.go", "tmp")
	if got, want := tree.Dirs(), []string{"bin", "builds", "src", "src/build"}; !slices.Equal(got, want) {
		t.Errorf("dirs are %q, want %q", got, want)
	}
	wantKind(t, tree, File, "vendor/lib/a.go", ".preflight/tmp/exemptions.json")
	wantKind(t, tree, Dir, "vendor", "vendor/lib", "web", ".preflight")
	wantKind(t, tree, Opaque, "dist", "dist/b.js", "web/node_modules/c", "vendor/untracked", ".git", ".git/hooks/x")
	wantKind(t, tree, Missing, "vendor/old/b.go", "target/a", ".next/a", ".preflight/none")
	wantText(t, tree, "vendor/lib/a.go", "vendor/lib/a.go")
	wantText(t, tree, ".preflight/tmp/exemptions.json", ".preflight/tmp/exemptions.json")
}

func TestOutsideGit(t *testing.T) {
	r := gittest.New(t)
	r.Remove(".git")
	r.Write(".gitignore", "*.log\n")
	r.Write("a/.gitignore", "!keep.log\n")
	r.Git("init", "--quiet", "project")
	touch(r, "a/keep.log", "a/drop.log", "build/a", "project/a")
	wantFiles(t, working(t, r.Dir), ".gitignore", "a/.gitignore", "a/keep.log")
}

func TestOtherRepositoriesAreNotEntered(t *testing.T) {
	r := gittest.New(t)
	touch(r, "a.md", "adopted/tracked.md")
	head := r.Commit("one")
	r.Git("worktree", "add", "--quiet", "trees/copy")
	for _, dir := range []string{"nested", "adopted", "module"} {
		r.Git("init", "--quiet", dir)
	}
	for _, dir := range []string{"module", "uninitialised", "emptied"} {
		r.Git("update-index", "--add", "--cacheinfo", "160000,"+head+","+dir)
	}
	touch(r, "nested/a.md", "module/a.md", "emptied/a.md", "adopted/new.md", "fake/.git/note", "fake/a.md")
	if err := os.Mkdir(r.Path("uninitialised"), 0o777); err != nil {
		t.Fatal(err)
	}

	tree := working(t, r.Dir)
	wantFiles(t, tree, "a.md", "adopted/new.md", "adopted/tracked.md", "fake/a.md")
	for _, dir := range []string{"trees/copy", "nested", "module", "uninitialised", "emptied"} {
		wantKind(t, tree, Opaque, dir, dir+"/a.md", dir+"/no/such")
	}
	wantFiles(t, working(t, r.Path("uninitialised")))
}

func TestExcludeFilesInALinkedWorktree(t *testing.T) {
	config := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", config)
	r := gittest.New(t)
	r.Commit("one")
	r.At(config).Write("git/ignore", "*.swp\n")
	r.Write(".git/info/exclude", "/local*\n!keep.swp\n")
	linked := r.At(filepath.Join(t.TempDir(), "linked"))
	r.Git("worktree", "add", "--quiet", linked.Dir)
	linked.Write(".gitignore", "!local-too\n")
	touch(linked, "local", "local-too", "a.swp", "keep.swp")
	wantFiles(t, working(t, linked.Dir), ".gitignore", "keep.swp", "local-too")
}

func TestSymlinks(t *testing.T) {
	r := gittest.New(t)
	outside := r.At(t.TempDir())
	touch(outside, "a.md")
	touch(r, "AGENTS.md", "moved/a.md", "sub/AGENTS.md")
	r.Commit("one")
	r.Remove("moved")
	r.Symlink("moved", outside.Dir)
	r.Symlink("CLAUDE.md", "AGENTS.md")
	r.Symlink("loop", ".")
	r.Symlink("self", "self")
	r.Symlink("sub/.gitignore", "../AGENTS.md")

	tree := working(t, r.Dir)
	wantFiles(t, tree, "AGENTS.md", "sub/AGENTS.md")
	wantKind(t, tree, Symlink, "CLAUDE.md", "loop", "self", "moved")
	wantKind(t, tree, Opaque, "loop/AGENTS.md", "moved/a.md")
	for _, path := range []string{"CLAUDE.md", "moved/a.md"} {
		if _, err := tree.ReadFile(path); !errors.Is(err, ErrNotRegular) {
			t.Errorf("ReadFile(%q): %v", path, err)
		}
	}
	outside.Symlink("root", r.Dir)
	wantText(t, working(t, outside.Path("root")), "AGENTS.md", "AGENTS.md")
}

func TestSymlinkCheckedOutAsAFile(t *testing.T) {
	r := gittest.New(t)
	r.Symlink("CLAUDE.md", "AGENTS.md")
	r.Commit("one")
	r.Git("config", "core.symlinks", "false")
	r.Remove("CLAUDE.md")
	r.Git("restore", ".")
	wantKind(t, working(t, r.Dir), Symlink, "CLAUDE.md")
}

func TestSparseCheckout(t *testing.T) {
	for _, options := range []string{"--cone --sparse-index in", "--no-cone /in/"} {
		r := gittest.New(t)
		r.Write(".gitignore", "*.log\n")
		touch(r, "in/a.md", "out/deep/b.md")
		r.Commit("one")
		r.Git(strings.Fields("sparse-checkout set " + options)...)
		touch(r, "in/a.log")

		tree := working(t, r.Dir)
		wantKind(t, tree, File, "in/a.md")
		wantKind(t, tree, Opaque, "out", "out/deep/b.md", "out/other")
		wantKind(t, tree, Missing, "in/a.log", "in/other")
		if !slices.Contains(tree.Sparse(), "out/deep/b.md") || slices.Contains(tree.Files(), "out/deep/b.md") {
			t.Errorf("%s: sparse %q, files %q", options, tree.Sparse(), tree.Files())
		}
		wantText(t, index(t, r.Dir), "out/deep/b.md", "out/deep/b.md")
	}
}

func TestIgnoreCase(t *testing.T) {
	r := gittest.New(t)
	touch(r, "README.md")
	r.Commit("one")
	r.Git("config", "core.ignoreCase", "true")
	r.Write(".git/info/exclude", "*.LOG\n")
	touch(r, "a.log")
	tree := working(t, r.Dir)
	wantFiles(t, tree, "README.md")
	wantKind(t, tree, Missing, "readme.md")

	// What a disk that ignores case would have given the walk.
	m := merger{disk: tree.source.(disk), settings: git.Settings{IgnoreCase: true}}
	got := m.merge([]entry{{path: "readme.md", kind: File}}, []git.Entry{{Path: "README.md", Mode: git.ModeRegular}})
	if want := []entry{{path: "README.md", kind: File}}; !slices.Equal(got, want) {
		t.Errorf("merged to %v, want %v", got, want)
	}
}

func TestWorkingFailures(t *testing.T) {
	r := gittest.New(t)
	touch(r, "a/b")
	r.Commit("one")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Working(cancelled, r.Dir, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	if _, err := Working(t.Context(), r.Path("none"), nil); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("missing root: %v", err)
	}
	r.Write(".git/index", "damaged")
	if _, err := Working(t.Context(), r.Dir, openRepo(t, r.Dir)); err == nil || !strings.Contains(err.Error(), "index") {
		t.Errorf("damaged index: %v", err)
	}
}
