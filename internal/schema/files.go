package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/preflight/preflight/internal/facts"
	"github.com/preflight/preflight/internal/text"
	"github.com/preflight/preflight/internal/tree"
)

// checkPresent refuses a source's path if the tree cannot show all that is there.
func checkPresent(t *tree.Tree, name string) error {
	for _, problem := range t.Unreadable() {
		if isWithin(problem.Path, name) || isWithin(name, problem.Path) {
			return fmt.Errorf("cannot read %s: %w; make it readable", problem.Path, problem.Err)
		}
	}
	switch kind := t.Kind(name); {
	case kind == tree.Symlink || kind == tree.Opaque:
		return fmt.Errorf("%s is behind a symlink, in a submodule, or outside the checkout; name its real path inside the root", name)
	case kind != tree.Missing || modeOnDisk(t, name).IsRegular():
		return nil
	case t.Ignored(name, true):
		return absence(name + " is ignored by git, so it is not read; commit it, or name another source")
	case modeOnDisk(t, name).IsDir():
		return absence(name + " is empty, or git ignores all that it holds; name another source")
	}
	return absence(name + ": no such file or directory; check the spelling, and write the path from the root")
}

func isWithin(name, dir string) bool {
	return name == dir || strings.HasPrefix(name, dirPrefix(dir))
}

// dirPrefix returns what the paths in a directory start with.
func dirPrefix(dir string) string {
	if dir == "." {
		return ""
	}
	return dir + "/"
}

// filesUnder lists the files at any depth in a directory, sorted. Those that a
// sparse checkout lacks are among them, so that reading them fails.
func filesUnder(t *tree.Tree, dir string) []string {
	files := facts.Under(t.Listed(), dirPrefix(dir))
	if len(files) > 0 {
		return files
	}
	// A directory that scans leave out, such as vendor, can be opened by name.
	files = nil
	entries, _ := fs.ReadDir(t, dir) // an error means that it is no directory
	for _, entry := range entries {
		if child := path.Join(dir, entry.Name()); entry.IsDir() {
			files = append(files, filesUnder(t, child)...)
		} else {
			files = append(files, child)
		}
	}
	return files
}

// onDisk looks in a working tree for what git does not list, and never outside it.
func onDisk[T any](t *tree.Tree, name string, look func(fs.FS, string) (T, error)) (found T, err error) {
	if !t.IsWorking() {
		return found, fs.ErrNotExist
	}
	root, err := os.OpenRoot(t.Root())
	if err != nil {
		return found, err
	}
	defer root.Close()
	return look(root.FS(), name)
}

func modeOnDisk(t *tree.Tree, name string) fs.FileMode {
	info, err := onDisk(t, name, fs.Lstat)
	if err != nil {
		return fs.ModeIrregular
	}
	return info.Mode()
}

// readText returns a file as UTF-8 with LF line ends. It also reads one that git
// ignores, as it may a dump that was just made.
func readText(t *tree.Tree, file string) (string, error) {
	raw, err := t.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) && modeOnDisk(t, file).IsRegular() {
		raw, err = onDisk(t, file, fs.ReadFile)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w; restore it as a readable file", file, err)
	}
	return decode(file, raw)
}

func decode(file string, raw []byte) (string, error) {
	content, err := text.DecodeString(raw)
	if err != nil {
		return "", fmt.Errorf("%s cannot be read as text (%w); save it as plain text in UTF-8", file, err)
	}
	return content, nil
}

func readJSON[T any](t *tree.Tree, file, shape string) (document T, err error) {
	content, err := readText(t, file)
	if err != nil {
		return document, err
	}
	return parseJSON[T](file, content, shape)
}

// parseJSON ends its errors with shape, which shows what the file should hold.
func parseJSON[T any](file, content, shape string) (document T, err error) {
	err = json.Unmarshal([]byte(content), &document)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("%s:%d: not valid JSON (%w); it should hold %s", file, lineAt(content, int(syntax.Offset)-1), err, shape)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s:%d: a JSON %s is the wrong type here; the file should hold %s", file, lineAt(content, int(wrong.Offset)-1), wrong.Value, shape)
	}
	return document, err
}

func lineAt(content string, offset int) int {
	return 1 + strings.Count(content[:max(0, min(offset, len(content)))], "\n")
}
