package clones

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"
)

const (
	// shingleTokens is how many tokens in a row make a shingle.
	shingleTokens = 4
	// minShingles and minLines are the size below which a function is too plain
	// for its likeness to another to mean that it was copied.
	minShingles, minLines = 40, 6
	// maxHolders bounds the search: a shingle that more functions hold is an
	// idiom, and suggests no pair. It still counts towards a pair's similarity.
	maxHolders = 16
)

// shinglesOf returns the sorted set of a function's shingles, or nil if it is trivial.
func shinglesOf(code []byte) []uint32 {
	lines := 0
	for row := range bytes.Lines(code) {
		if len(bytes.TrimSpace(row)) > 0 {
			lines++
		}
	}
	if lines < minLines {
		return nil
	}
	shingles := make([]uint32, 0, len(code)/4)
	var window [shingleTokens]uint64
	for token := range tokens(code) {
		copy(window[:], window[1:])
		window[shingleTokens-1] = xxhash.Sum64(token)
		var mixed uint64
		for _, hash := range window {
			mixed = bits.RotateLeft64(mixed, 7) ^ hash
		}
		if window[0] != 0 {
			shingles = append(shingles, uint32(mixed>>32))
		}
	}
	slices.Sort(shingles)
	if shingles = slices.Compact(shingles); len(shingles) < minShingles {
		return nil
	}
	return shingles
}

// dice returns the share of two sorted sets that they have in common.
func dice(a, b []uint32) float64 {
	common := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			common, i, j = common+1, i+1, j+1
		}
	}
	return 2 * float64(common) / float64(len(a)+len(b))
}

// rareHolders returns, for each unit, a list of the later holders of each of
// its rare shingles. A holder's number is the low half of its entry.
func rareHolders(units []unit) [][][]uint64 {
	var buckets [256][]uint64
	for i, u := range units {
		for _, shingle := range u.shingles {
			// Copies share so many shingles that half of them are enough to find one.
			if shingle&1 == 0 {
				buckets[shingle>>24] = append(buckets[shingle>>24], uint64(shingle)<<32|uint64(i))
			}
		}
	}
	inParallel(len(buckets), func(i int) { slices.Sort(buckets[i]) })

	holders := make([][][]uint64, len(units))
	for _, entries := range buckets {
		for len(entries) > 0 {
			n := 1
			for n < len(entries) && entries[n]>>32 == entries[0]>>32 {
				n++
			}
			for i := 0; n <= maxHolders && i < n-1; i++ {
				holders[uint32(entries[i])] = append(holders[uint32(entries[i])], entries[i+1:n])
			}
			entries = entries[n:]
		}
	}
	return holders
}
