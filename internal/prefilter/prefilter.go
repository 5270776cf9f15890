// Package prefilter finds many short patterns in a text at once.
package prefilter

const windowSize = 4

// A Set is patterns made ready for searching.
type Set struct{ patterns []Pattern }

// New prepares patterns.
func New(patterns []Pattern) *Set { return &Set{patterns} }

// Each calls visit for every occurrence, by offset and then by pattern.
func (s *Set) Each(text []byte, visit func(pattern, offset int)) {
	for offset := range text {
		for i := range s.patterns {
			if s.patterns[i].occursAt(text, offset) {
				visit(i, offset)
			}
		}
	}
}
