//go:build cgo

package treematch

import (
	"bytes"
	"math"
	"slices"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
)

// Kinds beyond a grammar's own.
const (
	errorKind sitter.Symbol = math.MaxUint16 - iota
	_                       // tree-sitter's own, for a repeated error
	contentKind
	statementsKind
)

type trait uint8

const (
	named trait = 1 << iota
	comment
	quoted
	listed
	lineEnd
)

// traitsOf describes each of a grammar's symbols, to spare a cgo call for each node.
func traitsOf(grammar *sitter.Language, d dialect) []trait {
	traits := make([]trait, grammar.SymbolCount())
	for i := range traits {
		if grammar.SymbolType(sitter.Symbol(i)) == sitter.SymbolTypeRegular {
			traits[i] = named
		}
		switch name := grammar.SymbolName(sitter.Symbol(i)); {
		case slices.Contains(d.lineEnds, name):
			traits[i] |= lineEnd
		case traits[i] != named:
		case strings.HasSuffix(name, "comment"):
			traits[i] |= comment
		case slices.Contains(d.quoted, name):
			traits[i] |= quoted
		case slices.Contains(d.listed, name):
			traits[i] |= listed
		}
	}
	return traits
}

// A node holds what was read of a tree-sitter node.
type node struct {
	unread     *sitter.Node // nil once children is filled
	children   []node
	start, end int
	kind       sitter.Symbol
	traits     trait
}

func (n *node) is(t trait) bool { return n.traits&t != 0 }

// A view reads the nodes of one tree as they are needed.
type view struct {
	text   []byte
	traits []trait
	cursor *sitter.TreeCursor
	root   node
}

func newView(root *sitter.Node, text []byte, traits []trait) *view {
	v := &view{text: text, traits: traits, cursor: sitter.NewTreeCursor(root)}
	v.root = v.read(root)
	return v
}

func (v *view) close() { v.cursor.Close() }

func (v *view) textOf(n *node) []byte { return v.text[n.start:n.end] }

func (v *view) read(raw *sitter.Node) node {
	n := node{unread: raw, start: int(raw.StartByte()), end: int(raw.EndByte()), kind: raw.Symbol(), traits: named}
	if int(n.kind) < len(v.traits) {
		n.traits = v.traits[n.kind]
	}
	return n
}

// children leaves out line ends and the empty nodes that recovery invents.
func (v *view) children(n *node) []node {
	if n.unread == nil {
		return n.children
	}
	v.cursor.Reset(n.unread)
	n.unread = nil
	for more := v.cursor.GoToFirstChild(); more; more = v.cursor.GoToNextSibling() {
		child := v.read(v.cursor.CurrentNode())
		if child.start < child.end && !child.is(lineEnd) && (child.is(named) || len(bytes.TrimSpace(v.textOf(&child))) > 0) {
			n.children = append(n.children, child)
		}
	}
	switch {
	case n.is(quoted) && len(n.children) > 0:
		n.children = withContent(n)
	case n.is(listed):
		n.children = withStatementList(n.children)
	}
	return n.children
}

// withContent gives a node to the text that a grammar hides between a string's children.
func withContent(n *node) []node {
	var all []node
	at := n.start
	contentUpTo := func(end int) {
		if at < end {
			all = append(all, node{start: at, end: end, kind: contentKind, traits: named})
		}
	}
	for _, child := range n.children {
		contentUpTo(child.start)
		all, at = append(all, child), child.end
	}
	contentUpTo(n.end)
	return all
}

// withStatementList gathers the statements between a block's braces under one node.
func withStatementList(block []node) []node {
	var statements []node
	first, last := 0, 0
	for i, child := range block {
		if child.is(named) && !child.is(comment) {
			if last = i; statements == nil {
				first = i
			}
			statements = block[first : last+1]
		}
	}
	if statements == nil {
		return block
	}
	list := node{start: block[first].start, end: block[last].end, kind: statementsKind, traits: named}
	list.children = slices.DeleteFunc(slices.Clone(statements), func(n node) bool { return !n.is(named) })
	return slices.Concat(block[:first], []node{list}, block[last+1:])
}

// sameCode reports whether two runs of nodes differ only in spacing and comments.
func (v *view) sameCode(a, b []node) bool {
	return slices.EqualFunc(v.tokens(a), v.tokens(b), bytes.Equal)
}

func (v *view) tokens(nodes []node) [][]byte {
	var tokens [][]byte
	v.walk(nodes, func(n *node) bool {
		if !n.is(comment) && len(v.children(n)) == 0 {
			tokens = append(tokens, v.textOf(n))
		}
		return !n.is(comment)
	})
	return tokens
}

// walk visits nodes in order, and the children of those for which visit returns true.
// It does not recurse, since a tree can be as deep as its file is long.
func (v *view) walk(nodes []node, visit func(*node) bool) {
	for stack := [][]node{nodes}; len(stack) > 0; {
		top := len(stack) - 1
		if len(stack[top]) == 0 {
			stack = stack[:top]
			continue
		}
		n := &stack[top][0]
		if stack[top] = stack[top][1:]; visit(n) {
			stack = append(stack, v.children(n))
		}
	}
}
