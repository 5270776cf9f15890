package prefilter

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"
)

const (
	bucketCount = 8 // in one kernel
	// With more than crowded patterns, a second kernel saves the sieve more than it costs.
	crowded = 40
	// Up to mostRefined patterns are placed again, once all are placed. With
	// more, the buckets take nearly every letter whatever is done.
	mostRefined = 128
)

// A window is the four bytes that stand for a pattern.
type window struct {
	pattern int
	shift   int // from the start of the pattern
	bucket  int
	shape   shape
}

// A shape is what a window or a bucket takes at each index.
type shape [shapeSize]nibbleSet

// A nibbleSet takes every byte that has both its halves in it, which is more
// than was put in: with "a" and "r" come "b" and "q".
type nibbleSet struct{ low, high uint16 }

// plan gives each pattern a window and a bucket, so that English text is seldom
// marked. Speed depends on it; results do not.
func plan(patterns []Pattern) ([]window, []shape) {
	var choices [][]window
	literals := joinLiterals(patterns)
	for i := range patterns {
		if patterns[i].size() > 0 {
			choices = append(choices, rarestWindows(&patterns[i], i, literals))
		}
	}
	buckets := make([]shape, bucketCount)
	if len(choices) > crowded && best != portableForm {
		buckets = make([]shape, 2*bucketCount)
	}
	windows := make([]window, len(choices))
	for i := range windows {
		windows[i] = place(choices[i], buckets)
	}
	if len(windows) <= mostRefined {
		for i := range windows {
			from := windows[i].bucket
			buckets[from] = shape{}
			for j := range windows {
				if j != i && windows[j].bucket == from {
					buckets[from] = buckets[from].with(windows[j].shape)
				}
			}
			windows[i] = place(choices[i], buckets)
		}
	}
	return windows, buckets
}

// joinLiterals returns the literals as one text, or "" if there are too many to compare.
func joinLiterals(patterns []Pattern) string {
	if len(patterns) > mostRefined {
		return ""
	}
	var joined strings.Builder
	for i := range patterns {
		joined.WriteString(patterns[i].literal + "\x00")
	}
	return joined.String()
}

// rarestWindows returns the few windows of a pattern that are worth trying.
func rarestWindows(p *Pattern, pattern int, literals string) []window {
	const few = 3
	// Only a literal is looked up by a window inside it.
	windows := make([]window, 1+min(max(0, len(p.literal)-windowSize), maxShift))
	for shift := range windows {
		windows[shift] = window{pattern: pattern, shift: shift, shape: shapeAt(p, shift)}
	}
	// What two literals share is a stem, and so far commoner than its letters suggest:
	// "andard" is in every "standard", where "ndards" and "-stand" are not.
	inAnother := func(w window) bool {
		return strings.Count(literals, p.literal[w.shift:min(len(p.literal), w.shift+shapeSize)]) > 1
	}
	if len(windows) > 1 {
		if own := slices.DeleteFunc(slices.Clone(windows), inAnother); len(own) > 0 {
			windows = own
		}
	}
	slices.SortStableFunc(windows, func(a, b window) int { return cmp.Compare(a.shape.rate(), b.shape.rate()) })
	return windows[:min(len(windows), few)]
}

// place adds one of the choices to the bucket where it causes fewest new marks.
func place(choices []window, buckets []shape) window {
	chosen, least := choices[0], math.Inf(1)
	for b := range buckets {
		before := buckets[b].rate()
		for _, w := range choices {
			if added := buckets[b].with(w.shape).rate() - before; added < least {
				chosen, least = w, added
				chosen.bucket = b
			}
		}
	}
	buckets[chosen.bucket] = buckets[chosen.bucket].with(chosen.shape)
	return chosen
}

func shapeAt(p *Pattern, shift int) shape {
	var s shape
	for i := range s {
		accepted := p.accepts(shift + i)
		for c := range accepted.all {
			s[i].low |= 1 << (c & 15)
			s[i].high |= 1 << (c >> 4)
		}
	}
	return s
}

func (s shape) with(other shape) shape {
	for i := range s {
		s[i].low |= other[i].low
		s[i].high |= other[i].high
	}
	return s
}

// rate estimates the share of offsets in English text that the shape takes.
func (s shape) rate() float64 {
	rate := 1.0
	for _, set := range s {
		count := 0
		for high := set.high; high != 0; high &= high - 1 {
			row := &rowFrequencies[bits.TrailingZeros16(high)]
			count += int(row[0][set.low&15] + row[1][set.low>>4&15] + row[2][set.low>>8&15] + row[3][set.low>>12])
		}
		rate *= float64(count) / frequencyScale
	}
	return rate
}

// rowFrequencies adds up, for each high nibble, the frequencies of every subset
// of each four low nibbles. Planning is a serial part of start-up.
var rowFrequencies = func() (rows [16][4][16]uint16) {
	for c := range 256 {
		for subset := range 16 {
			if subset>>(c&3)&1 == 1 {
				rows[c>>4][c>>2&3][subset] += uint16(frequency(byte(c)))
			}
		}
	}
	return rows
}()
