package workspace

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/git"
	"github.com/preflight/preflight/internal/tree"
)

// Uncommitted returns the files that differ from the last commit, each with a digest of
// its content, or "" if it is gone. Our own state is left out. It does not ask
// `git status`, which would run the filters that a repository names.
func (w *Workspace) Uncommitted(ctx context.Context) (map[string]string, error) {
	committed := map[string]string{}
	if w.Commit != "" {
		entries, err := w.Repo.ListCommit(ctx, w.Commit)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			if e.Mode == git.ModeRegular {
				committed[e.Path] = e.ID
			}
		}
	}
	changed := map[string]string{}
	var content []byte
	for _, name := range w.Tree.Files() {
		var err error
		if content, err = w.Tree.ReadInto(name, content[:0], maxDigested); err != nil {
			return nil, err
		}
		id, isTracked := committed[name]
		delete(committed, name)
		if isTracked && (len(content) > maxDigested || blobID(content, id) == id || blobID(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")), id) == id) {
			continue
		}
		changed[name] = blobID(content, "")
	}
	for name := range committed {
		if _, sparse := slices.BinarySearch(w.Tree.Sparse(), name); !sparse && w.Tree.Kind(name) == tree.Missing {
			changed[name] = ""
		}
	}
	maps.DeleteFunc(changed, func(name, _ string) bool { return strings.HasPrefix(name, ".preflight/") })
	return changed, ctx.Err()
}

// maxDigested is the size above which a tracked file is taken to be as committed.
const maxDigested = 64 << 20

// blobID names content as git does, with the same hash function as another id.
func blobID(content []byte, like string) string {
	hash := sha256.New()
	if len(like) == 2*sha1.Size {
		hash = sha1.New()
	}
	fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(content)
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// Stamp names the state of the files: the commit, and what differs from it.
func (w *Workspace) Stamp(ctx context.Context) (string, error) {
	changed, err := w.Uncommitted(ctx)
	return w.StampOf(changed), err
}

// StampOf is Stamp for a caller that has the result of Uncommitted.
func (w *Workspace) StampOf(uncommitted map[string]string) string {
	return blobID(fmt.Append(nil, w.Commit, uncommitted), "")[:16]
}
