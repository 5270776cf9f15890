//go:build linux || darwin

package tree

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/preflight/preflight/internal/gittest"
)

func mkfifo(t *testing.T, path string) {
	t.Helper()
	if err := syscall.Mkfifo(path, 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestFIFOsAreNotFiles(t *testing.T) {
	r := gittest.New(t)
	touch(r, "sub/a", "tracked")
	r.Commit("one")
	r.Remove("tracked")
	for _, path := range []string{"tracked", "untracked", "sub/.gitignore", "sub/.git"} {
		mkfifo(t, r.Path(path))
	}
	wantFiles(t, working(t, r.Dir), "sub/a")
}

func TestPathsSwappedAfterTheWalk(t *testing.T) {
	r := gittest.New(t)
	outside := r.At(t.TempDir())
	touch(outside, "a")
	touch(r, "kept/a", "fifo", "link", "out/a", "in/a", "gone")
	tree := working(t, r.Dir)
	for _, path := range []string{"fifo", "link", "out", "in", "gone"} {
		r.Remove(path)
	}
	mkfifo(t, r.Path("fifo"))
	r.Symlink("link", "kept/a")
	r.Symlink("out", outside.Dir)
	r.Symlink("in", "kept")

	for path, want := range map[string]error{
		"kept/a": nil, "fifo": ErrNotRegular, "link": ErrNotRegular, "out/a": fs.ErrNotExist, "in/a": fs.ErrNotExist, "gone": fs.ErrNotExist,
	} {
		_, rawErr := tree.ReadFile(path)
		_, _, portableErr := tree.source.(disk).readPortably(path, nil, 100)
		if !errors.Is(rawErr, want) || !errors.Is(portableErr, want) {
			t.Errorf("%s: %v and %v, want %v", path, rawErr, portableErr, want)
		}
	}
}

func TestHugeFileIsNotReadWhole(t *testing.T) {
	r := gittest.New(t)
	r.Write("huge", "start")
	if err := os.Truncate(r.Path("huge"), 8<<30); err != nil {
		t.Skip(err)
	}
	if got, err := working(t, r.Dir).ReadInto("huge", nil, 4); string(got) != "start" || cap(got) > 1<<10 {
		t.Errorf("got %q in %d bytes, %v", got, cap(got), err)
	}
}

func TestReadUpToWhenTheSizeIsWrong(t *testing.T) {
	const text = "0123456789abcdefghij"
	for _, size := range []int64{0, 3, 20, 50} {
		for _, n := range []int64{1, 19, 20, 21, 100} {
			got, err := readUpTo(strings.NewReader(text).Read, nil, size, n)
			if want := text[:min(n, 20)]; string(got) != want || err != nil {
				t.Errorf("size %d, n %d: %q, %v", size, n, got, err)
			}
		}
	}
	if got, err := readUpTo(iotest.OneByteReader(strings.NewReader(text)).Read, nil, 20, 100); string(got) != text {
		t.Errorf("short reads: %q, %v", got, err)
	}
}

// A path too long to open stands in for one without permission, which root
// could still read.
func TestUnlistableDirectoryIsReported(t *testing.T) {
	r := gittest.New(t)
	touch(r, "a")
	root, err := os.OpenRoot(r.Dir)
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	deep := strings.Repeat(strings.Repeat("d", 200)+"/", 25)
	if err := root.MkdirAll(deep, 0o777); err != nil {
		t.Fatal(err)
	}
	tree := working(t, r.Dir)
	problems := tree.Unreadable()
	if len(problems) != 1 || !strings.HasPrefix(deep, problems[0].Path+"/") || !errors.Is(problems[0].Err, syscall.ENAMETOOLONG) {
		t.Errorf("problems: %v", problems)
	}
	wantFiles(t, tree, "a")
	wantKind(t, tree, Opaque, deep+"x")
}
