package tokens

import (
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// A nameSet is a trie of pieces, held in one hash table. A piece is one byte and
// the token bytes after it, so "order-line" is "order" and "-line". A name can end
// only where a piece does, and names that start alike share the work.
type nameSet struct {
	token    *class
	foldCase bool
	longest  int // of the pieces
	nodes    []node
	slots    []slot  // open addressing; the length is a power of two
	nextName []int32 // for each name, the next that is spelled the same, or none
}

const none = -1

type node struct {
	piece       string
	parent      int32 // none for a name's first piece
	firstName   int32 // the first name that ends here, or none
	hasChildren bool
}

// A slot with tag 0 is free.
type slot struct {
	tag  uint32 // spares a look at the node for nearly every wrong piece
	node int32
}

// spread is 2^64 over the golden ratio; a product with it mixes bits upwards.
const spread = 0x9e3779b97f4a7c15

func newNameSet(names []string, token *class, foldCase bool) *nameSet {
	s := &nameSet{token: token, foldCase: foldCase, nextName: make([]int32, len(names))}
	pieces := 0
	for _, name := range names {
		for i := range len(name) {
			if i == 0 || !token.has[name[i]] {
				pieces++
			}
		}
	}
	s.nodes = make([]node, 0, pieces)
	s.slots = make([]slot, 2<<bits.Len(uint(pieces)))
	var spelling []byte
	for i, name := range slices.Backward(names) { // backwards, so that each chain rises
		spelling = append(spelling[:0], name...)
		at := int32(none)
		for start := 0; start < len(spelling); {
			end := s.pieceEnd(spelling, start)
			at = s.add(at, spelling[start:end], name[start:end])
			start = end
		}
		if at != none {
			s.nextName[i], s.nodes[at].firstName = s.nodes[at].firstName, int32(i)
		}
	}
	return s
}

// add returns the node for a piece, which it is given twice to save a copy.
func (s *nameSet) add(parent int32, piece []byte, kept string) int32 {
	place, tag := s.find(parent, piece)
	if place.tag == 0 {
		*place = slot{tag, int32(len(s.nodes))}
		s.nodes = append(s.nodes, node{piece: kept, parent: parent, firstName: none})
		s.longest = max(s.longest, len(piece))
		if parent != none {
			s.nodes[parent].hasChildren = true
		}
	}
	return place.node
}

func (s *nameSet) pieceEnd(text []byte, start int) int {
	end := start + 1
	for end < len(text) && s.token.has[text[end]] {
		end++
	}
	return end
}

// visitAt reports the names that start at an offset with no token byte before it.
func (s *nameSet) visitAt(text []byte, start int, visit func(name, start, end int)) {
	for at, from := int32(none), start; from < len(text); {
		end := s.pieceEnd(text[:min(len(text), from+s.longest+1)], from)
		place, _ := s.find(at, text[from:end])
		if place.tag == 0 {
			return
		}
		at, from = place.node, end
		for name := s.nodes[at].firstName; name != none; name = s.nextName[name] {
			visit(int(name), start, end)
		}
		if !s.nodes[at].hasChildren {
			return
		}
	}
}

// find returns the slot that holds a piece, or the free one that would.
func (s *nameSet) find(parent int32, piece []byte) (place *slot, tag uint32) {
	hash := s.hash(piece) + uint64(parent)*spread
	tag = uint32(hash>>32) | 1
	for ; ; hash++ {
		place = &s.slots[hash&uint64(len(s.slots)-1)]
		if place.tag == 0 || place.tag == tag && s.nodes[place.node].parent == parent && s.equal(s.nodes[place.node].piece, piece) {
			return place, tag
		}
	}
}

func (s *nameSet) hash(piece []byte) uint64 {
	if !s.foldCase {
		return xxhash.Sum64(piece)
	}
	var hash uint64
	var folded [64]byte
	for len(piece) > 0 {
		n := min(len(piece), len(folded))
		for i, b := range piece[:n] {
			folded[i] = lower(b)
		}
		hash, piece = hash*spread+xxhash.Sum64(folded[:n]), piece[n:]
	}
	return hash
}

func (s *nameSet) equal(known string, piece []byte) bool {
	if !s.foldCase || len(known) != len(piece) {
		return known == string(piece)
	}
	for i, b := range piece {
		if lower(b) != lower(known[i]) {
			return false
		}
	}
	return true
}

func lower(b byte) byte {
	if b-'A' <= 'Z'-'A' {
		b += 'a' - 'A'
	}
	return b
}
