package check

import (
	"fmt"
	"maps"
	"slices"

	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/finding"
)

// maxPerLine is how many candidates of one line are all kept. Each takes a
// hundred times the memory of its words, and a generated line can hold millions.
const maxPerLine = 100_000

// repeats counts, in place of keeping, those candidates of a crowded line that
// say nothing new. One of each kind is kept, so the exit code is the same.
type repeats struct {
	line, onLine int
	kinds        map[candidateKind]bool
	folded       map[int]int // by line
}

type candidateKind struct {
	line          int
	rule, message string
	level         finding.Level
	heuristic     claim.Heuristic
	provable      bool
}

// folds reports whether a candidate was counted, and so need not be kept.
func (r *repeats) folds(c *Candidate) bool {
	if c.Line != r.line {
		r.line, r.onLine = c.Line, 0
	}
	if r.onLine++; r.onLine <= maxPerLine {
		return false
	}
	if r.kinds == nil {
		r.kinds, r.folded = map[candidateKind]bool{}, map[int]int{}
	}
	kind := candidateKind{c.Line, c.Rule, c.Message, c.Level, c.Heuristic, c.Prove != nil}
	if !r.kinds[kind] {
		r.kinds[kind] = true
		return false
	}
	r.folded[c.Line]++
	return true
}

func (r *repeats) notices(path string) []string {
	var notices []string
	for _, line := range slices.Sorted(maps.Keys(r.folded)) {
		notices = append(notices, fmt.Sprintf("%s:%d has over %d candidates, so %d that repeat an earlier one are not listed; "+
			"if the file is generated, leave it out with --exclude", path, line, maxPerLine, r.folded[line]))
	}
	return notices
}
