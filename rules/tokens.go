package rules

import (
	"slices"

	"github.com/preflight/preflight/internal/tokens"
	"github.com/preflight/preflight/scanner"
)

// Tokens returns a rule that reports each of names wherever no ASCII letter, digit
// or underscore stands on either side of it: "vehicle" is not in "vehicles" or
// "dealer_vehicle". Case matters, and a name may hold any characters. A match's
// message is the name. Empty and repeated names are ignored.
//
// The cost of a scan does not grow with the number of names.
func Tokens(id string, names []string) scanner.Rule {
	names = slices.Clone(names)
	matcher := tokens.New(names, tokens.Options{})
	return scanner.Rule{ID: id, Run: func(pass *scanner.Pass) {
		var last scanner.Match
		matcher.Each(pass.Text, func(name, start, end int) {
			if match := (scanner.Match{Start: start, End: end, Message: names[name]}); match != last {
				pass.Report(match)
				last = match
			}
		})
	}}
}
