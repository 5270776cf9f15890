package git

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/preflight/preflight/internal/gittest"
)

func TestListStagedDropsIntentToAdd(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		r := gittest.New(t, "--object-format="+format)
		for _, name := range []string{"d/empty", "d/intended", "top"} {
			r.Write(name, "")
		}
		r.Git("add", "d/empty", "top")
		r.Git("add", "--intent-to-add", "d/intended")
		repo := open(t, r.Path("d"))
		wantTracked(t, repo, "empty", "intended")
		if got, err := repo.ListStaged(t.Context()); !slices.Equal(pathsOf(got), []string{"empty"}) {
			t.Errorf("%s: %v, %v", format, got, err)
		}
	}
}

func TestListingKeepsOurSideOfAConflict(t *testing.T) {
	r := gittest.New(t)
	r.Write("both", "base")
	r.Write("theirs", "base")
	r.Commit("base")
	r.Git("switch", "--quiet", "--create", "topic")
	r.Write("both", "their text")
	r.Write("theirs", "their text")
	r.Commit("theirs")
	r.Git("switch", "--quiet", "main")
	r.Write("both", "")
	r.Remove("theirs")
	r.Commit("ours")
	if r.Command("merge", "topic").Run() == nil {
		t.Fatal("the merge did not conflict")
	}
	want := []Entry{
		{Path: "both", ID: r.Git("rev-parse", "main:both"), Mode: ModeRegular},
		{Path: "theirs", ID: r.Git("rev-parse", "topic:theirs"), Mode: ModeRegular},
	}
	if got, err := open(t, r.Dir).ListStaged(t.Context()); !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestListingRefusesAPathThatLeavesTheRoot(t *testing.T) {
	r := gittest.New(t)
	r.Write("a", "a")
	r.Commit("one")
	mktree := r.Command("mktree")
	mktree.Stdin = strings.NewReader("040000 tree " + r.Git("rev-parse", "HEAD^{tree}") + "\t..\n")
	tree, err := mktree.Output()
	if err != nil {
		t.Skipf("this git will not write such a tree: %v", err)
	}
	_, err = open(t, r.Dir).ListCommit(t.Context(), strings.TrimSpace(string(tree)))
	wantError(t, err, "../a")
}

func FuzzParseListing(f *testing.F) {
	f.Add("1\tb\x002\ta/b\x001\tb\x00")
	f.Add("1\ta/../b\x00")
	f.Fuzz(func(t *testing.T, out string) {
		entries, _ := parseListing(out, func(fields string) (Entry, bool) { return Entry{Mode: ModeRegular}, fields == "2" })
		for i, e := range entries {
			if !fs.ValidPath(strings.ToValidUTF8(e.Path, "x")) || i > 0 && entries[i-1].Path >= e.Path {
				t.Errorf("entry %d of %q is invalid or out of order", i, pathsOf(entries))
			}
		}
	})
}

func TestSettings(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	r := gittest.New(t)
	r.Write("sub/a", "")
	for _, tt := range []struct {
		config, global string
		ignoreCase     bool
	}{
		{"", filepath.Join(home, ".config", "git", "ignore"), false},
		{"excludesFile = ~/ignore\nignoreCase", filepath.Join(home, "ignore"), true},
		{"excludesFile = ~\nignoreCase = 1", home, true},
		{"excludesFile = a\nexcludesFile = b\nignoreCase = Yes\nignoreCase = off", r.Path("b"), false},
	} {
		r.Write(".git/config", "[core]\n"+tt.config+"\n")
		got, err := open(t, r.Path("sub")).Settings(t.Context())
		if want := []string{tt.global, r.Path(".git/info/exclude")}; !slices.Equal(got.ExcludeFiles, want) || got.IgnoreCase != tt.ignoreCase {
			t.Errorf("%q: got %+v, %v", tt.config, got, err)
		}
	}
}

func TestConfiguredProgramsDoNotRun(t *testing.T) {
	r := gittest.New(t)
	r.Write(".gitattributes", "* diff=x filter=x\n")
	r.Write("empty", "")
	r.Write("a", "one")
	r.Commit("one")
	r.Write("a", "two")
	r.Commit("two")
	signed := strings.Replace(r.Git("cat-file", "commit", "HEAD"), "\n\n",
		"\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\n", 1)
	r.Write(".git/signed", signed+"\n")
	head := r.Git("hash-object", "-t", "commit", "-w", ".git/signed")
	r.Git("update-ref", "HEAD", head)
	r.Write("a", "six")

	marker, program := r.Path(".git/ran"), filepath.ToSlash(r.Path(".git/program"))
	if err := os.WriteFile(program, []byte("#!/bin/sh\necho \"$@\" >>'"+marker+"'\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	for _, key := range []string{
		"core.fsmonitor", "core.pager", "pager.log", "diff.external", "diff.x.textconv", "diff.x.command",
		"filter.x.clean", "filter.x.smudge", "gpg.program",
	} {
		r.Git("config", key, program)
	}
	r.Git("config", "log.showSignature", "true")

	ctx, repo := t.Context(), open(t, r.Dir)
	summarise(t, repo)
	_, _, headErr := repo.Head(ctx)
	_, baseErr := repo.MergeBase(ctx, "HEAD", "HEAD~")
	_, tagsErr := repo.Tags(ctx, head)
	_, stagedErr := repo.ListStaged(ctx)
	_, commitErr := repo.ListCommit(ctx, head)
	_, settingsErr := repo.Settings(ctx)
	_, readErr := repo.ReadObject(head)
	if err := errors.Join(headErr, baseErr, tagsErr, stagedErr, commitErr, settingsErr, readErr); err != nil {
		t.Fatal(err)
	}
	if calls, err := os.ReadFile(marker); err == nil {
		t.Fatalf("the repository's program ran:\n%s", calls)
	}
	if r.Git("ls-files"); !exists(marker) {
		t.Error("plain git did not run the program either, so this test shows nothing")
	}
}
