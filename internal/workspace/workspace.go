// Package workspace opens what every command starts from: the root, its
// repository, the tree to read, the config, and the files in scope.
package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"

	"github.com/preflight/preflight/internal/config"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/git"
	"github.com/preflight/preflight/internal/history"
	"github.com/preflight/preflight/internal/tree"
)

// Options are the flags that choose what is read.
type Options struct {
	Root       string
	Staged     bool
	Ref        string
	Paths      []string // as typed, from the current directory
	Exclude    []string
	Exemptions string // as typed, from the current directory
}

// A Workspace is one tree of a repository, with its config.
type Workspace struct {
	Root   string
	Repo   *git.Repo // nil outside git
	Tree   *tree.Tree
	Config *config.Config
	// Commit is the newest commit in the tree's history, or "" if it has none.
	Commit string
	// IsBase marks an older tree opened for comparison, which the config may not fit.
	IsBase bool

	cwd      string
	options  Options
	scope    *scope
	timeline func() (*history.Timeline, error)
}

// Open finds the root and lists its files. The caller closes the workspace.
func Open(ctx context.Context, options Options) (*Workspace, error) {
	if options.Staged && options.Ref != "" {
		return nil, errors.New("--staged and a ref each choose what to read; give one of them")
	}
	cwd, err := os.Getwd()
	if err != nil {
		return nil, fmt.Errorf("cannot tell the current directory: %w; change to one that exists", err)
	}
	w := &Workspace{cwd: cwd, options: options}
	if w.Root, w.Repo, err = tree.FindRoot(ctx, cwd, options.Root); err != nil {
		return nil, err
	}
	if err := w.open(ctx); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func (w *Workspace) open(ctx context.Context) error {
	if err := w.openTree(ctx); err != nil {
		return err
	}
	if err := w.readConfig(); err != nil {
		return err
	}
	var err error
	w.scope, err = w.newScope()
	return err
}

func (w *Workspace) openTree(ctx context.Context) (err error) {
	w.timeline = sync.OnceValues(func() (*history.Timeline, error) { return history.Load(ctx, w.Repo, w.Commit) })
	if w.Repo == nil {
		if w.options.Staged || w.options.Ref != "" {
			return fmt.Errorf("%s is not in a git repository, so it has no index or refs; drop the flag that asks for them", w.Root)
		}
		w.Tree, err = tree.Working(ctx, w.Root, nil)
		return err
	}
	if w.options.Ref != "" {
		if w.Commit, err = w.Repo.Resolve(ctx, w.options.Ref); err == nil {
			w.Tree, err = tree.Commit(ctx, w.Repo, w.Commit)
		}
		return err
	}
	headErr := make(chan error, 1)
	go func() {
		var err error
		w.Commit, _, err = w.Repo.Head(ctx)
		headErr <- err
	}()
	if w.options.Staged {
		w.Tree, err = tree.Index(ctx, w.Repo)
	} else {
		w.Tree, err = tree.Working(ctx, w.Root, w.Repo)
	}
	return errors.Join(err, <-headErr)
}

// Base returns the same workspace, with the same config and scope, at another
// commit. It is closed with w.
func (w *Workspace) Base(ctx context.Context, rev string) (*Workspace, error) {
	base := &Workspace{Root: w.Root, Repo: w.Repo, Config: w.Config, IsBase: true, cwd: w.cwd, options: w.options, scope: w.scope}
	base.options.Staged, base.options.Ref = false, rev
	return base, base.openTree(ctx)
}

// Close ends the git processes that the workspace started.
func (w *Workspace) Close() {
	if w.Repo != nil {
		w.Repo.Close()
	}
}

// History says how much of the past can be read.
func (w *Workspace) History() finding.History {
	switch {
	case w.Commit == "":
		return finding.NoHistory
	case w.Repo.Shallow:
		return finding.ShallowHistory
	default:
		return finding.FullHistory
	}
}

// Timeline reads the history, once. It needs a Commit.
func (w *Workspace) Timeline() (*history.Timeline, error) { return w.timeline() }

// readConfig prefers the tree's own config, so that facts and their
// definitions come from one place, and else takes the one on disk.
func (w *Workspace) readConfig() error {
	read := w.ReadStored
	if !w.Tree.IsWorking() && w.Tree.Kind(config.FileName) == tree.File {
		read = w.Tree.ReadFile
	}
	data, err := read(config.FileName)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		w.Config = &config.Config{Name: config.FileName}
		return nil
	case err != nil:
		return err
	}
	w.Config, err = config.Parse(config.FileName, data)
	return err
}

// treeName says where files are read from, when that is not the disk.
func (w *Workspace) treeName() string { return cmp.Or(w.options.Ref, "the index") }

// ReadStored reads one of our own files from disk, whether or not git ignores
// it, and never from outside the root.
func (w *Workspace) ReadStored(name string) ([]byte, error) {
	root, err := os.OpenRoot(w.Root)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; make the directory readable", w.Root, cause(err))
	}
	defer root.Close()
	data, err := readRegular(root, name)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; make it a readable file inside the repository, or remove it", name, err)
	}
	return data, nil
}

// IsStaged reports whether the tree is the index.
func (w *Workspace) IsStaged() bool { return w.options.Staged }
