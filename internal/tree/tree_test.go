package tree

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/preflight/preflight/internal/git"
	"github.com/preflight/preflight/internal/gittest"
)

func index(t testing.TB, dir string) *Tree {
	t.Helper()
	tree, err := Index(t.Context(), openRepo(t, dir))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func head(t testing.TB, dir string) *Tree {
	t.Helper()
	tree, err := Commit(t.Context(), openRepo(t, dir), "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func TestEveryViewAgrees(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		r := gittest.New(t, "--object-format="+format)
		r.Write(".gitignore", "/app/out/\n*.log\n")
		r.Write(".git/info/exclude", "local\n")
		app := r.At("app")
		app.Write("a/.gitignore", "!keep.log\n")
		touch(r, "beside.md")
		touch(app, "a.md", "a/b/é.md", "a-b/c", "build/x", "vendor/v.go", ".preflight/exemptions.json")
		app.Write("empty", "")
		app.Symlink("link", "a")
		r.Commit("one")

		for name, view := range map[string]func(testing.TB, string) *Tree{"working": working, "index": index, "commit": head} {
			t.Run(format+"/"+name, func(t *testing.T) {
				tree := view(t, app.Dir)
				if _, hasBlob := tree.BlobID("a.md"); tree.Root() != app.Dir || tree.IsWorking() != (name == "working") || hasBlob == tree.IsWorking() {
					t.Errorf("root %s, working %v, blob %v", tree.Root(), tree.IsWorking(), hasBlob)
				}
				checkListing(t, tree)
				checkIgnored(t, tree)
				checkReading(t, tree)
			})
		}
	}
}

func checkListing(t *testing.T, tree *Tree) {
	wantFiles(t, tree, "a-b/c", "a.md", "a/.gitignore", "a/b/é.md", "build/x", "empty")
	if got, want := tree.Dirs(), []string{"a", "a-b", "a/b", "build"}; !slices.Equal(got, want) {
		t.Errorf("dirs are %q, want %q", got, want)
	}
	wantKind(t, tree, File, "a.md", "./a.md", "vendor/v.go")
	wantKind(t, tree, Dir, ".", "a", "a/b/", "vendor")
	wantKind(t, tree, Symlink, "link")
	wantKind(t, tree, Opaque, "link/b", "../beside.md", "/a.md")
	wantKind(t, tree, Missing, "A.md", "a.m", "a.md/x", "b", "beside.md")

	if err := fstest.TestFS(tree, tree.Files()...); err != nil {
		t.Error(err)
	}
	for pattern, want := range map[string][]string{
		"*":            {"a", "a-b", "a.md", "build", "empty"},
		".preflight/*": {".preflight/exemptions.json"},
	} {
		if got, err := fs.Glob(tree, pattern); !slices.Equal(got, want) {
			t.Errorf("Glob(%q) = %q, %v", pattern, got, err)
		}
	}
}

func checkIgnored(t *testing.T, tree *Tree) {
	for path, want := range map[string]bool{
		"out/": true, "out": false, "out/a/b.md": true, "a/out/": false, "no/such.log": true, "local": true,
		"a/keep.log": false, "keep.log": true, "a.md": false, "../x.log": false, "./": false, "a\x00/b": false,
	} {
		if got := tree.Ignored(path, strings.HasSuffix(path, "/")); got != want {
			t.Errorf("Ignored(%q) = %v", path, got)
		}
	}
	if problems := tree.Unreadable(); len(problems) > 0 {
		t.Errorf("problems: %v", problems)
	}
}

func checkReading(t *testing.T, tree *Tree) {
	wantText(t, tree, "vendor/v.go", "vendor/v.go")
	wantText(t, tree, ".preflight/exemptions.json", ".preflight/exemptions.json")
	wantText(t, tree, "empty", "")
	for path, want := range map[string]error{
		"none": fs.ErrNotExist, "a": ErrNotRegular, "link": ErrNotRegular, "link/b/é.md": ErrNotRegular, "../beside.md": fs.ErrInvalid,
	} {
		if _, err := tree.ReadFile(path); !errors.Is(err, want) || !strings.Contains(err.Error(), path) {
			t.Errorf("ReadFile(%q): %v, want %v", path, err, want)
		}
	}
	buf := make([]byte, 9, 64)
	for limit, want := range []string{"a", "a.", "a.m", "a.md", "a.md", "a.md"} {
		if got, err := tree.ReadInto("a.md", buf, int64(limit)); string(got) != want || &got[0] != &buf[0] {
			t.Errorf("limit %d: %q, %v; want %q in the same buffer", limit, got, err, want)
		}
	}
}

func TestViewsOfPartlyStagedWork(t *testing.T) {
	r := gittest.New(t)
	r.Write("a", "committed")
	r.Write(".gitignore", "committed")
	touch(r, "removed")
	r.Commit("one")
	r.Write("a", "staged")
	r.Write(".gitignore", "staged")
	r.Remove("removed")
	r.Git("add", "--all")
	r.Write("a", "working")
	r.Write(".gitignore", "working")
	touch(r, "intended", "untracked")
	r.Git("add", "--intent-to-add", "intended")

	trees := map[string]*Tree{"committed": head(t, r.Dir), "staged": index(t, r.Dir), "working": working(t, r.Dir)}
	wantFiles(t, trees["committed"], ".gitignore", "a", "removed")
	wantFiles(t, trees["staged"], ".gitignore", "a")
	wantFiles(t, trees["working"], ".gitignore", "a", "intended", "untracked")
	for name, tree := range trees {
		wantText(t, tree, "a", name)
		for other := range trees {
			if got := tree.Ignored(other, false); got != (other == name) {
				t.Errorf("%s tree: Ignored(%q) = %v", name, other, got)
			}
		}
	}
	if id, _ := trees["staged"].BlobID("a"); id != r.Git("rev-parse", ":a") {
		t.Errorf("blob is %q", id)
	}

	if err := os.Rename(r.Path(".git/index"), r.Path(".git/index.lock")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(r.Dir)
	t.Setenv("GIT_INDEX_FILE", ".git/index.lock")
	wantText(t, index(t, r.Dir), "a", "staged")
}

func TestMissingBlobIsReported(t *testing.T) {
	r := gittest.New(t)
	r.Write(".gitignore", "*.log")
	touch(r, "sub/a")
	r.Commit("one")
	for _, path := range []string{".gitignore", "sub/a"} {
		id := r.Git("rev-parse", "HEAD:"+path)
		r.Remove(".git/objects/" + id[:2] + "/" + id[2:])
	}
	tree := head(t, r.Path("sub"))
	if _, err := tree.ReadFile("a"); !errors.Is(err, git.ErrMissingObject) {
		t.Errorf("error is %v", err)
	}
	tree.Ignored("a", false)
	if got := tree.Unreadable(); len(got) != 1 || got[0].Path != "../.gitignore" || !errors.Is(got[0].Err, git.ErrMissingObject) {
		t.Errorf("problems: %v", got)
	}
}

func TestFindRoot(t *testing.T) {
	r := gittest.New(t)
	r.Write(".gitignore", "/scratch\n")
	touch(r, "docs/.preflight.toml", "docs/api/a.md")
	r.Commit("one")
	touch(r, "scratch/a.md", "unpacked/a.md")
	plain := r.At(gittest.TempDir(t))
	touch(plain, "project/.preflight.toml", "project/a/b", "loose/a")
	r.Git("clone", "--quiet", "--bare", ".", plain.Path("bare.git"))
	unborn := gittest.New(t)

	for _, tt := range []struct {
		name, cwd, explicit, want string
		inGit                     bool
	}{
		{"top level beats config", r.Path("docs/api"), "", r.Dir, true},
		{"nearest config", plain.Path("project/a"), "", plain.Path("project"), false},
		{"current directory", plain.Path("loose"), "", plain.Path("loose"), false},
		{"bare", plain.Path("bare.git"), "", plain.Path("bare.git"), true},
		{"explicit subdirectory", r.Path("docs/api"), "..", r.Path("docs"), true},
		{"explicit, nothing committed", plain.Dir, unborn.Dir, unborn.Dir, true},
		{"explicit and ignored", r.Dir, "scratch", r.Path("scratch"), false},
		{"explicit and untracked", r.Dir, "unpacked", r.Path("unpacked"), false},
		{"explicit, outside git", r.Dir, plain.Path("project/a"), plain.Path("project/a"), false},
	} {
		t.Run(tt.name, func(t *testing.T) {
			root, repo, err := FindRoot(t.Context(), tt.cwd, tt.explicit)
			defer repo.Close()
			if root != tt.want || (repo != nil) != tt.inGit || repo != nil && repo.Dir != root || err != nil {
				t.Errorf("got %s, %+v, %v; want %s", root, repo, err, tt.want)
			}
		})
	}
	for _, bad := range []string{"none", ".gitignore"} {
		if _, _, err := FindRoot(t.Context(), r.Dir, bad); err == nil || !strings.Contains(err.Error(), bad) {
			t.Errorf("--root %s: %v", bad, err)
		}
	}
}
