package angles

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/cite"
	"github.com/preflight/preflight/internal/text"
)

// A candidate is a claim, with what identifies it.
type candidate struct {
	claim
	angle   string
	reading reading
	key     string
	marks   []string // the lines that it quotes
}

func (g *gate) identify(angle string, c claim) *candidate {
	r := g.reread(c.Locations, string(c.Evidence))
	found := &candidate{claim: c, angle: angle, reading: r, key: strings.Join(r.locations, ",") + "#" + slug(c.Title)}
	for _, p := range r.quoted {
		mark, _ := g.mark(p)
		found.marks = append(found.marks, mark)
	}
	for _, p := range r.elsewhere {
		if mark, unique := g.mark(p); unique {
			found.marks = append(found.marks, mark)
		}
	}
	found.marks = union(found.marks)
	return found
}

// mark names a line by its text, so that it is known after it moves. Equal lines
// of a file are told apart by their order.
func (g *gate) mark(p cite.Place) (mark string, unique bool) {
	lines, err := g.files.Lines(p.Path)
	if err != nil {
		return p.String(), false
	}
	line, nth, all := strings.TrimSpace(lines[p.Line-1]), 0, 0
	for i, other := range lines {
		if strings.TrimSpace(other) == line {
			if all++; i < p.Line {
				nth++
			}
		}
	}
	return fmt.Sprintf("%s@%s/%d", p.Path, text.LineHash([]byte(line)), nth), all == 1
}

func (c *candidate) names() []string { return append([]string{c.key}, c.marks...) }

// bestFirst is a total order, so that no result depends on the order of replies.
func bestFirst(a, b *candidate) int {
	return cmp.Or(
		trueFirst(a.reading.holds(), b.reading.holds()),
		trueFirst(!dismisses(a.Status), !dismisses(b.Status)),
		cmp.Compare(b.Severity.rank(), a.Severity.rank()),
		cmp.Compare(a.key, b.key),
		cmp.Compare(a.angle, b.angle),
		cmp.Compare(fmt.Sprintf("%#v", a.claim), fmt.Sprintf("%#v", b.claim)))
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// seenAs returns the id that a candidate repeats, or "". One that also quotes a
// line never seen is new, or that line would be lost.
func (j *journal) seenAs(c *candidate) string {
	if slices.Contains(j.Seen, c.key) {
		return c.key
	}
	if id := j.Aliases[c.key]; id != "" {
		return id
	}
	if len(c.marks) == 0 || slices.ContainsFunc(c.marks, func(mark string) bool { return j.Aliases[mark] == "" }) {
		return ""
	}
	return j.Aliases[c.marks[0]]
}

func (j *journal) remember(id string, c *candidate) {
	for _, name := range c.names() {
		if name != id && j.Aliases[name] == "" {
			j.Aliases[name] = id
		}
	}
}

// sameFaults groups candidates that share a key or a quoted line, keeping their order.
func sameFaults(candidates []*candidate) (groups [][]*candidate) {
	sharing := map[string][]*candidate{}
	for _, c := range candidates {
		for _, name := range c.names() {
			sharing[name] = append(sharing[name], c)
		}
	}
	grouped := map[*candidate]bool{}
	for _, first := range candidates {
		var group []*candidate
		for queue := []*candidate{first}; len(queue) > 0; queue = queue[1:] {
			if c := queue[0]; !grouped[c] {
				group, grouped[c] = append(group, c), true
				for _, name := range c.names() {
					queue = append(queue, sharing[name]...)
					delete(sharing, name)
				}
			}
		}
		if slices.SortFunc(group, bestFirst); len(group) > 0 {
			groups = append(groups, group)
		}
	}
	return groups
}
