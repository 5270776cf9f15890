package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/preflight/preflight/exempt"
	"github.com/preflight/preflight/internal/atomicfile"
	"github.com/preflight/preflight/internal/tree"
)

const defaultExemptions = ".preflight/exemptions.json"

// ExemptionsName returns the exemption file as messages name it.
func (w *Workspace) ExemptionsName() string {
	return cmp.Or(w.options.Exemptions, w.Config.Exemptions, defaultExemptions)
}

// exemptionsInTree returns the exemption file's path from the root, if it is inside.
func (w *Workspace) exemptionsInTree() (string, bool) {
	if w.options.Exemptions == "" {
		return w.ExemptionsName(), true
	}
	return w.relative(w.typedExemptions())
}

// typedExemptions resolves --exemptions as Locate resolves a path.
func (w *Workspace) typedExemptions() string {
	typed := w.options.Exemptions
	if filepath.IsAbs(typed) {
		return typed
	}
	fromHere, fromRoot := filepath.Join(w.cwd, typed), filepath.Join(w.Root, typed)
	if _, err := os.Lstat(fromHere); err != nil {
		if _, err := os.Lstat(fromRoot); err == nil {
			return fromRoot
		}
	}
	return fromHere
}

// Exemptions reads the entries that hold: those of the index or the commit, and
// those on disk, so that an entry holds in every mode as soon as it is written.
// A file that the user has named must exist, unless mayBeNew.
func (w *Workspace) Exemptions(mayBeNew bool) (*exempt.List, error) {
	inTree, foundInTree, err := w.treeExemptions()
	switch {
	case w.IsBase && foundInTree && err == nil:
		// What a base accepted, it did not report.
		return inTree, nil
	case w.IsBase:
		// A list that was corrupt then must not block the change that repairs it.
		inTree, mayBeNew = &exempt.List{}, true
	case err != nil:
		return nil, err
	}
	data, err := w.readExemptions()
	switch {
	case errors.Is(err, fs.ErrNotExist) && (foundInTree || mayBeNew || w.ExemptionsName() == defaultExemptions):
		return inTree, nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no exemption file %s; correct the path, or start the file with `exempt add`", w.ExemptionsName())
	case err != nil:
		return nil, err
	}
	onDisk, err := exempt.Parse(w.ExemptionsName(), data)
	if err != nil {
		return nil, err
	}
	for _, entry := range inTree.Entries() {
		if _, listed := onDisk.Find(entry.Path, entry.Rule(), entry.LineHash); !listed {
			onDisk.Add(entry)
		}
	}
	return onDisk, nil
}

func (w *Workspace) readExemptions() ([]byte, error) {
	if w.options.Exemptions == "" {
		return w.ReadStored(w.ExemptionsName())
	}
	data, err := readRegular(wholeDisk{}, w.typedExemptions())
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; give --exemptions a readable file", w.options.Exemptions, err)
	}
	return data, nil
}

// OwnExemptions reads the tree's list alone, be that the disk, the index or a
// commit. A list outside the root has no past to compare with, so it is refused.
func (w *Workspace) OwnExemptions() (*exempt.List, error) {
	if _, inside := w.exemptionsInTree(); !inside {
		return nil, fmt.Errorf("%s is outside the repository, so no commit holds it; give --exemptions a tracked file", w.ExemptionsName())
	}
	if w.Tree.IsWorking() {
		return w.Exemptions(false)
	}
	list, _, err := w.treeExemptions()
	return list, err
}

// treeExemptions reads the list that the index or the commit holds.
func (w *Workspace) treeExemptions() (list *exempt.List, found bool, err error) {
	name, inside := w.exemptionsInTree()
	if !inside || w.Tree.IsWorking() || w.Tree.Kind(name) != tree.File {
		return &exempt.List{}, false, nil
	}
	data, err := w.Tree.ReadFile(name)
	if err != nil {
		return nil, false, err
	}
	list, err = exempt.Parse(w.treeName()+":"+name, data)
	return list, true, err
}

// UpdateExemptions changes the list on disk, under a lock.
func (w *Workspace) UpdateExemptions(change func(*exempt.List) (changed bool)) error {
	file := w.typedExemptions()
	if w.options.Exemptions == "" {
		var err error
		if file, err = w.Writable(w.ExemptionsName()); err != nil {
			return err
		}
	}
	return atomicfile.Update(file, func(old []byte) ([]byte, error) {
		list := &exempt.List{}
		if old != nil {
			var err error
			if list, err = exempt.Parse(w.ExemptionsName(), old); err != nil {
				return nil, err
			}
		}
		if !change(list) {
			return old, nil
		}
		return list.Marshal(), nil
	})
}

// Writable returns the place on disk of a path from the root, and refuses one
// that a symlink could lead elsewhere.
func (w *Workspace) Writable(name string) (string, error) {
	for step := name; step != "."; step = path.Dir(step) {
		if info, err := os.Lstat(filepath.Join(w.Root, filepath.FromSlash(step))); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return "", fmt.Errorf("will not write %s, since %s is a symlink; replace the link with what it points to", name, step)
		}
	}
	return filepath.Join(w.Root, filepath.FromSlash(name)), nil
}
