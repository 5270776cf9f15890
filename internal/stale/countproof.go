package stale

import (
	"fmt"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/check"
	"github.com/preflight/preflight/internal/claim"
	"github.com/preflight/preflight/internal/facts"
	"github.com/preflight/preflight/internal/finding"
	"github.com/preflight/preflight/internal/history"
)

// A countProof shows that a claim once agreed with one collection.
type countProof struct {
	proof
	collection *facts.Collection
	members    []string // at the time
	movedFrom  string
	// contested is set if the claim was as true of another place, whose size now differs.
	contested bool
}

func (c *counter) prover(cc *countClaim, said saying, present sayings) func(*check.Candidate, *history.Timeline) error {
	return func(candidate *check.Candidate, timeline *history.Timeline) error {
		p, err := cc.prove(c.tracer.follow(timeline, cc.doc, said, present))
		if p == nil {
			return err
		}
		cc.describe(candidate, p.collection)
		candidate.Level, candidate.Heuristic = finding.Error, ""
		// To have agreed with some small namesake may be chance.
		if !cc.isMajor(p.collection) && !p.collection.Configured && !p.collection.IsPart {
			candidate.Level = finding.Note
			if cc.Near(p.collection.Size()) && cc.Value >= largeCount {
				candidate.Level = finding.Warning
			}
		}
		if candidate.Fix = nil; !p.contested && candidate.Level == finding.Error {
			candidate.Fix = cc.fixTo(p.collection.Size())
		}
		candidate.Evidence = p.evidence(timeline, p.changes()...)
		return nil
	}
}

// prove returns the best proof, or nil. A claim that was true when written
// beats one that became true later.
func (c *countClaim) prove(t *trail) (*countProof, error) {
	if len(t.revisions) == 0 {
		return nil, nil
	}
	var agreeing []*facts.Collection
	for _, collection := range c.candidates {
		if c.Holds(collection.Size()) {
			agreeing = append(agreeing, collection)
		}
	}
	candidates := c.candidates
	// The less likely collections agree by chance with a small number, and
	// cannot outweigh one that agrees today.
	if len(agreeing) > 0 || c.Value < smallCount && c.Wording != claim.Total {
		candidates = candidates[:1]
	}
	var best *countProof
	for _, collection := range candidates {
		// The less likely ways to count a directory need a number that is no accident.
		if !collection.Primary && !c.tied {
			continue
		}
		p, err := c.proveAgainst(t, collection)
		if err != nil {
			return nil, err
		}
		if p == nil {
			continue
		}
		then, err := t.sayingsOf(history.At(t.revisions, p.written))
		if err != nil {
			return nil, err
		}
		switch {
		case !c.isNoAccident(collection, then[t.said.figure].total):
		case best == nil || p.from == p.written && best.from != best.written:
			best = p
		case collection.Primary && p.from == p.written && collection.Size() != best.collection.Size():
			best.contested = true
		}
	}
	if best == nil {
		return nil, nil
	}
	// A collection that agrees today explains the claim only if it did then too.
	for _, collection := range agreeing {
		if collection.Glob == nil || best.from != best.written || c.Holds(t.timeline.Census(collection.Glob).SizeAt(best.written)) {
			return nil, nil
		}
	}
	return best, nil
}

func (c *countClaim) proveAgainst(t *trail, collection *facts.Collection) (*countProof, error) {
	if collection.Field != nil {
		return c.proveAgainstField(t, collection)
	}
	p, err := c.proveByCensus(t, collection, t.timeline.Census(collection.Glob))
	if p != nil || err != nil || !collection.Primary || !c.tied || c.Value < smallCount {
		return p, err
	}
	// A collection may have come here by a copy, or by several steps, which git shows as no move.
	for _, former := range t.timeline.FormerPlaces(collection.Glob) {
		if p, err = c.proveByCensus(t, collection, t.timeline.Census(former)); err != nil {
			return nil, err
		}
		if p != nil && 2*len(p.onlyIn(p.members, collection.Members)) < len(p.members) {
			p.movedFrom, p.broken = former.Base, -1
			return p, nil
		}
	}
	return nil, nil
}

func (c *countClaim) proveByCensus(t *trail, collection *facts.Collection, census *history.Census) (*countProof, error) {
	for i, era := range slices.Backward(census.Eras) {
		if era.Last < t.revisions[0].Commit {
			break
		}
		if !c.Holds(era.Size) {
			continue
		}
		revision, err := t.written(era.Last)
		if err != nil || revision < 0 {
			return nil, err
		}
		p := &countProof{proof: proof{written: t.revisions[revision].Commit, broken: -1}, collection: collection}
		p.from = p.written
		if atFirst := census.SizeAt(p.written); !c.Holds(atFirst) {
			// A growing collection passes through every number, so the claim must have been close from the start.
			if !c.Near(atFirst) || c.Value < smallCount || c.Wording < claim.Definite || !c.tied {
				return nil, nil
			}
			p.from = era.First
		}
		if i+1 < len(census.Eras) {
			p.broken = census.Eras[i+1].First
		}
		p.members = census.MembersAt(p.from)
		p.movedFrom, _ = census.MovedSince(p.from)
		return p, nil
	}
	return nil, nil
}

func (c *countClaim) proveAgainstField(t *trail, collection *facts.Collection) (*countProof, error) {
	revision, err := t.written(t.timeline.Tip())
	if err != nil || revision < 0 {
		return nil, err
	}
	p, then, ok, err := proveByFile(t.timeline, collection.Field.File, t.revisions[revision].Commit, func(content string) bool {
		members, err := collection.Field.Members(content)
		return err == nil && c.Holds(len(members))
	})
	if err != nil || !ok {
		return nil, err
	}
	members, err := collection.Field.Members(then)
	return &countProof{proof: p, collection: collection, members: members}, err
}

// changes says what happened to the collection since the claim was true.
func (p *countProof) changes() []string {
	var changes []string
	if names := p.namesOnlyIn(p.collection.Members, p.members); names != "" {
		changes = append(changes, "added since: "+names)
	}
	if names := p.namesOnlyIn(p.members, p.collection.Members); names != "" {
		changes = append(changes, "removed since: "+names)
	}
	if p.movedFrom != "" {
		changes = append(changes, "moved from "+p.movedFrom)
	}
	return changes
}

// maxNamed is how many members the evidence names.
const maxNamed = 8

// onlyIn returns the names of the members that are among these and not those.
func (p *countProof) onlyIn(these, those []string) []string {
	others := map[string]bool{}
	for _, member := range those {
		others[member] = true
	}
	var names []string
	for _, member := range these {
		if others[member] {
			continue
		}
		if p.collection.Glob != nil {
			member = p.collection.Glob.MemberName(member)
		}
		names = append(names, member)
	}
	return names
}

func (p *countProof) namesOnlyIn(these, those []string) string {
	names := p.onlyIn(these, those)
	if len(names) > maxNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNamed], ", "), len(names)-maxNamed)
	}
	return strings.Join(names, ", ")
}
