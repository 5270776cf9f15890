// Package delta works out what went away between two states of a repository's
// schema and modules, and which migration did it.
package delta

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/drift"
	"github.com/preflight/preflight/internal/schema"
	"github.com/preflight/preflight/internal/tree"
	"github.com/preflight/preflight/internal/workspace"
	"github.com/preflight/preflight/snapshot"
)

// Options say what the workspace's tree is compared with.
type Options struct {
	Sources schema.Flags
	// BaseRef is the commit to compare with; "" is the merge base with the default branch.
	BaseRef string
	// AllHistory takes every name that the migrations ever dropped, and needs no base.
	AllHistory bool
	// AlsoBranch adds to AllHistory what the branch removed, if there is a base to be had.
	AlsoBranch bool
}

// A Delta is a change, with what to tell the user about how it was found.
type Delta struct {
	drift.Change
	Notices []string
}

// Find builds the states and compares them.
func Find(ctx context.Context, w *workspace.Workspace, options Options) (*Delta, error) {
	sources, err := schema.Choose(w, options.Sources)
	if err != nil {
		return nil, err
	}
	var base *workspace.Workspace
	var baseName string
	if needed := !options.AllHistory || options.BaseRef != ""; needed || options.AlsoBranch {
		base, baseName, err = openBase(ctx, w, options.BaseRef)
		if err != nil && needed {
			return nil, err
		}
		if err != nil {
			base = nil
		}
	}
	// The two replays are the bulk of a run, and share nothing.
	var before *schema.State
	baseErr := make(chan error, 1)
	go func() {
		var err error
		if base != nil {
			before, err = buildBase(base, sources)
		}
		baseErr <- err
	}()
	head, err := schema.Build(w.Tree, sources)
	if baseErr := <-baseErr; err == nil && baseErr != nil {
		err = fmt.Errorf("at %s: %w", baseName, baseErr)
	}
	if err != nil {
		return nil, err
	}
	d := &Delta{Change: drift.Change{Tables: head.Tables, ModuleDir: sources.Modules, Owns: head.Owns}, Notices: head.Notices}
	gone := map[string]drift.Gone{}
	if blind := withoutHistory(sources, head); options.AllHistory && !options.AlsoBranch && base == nil && blind != "" {
		blind = "--all-history cannot know what was dropped from " + blind + "; compare with an old commit, by --base-ref REV"
		if !head.HasHistory {
			return nil, errors.New(blind)
		}
		d.Notices = append(d.Notices, blind)
	}
	if options.AllHistory {
		for id := range head.Removals {
			gone[id] = goneName(id, head, "")
		}
	}
	if before != nil {
		for _, id := range snapshot.Dropped(before.Snapshot, head.Snapshot) {
			if slices.Contains(before.Modules, id) && before.Tables[id] == nil {
				gone[id] = goneModule(id, sources.Modules, base, w, baseName)
			} else {
				gone[id] = goneName(id, head, fmt.Sprintf("%s had it at %s", sources.Schema.Path, baseName))
				// Text that has taken up a table's new name may still give a column that went.
				table, column, _ := strings.Cut(id, "::")
				renamed := head.Removals[table].NewName + "::" + column
				if _, went := head.Removals[renamed]; went {
					gone[renamed] = goneName(renamed, head, "")
				}
			}
		}
	}
	d.keep(gone, head.Views)
	if len(d.Gone) == 0 {
		// A shallow clone of one branch takes that branch for the default, and would always look clean.
		if base != nil && options == (Options{Sources: options.Sources}) && w.Repo.Shallow && base.Commit == w.Commit && !w.IsStaged() {
			return nil, errors.New("this clone is shallow and shows no base before HEAD; fetch the history " +
				"(`git fetch --unshallow`, or `fetch-depth: 0` in CI), or name the base with --base-ref")
		}
		d.Notices = append(d.Notices, nothingGone(sources, options, baseName))
	}
	return d, nil
}

