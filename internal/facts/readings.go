package facts

import (
	"path"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/english"
)

// layout sums up what a directory holds, furniture aside.
type layout struct {
	direct, deep map[string]int // files by extension
	directFiles  int
	deepFiles    int
	subdirs      int
	marked       int // files with the marker's name
	// repeats is how often the commonest file name stands one level down.
	repeats int
}

func layoutOf(keeps func(string) bool, marker, dir string, files []string) layout {
	l := layout{direct: map[string]int{}, deep: map[string]int{}}
	names, last := map[string]int{}, ""
	for _, file := range Under(files, dir) {
		below := file[len(dir):]
		first, rest, nested := strings.Cut(below, "/")
		if nested && path.Base(rest) == marker {
			l.marked++
		}
		if nested && first != last && keeps(first) {
			l.subdirs, last = l.subdirs+1, first
		}
		if !keeps(below) {
			continue
		}
		l.deep[path.Ext(below)]++
		l.deepFiles++
		if !nested {
			l.direct[path.Ext(below)]++
			l.directFiles++
		} else if names[rest]++; names[rest] > l.repeats {
			l.repeats = names[rest]
		}
	}
	return l
}

// readingsOf returns the ways in which people count a directory, the likeliest first.
func readingsOf(noun, dir string, files []string) []*Collection {
	marker := strings.ToUpper(english.Singular(noun)) + ".md"
	keeps := isMember(noun)
	l := layoutOf(keeps, marker, dir, files)
	var readings []*Collection
	add := func(pattern string, keeps func(string) bool) {
		g := newGlob(dir, pattern)
		g.keeps = keeps
		readings = addReading(readings, g, files)
	}
	if l.marked > 0 {
		add("*/"+marker, isMarked(noun))
		add("**/"+marker, isMarked(noun))
		if len(readings) > 1 && 2*readings[0].Size() < readings[1].Size() {
			readings[0], readings[1] = readings[1], readings[0]
			readings[0].Primary, readings[1].Primary = true, false
		}
		add("*/"+marker, nil)
		add("*/", isMarked(noun))
		add("*", keeps)
		return readings
	}
	directExtension, direct := commonest(l.direct)
	deepExtension, deep := commonest(l.deep)
	flat, recursive := "*"+escape(directExtension), "**/*"+escape(deepExtension)
	// Subdirectories are shelves, not members, when they hold only pages, each of its own name.
	shelves := deepExtension == ".md" && 10*deep >= 9*l.deepFiles && 2*l.repeats <= max(l.subdirs, 2) && noun != "categories"
	var patterns []string
	switch {
	case l.subdirs == 0 && 10*direct >= 6*l.directFiles:
		patterns = []string{flat, "*"}
	case l.subdirs == 0:
		patterns = []string{"*", flat}
	case shelves && deep > direct+l.subdirs:
		patterns = []string{recursive, flat, "*/", "*"}
	case direct >= l.subdirs:
		patterns = []string{flat, "*", recursive, "*/"}
	default:
		patterns = []string{"*/", "*", recursive}
	}
	for _, pattern := range patterns {
		add(pattern, keeps)
	}
	if len(readings) > 0 {
		add(patterns[0], nil)
	}
	return readings
}

// addReading adds a way to count, unless it finds nothing or nothing new.
func addReading(readings []*Collection, g *Glob, files []string) []*Collection {
	members := g.Members(files)
	if len(members) == 0 || slices.ContainsFunc(readings, func(c *Collection) bool { return slices.Equal(c.Members, members) }) {
		return readings
	}
	return append(readings, &Collection{Glob: g, Members: members, Primary: len(readings) == 0})
}
