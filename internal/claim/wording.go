package claim

import (
	"bytes"
	"slices"

	"github.com/preflight/preflight/internal/english"
)

// Wording says how plainly a count speaks of a whole collection. It is ordered.
type Wording int

// The kinds of wording.
const (
	Subset   Wording = iota // these two skills; spawn 3 agents
	Plain                   // across eight skills
	Definite                // the eight skills; all 8 skills
	Stated                  // the tier has 8 skills; a line that opens "8 skills"
	Total                   // this pack ships 8 skills; Skills: 8
)

// A Reading is what the words round a count say about it.
type Reading struct {
	Wording Wording
	// Modifiers are the words beside the noun that may narrow it: "8 core skills".
	Modifiers []string
}

var (
	subsetLeads = english.Set(`these those other another remaining first last next top following same both extra
		further additional least most max maximum min minimum between every each any to or than under per
		if when whenever unless whether once where
		add adds added adding remove removes removed removing delete deleted drop dropped merge merged merging
		spawn spawns spawned spawning launch launches launched launching dispatch dispatches dispatched
		pick picks choose select selects compare compares comparing create creates created write writing
		need needs require requires found finds touch touches touched update updated modify modified rename renamed
		run running start try combine combines limit`)
	subsetModifiers = english.Set(`new existing more additional other related remaining different separate parallel concurrent
		extra further similar such missing affected fewer overlapping conflicting competing consecutive simultaneous
		relevant matching underlying unused failing failed broken deprecated legacy old most best top key main`)
	subsetTails = english.Set("per above simultaneously concurrently max maximum")
	// neutralModifiers praise or classify a whole collection; they pick nothing out.
	neutralModifiers = english.Set(`specialized specialised specialist slash built-in builtin bundled available total
		included production-ready ready-made ready-to-use reusable custom curated focused ai claude code agent sub
		distinct unique individual supported expert powerful modular local official pre-built prebuilt mcp cli
		battle-tested opinionated domain behavioral behavioural coordinated pack`)

	definiteLeads = english.Set("the all our its")
	holdingVerbs  = english.Set(`ships ship shipping includes include including contains contain containing has have
		provides provide providing offers offer bundles bundle features featuring holds hold comprises defines
		exposes supports packs installs maintains maintain with`)
	shippingVerbs = english.Set("ships ship bundles")
	wholes        = english.Set("total collection library catalog catalogue set pack bundle consists composed")
	adverbs       = english.Set("currently now today also already exactly just only presently comes come all")
	// projectWords are how a doc names the project that it belongs to.
	projectWords = english.Set(`we it pack plugin repo repository project library collection package framework toolkit
		marketplace kit bundle catalog catalogue codebase monorepo template extension tool`)
)

// Read tells how a count is worded. names are the project's own, in lower case.
func Read(text []byte, c Count, names map[string]bool) Reading {
	if c.NounStart < c.Start || c.Form == Badge {
		return readLabel(text, c)
	}
	var r Reading
	for _, word := range modifiersOf(text, c) {
		if subsetModifiers[word] {
			return Reading{Wording: Subset}
		}
		if !neutralModifiers[word] && !names[word] {
			r.Modifiers = append(r.Modifiers, word)
		}
	}
	lead, rest := wordsBefore(text, leadEnd(text, c), 8)
	if c.Bound != Exact {
		for len(lead) > 0 && boundWords[lead[0]] {
			lead = lead[1:]
		}
	}
	tail := english.Words(string(text[c.End:min(tailEnd(text, c.End), c.End+maxWord)]))
	if isRange(text, c.Start) || namesSubset(lead, tail) {
		return Reading{Wording: Subset}
	}
	// "A three-layer design" describes; "a 12-skill pack" counts.
	if c.Form == Compound && !projectWords[nth(tail, 0)] {
		r.Wording, r.Modifiers = Plain, append(r.Modifiers, nth(tail, 0))
		return r
	}
	r.Wording = wordingOf(lead, tail, names)
	// A count that opens a line, a cell or an item states something; one in brackets annotates.
	if len(lead) == 0 && r.Wording == Plain && byteAt(text, rest-1) != '(' {
		r.Wording = Stated
	}
	return r
}

var boundWords = english.Set("over more than at least about around roughly approximately nearly almost some circa")

func leadEnd(text []byte, c Count) int {
	if byteAt(text, c.Start-1) == '~' {
		return c.Start - 1
	}
	return c.Start
}

// tailEnd returns where the clause that goes on at an offset ends.
func tailEnd(text []byte, at int) int {
	_, end := LineAround(text, at)
	if i := bytes.IndexAny(text[at:end], ".,;:|()"); i >= 0 {
		return at + i
	}
	return end
}

