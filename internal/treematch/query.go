//go:build cgo

package treematch

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
)

// matchCapture names the capture that says which node to report.
const matchCapture = "match"

var predicateKinds = []string{"eq?", "not-eq?", "match?", "not-match?", "any-of?", "not-any-of?"}

// A predicate must hold for every node of its capture.
type predicate struct {
	capture uint32
	negated bool
	values  []string       // the node's text is one of these,
	regex   *regexp.Regexp // or matches this,
	other   *uint32        // or is that of this capture
}

type query struct {
	compiled   *sitter.Query
	predicates [][]predicate // for each pattern
	isMatch    []bool        // for each capture
}

// CompileQuery compiles a tree-sitter query. A fault in the query is an *Error.
// A match is the node captured as @match, or else the outermost capture, or else
// the node of the whole pattern.
func CompileQuery(grammar *sitter.Language, source string) (*Matcher, error) {
	names := predicateNames(source)
	// The binding checks the predicates it knows, but does not say where a fault is.
	// Ending their names in "!" leaves them to us.
	masked := []byte(source)
	for _, p := range names {
		if !slices.Contains(predicateKinds, p.name) {
			return nil, &Error{p.offset, fmt.Sprintf("unknown predicate #%s; use #%s", p.name, strings.Join(predicateKinds, ", #"))}
		}
		// Tree-sitter crashes on a group that holds nothing else.
		if p.leads {
			return nil, &Error{p.offset, fmt.Sprintf("#%s has no node before it; put it after the pattern that it tests", p.name)}
		}
		masked[p.offset+len(p.name)] = '!'
	}
	asWritten, err := sitter.NewQuery(masked, grammar)
	if err != nil {
		return nil, queryError(err, source)
	}
	asWritten.Close()
	compiled, err := sitter.NewQuery([]byte(regroup(string(masked))), grammar)
	if err != nil || compiled.PatternCount() == 0 {
		return nil, &Error{0, "the query has no pattern that can run; write one such as (identifier) @match"}
	}
	q := &query{compiled: compiled, predicates: make([][]predicate, compiled.PatternCount())}
	for id := range compiled.CaptureCount() {
		q.isMatch = append(q.isMatch, compiled.CaptureNameForId(id) == matchCapture)
	}
	for i := range compiled.PatternCount() {
		for _, steps := range compiled.PredicatesForPattern(i) {
			if len(names) == 0 {
				return nil, &Error{0, "a predicate is misspelled; write it as (#eq? @name \"text\")"}
			}
			p, err := q.predicate(names[0].name, steps[1:len(steps)-1])
			if err != nil {
				return nil, &Error{names[0].offset, fmt.Sprintf("#%s %v", names[0].name, err)}
			}
			q.predicates[i], names = append(q.predicates[i], p), names[1:]
		}
	}
	return &Matcher{literals: longestFirst(q.literals()), search: q.search}, nil
}

var queryWord = regexp.MustCompile(`^[\w.-]*`)

func queryError(err error, source string) *Error {
	fault, ok := errors.AsType[*sitter.QueryError](err)
	if !ok {
		return &Error{0, err.Error()}
	}
	at := min(int(fault.Offset), len(source))
	word := queryWord.FindString(source[at:])
	switch fault.Type {
	case sitter.QueryErrorNodeType, sitter.QueryErrorField:
		return &Error{at, fmt.Sprintf("this language has no %s %q", sitter.QueryErrorTypeToString(fault.Type), word)}
	case sitter.QueryErrorCapture:
		return &Error{at, fmt.Sprintf("nothing is captured as @%s", word)}
	case sitter.QueryErrorStructure:
		return &Error{at, "this language never has such a node in this place"}
	default:
		return &Error{at, "the query is not a valid S-expression; check its brackets and quotes"}
	}
}

func (q *query) predicate(name string, args []sitter.QueryPredicateStep) (predicate, error) {
	if len(args) < 2 || args[0].Type != sitter.QueryPredicateStepTypeCapture {
		return predicate{}, errors.New("takes a capture and then what to compare it with")
	}
	p := predicate{capture: args[0].ValueId}
	if name, p.negated = strings.CutPrefix(name, "not-"); name != "any-of?" && len(args) > 2 {
		return p, errors.New("takes two arguments")
	}
	for _, arg := range args[1:] {
		switch {
		case arg.Type == sitter.QueryPredicateStepTypeString:
			p.values = append(p.values, q.compiled.StringValueForId(arg.ValueId))
		case name == "eq?":
			p.other = &arg.ValueId
		default:
			return p, errors.New("compares with a string, not with a capture")
		}
	}
	if name == "match?" {
		regex, err := regexp.Compile(p.values[0])
		if err != nil {
			return p, fmt.Errorf("has a bad regular expression: %w", err)
		}
		p.regex, p.values = regex, nil
	}
	return p, nil
}

// literals returns the texts that every pattern demands of a capture it always makes.
func (q *query) literals() []string {
	var common []string
	for i, predicates := range q.predicates {
		var own []string
		for _, p := range predicates {
			times := q.compiled.CaptureQuantifierForId(uint32(i), p.capture)
			certain := times == sitter.QuantifierOne || times == sitter.QuantifierOneOrMore
			if certain && !p.negated && len(p.values) == 1 && p.values[0] != "" && (i == 0 || slices.Contains(common, p.values[0])) {
				own = append(own, p.values[0])
			}
		}
		common = own
	}
	return common
}

func (q *query) search(root *sitter.Node, text []byte) [][2]int {
	cursor := sitter.NewQueryCursor()
	defer cursor.Close()
	cursor.Exec(q.compiled, root)
	var found [][2]int
	for match, ok := cursor.NextMatch(); ok; match, ok = cursor.NextMatch() {
		fails := func(p predicate) bool { return !p.holds(match.Captures, text) }
		if len(match.Captures) > 0 && !slices.ContainsFunc(q.predicates[match.PatternIndex], fails) {
			found = append(found, q.reported(match.Captures))
		}
	}
	return found
}

func (q *query) reported(captures []sitter.QueryCapture) [2]int {
	ranges := make([][2]int, len(captures))
	for i, c := range captures {
		if ranges[i] = [2]int{int(c.Node.StartByte()), int(c.Node.EndByte())}; q.isMatch[c.Index] {
			return ranges[i]
		}
	}
	return inOrder(ranges)[0]
}

func (p predicate) holds(captures []sitter.QueryCapture, text []byte) bool {
	textOf := func(c sitter.QueryCapture) []byte { return text[c.Node.StartByte():c.Node.EndByte()] }
	for _, c := range captures {
		if c.Index != p.capture {
			continue
		}
		var fits bool
		switch own := textOf(c); {
		case p.regex != nil:
			fits = p.regex.Match(own)
		case p.other != nil:
			fits = slices.ContainsFunc(captures, func(o sitter.QueryCapture) bool { return o.Index == *p.other && bytes.Equal(own, textOf(o)) })
		default:
			fits = slices.Contains(p.values, string(own))
		}
		if fits == p.negated {
			return false
		}
	}
	return true
}
