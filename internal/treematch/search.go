//go:build cgo

package treematch

import (
	"bytes"
	"slices"
	"strings"
)

// search tries root on the nodes that hold its rarest literal.
func search(v *view, root *goal, literals []string) [][2]int {
	anchors := rarest(v.text, literals)
	a := attempt{view: v}
	var found [][2]int
	v.walk([]node{v.root}, func(n *node) bool {
		for len(anchors) > 0 && anchors[0] < n.start {
			anchors = anchors[1:]
		}
		if len(literals) > 0 && (len(anchors) == 0 || anchors[0] >= n.end) {
			return false
		}
		if a.bound = a.bound[:0]; n.kind != statementsKind && a.matches(root, n) {
			found = append(found, [2]int{n.start, n.end})
		}
		return true
	})
	return found
}

// rarest returns every offset of the literal that text has fewest of.
func rarest(text []byte, literals []string) []int {
	var best []byte
	fewest := len(text) + 1
	for _, literal := range literals {
		if n := bytes.Count(text, []byte(literal)); n < fewest {
			best, fewest = []byte(literal), n
		}
	}
	var offsets []int
	for at := 0; best != nil; at++ {
		i := bytes.Index(text[at:], best)
		if i < 0 {
			break
		}
		at += i
		offsets = append(offsets, at)
	}
	return offsets
}

type binding struct {
	name  string
	nodes []node
}

// An attempt matches a pattern at one node. It recurses no deeper than the pattern,
// and never goes back on a run, so it tries each goal on each node at most once.
type attempt struct {
	*view
	bound []binding
}

// matches leaves the bindings as they were if it fails.
func (a *attempt) matches(g *goal, n *node) bool {
	switch g.form {
	case token:
		return g.kind == n.kind && a.spells(n, g)
	case branch:
		before := len(a.bound)
		if g.kind == n.kind && a.matchesAll(g.children, a.children(n)) {
			return true
		}
		a.bound = a.bound[:before]
		return false
	default:
		return (n.is(named) || g.form == oneAny) && !n.is(comment) && a.bind(g.text, []node{*n})
	}
}

// spells allows any spacing in a keyword of two words, such as "not in".
func (a *attempt) spells(n *node, g *goal) bool {
	text := a.textOf(n)
	return string(text) == g.text || !g.named && slices.Equal(strings.Fields(string(text)), strings.Fields(g.text))
}

// matchesAll matches goals with the first of nodes; any that remain are ignored.
func (a *attempt) matchesAll(goals []goal, nodes []node) bool {
	for len(goals) > 0 {
		var used int
		if goals[0].form == run {
			goals, used = a.matchRun(goals, nodes)
		} else {
			goals, used = goals[1:], a.matchNext(&goals[0], nodes)
		}
		if used < 0 {
			return false
		}
		nodes = nodes[used:]
	}
	return true
}

// matchNext returns how many nodes g takes, or -1. It passes over comments and, on
// the way to a token, over punctuation and keywords.
func (a *attempt) matchNext(g *goal, nodes []node) int {
	for i := range nodes {
		n := &nodes[i]
		if a.matches(g, n) {
			return i + 1
		}
		if !n.is(comment) && (n.is(named) || g.form != token) {
			break
		}
	}
	return -1
}

// matchRun matches the run that starts goals, and the goal that ends it. It returns
// the goals that remain and how many nodes it took, or -1.
func (a *attempt) matchRun(goals []goal, nodes []node) (rest []goal, used int) {
	if len(nodes) == 0 {
		return nil, -1
	}
	length := len(nodes)
	switch rest = afterRun(goals); {
	case len(rest) == 0:
		used = length
	case rest[0].form == run:
		length, used = 1, 1
	default:
		if length = slices.IndexFunc(nodes, func(n node) bool { return a.matches(&rest[0], &n) }); length < 0 {
			return nil, -1
		}
		used = length + 1
	}
	taken := nodes[:length]
	for len(taken) > 0 && !taken[len(taken)-1].is(named) {
		taken = taken[:len(taken)-1]
	}
	if !a.bind(goals[0].text, taken) {
		return nil, -1
	}
	if used > length {
		rest = rest[1:]
	}
	return rest, used
}

func (a *attempt) bind(name string, nodes []node) bool {
	if name == "" {
		return true
	}
	for _, b := range a.bound {
		if b.name == name {
			return a.sameCode(b.nodes, nodes)
		}
	}
	a.bound = append(a.bound, binding{name, nodes})
	return true
}
