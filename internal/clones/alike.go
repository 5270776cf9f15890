package clones

import (
	"cmp"
	"slices"

	"github.com/preflight/preflight/internal/lexical"
)

const (
	// minSimilarity is low because a copy that has drifted is less like its twin.
	minSimilarity = 0.5
	// minRareShingles, and one in rareShare of a function's shingles, must be
	// both rare and shared before two functions are compared.
	minRareShingles, rareShare = 4, 20
	// maxTwins is the most copies that a function can have and not be boilerplate.
	maxTwins = 4
)

// A unit is a function that is large enough to compare.
type unit struct {
	file *File
	Function
	shingles  []uint32
	outermost int // the number of the unit that holds this one, or its own
}

func (u *unit) overlaps(v *unit) bool { return u.file == v.file && u.Start < v.End && v.Start < u.End }

func (u *unit) lines() []line {
	return codeLines(lexical.OfFile(u.file.Path), wholeLines(u.file.Text, u.Function))
}

// A match is two units, by number, that are alike.
type match struct {
	a, b       int
	similarity float64
}

// Alike returns the pairs of similar functions, those with the most code in
// common first. Each site points at the longest line that the two share.
func Alike(files []File) []Pair {
	units := unitsOf(files)
	matches := withoutBoilerplate(units, withoutNested(units, findMatches(units)))
	common := func(m match) float64 {
		return m.similarity * m.similarity * float64(len(units[m.a].shingles)+len(units[m.b].shingles))
	}
	slices.SortStableFunc(matches, func(m, n match) int { return cmp.Compare(common(n), common(m)) })
	pairs := make([]Pair, len(matches))
	inParallel(len(matches), func(i int) { pairs[i] = pairOf(units, matches[i]) })
	return pairs
}

// unitsOf returns the units in order of path and place.
func unitsOf(files []File) []unit {
	files = slices.SortedFunc(slices.Values(files), func(f, g File) int { return cmp.Compare(f.Path, g.Path) })
	byFile := make([][]unit, len(files))
	inParallel(len(files), func(i int) {
		file := &files[i]
		language := lexical.OfFile(file.Path)
		for _, f := range file.Functions {
			// Each is lexed alone, so that a misread quote spoils only one.
			code := withoutComments(language, file.Text[f.Start:f.End])
			if shingles := shinglesOf(code); shingles != nil {
				byFile[i] = append(byFile[i], unit{file: file, Function: f, shingles: shingles})
			}
		}
		slices.SortStableFunc(byFile[i], func(u, v unit) int { return cmp.Or(u.Start-v.Start, v.End-u.End) })
	})
	units := slices.Concat(byFile...)
	outermost := 0
	for i := range units {
		if !units[i].overlaps(&units[outermost]) {
			outermost = i
		}
		units[i].outermost = outermost
	}
	return units
}

func findMatches(units []unit) []match {
	holders := rareHolders(units)
	found := make([][]match, len(units))
	inParallel(len(units), func(a int) {
		shared := map[int]int{}
		for _, entries := range holders[a] {
			for _, entry := range entries {
				shared[int(uint32(entry))]++
			}
		}
		for b, n := range shared {
			if n < max(minRareShingles, len(units[a].shingles)/rareShare) || units[a].overlaps(&units[b]) {
				continue
			}
			if similarity := dice(units[a].shingles, units[b].shingles); similarity >= minSimilarity {
				found[a] = append(found[a], match{a, b, similarity})
			}
		}
	})
	matches := slices.Concat(found...)
	slices.SortFunc(matches, func(m, n match) int { return cmp.Or(cmp.Compare(n.similarity, m.similarity), m.a-n.a, m.b-n.b) })
	return matches
}

// withoutNested keeps the outermost of the matches that cover the same two places.
func withoutNested(units []unit, matches []match) []match {
	places := func(m match) [2]int { return [2]int{units[m.a].outermost, units[m.b].outermost} }
	byPlaces := map[[2]int][]match{}
	for _, m := range matches {
		byPlaces[places(m)] = append(byPlaces[places(m)], m)
	}
	return slices.DeleteFunc(matches, func(m match) bool {
		return slices.ContainsFunc(byPlaces[places(m)], func(n match) bool {
			return cmp.Or(n.a-m.a, n.b-m.b) < 0 && units[m.a].overlaps(&units[n.a]) && units[m.b].overlaps(&units[n.b])
		})
	})
}

func withoutBoilerplate(units []unit, matches []match) []match {
	twins := make([]int, len(units))
	for _, m := range matches {
		twins[m.a]++
		twins[m.b]++
	}
	return slices.DeleteFunc(matches, func(m match) bool { return max(twins[m.a], twins[m.b]) > maxTwins })
}

func pairOf(units []unit, m match) Pair {
	a, b := &units[m.a], &units[m.b]
	linesA, linesB := a.lines(), b.lines()
	inB := map[uint64]line{}
	for _, l := range slices.Backward(linesB) {
		inB[l.key] = l
	}
	shownA, shownB, longest := linesA[0], linesB[0], 0
	for _, l := range linesA {
		if twin, shared := inB[l.key]; shared && len(l.tokens) > longest {
			shownA, shownB, longest = l, twin, len(l.tokens)
		}
	}
	return Pair{
		A:          a.file.site(a.Function, shownA),
		B:          b.file.site(b.Function, shownB),
		Similarity: m.similarity,
	}
}
