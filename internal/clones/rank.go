package clones

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

var (
	fixWord = regexp.MustCompile(`(?i)\b((bug|hot)?fix(e[sd]|ing)?|bugs?|crash(es)?|panics?|leaks?|races?|deadlocks?|regressions?|` +
		`overflows?|security|vulnerability|prevents?|avoids?|correct(ly)?|incorrect(ly)?|wrong|broken)\b`)
	tidyWord = regexp.MustCompile(`(?i)\b(lint\w*|typos?|spelling|formatting|style|renam\w+|moderniz\w+|clippy|mypy|` +
		`type (errors?|hints?)|typings?|warnings?|docs?|comments?|deps)\b`)
	namePart = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
)

// isFix reports whether a commit's subject says that it mends behaviour.
func isFix(subject string) bool {
	return fixWord.MatchString(subject) && !tidyWord.MatchString(subject)
}

// wideCommit is a number of files beyond which a subject says little of any one.
const wideCommit = 30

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
		{d.onlySwapsWords(), -3},
		{tidyWord.MatchString(d.subject), -2},
		{d.breadth > wideCommit, -1},
		// Whoever changed both twins at once saw the other, and left this out.
		{slices.ContainsFunc(d.stale.steps, func(s step) bool { return s.commit == d.commit }), -4},
	} {
		if sign.holds {
			score += sign.weight
		}
	}
	return score
}

// isByDesign reports whether the edit has no place in the stale twin.
func (d drift) isByDesign() bool {
	isInsertion := d.Start == d.End
	return isInsertion && (!isFix(d.subject) || d.breadth > wideCommit) ||
		d.Start == 0 || d.namesOwnSubject() || d.usesOwnParameter()
}

// newWords returns the words that the hunk brought into the function.
func (d drift) newWords() []string {
	old := tokensOf(d.before)
	return slices.DeleteFunc(tokensOf(d.added()), func(token string) bool {
		return !isWordByte(token[0]) || slices.Contains(old, token)
	})
}

// namesOwnSubject reports whether the edit names what sets its function apart:
// a copy in boards/ that now calls getBoards was being adapted, not mended.
func (d drift) namesOwnSubject() bool {
	own, other := d.edited.title(), d.stale.title()
	oldParts := partsOf(strings.Join(tokensOf(d.removed()), " "))
	return slices.ContainsFunc(partsOf(strings.Join(d.newWords(), " ")), func(part string) bool {
		return len(part) > 2 && slices.Contains(own, part) && !slices.Contains(other, part) && !slices.Contains(oldParts, part)
	})
}

func (t twin) title() []string {
	return partsOf(strings.TrimSuffix(t.Path, path.Ext(t.Path)) + " " + t.Function.Name)
}

// usesOwnParameter reports whether the edit needs a name from its function's
// header that the stale twin does not have.
func (d drift) usesOwnParameter() bool {
	header, inStale, removed := headerOf(d.after), tokensOf(d.stale.lines), tokensOf(d.removed())
	return slices.ContainsFunc(tokensOf(d.added()), func(token string) bool {
		return isWordByte(token[0]) && slices.Contains(header, token) && !slices.Contains(inStale, token) && !slices.Contains(removed, token)
	})
}

// headerOf returns a function's tokens to the end of the line that closes its parameters.
func headerOf(lines []line) []string {
	depth := 0
	for i, l := range lines {
		for _, token := range l.tokens {
			switch token {
			case "(":
				depth++
			case ")":
				depth--
			}
		}
		if depth <= 0 {
			return tokensOf(lines[:i+1])
		}
	}
	return nil
}

// onlySwapsWords reports whether the hunk left the code's shape alone, as a
// rename or a reworded message does.
func (d drift) onlySwapsWords() bool {
	old, changed := tokensOf(d.removed()), tokensOf(d.added())
	for _, diff := range lcs.DiffLines(old, changed) {
		for _, token := range slices.Concat(old[diff.Start:diff.End], changed[diff.ReplStart:diff.ReplEnd]) {
			if !isWordByte(token[0]) && token != "." {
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
	parts := namePart.FindAllString(names, -1)
	for i, part := range parts {
		parts[i] = strings.TrimSuffix(strings.ToLower(part), "s")
	}
	return parts
}
