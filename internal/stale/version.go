package stale

import (
	"fmt"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/facts"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/markup"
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
	// fitsAnother is set if it agrees with a less likely fact, as with the newest tag.
	fitsAnother, isNewestTag bool
	isInLink                 bool
	fix                      *finding.Fix
}

func (v *versioner) judge(f *check.File, versions []claim.Version) {
	present := sayings{}
	for i, version := range versions {
		if version.Cue == claim.Mention && version.Name == "" && !describesProject(f.Path) {
			continue // most likely the doc's own version
		}
		if version.Cue == claim.Bare && (!f.Proves || v.facts.VersionsEachDoc() || f.IsRecord() || version.Start < markup.FrontMatterEnd(f.Text)) {
			continue
		}
		if vc := v.weigh(f, version); vc != nil {
			vc.isInLink = isRepeatedInLink(f.Text, version, versions[max(0, i-maxRowCounts):min(len(versions), i+maxRowCounts)])
			v.propose(f, vc, present)
		}
	}
}

// weigh sets a claim beside the facts, and returns nil if it is true or there are none.
func (v *versioner) weigh(f *check.File, version claim.Version) *versionClaim {
	// To Cargo, name = "1.2" means any 1.x.
	isRange := version.Cue == claim.Pin && version.Parts == 2 && version.Major() > 0 && f.Text[version.Start-1] == '"'
	agrees := func(fact *facts.Version) bool {
		return version.Names(fact.Version) || isRange && fact.Major() == version.Major()
	}
	candidates := v.facts.VersionsFor(f.Path, version.Name)
	if i := slices.IndexFunc(candidates, agrees); i >= 0 {
		f.Explain(version.Start, "it says", version.Literal+", and", candidates[i].Source(), "has", candidates[i].Value)
		return nil
	}
	releases, err := v.facts.Releases()
	if err != nil {
		f.Fail(err)
		return nil
	}
	vc := &versionClaim{Version: version, doc: f.Path, candidates: candidates, releases: releases}
	if len(releases) > 0 && agrees(releases[0]) {
		vc.isNewestTag = true
	} else {
		vc.candidates = append(vc.candidates, releases[:min(1, len(releases))]...)
	}
	if len(vc.candidates) == 0 {
		return nil
	}
	// With no package named, it may be right about any of them, or about its own doc.
	vc.fitsAnother = vc.isNewestTag || version.Name == "" && version.Cue == claim.Current &&
		(slices.ContainsFunc(v.facts.Versions, agrees) || slices.ContainsFunc(facts.HeaderVersions(f.Path, f.Text), agrees))
	return vc
}

func (v *versioner) propose(f *check.File, vc *versionClaim, present sayings) {
	level := vc.level(&f.Doc)
	provable := f.Proves && vc.canBeProved()
	if level == 0 && !provable {
		if vc.fitsAnother {
			f.Explain(vc.Start, vc.Literal, "is the newest tag, or the version of another package or of this doc")
		}
		return
	}
	h := f.PastHeuristic(vc.Start, vc.End)
	candidate := &check.Candidate{Heuristic: heuristic(f, h)}
	vc.describe(candidate, vc.likeliest())
	if mayFix(&f.Doc, vc.Start, h) && !vc.isInLink && (provable || level == finding.Error) {
		vc.fix = &finding.Fix{Start: vc.Start, End: vc.End, Digest: f.Digest()}
	}
	if candidate.Level = level; level == finding.Error && !vc.isContested() {
		candidate.Fix = vc.fixTo(vc.likeliest())
	}
	if provable && (candidate.Heuristic == "" || candidate.Heuristic.IsWeak()) {
		said := saying{figure: vc.Literal, sentence: sentenceOf(f.Text, vc.Start, vc.End), distinctive: vc.Cue > claim.Mention}
		present.add(said.figure, said.sentence)
		candidate.Prove = v.prover(vc, said, present)
	}
	if candidate.Level != 0 || candidate.Prove != nil {
		f.Add(vc.Start, vc.End, candidate)
	}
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
	candidate.Claimed, candidate.Actual = strings.TrimSuffix(c.Literal, ".x"), fact.Value
	verb := "has"
	if fact.Field == nil {
		verb = "is"
	}
	candidate.Message = fmt.Sprintf("says version %s, but %s %s %s", c.Literal, fact.Source(), verb, fact.Value)
}

// level is what the wording and the numbers alone support.
func (c *versionClaim) level(doc *claim.Doc) finding.Level {
	fact := c.likeliest()
	sameScheme := fact.IsCalendar() == c.IsCalendar()
	near := sameScheme && (c.Major() == fact.Major() || c.Major() == fact.Major()-1 || c.IsCalendar())
	named := c.Name != "" || c.Cue == claim.Pin
	switch {
	case c.Cue <= claim.Mention || c.fitsAnother:
		return 0
	case c.Foreign || !sameScheme:
		return finding.Note
	case fact.Configured && (near || named || describesProject(c.doc)):
		return finding.Error
	case c.Compare(fact.Version) > 0 && (fact.Field == nil || !describesProject(c.doc)):
		return finding.Note // a release that is not made yet, or a namesake's
	case c.Name != "" && (near || c.Cue != claim.Pin || c.wasReleased()), c.Name == "" && describesProject(c.doc) && (near || named):
		return finding.Warning
	case near && c.Parts >= 3 && doc.Outline().FenceAt(c.Start) == nil:
		return finding.Warning
	}
	return finding.Note
}

func (c *versionClaim) wasReleased() bool {
	return slices.ContainsFunc(c.releases, func(release *facts.Version) bool { return c.Names(release.Version) })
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

// isContested reports whether two configured versions could be the one meant.
func (c *versionClaim) isContested() bool {
	likeliest := c.likeliest()
	return c.Name == "" && slices.ContainsFunc(c.candidates, func(other *facts.Version) bool {
		return other.Configured && other.IsCalendar() == c.IsCalendar() && other.Value != likeliest.Value
	})
}
