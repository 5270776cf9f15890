// Package glob matches paths against include and exclude lists, much as
// .gitignore does:
//
//   - a pattern with no slash but a last one matches at any depth;
//   - any other pattern, and one that starts with "./", starts at the root;
//   - a pattern that matches a directory matches everything beneath it;
//   - a pattern that ends in "/" or "/**" matches only directories.
//
// The wildcards are *, **, ?, [a-z] and {a,b}.
package glob

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A Set is a compiled list of patterns, safe for concurrent use.
type Set struct {
	names group // tried on each segment of a path
	paths group // tried on a path and on each of its parents
}

// Compile checks the patterns and prepares them for matching.
func Compile(patterns []string) (*Set, error) {
	set := new(Set)
	for _, pattern := range patterns {
		pattern = strings.TrimSpace(pattern)
		if err := Check(pattern); err != nil {
			return nil, err
		}
		set.add(pattern)
	}
	return set, nil
}

// windowsSeparator is a backslash that escapes nothing worth escaping.
var windowsSeparator = regexp.MustCompile(`\\([\pL\pN_.]|\*\*|\*\.|$)`)

// Check says why a pattern is malformed or could never match.
func Check(pattern string) error {
	var problem string
	switch {
	case pattern == "":
		return errors.New("a glob is empty; remove it, or write ** for everything")
	case strings.HasPrefix(pattern, "!"):
		problem = `starts with "!", but a glob cannot be negated; narrow the other globs, or write \! for the character`
	case windowsSeparator.MatchString(pattern):
		problem = "has a backslash; separate directories with / on every system"
	case slices.Contains(strings.Split(pattern, "/"), ".."):
		problem = `has ".."; write it from the root of the repository`
	case !doublestar.ValidatePattern(pattern), !doublestar.ValidatePattern(path.Clean(pattern)):
		problem = "is malformed; pair each [ and { with its ] and }, or put a backslash before it"
	default:
		return nil
	}
	return fmt.Errorf("the glob %#q %s", pattern, problem)
}

func (s *Set) add(pattern string) {
	anchored := strings.Contains(strings.TrimRight(pattern, "/"), "/")
	directoryOnly := strings.HasSuffix(pattern, "/")
	pattern = path.Clean("/" + pattern)
	for strings.HasSuffix(pattern, "/**") {
		pattern, directoryOnly = strings.TrimSuffix(pattern, "/**"), true
	}
	pattern = strings.TrimPrefix(pattern, "/")

	switch name, anyDepth := strings.CutPrefix(pattern, "**/"); {
	case pattern == "":
		s.names.add("*", false)
	case anyDepth && !strings.Contains(name, "/"):
		s.names.add(name, directoryOnly)
	case anchored:
		s.paths.add(pattern, directoryOnly)
	default:
		s.names.add(pattern, directoryOnly)
	}
}

// Match reports whether a pattern matches the path, which is relative to the
// root and has forward slashes. Give a directory a trailing slash; if it
// matches, so does everything beneath it. A nil Set matches nothing.
func (s *Set) Match(path string) bool {
	if s == nil {
		return false
	}
	for start := 0; start < len(path); {
		name, _, isDirectory := strings.Cut(path[start:], "/")
		end := start + len(name)
		if s.names.match(name, isDirectory) || s.paths.match(path[:end], isDirectory) {
			return true
		}
		start = end + 1
	}
	return false
}

type group struct {
	literals  map[string]bool // true if files match as well as directories
	wildcards []wildcard
}

type wildcard struct {
	pattern       string
	head, tail    string // what every match starts and ends with
	inner         string // and what it holds between them
	directoryOnly bool
}

func (g *group) add(pattern string, directoryOnly bool) {
	const special = `*?[]{}\`
	first := strings.IndexAny(pattern, special)
	if first < 0 {
		if g.literals == nil {
			g.literals = map[string]bool{}
		}
		g.literals[pattern] = g.literals[pattern] || !directoryOnly
		return
	}
	// A slash beside ** is optional, so it is part of neither end.
	g.wildcards = append(g.wildcards, wildcard{
		pattern:       pattern,
		head:          strings.TrimSuffix(pattern[:first], "/"),
		tail:          strings.TrimPrefix(pattern[strings.LastIndexAny(pattern, special)+1:], "/"),
		inner:         longestLiteral(pattern[first:]),
		directoryOnly: directoryOnly,
	})
}

// longestLiteral looks only as far as the first class, alternative or escape.
func longestLiteral(pattern string) string {
	if end := strings.IndexAny(pattern, `[{\`); end >= 0 {
		pattern = pattern[:end]
	}
	longest := ""
	for literal := range strings.FieldsFuncSeq(pattern, func(r rune) bool { return strings.ContainsRune("*?/", r) }) {
		if len(literal) > len(longest) {
			longest = literal
		}
	}
	return longest
}

func (g *group) match(subject string, isDirectory bool) bool {
	if filesToo, ok := g.literals[subject]; ok && (filesToo || isDirectory) {
		return true
	}
	for i := range g.wildcards {
		w := &g.wildcards[i]
		if (isDirectory || !w.directoryOnly) &&
			strings.HasSuffix(subject, w.tail) && strings.HasPrefix(subject, w.head) && strings.Contains(subject, w.inner) &&
			doublestar.MatchUnvalidated(w.pattern, subject) {
			return true
		}
	}
	return false
}
