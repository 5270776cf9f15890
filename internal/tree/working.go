package tree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"

	"github.com/preflight/preflight/internal/git"
)

// Working returns the files on disk under root that
// `git ls-files --cached --others --exclude-standard` would list. repo is nil
// outside git, where .gitignore files still apply.
func Working(ctx context.Context, root string, repo *git.Repo) (*Tree, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	c, err := openCheckout(ctx, root, repo)
	if err != nil {
		return nil, err
	}
	t := &Tree{root: root, source: c.disk}

	// Only the walk reports a bad ignore file: Ignored is asked about paths
	// taken from prose, which the system may refuse for any reason.
	global := globalScope(c.settings, t.addProblem)
	t.ignore = &ignoreRules{prefix: c.prefix, global: func() *scope { return global }, load: func(dir string) string {
		text, _ := c.ignoreFile(dir + ignoreFileName)
		return text
	}}
	reporting := &ignoreRules{prefix: c.prefix, global: t.ignore.global, load: func(dir string) string {
		text, err := c.ignoreFile(dir + ignoreFileName)
		// If the file cannot even be seen, its directory is at fault.
		if err != nil && c.top.exists(dir+ignoreFileName) {
			t.addProblem(t.ignore.fromRoot(dir+ignoreFileName), cause(err))
		}
		return text
	}}

	w := walker{ctx: ctx, disk: c.disk, rules: reporting, settings: c.settings, tracksIn: c.tracksIn, report: t.addProblem}
	walked, walkErr := w.walk()
	tracked, err := c.tracked()
	if err != nil {
		return nil, err
	}
	if walkErr != nil {
		return nil, fmt.Errorf("cannot list %s: %w", root, cause(walkErr))
	}
	m := merger{disk: c.disk, settings: c.settings}
	t.setEntries(m.merge(walked, tracked))
	t.sparse = m.sparse
	return t, nil
}

// checkout is what is known about a working tree before it is walked.
type checkout struct {
	repo     *git.Repo
	disk     disk // at the root
	top      disk // at the repository's top level
	prefix   string
	settings git.Settings
	// tracked waits for the index, which git lists while the walk runs.
	tracked func() ([]git.Entry, error)
}

func openCheckout(ctx context.Context, root string, repo *git.Repo) (*checkout, error) {
	atRoot, err := newDisk(root)
	if err != nil {
		return nil, fmt.Errorf("cannot list %s: %w", root, cause(err))
	}
	c := &checkout{disk: atRoot, top: atRoot, tracked: func() ([]git.Entry, error) { return nil, nil }}
	if repo == nil {
		return c, nil
	}
	if repo.TopLevel == "" {
		return nil, fmt.Errorf("%s is a bare repository, with no working tree; name a commit with --ref", repo.GitDir)
	}
	if c.top, err = newDisk(repo.TopLevel); err != nil {
		return nil, err
	}
	c.repo = repo.At(root)
	c.prefix = c.repo.Prefix()
	c.tracked = sync.OnceValues(func() ([]git.Entry, error) { return c.repo.ListTracked(ctx) })
	go c.tracked() //nolint:errcheck // every later call gets the same result
	if c.settings, err = repo.Settings(ctx); err != nil {
		_, _ = c.tracked() // leave no child behind
		return nil, err
	}
	return c, nil
}

// trackedFrom returns the index from the first path that is not before name.
// If git failed it is empty, and Working returns that error.
func (c *checkout) trackedFrom(name string) []git.Entry {
	tracked, _ := c.tracked()
	i, _ := searchTracked(tracked, name)
	return tracked[i:]
}

// tracksIn reports whether git tracks anything in dir, which ends in a slash.
func (c *checkout) tracksIn(dir string) bool {
	rest := c.trackedFrom(dir)
	return len(rest) > 0 && strings.HasPrefix(rest[0].Path, dir)
}

// ignoreFile reads an ignore file, named from the top level, if it exists. Like
// git it follows no symlink, and falls back on the index in a sparse checkout.
func (c *checkout) ignoreFile(file string) (string, error) {
	text, err := readIgnoreFile(c.top, entry{path: file})
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, ErrNotRegular) {
		return text, err
	}
	if name, inRoot := strings.CutPrefix(file, c.prefix); inRoot && c.settings.SparseCheckout {
		if rest := c.trackedFrom(name); len(rest) > 0 && rest[0].Path == name && rest[0].SkipWorktree {
			return readIgnoreFile(blobs{c.repo}, storedEntry(rest[0]))
		}
	}
	return "", nil
}
