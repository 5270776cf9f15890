package claim

import (
	"strconv"
)

// A Count says how many of something there are.
type Count struct {
	Noun  int // index into the finder's nouns
	Value int
	Bound Bound
	Form  Form

	// The number is Text[Start:NumberEnd]. End is the noun's end, if that is later.
	Start, NumberEnd, End int
	// NounStart is where the noun is written, before or after the number.
	NounStart int
}

// A Form is a way to write a count.
type Form int

// The forms of a count.
const (
	Phrase      Form = iota // 12 skills
	Compound                // a 12-skill pack
	Label                   // Skills (12), Skills: 12
	Cell                    // | Skills | 12 |
	Badge                   // badge/skills-12-blue
	TreeComment             // skills/  # 12 in all
)

// A Bound says how a count's number relates to the truth.
type Bound int

// The kinds of bound.
const (
	Exact   Bound = iota
	AtLeast       // 50+
	Over          // more than 50
	About         // roughly 50
)

// Holds reports whether the claim is true of a collection of the given size.
func (c Count) Holds(size int) bool {
	switch c.Bound {
	case AtLeast:
		return size >= c.Value
	case Over:
		return size > c.Value
	case About:
		return 5*max(size-c.Value, c.Value-size) <= max(c.Value, 5)
	default:
		return size == c.Value
	}
}

// Near reports whether the smaller of the claim and the size is at least 0.7
// of the larger.
func (c Count) Near(size int) bool {
	return 10*min(c.Value, size) >= 7*max(c.Value, size)
}

// Amount writes the claim's number in digits, with its bound.
func (c Count) Amount() string {
	n := strconv.Itoa(c.Value)
	switch c.Bound {
	case AtLeast:
		return n + "+"
	case Over:
		return "over " + n
	case About:
		return "about " + n
	default:
		return n
	}
}

// boundOf reads the signs and words round a number that make it a bound.
func boundOf(text []byte, n number) Bound {
	if after := text[n.end:min(len(text), n.end+3)]; byteAt(after, 0) == '+' || string(after) == "%2B" {
		return AtLeast
	}
	if before := byteAt(text, n.start-1); before == '~' || before == 0x88 && byteAt(text, n.start-2) == 0x89 { // ≈
		return About
	}
	words, _ := wordsBefore(text, n.start, 2)
	switch first, second := nth(words, 0), nth(words, 1); first {
	case "over":
		return Over
	case "than":
		if second == "more" {
			return Over
		}
	case "least":
		return AtLeast
	case "about", "around", "roughly", "approximately", "nearly", "almost", "some", "circa":
		return About
	}
	return Exact
}
