// Package linematch matches a regular expression against each line of a text.
// It runs the expression only on lines with a literal that every match needs.
package linematch

import (
	"regexp"
	"regexp/syntax"

	"github.com/preflight/preflight/internal/prefilter"
	"github.com/preflight/preflight/internal/text"
)

// A Regex is a compiled pattern. It is safe for concurrent use.
type Regex struct {
	re     *regexp.Regexp
	filter *prefilter.Set // nil if any line may match
}

// Compile parses a pattern in the syntax of package regexp.
func Compile(pattern string) (*Regex, error) {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, err
	}
	re, err := regexp.Compile(pattern)
	if err != nil {
		return nil, err
	}
	r := &Regex{re: re}
	if required := analyse(tree.Simplify()).inner; required.isUseful() {
		patterns := make([]prefilter.Pattern, len(required))
		for i, literal := range required {
			patterns[i] = prefilter.Literal(literal)
		}
		r.filter = prefilter.New(patterns)
	}
	return r, nil
}

// Each calls visit with the bounds in src of every match, in order, as
// regexp.FindAllIndex gives them for each line without its LF or CRLF.
func (r *Regex) Each(src []byte, visit func(start, end int)) {
	next := 0 // the start of the first line not yet dealt with
	if r.filter == nil {
		for next < len(src) {
			next = r.matchLine(src, next, visit)
		}
		return
	}
	r.filter.Each(src, func(_, offset int) {
		if offset >= next {
			next = r.matchLine(src, offset, visit)
		}
	})
}

// matchLine visits the matches on the line round offset, and returns where the
// next line starts.
func (r *Regex) matchLine(src []byte, offset int, visit func(start, end int)) int {
	start, end, lf := text.LineAround(src, offset)
	for _, m := range r.re.FindAllIndex(src[start:end], -1) {
		visit(start+m[0], start+m[1])
	}
	return lf + 1
}
