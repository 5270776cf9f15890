//go:build cgo

package treematch

import (
	"bytes"
	"cmp"
	"slices"

	sitter "github.com/smacker/go-tree-sitter"
)

// Parse parses text in a matcher's language. Its caller closes the tree.
type Parse func(text []byte) (*sitter.Tree, error)

// Error is a fault in a pattern or a query.
type Error struct {
	Offset  int // in bytes, from the start of the pattern or query
	Message string
}

func (e *Error) Error() string { return e.Message }

// Matcher is a compiled pattern or query. It is safe for concurrent use.
type Matcher struct {
	literals []string
	search   func(root *sitter.Node, text []byte) [][2]int
	// declarations, if set, cuts text into parts that parse alone and that no match spans.
	declarations func(text []byte) [][2]int
}

// Literals returns strings that every matching file contains, longest first.
func (m *Matcher) Literals() []string { return slices.Clone(m.literals) }

// Find returns the byte range of each match, in order, an outer one before those inside it.
func (m *Matcher) Find(parse Parse, text []byte) ([][2]int, error) {
	if !m.mayMatch(text) {
		return nil, nil
	}
	if m.declarations != nil {
		if found, ok, err := m.findInDeclarations(parse, text); ok || err != nil {
			return found, err
		}
	}
	tree, err := parse(text)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	return inOrder(m.search(tree.RootNode(), text)), nil
}

func (m *Matcher) mayMatch(text []byte) bool {
	for _, literal := range m.literals {
		if !bytes.Contains(text, []byte(literal)) {
			return false
		}
	}
	return true
}

// findInDeclarations parses only the declarations that hold every literal. It gives
// up on a syntax error, since recovery from one depends on the text around it.
func (m *Matcher) findInDeclarations(parse Parse, text []byte) (found [][2]int, ok bool, err error) {
	var excerpt []byte
	var starts, shifts []int
	for _, d := range m.declarations(text) {
		if part := text[d[0]:d[1]]; m.mayMatch(part) {
			starts, shifts = append(starts, len(excerpt)), append(shifts, d[0]-len(excerpt))
			excerpt = append(excerpt, part...)
		}
	}
	if len(excerpt) == 0 || len(excerpt) == len(text) {
		return nil, len(excerpt) == 0, nil
	}
	tree, err := parse(excerpt)
	if err != nil {
		return nil, false, err
	}
	defer tree.Close()
	if tree.RootNode().HasError() {
		return nil, false, nil
	}
	found = m.search(tree.RootNode(), excerpt)
	for i, at := range found {
		next, _ := slices.BinarySearch(starts, at[0]+1)
		found[i] = [2]int{at[0] + shifts[next-1], at[1] + shifts[next-1]}
	}
	return inOrder(found), true, nil
}

func inOrder(found [][2]int) [][2]int {
	slices.SortFunc(found, func(a, b [2]int) int { return cmp.Or(a[0]-b[0], b[1]-a[1]) })
	return slices.Compact(found)
}

// longestFirst puts first the literals most likely to rule a text out.
func longestFirst(literals []string) []string {
	slices.SortFunc(literals, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	return slices.Compact(literals)
}
