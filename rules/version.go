package rules

import (
	"fmt"

	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/semver"
	"github.com/preflight/preflight/scanner"
)

// Version returns a rule that reports each version that is said to be current
// and is not. Like Count, it leaves out statements about the past.
func Version(id, current string) (scanner.Rule, error) {
	actual, ok := semver.Parse(current)
	if !ok {
		return scanner.Rule{}, fmt.Errorf("rule %s: %q is not a version such as 1.4.2", id, current)
	}
	finder := claim.NewFinder(claim.Wanted{Versions: true})
	return scanner.Rule{ID: id, Run: func(pass *scanner.Pass) {
		doc := claim.Doc{Path: pass.Path, Text: pass.Text}
		_, versions := finder.Find(pass.Text)
		for _, v := range versions {
			if v.Cue >= claim.Current && !v.Names(actual) && doc.PastHeuristic(v.Start, v.End) == "" {
				message := fmt.Sprintf("says version %s, but it is %s", v.Literal, current)
				pass.Report(scanner.Match{Start: v.Start, End: v.End, Message: message})
			}
		}
	}}, nil
}
