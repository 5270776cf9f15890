package schema

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/lazy"
	"github.com/preflight/preflight/internal/tree"
)

// readModules lists the directories one level under dir, dot names aside. One
// that holds only ignored files is no module: deleting a module leaves those.
func readModules(t *tree.Tree, dir string) ([]string, error) {
	var modules []string
	for _, file := range filesUnder(t, dir) {
		if child, _, isDir := strings.Cut(file[len(dirPrefix(dir)):], "/"); isDir {
			modules = append(modules, child)
		}
	}
	modules = append(modules, unlistedDirs(t, dir)...)
	modules = slices.DeleteFunc(modules, func(module string) bool { return strings.HasPrefix(module, ".") })
	if err := checkPresent(t, dir); err != nil && (len(modules) == 0 || t.Kind(dir) != tree.Missing) {
		return nil, err
	}
	if len(modules) == 0 {
		return nil, absence(dir + " holds no directories; name the directory one level above the modules")
	}
	slices.Sort(modules)
	return slices.Compact(modules), nil
}

var submodulePath = lazy.Regexp(`(?m)^\s*path\s*=\s*"?(.*?)"?\s*$`)

// unlistedDirs returns the directories in dir that give a scan no files: a
// submodule, a tracked vendor, and on disk one that is empty or holds only symlinks.
func unlistedDirs(t *tree.Tree, dir string) (names []string) {
	if t.Kind(path.Join(dir, "vendor")) == tree.Dir {
		names = append(names, "vendor")
	}
	declared, _ := readText(t, ".gitmodules") // most trees have none
	for _, match := range submodulePath().FindAllStringSubmatch(declared, -1) {
		if below, inside := strings.CutPrefix(match[1], dirPrefix(dir)); inside && t.Kind(match[1]) == tree.Opaque {
			child, _, _ := strings.Cut(below, "/")
			names = append(names, child)
		}
	}
	entries, _ := onDisk(t, dir, fs.ReadDir) // checkPresent reports what is unreadable
	for _, entry := range entries {
		if child := path.Join(dir, entry.Name()); entry.IsDir() && (t.Kind(child) == tree.Dir || isUnfilled(t, child)) {
			names = append(names, entry.Name())
		}
	}
	return names
}

func isUnfilled(t *tree.Tree, dir string) bool {
	inside, err := onDisk(t, dir, fs.ReadDir)
	return err == nil && len(inside) == 0 && !t.Ignored(dir, true)
}
