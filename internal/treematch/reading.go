//go:build cgo

package treematch

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
)

var (
	dollarWord = regexp.MustCompile(`\$+\w*`)
	variable   = regexp.MustCompile(`^(?:\$\$\$(?:[A-Z_][A-Z0-9_]*)?|\$\$?[A-Z_][A-Z0-9_]*)$`)
)

// A reading is what a pattern means in one setting.
type reading struct {
	goal    goal
	repairs int    // statement ends that the parser supplied, and variables that it passed over
	fault   *Error // nil if goal can be used
}

// bestReading returns the first reading that needs no repair, or else the first
// that needs fewest, or else the fault in the first setting.
func bestReading(parse Parse, d dialect, traits []trait, source string) (reading, error) {
	var best *reading
	for _, code := range spellings(source) {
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

// spellings returns source with its variables written, at the same length, as code.
// Few grammars let "$" start a name, some names must start with a capital, and an
// import must end in a string.
func spellings(source string) []string {
	var all []string
	for _, expando := range []string{"_", "Z"} {
		all = append(all, dollarWord.ReplaceAllStringFunc(source, func(word string) string {
			if variable.MatchString(word) {
				return strings.ReplaceAll(word, "$", expando)
			}
			return word
		}))
	}
	for _, at := range slices.Backward(dollarWord.FindAllStringIndex(source, -1)) {
		if variable.MatchString(source[at[0]:at[1]]) {
			all = append(all, all[0][:at[0]]+`"`+all[0][at[0]+1:at[1]-1]+`"`+all[0][at[1]:])
			break
		}
	}
	return slices.Compact(all)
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
		// A run often stands where no name can, as in the body of a switch.
		if !bytes.HasPrefix(r.textOf(&n), []byte("$$$")) {
			r.repairs++
		}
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
