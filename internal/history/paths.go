package history

import (
	"bytes"
	"index/suffixarray"
	"path"
	"strings"

	"github.com/preflight/preflight/internal/facts"
	"github.com/preflight/preflight/internal/tree"
)

// A Fate is what became of a path that is no longer there.
type Fate struct {
	// Commit removed it. It is past the tip if the removal is not committed.
	Commit int
	// MovedTo is where it went in the end, or "".
	MovedTo string
}

// filesOf returns the paths that a file or a directory ever had.
func (t *Timeline) filesOf(name string) []string {
	if t.revisions[name] != nil {
		return []string{name}
	}
	return facts.Under(t.paths, name+"/")
}

// LastSeen returns the last commit that had a file or a directory.
func (t *Timeline) LastSeen(name string) (commit int, ok bool) {
	commit = -1
	for _, file := range t.filesOf(name) {
		last := t.revisions[file][len(t.revisions[file])-1]
		if last.Blob != "" {
			return t.Tip(), true
		}
		commit = max(commit, last.Commit-1)
	}
	return commit, commit >= 0
}

// maxMoves bounds a chain of renames.
const maxMoves = 16

// FateOf says how a file or a directory went, if it ever was. now is the tree
// that is being checked, and is the same in every call.
func (t *Timeline) FateOf(name string, now *tree.Tree) (fate Fate, ok bool, err error) {
	last, ok := t.LastSeen(name)
	fate.Commit = last + 1
	for moves := 0; ok && moves < maxMoves; moves++ {
		moved, err := t.movedIn(last+1, name, now)
		if fate.MovedTo = moved; moved == "" || err != nil {
			return fate, true, err
		}
		next, known := t.LastSeen(moved)
		if !known || last == t.Tip() || next == t.Tip() && now.Kind(moved) != tree.Missing {
			break
		}
		name, last = moved, next
	}
	return fate, ok, nil
}

// movedIn returns where a commit, or a change after the tip, moved a file, or
// nearly all of a directory.
func (t *Timeline) movedIn(commit int, name string, now *tree.Tree) (string, error) {
	renames, known := t.renames[commit]
	if !known {
		from, to := t.commits[commit-1].id, ""
		if commit <= t.Tip() {
			to = t.commits[commit].id
		}
		var err error
		if renames, err = t.findRenames(from, to); err == nil && to == "" && now.IsWorking() {
			err = t.addUnstagedMoves(renames, now)
		}
		if err != nil {
			return "", err
		}
		t.renames[commit] = renames
	}
	if t.revisions[name] != nil {
		return renames[name], nil
	}
	votes, files := map[string]int{}, 0
	for _, file := range t.filesOf(name) {
		if i := At(t.revisions[file], commit-1); i >= 0 && t.revisions[file][i].Blob != "" {
			files++
			if dir, ok := strings.CutSuffix(renames[file], file[len(name):]); ok {
				votes[dir]++
			}
		}
	}
	for dir, n := range votes {
		if 4*n >= 3*files {
			return dir, nil
		}
	}
	return "", nil
}

// PathsEndingIn returns the files, past or present, whose last segments are tail.
func (t *Timeline) PathsEndingIn(tail string) []string {
	if t.byName == nil {
		t.byName = map[string][]string{}
		for _, name := range t.paths {
			t.byName[path.Base(name)] = append(t.byName[path.Base(name)], name)
		}
	}
	var found []string
	for _, name := range t.byName[path.Base(tail)] {
		if name == tail || strings.HasSuffix(name, "/"+tail) {
			found = append(found, name)
		}
	}
	return found
}

// FilesAt returns the files of a commit, in order.
func (t *Timeline) FilesAt(commit int) []Revision {
	var files []Revision
	for _, name := range t.paths {
		if i := At(t.revisions[name], commit); i >= 0 && t.revisions[name][i].Blob != "" {
			files = append(files, t.revisions[name][i])
		}
	}
	return files
}

// ReadAt returns what a file of the tip held at a commit, or nil.
func (t *Timeline) ReadAt(name string, commit int) ([]byte, error) {
	old, err := t.textAt(name, commit)
	return old.content, err
}

// An oldText is the content of a revision.
type oldText struct {
	content  []byte
	searches int
	index    *suffixarray.Index
}

// plainSearches is about how many searches of a text cost as much as to index it.
const plainSearches = 200

func (t *Timeline) textAt(name string, commit int) (*oldText, error) {
	lineage := t.Lineage(name)
	i := At(lineage, commit)
	if i < 0 {
		return &oldText{}, nil
	}
	// Questions come doc by doc, so one doc's revisions are kept.
	if t.recentName != name {
		t.recentName, t.recent = name, map[string]*oldText{}
	}
	if old := t.recent[lineage[i].Blob]; old != nil {
		return old, nil
	}
	content, err := t.Read(lineage[i])
	t.recent[lineage[i].Blob] = &oldText{content: content}
	return t.recent[lineage[i].Blob], err
}

// Contained reports whether a file of the tip held some text at a commit.
func (t *Timeline) Contained(name string, commit int, text string) (bool, error) {
	old, err := t.textAt(name, commit)
	if old.searches++; old.searches <= plainSearches {
		return bytes.Contains(old.content, []byte(text)), err
	}
	if old.index == nil {
		old.index = suffixarray.New(old.content)
	}
	return len(old.index.Lookup([]byte(text), 1)) > 0, err
}

// Introduced returns the commit since which a file has held some text.
func (t *Timeline) Introduced(name, text string) (commit int, ok bool, err error) {
	lineage := t.Lineage(name)
	holds := func(revision int) (bool, error) { return t.Contained(name, lineage[revision].Commit, text) }
	if len(lineage) == 0 {
		return 0, false, nil
	}
	if held, err := holds(len(lineage) - 1); !held {
		return 0, false, err
	}
	first, err := Bisect(-1, len(lineage)-1, holds)
	if err != nil {
		return 0, false, err
	}
	return lineage[first].Commit, true, nil
}
