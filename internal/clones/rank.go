package clones

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/lazy"
)

var (
	fixWord = lazy.Regexp(`(?i)\b((bug|hot)?fix(e[sd]|ing)?|bugs?|crash(es)?|panics?|leaks?|races?|deadlocks?|regressions?|` +
		`overflows?|security|vulnerability|prevents?|avoids?|correct(ly)?|incorrect(ly)?|wrong|broken)\b`)
	tidyWord = lazy.Regexp(`(?i)\b(lint\w*|typos?|spelling|formatting|style|renam\w+|moderniz\w+|clippy|mypy|` +
		`type (errors?|hints?)|typings?|warnings?|docs?|comments?|deps)\b`)
	showcase = lazy.Regexp(`(?i)(^|/)_?(examples?|samples?|demos?|playgrounds?|benchmarks?)/`)
	namePart = lazy.Regexp(`[A-Z]?[a-z]+|[A-Z]+`)
)

// isFix reports whether a commit's subject says that it mends behaviour.
func isFix(subject string) bool {
	return fixWord().MatchString(subject) && !tidyWord().MatchString(subject)
}

const (
	// wideCommit is a number of files beyond which a subject says little of any one.
	wideCommit = 30
	// minScore is the rating of a replacement with one more good sign and no bad one.
	minScore = 5
	// repeatPenalty is taken off for each better drift from the same commit.
	repeatPenalty = 3
)

// rate weighs the signs that a drift is a fault. Similarity is not among them.
func (d drift) rate() int {
	score := 0
	for _, sign := range []struct {
		holds  bool
		weight int
	}{
		{d.Start < d.End, 3},
		{d.edited.Function.Name == d.stale.Function.Name, 1},
		{haveSimilarNames(d.edited.Function.Name, d.stale.Function.Name), 2},
		{isFix(d.subject) && d.breadth <= wideCommit, 3},
		{d.edited.copies == 1 && d.stale.copies == 1, 2},
		{len(d.hunks()) <= 2, 1},
		{len(d.hunks()) > 5 || kinship(d.before, d.after) < 0.6, -2}, // a rewrite
		{d.onlySwapsWords(), -3},
		{d.usesOwnVocabulary(), -4},
		{showcase().MatchString(d.stale.Path), -4},
		{tidyWord().MatchString(d.subject), -2},
		{d.breadth > wideCommit, -2},
		// Whoever changed both twins at once saw the other, and left this out.
		{slices.ContainsFunc(d.stale.steps, func(s step) bool { return s.commit == d.commit }), -4},
	} {
		if sign.holds {
			score += sign.weight
		}
	}
	return score
}

// onlySwapsWords reports whether the hunk left the code's shape alone, as a
// rename or a reworded message does.
func (d drift) onlySwapsWords() bool {
	old, changed := tokensOf(d.removed()), tokensOf(d.added())
	for _, diff := range lcs.DiffLines(old, changed) {
		for _, token := range slices.Concat(old[diff.Start:diff.End], changed[diff.ReplStart:diff.ReplEnd]) {
			if !english.IsNameByte(token[0]) && token != "." && token != `\` {
				return false
			}
		}
	}
	return true
}

// haveSimilarNames reports whether two names share most of their words.
func haveSimilarNames(a, b string) bool {
	partsA, partsB := partsOf(a), partsOf(b)
	common := 0
	for _, part := range partsA {
		if slices.Contains(partsB, part) {
			common++
		}
	}
	return 3*common >= len(partsA)+len(partsB)
}

// partsOf splits names into lower-case words, less any plural s.
func partsOf(names string) []string {
	parts := namePart().FindAllString(names, -1)
	for i, part := range parts {
		parts[i] = strings.TrimSuffix(strings.ToLower(part), "s")
	}
	return parts
}
