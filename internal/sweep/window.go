package sweep

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/preflight/preflight/internal/git"
	"github.com/preflight/preflight/internal/plain"
	"github.com/preflight/preflight/internal/tree"
	"github.com/preflight/preflight/internal/workspace"
)

const (
	defaultDays, defaultCommits = 2, 10
	// coldMerges stand in for recent work where there is none.
	coldMerges = 5
)

// A Window is the recent work that a sweep looks at first.
type Window struct {
	Files []string // sorted
	// Bounds says in words how it was drawn.
	Bounds string

	uncommitted []string
	commits     []*git.Commit // those in the window and those that give context, newest first
}

func (w *Window) holds(path string) bool {
	_, found := slices.BinarySearch(w.Files, path)
	return found
}

func openWindow(ctx context.Context, w *workspace.Workspace, uncommitted map[string]string, now time.Time) (*Window, error) {
	days, depth := cmp.Or(w.Config.Sweep.Days, defaultDays), cmp.Or(w.Config.Sweep.Commits, defaultCommits)
	window := &Window{uncommitted: slices.Sorted(maps.Keys(uncommitted))}
	window.Files = slices.Clone(window.uncommitted)
	bounds := fmt.Sprintf("uncommitted or changed in the last %s", plain.Plural(days, "day"))
	if w.Commit != "" {
		since := now.AddDate(0, 0, -days).Unix()
		err := w.Repo.FirstParentLog(ctx, w.Commit, nil, func(c *git.Commit) bool {
			if c.Time >= since {
				window.add(c)
			} else if len(window.commits) >= depth {
				return false
			}
			window.commits = append(window.commits, c)
			return true
		})
		if err == nil && len(window.Files) == 0 {
			bounds = fmt.Sprintf("from the last %d merges, since nothing is %s", coldMerges, bounds)
			err = window.addMerges(ctx, w)
		}
		if err != nil {
			return nil, err
		}
	}
	slices.Sort(window.Files)
	window.Files = slices.DeleteFunc(slices.Compact(window.Files), func(name string) bool { return w.Tree.Kind(name) != tree.File })
	window.Bounds = fmt.Sprintf("%s, %s; the last %s as context", plain.Plural(len(window.Files), "file"), bounds, plain.Plural(depth, "commit"))
	return window, nil
}

func (w *Window) add(c *git.Commit) {
	for _, change := range c.Changes {
		if !strings.HasPrefix(change.Path, stateDir) {
			w.Files = append(w.Files, change.Path)
		}
	}
}

func (w *Window) addMerges(ctx context.Context, in *workspace.Workspace) error {
	merges, err := in.Repo.RecentMerges(ctx, in.Commit, coldMerges)
	for _, id := range merges {
		if err != nil {
			break
		}
		err = in.Repo.FirstParentLog(ctx, id, nil, func(c *git.Commit) bool {
			if w.add(c); !slices.ContainsFunc(w.commits, func(listed *git.Commit) bool { return listed.ID == id }) {
				w.commits = append(w.commits, c)
			}
			return false
		})
	}
	return err
}
