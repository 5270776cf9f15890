package dupes

import (
	"github.com/preflight/preflight/internal/lazy"
)

var (
	taste = lazy.Regexp(`(?i)messy|clean(er|up)|tid(y|ier)|redundan|nicer|neater|\bugly|smell|\bdry\b|elegan|readab|maintainab|` +
		`(could|should|can) be (shared|merged|extracted|refactored|unified|consolidated)|feels?\b`)
	harm = lazy.Regexp(`(?i)\b(bugs?|breaks?|broken|fail\w*|crash\w*|wrong\w*|los(s|e|es|t)|miss(es|ed|ing)?|leak\w*|stale|` +
		`incorrect\w*|inconsistent\w*|reject\w*|accept\w*|bypass\w*|corrupt\w*|regress\w*|silently|panic\w*|hangs?|vulnerab\w*|disagree\w*|` +
		`mismatch\w*|never|skips?|times? out|charg\w+)\b`)
	// outcome has words that may only name the code, as in "share the error handling", so it needs a verb before them.
	outcome = lazy.Regexp(`(?i)\b(will|gets?|sees?|gives?|causes?|returns?|produces?|behaves?)\b.*\b(errors?|timeouts?|differen\w+)\b`)
	// anyWord takes a few characters as a word in the scripts that have no spaces.
	anyWord = lazy.Regexp(`[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{1,3}|[^\s\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+`)
)

// minHypothesis is the fewest words that can say what goes wrong.
const minHypothesis = 4

// isVague spots a matter of taste with no consequence.
func isVague(hypothesis string) bool {
	if harm().MatchString(hypothesis) || outcome().MatchString(hypothesis) {
		return false
	}
	return taste().MatchString(hypothesis) || len(anyWord().FindAllString(hypothesis, minHypothesis)) < minHypothesis
}
