// Package linematch matches a regular expression against each line of a text.
package linematch

import (
	"regexp"

	"github.com/preflight/preflight/internal/text"
)

// A Regex is a compiled pattern. It is safe for concurrent use.
type Regex struct{ re *regexp.Regexp }

// Compile parses a pattern in the syntax of package regexp.
func Compile(pattern string) (*Regex, error) {
	re, err := regexp.Compile(pattern)
	if err != nil {
		return nil, err
	}
	return &Regex{re}, nil
}

// Each calls visit with the bounds of every match, in order.
func (r *Regex) Each(src []byte, visit func(start, end int)) {
	for next := 0; next < len(src); {
		start, end, lf := text.LineAround(src, next)
		for _, m := range r.re.FindAllIndex(src[start:end], -1) {
			visit(start+m[0], start+m[1])
		}
		next = lf + 1
	}
}
