package angles

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/plain"
)

// A Result is what a merge or a run has to say. Its findings are the new ones
// and those carried from before; the journal has all.
type Result struct {
	Goal             string     `json:"goal"`
	AnglesUsed       []string   `json:"anglesUsed"`
	Round            int        `json:"round"`
	Findings         []*Finding `json:"findings"`
	Seen             []string   `json:"seen"`
	CompletenessGaps []string   `json:"completenessGaps"`
	Dropped          []Drop     `json:"dropped"`

	Task               string   `json:"task"`
	Dry                bool     `json:"dry"` // the last round had nothing new
	Failed             []string `json:"failed"`
	AwaitingRefutation []string `json:"awaitingRefutation"`
	Notes              []string `json:"notes"`
	Suggestions        []string `json:"suggestions"`
}

// result reports on the rounds after since.
func (s *Sweep) result(j *journal, since int, failed []string) *Result {
	r := &Result{
		Goal: j.Goal, AnglesUsed: j.AnglesUsed, Round: j.Round, Seen: j.Seen, CompletenessGaps: j.CompletenessGaps,
		Findings: slices.DeleteFunc(list(j.Findings), func(f *Finding) bool { return f.LastRound <= since }),
		Dropped:  slices.DeleteFunc(list(j.Dropped), func(d Drop) bool { return d.Round <= since }),
		Task:     s.options.Task, Failed: list(failed), AwaitingRefutation: []string{}, Notes: []string{},
		Dry: !slices.ContainsFunc(j.Findings, func(f *Finding) bool { return f.FirstRound == j.Round }),
	}
	slices.SortFunc(r.Findings, func(a, b *Finding) int {
		return cmp.Or(trueFirst(a.Status != Dropped, b.Status != Dropped), cmp.Compare(b.Severity.rank(), a.Severity.rank()), cmp.Compare(a.ID, b.ID))
	})
	for _, f := range j.awaitingRefutation() {
		r.AwaitingRefutation = append(r.AwaitingRefutation, f.ID)
	}
	for _, n := range j.Notes {
		if n.Round > since {
			r.Notes = union(r.Notes, n.Text)
		}
	}
	if earlier := count(j.Findings, Confirmed) - count(r.Findings, Confirmed); earlier > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("the journal has %s confirmed in earlier rounds, and not repeated here", plain.Plural(earlier, "finding")))
	}
	r.Suggestions = suggest(j, r)
	return r
}

func suggest(j *journal, r *Result) []string {
	next := []string{}
	if len(r.AwaitingRefutation) > 0 {
		next = append(next, "send each finding in awaitingRefutation to a refuter: `angles brief --refute ID`, then `angles merge --verdict FILE`")
	}
	if !r.Dry {
		next = append(next, "the last round found something new, so run another")
	}
	if len(j.Untouched) > 0 {
		next = append(next, "run the angle "+gapsAngle+", which reads the files that no angle touched")
	}
	if unused := slices.DeleteFunc(DefaultAngles(), func(a string) bool { return slices.Contains(j.AnglesUsed, a) }); len(unused) > 0 {
		next = append(next, "try the angles not yet used: "+strings.Join(unused, ", "))
	}
	return next
}

func count(findings []*Finding, status Status) (n int) {
	for _, f := range findings {
		if f.Status == status {
			n++
		}
	}
	return n
}

// HasFindings reports whether any finding is confirmed or needs review.
func (r *Result) HasFindings() bool { return count(r.Findings, Dropped) < len(r.Findings) }

// Summary is one line for people.
func (r *Result) Summary() string {
	round := fmt.Sprintf("task %s, round %d", r.Task, r.Round)
	if r.Dry && len(r.Failed) == 0 {
		round += " (dry)"
	}
	return fmt.Sprintf("%s: %d confirmed, %d to review, %d dismissed, %d awaiting refutation; %s; %d seen in all", round,
		count(r.Findings, Confirmed), count(r.Findings, NeedsReview), count(r.Findings, Dropped),
		len(r.AwaitingRefutation), plain.Plural(len(r.CompletenessGaps), "gap"), len(r.Seen))
}
