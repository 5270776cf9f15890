package clones

import (
	"cmp"
	"slices"

	"github.com/preflight/preflight/internal/history"
)

// A twin is one side of a pair, with its past.
type twin struct {
	Site
	*life
	file   *File
	copies int // how many functions it is like
}

// A drift is a hunk that one twin got and the other lacks.
type drift struct {
	hunk
	edited, stale twin
	inA, inB      line
	similarity    float64
	subject       string
	breadth       int // of the commit, in files
	score         int
}

// Drifted returns those of the alike pairs in which one function got an edit
// that the other lacks, the likeliest faults first. The pairs are from files.
func Drifted(timeline *history.Timeline, files []File, alike []Pair) ([]Pair, error) {
	twins, err := traceTwins(timeline, files, alike)
	if err != nil {
		return nil, err
	}
	byPair := make([][]drift, len(alike))
	inParallel(len(alike), func(i int) {
		a, b := twins[i][0], twins[i][1]
		byPair[i] = slices.Concat(driftsOf(timeline, a, b), driftsOf(timeline, b, a))
		for j := range byPair[i] {
			byPair[i][j].similarity = alike[i].Similarity
		}
		slices.SortStableFunc(byPair[i], byRank)
	})
	var drifts []drift
	branchPoints := map[int]int{}
	for _, candidates := range byPair {
		for _, d := range candidates {
			existed, err := d.staleExisted(timeline, branchPoints)
			if err != nil {
				return nil, err
			}
			if existed {
				drifts = append(drifts, d)
				break
			}
		}
	}
	slices.SortStableFunc(drifts, byRank)
	demoteRepeats(drifts)
	return pairsOf(timeline, drifts), nil
}

func byRank(d, e drift) int {
	return cmp.Or(e.score-d.score, e.commit-d.commit, cmp.Compare(d.stale.Path, e.stale.Path), d.stale.Function.Line-e.stale.Function.Line)
}

// demoteRepeats keeps one commit from filling the top of a ranked list.
func demoteRepeats(drifts []drift) {
	seen := map[int]int{}
	for i, d := range drifts {
		drifts[i].score -= repeatPenalty * seen[d.commit]
		seen[d.commit]++
	}
	slices.SortStableFunc(drifts, byRank)
}

// traceTwins returns the two sides of each pair. Each file's history is read once.
func traceTwins(timeline *history.Timeline, files []File, alike []Pair) ([][2]twin, error) {
	byPath := map[string]*File{}
	for i := range files {
		byPath[files[i].Path] = &files[i]
	}
	lives, copies := map[string]map[Function]*life{}, map[*life]int{}
	var paths []string
	var lineages [][]history.Revision
	twins := make([][2]twin, len(alike))
	for i, pair := range alike {
		for side, site := range [2]Site{pair.A, pair.B} {
			if lives[site.Path] == nil {
				lives[site.Path] = map[Function]*life{}
				paths, lineages = append(paths, site.Path), append(lineages, timeline.Lineage(site.Path))
			}
			l := cmp.Or(lives[site.Path][site.Function], &life{})
			lives[site.Path][site.Function] = l
			copies[l]++
			twins[i][side] = twin{Site: site, life: l, file: byPath[site.Path]}
		}
	}
	for i := range twins {
		for side := range twins[i] {
			twins[i][side].copies = copies[twins[i][side].life]
		}
	}
	errs := make([]error, len(paths))
	inParallel(len(paths), func(i int) { errs[i] = trace(timeline, byPath[paths[i]], lineages[i], lives[paths[i]]) })
	return twins, cmp.Or(errs...)
}

// driftsOf returns the hunks of one twin's past that the other lacks.
func driftsOf(timeline *history.Timeline, edited, stale twin) []drift {
	var drifts []drift
	for _, s := range edited.steps {
		for _, h := range s.hunks() {
			inA, inB, ok := h.missedBy(edited.lines, stale.lines)
			if !ok {
				continue
			}
			d := drift{
				hunk: h, edited: edited, stale: stale, inA: inA, inB: inB,
				subject: timeline.Subject(s.commit), breadth: timeline.Breadth(s.commit),
			}
			if d.isByDesign() {
				continue
			}
			if d.score = d.rate(); d.score >= minScore {
				drifts = append(drifts, d)
			}
		}
	}
	return drifts
}

// staleExisted reports whether the stale twin was there when the edit was made,
// if only on a branch that was merged later.
func (d drift) staleExisted(timeline *history.Timeline, branchPoints map[int]int) (bool, error) {
	born := d.stale.born
	if born <= d.commit || born > timeline.Tip() {
		return born < d.commit, nil
	}
	if _, known := branchPoints[born]; !known {
		point, err := timeline.BranchPoint(born)
		if err != nil {
			return false, err
		}
		branchPoints[born] = point
	}
	return branchPoints[born] < d.commit, nil
}

// pairsOf reports each stale line once, though several twins may have its edit.
func pairsOf(timeline *history.Timeline, drifts []drift) []Pair {
	var pairs []Pair
	reported := map[Site]bool{}
	for _, d := range drifts {
		stale := d.stale.file.site(d.stale.Function, d.inB)
		if reported[stale] {
			continue
		}
		reported[stale] = true
		pairs = append(pairs, Pair{A: d.edited.file.site(d.edited.Function, d.inA), B: stale, Similarity: d.similarity, Edit: &Edit{
			Commit: timeline.Abbreviate(d.commit), Subject: d.subject, IsFix: isFix(d.subject),
			Removed: textsOf(d.removed()), Added: textsOf(d.added()),
		}})
	}
	return pairs
}
