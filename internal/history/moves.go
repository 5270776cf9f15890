package history

import (
	"path"
	"strings"
)

// A moveIndex finds a commit's deletions by content and by name.
type moveIndex struct {
	byBlob map[string][]string
	// byTail holds the last one and the last two segments of each path, in lower case.
	byTail map[string][]string
}

func tails(name string) [2]string {
	name = strings.ToLower(name)
	dir, base := path.Split(name)
	return [2]string{path.Base(dir) + "/" + base, base}
}

// renamedFrom returns the path that a commit deleted as it added this revision:
// the one with the same content, or else with the same name.
func (t *Timeline) renamedFrom(added Revision) (string, bool) {
	c := &t.commits[added.Commit]
	if c.moves == nil {
		c.moves = &moveIndex{byBlob: map[string][]string{}, byTail: map[string][]string{}}
		for _, d := range c.deleted {
			c.moves.byBlob[d.blob] = append(c.moves.byBlob[d.blob], d.path)
			for _, tail := range tails(d.path) {
				c.moves.byTail[tail] = append(c.moves.byTail[tail], d.path)
			}
		}
	}
	names := tails(added.Path)
	for _, sources := range [][]string{c.moves.byBlob[added.Blob], c.moves.byTail[names[0]], c.moves.byTail[names[1]]} {
		if len(sources) == 1 {
			return sources[0], true
		}
	}
	return "", false
}
