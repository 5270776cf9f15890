package stale

import (
	"maps"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/facts"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/history"
	"github.com/preflight/preflight/internal/semver"
)

const (
	// maxCaption is the most words in a line that only gives a name and a version.
	maxCaption = 10
	// maxMissed is how many releases a line may miss and still count as kept up.
	maxMissed = 3
)

func (v *versioner) prover(c *versionClaim, said saying, present sayings) func(*check.Candidate, *history.Timeline) error {
	return func(candidate *check.Candidate, timeline *history.Timeline) error {
		t := v.tracer.follow(timeline, c.doc, said, present)
		// Unless its wording says that it is current, it must have been kept so before.
		needed := 0
		switch {
		case c.Cue == claim.Bare:
			needed = 2 // one may have been a correction
		case c.isNewestTag || c.Cue == claim.Mention && len(strings.Fields(said.sentence)) > maxCaption:
			needed = 1
		}
		if len(t.revisions) <= needed {
			return nil
		}
		revision, err := t.written(timeline.Tip())
		if err != nil || revision < 0 {
			return err
		}
		level := finding.Error
		if needed > 0 || c.Cue == claim.Mention {
			bumps, err := t.bumps(revision, max(needed, 1))
			if err != nil || bumps < needed {
				return err
			}
			// It may record what something was tried with, or have become an example.
			if bumps == 0 || c.Cue == claim.Bare && len(c.releases) > maxMissed && c.Compare(c.releases[maxMissed].Version) < 0 {
				level = finding.Warning
			}
		}
		for _, fact := range c.candidates {
			// A manifest that is already on its next development version has released nothing newer.
			if c.isNewestTag && fact.Pre != "" {
				continue
			}
			p, ok, err := c.proveAgainst(timeline, fact, t.revisions[revision].Commit)
			if err != nil {
				return err
			}
			if ok {
				c.describe(candidate, fact)
				candidate.Level, candidate.Heuristic, candidate.Evidence = level, "", p.evidence(timeline)
				if candidate.Fix = nil; level == finding.Error {
					candidate.Fix = c.fixTo(fact)
				}
				return nil
			}
		}
		return nil
	}
}

// bumps counts, up to a limit, the times that the claim's sentence was given a
// new figure, from the revision that gave it this one.
func (t *trail) bumps(revision, limit int) (int, error) {
	for n := range limit {
		earlier, err := t.bumpedFrom(revision)
		if err != nil || earlier == nil {
			return n, err
		}
		if t = earlier; n+1 < limit {
			if revision, err = t.written(t.revisions[len(t.revisions)-1].Commit); err != nil || revision < 0 {
				return n + 1, err
			}
		}
	}
	return limit, nil
}

// bumpedFrom returns the trail of the claim that a revision replaced by this
// one, changing only the figure, or nil.
func (t *trail) bumpedFrom(revision int) (*trail, error) {
	if revision == 0 {
		return nil, nil
	}
	before, err := t.sayingsOf(revision - 1)
	if err != nil {
		return nil, err
	}
	after, err := t.sayingsOf(revision)
	if err != nil {
		return nil, err
	}
	for _, figure := range slices.Sorted(maps.Keys(before)) {
		for _, sentence := range before[figure].first {
			bumped := strings.ReplaceAll(sentence, figure, t.said.figure)
			// A new row in a list of releases leaves the old one standing.
			if figure != t.said.figure && after[t.said.figure].set[bumped] && t.likeness(bumped, t.said.sentence) >= 0.6 &&
				(after[figure] == nil || !after[figure].set[sentence]) {
				return &trail{t.tracer, t.timeline, t.revisions[:revision], saying{figure: figure, sentence: sentence}, before}, nil
			}
		}
	}
	return nil, nil
}

func (c *versionClaim) proveAgainst(timeline *history.Timeline, fact *facts.Version, written int) (proof, bool, error) {
	if fact.Field == nil {
		p, ok := c.proveByTags(timeline, written)
		return p, ok, nil
	}
	p, _, ok, err := proveByFile(timeline, fact.Field.File, written, func(content string) bool {
		value, _ := fact.Field.Text(content)
		then, ok := semver.Parse(value)
		return ok && c.Names(then)
	})
	return p, ok, err
}

// proveByTags checks that the claim named the newest release when it was
// written, or the one that was about to be tagged.
func (c *versionClaim) proveByTags(timeline *history.Timeline, written int) (p proof, ok bool) {
	p = proof{written: written, broken: -1}
	upcoming := false
	for _, release := range slices.Backward(c.releases) {
		at, onLine := timeline.Number(release.Commit)
		switch {
		case !onLine:
		case at <= written:
			p.from, ok = written, c.Names(release.Version)
		case c.Names(release.Version):
			if !ok && !upcoming {
				p.from, ok = at, true
			}
		case ok:
			p.broken = at
			return p, true
		default:
			upcoming = true
		}
	}
	return p, ok
}
