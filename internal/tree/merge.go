package tree

import (
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/git"
)

// merger adds to a walk what only the index knows: tracked files that are
// ignored or left out, submodules, and the gaps of a sparse checkout.
type merger struct {
	disk     disk
	settings git.Settings

	added      []entry
	submodules []string
	sparse     []string
	lastGap    string // with a final slash
}

// merge takes two sorted lists and returns one.
func (m *merger) merge(walked []entry, tracked []git.Entry) []entry {
	next := 0
	for _, e := range tracked {
		for next < len(walked) && walked[next].path < e.Path {
			next++
		}
		seen := next < len(walked) && walked[next].path == e.Path
		switch {
		case !seen:
			m.addUnwalked(e)
		case e.Mode == git.ModeSymlink && m.settings.NoSymlinks:
			walked[next].kind = Symlink
		}
	}
	if len(m.added) == 0 {
		return walked
	}
	if len(m.submodules) > 0 {
		walked = slices.DeleteFunc(walked, m.inSubmodule)
	}
	if m.settings.IgnoreCase {
		walked = m.dropRespelled(walked, tracked)
	}
	slices.SortFunc(m.added, byPath)
	return union(walked, m.added)
}

// union joins two sorted lists. Where both have a path, the first one's wins.
func union(first, second []entry) []entry {
	all := make([]entry, 0, len(first)+len(second))
	for _, e := range second {
		for len(first) > 0 && first[0].path <= e.path {
			all, first = append(all, first[0]), first[1:]
		}
		if len(all) == 0 || all[len(all)-1].path != e.path {
			all = append(all, e)
		}
	}
	return append(all, first...)
}

func (m *merger) addUnwalked(e git.Entry) {
	found := storedEntry(e)
	found.blob = ""
	switch {
	case e.Mode == git.ModeSubmodule:
		m.submodules = append(m.submodules, e.Path)
	case e.SkipWorktree && m.inGap(e.Path):
		if found.kind == File && !found.leftOut {
			m.sparse = append(m.sparse, e.Path)
		}
		return
	case found.leftOut:
		found.unseen = true
	default:
		if found.kind = m.disk.trackedKind(e.Path); found.kind == Missing {
			return
		}
		found.leftOut = inLeftOutDir(e.Path)
	}
	m.added = append(m.added, found)
}

// inGap reports whether a file is absent, and if so marks as opaque the
// highest directory that is absent with it.
func (m *merger) inGap(file string) bool {
	if m.lastGap != "" && strings.HasPrefix(file, m.lastGap) {
		return true
	}
	if m.disk.trackedKind(file) != Missing {
		return false
	}
	gap := file
	for dir := parent(file); dir != "" && !m.disk.exists(dir[:len(dir)-1]); dir = parent(dir) {
		gap = dir[:len(dir)-1]
	}
	m.lastGap = gap + "/"
	m.added = append(m.added, entry{path: gap, kind: Opaque})
	return true
}

// inSubmodule catches files in a submodule that has lost its .git, and so was
// walked as an ordinary directory.
func (m *merger) inSubmodule(e entry) bool {
	for dir := parent(e.path); dir != ""; dir = parent(dir) {
		if _, found := slices.BinarySearch(m.submodules, dir[:len(dir)-1]); found {
			return true
		}
	}
	return false
}

// dropRespelled keeps a file from being listed twice when the disk ignores case
// and spells it otherwise than the index does. Git's spelling wins.
func (m *merger) dropRespelled(walked []entry, tracked []git.Entry) []entry {
	added := make(map[string]bool)
	for _, e := range m.added {
		if e.kind != Opaque && !e.unseen {
			added[strings.ToLower(e.path)] = true
		}
	}
	if len(added) == 0 {
		return walked
	}
	return slices.DeleteFunc(walked, func(e entry) bool {
		if !added[strings.ToLower(e.path)] {
			return false
		}
		_, isTracked := searchTracked(tracked, e.path)
		return !isTracked
	})
}

func searchTracked(tracked []git.Entry, name string) (int, bool) {
	return slices.BinarySearchFunc(tracked, name, func(e git.Entry, name string) int { return strings.Compare(e.Path, name) })
}
