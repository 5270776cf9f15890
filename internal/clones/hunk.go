package clones

import (
	"slices"
	"strconv"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// A hunk is one run of lines that a step changed.
type hunk struct {
	step
	lcs.Diff
}

func (h hunk) removed() []line { return h.before[h.Start:h.End] }
func (h hunk) added() []line   { return h.after[h.ReplStart:h.ReplEnd] }

func (s step) hunks() []hunk {
	names := func(lines []line) []string {
		keys := make([]string, len(lines))
		for i, l := range lines {
			keys[i] = strconv.FormatUint(l.key, 36)
		}
		return keys
	}
	var hunks []hunk
	for _, diff := range lcs.DiffLines(names(s.before), names(s.after)) {
		hunks = append(hunks, hunk{s, diff})
	}
	return hunks
}

// minTellingTokens is the least that a line needs to be told from others: "}"
// and "return err" are everywhere.
const minTellingTokens = 4

func (l line) isTelling() bool { return len(l.tokens) >= minTellingTokens }

// missedBy returns a line of a that the hunk added, and the line of b that
// should have had the same change, if a still has the edit and b lacks it.
func (h hunk) missedBy(a, b []line) (inA, inB line, ok bool) {
	keysA, keysB, keysBefore := keysOf(a), keysOf(b), keysOf(h.before)
	var standing, telling int
	for _, l := range h.added() {
		if !l.isTelling() || keysBefore[l.key] > 0 {
			continue
		}
		if keysB[l.key] > 0 {
			return inA, inB, false
		}
		if telling++; keysA[l.key] > 0 {
			if standing++; standing == 1 {
				inA = a[indexOf(a, []line{l})]
			}
		}
	}
	if standing == 0 || 2*standing < telling {
		return inA, inB, false
	}
	if h.Start == h.End {
		inB, ok = h.gapIn(b)
		return inA, inB, ok
	}
	for _, l := range h.removed() {
		if l.isTelling() && keysA[l.key] < keysBefore[l.key] && keysB[l.key] > keysA[l.key] && len(l.tokens) > len(inB.tokens) {
			inB = l
		}
	}
	// The old text must stand whole, and beside one of its old neighbours.
	for _, start := range []int{h.Start - 1, h.Start} {
		end := start + len(h.removed()) + 1
		if inB.tokens == nil || start < 0 || end > len(h.before) {
			continue
		}
		if at := indexOf(b, h.before[start:end]); at >= 0 {
			return inA, b[at+indexOf(b[at:], []line{inB})], true
		}
	}
	return inA, inB, false
}

// gapContext is how many lines on each side must meet in a twin to show that
// nothing was inserted between them.
const gapContext = 2

// gapIn returns the line of b before which the hunk's insertion would go.
func (h hunk) gapIn(b []line) (line, bool) {
	start, end := max(0, h.Start-gapContext), min(len(h.before), h.Start+gapContext)
	if h.Start <= gapContext {
		start = min(1, h.Start) // the twin has a header of its own
	}
	around := h.before[start:end]
	at := indexOf(b, around)
	if at < 0 || !slices.ContainsFunc(around, line.isTelling) {
		return line{}, false
	}
	// A bare bracket would show a reader nothing.
	shown := slices.IndexFunc(around, line.isTelling)
	if next := slices.IndexFunc(h.before[h.Start:end], line.isTelling); next >= 0 {
		shown = h.Start - start + next
	}
	return b[at+shown], true
}

// indexOf returns where run first occurs in lines, or -1.
func indexOf(lines, run []line) int {
	for i := 0; i+len(run) <= len(lines); i++ {
		if slices.EqualFunc(lines[i:i+len(run)], run, sameCode) {
			return i
		}
	}
	return -1
}

func textsOf(lines []line) []string {
	var texts []string
	for _, l := range lines {
		texts = append(texts, l.text)
	}
	return texts
}

func tokensOf(lines []line) []string {
	var all []string
	for _, l := range lines {
		all = append(all, l.tokens...)
	}
	return all
}
