//go:build cgo

package treematch

import (
	"regexp"
	"slices"
	"strings"
)

var queryToken = regexp.MustCompile(`(?s);[^\n]*|"(?:\\.|[^"\\])*"|\((?:\s|;[^\n]*\n)*[#.][\w.?!-]*|@?[\w-][\w.?!-]*|\S`)

// A predicateName is where a query names a predicate, from its "#" on.
type predicateName struct {
	offset int
	name   string
	leads  bool // it stands where a node must
}

func predicateNames(query string) []predicateName {
	var names []predicateName
	previous := "("
	for _, at := range queryToken.FindAllStringIndex(query, -1) {
		word := query[at[0]:at[1]]
		if opensPredicate(word) {
			start := strings.LastIndexAny(word, "( \t\r\n\f") + 1
			names = append(names, predicateName{at[0] + start, word[start+1:], slices.Contains([]string{"(", "[", ":"}, previous)})
		}
		if word[0] != ';' {
			previous = word
		}
	}
	return names
}

func opensPredicate(word string) bool { return len(word) > 1 && word[0] == '(' }

// regroup rewrites a valid query so that each pattern has a capture, and holds the
// predicates written after it, which tree-sitter would otherwise apply to nothing.
func regroup(query string) string {
	var out, pattern, predicates []string
	captured := false
	flush := func() {
		if len(pattern) > 0 && !captured {
			pattern = append(pattern, "@"+matchCapture)
		}
		text := strings.Join(pattern, " ")
		if len(predicates) > 0 {
			text = "(" + text + " " + strings.Join(predicates, " ") + ")"
		}
		out, pattern, predicates, captured = append(out, text), nil, nil, false
	}
	depth, into := 0, &pattern
	for _, word := range queryToken.FindAllString(query, -1) {
		switch {
		case word[0] == ';':
			continue
		case depth > 0 || strings.ContainsAny(word[:1], "@*+?:"):
		case opensPredicate(word):
			into = &predicates
		case len(pattern) == 0 || pattern[len(pattern)-1] != ":":
			flush()
			into = &pattern
		}
		*into = append(*into, word)
		switch word[0] {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		case '@':
			captured = captured || into == &pattern
		}
	}
	flush()
	return strings.Join(out, "\n")
}
