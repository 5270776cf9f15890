// Package history answers what git can prove: what a file said, and what a
// collection held, at each commit of the first-parent line.
package history

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sort"

	"github.com/preflight/preflight/internal/facts"
	"github.com/preflight/preflight/internal/git"
	"github.com/preflight/preflight/internal/text"
)

// A Timeline is the first-parent history of a commit, read in one pass.
// Commits are numbered from 0, the oldest. It is not safe for concurrent use.
type Timeline struct {
	repo         *git.Repo
	commits      []commit
	revisions    map[string][]Revision // by path, oldest first
	paths        []string              // every path there ever was, sorted
	numbers      map[string]int        // of commits, by id
	lineages     map[string][]Revision
	censuses     map[*facts.Glob]*Census
	formerPlaces map[*facts.Glob][]*facts.Glob

	// findBases returns what the commits between two others are built on.
	findBases func(from, to string) ([]string, error)
	// findRenames compares two commits; "" is the index.
	findRenames func(from, to string) (map[string]string, error)
	renames     map[int]map[string]string // by commit
	byName      map[string][]string       // paths, by their last segment
	recentName  string
	recent      map[string]*oldText // revisions of recentName, by blob
}

type commit struct {
	id      string
	subject string
	breadth int
	deleted []deletion
	// moves indexes deleted, when a rename is first looked for.
	moves *moveIndex
}

type deletion struct{ path, blob string }

// A Revision is a file as one commit left it.
type Revision struct {
	Commit int
	Path   string
	Blob   string // "" if the commit deleted it
}

// Load reads the history that leads to a commit.
func Load(ctx context.Context, repo *git.Repo, tip string) (*Timeline, error) {
	t := &Timeline{
		repo: repo, revisions: map[string][]Revision{}, numbers: map[string]int{},
		lineages: map[string][]Revision{}, censuses: map[*facts.Glob]*Census{},
	}
	t.renames, t.formerPlaces = map[int]map[string]string{}, map[*facts.Glob][]*facts.Glob{}
	t.findRenames = func(from, to string) (map[string]string, error) { return repo.Renames(ctx, from, to) }
	t.findBases = func(from, to string) ([]string, error) { return repo.Bases(ctx, from, to) }
	err := repo.FirstParentLog(ctx, tip, nil, func(c *git.Commit) bool {
		entry := commit{id: c.ID, subject: c.Subject, breadth: len(c.Changes)}
		for _, change := range c.Changes {
			revision := Revision{Commit: len(t.commits), Path: change.Path, Blob: change.NewBlob}
			// A symlink or a submodule is no file, so it is no member and says nothing.
			if change.NewMode != git.ModeRegular {
				revision.Blob = ""
			}
			if change.Status == 'D' {
				entry.deleted = append(entry.deleted, deletion{change.Path, change.OldBlob})
			}
			t.revisions[change.Path] = append(t.revisions[change.Path], revision)
		}
		t.commits = append(t.commits, entry)
		return true
	})
	if err != nil {
		return nil, err
	}
	slices.Reverse(t.commits)
	for i, c := range t.commits {
		t.numbers[c.id] = i
	}
	for _, revisions := range t.revisions {
		slices.Reverse(revisions)
		for i := range revisions {
			revisions[i].Commit = t.Tip() - revisions[i].Commit
		}
	}
	t.paths = slices.Sorted(maps.Keys(t.revisions))
	return t, nil
}

// Tip returns the number of the newest commit.
func (t *Timeline) Tip() int { return len(t.commits) - 1 }

// Abbreviate returns a commit's id as people quote it.
func (t *Timeline) Abbreviate(commit int) string { return t.commits[commit].id[:7] }

// Number returns the place of a commit on the line.
func (t *Timeline) Number(id string) (int, bool) {
	n, ok := t.numbers[id]
	return n, ok
}

// Lineage returns the revisions of a file at the tip, oldest first, through its
// renames and back to its creation. It is empty if the tip has no such file.
func (t *Timeline) Lineage(path string) []Revision {
	lineage, known := t.lineages[path]
	if known {
		return lineage
	}
	for name, until, ok := path, t.Tip(), true; ok; {
		revisions := t.revisions[name]
		revisions = revisions[:At(revisions, until)+1]
		first := len(revisions)
		for first > 0 && revisions[first-1].Blob != "" {
			first--
		}
		if first == len(revisions) {
			break
		}
		lineage = slices.Concat(revisions[first:], lineage)
		until = lineage[0].Commit - 1
		name, ok = t.renamedFrom(lineage[0])
	}
	t.lineages[path] = lineage
	return lineage
}

// At returns the index of the revision in force at a commit, or -1.
func At(revisions []Revision, commit int) int {
	return sort.Search(len(revisions), func(i int) bool { return revisions[i].Commit > commit }) - 1
}

// Read returns a revision's decoded text. A blob that a partial clone lacks, or
// that is not text, reads as nil: it proves nothing.
func (t *Timeline) Read(revision Revision) ([]byte, error) {
	raw, err := t.repo.ReadObject(revision.Blob)
	if errors.Is(err, git.ErrMissingObject) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	decoded, _, _ := text.Decode(raw, nil)
	return decoded, nil
}

// Bisect returns the first index in (low, high] for which holds is true, given
// that it is false at low and true at high.
func Bisect(low, high int, holds func(int) (bool, error)) (int, error) {
	for low+1 < high {
		middle := (low + high) / 2
		yes, err := holds(middle)
		if err != nil {
			return -1, err
		}
		if yes {
			high = middle
		} else {
			low = middle
		}
	}
	return high, nil
}
