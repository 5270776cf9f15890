// Package prefilter finds many short patterns in a text at once, at a cost per
// byte that hardly depends on how many there are.
//
// It follows Teddy, the design of Hyperscan. Each pattern is stood for by a
// window of four of its bytes, and the windows are shared out among
// buckets. A kernel marks the offsets where the text could be a
// window of some bucket, a sieve drops most of the false marks, and an index
// leads from the rest to the patterns to compare.
package prefilter

const (
	windowSize = 4
	// shapeSize is how many bytes a bucket tests: the window, and two more that
	// spare the sieve most of its work when buckets are crowded.
	shapeSize = 6
	// maxShift is the furthest into its pattern that a window starts.
	maxShift = 12
	// A kernel fills one word of marks for each wordSpan bytes of text, and up to
	// batchWords words in a call.
	wordSpan   = 64
	batchWords = 64
	// Occurrences are visited releaseSize at a time, which keeps branches predictable.
	releaseSize = 64
)

// A Set is patterns made ready for searching. It is safe for concurrent use.
type Set struct {
	patterns []Pattern
	kernels  []kernel
	sieve    sieve
	index    index
}

// New prepares patterns, which are then known by their indexes.
func New(patterns []Pattern) *Set {
	patterns = append([]Pattern(nil), patterns...)
	windows, buckets := plan(patterns)
	var kernels []kernel
	for first := 0; first < len(buckets); first += bucketCount {
		kernels = append(kernels, newKernel(patterns, windows, buckets, first))
	}
	return &Set{
		patterns: patterns,
		kernels:  kernels,
		sieve:    newSieve(patterns, windows),
		index:    newIndex(patterns, windows),
	}
}

// Each calls visit for every occurrence of every pattern, overlapping or not,
// in order of offset and then of pattern. It allocates nothing, unless over a
// hundred occurrences start within a few bytes of each other.
func (s *Set) Each(text []byte, visit func(pattern, offset int)) {
	var (
		marks, more [batchWords]uint64
		kept        [batchWords * wordSpan]uint16
		room        [releaseSize + 128]occurrence
	)
	// Windows are found in order, but lie at different depths in their patterns.
	// So an occurrence waits until no later window can belong to an earlier one.
	waiting := room[:0]
	for base := 0; base < len(text); {
		words := s.kernels[0].mark(text[base:], marks[:])
		for i := 1; i < len(s.kernels); i++ {
			for w, word := range more[:s.kernels[i].mark(text[base:], more[:])] {
				marks[w] |= word
			}
		}
		for _, offset := range s.sieve.sift(text, base, marks[:words], &kept) {
			at := base + int(offset)
			if at >= len(text) {
				break
			}
			if len(waiting) >= releaseSize {
				waiting = release(waiting, at-maxShift, visit)
			}
			waiting = s.verify(text, at, waiting)
		}
		base += words * wordSpan
	}
	release(waiting, len(text), visit)
}

type occurrence struct{ offset, pattern int }

// verify adds to waiting the patterns that occur with their window at an offset.
func (s *Set) verify(text []byte, at int, waiting []occurrence) []occurrence {
	word := foldedWord(text, at)
	for _, mask := range s.index.masks {
		key := word & mask
		for _, e := range s.index.chain(key) {
			if offset := at - int(e.shift); e.key == key && s.patterns[e.pattern].occursAt(text, offset) {
				waiting = insert(waiting, occurrence{offset, int(e.pattern)})
			}
		}
	}
	for _, pattern := range s.index.classes[text[at]] {
		if s.patterns[pattern].occursAt(text, at) {
			waiting = insert(waiting, occurrence{at, int(pattern)})
		}
	}
	return waiting
}

func insert(sorted []occurrence, o occurrence) []occurrence {
	sorted = append(sorted, o)
	i := len(sorted) - 1
	for ; i > 0 && o.before(sorted[i-1]); i-- {
		sorted[i] = sorted[i-1]
	}
	sorted[i] = o
	return sorted
}

func (o occurrence) before(other occurrence) bool {
	return o.offset < other.offset || o.offset == other.offset && o.pattern < other.pattern
}

// release visits the occurrences that start before limit, and returns the rest.
func release(waiting []occurrence, limit int, visit func(pattern, offset int)) []occurrence {
	n := 0
	for ; n < len(waiting) && waiting[n].offset < limit; n++ {
		visit(waiting[n].pattern, waiting[n].offset)
	}
	return waiting[:copy(waiting, waiting[n:])]
}