// modifiersOf returns the words between a count's number and its noun.
func modifiersOf(text []byte, c Count) []string {
	var words []string
	for at := c.NounStart; at > c.NumberEnd; {
		end := skipBack(text, at)
		start := wordStart(text, end)
		if start < c.NumberEnd {
			break
		}
		if start == end {
			start--
		} else {
			words = append(words, string(bytes.ToLower(bytes.Trim(text[start:end], "/"))))
		}
		at = start
	}
	return words
}

// isRange spots the second number of "2-3", "2–3", "3 → 4" and "3 / 4".
func isRange(text []byte, start int) bool {
	lead := bytes.TrimRight(text[max(0, start-8):start], " ")
	for _, dash := range []string{"-", "–", "→", "->", "/", ","} {
		if before, ok := bytes.CutSuffix(lead, []byte(dash)); ok {
			if dash != "-" {
				before = bytes.TrimRight(before, " ")
			}
			return english.IsDigit(byteAt(before, len(before)-1))
		}
	}
	return bytes.HasSuffix(lead, []byte("≥")) || bytes.HasSuffix(lead, []byte("≤")) || bytes.HasSuffix(lead, []byte("<"))
}

func namesSubset(lead, tail []string) bool {
	first := nth(lead, 0)
	if first == "to" && nth(lead, 1) == "access" {
		return false
	}
	if first == "in" && numberWords.Has([]byte(nth(lead, 1))) { // one in five
		return true
	}
	if first == "only" || first == "just" {
		first = nth(lead, 1)
	}
	return subsetLeads[first] || subsetTails[nth(tail, 0)] ||
		len(tail) == 1 && tail[0] == "each" ||
		nth(tail, 0) == "in" && nth(tail, 1) == "parallel" || nth(tail, 0) == "at" && slices.Contains([]string{"once", "a", "most"}, nth(tail, 1))
}

func wordingOf(lead, tail []string, names map[string]bool) Wording {
	if nth(tail, 0) == "total" || nth(tail, 0) == "in" && (nth(tail, 1) == "total" || nth(tail, 1) == "all" && len(tail) == 2) {
		return Total
	}
	definite := definiteLeads[nth(lead, 0)]
	skipAdverbs := func() {
		for len(lead) > 0 && adverbs[lead[0]] {
			lead = lead[1:]
		}
	}
	skipAdverbs()
	switch verb := nth(lead, 0); {
	case verb == "of" && nth(lead, 1) == "total":
		return Total
	case verb == "of" && wholes[nth(lead, 1)]:
		return Stated
	case verb == "are" && (nth(lead, 1) == "there" || nth(lead, 2) == "there"):
		if len(tail) == 0 || english.AnyIn(tail, projectWords) || slices.Contains([]string{"available", "here", "today", "now"}, tail[0]) {
			return Total
		}
		return Stated
	case holdingVerbs[verb]:
		if verb == "with" && !slices.Contains([]string{"ships", "ship", "comes", "come"}, nth(lead, 1)) {
			if projectWords[nth(lead, 1)] || names[nth(lead, 1)] {
				return Stated
			}
			return Plain
		}
		lead = lead[1:]
		if shippingVerbs[nth(lead, 0)] {
			verb, lead = lead[0], lead[1:]
		}
		skipAdverbs()
		subject := nth(lead, 0)
		if slices.Contains([]string{"each", "every", "a", "an", "your", "their", "that"}, nth(lead, 1)) || subject == "each" || subject == "you" {
			return Subset
		}
		if subject == "" || projectWords[subject] || names[subject] || shippingVerbs[verb] {
			return Total
		}
		return Stated
	case definite:
		return Definite
	}
	return Plain
}

var labelLeads = english.Set("all total available of number included bundled the our")

// readLabel reads "Skills: 12" and its kin, where only the words before the
// noun can narrow it.
func readLabel(text []byte, c Count) Reading {
	r := Reading{Wording: Total}
	if c.Form == TreeComment {
		// A directory deep in a drawn tree is some part's own.
		if start, _ := LineAround(text, c.NounStart); bytes.Count(text[start:c.NounStart], []byte("│")) > 1 {
			r.Wording = Plain
		}
		return r
	}
	if c.Form == Badge {
		return r
	}
	lead, _ := wordsBefore(text, c.NounStart, maxModifiers)
	for _, word := range lead {
		switch {
		case subsetModifiers[word] || subsetLeads[word]:
			return Reading{Wording: Subset}
		case !labelLeads[word] && !neutralModifiers[word]:
			r.Wording, r.Modifiers = Plain, append(r.Modifiers, word)
		}
	}
	return r
}
