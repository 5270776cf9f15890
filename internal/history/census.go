package history

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/preflight/preflight/internal/facts"
)

// A Census is the membership of a collection over time, through moves of its directory.
type Census struct {
	// Eras cover every commit, oldest first. Neighbours differ in size.
	Eras   []Era
	events []event
	moves  []move
}

// An Era is a run of commits over which a collection kept its size.
type Era struct{ First, Last, Size int }

// An event is a file of a member that came or went.
type event struct {
	Revision
	member string
	change int
}

type move struct {
	commit int
	from   string
}

// Census counts a glob at every commit.
func (t *Timeline) Census(g *facts.Glob) *Census {
	if t.censuses[g] == nil {
		c := &Census{}
		c.events = t.eventsOf(c, g, t.Tip())
		c.Eras = erasOf(c.events, t.Tip())
		t.censuses[g] = c
	}
	return t.censuses[g]
}

// eventsOf lists a glob's events up to a commit. Where the collection arrived
// by a move, the events at its old place come first.
func (t *Timeline) eventsOf(c *Census, g *facts.Glob, until int) []event {
	var events []event
	for _, path := range facts.Under(t.paths, g.Base) {
		member, ok := g.Member(path)
		if !ok {
			continue
		}
		exists := false
		for _, revision := range t.revisions[path] {
			if revision.Commit <= until && exists != (revision.Blob != "") {
				change := 1
				if exists = !exists; !exists {
					change = -1
				}
				events = append(events, event{revision, member, change})
			}
		}
	}
	slices.SortStableFunc(events, func(a, b event) int { return cmp.Compare(a.Commit, b.Commit) })
	if len(events) == 0 {
		return nil
	}
	arrival := events[0].Commit
	base, moved := t.formerBase(g, events)
	if !moved {
		return events
	}
	c.moves = append(c.moves, move{arrival, base})
	before := t.eventsOf(c, g.MovedTo(base), arrival-1)
	for _, e := range before {
		before = append(before, event{Revision{Commit: arrival}, e.member, -e.change})
	}
	return append(before, events...)
}

// formerBase returns where most of a collection's first members came from.
func (t *Timeline) formerBase(g *facts.Glob, events []event) (string, bool) {
	votes, arrivals := map[string]int{}, 0
	for _, e := range events {
		if e.Commit != events[0].Commit {
			break
		}
		arrivals++
		if from, ok := t.renamedFrom(e.Revision); ok {
			if base, ok := strings.CutSuffix("/"+from, "/"+e.Path[len(g.Base):]); ok {
				votes[strings.TrimPrefix(base+"/", "/")]++
			}
		}
	}
	for base, n := range votes {
		if 2*n > arrivals {
			return base, true
		}
	}
	return "", false
}

func erasOf(events []event, tip int) []Era {
	eras := []Era{{}}
	files := map[string]int{}
	for i, e := range events {
		if files[e.member] += e.change; files[e.member] == 0 {
			delete(files, e.member)
		}
		last := &eras[len(eras)-1]
		if i+1 < len(events) && events[i+1].Commit == e.Commit || len(files) == last.Size {
			continue
		}
		if last.First == e.Commit {
			last.Size = len(files)
			continue
		}
		last.Last = e.Commit - 1
		eras = append(eras, Era{First: e.Commit, Size: len(files)})
	}
	eras[len(eras)-1].Last = tip
	return eras
}

// SizeAt returns how many members there were at a commit.
func (c *Census) SizeAt(commit int) int {
	return c.Eras[sort.Search(len(c.Eras), func(i int) bool { return c.Eras[i].Last >= commit })].Size
}

// MembersAt returns the sorted members at a commit.
func (c *Census) MembersAt(commit int) []string {
	files := map[string]int{}
	for _, e := range c.events {
		if e.Commit <= commit {
			files[e.member] += e.change
		}
	}
	maps.DeleteFunc(files, func(_ string, n int) bool { return n == 0 })
	return slices.Sorted(maps.Keys(files))
}

// MovedSince returns the directory that held the collection at a commit, if it
// has moved since.
func (c *Census) MovedSince(commit int) (from string, moved bool) {
	for _, m := range c.moves {
		if m.commit > commit {
			from, moved = m.from, true
		}
	}
	return from, moved
}

// FormerPlaces returns the glob at each directory of its name that is gone.
func (t *Timeline) FormerPlaces(g *facts.Glob) []*facts.Glob {
	former, known := t.formerPlaces[g]
	if known || g.Base == "" {
		return former
	}
	name, last := "/"+strings.ToLower(path.Base(g.Base))+"/", ""
	for _, file := range t.paths {
		i := strings.Index(strings.ToLower("/"+file), name)
		if i < 0 || i+len(name)-1 > len(file) || file[:i+len(name)-1] == last {
			continue
		}
		last = file[:i+len(name)-1]
		if seen, _ := t.LastSeen(strings.TrimSuffix(last, "/")); seen < t.Tip() {
			former = append(former, g.MovedTo(last))
		}
	}
	t.formerPlaces[g] = former
	return former
}
