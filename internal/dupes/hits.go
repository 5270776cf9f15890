package dupes

import (
	"cmp"
	"slices"

	"github.com/preflight/preflight/internal/clones"
	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/text"
)

// A hit is a line on which a pattern's signature matched.
type hit struct {
	quote
	// function is where the function that holds it starts, or else its own place.
	function place
	words    []string
	inTest   bool
}

// hitsOf returns the hits of one of the checklist's patterns, one for a line.
func (s *sweep) hitsOf(pattern int) []hit {
	var hits []hit
	var locator text.Locator
	for _, src := range s.sources {
		locator.Reset(src.path, src.text)
		slices.SortFunc(src.hits[pattern], func(a, b [2]int) int { return a[0] - b[0] })
		for _, r := range src.hits[pattern] {
			span := locator.Span(r[0], r[1])
			h := hit{quote: quote{place{src.path, span.Line}, span.Text}, function: place{src.path, span.Line}}
			if len(hits) > 0 && hits[len(hits)-1].place == h.place {
				continue
			}
			if d := src.outline.Enclosing(r[0], r[0]+1); d != nil {
				h.function.line = d.Line
			}
			h.words, h.inTest = english.Distinct(span.Text), clones.IsTest(src.path)
			hits = append(hits, h)
		}
	}
	// Each hit is compared with its neighbours, so tests must not stand between the others.
	return slices.Concat(slices.DeleteFunc(slices.Clone(hits), func(h hit) bool { return h.inTest }),
		slices.DeleteFunc(hits, func(h hit) bool { return !h.inTest }))
}

// maxPartners is how many other hits each is compared with, so that the cost stays linear.
const maxPartners = 200

// primaryWeight outweighs the rest of a score, so that tests do not use up the cap.
const primaryWeight = 4

// pairHits pairs each hit with the one most like it. Pairs outside tests come
// first, then those that span files and that already differ.
func pairHits(hits []hit) [][2]hit {
	type pair struct {
		a, b  int
		score float64
	}
	var pairs []pair
	for a := range hits {
		best := pair{a, -1, -1}
		for b := max(0, a-maxPartners/2); b < min(len(hits), a+maxPartners/2); b++ {
			score := english.Likeness(hits[a].words, hits[b].words)
			for _, counts := range []bool{hits[a].path != hits[b].path, hits[a].function != hits[b].function} {
				if counts {
					score++
				}
			}
			for _, h := range []*hit{&hits[a], &hits[b]} {
				if !h.inTest {
					score += primaryWeight
				}
			}
			if hits[a].text != hits[b].text {
				score += 0.25
			}
			if b != a && score > best.score {
				best.b, best.score = b, score
			}
		}
		if best.b >= 0 {
			pairs = append(pairs, pair{min(a, best.b), max(a, best.b), best.score})
		}
	}
	slices.SortStableFunc(pairs, func(x, y pair) int { return cmp.Compare(y.score, x.score) })
	var chosen [][2]hit
	shown := make([]bool, len(hits))
	for _, p := range pairs {
		if !shown[p.a] || !shown[p.b] {
			chosen, shown[p.a], shown[p.b] = append(chosen, [2]hit{hits[p.a], hits[p.b]}), true, true
		}
	}
	return chosen
}
