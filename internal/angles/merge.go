package angles

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Round is what the searchers of one round sent.
type Round struct {
	Answers  []Answer
	Launched []string // an angle here that has no answer has failed
	Deferred []string
}

func (r Round) isEmpty() bool { return len(r.Answers)+len(r.Launched)+len(r.Deferred) == 0 }

// An outcome is what a merge tells the loop of rounds.
type outcome struct {
	failed, exhausted []string
	candidates, fresh int
}

// Merge takes in a round, unless that is empty, and then verdicts on findings.
func (s *Sweep) Merge(ctx context.Context, round Round, verdicts []Answer) (*Result, error) {
	g, err := s.gate()
	if err != nil {
		return nil, err
	}
	var failed []string
	j, err := s.update(func(j *journal) error {
		var o outcome
		var err error
		if !round.isEmpty() {
			o, err = s.merge(ctx, g, j, round)
		} else if j.Round == 0 {
			err = fmt.Errorf("the task %s has no round yet; merge the searchers' replies first", s.options.Task)
		}
		failed = union(o.failed, g.hear(j, verdicts)...)
		return err
	})
	if err != nil {
		return nil, err
	}
	return s.result(j, j.Round-1, failed), nil
}

func (s *Sweep) merge(ctx context.Context, g *gate, j *journal, round Round) (o outcome, err error) {
	j.Round++
	var candidates, fresh []*candidate
	reports, failed := j.receive(round)
	for _, r := range reports {
		j.recordCoverage(g, r)
		for _, c := range r.Findings {
			candidates = append(candidates, g.identify(r.Angle, c))
		}
		o.exhausted = union(o.exhausted, r.Angle)
	}
	slices.SortFunc(candidates, bestFirst)

	reporters := map[string][]*candidate{}
	for _, c := range candidates {
		j.Touched = union(j.Touched, c.reading.paths...)
		if id := j.seenAs(c); id != "" {
			reporters[id] = append(reporters[id], c)
		} else {
			fresh, o.exhausted = append(fresh, c), without(o.exhausted, c.angle)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(reporters)) {
		j.repeat(g, id, reporters[id])
	}
	for _, group := range sameFaults(fresh) {
		reporters[j.admit(group)] = group
		o.fresh++
	}

	for _, f := range j.Findings {
		if f.Status == NeedsReview {
			f.LastRound = j.Round
			if err := g.judge(ctx, f); err != nil {
				return o, err
			}
		}
		for _, c := range reporters[f.ID] {
			if dismisses(c.Status) {
				c.Reason = cmp.Or(c.Reason, c.Description)
				g.dismiss(j, f, c.work)
			}
		}
	}
	o.failed, o.candidates = failed, len(candidates)
	j.done("search", "merge", "gate", "completeness")
	return o, s.findGaps(ctx, j)
}

// receive reads the answers, and logs each angle that gave none.
func (j *journal) receive(round Round) (reports []report, failed []string) {
	failures, heard := map[string][]string{}, map[string]bool{}
	for _, a := range round.Answers {
		r, err := parseReport(a.Text)
		r.Angle = cmp.Or(angleName(a.For), angleName(r.Angle), angleName(a.Source), "unnamed")
		heard[r.Angle] = true
		if err = cmp.Or(a.Err, err); err != nil {
			failures[r.Angle] = union(failures[r.Angle], err.Error())
			continue
		}
		reports = append(reports, r)
		j.AnglesUsed = union(j.AnglesUsed, r.Angle)
		delete(j.Unswept, r.Angle)
	}
	slices.SortFunc(reports, func(a, b report) int {
		return cmp.Or(cmp.Compare(a.Angle, b.Angle), cmp.Compare(fmt.Sprintf("%#v", a), fmt.Sprintf("%#v", b)))
	})
	for _, angle := range round.Launched {
		if name := angleName(angle); !heard[name] {
			heard[name], failures[name] = true, []string{"no reply was given"}
		}
	}
	for angle := range heard {
		j.Searches[angle]++
	}
	for _, angle := range slices.Sorted(maps.Keys(failures)) {
		j.Unswept[angle] = "failed: " + strings.Join(failures[angle], "; ")
		j.drop("angle", angle, j.Unswept[angle])
		failed = append(failed, "angle "+angle)
	}
	for _, angle := range union(round.Deferred) {
		name, reason := angleName(angle), fmt.Sprintf("deferred: at most %d angles run in a round", maxAngles)
		if j.drop("angle", name, reason); j.Searches[name] == 0 {
			j.Unswept[name] = reason
		}
	}
	for _, r := range reports {
		if r.drafts > 0 {
			j.drop("reply", r.Angle, fmt.Sprintf("it has %d JSON blocks with findings, and only the last was read", r.drafts+1))
		}
	}
	return reports, failed
}

// admit makes one finding, yet to be gated, of a group with its best first.
func (j *journal) admit(group []*candidate) (id string) {
	best := group[0]
	f := &Finding{
		ID: best.key, Title: best.Title, Description: string(best.Description), Evidence: string(best.Evidence),
		Locations: best.reading.locations, ClaimedSeverity: best.Severity, Status: NeedsReview, FirstRound: j.Round,
	}
	for _, c := range group {
		j.remember(f.ID, c)
		f.Angles, f.OracleCommands = union(f.Angles, c.angle), union(f.OracleCommands, c.Oracle...)
		if c.reading.holds() {
			f.Locations = union(f.Locations, c.reading.locations...)
		}
		if slug(c.Title) != slug(best.Title) {
			f.AlsoClaimed = union(f.AlsoClaimed, strings.TrimSuffix(c.Title+": "+string(c.Description), ": "))
		}
		if c != best {
			j.drop("finding", c.key, fmt.Sprintf("duplicate: %s reported the same fault as %s, and they are merged", c.angle, f.ID))
		}
	}
	j.Findings, j.Seen = append(j.Findings, f), union(j.Seen, f.ID)
	return f.ID
}

// repeat logs candidates that were seen before. They can mend the citation or the
// oracle of a finding that still needs review.
func (j *journal) repeat(g *gate, id string, group []*candidate) {
	f := j.finding(id)
	var oracles []string
	for _, c := range group {
		j.remember(id, c)
		j.drop("finding", c.key, fmt.Sprintf("duplicate: %s repeats %s, which was seen before", c.angle, id))
		if f != nil {
			f.Angles, oracles = union(f.Angles, c.angle), union(oracles, c.Oracle...)
		}
	}
	best := group[0]
	if f == nil || f.Status != NeedsReview || !best.reading.holds() || dismisses(best.Status) {
		return
	}
	if !g.reread(f.Locations, f.Evidence).holds() {
		f.Locations, f.Evidence = best.reading.locations, string(best.Evidence)
	}
	if len(oracles) > 0 {
		f.OracleCommands = oracles
	}
}

// hear applies verdicts, and returns the refuters that failed.
func (g *gate) hear(j *journal, answers []Answer) (failed []string) {
	answers = slices.SortedFunc(slices.Values(answers), func(a, b Answer) int {
		return cmp.Or(cmp.Compare(a.For, b.For), cmp.Compare(a.Text, b.Text), cmp.Compare(a.Source, b.Source))
	})
	for _, a := range answers {
		v, err := parseVerdict(a.Text)
		id := cmp.Or(a.For, strings.TrimSpace(v.ID))
		f := j.finding(id)
		if err = cmp.Or(a.Err, err); err == nil && f == nil {
			err = errors.New("it names no finding of this task; give the id as the result has it")
		}
		if err != nil {
			j.drop("refuter", cmp.Or(id, a.Source), "failed: "+err.Error())
			failed = append(failed, "refuter of "+cmp.Or(id, a.Source))
			continue
		}
		f.LastRound = j.Round
		if !dismisses(v.Verdict) {
			f.Refutation = cmp.Or(f.Refutation, Survived)
			continue
		}
		g.dismiss(j, f, v.work)
		if f.Refutation = Abstained; f.Status == Dropped {
			f.Refutation = Refuted
		}
	}
	if len(answers) > 0 && len(j.awaitingRefutation()) == 0 {
		j.done("refute")
	}
	return failed
}
