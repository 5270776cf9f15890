package rules

import (
	"fmt"

	"github.com/preflight/preflight/internal/linematch"
	"github.com/preflight/preflight/scanner"
)

// Regex returns a rule that reports each match of pattern with message. The
// syntax is that of package regexp. The pattern sees one line at a time, without
// its line end, so ^ and $ work the same however a file was saved.
//
// A pattern that holds some literal text runs only on the lines with that text,
// and so is many times faster than one that holds none.
func Regex(id, pattern, message string) (scanner.Rule, error) {
	re, err := linematch.Compile(pattern)
	if err != nil {
		return scanner.Rule{}, fmt.Errorf("rule %s: %w", id, err)
	}
	return scanner.Rule{ID: id, Run: func(pass *scanner.Pass) {
		re.Each(pass.Text, func(start, end int) {
			pass.Report(scanner.Match{Start: start, End: end, Message: message})
		})
	}}, nil
}