// withoutHistory names a source that shows only the present, or is "".
func withoutHistory(sources schema.Sources, head *schema.State) string {
	switch {
	case sources.Schema.Path != "" && !head.HasHistory:
		return sources.Schema.Path + ", which shows only the schema as it is now"
	case sources.Modules != "":
		return sources.Modules + ", since modules have no migrations"
	}
	return ""
}

// keep takes the names, less the tables that a view now stands in for.
func (d *Delta) keep(gone map[string]drift.Gone, views []string) {
	for _, id := range slices.Sorted(maps.Keys(gone)) {
		table, _, isColumn := strings.Cut(id, "::")
		if !slices.Contains(views, table) {
			d.Gone = append(d.Gone, gone[id])
		} else if !isColumn {
			d.Notices = append(d.Notices, fmt.Sprintf("%s is now a view, so its name and its columns were not searched for", table))
		}
	}
}

func nothingGone(sources schema.Sources, options Options, baseName string) string {
	switch {
	case sources.Schema.Path == "" && sources.Modules == "":
		return "no schema was found, so nothing was checked; name one with --schema KIND:PATH"
	case options.AllHistory && options.BaseRef == "":
		return "the migrations have dropped no name, so no file was scanned"
	case baseName == "":
		return "there is no commit yet to compare with, so no file was scanned"
	}
	return fmt.Sprintf("nothing was dropped since %s, so no file was scanned; --all-history takes every name ever dropped", baseName)
}

// openBase returns nil where no commit has been made yet.
func openBase(ctx context.Context, w *workspace.Workspace, ref string) (base *workspace.Workspace, name string, err error) {
	switch {
	case w.Repo == nil:
		return nil, "", fmt.Errorf("%s is not in a git repository, so there is no base to compare with; use --all-history, or two snapshots with --docs", w.Root)
	case ref != "":
		base, err = w.Base(ctx, ref)
		return base, ref, err
	case w.Commit == "":
		return nil, "", nil
	}
	branch, err := w.Repo.DefaultBranch(ctx)
	if err != nil && !w.IsStaged() {
		return nil, "", fmt.Errorf("%w; or name the base with --base-ref", err)
	}
	// A hook in a repository with no default branch still has the last commit.
	commit, err := w.Repo.MergeBase(ctx, w.Commit, cmp.Or(branch, w.Commit))
	if err != nil {
		return nil, "", err
	}
	base, err = w.Base(ctx, commit)
	return base, commit[:7], err
}

// buildBase allows for sources that were moved, or added, since the base.
func buildBase(base *workspace.Workspace, sources schema.Sources) (*schema.State, error) {
	if _, err := schema.Build(base.Tree, schema.Sources{Modules: sources.Modules}); errors.Is(err, schema.ErrAbsent) {
		sources.Modules = ""
	}
	if path := sources.Schema.Path; path != "" && path != "." && base.Tree.Kind(path) == tree.Missing {
		found, err := schema.Discover(base.Tree)
		if err != nil {
			return nil, err
		}
		if len(found) > 1 {
			return nil, errors.New(sources.Schema.Path + " was not there yet, and several other schemas were; " +
				"write a snapshot of each side, and compare them with --base, --head and --docs")
		}
		sources.Schema = schema.Source{}
		if len(found) == 1 {
			sources.Schema = found[0]
		}
	}
	return schema.Build(base.Tree, sources)
}

// Between returns the change from one stored snapshot to another.
func Between(base, head *snapshot.Snapshot, baseName, headName string) *Delta {
	d := &Delta{Change: drift.Change{Tables: map[string][]string{}, Owns: func(string) bool { return false }}}
	for id, entity := range head.Entities {
		d.Tables[id] = entity.Columns
	}
	for _, id := range snapshot.Dropped(base, head) {
		_, isTable := base.Entities[id]
		d.Gone = append(d.Gone, drift.Gone{
			Identifier: id, IsModule: !isTable && slices.Contains(base.Modules, id),
			Evidence: fmt.Sprintf("in %s, and not in %s", baseName, headName),
		})
	}
	if len(d.Gone) == 0 {
		d.Notices = []string{fmt.Sprintf("nothing in %s is gone from %s, so no file was scanned", baseName, headName)}
	}
	return d
}
