//go:build cgo

package treematch

import (
	"fmt"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
)

type goalForm uint8

const (
	token    goalForm = iota // a leaf with this kind and text
	branch                   // a node with this kind and these children
	oneNamed                 // $X
	oneAny                   // $$X
	run                      // $$$X
)

// A goal is one node of a pattern.
type goal struct {
	form     goalForm
	kind     sitter.Symbol
	named    bool
	text     string // a token's text, or the name that a variable binds
	children []goal
}

func (g *goal) isPunctuation() bool { return g.form == token && !g.named }

// CompilePattern compiles a code pattern. A fault in the pattern is an *Error.
func CompilePattern(language string, grammar *sitter.Language, parse Parse, pattern string) (*Matcher, error) {
	d, ok := dialects[language]
	if !ok {
		return nil, fmt.Errorf("there are no patterns for the language %q", language)
	}
	source := strings.TrimSpace(pattern)
	if source == "" {
		return nil, &Error{0, "the pattern is empty; write the code to look for"}
	}
	traits := traitsOf(grammar, d)
	best, err := bestReading(parse, d, traits, source)
	if err != nil {
		return nil, err
	}
	if best.fault != nil {
		best.fault.Offset = strings.Index(pattern, source) + min(max(best.fault.Offset, 0), len(source))
		return nil, best.fault
	}
	root := &best.goal
	if root.form == run {
		return nil, &Error{strings.Index(pattern, source), "$$$ cannot stand alone; put it inside the code to look for"}
	}
	m := &Matcher{literals: longestFirst(root.literals(nil))}
	// A bare variable also matches the whole file.
	if root.form == branch || root.form == token {
		m.declarations = d.declarations
	}
	m.search = func(tree *sitter.Node, text []byte) [][2]int {
		v := newView(tree, text, traits)
		defer v.close()
		return search(v, root, m.literals)
	}
	return m, nil
}

// literals appends the text of each token that a match must have.
func (g *goal) literals(all []string) []string {
	if g.form == token {
		return append(all, strings.Fields(g.text)...)
	}
	for rest := g.children; len(rest) > 0; {
		if all = rest[0].literals(all); rest[0].form == run {
			rest = afterRun(rest)
		} else {
			rest = rest[1:]
		}
	}
	return all
}

// afterRun drops a run and the punctuation after it, which an empty run would not have.
func afterRun(goals []goal) []goal {
	goals = goals[1:]
	for len(goals) > 0 && goals[0].isPunctuation() {
		goals = goals[1:]
	}
	return goals
}
