//go:build cgo

package treematch

import (
	"fmt"
	"regexp"
	"slices"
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

var (
	dollarWord = regexp.MustCompile(`\$+\w*`)
	variable   = regexp.MustCompile(`^(?:\$\$\$(?:[A-Z_][A-Z0-9_]*)?|\$\$?[A-Z_][A-Z0-9_]*)$`)
)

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

// A reading is what a pattern means in one setting.
type reading struct {
	goal    goal
	repairs int    // syntax errors that are only a variable where the grammar has no name
	fault   *Error // nil if goal can be used
}

// bestReading returns the first reading that needs no repair, or else the first
// that needs fewest, or else the fault in the first setting.
func bestReading(parse Parse, d dialect, traits []trait, source string) (reading, error) {
	var best *reading
	// Few grammars let "$" start a name, and some names must start with a capital.
	for _, expando := range []string{"_", "Z"} {
		code := dollarWord.ReplaceAllStringFunc(source, func(word string) string {
			if variable.MatchString(word) {
				return strings.ReplaceAll(word, "$", expando)
			}
			return word
		})
		for _, s := range d.settings {
			r, err := readIn(parse, traits, s, source, code)
			if err != nil || r.fault == nil && r.repairs == 0 {
				return r, err
			}
			if best == nil || r.fault == nil && (best.fault != nil || r.repairs < best.repairs) {
				best = &r
			}
		}
	}
	return *best, nil
}

// A reader turns the nodes between start and end into goals.
type reader struct {
	*view
	reading
	start, end int
}

func readIn(parse Parse, traits []trait, s setting, source, code string) (reading, error) {
	tree, err := parse([]byte(s.before + code + s.after))
	if err != nil {
		return reading{}, fmt.Errorf("parsing the pattern: %w", err)
	}
	defer tree.Close()
	// An expando is as long as "$", so the tree fits the pattern as it was written.
	v := newView(tree.RootNode(), []byte(s.before+source+s.after), traits)
	defer v.close()
	r := reader{view: v, start: len(s.before), end: len(s.before) + len(source)}
	if r.checkSyntax(tree.RootNode()); r.fault != nil {
		return r.reading, nil
	}
	n := &v.root
	for inner := n; inner != nil; inner = r.childAround(n) {
		n = inner
	}
	if n == &v.root || n.start != r.start || n.kind == statementsKind || n.kind == errorKind && !variable.MatchString(source) {
		r.fail(r.secondChild(n), "the pattern is more than one piece of code; match one, or the code that holds them all")
		return r.reading, nil
	}
	r.goal = r.goalOf(n)
	return r.reading, nil
}

func (r *reader) fail(at int, message string) {
	if r.fault == nil {
		r.fault = &Error{at - r.start, message}
	}
}

// checkSyntax allows only the errors that variables and a left-out ";" cause.
func (r *reader) checkSyntax(raw *sitter.Node) {
	n := r.read(raw)
	switch {
	case raw.IsMissing() && (raw.Type() == ";" || strings.HasPrefix(raw.Type(), "_")):
		r.repairs++
	case raw.IsMissing():
		r.fail(n.start, fmt.Sprintf("the pattern is not valid code: %q is missing", raw.Type()))
	case raw.IsError() && onlyVariables(string(r.textOf(&n))):
		r.repairs++
	case raw.IsError():
		r.fail(n.start, "the pattern is not valid code; write a whole expression, statement or declaration")
	case raw.HasError():
		for i := range int(raw.ChildCount()) {
			r.checkSyntax(raw.Child(i))
		}
	}
}

func onlyVariables(text string) bool {
	words := strings.Fields(strings.ReplaceAll(text, ",", " "))
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !variable.MatchString(word) })
}

// childAround returns the child of n that holds the whole pattern, if there is one.
func (r *reader) childAround(n *node) *node {
	children := r.children(n)
	for i := range children {
		if child := &children[i]; child.start <= r.start && r.end <= child.end {
			return child
		}
	}
	return nil
}

func (r *reader) secondChild(n *node) int {
	for _, child := range r.children(n) {
		if child.start > r.start {
			return child.start
		}
	}
	return r.start
}

func (r *reader) goalOf(n *node) goal {
	text := string(r.text[n.start:min(n.end, r.end)])
	if word := strings.TrimSpace(text); variable.MatchString(word) && (word == text || len(r.children(n)) > 0) {
		name := strings.TrimLeft(word, "$")
		form := oneNamed + goalForm(len(word)-len(name)-1)
		if strings.HasPrefix(name, "_") {
			name = ""
		}
		return goal{form: form, text: name}
	}
	if children := r.goalsUnder(n); len(children) > 0 && !n.is(comment) {
		return goal{form: branch, kind: n.kind, children: children}
	}
	return goal{form: token, kind: n.kind, named: n.is(named), text: text}
}

func (r *reader) goalsUnder(n *node) []goal {
	var goals []goal
	for _, child := range r.children(n) {
		switch {
		case child.start >= r.end || child.is(comment):
		case child.kind == errorKind && !variable.Match(r.textOf(&child)):
			goals = append(goals, r.goalsUnder(&child)...)
		default:
			goals = append(goals, r.goalOf(&child))
		}
	}
	return goals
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
