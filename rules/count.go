package rules

import (
	"fmt"

	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/scanner"
)

// A Collection is something that docs count.
type Collection struct {
	Nouns []string // its names, in the plural; the first is used in messages
	Size  int
}

// Count returns a rule that reports each count of a collection that differs from
// its size. It leaves out what the heuristics take for no claim, such as "Step 3
// skills" or a changelog. It has no history to consult, so its matches are candidates.
func Count(id string, collections ...Collection) scanner.Rule {
	nouns := make([][]string, len(collections))
	for i, c := range collections {
		nouns[i] = c.Nouns
	}
	finder := claim.NewFinder(claim.Wanted{Nouns: nouns})
	return scanner.Rule{ID: id, Run: func(pass *scanner.Pass) {
		doc := claim.Doc{Path: pass.Path, Text: pass.Text}
		counts, _ := finder.Find(pass.Text)
		for _, count := range counts {
			if c := collections[count.Noun]; !count.Holds(c.Size) && doc.CountHeuristic(count) == "" {
				message := fmt.Sprintf("says %s %s, but there are %d", count.Amount(), c.Nouns[0], c.Size)
				pass.Report(scanner.Match{Start: count.Start, End: count.End, Message: message})
			}
		}
	}}
}
