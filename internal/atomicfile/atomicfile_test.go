package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func stat(t *testing.T, path string) fs.FileInfo {
	t.Helper()
	info, err := os.Stat(path)
	must(t, err)
	return info
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", path, got, err, want)
	}
}

func wantNames(t *testing.T, dir string, want ...string) {
	t.Helper()
	if got, _ := fs.Glob(os.DirFS(dir), "*"); !slices.Equal(got, want) {
		t.Errorf("the directory holds %q, want %q", got, want)
	}
}

func appendX(old []byte) ([]byte, error) { return append(old, 'x'), nil }

func TestWriteMakesParentsAndReplaces(t *testing.T) {
	name := strings.Repeat("n", 255)
	path := filepath.Join(t.TempDir(), "a", "b", name)
	must(t, Write(path, []byte("the first")))
	must(t, Write(path, []byte("second")))
	wantContent(t, path, "second")
	wantNames(t, filepath.Dir(path), name)
}

func TestModes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("ordinary", nil, 0o666))
	must(t, Write("file", nil))
	if got, want := stat(t, "file").Mode(), stat(t, "ordinary").Mode(); got != want {
		t.Errorf("a new file has mode %v, want %v", got, want)
	}
	for _, mode := range []fs.FileMode{0o777, 0o600, 0o444} {
		must(t, os.Chmod("file", mode))
		must(t, Write("file", []byte("x")))
		if got := stat(t, "file").Mode(); got != mode {
			t.Errorf("mode %v became %v", mode, got)
		}
	}
}

func TestOnlyRegularFilesAreWritten(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("real", []byte("kept"), 0o666))
	must(t, os.Mkdir("dir", 0o777))
	if err := errors.Join(os.Symlink("real", "link"), os.Symlink("nowhere", "dangling")); err != nil {
		t.Skip("cannot make symlinks:", err)
	}
	for _, path := range []string{"link", "dangling", "dir", "real/below"} {
		for _, err := range []error{Write(path, nil), Create(path, nil), Update(path, appendX)} {
			if err == nil || !strings.Contains(err.Error(), path) {
				t.Errorf("writing %s gave %v", path, err)
			}
		}
	}
	wantContent(t, "real", "kept")
	wantNames(t, ".", "dangling", "dir", "link", "real")
}

func TestFailureLeavesNoTemporaryFile(t *testing.T) {
	dir, failure := t.TempDir(), errors.New("disk full")
	err := publish(filepath.Join(dir, "file"), []byte("x"), nil, func(_, _ string) error { return failure })
	if !errors.Is(err, failure) {
		t.Errorf("the error is %v", err)
	}
	wantNames(t, dir)
}

func TestOneCreateWins(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "file")
	const writers = "abcdefgh"
	winners := make(chan string)
	for _, writer := range writers {
		go func() {
			err := Create(path, []byte{byte(writer)})
			if err == nil {
				winners <- string(writer)
				return
			}
			if !errors.Is(err, fs.ErrExist) {
				t.Error(err)
			}
			winners <- ""
		}()
	}
	var won strings.Builder
	for range writers {
		won.WriteString(<-winners)
	}
	wantContent(t, path, won.String())
	wantNames(t, filepath.Dir(path), "file")
}

func TestUpdateTellsAbsentFromEmpty(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	var absent []bool
	look := func(old []byte) ([]byte, error) {
		absent = append(absent, old == nil)
		return old, nil
	}
	must(t, Update(path, look))
	must(t, Write(path, nil))
	must(t, Update(path, look))
	if !slices.Equal(absent, []bool{true, false}) {
		t.Errorf("old was nil: %v", absent)
	}
}

func TestUpdateWritesOnlyAChange(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Write("file", []byte("a")))
	before, refusal := stat(t, "file"), errors.New("no")
	for _, path := range []string{"file", "absent", "new/absent"} {
		must(t, Update(path, func(old []byte) ([]byte, error) { return old, nil }))
		if err := Update(path, func([]byte) ([]byte, error) { return []byte("b"), refusal }); !errors.Is(err, refusal) {
			t.Errorf("the error is %v", err)
		}
	}
	if !os.SameFile(before, stat(t, "file")) {
		t.Error("the file was replaced")
	}
	wantNames(t, ".", "file")

	must(t, Update("file", func(old []byte) ([]byte, error) {
		old[0] = 'b'
		return old, nil
	}))
	wantContent(t, "file", "b")
}

func TestUpdatesFromSeveralProcessesAllLand(t *testing.T) {
	const processes, updates, variable = 4, 15, "ATOMICFILE_TEST_PATH"
	if path := os.Getenv(variable); path != "" {
		for range updates {
			must(t, Update(path, appendX))
		}
		return
	}
	path := filepath.Join(t.TempDir(), "new", "file")
	var children []*exec.Cmd
	for range processes {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), variable+"="+path)
		must(t, child.Start())
		children = append(children, child)
	}
	for _, child := range children {
		must(t, child.Wait())
	}
	wantContent(t, path, strings.Repeat("x", processes*updates))
	wantNames(t, filepath.Dir(path), "file")
}
