package verifier

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// expand turns words into arguments as POSIX sh does: ** is *, hidden names
// need their dot spelled out, and a glob with no match stands for itself.
func (s *sandbox) expand(ctx context.Context, words []word) ([]string, error) {
	var args []string
	size := 0
	for _, w := range words {
		matches, err := s.glob(ctx, w)
		if err != nil {
			return nil, err
		}
		for _, match := range matches {
			if strings.HasPrefix(match, "-") {
				return nil, refuse("%q expands to %q, which reads as a flag; start it with ./", w.text, match)
			}
			if size += len(match); size > expansionLimit {
				return nil, refuseExpansion(w.text)
			}
		}
		if len(matches) == 0 {
			matches = []string{w.text}
		}
		args = append(args, matches...)
	}
	return args, nil
}

func (s *sandbox) glob(ctx context.Context, w word) ([]string, error) {
	if w.glob == "" {
		return nil, nil
	}
	names, patterns := strings.Split(w.text, "/"), strings.Split(w.glob, "/")
	paths := []string{""}
	for i, pattern := range patterns {
		separator := "/"
		if i == len(patterns)-1 {
			separator = ""
		}
		var longer []string
		for _, dir := range paths {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			children := names[i : i+1]
			if strings.ContainsAny(pattern, wildcards) {
				var err error
				if children, err = s.childrenMatching(dir, pattern); err != nil {
					return nil, err
				}
			}
			for _, child := range children {
				longer = append(longer, dir+child+separator)
			}
		}
		paths = longer
	}
	var matches []string
	for _, path := range paths {
		info, err := s.stat(path)
		if err != nil {
			return nil, err
		}
		if info != nil {
			matches = append(matches, path)
		}
	}
	slices.Sort(matches)
	return matches, nil
}

// childrenMatching takes a dir that is empty or ends in a slash.
func (s *sandbox) childrenMatching(dir, pattern string) ([]string, error) {
	if dir == "" {
		dir = "."
	}
	info, err := s.stat(dir)
	if err != nil || info == nil || !info.IsDir() {
		return nil, err
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(s.dir, dir)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, refuse("%q cannot be expanded: %v; name the files instead", pattern, err)
	}
	var names []string
	for _, entry := range entries {
		hidden := entry.Name()[0] == '.' && pattern[0] != '.'
		// A shell takes a malformed pattern to match nothing.
		if ok, _ := doublestar.Match(pattern, entry.Name()); ok && !hidden {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}
