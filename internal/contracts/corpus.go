package contracts

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/preflight/preflight/internal/text"
)

const maxFileSize = 64 << 20

// A corpus is a directory that no read can leave. Its paths use "/".
type corpus struct{ root *os.Root }

func openCorpus(dir string) (corpus, error) {
	info, err := os.Stat(dir)
	if err == nil && !info.IsDir() {
		err = errors.New("not a directory")
	}
	var root *os.Root
	if err == nil {
		root, err = os.OpenRoot(dir)
	}
	if err != nil {
		return corpus{}, fmt.Errorf("%s: cannot open the corpus root (%w); give a directory with --corpus-root", dir, cause(err))
	}
	return corpus{root}, nil
}

// cause drops the path from a system error, since each message has its own.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// A listing is what a walk found, in order of path.
type listing struct {
	contracts []string
	outward   []string // symlinks to directories that the walk does not reach
}

// walk heeds no ignore file, and fails on a directory that it cannot list.
func (c corpus) walk(ctx context.Context, dir string, found *listing) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	entries, err := os.ReadDir(c.onDisk(dir))
	if err != nil {
		return fmt.Errorf("%s: cannot list the directory (%w); make it readable, or choose a --corpus-root without it", dir, cause(err))
	}
	if dir != "." && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".git" }) {
		return nil
	}
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case entry.Name() == FileName:
			found.contracts = append(found.contracts, name)
		case entry.Name() == ".git", entry.Name() == "node_modules":
		case entry.IsDir():
			if err := c.walk(ctx, name, found); err != nil {
				return err
			}
		case entry.Type() == fs.ModeSymlink && c.isOutsideDir(name):
			found.outward = append(found.outward, name)
		}
	}
	return nil
}

func (c corpus) onDisk(name string) string {
	return filepath.Join(c.root.Name(), filepath.FromSlash(name))
}

func (c corpus) isOutsideDir(link string) bool {
	if _, err := c.root.Stat(link); err == nil {
		return false
	}
	info, err := os.Stat(c.onDisk(link))
	return err == nil && info.IsDir()
}

// read returns an error that matches fs.ErrNotExist if the file is missing.
func (c corpus) read(name string) (file, error) {
	// Opening a FIFO would wait for a writer, so the kind is checked first.
	switch info, err := c.root.Stat(name); {
	case err != nil:
		return file{}, cause(err)
	case !info.Mode().IsRegular():
		return file{}, errors.New("not a regular file")
	case info.Size() > maxFileSize:
		return file{}, fmt.Errorf("over the limit of %d MiB", maxFileSize>>20)
	}
	raw, err := c.root.ReadFile(name)
	if err != nil {
		return file{}, cause(err)
	}
	decoded, _, err := text.Decode(raw, nil)
	return file{raw, decoded}, err
}
