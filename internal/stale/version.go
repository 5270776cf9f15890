package stale

import (
	"fmt"
	"slices"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/facts"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/history"
	"github.com/preflight/preflight/internal/semver"
)

// A versioner judges versions.
type versioner struct {
	reader
	tracer tracer
}

func newVersioner(r reader) *versioner {
	v := &versioner{reader: r}
	v.tracer.extract = v.sayingsOf
	return v
}

// A versionClaim is a version in its context.
type versionClaim struct {
	claim.Version
	doc string
	// candidates are the versions that it may speak of, the likeliest first.
	candidates []*facts.Version
	releases   []*facts.Version
}

func (v *versioner) judge(f *check.File, versions []claim.Version) {
	if len(versions) == 0 {
		return
	}
	present, aboutProject := sayings{}, describesProject(f.Path)
	for _, version := range versions {
		if version.Cue == claim.Mention && version.Name == "" && !aboutProject {
			continue // most likely the doc's own version
		}
		vc := &versionClaim{Version: version, doc: f.Path}
		agrees := func(fact *facts.Version) bool { return version.Names(fact.Version) }
		if vc.candidates = v.facts.VersionsFor(f.Path, version.Name); slices.ContainsFunc(vc.candidates, agrees) {
			continue
		}
		var err error
		if vc.releases, err = v.facts.Releases(); err != nil {
			f.Fail(err)
			return
		}
		vc.candidates = append(vc.candidates, vc.releases[:min(1, len(vc.releases))]...)
		if len(vc.candidates) == 0 || slices.ContainsFunc(vc.candidates, agrees) || v.isAnothersVersion(f, vc) {
			continue
		}
		candidate := &check.Candidate{Heuristic: heuristic(f, f.PastHeuristic(version.Start, version.End))}
		vc.describe(candidate, vc.likeliest())
		candidate.Level = vc.level()
		said := saying{figure: version.Literal, sentence: sentenceOf(f.Text, version.Start, version.End), distinctive: version.Cue > claim.Mention}
		present.add(said.figure, said.sentence)
		if vc.canBeProved() && (candidate.Heuristic == "" || candidate.Heuristic.IsWeak()) {
			candidate.Prove = v.prover(vc, said, present)
		}
		if candidate.Level != 0 || candidate.Prove != nil {
			f.Add(version.Start, version.End, candidate)
		}
	}
}

// isAnothersVersion reports whether a claim that names no package is right
// about some package of the repository, or about the doc that it stands in.
func (v *versioner) isAnothersVersion(f *check.File, c *versionClaim) bool {
	agrees := func(fact *facts.Version) bool { return c.Names(fact.Version) }
	if c.Name != "" || c.Cue != claim.Current {
		return false
	}
	return slices.ContainsFunc(v.facts.Versions, agrees) || slices.ContainsFunc(facts.HeaderVersions(f.Path, f.Text), agrees)
}

// likeliest returns the first version that is numbered like the claim.
func (c *versionClaim) likeliest() *facts.Version {
	for _, fact := range c.candidates {
		if fact.IsCalendar() == c.IsCalendar() {
			return fact
		}
	}
	return c.candidates[0]
}

func (c *versionClaim) describe(candidate *check.Candidate, fact *facts.Version) {
	candidate.Rule, candidate.Subject = currentVersion.ID, fact.Name
	candidate.Claimed, candidate.Actual = c.Literal, fact.Value
	verb := "has"
	if fact.Field == nil {
		verb = "is"
	}
	candidate.Message = fmt.Sprintf("says version %s, but %s %s %s", c.Literal, fact.Source(), verb, fact.Value)
}

// level is what the wording and the numbers alone support.
func (c *versionClaim) level() finding.Level {
	fact := c.likeliest()
	sameScheme := fact.IsCalendar() == c.IsCalendar()
	near := sameScheme && (c.Major() == fact.Major() || c.Major() == fact.Major()-1 || c.IsCalendar())
	named := c.Name != "" || c.Cue == claim.Pin
	switch {
	case c.Cue == claim.Mention:
		return 0
	case c.Foreign || !sameScheme:
		return finding.Note
	case fact.Configured && (near || named || describesProject(c.doc)):
		return finding.Error
	case fact.Field == nil && c.Compare(fact.Version) > 0:
		return finding.Note // a release that is not tagged yet
	case c.Name != "" || describesProject(c.doc) && (near || named):
		return finding.Warning
	case near && c.Parts >= 3 && c.Compare(fact.Version) < 0:
		return finding.Warning
	}
	return finding.Note
}

// canBeProved leaves out "Node is currently 2.0", which may agree by chance.
func (c *versionClaim) canBeProved() bool {
	return (!c.Foreign || c.Parts >= 3) && slices.ContainsFunc(c.candidates, func(fact *facts.Version) bool {
		return fact.IsCalendar() == c.IsCalendar() && c.Compare(fact.Version) < 0
	})
}

func (v *versioner) sayingsOf(doc *claim.Doc) sayings {
	said := sayings{}
	_, versions := v.find(doc)
	for _, version := range versions {
		said.add(version.Literal, sentenceOf(doc.Text, version.Start, version.End))
	}
	return said
}

func (v *versioner) prover(c *versionClaim, said saying, present sayings) func(*check.Candidate, *history.Timeline) error {
	return func(candidate *check.Candidate, timeline *history.Timeline) error {
		t := v.tracer.follow(timeline, c.doc, said, present)
		revision, err := t.written(timeline.Tip())
		if err != nil || revision < 0 {
			return err
		}
		for _, fact := range c.candidates {
			p, ok, err := c.proveAgainst(timeline, fact, t.revisions[revision].Commit)
			if err != nil {
				return err
			}
			if ok {
				c.describe(candidate, fact)
				candidate.Level, candidate.Heuristic, candidate.Evidence = finding.Error, "", p.evidence(timeline)
				return nil
			}
		}
		return nil
	}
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
